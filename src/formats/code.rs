//! The nine-digit hex code of a traditional board, as dnomd343/klotski defines it.
//!
//! The first digit is the 2x2's top-left cell. Each cell not yet covered then gives two bits.

use super::{Fault, numbering};
use crate::puzzle::{Cell, Draft, DraftPiece, Layout, LayoutError, Position, Shape};

const DIGITS: usize = 9;
/// Rows and columns of the pieces that the bits `01`, `10` and `11` stand for.
const SIZES: [(u8, u8); 3] = [(1, 2), (2, 1), (1, 1)];

pub fn is_code(text: &str) -> bool {
    (1..=DIGITS).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn read(text: &str) -> Result<Layout, Fault> {
    let code = u64::from_str_radix(&format!("{text:0<DIGITS$}"), 16)
        .map_err(|_| Fault::OneLine(text.len()))?;
    let (head, mut bits) = ((code >> 32) as u8, code as u32);
    let mut pieces = Vec::new();
    add_piece(&mut pieces, (2, 2), Cell::new(head / 4, head % 4))?;
    for cell in (0..20).map(|index: u8| Cell::new(index / 4, index % 4)) {
        if !pieces.iter().any(|piece| piece.cells.contains(&cell)) {
            if let Some(size) = (bits >> 30).checked_sub(1) {
                add_piece(&mut pieces, SIZES[size as usize], cell)?;
            }
            bits <<= 2;
        }
    }
    if bits != 0 {
        return Err(Fault::CodeTooLong);
    }
    Ok(traditional(pieces)?)
}

/// Builds the 4x5 layout of `pieces`, with the usual goal and numbers.
pub fn traditional(pieces: Vec<DraftPiece>) -> Result<Layout, LayoutError> {
    let mut draft = Draft::traditional(pieces);
    draft.set_usual_goal()?;
    numbering::label_in_order(&mut draft.pieces);
    Layout::new(draft)
}

fn add_piece(
    pieces: &mut Vec<DraftPiece>,
    (rows, cols): (u8, u8),
    anchor: Cell,
) -> Result<(), Fault> {
    let cells = footprint(pieces, (rows, cols), anchor)
        .map_err(|error| Fault::of_piece(&format!("{rows}x{cols}"), error))?;
    pieces.push(DraftPiece { cells, ..DraftPiece::default() });
    Ok(())
}

/// Returns the cells of a rectangle at `anchor`, if it fits on the 4x5 board beside `pieces`.
pub fn footprint(
    pieces: &[DraftPiece],
    (rows, cols): (u8, u8),
    anchor: Cell,
) -> Result<Vec<Cell>, LayoutError> {
    let check = |cell: Cell| {
        if cell.row >= 5 || cell.col >= 4 {
            Err(LayoutError::OffFloor(cell))
        } else if pieces.iter().any(|piece| piece.cells.contains(&cell)) {
            Err(LayoutError::Overlap(cell))
        } else {
            Ok(cell)
        }
    };
    Shape::rectangle(rows, cols).at(anchor).map(check).collect()
}

/// Returns the code of `position`, if it is on the traditional board with the traditional shapes.
pub fn write(layout: &Layout, position: &Position) -> Option<String> {
    let (square, _) = layout
        .pieces()
        .find(|(_, piece)| piece.goal.is_some())
        .filter(|_| layout.is_traditional())?;
    let mut code = layout.index(position.anchor(square))? as u64;
    let mut spare_bits = 32;
    for cell in layout.cells() {
        let bits = match position.occupant(layout, cell) {
            None => 0,
            Some(id)
                if id == square
                    || layout.piece(id).shape.at(position.anchor(id)).next() != Some(cell) =>
            {
                continue;
            }
            Some(id) => {
                1 + SIZES
                    .iter()
                    .position(|&(rows, cols)| layout.piece(id).shape.is_rectangle(rows, cols))?
            }
        };
        code = code << 2 | bits as u64;
        spare_bits -= 2;
    }
    Some(format!("{:0DIGITS$X}", code << spare_bits))
}

/// Returns `position` as a layout whose pieces are numbered as they are when its code is read.
pub fn renumbered(layout: &Layout, position: &Position) -> Option<Layout> {
    read(&write(layout, position)?).ok()
}
