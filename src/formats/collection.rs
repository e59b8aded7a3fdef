//! Reads a file of many boards: one a line, between blank lines, in a JSON array or in TOML tables.
//!
//! A file is split only if that yields parts which are complete boards, so one board is never taken
//! for several.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::readers::rush_hour;
use super::sheet::TRADITIONAL_CELLS;
use super::{Convention, Document, Fault, ReadError, code, grid, json, layout_file, source};
use crate::puzzle::{Axis, MAX_SIDE};

/// The most empty cells that a traditional board has in any collection of codes.
const CODE_GAPS: usize = 6;
/// A board with no `/` between its rows has at least this many cells.
const ONE_LINE_CELLS: usize = rush_hour::FEWEST_CELLS;

/// One board of a file, or the reason that it could not be read.
#[derive(Debug)]
pub struct Board {
    pub reading: Result<Document, Fault>,
    /// The line and column of the fault, or else of the board, both counted from 1.
    pub place: (usize, usize),
}

pub enum Contents {
    One(Result<Box<Document>, ReadError>),
    Several(Vec<Board>),
}

/// A slice of the file, with the line and column at which it begins.
#[derive(Clone, Copy)]
struct Part<'a> {
    text: &'a str,
    start: (usize, usize),
}

/// Reads every board of `text`, following whatever `convention` declares.
pub fn read(text: &str, convention: &Convention) -> Contents {
    let whole = || super::read_as(text, convention, &super::built_in).map(Box::new);
    let elements = serde_json::from_str::<Vec<&RawValue>>(text);
    let boards = match elements {
        _ if text.lines().any(layout_file::is_header) => {
            return Contents::Several(of_tables(text, convention));
        }
        _ if layout_file::is_toml(text) => return Contents::One(whole()),
        Ok(elements) => of_array(text, &elements, convention),
        Err(error) if is_list_of_objects(text) => {
            return Contents::One(Err(json::fault(text, &error)));
        }
        Err(_) => {
            let paragraphs = paragraphs(text);
            // Most files are one board, and this spares them from being read twice.
            if let [lines] = &paragraphs[..]
                && (lines.len() == 1 || of_lines(lines, convention).is_empty())
                && let Ok(board) = whole()
            {
                return Contents::One(Ok(board));
            }
            of_paragraphs(text, &paragraphs, convention)
        }
    };
    let good: Vec<_> = boards.iter().filter_map(|board| board.reading.as_ref().ok()).collect();
    let found = good.len() + boards.iter().filter(|board| board.is_ambiguous()).count();
    // If the file were read as one board, a bad board on line 1 would pass for the title of line 2.
    let is_pair = boards.len() == 2 && text.split_whitespace().count() == 2;
    if found > 1 || (found == 1 && is_pair) {
        return Contents::Several(boards);
    }
    match (whole(), &good[..]) {
        (Ok(whole), [good]) if has_empty_line(text) && is_glued(good, &whole) => {
            Contents::Several(boards)
        }
        // The first line is a board, and not the title of the rest.
        (Ok(_), [_]) if boards.len() > 2 && boards[0].reading.is_ok() && !has_empty_line(text) => {
            Contents::Several(boards)
        }
        (Err(_), [_]) => Contents::Several(boards),
        (Err(_), _) if boards.len() > 1 && text.len() > source::MAX_BYTES => {
            Contents::Several(boards)
        }
        (Err(fault), _) if text.contains("[\"") && text.contains('/') => {
            let broken = json::parse::<serde::de::IgnoredAny>(text).err();
            Contents::One(Err(broken.unwrap_or(fault)))
        }
        (one, _) => Contents::One(one),
    }
}

/// Returns whether `text` holds at least one board, even an ambiguous one.
#[cfg(feature = "server")]
pub fn has_a_board(text: &str) -> bool {
    match read(text, &Convention::default()) {
        Contents::One(one) => one.err().is_none_or(|error| error.fault.is_ambiguous()),
        Contents::Several(boards) => {
            boards.iter().any(|board| board.reading.is_ok() || board.is_ambiguous())
        }
    }
}

