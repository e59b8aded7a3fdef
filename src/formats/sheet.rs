//! Cuts lines into a rectangle of cells, however the writer kept the cells apart.

use std::ops::Range;

use super::lines::{self, Char, Line};
use super::{Fault, ReadError};
use crate::text;

const SEPARATORS: [char; 4] = ['|', ',', '\t', ';'];
const TRADITIONAL_WIDTH: usize = 4;
pub const TRADITIONAL_CELLS: usize = 20;

/// What is written in one cell.
#[derive(Clone, Debug)]
pub struct WrittenCell {
    /// The cell's text, which is empty for a blank.
    pub symbol: String,
    pub span: Range<usize>,
}

impl WrittenCell {
    fn of(chars: &[Char]) -> Self {
        let symbol = lines::text_of(lines::trim(chars));
        let unquoted = symbol.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        Self { symbol: unquoted.unwrap_or(&symbol).trim().to_owned(), span: lines::span_of(chars) }
    }

    pub fn single(c: &Char) -> Self {
        Self::of(std::slice::from_ref(c))
    }

    pub fn blank() -> Self {
        Self::of(&[])
    }

    fn is_blank(&self) -> bool {
        self.symbol.is_empty()
    }

    pub fn is_empty_cell(&self) -> bool {
        is_empty_symbol(&self.symbol)
    }
}

/// Returns whether `symbol` is an empty cell in every grid. A 0 is one only in some.
pub fn is_empty_symbol(symbol: &str) -> bool {
    (symbol.chars().all(is_empty_char) && symbol.chars().count() <= 1) || symbol == "-1"
}

/// Makes a cell of each character from the column `margin` on. Short rows are padded with blanks.
pub fn by_character<'a>(rows: impl Iterator<Item = &'a [Char]>, margin: usize) -> Rows {
    let cells = |row: &[Char]| row.iter().skip(margin).map(WrittenCell::single).collect();
    let mut rows: Rows = rows.map(cells).collect();
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    for row in &mut rows {
        row.resize_with(width, WrittenCell::blank);
    }
    rows
}

pub fn is_separator(c: &Char) -> bool {
    SEPARATORS.contains(&c.value)
}

pub fn is_empty_char(c: char) -> bool {
    matches!(c, '.' | '_' | '@' | '一' | '空' | '口')
}

pub type Rows = Vec<Vec<WrittenCell>>;

pub fn is_traditional(rows: &[Vec<WrittenCell>]) -> bool {
    rows.len() * TRADITIONAL_WIDTH == TRADITIONAL_CELLS
        && rows.iter().all(|row| row.len() == TRADITIONAL_WIDTH)
}

/// Cuts lines that hold only a grid into one or more rows of equal length.
pub fn cut(lines: &[Line]) -> Result<Rows, ReadError> {
    let has_empty_symbols =
        lines.iter().flat_map(|line| &line.chars).any(|c| is_empty_char(c.value));
    let separator = SEPARATORS.into_iter().find(|&separator| {
        let has_it = |line: &&Line| line.trimmed().iter().any(|c| c.value == separator);
        lines.iter().filter(has_it).count() * 2 > lines.len()
    });
    let rows = match separator {
        Some(separator) => separated(lines, separator, has_empty_symbols),
        None if has_empty_symbols || !spaces_are_cells(lines) => ignoring_spaces(lines),
        None if lines.iter().flat_map(Line::words).all(|word| word.len() == 1) => by_column(lines),
        None => with_spaces_as_cells(lines),
    };
    if let [line] = lines {
        return Ok(reshape(line, rows));
    }
    let width = usual_length(rows.iter().map(Vec::len));
    match rows.iter().position(|row| row.len() != width) {
        None if width == 0 => Err(Fault::Empty.into()),
        None => Ok(rows),
        Some(index) => {
            let mut written = rows[index].iter().filter(|cell| !cell.is_blank());
            let fault = Fault::Ragged { row: index + 1, cells: rows[index].len(), width };
            let first = written.next();
            let span =
                first.map(|first| first.span.start..written.next_back().unwrap_or(first).span.end);
            Err(ReadError { fault, span })
        }
    }
}

