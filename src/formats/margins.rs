//! Strips what people put around a grid: brackets, a line with its size, and a spreadsheet's blank
//! rows.

use super::lines::{self, Char, Line};
use super::sheet::{self, Rows, WrittenCell};
use super::{Fault, ReadError, title};

/// Converts a nested array or a list of strings, below any title and after any `name =`, to a line
/// for each row. Other text is returned unchanged.
pub fn unbracketed(lines: Vec<Line>) -> Vec<Line> {
    let opens = |c: &Char| "[({".contains(c.value);
    let opening = |line: &Line| {
        let start = line.chars.iter().position(|c| c.value == '=').map_or(0, |sign| sign + 1);
        lines::trim(&line.chars[start..]).first().is_some_and(opens).then_some(start)
    };
    let first = lines.iter().enumerate().find_map(|(index, line)| Some((index, opening(line)?)));
    let Some((first, start)) = first else { return lines };
    let chars: Vec<_> =
        lines[first..].iter().flat_map(|line| line.chars.iter().copied()).skip(start).collect();
    let is_nested = chars.iter().filter(|c| opens(c)).count() > 1;
    let rows = if is_nested { bracketed(&chars, opens) } else { quoted(&chars) };
    let line = |row: &[Char]| Line::new(row.iter().copied().filter(|c| c.value != '\'').collect());
    match rows.filter(|rows| rows.len() > 1) {
        Some(rows) => lines[..first].iter().cloned().chain(rows.into_iter().map(line)).collect(),
        None => lines,
    }
}

fn is_syntax(c: &Char) -> bool {
    c.is_space() || "[({])},;".contains(c.value)
}

fn bracketed(chars: &[Char], opens: impl Fn(&Char) -> bool) -> Option<Vec<&[Char]>> {
    let mut rows = Vec::new();
    for part in chars.split(opens) {
        let end = part.iter().position(|c| "])}".contains(c.value));
        let (row, rest) = part.split_at(end.unwrap_or(0));
        rest.iter().all(is_syntax).then_some(())?;
        rows.extend(Some(lines::trim(row)).filter(|row| !row.is_empty()));
    }
    rows.iter().all(|row| row.iter().any(|c| c.value == ',' || c.is_space())).then_some(rows)
}

fn quoted(chars: &[Char]) -> Option<Vec<&[Char]>> {
    let parts = || chars.split(|c| "\"'".contains(c.value));
    let rows: Vec<_> = parts().skip(1).step_by(2).collect();
    let is_list = parts().step_by(2).flatten().all(is_syntax);
    (is_list && rows.iter().all(|row| lines::trim(row).len() > 1)).then_some(rows)
}

/// Drops a line that gives the size of the grid below it, in either order, perhaps before a word.
/// Refuses such a line if it cannot be a row and only its width is right.
pub fn without_size(mut lines: Vec<Line>) -> Result<Vec<Line>, ReadError> {
    for index in 0..lines.len().saturating_sub(2).min(2) {
        let (line, below) = (&lines[index], &lines[index + 1..]);
        let Some((sides, has_word)) = size_in(line) else { continue };
        let rows = sheet::cut(below);
        let size = rows.as_ref().map(|rows| [rows.len(), rows[0].len()]);
        // A row of two cells would be written the same way.
        if size.is_ok_and(|[height, width]| {
            (sides == [height, width] || sides == [width, height]) && (width > 2 || has_word)
        }) {
            lines.remove(index);
            break;
        }
        let is_solid = |row: &Line| row.words().count() == 1;
        if below.len() > 2
            && !has_word
            && !is_solid(line)
            && below.iter().all(is_solid)
            && sides.contains(&below[0].trimmed().len())
            && line.chars.len() != below[0].chars.len()
        {
            return Err(Fault::WrongSize(rows?.len()).at(line.span()));
        }
    }
    Ok(lines)
}

/// Parses a line of two numbers. Returns them, and whether a word follows.
fn size_in(line: &Line) -> Option<([usize; 2], bool)> {
    let text = line.text();
    let mut words =
        text.split([' ', '\t', ',', ';', 'x', '×', '*']).filter(|word| !word.is_empty());
    let sides = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    match words.next() {
        None => Some((sides, false)),
        Some(word) => {
            (word.chars().count() > 1 && word.parse::<i32>().is_err()).then_some((sides, true))
        }
    }
}

