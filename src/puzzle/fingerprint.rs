//! Identity by content. Both digests are stored, so their definitions must never change.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::{Cell, Layout, PieceId, Position};

/// Identifies a start position and goal, whatever the file name and symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub(super) fn of(layout: &Layout) -> Self {
        digest(layout, layout.start(), 0)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = std::num::ParseIntError;

    fn from_str(hex: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(hex, 16).map(|value| Self(value.to_be_bytes()))
    }
}

/// Identifies a position together with its mirror images and rotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family(pub Fingerprint);

impl Family {
    pub fn of(layout: &Layout, position: &Position) -> Self {
        let upright: Fingerprint = digest(layout, position, 0);
        Self((1..8).map(|symmetry| digest(layout, position, symmetry)).fold(upright, Ord::min))
    }
}

/// Hashes the board as seen under one of the eight symmetries of a rectangle.
fn digest(layout: &Layout, position: &Position, symmetry: u8) -> Fingerprint {
    const NOBODY: u8 = u8::MAX;
    let (mirrored, flipped, turned) = (symmetry & 1 != 0, symmetry & 2 != 0, symmetry & 4 != 0);
    let (height, width) = (layout.height(), layout.width());
    let mut cells: Vec<Cell> = layout.cells().collect();
    cells.sort_by_key(|cell| {
        let row: u8 = if flipped { height - 1 - cell.row } else { cell.row };
        let col: u8 = if mirrored { width - 1 - cell.col } else { cell.col };
        if turned { (col, row) } else { (row, col) }
    });
    let mut goals: Vec<Option<PieceId>> = vec![None; cells.len()];
    for (index, piece) in
        layout.goal_cells().filter_map(|(cell, piece)| Some((layout.index(cell)?, piece)))
    {
        goals[index] = Some(piece);
    }

    // Pieces are renumbered in the order they are first met.
    let mut numbers: Vec<u8> = layout.pieces().map(|_| NOBODY).collect();
    let mut met: u8 = 0;
    let mut bytes: Vec<u8> = if turned { vec![width, height] } else { vec![height, width] };
    for &cell in &cells {
        let goal: Option<PieceId> = layout.index(cell).and_then(|index| goals[index]);
        bytes.extend(layout.tile(cell).map(|tile| tile.symbol() as u8));
        for piece in [position.occupant(layout, cell), goal] {
            bytes.push(piece.map_or(NOBODY, |piece| {
                if numbers[piece.index()] == NOBODY {
                    numbers[piece.index()] = met;
                    met += 1;
                }
                numbers[piece.index()]
            }));
        }
    }
    let mut first_half: [u8; 16] = [0; 16];
    first_half.copy_from_slice(&Sha256::digest(&bytes)[..16]);
    Fingerprint(first_half)
}
