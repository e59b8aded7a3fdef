//! A hash that a position shares with its mirror images and rotations.

use super::fingerprint::{describe, digest};
use super::{Fingerprint, Layout, Position, Shape};

/// Identifies a position together with its mirror images and rotations, whatever walls surround it.
/// Axes are ignored, because a solution that respects them also solves the board without them.
///
/// A family is stored in the database, so its definition must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family(pub Fingerprint);

impl Family {
    pub fn of(layout: &Layout, position: &Position) -> Self {
        let floor = layout.open_cells();
        let (shape, corner) = Shape::of(&floor);
        let (rows, cols) = shape.extent();
        let seen = |symmetry: u8| {
            digest(&describe(
                layout,
                position,
                Shape::rectangle(rows, cols).at(corner).collect(),
                symmetry,
            ))
        };
        Self((1..8).map(seen).fold(seen(0), Ord::min))
    }
}

impl Layout {
    pub fn family(&self) -> Family {
        Family::of(self, self.start())
    }
}
