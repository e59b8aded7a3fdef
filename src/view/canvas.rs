//! A position in `+`, `-` and `|`, as box characters are two cells wide on Chinese terminals.

use std::fmt::Write;
use std::ops::Range;

use super::page::{WIDTH, push_short};
use super::voice::Voice;
use crate::puzzle::{Cell, Direction, Label, Layout, MAX_SIDE, Piece, Position, Tile};
use crate::session::Lang;

/// Columns for a cell and its left side, widest first. The widest that fits the screen is used.
const ROOMY_PITCHES: [usize; 2] = [6, 4];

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
    /// From one row to the next in `ascii`.
    stride: usize,
    /// Each covers two columns from its offset in `ascii`. They are in order.
    wide: Vec<(usize, char)>,
    /// The colour behind each byte of `ascii`, or 0. Empty without colour.
    tints: Vec<u8>,
}

/// Part of a canvas: a row, or a run of one colour.
pub struct Stretch<'a> {
    canvas: &'a Canvas,
    offsets: Range<usize>,
    wide: &'a [(usize, char)],
}

/// A canvas while it is drawn. It has a spare cell to the right and below, so that each cell need
/// draw only its top and left sides.
struct Sketch {
    ascii: Vec<u8>,
    stride: usize,
    /// From one line between cells to the next.
    pitch: usize,
    wide: Vec<(usize, char)>,
}

impl Canvas {
    pub fn draw(layout: &Layout, position: &Position, voice: Voice) -> Self {
        let (height, width) = (usize::from(layout.height()), usize::from(layout.width()));
        let needed =
            || if layout.pieces().any(|(_, piece)| piece.label.number > 99) { 4 } else { 3 };
        let pitch: usize =
            ROOMY_PITCHES.into_iter().find(|pitch| pitch * width < WIDTH).unwrap_or_else(needed);
        let stride: usize = pitch * (width + 1);
        let mut sketch: Sketch = Sketch {
            ascii: vec![b' '; stride * 2 * (height + 1)],
            stride,
            pitch,
            wide: Vec::with_capacity(16),
        };
        // A known width turns each short fill into a store or two.
        match pitch {
            6 => sketch.outline::<6>(layout, position),
            4 => sketch.outline::<4>(layout, position),
            _ => sketch.outline::<3>(layout, position),
        }
        let has_exit: bool = has_exit(layout);
        for (cell, _) in layout.goal_cells().take_while(|_| !has_exit) {
            let start: usize = sketch.inside(cell);
            (sketch.ascii[start], sketch.ascii[start + pitch - 2]) = (b'(', b')');
        }
        for (id, piece) in layout.pieces() {
            sketch.label(piece, voice.label(piece), position.anchor(id));
        }
        sketch.wide.sort_unstable_by_key(|&(offset, _)| offset);
        if has_exit {
            sketch.exit(layout, position, voice.lang);
        }
        Self {
            tints: if voice.has_color { sketch.tints(layout, position) } else { Vec::new() },
            ascii: String::from_utf8(sketch.ascii).unwrap_or_default(),
            columns: pitch * width + 1,
            stride,
            wide: sketch.wide,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Stretch<'_>> {
        let mut wide: &[(usize, char)] = &self.wide;
        (0..self.ascii.len() - self.stride)
            .step_by(self.stride)
            .map(move |start| self.stretch(start..start + self.columns, &mut wide))
    }

    /// Takes the stretch's own characters off the front of `wide`.
    fn stretch<'a>(&'a self, offsets: Range<usize>, wide: &mut &'a [(usize, char)]) -> Stretch<'a> {
        let count: usize = wide.iter().take_while(|(offset, _)| *offset < offsets.end).count();
        Stretch { canvas: self, offsets, wide: wide.split_off(..count).unwrap_or_default() }
    }
}

impl Stretch<'_> {
    pub fn write(mut self, out: &mut String) {
        let Some(tints) = self.canvas.tints.get(self.offsets.clone()) else {
            return self.write_plain(out);
        };
        let mut next: usize = self.offsets.start;
        for run in tints.chunk_by(|a, b| a == b) {
            if run[0] != 0 {
                let _ = write!(out, "\x1b[38;5;16;48;5;{}m", run[0]);
            }
            self.canvas.stretch(next..next + run.len(), &mut self.wide).write_plain(out);
            out.push_str(if run[0] == 0 { "" } else { "\x1b[0m" });
            next += run.len();
        }
    }

