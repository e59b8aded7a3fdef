//! A place that a piece is to be brought to, on the way to the goal.

use serde::{Deserialize, Serialize};

use super::{Cell, Layout, PieceId, Position};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// A piece that gets there by a shortest way.
    pub piece: PieceId,
    /// The pieces that would do as well, including `piece`.
    pub alike: Vec<PieceId>,
    pub anchor: Cell,
}

impl Target {
    pub fn is_met(&self, position: &Position) -> bool {
        self.alike.iter().any(|&piece| position.anchor(piece) == self.anchor)
    }

    pub fn cells<'a>(&self, layout: &'a Layout) -> impl Iterator<Item = Cell> + use<'a> {
        layout.piece(self.piece).shape.at(self.anchor)
    }

    /// Returns whether a target that has been stored makes sense on `layout`.
    pub fn fits(&self, layout: &Layout) -> bool {
        let pieces = layout.pieces().count();
        self.alike.iter().chain([&self.piece]).all(|piece| piece.index() < pieces)
            && self.cells(layout).all(|cell| layout.tile(cell).is_some())
    }
}
