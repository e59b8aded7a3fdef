//! The parts of a layout's picture that no move changes: its scale, the pieces' labels and the key.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use super::page::Page;
use super::voice::Voice;
use super::{say, tr};
use crate::model::Lang;
use crate::puzzle::{Axis, Cell, Character, GOAL_BRACKETS, Label, Layout, Piece};

const KEY_MARGIN: usize = 4;
const KEY_COLUMN: usize = 21;
const KEY_NAME_ROWS: usize = 5;

/// The columns for each cell of the goal's picture, which hold a number of up to three digits.
const GOAL_PITCH: usize = 4;
/// The preferred cell widths in columns, including the left border. The widest that fits is used.
const ROOMY_PITCHES: [usize; 2] = [6, 4];

/// Returns whether the only goal is a 2x2's at the bottom centre, which is drawn as a gap in the frame.
pub fn has_exit(layout: &Layout) -> bool {
    let mut goals = layout.pieces().filter_map(|(_, piece)| Some((piece, piece.goal?)));
    let is_exit = |(piece, goal): (&Piece, Cell)| {
        piece.shape.is_rectangle(2, 2)
            && goal.row + 2 == layout.height()
            && goal.col * 2 + 2 == layout.width()
    };
    goals.next().is_some_and(is_exit) && goals.next().is_none()
}

/// Returns each goal piece, its goal cell, and the pair of brackets drawn on the cells where it must
/// end. The brackets repeat only after thirty pieces.
pub fn goal_brackets(layout: &Layout) -> impl Iterator<Item = (&Piece, Cell, [u8; 2])> {
    let symbols = GOAL_BRACKETS.into_iter().chain((b'a'..=b'z').map(|letter| [letter; 2]));
    let goals = layout.pieces().filter_map(|(_, piece)| Some((piece, piece.goal?)));
    goals.zip(symbols.cycle()).map(|((piece, goal), symbols)| (piece, goal, symbols))
}

/// Returns a piece's number, with as much of its axis arrows and goal star as fits in `room` columns.
pub fn plain_label(piece: &Piece, room: usize) -> String {
    let mut label = piece.label.number.to_string();
    let symbols = piece.axis.map(Axis::arrows).filter(|_| label.len() + 2 <= room);
    if piece.goal.is_some() && label.len() + symbols.map_or(0, |symbols| symbols.len()) < room {
        label.push('*');
    }
    match (symbols, piece.axis) {
        (Some([before, after]), _) => format!("{before}{label}{after}"),
        (None, Some(axis)) if label.len() < room => format!("{}{label}", axis.arrows()[0]),
        _ => label,
    }
}

/// The fixed parts of a layout's picture, computed once and reused for every position.
pub struct Stencil {
    pub voice: Voice,
    /// The columns from one cell border to the next.
    pub pitch: usize,
    pub columns: usize,
    /// The bytes in one row of a canvas, including a spare cell and room for wide characters.
    pub stride: usize,
    pub has_exit: bool,
    /// Whether the goal is drawn beside the board. The brackets of several goals would make the board unreadable.
    pub has_goal_picture: bool,
    /// The label of each piece, in the layout's order.
    pub letterings: Box<[Lettering]>,
    /// The key that is printed beside the board's first rows. `key_lengths` has the length of each line.
    key: Box<str>,
    key_lengths: Box<[u8]>,
}

/// A piece's label, and where on the piece it is drawn.
pub struct Lettering {
    /// The label's offset in canvas bytes from the inside of the piece's anchor cell.
    pub offset: u16,
    /// The rows of text from the anchor down to the label. `first_col` is the number of cells from the
    /// anchor across to where the piece begins in that row.
    pub rows_down: u8,
    pub first_col: u8,
    /// The piece's number, with any star and axis arrows, padded with zeros.
    pub ascii: [u8; 6],
    pub digits: u8,
    pub glyph: Option<char>,
}

impl Stencil {
    pub fn new(layout: &Layout, voice: Voice) -> Self {
        let width = usize::from(layout.width());
        let narrowest =
            if layout.pieces().any(|(_, piece)| piece.label.number > 99) { 4 } else { 3 };
        let pitch = ROOMY_PITCHES
            .into_iter()
            .find(|pitch| pitch * width < voice.width())
            .unwrap_or(narrowest);
        let (columns, stride) = (pitch * width + 1, pitch * (width + 1) + 2 * width);
        let mut key = String::new();
        let has_goal_picture = goal_brackets(layout).count() > 1
            && columns + KEY_MARGIN + (GOAL_PITCH * width).max(KEY_COLUMN + 3) <= voice.width();
        if has_goal_picture {
            write_goal(&mut Page::new(&mut key, voice), layout);
        } else if columns + KEY_MARGIN + 2 * KEY_COLUMN <= voice.width() {
            write_key(&mut Page::new(&mut key, voice), layout);
        }
        Self {
            voice,
            pitch,
            columns,
            stride,
            has_exit: has_exit(layout),
            has_goal_picture,
            letterings: layout
                .pieces()
                .map(|(_, piece)| Lettering::new(piece, voice.label(piece), pitch, stride))
                .collect(),
            key_lengths: key.split_inclusive('\n').map(|row| row.len() as u8).collect(),
            key: key.as_str().into(),
        }
    }

