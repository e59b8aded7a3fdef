//! GNOME Klotski's pictures: a blank is empty, `*` the goal piece and `.` its target.

use super::{Claim, Input};
use crate::formats::Fault;
use crate::formats::grid::GOAL_MARKER;
use crate::formats::lines::{self, Char};
use crate::formats::picture::Picture;
use crate::puzzle::MAX_SIDE;

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    if ["*", "##", "."].iter().any(|mark| !input.text.contains(mark))
        || input.text.to_lowercase().contains(GOAL_MARKER)
    {
        return None;
    }
    // Not the usual lines, to which a row such as `# ab #` may be a comment.
    let chars = lines::chars(input.text, 0);
    let is_row = |row: &&[Char]| {
        let row = lines::trim(row);
        row.windows(2).any(|pair| pair.iter().all(|c| c.value == '#'))
            || (!row.is_empty() && row.iter().all(|c| ". ".contains(c.value)))
    };
    let mut rows: Vec<_> = chars
        .split(|c| matches!(c.value, '\n' | '/'))
        .filter(|row| !is_remark(row))
        .skip_while(|row| !is_row(row))
        .collect();
    let margin = rows.iter().filter_map(|row| row.iter().position(|c| !c.is_space())).min()?;
    let end = rows.iter().filter_map(|row| row.iter().rposition(|c| !c.is_space())).max()? + 1;
    // At the end, only a line of blanks as wide as the picture is a row of it.
    while rows.pop_if(|row| lines::trim(row).is_empty() && row.len() != end).is_some() {}
    let has_blank = |row: &&[Char]| {
        lines::trim(row).iter().any(Char::is_space)
            || lines::trim(row).len() != lines::trim(rows[0]).len()
    };
    let has = |row: &[Char], symbol| row.iter().any(|c| c.value == symbol);
    let is_walled_in = rows.iter().all(|row| !has(row, '*') || has(row, '#'));
    if rows.len().max(end - margin) > MAX_SIDE || !is_walled_in || !rows.iter().any(has_blank) {
        return None;
    }
    let cells = rows.iter().map(|row| row.get(margin..end.min(row.len())).unwrap_or_default());
    let picture = Picture::of_chars(
        cells,
        input.lines.first().filter(|line| line.span().end <= rows[0][0].offset),
    );
    let (piece, target) = (picture.cells_of("*"), picture.cells_of("."));
    if !picture.is_one_piece("*") || target.len() < piece.len() {
        return None;
    }
    let floor = picture.respelt(|_, symbol| match symbol {
        "" => ".".to_owned(),
        // Here these are pieces like any other.
        "_" | "@" => format!("g{}", u32::from(symbol == "@")),
        other => other.to_owned(),
    });
    let aimed = floor.aiming("*", |cells| cells.iter().all(|cell| target.contains(cell)));
    Some(Claim::Certain(aimed.ok_or(Fault::GoalUnclear.into()).and_then(Picture::document)))
}

/// A comment or a heading. Unlike a row, it has no wall at its far end.
fn is_remark(line: &[Char]) -> bool {
    let text = lines::text_of(lines::trim(line));
    let words = text.trim_start_matches('#');
    words.len() < text.len()
        && words.starts_with(' ')
        && !words.contains(['#', '*'])
        && !words.ends_with('-')
        && words.chars().filter(|c| c.is_alphabetic()).count() > 1
}