/// Returns whether `whole` is just the complete `board` with a bad board misread as extra rows.
fn is_glued(board: &Document, whole: &Document) -> bool {
    let is_complete = board.layout.is_traditional() || !board.layout.has_usual_goal();
    is_complete && board.layout.height() < whole.layout.height()
}

/// Returns whether `text` has a line without even a space on it, between other lines.
fn has_empty_line(text: &str) -> bool {
    text.trim().lines().any(str::is_empty)
}

/// Returns whether `text` is a single JSON array of objects, rather than one array on each line.
fn is_list_of_objects(text: &str) -> bool {
    let is_list = |text: &str| {
        text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    is_list(text) && text.lines().filter(|line| is_list(line)).count() <= 1
}

/// Reads a board for each `[[layout]]`. Keys above the first are read with it, so that none is
/// dropped.
fn of_tables(text: &str, convention: &Convention) -> Vec<Board> {
    let headers = (1..).zip(text.lines()).filter(|(_, line)| layout_file::is_header(line));
    let mut starts: Vec<_> =
        headers.map(|(number, line)| (offset_in(text, line), number)).collect();
    let has_content = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#');
    if text[..starts[0].0].lines().any(has_content) {
        starts[0] = (0, 1);
    }
    let ends = starts.iter().skip(1).map(|&(offset, _)| offset).chain([text.len()]);
    let read = |(&(offset, line), end)| {
        Part { text: &text[offset..end], start: (line, 1) }.read(convention)
    };
    starts.iter().zip(ends).map(read).collect()
}

fn of_array(text: &str, elements: &[&RawValue], convention: &Convention) -> Vec<Board> {
    let (mut start, mut passed) = ((1, 1), 0);
    let (mut boards, mut has_evidence) = (Vec::new(), false);
    for element in elements.iter().map(|element| element.get()) {
        let offset = offset_in(text, element);
        start = after(start, &text[passed..offset]);
        passed = offset;
        let written = serde_json::from_str(element).map_or(Cow::Borrowed(element), Cow::Owned);
        let board = Part { text: &written, start }.read(convention);
        has_evidence |= board.stands_alone(&written);
        let is_unquoted = written.len() == element.len();
        boards.push(if is_unquoted { board } else { Board { place: start, ..board } });
    }
    if has_evidence { boards } else { Vec::new() }
}

fn of_paragraphs(text: &str, paragraphs: &[Vec<Part<'_>>], convention: &Convention) -> Vec<Board> {
    let (mut boards, mut title) = (Vec::new(), None);
    for lines in paragraphs {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { continue };
        let span = offset_in(text, first.text)..offset_in(text, last.text) + last.text.len();
        let mut found = of_lines(lines, convention);
        if found.is_empty() {
            let whole = Part { text: &text[span], start: first.start }.read(convention);
            let is_short = lines.iter().filter(|line| !is_comment(line.text)).count() < 3;
            if is_short && whole.reading.is_err() && lines.iter().all(|line| is_title(line.text)) {
                title = Some(last.text);
                continue;
            } else if lines.len() == 1
                && is_full_code(first.text) != code::is_code(first.text.trim())
            {
                // This is a board's number, which would read as a hex code.
                continue;
            }
            found.push(whole);
        }
        let title = title.take().filter(|_| found.len() == 1);
        boards.extend(found.into_iter().map(|board| board.titled(title)));
    }
    boards
}

/// Reads a board from each line. Returns nothing unless some line is a complete board.
fn of_lines(lines: &[Part<'_>], convention: &Convention) -> Vec<Board> {
    let stands_alone = |line: &Part<'_>| line.read_line(convention).stands_alone(line.text);
    let could_be_board = |line: &&Part<'_>| {
        line.text.contains('/') || line.text.len() >= ONE_LINE_CELLS || is_full_code(line.text)
    };
    let Some(evidence) = lines.iter().filter(could_be_board).find(|line| stands_alone(line)) else {
        return Vec::new();
    };
    // One row of a grid can pass for a code or a whole board. The rows beside it then do not.
    if lines.len() <= 2 * MAX_SIDE && !evidence.text.contains('/') {
        let width = evidence.text.trim().chars().count();
        let alike = lines.iter().filter(|line| line.text.trim().chars().count() == width);
        let (boards, rows): (Vec<Part<'_>>, Vec<_>) = alike.copied().partition(stands_alone);
        if width <= MAX_SIDE && rows.len() >= boards.len().max(2) {
            return Vec::new();
        }
    }
    let is_content = |line: &&Part<'_>| !is_comment(line.text) && !is_list_syntax(line.text);
    let lines: Vec<_> = lines.iter().filter(is_content).collect();
    // A line of words is a title only if most boards have one. Otherwise it is a heading if it
    // comes first, and a bad board further down.
    let titles = lines.iter().filter(|line| is_title(line.text)).count();
    let are_titled = titles * 3 > lines.len();
    let (mut boards, mut title) = (Vec::new(), None);
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 && is_header(line.text) {
            continue;
        } else if is_title(line.text) && (are_titled || index == 0) {
            title = Some(line.text).filter(|_| are_titled);
        } else {
            boards.push(line.read_line(convention).titled(title.take()));
        }
    }
    boards
}

/// Splits `text` into paragraphs at blank lines. A goal, floor or axis is joined to the line of its
/// grid.
fn paragraphs(text: &str) -> Vec<Vec<Part<'_>>> {
    let axes = Axis::BOTH.map(grid::axis_marker);
    let markers = [grid::GOAL_MARKER, grid::FLOOR_MARKER, &axes[0], &axes[1]];
    let (mut paragraphs, mut is_after_blank, mut is_after_marker) = (Vec::new(), true, false);
    let mut lines = Vec::<Part<'_>>::new();
    let (all, has_empty_line): (Vec<_>, _) = (text.lines().collect(), has_empty_line(text));
    for (index, &line) in all.iter().enumerate() {
        let words = line.trim().to_lowercase();
        // If empty lines separate the boards, a line of only commas or spaces may be a row.
        let is_like_a_row = || {
            let beside =
                [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| all.get(at));
            let mut rows = beside.filter(|row| !row.trim().is_empty());
            !words.is_empty() || rows.any(|row| row.len() == line.len())
        };
        let is_blank =
            words.chars().all(|c| ",;\t".contains(c)) && !(has_empty_line && is_like_a_row());
        if is_blank || words.starts_with("```") {
            is_after_blank = true;
            continue;
        }
        let goes_on = is_after_marker || markers.iter().any(|marker| words.starts_with(marker));
        match lines.last_mut().filter(|_| goes_on) {
            Some(last) => {
                last.text = &text[offset_in(text, last.text)..offset_in(text, line) + line.len()]
            }
            None => {
                if is_after_blank {
                    paragraphs.push(std::mem::take(&mut lines));
                }
                lines.push(Part { text: line, start: (index + 1, 1) });
            }
        }
        is_after_blank = false;
        is_after_marker = markers.iter().any(|marker| words.ends_with(marker));
    }
    paragraphs.push(lines);
    paragraphs.retain(|lines| !lines.is_empty());
    paragraphs
}

impl Part<'_> {
    fn read(self, convention: &Convention) -> Board {
        match super::read_as(self.text, convention, &super::built_in) {
            Ok(document) => Board { reading: Ok(document), place: self.start },
            Err(ReadError { fault, span }) => {
                let before = span.and_then(|span| self.text.get(..span.start));
                Board { reading: Err(fault), place: after(self.start, before.unwrap_or_default()) }
            }
        }
    }

    /// Reads a line that may be a table row, with a name and numbers beside its one board.
    fn read_line(self, convention: &Convention) -> Board {
        let whole = self.read(convention);
        let is_plain = !self.text.contains(['{', '[', ':']);
        let separator = ['\t', ',', ';', ' '].into_iter().find(|&c| self.text.trim().contains(c));
        let Some(separator) = separator.filter(|_| is_plain) else { return whole };
        let is_board = |field: &&str| {
            let cells = field.chars().count();
            field.contains('/')
                || (is_full_code(field) && field.len() > 6)
                || ((cells == ONE_LINE_CELLS || cells >= TRADITIONAL_CELLS) && !is_title(field))
        };
        let fields = self.text.split(separator).map(|field| field.trim().trim_matches('"'));
        let (boards, others): (Vec<_>, Vec<_>) = fields.partition(is_board);
        let [text] = boards[..] else { return whole };
        let words: Vec<_> =
            others.into_iter().filter(|field| field.contains(char::is_alphabetic)).collect();
        let name =
            if separator == ' ' { words.join(" ") } else { words.into_iter().take(1).collect() };
        let start = after(self.start, &self.text[..offset_in(self.text, text)]);
        Part { text, start }.read(convention).titled(Some(&name))
    }
}

