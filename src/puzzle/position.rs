//! Where the pieces stand, and what one step may do.

use super::{Axis, Cell, Direction, Layout, LayoutError, PieceId, Tile};

/// One piece moving by one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub piece: PieceId,
    pub direction: Direction,
}

impl Step {
    pub fn reversed(self) -> Self {
        Self { direction: self.direction.opposite(), ..self }
    }
}

/// What is in the way of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The piece is bound to this axis, and the step crosses it.
    Axis(Axis),
    Edge,
    Wall,
    Gate,
    Piece(PieceId),
}

/// An arrangement of one layout's pieces in which none overlap. Its methods must be given that same
/// layout.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    anchors: Vec<Cell>,
    /// The piece on each cell, row by row.
    occupants: Vec<Option<PieceId>>,
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self { anchors: self.anchors.clone(), occupants: self.occupants.clone() }
    }

    /// Reuses the buffers, as a position is published after every move.
    fn clone_from(&mut self, source: &Self) {
        self.anchors.clone_from(&source.anchors);
        self.occupants.clone_from(&source.occupants);
    }
}

impl Position {
    /// Puts each piece of `layout` at its entry in `anchors`.
    pub fn new(layout: &Layout, anchors: Vec<Cell>) -> Result<Self, LayoutError> {
        let mut occupants: Vec<_> = layout.cells().map(|_| None).collect();
        for ((id, piece), &anchor) in layout.pieces().zip(&anchors) {
            for cell in piece.shape.at(anchor) {
                let index = layout
                    .index(cell)
                    .filter(|_| layout.tile(cell).is_some_and(|tile| piece.may_cover(tile)))
                    .ok_or(LayoutError::OffFloor(cell))?;
                if occupants[index].replace(id).is_some() {
                    return Err(LayoutError::Overlap(cell));
                }
            }
        }
        Ok(Self { anchors, occupants })
    }

    pub fn anchor(&self, piece: PieceId) -> Cell {
        self.anchors[piece.index()]
    }

    pub fn occupant(&self, layout: &Layout, cell: Cell) -> Option<PieceId> {
        self.occupants[layout.index(cell)?]
    }

    pub fn is_solved(&self, layout: &Layout) -> bool {
        layout.pieces().all(|(id, piece)| piece.goal.is_none_or(|goal| goal == self.anchor(id)))
    }

    pub fn obstacle(&self, layout: &Layout, step: Step) -> Option<Obstacle> {
        let piece = layout.piece(step.piece);
        if !piece.may_go(step.direction) {
            return piece.axis.map(Obstacle::Axis);
        }
        let mut in_the_way = None;
        for cell in piece.shape.at(self.anchor(step.piece)).map(|cell| cell.toward(step.direction))
        {
            // Report a fixed obstacle in preference to a piece, which could be moved aside.
            match layout.tile(cell) {
                None => return Some(Obstacle::Edge),
                Some(Tile::Wall) => return Some(Obstacle::Wall),
                Some(tile) if !piece.may_cover(tile) => return Some(Obstacle::Gate),
                Some(_) => {}
            }
            let other = self.occupant(layout, cell).filter(|&id| id != step.piece);
            in_the_way = in_the_way.or(other.map(Obstacle::Piece));
        }
        in_the_way
    }

    /// Returns the directions in which `piece` can step.
    pub fn openings(&self, layout: &Layout, piece: PieceId) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(move |&direction| self.obstacle(layout, Step { piece, direction }).is_none())
    }

    /// Returns every anchor that `piece` can reach in one move, nearest first, each with the fewest
    /// steps that lead there.
    #[cfg(feature = "server")]
    pub fn routes(&self, layout: &Layout, piece: PieceId) -> Vec<(Cell, Vec<Step>)> {
        let own = layout.piece(piece);
        let is_free = |cell| {
            layout.tile(cell).is_some_and(|tile| own.may_cover(tile))
                && self.occupant(layout, cell).is_none_or(|id| id == piece)
        };
        let mut routes = vec![(self.anchor(piece), Vec::new())];
        let (mut seen, mut next) = (std::collections::HashSet::from([self.anchor(piece)]), 0);
        while let Some((anchor, steps)) = routes.get(next).cloned() {
            for direction in Direction::ALL {
                let to = anchor.toward(direction);
                if own.may_go(direction) && own.shape.at(to).all(is_free) && seen.insert(to) {
                    routes.push((to, [&steps[..], &[Step { piece, direction }]].concat()));
                }
            }
            next += 1;
        }
        routes.split_off(1)
    }

    pub fn step(&mut self, layout: &Layout, step: Step) -> Result<(), Obstacle> {
        self.obstacle(layout, step).map_or(Ok(()), Err)?;
        self.slide(layout, step);
        Ok(())
    }

    /// Takes a step that is known to be legal, such as one from a game's history.
    pub fn slide(&mut self, layout: &Layout, step: Step) {
        let from = self.anchor(step.piece);
        let to = from.toward(step.direction);
        for (anchor, occupant) in [(from, None), (to, Some(step.piece))] {
            for index in
                layout.piece(step.piece).shape.at(anchor).filter_map(|cell| layout.index(cell))
            {
                self.occupants[index] = occupant;
            }
        }
        self.anchors[step.piece.index()] = to;
    }
}
