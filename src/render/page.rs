//! Lays out lines of text for a terminal, which is 80 columns wide unless it reports fewer.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use super::voice::Voice;
use crate::charset::Charset;
use crate::text;

/// A page with fewer columns than this shows less side by side.
pub const NARROW: usize = 60;

/// Formats a phrase in English or Chinese. Writing the two together keeps either from being missed.
macro_rules! tr {
    ($lang:expr, $en:literal, $zh:literal $(,)?) => {
        match $lang {
            $crate::model::Lang::En => format!($en),
            $crate::model::Lang::Zh => format!($zh),
        }
    };
}

/// Adds a paragraph to a [`Page`], in its language.
macro_rules! say {
    ($page:expr, $en:literal, $zh:literal $(,)?) => {{
        let paragraph = $crate::render::tr!($page.voice.lang, $en, $zh);
        $page.paragraph(&paragraph);
    }};
}
pub(crate) use say;
pub(crate) use tr;

/// A text buffer that wraps paragraphs and aligns tables for one player.
pub struct Page<'a> {
    pub out: &'a mut String,
    pub voice: Voice,
    pub width: usize,
    /// Tests whether quoted text is a command, and so needs a colon. Set only on the full screen.
    pub is_command: Option<fn(&str) -> bool>,
}

impl<'a> Page<'a> {
    pub fn new(out: &'a mut String, voice: Voice) -> Self {
        Self { out, voice, width: voice.width(), is_command: None }
    }

    pub fn is_full_screen(&self) -> bool {
        self.is_command.is_some()
    }

    /// Returns whether the page is about as narrow as a phone.
    pub fn is_narrow(&self) -> bool {
        self.width < NARROW
    }

    /// Adds `text` as one line, without wrapping.
    pub fn line(&mut self, text: &str) {
        self.out.push_str(text);
        self.end_line();
    }

    /// Trims trailing spaces and ends the line with CR LF, as a bare LF makes a staircase in PuTTY.
    pub fn end_line(&mut self) {
        self.out
            .truncate(self.out.bytes().rposition(|byte| byte != b' ').map_or(0, |last| last + 1));
        self.out.push_str("\r\n");
    }

    /// Adds `text`, wrapped to the page's width.
    pub fn paragraph(&mut self, text: &str) {
        let text = self
            .is_command
            .map_or(Cow::Borrowed(text), |is_command| with_colons(text, is_command).into());
        for line in wrap(&text, self.width, self.voice.charset) {
            self.line(line);
        }
    }

    /// Adds `rows` as a table. A column whose entry in `aligns` is `>` is right-aligned. If the table
    /// does not fit a narrow page, each row is written as a wrapped paragraph instead.
    pub fn table(&mut self, aligns: &str, rows: &[Vec<String>]) {
        let charset = self.voice.charset;
        let widest = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| charset.width(cell)).max()
        };
        let widths: Vec<_> = (0..aligns.len()).filter_map(widest).collect();
        let needed =
            widths.iter().filter(|&&width| width > 0).map(|width| width + 2).sum::<usize>();
        if self.is_narrow() && needed > self.width + 2 {
            for row in rows {
                let cells: Vec<_> =
                    row.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
                self.paragraph(&cells.join("  "));
            }
            return;
        }
        for row in rows {
            for ((cell, &width), align) in
                row.iter().zip(&widths).zip(aligns.chars()).filter(|((_, width), _)| **width > 0)
            {
                let slack = width - charset.width(cell);
                let (before, after) = if align == '>' { (slack, 2) } else { (0, slack + 2) };
                self.spaces(before);
                self.out.push_str(cell);
                self.spaces(after);
            }
            self.end_line();
        }
    }

    pub fn spaces(&mut self, count: usize) {
        self.out.extend(std::iter::repeat_n(' ', count));
    }

    /// Adds a number without the formatting machinery, which every move would pay for many times.
    pub fn number(&mut self, number: u32) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.out.push(char::from(b'0' + (number % 10) as u8));
    }
}

/// One page of a list.
pub struct Paged<'a, T> {
    pub rows: &'a [T],
    /// The page's number, counting from 1.
    pub number: usize,
    pub pages: usize,
}

impl<'a, T> Paged<'a, T> {
    /// Returns page `wanted` of `all`, or the last page if there are fewer.
    pub fn new(all: &'a [T], size: usize, wanted: usize) -> Self {
        let pages = all.len().div_ceil(size).max(1);
        let number = wanted.clamp(1, pages);
        Self { rows: all.chunks(size).nth(number - 1).unwrap_or_default(), number, pages }
    }
}

/// Puts a colon before each command in `text`. Sentences write a command to type in double quotes.
fn with_colons(text: &str, is_command: fn(&str) -> bool) -> String {
    let parts = text.split('"').enumerate().map(|(index, part)| {
        let needs_colon = index % 2 == 1 && is_command(part);
        format!("{}{part}", if needs_colon { ":" } else { "" })
    });
    parts.collect::<Vec<String>>().join("\"")
}

/// Wraps `text` to `width`, at spaces or between Chinese characters but never before their punctuation.
pub fn wrap(text: &str, width: usize, charset: Charset) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(move |paragraph| {
        let mut rest = Some(paragraph);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let (mut columns, mut last_break, mut is_quoted) = (0, 0, false);
            for (offset, c) in text.char_indices() {
                let cells = charset.char_width(c);
                let is_wide = cells == 2 && (text::is_han(c) || c.width() == Some(2));
                let is_closing = matches!(c, '，' | '。' | '：' | '；' | '！' | '？' | '、' | '）');
                if !is_quoted && (c == ' ' || (is_wide && !is_closing)) {
                    last_break = offset;
                }
                // A command to type, in double quotes, stays on one line.
                is_quoted ^= c == '"';
                columns += cells;
                if columns > width && offset > 0 {
                    let (line, below) =
                        text.split_at(if last_break > 0 { last_break } else { offset });
                    rest = Some(below.trim_start()).filter(|below| !below.is_empty());
                    return Some(line);
                }
            }
            Some(text)
        })
    })
}

/// Splits `row` into cells at each `|`.
pub fn cells(row: &str) -> Vec<String> {
    row.split('|').map(str::to_owned).collect()
}

/// Returns `text`, cut to fit `width` columns and ending in `..` if it was too long.
pub fn clip(text: &str, width: usize, charset: Charset) -> String {
    if charset.width(text) <= width {
        return text.to_owned();
    }
    let mut columns = 0;
    let fits = |c: &char| {
        columns += charset.char_width(*c);
        columns + 2 <= width
    };
    text.chars().take_while(fits).chain("..".chars()).collect()
}