    fn write_plain(self, out: &mut String) {
        let mut next: usize = self.offsets.start;
        for &(offset, glyph) in self.wide {
            push_short(out, &self.canvas.ascii[next..], offset - next);
            out.push(glyph);
            next = offset + 2;
        }
        push_short(out, &self.canvas.ascii[next..], self.offsets.end - next);
    }
}

impl Sketch {
    /// The offset of the first column inside `cell`.
    fn inside(&self, cell: Cell) -> usize {
        (2 * usize::from(cell.row) + 1) * self.stride + usize::from(cell.col) * self.pitch + 1
    }

    fn outline<const PITCH: usize>(&mut self, layout: &Layout, position: &Position) {
        let mut row_above: [u8; MAX_SIDE + 1] = [OUTSIDE; MAX_SIDE + 1];
        for (row, rows) in (0..).zip(self.ascii.chunks_exact_mut(2 * self.stride)) {
            let (tops, middles) = rows.split_at_mut(self.stride);
            let cells =
                tops.as_chunks_mut::<PITCH>().0.iter_mut().zip(middles.as_chunks_mut::<PITCH>().0);
            let (mut above_left, mut left) = (OUTSIDE, OUTSIDE);
            for (col, ((top, middle), above)) in (0..).zip(cells.zip(&mut row_above)) {
                let cell: Cell = Cell::new(row, col);
                let (floor, mark): (u8, u8) = match layout.tile(cell) {
                    None => (OUTSIDE, b' '),
                    Some(Tile::Wall) => (WALL, b'#'),
                    Some(Tile::Gate) => (FLOOR, b'~'),
                    Some(Tile::Open) => (FLOOR, b' '),
                };
                let here: u8 = position.occupant(layout, cell).map_or(floor, |id| id.index() as u8);
                let above: u8 = std::mem::replace(above, here);
                // Looked up rather than chosen, as no branch here could be predicted.
                let strokes: &[u8; 4] = if here == WALL { b"#-|+" } else { b" -|+" };
                let stroke = |is_across: bool, is_upright: bool| {
                    strokes[usize::from(is_across) + 2 * usize::from(is_upright)]
                };
                *top = [stroke(here != above, false); PITCH];
                top[0] = stroke(
                    (here != above) | (left != above_left),
                    (here != left) | (above != above_left),
                );
                *middle = [[b' ', mark][usize::from(here == floor)]; PITCH];
                middle[0] = stroke(false, here != left);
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
                tints[start + self.stride..][..self.pitch - usize::from(!has_corner)].fill(color);
            }
        }
        tints
    }

    fn exit(&mut self, layout: &Layout, position: &Position, lang: Lang) {
        let left: Cell = Cell::new(layout.height() - 1, layout.width() / 2 - 1);
        let (start, length) = (self.inside(left) + self.stride, 2 * self.pitch - 1);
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
    fn label(&mut self, piece: &Piece, Label { number, glyph }: Label, anchor: Cell) {
        let (rows, cols) = piece.shape.extent();
        let (start, room) = if piece.shape.is_rectangle(rows, cols) {
            (
                self.inside(anchor) + usize::from(rows - 1) * self.stride,
                usize::from(cols) * self.pitch - 1,
            )
        } else {
            (self.inside(piece.shape.at(anchor).next().unwrap_or(anchor)), self.pitch - 1)
        };

        let digits: usize = 1 + usize::from(number > 9) + usize::from(number > 99);
        let glyph: Option<char> = glyph.filter(|_| digits + 2 <= room);
        let is_starred: bool = glyph.is_none() && piece.goal.is_some() && digits < room;
        let length: usize = digits + if glyph.is_some() { 2 } else { usize::from(is_starred) };
        let start: usize = start + (room - length) / 2;
        let mut rest: u8 = number;
        for column in self.ascii[start..][..digits].iter_mut().rev() {
            (*column, rest) = (b'0' + rest % 10, rest / 10);
        }
        if let Some(glyph) = glyph {
            self.wide.push((start + digits, glyph));
        } else if is_starred {
            self.ascii[start + digits] = b'*';
        }
    }
}
