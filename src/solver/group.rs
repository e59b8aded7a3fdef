//! Identifies groups: the sets of positions that can all be reached from one another.
//!
//! Every move can be taken back, so positions fall into disjoint groups (connected components). A
//! group's id is the least hash of any position in it, in any orientation. The hash ignores the
//! goal, the symbols and the surrounding walls.

use serde::{Deserialize, Serialize};

use super::slots::{SlotId, Slots};
use crate::puzzle::{Cell, Layout, Shape};

/// A hash for each way to turn and mirror the board.
type Views = [u64; 8];

/// Identifies all that a position can reach, with its mirror images and rotations. It is stored in
/// the database, so its definition must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Group(pub i64);

/// Computes a [`Group`] from all of its positions.
pub(super) struct GroupHasher {
    floor: Views,
    slots: Vec<Views>,
    least: u64,
}

impl GroupHasher {
    pub fn new(layout: &Layout, slots: &Slots) -> Self {
        let floor = layout.open_cells();
        let (shape, corner) = Shape::of(&floor);
        let (rows, cols) = shape.extent();
        let views = |cells: &[Cell], salt: u64| -> Views {
            std::array::from_fn(|view| {
                let seen = |cell: &Cell| {
                    let (row, col) = (cell.row - corner.row, cell.col - corner.col);
                    let row = if view & 1 == 0 { row } else { rows - 1 - row };
                    let col = if view & 2 == 0 { col } else { cols - 1 - col };
                    let (row, col) = if view & 4 == 0 { (row, col) } else { (col, row) };
                    scramble(u64::from(row) << 8 | u64::from(col))
                };
                scramble(cells.iter().map(seen).fold(salt, u64::wrapping_add))
            })
        };
        let slot = |slot| views(&slots.cells(slot).collect::<Vec<_>>(), 0);
        Self { floor: views(&floor, 1), slots: slots.slots.iter().map(slot).collect(), least: !0 }
    }

    pub fn add(&mut self, filled: impl Iterator<Item = SlotId>) {
        let views = filled.fold(self.floor, |sum, slot| {
            std::array::from_fn(|view| sum[view].wrapping_add(self.slots[slot as usize][view]))
        });
        self.least = views.into_iter().fold(self.least, u64::min);
    }

    pub fn group(self) -> Group {
        Group(self.least.cast_signed())
    }
}

/// Applies one round of SplitMix64. The standard hasher is not used, as it may change with the
/// compiler.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
