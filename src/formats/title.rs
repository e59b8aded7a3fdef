//! Tells the words above and below a grid from its rows.

use super::lines::{Char, Line};
use super::sheet::{self, Rows, WrittenCell};
use super::{Fault, ReadError, numbering};
use crate::text;

const MAX_TITLE_LINES: usize = 3;

/// Splits `lines` into a title and the rows of a grid. A grid as tall as its goal has no title.
pub fn grid_below(
    lines: &[Line],
    goal_height: Option<usize>,
) -> Result<(Option<&Line>, Rows), ReadError> {
    let (mut titles, mut rows) = match sheet::cut(lines) {
        Ok(rows) => (0, rows),
        Err(error) => (1..lines.len().min(MAX_TITLE_LINES + 1))
            .find_map(|titles| {
                let rows = sheet::cut(&lines[titles..]).ok().filter(|rows| rows.len() > 1)?;
                let is_set_apart =
                    !lines[titles - 1].blanks_below.is_empty() || goal_height == Some(rows.len());
                lines[..titles]
                    .iter()
                    .all(|line| is_title(line, &rows, is_set_apart))
                    .then_some((titles, rows))
            })
            .ok_or(error)?,
    };
    if rows.len() > 2 && rows.len() == lines.len() - titles && goal_height != Some(rows.len()) {
        match first_row_is_title(&lines[titles], &rows, titles > 0) {
            Some(true) => {
                titles += 1;
                rows = sheet::cut(&lines[titles..])?;
            }
            Some(false) => {}
            None => return Err(Fault::TitleOrRow.at(lines[titles].span())),
        }
    }
    if let Some(last) =
        lines.last().filter(|_| goal_height.is_none() && may_end_in_a_caption(&rows))
    {
        return Err(Fault::CaptionOrRow.at(last.span()));
    }
    Ok((lines[..titles].first(), rows))
}

/// Splits off the title of a board whose rows may have any length. If there is no goal to count the
/// rows by, a first line that reads as words is refused, as it could also be a row.
pub fn above_blank_cells(
    lines: &[Line],
    goal_height: Option<usize>,
) -> Result<(Option<&Line>, &[Line]), ReadError> {
    let [first, rest @ ..] = lines else { return Err(Fault::Empty.into()) };
    match goal_height {
        Some(height) if height == rest.len() => Ok((Some(first), rest)),
        None if !first.blanks_below.is_empty() && !rest.is_empty() => Ok((Some(first), rest)),
        None if reads_as_words(first.trimmed()) => Err(Fault::TitleOrRow.at(first.span())),
        _ => Ok((None, lines)),
    }
}

/// Returns whether `line` begins with a capitalised word, or has Chinese characters of which none
/// repeats.
pub fn reads_as_words(line: &[Char]) -> bool {
    let symbols: Vec<_> = line.iter().map(|c| c.value).collect();
    let is_phrase = symbols.iter().any(|&c| text::is_han(c))
        && symbols.windows(2).all(|pair| pair[0] != pair[1]);
    is_capitalised(&symbols) || is_phrase
}

/// Returns whether `rows` are the traditional board and one more line, which reads as words or as a
/// rule.
fn may_end_in_a_caption(rows: &[Vec<WrittenCell>]) -> bool {
    let Some((last, rest)) = rows.split_last().filter(|(_, rest)| sheet::is_traditional(rest))
    else {
        return false;
    };
    let symbols: Vec<_> = last.iter().flat_map(|cell| cell.symbol.chars()).collect();
    count_foreign(&symbols, rest) >= 3
        || is_rule(&symbols)
        || reads_as_title(last, &rest[rest.len() - 1])
}

fn is_rule(symbols: &[char]) -> bool {
    symbols.len() > 1 && symbols.iter().all(|&c| c == symbols[0] && "=-~*".contains(c))
}