/// Returns the commonest of `lengths`, or the longest of them in a tie.
pub fn usual_length(lengths: impl Iterator<Item = usize>) -> usize {
    let mut lengths: Vec<_> = lengths.collect();
    lengths.sort_unstable();
    lengths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// Folds a single line of twenty cells into the rows of the traditional board.
fn reshape(line: &Line, rows: Rows) -> Rows {
    let symbols = line.chars.iter().filter(|c| !c.is_space() && !SEPARATORS.contains(&c.value));
    let cells: Vec<_> = rows.into_iter().flatten().collect();
    let candidates = [
        cells.clone(),
        symbols.map(WrittenCell::single).collect(),
        line.chars.iter().map(WrittenCell::single).collect(),
    ];
    match candidates.iter().find(|cells| cells.len() == TRADITIONAL_CELLS) {
        Some(cells) => cells.chunks(TRADITIONAL_WIDTH).map(<[WrittenCell]>::to_vec).collect(),
        None => vec![cells],
    }
}

fn separated(lines: &[Line], separator: char, has_empty_symbols: bool) -> Rows {
    let mut rows: Rows = lines
        .iter()
        .map(|line| line.chars.split(|c| c.value == separator).map(WrittenCell::of).collect())
        .collect();
    // Drop the rule under a Markdown table's first row.
    rows.retain(|row| !row.iter().any(|cell| cell.symbol.contains("---")));
    if has_empty_symbols {
        // Empty cells have a symbol, so blanks at either end are only margins.
        for row in &mut rows {
            row.truncate(row.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1));
            row.drain(..row.iter().take_while(|cell| cell.is_blank()).count());
        }
        rows.retain(|row| !row.is_empty());
        return rows;
    }
    // Blank columns on both sides of the traditional board are part of it.
    if is_traditional(&rows)
        && rows.iter().all(|row| row[0].is_blank() && row[TRADITIONAL_WIDTH - 1].is_blank())
    {
        return rows;
    }
    while rows.iter().all(|row| row.last().is_some_and(WrittenCell::is_blank)) && !rows.is_empty() {
        for row in &mut rows {
            row.pop();
        }
    }
    let margin = rows.iter().map(|row| row.iter().take_while(|cell| cell.is_blank()).count()).min();
    for row in &mut rows {
        row.drain(..margin.unwrap_or(0));
    }
    rows
}

fn is_number(word: &[Char]) -> bool {
    word.iter().all(|c| c.value.is_ascii_digit()) || lines::text_of(word) == "-1"
}

/// Returns whether the rows differ in a way that only empty cells written as spaces can explain.
fn spaces_are_cells(lines: &[Line]) -> bool {
    let shape = |line: &Line| {
        let words = line.words().count();
        (words, if words == 1 { line.trimmed().len() } else { 0 })
    };
    let is_cell = |word: &[Char]| word.len() == 1 || is_number(word);
    let is_spaced_or_solid = |line: &Line| line.words().count() == 1 || line.words().all(is_cell);
    !lines.iter().all(|line| shape(line) == shape(&lines[0]) && is_spaced_or_solid(line))
}

fn ignoring_spaces(lines: &[Line]) -> Rows {
    let is_cell = |word: &[Char]| {
        let is_name = word.len() == 2 && word.iter().all(|c| text::is_han(c.value));
        word.len() == 1 || is_name || (word.len() <= 3 && is_number(word))
    };
    let words_are_cells =
        lines.iter().all(|line| line.words().count() > 2 && line.words().all(is_cell));
    let row = |line: &Line| match words_are_cells {
        true => line.words().map(WrittenCell::of).collect(),
        false => line.words().flatten().map(WrittenCell::single).collect(),
    };
    lines.iter().map(row).collect()
}

