//! A buffer of the screen's character cells. It lasts only while one frame is drawn.

use crate::charset::Charset;

pub const PLAIN: Style = Style { fg: 0, bg: 0, is_bold: false, is_reversed: false };
pub const BAR: Style = Style { is_reversed: true, ..PLAIN };

/// How a cell is drawn. Colours are from the terminal's 256, and 0 is its default.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub fg: u8,
    pub bg: u8,
    pub is_bold: bool,
    pub is_reversed: bool,
}

impl Style {
    pub const fn fg(self, fg: u8) -> Self {
        Self { fg, ..self }
    }

    pub const fn bg(self, bg: u8) -> Self {
        Self { bg, ..self }
    }

    pub const fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Rect {
    pub fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, width, height }
    }

    pub fn right(self) -> u16 {
        self.x + self.width
    }

    pub fn bottom(self) -> u16 {
        self.y + self.height
    }

    pub fn contains(self, column: u16, row: u16) -> bool {
        (self.x..self.right()).contains(&column) && (self.y..self.bottom()).contains(&row)
    }
}

/// One screen cell. Its character and any combining characters are a range of [`Buffer::text`].
#[derive(Clone, Copy)]
struct Cell {
    start: u32,
    bytes: u8,
    width: u8,
    style: Style,
}

const BLANK: Cell = Cell { start: 0, bytes: 1, width: 1, style: PLAIN };

/// A character on the screen, with its column and style.
#[derive(Clone, Copy)]
pub struct Glyph<'a> {
    pub column: u16,
    pub width: u16,
    pub text: &'a str,
    pub style: Style,
}

pub struct Buffer {
    pub area: Rect,
    /// The character set, which decides how wide each character is.
    charset: Charset,
    cells: Vec<Cell>,
    /// The cells' text: a space for blank cells, then everything that has been written.
    text: String,
}

impl Buffer {
    pub fn blank(area: Rect, charset: Charset) -> Self {
        let cells = vec![BLANK; usize::from(area.width) * usize::from(area.height)];
        Self { area, charset, cells, text: " ".to_owned() }
    }

    /// Writes what fits of `text`.
    pub fn put(&mut self, column: u16, row: u16, text: &str, style: Style) {
        if !self.area.contains(column, row) {
            return;
        }
        let width = usize::from(self.area.width);
        let cells = &mut self.cells[usize::from(row) * width..][..width];
        let (mut column, mut last) = (usize::from(column), None::<usize>);
        if column > 0 && cells[column - 1].width > 1 {
            cells[column - 1] = Cell { style: cells[column - 1].style, ..BLANK };
        }
        for c in text.chars().filter(|c| !c.is_control()) {
            let (start, bytes) = (self.text.len() as u32, c.len_utf8() as u8);
            match (self.charset.char_width(c), last) {
                (0, None) => continue,
                (0, Some(last)) => match cells[last].bytes.checked_add(bytes) {
                    Some(bytes) => cells[last].bytes = bytes,
                    None => continue,
                },
                (needed, _) if column + needed > width => return,
                (needed, _) => {
                    cells[column] = Cell { start, bytes, width: needed as u8, style };
                    cells[column + 1..column + needed].fill(Cell { style, ..BLANK });
                    last = Some(column);
                    column += needed;
                }
            }
            self.text.push(c);
        }
    }

    /// Writes over a whole row.
    pub fn fill(&mut self, row: u16, text: &str, style: Style) {
        let mut rows = self.cells.chunks_mut(self.area.width.into());
        if let Some(cells) = rows.nth(row.into()) {
            cells.fill(Cell { style, ..BLANK });
            self.put(0, row, text, style);
        }
    }

    /// Returns the glyphs of `row`, from left to right.
    pub fn glyphs(&self, row: u16) -> impl Iterator<Item = Glyph<'_>> {
        let width = usize::from(self.area.width);
        let (cells, mut next) = (&self.cells[usize::from(row) * width..][..width], 0);
        std::iter::from_fn(move || {
            let &Cell { start, bytes, width, style } = cells.get(usize::from(next))?;
            let text = &self.text[start as usize..][..bytes.into()];
            let glyph = Glyph { column: next, width: width.into(), text, style };
            next += glyph.width;
            Some(glyph)
        })
    }
}
