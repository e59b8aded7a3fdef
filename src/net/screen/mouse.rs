//! Turns clicks and drags into command lines.

use super::FullScreen;
use crate::formats::notation;
use crate::puzzle::{Cell, PieceId, Step};

impl FullScreen {
    /// Picks a piece, or sends one to an empty cell: the picked one, or else the only one that can go.
    pub(super) fn click(&mut self, column: u16, row: u16) -> Option<String> {
        let (layout, position) = (self.game.level.layout(), &self.game.position);
        let cell = self.viewport.cell_at(column, row)?;
        if let Some(piece) = position.occupant(layout, cell) {
            self.picked = Some(piece);
            self.grip = Some(cell);
            return None;
        }
        let route = |piece: PieceId| {
            let covers = |(anchor, _): &(Cell, _)| {
                layout.piece(piece).shape.at(*anchor).any(|at| at == cell)
            };
            position.routes(layout, piece).into_iter().find(covers).map(|(_, steps)| steps)
        };
        let steps = self.picked.and_then(route).or_else(|| {
            let mut routes = layout.pieces().filter_map(|(id, _)| route(id));
            routes.next().filter(|_| routes.next().is_none())
        })?;
        self.travel(&steps)
    }

    /// Ends a drag, and returns the line that moves the gripped piece as near to the mouse as it can go.
    pub(super) fn release(&mut self, grip: Cell, column: u16, row: u16) -> Option<String> {
        let (layout, position) = (self.game.level.layout(), &self.game.position);
        let (piece, to) =
            (position.occupant(layout, grip)?, self.viewport.nearest_cell(column, row)?);
        let from = position.anchor(piece);
        let miss = |anchor: Cell| {
            (anchor.row + grip.row - from.row).abs_diff(to.row)
                + (anchor.col + grip.col - from.col).abs_diff(to.col)
        };
        let nearest =
            position.routes(layout, piece).into_iter().min_by_key(|&(anchor, _)| miss(anchor));
        let (_, steps) = nearest.filter(|&(anchor, _)| miss(anchor) < miss(from))?;
        self.travel(&steps)
    }

    fn travel(&mut self, steps: &[Step]) -> Option<String> {
        if self.is_borrowed {
            return None;
        }
        self.picked = Some(steps.first()?.piece);
        Some(notation::write(self.game.level.layout(), steps))
    }
}