/// Cuts spaced cells with blanks among them, as the console game prints them, by their columns.
fn by_column(lines: &[Line]) -> Rows {
    let aligned = |columns_of: fn(&Char) -> usize| -> Option<Rows> {
        let placed: Vec<_> = lines.iter().map(|line| symbol_columns(line, columns_of)).collect();
        let margin = placed.iter().flatten().map(|&(column, _)| column).min()?;
        let pitch =
            placed.iter().flat_map(|row| row.windows(2)).map(|pair| pair[1].0 - pair[0].0).min()?;
        let row = |symbols: &Vec<(usize, &Char)>| {
            let mut row = Vec::new();
            for &(column, symbol) in symbols {
                let cell =
                    (column - margin).is_multiple_of(pitch).then_some((column - margin) / pitch)?;
                row.resize_with(cell, WrittenCell::blank);
                row.push(WrittenCell::single(symbol));
            }
            Some(row)
        };
        placed.iter().map(row).collect()
    };
    match aligned(Char::columns).or_else(|| aligned(|_| 1)) {
        Some(rows) => pad(rows, lines),
        None => ignoring_spaces(lines),
    }
}

fn symbol_columns(line: &Line, columns_of: fn(&Char) -> usize) -> Vec<(usize, &Char)> {
    let starts = line.chars.iter().scan(0, |column: &mut usize, c| {
        *column += columns_of(c);
        Some((*column - columns_of(c), c))
    });
    starts.filter(|(_, c)| !c.is_space()).collect()
}

fn with_spaces_as_cells(lines: &[Line]) -> Rows {
    let margin = lines.iter().map(Line::indent).min().unwrap_or(0);
    let cells = |line: &Line| -> Vec<WrittenCell> {
        let end = line.indent() + line.trimmed().len();
        line.chars[margin..end].iter().map(WrittenCell::single).collect()
    };
    let mut rows: Rows = lines.iter().map(cells).collect();
    // Among Chinese characters, one empty cell is often two narrow spaces.
    let all_wide = lines.iter().flat_map(Line::words).flatten().all(|c| c.columns() == 2);
    let narrow_gaps =
        lines.iter().flat_map(|line| line.chars[margin..].split(|c| c.columns() == 2));
    let solid_width =
        rows.iter().filter(|row| !row.iter().any(WrittenCell::is_blank)).map(Vec::len).max();
    let overflows = |line: &Line| {
        solid_width.is_some_and(|width| line.indent() + line.trimmed().len() - margin > width)
    };
    if all_wide
        && lines.iter().any(overflows)
        && narrow_gaps.into_iter().all(|gap| gap.len().is_multiple_of(2))
    {
        for row in &mut rows {
            let mut is_second = true;
            row.retain(|cell| {
                is_second ^= cell.is_blank() && cell.span.len() == 1;
                !(cell.is_blank() && cell.span.len() == 1 && is_second)
            });
        }
    }
    let rows = pad(rows, lines);
    let width = usual_length(rows.iter().map(Vec::len));
    let with_blank_rows = rows.into_iter().zip(lines).flat_map(|(row, line)| {
        let blank_rows = line.blanks_below.iter().filter(move |&&length| length == margin + width);
        std::iter::once(row).chain(blank_rows.map(move |_| vec![WrittenCell::blank(); width]))
    });
    let mut rows: Rows = with_blank_rows.collect();
    if lines[0].blank_above == Some(margin + width) && !is_traditional(&rows) {
        rows.insert(0, vec![WrittenCell::blank(); width]);
    }
    rows
}

/// Pads rows that end in blanks. Editors trim trailing spaces, so a short row is also padded if
/// another cell is blank and padding gives the usual two empty cells.
fn pad(mut rows: Rows, lines: &[Line]) -> Rows {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let written = rows.iter().flatten().filter(|cell| !cell.is_blank()).count();
    let has_blank = rows.iter().flatten().any(WrittenCell::is_blank);
    let was_trimmed = rows.len() * width - written == 2 && has_blank;
    for (row, line) in rows.iter_mut().zip(lines) {
        let trailing = line.chars.len() - line.indent() - line.trimmed().len();
        if was_trimmed || row.len() + trailing >= width {
            row.resize_with(width, WrittenCell::blank);
        }
    }
    rows
}

/// Returns how many of a spreadsheet row's cells have anything in them.
pub fn filled_cells(line: &Line) -> usize {
    line.chars.split(is_separator).filter(|cell| !lines::trim(cell).is_empty()).count()
}