/// Drops a spreadsheet's blank rows above and below the board, and a title in a row of its own.
/// Blank rows could also be empty cells, so they are dropped only if that leaves the traditional
/// size or the goal's height.
pub fn without_blank_rows(
    mut lines: Vec<Line>,
    goal_height: Option<usize>,
) -> Result<Vec<Line>, ReadError> {
    let is_blank = |line: &Line| sheet::filled_cells(line) == 0;
    let top = usize::from(title::heads_a_sheet(&lines));
    let start = top + lines[top..].iter().take_while(|line| is_blank(line)).count();
    let end = lines.len() - lines[start..].iter().rev().take_while(|line| is_blank(line)).count();
    let has_empty_symbols = lines[start..end]
        .iter()
        .flat_map(|line| &line.chars)
        .any(|c| sheet::is_empty_char(c.value));
    if (start, end) == (top, lines.len())
        || start == end
        || has_empty_symbols
        || goal_height == Some(lines.len())
    {
        return Ok(lines);
    }
    let is_traditional =
        |lines: &[Line]| sheet::cut(lines).is_ok_and(|rows| sheet::is_traditional(&rows));
    let is_full =
        |rows: Rows| !rows.iter().flatten().any(|cell| cell.is_empty_cell() || cell.symbol == "0");
    // A board with no other empty cell must have them in its blank rows.
    if is_traditional(&lines)
        || (top == 0 && sheet::cut(&lines[start..end]).is_ok_and(is_full))
        || (top == 1 && is_traditional(&lines[1..]))
    {
        Ok(lines)
    } else if is_traditional(&lines[start..end]) || goal_height == Some(end - start) {
        lines.truncate(end);
        lines.drain(if title::passes_for_a_piece(&lines[0]) { 0 } else { top }..start);
        Ok(lines)
    } else {
        Err(Fault::BlankRow.at(lines[if start > top { top } else { end }].span()))
    }
}

/// Refuses rows that line up only once their indents are dropped, unless they then have the
/// traditional size and no goal.
///
/// Where there is a goal, indents are deliberate only if both pictures have them. One picture is
/// enough if the other's first row may have lost its indent and the rest match.
pub fn check_indents(
    grid: &[Line],
    goal: Option<&[Line]>,
    rows: &[Vec<WrittenCell>],
) -> Result<(), ReadError> {
    let grid = &grid[grid.len().saturating_sub(rows.len())..];
    let are_dropped = !rows.iter().flatten().any(|cell| cell.symbol.is_empty());
    if !are_dropped || (sheet::is_traditional(rows) && goal.is_none()) {
        return Ok(());
    }
    // An import has lost the blanks before its first row, so that row's indent says nothing.
    let first = usize::from(grid.first().is_some_and(|line| line.indent() == 0));
    let uneven = match goal {
        None => first_uneven(&grid[first..]),
        Some(goal) => {
            let goal_first = usize::from(goal[0].follows_text);
            let are_others_alike = indents(goal).skip(1).eq(indents(grid).skip(1));
            match (first_uneven(&grid[first..]), first_uneven(&goal[goal_first..])) {
                (Some(line), Some(_)) => Some(line),
                (Some(line), None) if goal_first == 1 && are_others_alike => Some(line),
                (None, Some(line)) if first == 1 && are_others_alike => Some(line),
                _ => None,
            }
        }
    };
    uneven.map_or(Ok(()), |line| Err(Fault::Indents.at(line.span())))
}

fn indents(lines: &[Line]) -> impl Iterator<Item = usize> {
    lines.iter().map(Line::indent)
}

/// Finds the first row without inner spaces whose indent differs from that of the first line.
fn first_uneven(lines: &[Line]) -> Option<&Line> {
    lines.iter().find(|line| line.indent() != lines[0].indent() && line.words().count() == 1)
}

/// Returns whether the lines have spaces that could be cells, rather than separators between cells.
pub fn has_blank_cells(lines: &[Line]) -> bool {
    let extent = |line: &Line| (line.indent(), line.trimmed().len());
    let is_solid_block =
        lines.iter().all(|line| extent(line) == extent(&lines[0]) && line.words().count() == 1);
    let is_spaced = lines.iter().flat_map(Line::words).all(|word| word.len() == 1);
    let is_separated = lines.iter().flat_map(|line| &line.chars).any(sheet::is_separator);
    !(is_solid_block || is_spaced || is_separated)
}
