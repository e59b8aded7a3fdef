//! Saved positions: the number, row and column of each piece's top-left cell, a piece a line.
//!
//! The pieces are those of the classic, unless a first line or `LAYOUT at:` names another layout.

use super::lines::{self, Line};
use super::{Document, Fault, LayoutLookup, ReadError};
use crate::puzzle::{Cell, Layout, LayoutError, Position};
use crate::text::Plain;

const MARKER: &str = " at: ";

fn triple(line: &Line) -> Option<[u8; 3]> {
    let text = line.text();
    let numbers = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let numbers = numbers.map(|word| {
        word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(u8::MAX))
    });
    numbers.collect::<Option<Vec<u8>>>()?.try_into().ok()
}

/// Reads `text`, whose lines are `all`. Returns `None` if it is not in this format.
pub(super) fn read(
    text: &str,
    all: &[Line],
    known: LayoutLookup<'_>,
) -> Option<Result<Document, ReadError>> {
    let named = |name: &str| known(name).ok_or_else(|| Fault::UnknownLayout(Plain::quote(name)));
    let is_in_comment = |offset: usize| !all.iter().any(|line| line.span().contains(&offset));
    if let Some((head, rest)) =
        text.split_once(MARKER).filter(|(head, _)| !is_in_comment(head.len() + 1))
    {
        let layout = match named(head.trim()) {
            Err(_) if head.contains(['/', ':']) => {
                super::read(head).map(|document| document.layout)
            }
            named => named.map_err(|fault| fault.at(0..head.len())),
        };
        return Some(layout.and_then(|layout| {
            apply_positions(&layout, &lines::split(rest, head.len() + MARKER.len()))
        }));
    }
    let (first, rest) = all.split_first().filter(|(_, rest)| rest.len() > 1)?;
    // A grid three wide looks the same, but needs a goal, which would not.
    if all.iter().filter(|line| triple(line).is_some()).count() * 3 <= all.len() * 2
        || all.iter().any(|line| line.text().to_lowercase().contains(super::grid::GOAL_MARKER))
    {
        return None;
    }
    Some(match triple(first) {
        Some(_) => apply_positions(&super::classic().layout, all),
        None => named(first.text().trim_end_matches(':'))
            .map_err(|fault| fault.at(first.span()))
            .and_then(|layout| apply_positions(&layout, rest)),
    })
}

fn apply_positions(layout: &Layout, lines: &[Line]) -> Result<Document, ReadError> {
    let mut placed: Vec<_> = layout.pieces().map(|_| None).collect();
    for line in lines {
        let [number, row, col] = triple(line).ok_or_else(|| Fault::NotAPosition.at(line.span()))?;
        let piece = layout
            .numbered(number.into())
            .ok_or_else(|| Fault::StrayPiece(number).at(line.span()))?;
        if placed[piece.index()].replace((Cell::new(row, col), line)).is_some() {
            return Err(Fault::StrayPiece(number).at(line.span()));
        }
    }
    let mut covered = Vec::new();
    for ((_, piece), placed) in layout.pieces().zip(&placed) {
        let (anchor, line) = placed.ok_or(Fault::MissingPiece(piece.label.number))?;
        for cell in piece.shape.at(anchor) {
            let error = if !layout.tile(cell).is_some_and(|tile| piece.may_cover(tile)) {
                LayoutError::OffFloor(cell)
            } else if covered.contains(&cell) {
                LayoutError::Overlap(cell)
            } else {
                covered.push(cell);
                continue;
            };
            return Err(Fault::of_piece(&piece.label.to_string(), error).at(line.span()));
        }
    }
    let anchors: Vec<_> = placed.iter().flatten().map(|&(anchor, _)| anchor).collect();
    let moved = Position::new(layout, anchors).and_then(|position| layout.starting_at(&position));
    Ok(moved.map_err(Fault::from)?.into())
}

/// Writes `position`. `id` names the layout for the reader. Without one, the layout's grid is
/// written out.
#[cfg(feature = "server")]
pub fn write(layout: &Layout, position: &Position, id: Option<&str>) -> String {
    use std::fmt::Write;

    let grid = super::grid::write(layout, layout.start());
    let mut reread = None;
    let mut written = match id {
        _ if grid == super::CLASSIC => String::new(),
        Some(id) => format!("{id}{MARKER}"),
        None => {
            // A grid in letters reads back with numbers of its own.
            reread = super::read(&grid).ok();
            format!("{grid}{MARKER}")
        }
    };
    for (id, piece) in reread.as_ref().map_or(layout, |reread| &reread.layout).pieces_by_number() {
        let Cell { row, col } = position.anchor(id);
        let _ = write!(written, "{} {row} {col}/", piece.label.number);
    }
    written.pop();
    written
}
