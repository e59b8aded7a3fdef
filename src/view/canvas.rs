//! A position in `+`, `-` and `|`, as box characters are two cells wide on Chinese terminals.

use super::page::WIDTH;
use crate::puzzle::{Cell, Direction, Label, Layout, Piece, PieceId, Position, Tile};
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

/// What fills a cell. A line is drawn wherever this changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fill {
    Outside,
    Floor,
    Wall,
    Piece(PieceId),
}

/// ASCII art, with wide characters laid over it.
pub struct Canvas {
    ascii: Vec<u8>,
    pub columns: usize,
    /// From one line between cells to the next.
    pitch: usize,
    /// Each covers two columns from its offset in `ascii`.
    wide: Vec<(usize, char)>,
}

impl Canvas {
    pub fn draw(layout: &Layout, position: &Position, lang: Lang) -> Self {
        let (height, width) = (usize::from(layout.height()), usize::from(layout.width()));
        let needed: usize =
            if layout.pieces().any(|(_, piece)| piece.label.number > 99) { 3 } else { 2 };
        let inner: usize = CELL_WIDTHS
            .into_iter()
            .find(|inner| (inner + 1) * width < WIDTH)
            .unwrap_or(needed)
            .max(needed);
        let columns: usize = (inner + 1) * width + 1;
        let mut canvas: Self = Self {
            ascii: vec![b' '; columns * (2 * height + 1)],
            columns,
            pitch: inner + 1,
            wide: Vec::with_capacity(16),
        };
        canvas.outline(layout, position);
        if has_exit(layout) {
            canvas.exit(layout, position, lang);
        } else {
            for (cell, _) in layout.goal_cells() {
                let start: usize = canvas.inside(cell);
                (canvas.ascii[start], canvas.ascii[start + inner - 1]) = (b'(', b')');
            }
        }
        for (id, piece) in layout.pieces() {
            canvas.label(piece, position.anchor(id));
        }
        canvas.wide.sort_unstable();
        canvas
    }

    pub fn rows(&self) -> usize {
        self.ascii.len() / self.columns
    }

    /// The offset of the first column inside `cell`.
    fn inside(&self, cell: Cell) -> usize {
        (2 * usize::from(cell.row) + 1) * self.columns + usize::from(cell.col) * self.pitch + 1
    }

    fn outline(&mut self, layout: &Layout, position: &Position) {
        let fill = |cell: Cell| match (layout.tile(cell), position.occupant(layout, cell)) {
            (None, _) => Fill::Outside,
            (_, Some(piece)) => Fill::Piece(piece),
            (Some(Tile::Wall), _) => Fill::Wall,
            _ => Fill::Floor,
        };
        let inner: usize = self.pitch - 1;
        for row in 0..=layout.height() {
            let (mut above_left, mut left) = (Fill::Outside, Fill::Outside);
            for cell in (0..=layout.width()).map(|col| Cell::new(row, col)) {
                let (here, above) = (fill(cell), fill(cell.toward(Direction::Up)));
                let within: u8 = if here == Fill::Wall { b'#' } else { b' ' };
                let corner: usize = self.inside(cell) - self.columns - 1;
                self.ascii[corner] = match (
                    here != above || left != above_left,
                    here != left || above != above_left,
                ) {
                    (true, true) => b'+',
                    (true, false) => b'-',
                    (false, true) => b'|',
                    (false, false) => within,
                };
                if cell.col < layout.width() {
                    self.ascii[corner + 1..][..inner].fill(if here == above {
                        within
                    } else {
                        b'-'
                    });
                }
                if row < layout.height() {
                    self.ascii[corner + self.columns] = if here == left { within } else { b'|' };
                }
                let is_open_gate: bool =
                    here == Fill::Floor && layout.tile(cell) == Some(Tile::Gate);
                if here == Fill::Wall || is_open_gate {
                    self.ascii[corner + self.columns + 1..][..inner].fill(if is_open_gate {
                        b'~'
                    } else {
                        b'#'
                    });
                }
                (above_left, left) = (above, here);
            }
        }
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

    pub fn write_row(&self, out: &mut String, row: usize) {
        let (mut next, end) = (row * self.columns, (row + 1) * self.columns);
        let ascii =
            |from: usize, to: usize| std::str::from_utf8(&self.ascii[from..to]).unwrap_or_default();
        for &(offset, glyph) in
            self.wide.iter().filter(|(offset, _)| (row * self.columns..end).contains(offset))
        {
            out.push_str(ascii(next, offset));
            out.push(glyph);
            next = offset + 2;
        }
        out.push_str(ascii(next, end));
    }
}
