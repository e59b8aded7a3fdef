//! Splits text into the lines that matter, each character remembering where it was written.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use crate::text;

#[derive(Clone, Copy, Debug)]
pub struct Char {
    /// The character, converted to ASCII if it is a full-width form.
    pub value: char,
    pub written: char,
    pub offset: usize,
}

impl Char {
    pub fn is_space(&self) -> bool {
        self.value.is_whitespace()
    }

    pub fn columns(&self) -> usize {
        self.written.width().unwrap_or(1)
    }
}

/// A line that is not blank.
#[derive(Clone, Debug)]
pub struct Line {
    pub chars: Vec<Char>,
    /// The lengths of the blank lines that follow. One may be a row of empty cells.
    pub blanks_below: Vec<usize>,
    /// The length of the line before, if that is blank.
    pub blank_above: Option<usize>,
    /// Whether this row shares its line with a marker such as `goal:`, so that its indent says
    /// nothing.
    pub follows_text: bool,
}

impl Line {
    pub fn new(chars: Vec<Char>) -> Self {
        Self { chars, blanks_below: Vec::new(), blank_above: None, follows_text: false }
    }

    pub fn trimmed(&self) -> &[Char] {
        trim(&self.chars)
    }

    /// Returns the characters up to the last that is not blank, without the one space that follows
    /// a marker.
    pub fn without_trailing_blanks(&self) -> &[Char] {
        let start = usize::from(self.follows_text && self.indent() > 0);
        &self.chars[start..self.indent() + self.trimmed().len()]
    }

    pub fn text(&self) -> String {
        text_of(self.trimmed())
    }

    pub fn span(&self) -> Range<usize> {
        span_of(self.trimmed())
    }

    pub fn indent(&self) -> usize {
        self.chars.iter().take_while(|c| c.is_space()).count()
    }

    pub fn words(&self) -> impl Iterator<Item = &[Char]> {
        self.chars.split(Char::is_space).filter(|word| !word.is_empty())
    }
}

pub fn trim(chars: &[Char]) -> &[Char] {
    let start = chars.iter().position(|c| !c.is_space()).unwrap_or(0);
    let end = chars.iter().rposition(|c| !c.is_space()).map_or(0, |last| last + 1);
    &chars[start..end]
}

pub fn text_of(chars: &[Char]) -> String {
    chars.iter().map(|c| c.value).collect()
}

pub fn span_of(chars: &[Char]) -> Range<usize> {
    chars
        .first()
        .zip(chars.last())
        .map_or(0..0, |(first, last)| first.offset..last.offset + last.written.len_utf8())
}

/// Returns the characters of `text` without zero-width ones. `text` begins at byte `base` of its
/// source.
pub fn chars(text: &str, base: usize) -> Vec<Char> {
    text.char_indices()
        .filter(|(_, c)| !matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\r'))
        .map(|(offset, written)| Char {
            value: text::narrow(written),
            written,
            offset: base + offset,
        })
        .collect()
}

/// Splits `text`, which begins at byte `base` of its source, at newlines and slashes. Comments and
/// blank lines are dropped.
pub fn split(text: &str, base: usize) -> Vec<Line> {
    let chars = chars(text, base);
    // A comment on a line of its own may hold a slash.
    let is_one_line = !text.trim().contains('\n');
    let (mut lines, mut blank_above) = (Vec::new(), None);
    for written in chars.split(|c| c.value == '\n') {
        let ends_line = |c: &Char| c.value == '/';
        let is_whole = !is_one_line && is_comment(written);
        for part in written.split(|c| !is_whole && ends_line(c)) {
            if !trim(part).is_empty() {
                lines.push(Line { blank_above: blank_above.take(), ..Line::new(part.to_vec()) });
                continue;
            }
            blank_above = Some(part.len());
            if let Some(above) = lines.last_mut() {
                above.blanks_below.push(part.len());
            }
        }
    }
    // Between two walled rows of its own length, `# AA#` is a row with an empty cell.
    let is_walled_row = |index: usize| {
        let length = lines[index].trimmed().len();
        let is_alike = |line: &Line| {
            line.trimmed().len() == length && matches!(line.trimmed()[0].value, '#' | '-')
        };
        index > 0
            && is_alike(&lines[index - 1])
            && lines.get(index + 1).is_some_and(is_alike)
            && matches!(lines[index].trimmed()[length - 1].value, '#' | '-')
    };
    let kept =
        (0..lines.len()).filter(|&index| !is_comment(&lines[index].chars) || is_walled_row(index));
    kept.map(|index| lines[index].clone()).collect()
}

/// Returns whether `line` begins with `#` and a space, and has a word. Single letters between
/// spaces are cells.
fn is_comment(line: &[Char]) -> bool {
    let [first, second, rest @ ..] = trim(line) else {
        return false;
    };
    let is_word = |pair: &[Char]| {
        pair.iter().all(|c| c.value.is_alphanumeric())
            && pair.iter().any(|c| c.value.is_alphabetic())
    };
    first.value == '#' && second.is_space() && rest.windows(2).any(is_word)
}
