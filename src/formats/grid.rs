//! Writes a layout as our own grid: a symbol for each cell, and another picture for the goal.

use std::collections::HashMap;

use crate::puzzle::{Axis, Cell, Layout, PieceId, Position, Tile};

/// Introduces the goal after a grid, outside TOML.
pub(super) const GOAL_MARKER: &str = "goal:";

/// Introduces a picture of the floor, which shows the gates that pieces cover in the grid.
pub(super) const FLOOR_MARKER: &str = "floor:";

/// Returns the keyword that introduces the symbols of the pieces bound to `axis`.
pub(super) fn axis_marker(axis: Axis) -> String {
    format!("{}:", axis.word())
}

/// Returns a map from each piece to its symbol: its number if all have one digit, or else a letter.
fn symbols(layout: &Layout) -> impl Fn(PieceId) -> char {
    // If the grid had no `.`, a 0 would be read as an empty cell.
    let has_empty = layout.cells().any(|cell| {
        layout.tile(cell) == Some(Tile::Open) && layout.start().occupant(layout, cell).is_none()
    });
    let in_digits = has_empty && layout.pieces().all(|(_, piece)| piece.label.number < 10);
    let mut symbols = vec!['?'; layout.pieces().count()];
    for ((id, piece), letter) in
        layout.pieces_by_number().zip(('A'..='Z').chain('a'..='z').chain('Ā'..='ſ'))
    {
        symbols[id.index()] =
            if in_digits { char::from(b'0' + piece.label.number) } else { letter };
    }
    move |id: PieceId| symbols[id.index()]
}

fn draw(layout: &Layout, symbol_at: impl Fn(Cell) -> char) -> Vec<String> {
    (0..layout.height())
        .map(|row| (0..layout.width()).map(|col| symbol_at(Cell::new(row, col))).collect())
        .collect()
}

fn floor_symbol(layout: &Layout, cell: Cell) -> char {
    layout.tile(cell).map_or('#', Tile::symbol)
}

pub fn floor_rows(layout: &Layout) -> Vec<String> {
    draw(layout, |cell| floor_symbol(layout, cell))
}

pub fn rows(layout: &Layout, position: &Position) -> Vec<String> {
    let symbol = symbols(layout);
    draw(layout, |cell| {
        position.occupant(layout, cell).map_or_else(|| floor_symbol(layout, cell), &symbol)
    })
}

/// Draws only the goal pieces, where they must end.
pub fn target_rows(layout: &Layout) -> Vec<String> {
    let symbol = symbols(layout);
    let goals: HashMap<_, _> = layout.goal_cells().collect();
    draw(layout, |cell| goals.get(&cell).map_or('.', |&piece| symbol(piece)))
}

/// Writes `position` on one line, adding the goal, floor and axes where they are not the default.
pub fn write(layout: &Layout, position: &Position) -> String {
    let mut parts = vec![rows(layout, position).join("/")];
    // Without a goal, a few odd shapes in digits could be taken for digits that name shapes.
    if !layout.is_traditional() || may_be_shapes(layout) {
        parts.push(format!("{GOAL_MARKER} {}", target_rows(layout).join("/")));
    }
    if layout.cells().any(|cell| {
        layout.tile(cell) == Some(Tile::Gate) && position.occupant(layout, cell).is_some()
    }) {
        parts.push(format!("{FLOOR_MARKER} {}", floor_rows(layout).join("/")));
    }
    let symbol = symbols(layout);
    for axis in Axis::BOTH {
        let bound: String = layout
            .pieces_by_number()
            .filter(|(_, piece)| piece.axis == Some(axis))
            .map(|(id, _)| symbol(id))
            .collect();
        parts.extend((!bound.is_empty()).then(|| format!("{} {bound}", axis_marker(axis))));
    }
    parts.join(" ")
}

/// Returns whether `layout` has no more pieces than there are traditional shapes, and one of
/// another shape.
fn may_be_shapes(layout: &Layout) -> bool {
    layout.pieces().count() <= 4 && layout.pieces().any(|(_, piece)| !piece.shape.is_traditional())
}
