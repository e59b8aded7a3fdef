//! GNOME Klotski's pictures: a blank is empty, `*` the goal piece and `.` its target.

use super::{Claim, Input};
use crate::formats::ambiguity::{AmbiguityKind, Selector};
use crate::formats::grid::GOAL_MARKER;
use crate::formats::lines::{self, Char};
use crate::formats::picture::Picture;
use crate::formats::reading::Reading;
use crate::formats::{Fault, Format, title};
use crate::puzzle::{MAX_SIDE, Shape};

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let is_declared = input.convention.format == Some(Format::Gnome);
    let has = |symbol: &str| input.text.contains(symbol);
    if !(has("*") && has(".") && (has("#") || is_declared))
        || input.text.to_lowercase().contains(GOAL_MARKER)
    {
        return None;
    }
    // `input.lines` will not do, as it drops a row such as `# ab #` as a comment.
    let chars = lines::chars(input.text, 0);
    let mut above: Vec<_> =
        chars.split(|c| matches!(c.value, '\n' | '/')).filter(|row| !is_remark(row)).collect();
    let first =
        above.iter().position(|line| is_surely_a_row(line) || (!has("#") && !is_blank(line)))?;
    let mut rows = above.split_off(first);
    let end = rows.iter().filter_map(|row| row.iter().rposition(|c| !c.is_space())).max()? + 1;
    // A picture with no wall along its top may go on upward, in rows that look like a title.
    let is_open_above = lines::trim(rows[0]).iter().any(|c| !"#-".contains(c.value));
    let mut is_top_ambiguous = false;
    while let Some(line) = above.pop_if(|line| is_open_above && may_be_a_row(line, end)) {
        is_top_ambiguous = !is_declared;
        rows.insert(0, line);
    }
    let margin = rows.iter().filter_map(|row| row.iter().position(|c| !c.is_space())).min()?;
    // A trailing blank line is a row only if it is as wide as the picture.
    while rows.pop_if(|row| is_blank(row) && row.len() != end).is_some() {}
    if rows.len().max(end - margin) > MAX_SIDE {
        return None;
    }
    let cells = rows.iter().map(|row| row.get(margin..end.min(row.len())).unwrap_or_default());
    let picture = Picture::of_chars(
        cells,
        input.lines.first().filter(|line| line.span().end <= rows[0][0].offset),
    );
    let (piece, target) = (picture.cells_of("*"), picture.cells_of("."));
    let is_spaced = picture.symbols().all(|(cell, symbol)| cell.col % 2 == 0 || symbol.is_empty());
    if !picture.is_one_piece("*") || target.len() < piece.len() || is_spaced {
        return None;
    }
    let is_certain = is_declared || (has("##") && has_blanks_within_walls(&rows));
    if !is_certain && Shape::of(&piece).0 != Shape::of(&target).0 {
        return None;
    }
    let floor = picture.respelt(|_, symbol| match symbol {
        "" => ".".to_owned(),
        // These are ordinary pieces in this format, but empty cells in a grid.
        "_" | "@" => format!("g{}", u32::from(symbol == "@")),
        other => other.to_owned(),
    });
    let with_goal =
        floor.with_goal_where("*", |cells| cells.iter().all(|cell| target.contains(cell)));
    let read = with_goal.ok_or(Fault::GoalUnclear.into()).and_then(Picture::document);
    let reading = |document| vec![Reading { selector: Selector::Format(Format::Gnome), document }];
    Some(match (is_certain, is_top_ambiguous) {
        (true, false) => Claim::Certain(read),
        (true, true) => {
            Claim::Certain(read.and_then(|read| Err(AmbiguityKind::Title.ask(reading(read)))))
        }
        (false, false) => Claim::Unlikely(reading(read.ok()?)),
        (false, true) => Claim::Failed(AmbiguityKind::Title.ask(reading(read.ok()?))),
    })
}

fn is_blank(line: &[Char]) -> bool {
    lines::trim(line).is_empty()
}

/// Returns whether `line` has walls where no title would, or nothing but the target.
fn is_surely_a_row(line: &[Char]) -> bool {
    let text = lines::text_of(lines::trim(line));
    text.starts_with('#')
        || text.ends_with('#')
        || text.contains("##")
        || (text.contains('#') && text.contains('*'))
        || (!text.is_empty() && text.chars().all(|c| ". ".contains(c)))
}

/// Returns whether a line without walls, just above a picture that ends at the column `end`, could
/// be part of it.
fn may_be_a_row(line: &[Char], end: usize) -> bool {
    let length = line.iter().rposition(|c| !c.is_space()).map_or(0, |last| last + 1);
    (1..=end).contains(&length) && !title::reads_as_words(lines::trim(line))
}

/// Returns whether the goal piece has walls beside it and blanks are used as cells, as in no grid
/// with `.`.
fn has_blanks_within_walls(rows: &[&[Char]]) -> bool {
    let has = |row: &[Char], symbol| row.iter().any(|c| c.value == symbol);
    let has_blank = |row: &&[Char]| {
        lines::trim(row).iter().any(Char::is_space)
            || lines::trim(row).len() != lines::trim(rows[0]).len()
    };
    rows.iter().all(|row| !has(row, '*') || has(row, '#')) && rows.iter().any(has_blank)
}

/// Returns whether `line` is a comment or a heading. Unlike a row, those have no wall at the far
/// end.
fn is_remark(line: &[Char]) -> bool {
    let text = lines::text_of(lines::trim(line));
    let words = text.trim_start_matches('#');
    words.len() < text.len()
        && words.starts_with(' ')
        && !words.contains(['#', '*'])
        && !words.ends_with('-')
        && words.chars().filter(|c| c.is_alphabetic()).count() > 1
}
