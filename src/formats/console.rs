//! Reads the board object of the console game, in JSON.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Fault, ReadError, code, numbering};
use crate::puzzle::{Cell, Draft, DraftPiece, Label, Layout};
use crate::text::{self, Plain};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Board {
    array: Option<Vec<Vec<String>>>,
    chessmen: BTreeMap<u8, Chessman>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Chessman {
    code: Option<String>,
    start_point: [u8; 2],
    grid_nums: u8,
    /// A domino's orientation: 0 for tall, 1 for wide.
    direction: Option<i8>,
}

impl Board {
    /// Converts the board to a layout. `text` is its source, in which a fault is located.
    pub fn layout(&self, text: &str) -> Result<Layout, ReadError> {
        let at_key = |fault: Fault, key: &str| {
            let start = text.find(&format!("\"{key}\""));
            ReadError { fault, span: start.map(|start| start..start + key.len() + 2) }
        };
        let mut pieces = Vec::new();
        for (&number, chessman) in &self.chessmen {
            let size = match (chessman.grid_nums, chessman.direction) {
                (1, _) => (1, 1),
                (2, Some(0)) => (2, 1),
                (2, Some(1)) => (1, 2),
                (4, _) => (2, 2),
                _ => return Err(at_key(Fault::ChessmanShape(number), &number.to_string())),
            };
            let [row, col] = chessman.start_point;
            let cells = code::footprint(&pieces, size, Cell::new(row, col)).map_err(|error| {
                at_key(Fault::of_piece(&number.to_string(), error), &number.to_string())
            })?;
            let glyph = chessman
                .code
                .as_deref()
                .and_then(|code| code.trim().chars().next())
                .filter(|&c| text::is_han(c));
            pieces.push(DraftPiece {
                cells,
                label: Label { number, glyph },
                ..DraftPiece::default()
            });
        }
        let mut draft = Draft::traditional(pieces);
        draft
            .set_usual_goal()
            .map_err(|error| at_key(Fault::of_piece("2x2", error), "Chessmen"))?;
        if draft.pieces.iter().all(|piece| piece.label.glyph.is_none()) {
            numbering::name_generals(&mut draft.pieces);
        }
        let layout = Layout::new(draft).map_err(|error| at_key(error.into(), "Chessmen"))?;
        match layout.cells().find_map(|cell| self.disagreement(&layout, cell)) {
            Some(fault) => Err(at_key(fault, "Array")),
            None => Ok(layout),
        }
    }

    fn disagreement(&self, layout: &Layout, cell: Cell) -> Option<Fault> {
        let array = self.array.as_ref()?;
        let is_board_sized = array.len() == 5 && array.iter().all(|row| row.len() == 4);
        let shown = if is_board_sized {
            array[usize::from(cell.row)][usize::from(cell.col)].trim()
        } else {
            "?"
        };
        let agrees = match layout.start().occupant(layout, cell) {
            None => shown.is_empty(),
            Some(id) => {
                let code = self.chessmen.get(&layout.piece(id).label.number)?.code.as_deref();
                is_board_sized && !shown.is_empty() && code.is_none_or(|code| code.trim() == shown)
            }
        };
        (!agrees).then(|| Fault::ArrayDisagrees(cell, Plain::quote(shown)))
    }
}
