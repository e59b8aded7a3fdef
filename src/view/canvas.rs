//! A position in `+`, `-` and `|`, as box characters are two cells wide on Chinese terminals.

use super::page::WIDTH;
use crate::puzzle::{Cell, Direction, Label, Layout, MAX_SIDE, Piece, Position, Tile};
use crate::session::Lang;

/// Columns inside a cell, widest first. The widest that fits the screen is used.
const CELL_WIDTHS: [usize; 3] = [5, 3, 2];

/// Whether the only goal is a 2x2's at the bottom centre, which is drawn as a gap in the frame.
pub fn has_exit(layout: &Layout) -> bool {
    let mut goals = layout.pieces().filter_map(|(_, piece)| Some((piece, piece.goal?)));
    let is_exit = |(piece, goal): (&Piece, Cell)| {
        piece.shape.is_rectangle(2, 2)
            && goal.row + 2 == layout.height()
            && goal.col * 2 + 2 == layout.width()
    };
    goals.next().is_some_and(is_exit) && goals.next().is_none()
}

/// A piece's colour, from the 256 that terminals have. It follows the shape, as the rules do.
pub fn tint(piece: &Piece) -> u8 {
    match (piece.goal, piece.shape.extent()) {
        (Some(_), _) => 203,
        (None, (1, 1)) => 222,
        (None, (1, _)) => 114,
        (None, (_, 1)) => 111,
        _ => 183,
    }
}

/// What fills a cell: a piece's index, or one of these. A line is drawn wherever it changes.
const OUTSIDE: u8 = u8::MAX;
const FLOOR: u8 = OUTSIDE - 1;
const WALL: u8 = OUTSIDE - 2;

/// ASCII art, with wide characters laid over it. Drawing this is most of what a move costs.
pub struct Canvas {
    ascii: String,
    pub columns: usize,
    /// Each covers two columns from its offset in `ascii`. They are in order.
    wide: Vec<(usize, char)>,
    /// The colour behind each byte of `ascii`, or 0. Empty without colour.
    tints: Vec<u8>,
}

/// A canvas while it is drawn.
struct Sketch {
    ascii: Vec<u8>,
    columns: usize,
    /// From one line between cells to the next.
    pitch: usize,
    wide: Vec<(usize, char)>,
}

impl Canvas {
    pub fn draw(layout: &Layout, position: &Position, lang: Lang, has_color: bool) -> Self {
        let (height, width) = (usize::from(layout.height()), usize::from(layout.width()));
        let needed: usize =
            if layout.pieces().any(|(_, piece)| piece.label.number > 99) { 3 } else { 2 };
        let inner: usize = CELL_WIDTHS
            .into_iter()
            .find(|inner| (inner + 1) * width < WIDTH)
            .unwrap_or(needed)
            .max(needed);
        let columns: usize = (inner + 1) * width + 1;
        let mut sketch: Sketch = Sketch {
            ascii: vec![b' '; columns * (2 * height + 1)],
            columns,
            pitch: inner + 1,
            wide: Vec::with_capacity(16),
        };
        // A known width turns each short fill into a store or two.
        match inner {
            5 => sketch.outline::<5>(layout, position),
            3 => sketch.outline::<3>(layout, position),
            _ => sketch.outline::<2>(layout, position),
        }
        if has_exit(layout) {
            sketch.exit(layout, position, lang);
        } else {
            for (cell, _) in layout.goal_cells() {
                let start: usize = sketch.inside(cell);
                (sketch.ascii[start], sketch.ascii[start + inner - 1]) = (b'(', b')');
            }
        }
        for (id, piece) in layout.pieces() {
            sketch.label(piece, position.anchor(id));
        }
        let tints: Vec<u8> = if has_color { sketch.tints(layout, position) } else { Vec::new() };
        sketch.wide.sort_unstable_by_key(|&(offset, _)| offset);
        Self {
            ascii: String::from_utf8(sketch.ascii).unwrap_or_default(),
            columns,
            wide: sketch.wide,
            tints,
        }
    }

    pub fn rows(&self) -> usize {
        self.ascii.len() / self.columns
    }

    pub fn write_row(&self, out: &mut String, row: usize) {
        let (mut next, end) = (row * self.columns, (row + 1) * self.columns);
        let Some(tints) = self.tints.get(next..end) else { return self.write(out, next, end) };
        for run in tints.chunk_by(|a, b| a == b) {
            if run[0] != 0 {
                out.push_str(&format!("\x1b[38;5;16;48;5;{}m", run[0]));
            }
            self.write(out, next, next + run.len());
            out.push_str(if run[0] == 0 { "" } else { "\x1b[0m" });
            next += run.len();
        }
    }

    fn write(&self, out: &mut String, mut next: usize, end: usize) {
        let first: usize = self.wide.partition_point(|&(offset, _)| offset < next);
        for &(offset, glyph) in self.wide[first..].iter().take_while(|&&(offset, _)| offset < end) {
            out.push_str(&self.ascii[next..offset]);
            out.push(glyph);
            next = offset + 2;
        }
        out.push_str(&self.ascii[next..end]);
    }
}

