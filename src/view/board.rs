//! The board in `+`, `-` and `|`, as box characters are two cells wide on Chinese terminals.

use std::fmt::Write;

use super::page::{Page, WIDTH, say, tr};
use super::phrases;
use crate::catalog::Kind;
use crate::puzzle::{Cell, Direction, Label, Layout, Metric, Piece, PieceId, Position, Tile};
use crate::session::{GameView, Lang};

/// Columns inside a cell, widest first. The widest that fits the screen is used.
const CELL_WIDTHS: [usize; 3] = [5, 3, 2];
const LEGEND_MARGIN: usize = 4;
const LEGEND_COLUMN: usize = 21;
const LEGEND_ROWS: usize = 5;

/// The line above the board, the board, and the key beside it.
pub fn game(page: &mut Page<'_>, game: &GameView) {
    status(page, game);
    position(page, game.level.layout(), &game.position);
}

/// This is written for every move, so it avoids temporary strings.
fn status(page: &mut Page<'_>, game: &GameView) {
    let (lang, optimum) = (page.lang, game.level.optimum.counts());
    let start: usize = page.out.len();
    page.out.push_str(&phrases::level(lang, &game.level));
    let title_end: usize = page.out.len();
    for metric in Metric::BOTH {
        let (word, count) = (phrases::metric(lang, metric), game.counts[metric]);
        let _ = match (lang, optimum[metric]) {
            (Lang::En, Some(optimum)) => write!(page.out, "   {word} {count} (optimal {optimum})"),
            (Lang::Zh, Some(optimum)) => write!(page.out, "   {word} {count} (最优 {optimum})"),
            (Lang::En, None) => write!(page.out, "   {word} {count} (optimum unknown)"),
            (Lang::Zh, None) => write!(page.out, "   {word} {count} (最优解未知)"),
        };
    }
    if game.is_assisted {
        page.out.push_str(&tr!(lang, "   assisted", "   已求助"));
    } else if game.level.kind == Kind::Practice {
        page.out.push_str(&tr!(lang, "   practice", "   练习"));
    }
    if page.out.len() - start > WIDTH
        && unicode_width::UnicodeWidthStr::width(&page.out[start..]) > WIDTH
    {
        page.out.replace_range(title_end..title_end + 3, "\r\n");
    }
    page.end_line();
}

pub fn position(page: &mut Page<'_>, layout: &Layout, position: &Position) {
    let canvas: Canvas = Canvas::draw(layout, position, page.lang);
    let has_room: bool = canvas.columns + LEGEND_MARGIN + 2 * LEGEND_COLUMN <= WIDTH;
    let mut named: Vec<Label> = layout
        .pieces()
        .map(|(_, piece)| piece.label)
        .filter(|label| has_room && label.character().is_some())
        .collect();
    named.sort_unstable_by_key(|label| label.number);
    for row in 0..canvas.rows() {
        canvas.write_row(page.out, row);
        if has_room {
            page.spaces(LEGEND_MARGIN);
            legend(page, &named, row);
        }
        page.end_line();
    }
}

fn legend(page: &mut Page<'_>, named: &[Label], row: usize) {
    let names_end: usize = if named.is_empty() { 0 } else { named.len().min(LEGEND_ROWS) + 1 };
    if (1..names_end).contains(&row) {
        for label in named.iter().skip(row - 1).step_by(LEGEND_ROWS).take(2) {
            let Some(character) = label.character() else { continue };
            let start: usize = page.out.len();
            let _ = write!(page.out, "{} {}", label.number, character.name_zh);
            if page.lang == Lang::En {
                page.out.extend([" ", character.name_en]);
            }
            // Each Chinese character is three bytes and two columns.
            page.spaces(
                LEGEND_COLUMN.saturating_sub(page.out.len() - start - character.name_zh.len() / 3),
            );
        }
    }
    page.out.push_str(match (row.checked_sub(names_end + 1), page.lang) {
        (Some(0), Lang::En) => "u up (1)     d down (2)",
        (Some(1), Lang::En) => "l left (3)   r right (4)",
        (Some(0), Lang::Zh) => "上 u 1    下 d 2",
        (Some(1), Lang::Zh) => "左 l 3    右 r 4",
        _ => "",
    });
}

/// What must be done to win, and what any marks on the floor mean.
pub fn goal(page: &mut Page<'_>, layout: &Layout) {
    let lang: Lang = page.lang;
    let goals: Vec<(Label, Cell)> =
        layout.pieces().filter_map(|(_, piece)| Some((piece.label, piece.goal?))).collect();
    match goals.as_slice() {
        [(piece, _)] if has_exit(layout) => say!(
            page,
            "Goal: slide the big piece, {piece}, down to the exit.",
            "目标：把大块 {piece} 移到下方的出口。"
        ),
        [(piece, _)] => say!(
            page,
            "Goal: slide piece {piece} onto the cells marked ( ).",
            "目标：把棋子 {piece} 移到标有 ( ) 的格子上。"
        ),
        _ => {
            let place = |&(piece, cell): &(Label, Cell)| {
                let cell: String = phrases::cell(lang, cell);
                tr!(lang, "{piece} to {cell}", "{piece} 到{cell}")
            };
            let places: String = goals.iter().map(place).collect::<Vec<String>>().join("; ");
            say!(
                page,
                "Goal: fill the cells marked ( ). By their top-left corners, slide {places}.",
                "目标：把棋子移到标有 ( ) 的格子上。以左上角为准：{places}。"
            );
        }
    }
    if layout.cells().any(|cell| layout.tile(cell) == Some(Tile::Gate)) {
        say!(
            page,
            "# is a wall. ~ is a gate, which only a goal piece may cross.",
            "# 是墙。~ 是门，只有目标棋子才能通过。"
        );
    }
}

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
struct Canvas {
    ascii: Vec<u8>,
    columns: usize,
    /// From one line between cells to the next.
    pitch: usize,
    /// Each covers two columns from its offset in `ascii`.
    wide: Vec<(usize, char)>,
}

impl Canvas {
    fn draw(layout: &Layout, position: &Position, lang: Lang) -> Self {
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

    fn rows(&self) -> usize {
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

    fn write_row(&self, out: &mut String, row: usize) {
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
