//! What people put around a grid: brackets, a line with its size, and a spreadsheet's blank rows.

use super::lines::{self, Char, Line};
use super::sheet::{self, Mark, Rows};
use super::{Fault, ReadError};

/// A line for each row of a nested array, below any title. Other lines are left as they are.
pub fn unbracketed(lines: Vec<Line>) -> Vec<Line> {
    let opens = |c: &Char| "[({".contains(c.value);
    let Some(first) = lines.iter().position(|line| opens(&line.trimmed()[0])) else { return lines };
    let chars: Vec<_> = lines[first..].iter().flat_map(|line| line.chars.iter().copied()).collect();
    let mut rows = Vec::new();
    for part in chars.split(opens) {
        let end = part.iter().position(|c| "])}".contains(c.value));
        let (row, rest) = part.split_at(end.unwrap_or(0));
        if rest.iter().any(|c| !c.is_space() && !"])},;".contains(c.value)) {
            return lines;
        }
        let chars: Vec<_> = lines::trim(row).iter().copied().filter(|c| c.value != '\'').collect();
        rows.extend((!chars.is_empty()).then_some(Line { chars, blanks_below: Vec::new() }));
    }
    let has_cells = |row: &Line| row.chars.iter().any(|c| c.value == ',' || c.is_space());
    if rows.len() > 1 && rows.iter().all(has_cells) {
        [&lines[..first], &rows].concat()
    } else {
        lines
    }
}

/// Drops a line that gives the size of the grid below it, in either order, perhaps before a word.
pub fn without_size(mut lines: Vec<Line>) -> Vec<Line> {
    let is_size = |index: usize| {
        let text = lines[index].text();
        let words: Vec<_> = text
            .split([' ', '\t', ',', ';', 'x', '×', '*'])
            .filter(|word| !word.is_empty())
            .collect();
        let [first, second, rest @ ..] = words.as_slice() else { return false };
        let (Ok(first), Ok(second)) = (first.parse::<usize>(), second.parse()) else {
            return false;
        };
        // A row of two or three cells would be written the same way.
        let is_word = |word: &&str| word.chars().count() > 1 && word.parse::<i32>().is_err();
        let fits = |rows: Rows| {
            let size = (rows.len(), rows[0].len());
            (size == (first, second) || size == (second, first)) && (size.1 > 2 || !rest.is_empty())
        };
        rest.first().is_none_or(is_word)
            && lines.len() > index + 2
            && sheet::cut(&lines[index + 1..]).is_ok_and(fits)
    };
    if let Some(index) = (0..lines.len().min(2)).find(|&index| is_size(index)) {
        lines.remove(index);
    }
    lines
}

/// Refuses a line that gives a size, where `without_size` found that the solid rows below differ.
pub fn check_size(lines: &[Line]) -> Result<(), ReadError> {
    let [size, rows @ ..] = lines else { return Ok(()) };
    let numbers: Result<Vec<usize>, _> =
        size.words().map(|word| lines::text_of(word).parse()).collect();
    let Ok(&[first, second]) = numbers.as_deref() else { return Ok(()) };
    let is_solid = |row: &Line| row.words().count() == 1;
    let is_as_wide = |row: &Line| [first, second].contains(&row.trimmed().len());
    if rows.len() < 3
        || !rows.iter().all(is_solid)
        || !is_as_wide(&rows[0])
        || size.chars.len() == rows[0].chars.len()
    {
        return Ok(());
    }
    sheet::cut(rows)?;
    Err(Fault::WrongSize(rows.len()).at(size.span()))
}

/// Drops a spreadsheet's blank rows above and below the board, and a title in a row of its own.
/// They could as well be empty cells, so that takes the traditional size to settle.
pub fn without_blank_rows(
    mut lines: Vec<Line>,
    goal_height: Option<usize>,
) -> Result<Vec<Line>, ReadError> {
    let filled = |line: &Line| {
        line.chars.split(sheet::is_separator).filter(|cell| !lines::trim(cell).is_empty()).count()
    };
    let is_blank = |line: &Line| filled(line) == 0;
    let has_title = lines.len() > 2
        && filled(&lines[0]) == 1
        && !sheet::is_separator(&lines[0].chars[0])
        && lines[0].chars.iter().any(sheet::is_separator);
    let top = usize::from(has_title && (is_blank(&lines[1]) || lines.len() > 5));
    let start = top + lines[top..].iter().take_while(|line| is_blank(line)).count();
    let end = lines.len() - lines[start..].iter().rev().take_while(|line| is_blank(line)).count();
    let has_empty_marks =
        lines[start..end].iter().flat_map(|line| &line.chars).any(|c| sheet::marks_empty(c.value));
    if (start, end) == (top, lines.len())
        || start == end
        || has_empty_marks
        || goal_height == Some(lines.len())
    {
        return Ok(lines);
    }
    let is_traditional =
        |lines: &[Line]| sheet::cut(lines).is_ok_and(|rows| sheet::is_traditional(&rows));
    let is_full =
        |rows: Rows| !rows.iter().flatten().any(|mark| mark.is_empty_cell() || mark.symbol == "0");
    // A board with no other empty cell must have them in its blank rows.
    if is_traditional(&lines)
        || (top == 0 && sheet::cut(&lines[start..end]).is_ok_and(is_full))
        || (top == 1 && is_traditional(&lines[1..]))
    {
        Ok(lines)
    } else if is_traditional(&lines[start..end]) || goal_height == Some(end - start) {
        lines.truncate(end);
        // So short a title would be taken for a piece once it touches the board.
        let is_short = lines[0].chars.iter().filter(|c| !sheet::is_separator(c)).count() <= 3;
        lines.drain(if is_short { 0 } else { top }..start);
        Ok(lines)
    } else {
        Err(Fault::BlankRow.at(lines[if start > top { top } else { end }].span()))
    }
}

/// Refuses rows that line up only once their indents are dropped, unless their size shows that right.
pub fn check_indents(lines: &[Line], rows: &[Vec<Mark>]) -> Result<(), ReadError> {
    let lines = &lines[lines.len().saturating_sub(rows.len())..];
    // An import has lost the blanks before its first row.
    let lines =
        if lines.first().is_some_and(|line| line.indent() == 0) { &lines[1..] } else { lines };
    let are_dropped = !rows.iter().flatten().any(|mark| mark.symbol.is_empty());
    match lines.iter().find(|line| line.indent() != lines[0].indent()) {
        Some(line) if are_dropped && !sheet::is_traditional(rows) && line.words().count() == 1 => {
            Err(Fault::Indents.at(line.span()))
        }
        _ => Ok(()),
    }
}