impl Sketch {
    /// The offset of the first column inside `cell`.
    fn inside(&self, cell: Cell) -> usize {
        (2 * usize::from(cell.row) + 1) * self.columns + usize::from(cell.col) * self.pitch + 1
    }

    fn outline<const INNER: usize>(&mut self, layout: &Layout, position: &Position) {
        let mut row_above: [u8; MAX_SIDE + 1] = [OUTSIDE; MAX_SIDE + 1];
        for row in 0..=layout.height() {
            let (mut above_left, mut left) = (OUTSIDE, OUTSIDE);
            for (col, above) in (0..=layout.width()).zip(&mut row_above) {
                let cell: Cell = Cell::new(row, col);
                let (here, inside): (u8, u8) =
                    match (position.occupant(layout, cell), layout.tile(cell)) {
                        (Some(piece), _) => (piece.index() as u8, b' '),
                        (None, None) => (OUTSIDE, b' '),
                        (None, Some(Tile::Wall)) => (WALL, b'#'),
                        (None, Some(Tile::Gate)) => (FLOOR, b'~'),
                        (None, Some(Tile::Open)) => (FLOOR, b' '),
                    };
                let above: u8 = std::mem::replace(above, here);
                let within: u8 = if here == WALL { b'#' } else { b' ' };
                let start: usize = self.inside(cell);
                let (is_across, is_upright) = (
                    (here != above) | (left != above_left),
                    (here != left) | (above != above_left),
                );
                self.ascii[start - self.columns - 1] = [within, b'-', b'|', b'+']
                    [usize::from(is_across) + 2 * usize::from(is_upright)];
                if col < layout.width() {
                    self.ascii[start - self.columns..][..INNER]
                        .copy_from_slice(&[if here == above { within } else { b'-' }; INNER]);
                }
                if row < layout.height() {
                    self.ascii[start - 1] = if here == left { within } else { b'|' };
                }
                if inside != b' ' {
                    self.ascii[start..][..INNER].fill(inside);
                }
                (above_left, left) = (above, here);
            }
        }
    }

    /// Colours all that lies within each piece's outline.
    fn tints(&self, layout: &Layout, position: &Position) -> Vec<u8> {
        let mut tints: Vec<u8> = vec![0; self.ascii.len()];
        for (cell, id) in
            layout.cells().filter_map(|cell| Some((cell, position.occupant(layout, cell)?)))
        {
            let is_same = |cell: Cell| position.occupant(layout, cell) == Some(id);
            let (right, below) = (cell.toward(Direction::Right), cell.toward(Direction::Down));
            let (start, color) = (self.inside(cell), tint(layout.piece(id)));
            tints[start..][..self.pitch - usize::from(!is_same(right))].fill(color);
            if is_same(below) {
                let has_corner: bool = is_same(right) && is_same(below.toward(Direction::Right));
                tints[start + self.columns..][..self.pitch - usize::from(!has_corner)].fill(color);
            }
        }
        tints
    }

    fn exit(&mut self, layout: &Layout, position: &Position, lang: Lang) {
        let left: Cell = Cell::new(layout.height() - 1, layout.width() / 2 - 1);
        let (start, length) = (self.inside(left) + self.columns, 2 * self.pitch - 1);
        if [left, left.toward(Direction::Right)]
            .iter()
            .all(|&cell| position.occupant(layout, cell).is_none())
        {
            self.ascii[start..][..length].fill(b' ');
            (self.ascii[start - 1], self.ascii[start + length]) = (b'+', b'+');
        }
        let word: usize = start + (length - 4) / 2;
        self.ascii[word - 1..][..6].copy_from_slice(b" exit ");
        if lang == Lang::Zh {
            self.wide.extend([(word, '出'), (word + 2, '口')]);
        }
    }

    /// Writes the number and glyph in the middle of a rectangle, or in any other shape's first cell.
    fn label(&mut self, piece: &Piece, anchor: Cell) {
        let (rows, cols) = piece.shape.extent();
        let (start, room) = if piece.shape.is_rectangle(rows, cols) {
            (
                self.inside(anchor) + usize::from(rows - 1) * self.columns,
                usize::from(cols) * self.pitch - 1,
            )
        } else {
            (self.inside(piece.shape.at(anchor).next().unwrap_or(anchor)), self.pitch - 1)
        };
        let Label { number, glyph } = piece.label;
        let digits: usize = number.checked_ilog10().unwrap_or(0) as usize + 1;
        let glyph: Option<char> = glyph.filter(|_| digits + 2 <= room);
        let is_starred: bool = glyph.is_none() && piece.goal.is_some() && digits < room;
        let length: usize = digits + if glyph.is_some() { 2 } else { usize::from(is_starred) };
        let start: usize = start + (room - length) / 2;
        for (place, column) in self.ascii[start..][..digits]
            .iter_mut()
            .rev()
            .zip([1, 10, 100])
            .map(|(column, place)| (place, column))
        {
            *column = b'0' + number / place % 10;
        }
        self.wide.extend(glyph.map(|glyph| (start + digits, glyph)));
        if is_starred {
            self.ascii[start + digits] = b'*';
        }
    }
}