impl Board {
    fn is_ambiguous(&self) -> bool {
        self.reading.as_ref().is_err_and(Fault::is_ambiguous)
    }

    /// Returns whether `written` is a complete board. A row of hex digits also reads as a code, but
    /// seldom as a full board, so a code must be nearly full to count.
    fn stands_alone(&self, written: &str) -> bool {
        self.is_ambiguous()
            || self.reading.as_ref().is_ok_and(|Document { layout, .. }| {
                let covered: usize = layout.pieces().map(|(_, piece)| piece.shape.area()).sum();
                !code::is_code(written.trim())
                    || (is_full_code(written) && covered + CODE_GAPS >= TRADITIONAL_CELLS)
            })
    }

    fn titled(self, title: Option<&str>) -> Self {
        let name = |document: Document| match (&document.name, &document.name_zh) {
            (None, None) => {
                let title = title.map(|title| title.trim_matches(['#', ' ', ',', ';', '\t']));
                document.titled(title.and_then(super::name))
            }
            _ => document,
        };
        Self { reading: self.reading.map(name), ..self }
    }
}

/// Returns whether `text` is a hex code long enough for a full board.
fn is_full_code(text: &str) -> bool {
    text.trim().len() >= 6 && code::is_code(text.trim())
}

/// Returns whether `line` looks like the names of a table's columns.
fn is_header(line: &str) -> bool {
    let is_name = |field: &str| {
        (2..TRADITIONAL_CELLS).contains(&field.len())
            && !field.contains('/')
            && !is_full_code(field)
    };
    line.contains([',', '\t']) && line.split([',', '\t']).all(|field| is_name(field.trim()))
}

