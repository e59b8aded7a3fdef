//! The object that describes a position.

use serde::Serialize;

use crate::formats::grid;
use crate::puzzle::{self, Axis, Cell, Layout, Position};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Picture {
    /// The number of the piece on each cell, row by row, with `null` where there is none.
    grid: Vec<Vec<Option<u8>>>,
    /// The floor, one string for each row: `.` is open, `#` is a wall and `-` is a gate.
    floor: Vec<String>,
    /// The goal, one string for each row, with a symbol where each goal piece must end. The symbols are
    /// the pieces' numbers if all have one digit, and otherwise letters from `A` in order of number.
    goal: Vec<String>,
    goal_pieces: Vec<u8>,
    /// The pieces, in order of number.
    pieces: Vec<PieceJson>,
}

impl Picture {
    pub fn new(layout: &Layout, position: &Position) -> Self {
        let number =
            |cell: Cell| position.occupant(layout, cell).map(|id| layout.piece(id).label.number);
        let row = |row: u8| (0..layout.width()).map(|col| number(Cell::new(row, col))).collect();
        let goal_pieces = layout.pieces().filter(|(_, piece)| piece.goal.is_some());
        Self {
            grid: (0..layout.height()).map(row).collect(),
            floor: grid::floor_rows(layout),
            goal: grid::target_rows(layout),
            goal_pieces: goal_pieces.map(|(_, piece)| piece.label.number).collect(),
            pieces: layout.pieces_by_number().map(|(_, piece)| piece.into()).collect(),
        }
    }

    pub fn of_start(layout: &Layout) -> Self {
        Self::new(layout, layout.start())
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Piece"))]
struct PieceJson {
    number: u8,
    /// The character drawn on the piece.
    glyph: Option<char>,
    /// The piece's English name, if it is one of the traditional characters.
    name: Option<&'static str>,
    name_zh: Option<&'static str>,
    /// The axis along which the piece slides, if it is bound to one.
    axis: Option<AxisJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Axis"))]
#[serde(rename_all = "snake_case")]
enum AxisJson {
    Horizontal,
    Vertical,
}

impl From<&puzzle::Piece> for PieceJson {
    fn from(&puzzle::Piece { label, axis, .. }: &puzzle::Piece) -> Self {
        let (name, name_zh) = label.character().map(|cast| (cast.name_en, cast.name_zh)).unzip();
        let axis = axis.map(|axis| match axis {
            Axis::Horizontal => AxisJson::Horizontal,
            Axis::Vertical => AxisJson::Vertical,
        });
        Self { number: label.number, glyph: label.glyph, name, name_zh, axis }
    }
}