/// Returns whether `row` has a Chinese phrase or punctuation that does not continue in the row
/// `beside` it.
fn reads_as_title(row: &[WrittenCell], beside: &[WrittenCell]) -> bool {
    let symbols: Vec<_> = row.iter().flat_map(|cell| cell.symbol.chars()).collect();
    let is_new = |c: char| {
        !numbering::is_usual_glyph(c) && !beside.iter().any(|cell| cell.symbol.starts_with(c))
    };
    let new_glyphs = row.iter().filter(|cell| {
        !cell.is_empty_cell() && cell.symbol.starts_with(|c| text::is_han(c) && is_new(c))
    });
    let is_phrase = new_glyphs.count() >= 2 && symbols.windows(2).all(|pair| pair[0] != pair[1]);
    is_phrase || symbols.iter().any(|&c| ":!?()[]<>\"'【】《》「」“”".contains(c) && is_new(c))
}

/// Returns whether the first of a spreadsheet's rows has only its first cell filled, and is no row
/// of the board.
pub fn heads_a_sheet(lines: &[Line]) -> bool {
    let [first, second, _, ..] = lines else { return false };
    sheet::filled_cells(first) == 1
        && !sheet::is_separator(&first.chars[0])
        && first.chars.iter().any(sheet::is_separator)
        && (sheet::filled_cells(second) == 0 || lines.len() > 5)
}

/// Returns whether a spreadsheet's title is so short that it would be a piece if it touched the
/// board.
pub fn passes_for_a_piece(title: &Line) -> bool {
    title.chars.iter().filter(|c| !sheet::is_separator(c)).count() <= 3
}

/// Returns whether a line that is not as wide as the grid is a title, rather than a mistyped first
/// row.
fn is_title(line: &Line, rows: &[Vec<WrittenCell>], is_set_apart: bool) -> bool {
    let symbols: Vec<_> = line.words().flatten().map(|c| c.value).collect();
    let is_far_off = symbols.len().abs_diff(rows[0].len()) >= 2;
    let continues_a_piece =
        symbols.iter().zip(&rows[0]).any(|(&c, below)| below.symbol.starts_with(c));
    let reads_as_words = count_foreign(&symbols, rows) >= 2
        && (is_far_off
            || is_capitalised(&symbols)
            || symbols.iter().all(|&c| text::is_han(c) || c.is_ascii_digit()));
    reads_as_words
        || ((is_set_apart || sheet::is_traditional(rows)) && (is_far_off || !continues_a_piece))
}

/// Returns whether a line as wide as the grid is a title, or `None` if there is no telling.
fn first_row_is_title(line: &Line, rows: &[Vec<WrittenCell>], follows_title: bool) -> Option<bool> {
    let (first, rest) = rows.split_first()?;
    let symbols: Vec<_> = first.iter().flat_map(|cell| cell.symbol.chars()).collect();
    let foreign_count = count_foreign(&symbols, rest);
    let is_underline = follows_title && (symbols.is_empty() || is_rule(&symbols));
    let is_word = is_capitalised(&symbols) && foreign_count + 1 >= symbols.len();
    if is_underline || is_word || first.iter().any(|cell| cell.symbol.chars().count() > 3) {
        return Some(true);
    }
    let reads_as_title = reads_as_title(first, &rest[0]);
    if sheet::is_traditional(rest) {
        // One line more than the usual board is far likelier a title than a sixth row.
        let is_doubtful = foreign_count >= 2 || is_rule(&symbols) || !line.blanks_below.is_empty();
        if reads_as_title { Some(true) } else { (!is_doubtful).then_some(false) }
    } else {
        (!reads_as_title || sheet::is_traditional(rows)).then_some(false)
    }
}

/// Counts the `symbols` of a class (capital, small letter, digit, Chinese) that `rows` lack.
fn count_foreign(symbols: &[char], rows: &[Vec<WrittenCell>]) -> usize {
    let sort = |c: char| (c.is_uppercase(), c.is_lowercase(), c.is_numeric());
    let mut sorts: Vec<_> = rows
        .iter()
        .flatten()
        .flat_map(|cell| cell.symbol.chars())
        .filter(|c| c.is_alphanumeric())
        .map(sort)
        .collect();
    sorts.sort_unstable();
    sorts.dedup();
    symbols.iter().filter(|&&c| c.is_alphanumeric() && !sorts.contains(&sort(c))).count()
}

fn is_capitalised(symbols: &[char]) -> bool {
    matches!(symbols, [first, second, third, ..] if first.is_uppercase() && second.is_lowercase() && third.is_lowercase() && second != third)
}