/// Returns whether `line` is only a count, a board's number, or the bracket of a list.
fn is_list_syntax(line: &str) -> bool {
    let bare = line.trim().trim_matches(['[', ']', '.', ':', ',', ';']);
    bare.len() < 6 && bare.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("//") || (line.starts_with("# ") && !line.trim_end().ends_with('#'))
}

/// Returns whether `line` is words, with nothing that could be a mistyped board.
fn is_title(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&str| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        word.chars().count() < 16 && (digits < 3 || digits == word.len())
    };
    let has_prose = words.iter().any(|word| {
        let letters: Vec<_> = word.chars().filter(|c| c.is_alphabetic()).collect();
        letters.len() > 1
            && letters[1..].iter().all(|c| !c.is_uppercase())
            && !word.contains(['.', '#', '*'])
    });
    is_comment(line) || (has_prose && words.iter().all(is_word) && !line.contains(['/', '{', '[']))
}

/// Returns the offset in `text` of `part`, which must be a slice of it.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Returns the line and column that follow `text`, if it begins at `start`.
fn after(start: (usize, usize), text: &str) -> (usize, usize) {
    text.chars()
        .fold(start, |(line, column), c| if c == '\n' { (line + 1, 1) } else { (line, column + 1) })
}

#[cfg(test)]
mod tests;
