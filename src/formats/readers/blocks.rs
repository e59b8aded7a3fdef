//! A list of rectangles in JSON, as jeantimex/klotski has them. The first is the goal piece.

use serde::Deserialize;
use serde_json::Value;

use super::{Claim, Input};
use crate::formats::{self, Document, Fault, ReadError, json, numbering};
use crate::puzzle::{
    Axis, Cell, Draft, DraftPiece, Layout, LayoutError, MAX_PIECES, MAX_SIDE, Shape, Tile,
};

/// The JSON object. Each pair of numbers is rows, then columns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Board {
    name: Option<String>,
    blocks: Vec<Block>,
    board_size: Option<[u8; 2]>,
    escape_point: Option<[u8; 2]>,
}

#[derive(Deserialize)]
struct Block {
    shape: [u8; 2],
    position: [u8; 2],
    /// The directions in which the block may go: 0 down, 1 right, 2 up and 3 left.
    directions: Option<Vec<u8>>,
}

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let value: Value = serde_json::from_str(input.text).ok()?;
    let has = |value: Option<&Value>, key| value.is_some_and(|value| value.get(key).is_some());
    let board = if has(Some(&value), "blocks") {
        json::parse(input.text)
    } else if has(value.get(0), "shape") {
        json::parse(input.text).map(|blocks| Board {
            name: None,
            blocks,
            board_size: None,
            escape_point: None,
        })
    } else if has(value.get(0), "blocks") {
        let only = |boards: Vec<Board>| {
            <[_; 1]>::try_from(boards).map_err(|all| Fault::SeveralBoards(all.len()).into())
        };
        json::parse(input.text).and_then(only).map(|[board]| board)
    } else {
        return None;
    };
    Some(Claim::Certain(board.and_then(Board::document)))
}

impl Board {
    fn document(self) -> Result<Document, ReadError> {
        let [height, width] = self.board_size.unwrap_or([5, 4]).map(usize::from);
        if height.max(width) > MAX_SIDE || height.min(width) == 0 {
            return Err(Fault::BoardSize.into());
        } else if self.blocks.len() > MAX_PIECES {
            return Err(Fault::from(LayoutError::TooManyPieces).into());
        }
        let is_outside =
            |cell: &Cell| usize::from(cell.row) >= height || usize::from(cell.col) >= width;
        let mut pieces = Vec::<DraftPiece>::new();
        for (number, block) in (1..).zip(&self.blocks) {
            let blame = |error| Fault::of_piece(&format!("{number} of the list"), error);
            let [rows, cols] = block.shape.map(|side| side.clamp(1, MAX_SIDE as u8 + 1));
            let at = |[row, col]: [u8; 2]| {
                Shape::rectangle(rows, cols).at(Cell::new(row, col)).collect::<Vec<_>>()
            };
            let cells = at(block.position);
            for &cell in &cells {
                if is_outside(&cell) || block.shape.contains(&0) {
                    return Err(blame(LayoutError::OffFloor(cell)).into());
                } else if pieces.iter().any(|piece| piece.cells.contains(&cell)) {
                    return Err(blame(LayoutError::Overlap(cell)).into());
                }
            }
            let goal = if pieces.is_empty() {
                at(self.escape_point.unwrap_or([3, 1]))
            } else {
                Vec::new()
            };
            if goal.iter().any(is_outside) {
                return Err(Fault::EscapePoint.into());
            }
            pieces.push(DraftPiece {
                cells,
                goal,
                axis: block.axis().ok_or(Fault::Directions(number))?,
                ..DraftPiece::default()
            });
        }
        numbering::label_in_order(&mut pieces);
        let layout = Layout::new(Draft { width, floor: vec![Tile::Open; width * height], pieces });
        Ok(Document::from(layout.map_err(Fault::from)?)
            .titled(self.name.as_deref().and_then(formats::name)))
    }
}

impl Block {
    /// Returns the block's axis, or `Some(None)` if it is free. Returns `None` for any other set of
    /// directions.
    fn axis(&self) -> Option<Option<Axis>> {
        let Some(directions) = &self.directions else { return Some(None) };
        match [0, 1, 2, 3].map(|way| directions.contains(&way)) {
            [true, true, true, true] => Some(None),
            [true, false, true, false] => Some(Some(Axis::Vertical)),
            [false, true, false, true] => Some(Some(Axis::Horizontal)),
            _ => None,
        }
    }
}
