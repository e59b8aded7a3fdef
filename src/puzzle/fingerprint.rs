//! A hash that identifies a layout by its content. It is stored in the database, so its definition
//! must never change.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::{Cell, Layout, Position, Shape};

/// Identifies a start position and goal, whatever the file name and symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 16]);

impl Layout {
    pub fn fingerprint(&self) -> Fingerprint {
        let mut bytes = describe(self, self.start(), self.cells().collect(), 0);
        // Axes are hashed only if there are any, which keeps stored fingerprints valid.
        if self.has_axes() {
            let axis = |cell| self.piece(self.start().occupant(self, cell)?).axis;
            bytes.extend(
                self.cells().map(|cell| axis(cell).map_or(0, |axis| axis.word().as_bytes()[0])),
            );
        }
        digest(&bytes)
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

/// Encodes a rectangle of `cells` for hashing, as seen under one of its eight symmetries.
pub(super) fn describe(
    layout: &Layout,
    position: &Position,
    mut cells: Vec<Cell>,
    symmetry: u8,
) -> Vec<u8> {
    const NOBODY: u8 = u8::MAX;
    let (mirrored, flipped, turned) = (symmetry & 1 != 0, symmetry & 2 != 0, symmetry & 4 != 0);
    let (height, width) = Shape::of(&cells).0.extent();
    cells.sort_by_key(|cell| {
        let row = if flipped { u8::MAX - cell.row } else { cell.row };
        let col = if mirrored { u8::MAX - cell.col } else { cell.col };
        if turned { (col, row) } else { (row, col) }
    });
    let mut goals: Vec<_> = layout.cells().map(|_| None).collect();
    for (index, piece) in
        layout.goal_cells().filter_map(|(cell, piece)| Some((layout.index(cell)?, piece)))
    {
        goals[index] = Some(piece);
    }

    // Pieces are renumbered in the order they are first met.
    let mut numbers: Vec<_> = layout.pieces().map(|_| NOBODY).collect();
    let mut met = 0;
    let mut bytes = if turned { vec![width, height] } else { vec![height, width] };
    for &cell in &cells {
        let goal = layout.index(cell).and_then(|index| goals[index]);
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
    bytes
}

pub(super) fn digest(bytes: &[u8]) -> Fingerprint {
    let mut first_half = [0; 16];
    first_half.copy_from_slice(&Sha256::digest(bytes)[..16]);
    Fingerprint(first_half)
}