    /// Returns the text that ends each row of the board, from the top: a line of the key, or just CR LF.
    pub fn line_ends(&self) -> impl Iterator<Item = &str> {
        let mut rest = &*self.key;
        let rows = self.key_lengths.iter().map(move |&length| {
            let (row, below) = rest.split_at(length.into());
            rest = below;
            row
        });
        rows.chain(std::iter::repeat("\r\n"))
    }
}

impl Lettering {
    /// Places the label in the middle of a rectangle, or in the first cell of any other shape.
    fn new(piece: &Piece, Label { number, glyph }: Label, pitch: usize, stride: usize) -> Self {
        let (rows, cols) = piece.shape.extent();
        let (rows_down, first_col, cells) = if piece.shape.is_rectangle(rows, cols) {
            (rows - 1, 0, cols)
        } else {
            (0, piece.shape.at(Cell::default()).next().unwrap_or_default().col, 1)
        };
        let start = usize::from(rows_down) * stride + usize::from(first_col) * pitch;
        let room = usize::from(cells) * pitch - 1;
        let digits = number.to_string().len() as u8;
        let glyph = glyph.filter(|_| usize::from(digits) + 2 <= room && piece.axis.is_none());
        let text = if glyph.is_some() { number.to_string() } else { plain_label(piece, room) };
        let length = text.len() + if glyph.is_some() { 2 } else { 0 };
        Self {
            offset: (start + (room - length) / 2) as u16,
            rows_down,
            first_col,
            ascii: std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0)),
            digits,
            glyph,
        }
    }
}

/// Writes the key: the pieces' traditional names in two columns, then the directions.
fn write_key(page: &mut Page<'_>, layout: &Layout) {
    let (lang, is_ascii) = (page.voice.lang, page.voice.is_ascii());
    let name = |(_, piece): (_, &Piece)| {
        let (number, &Character { name_zh, name_en, .. }) =
            (piece.label.number, piece.label.character()?);
        Some(match lang {
            _ if is_ascii => format!("{number} {name_en}"),
            Lang::En => format!("{number} {name_zh} {name_en}"),
            Lang::Zh => format!("{number} {name_zh}"),
        })
    };
    let names: Vec<_> = layout.pieces_by_number().filter_map(name).collect();
    page.end_line();
    for (index, left) in names.iter().take(KEY_NAME_ROWS).enumerate() {
        page.spaces(KEY_MARGIN);
        page.out.push_str(left);
        page.spaces(KEY_COLUMN.saturating_sub(left.width()));
        page.line(names.get(index + KEY_NAME_ROWS).map_or("", String::as_str));
    }
    if !names.is_empty() {
        page.end_line();
    }
    write_directions(page);
}

/// Writes the picture of the goal, with each goal piece's number where it must end, and then the directions.
fn write_goal(page: &mut Page<'_>, layout: &Layout) {
    let owners: HashMap<_, _> = layout
        .goal_cells()
        .map(|(cell, id)| (cell, layout.piece(id).label.number.to_string()))
        .collect();
    let width = owners.values().map(String::len).max().unwrap_or(1);
    page.end_line();
    page.spaces(KEY_MARGIN);
    say!(page, "Goal:", "目标：");
    for row in 0..layout.height() {
        let symbol = |col| {
            format!("{:>width$}", owners.get(&Cell::new(row, col)).map_or(".", String::as_str))
        };
        page.spaces(KEY_MARGIN);
        page.line(&(0..layout.width()).map(symbol).collect::<Vec<_>>().join(" "));
    }
    // The board has two lines of text for each row, so a low one has no room beside it for more.
    if layout.height() >= 4 {
        page.end_line();
        write_directions(page);
    }
}

fn write_directions(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    for directions in [
        tr!(lang, "u up (1)     d down (2)", "上 u 1    下 d 2"),
        tr!(lang, "l left (3)   r right (4)", "左 l 3    右 r 4"),
    ] {
        page.spaces(KEY_MARGIN);
        page.line(&directions);
    }
}
