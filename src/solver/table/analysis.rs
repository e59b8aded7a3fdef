//! The questions that the server asks of a distance table: best moves, hardness, group and size.

use super::neighbourhood::{Neighbourhood, Reach};
use super::{DistanceTable, Distances, Table};
use crate::puzzle::{Layout, MAX_PIECES, Metric, PieceId, Position, Step};
use crate::solver::group::{Group, GroupHasher};
use crate::solver::hardness::{self, Graph};
use crate::solver::slots::{Slide, SlotId, Slots};
use crate::solver::space::NO_SLOT;

impl DistanceTable {
    pub fn bytes(&self) -> usize {
        self.distances.bytes() + size_of_val(self.slots.slots.as_slice())
    }

    /// Returns the number of positions. Where the board is symmetric, mirror images count once.
    pub fn positions(&self) -> usize {
        self.distances.all().len()
    }

    /// Returns the hardness of the start, in bits, if it has a solution.
    pub fn hardness(&self) -> Option<f32> {
        self.distances.hardness(&self.layout, &self.slots)
    }

    /// Computes the layout's group, which takes time in proportion to the number of positions.
    pub fn group(&self) -> Group {
        let mut hasher = GroupHasher::new(&self.layout, &self.slots);
        self.distances.hash_all(&mut hasher);
        hasher.group()
    }

    /// Returns every move that brings the goal one closer.
    pub fn all_best_moves(&self, from: &Position) -> Vec<Vec<Step>> {
        let closer = self.distances.closer(&self.slots.locate(from));
        closer.into_iter().map(|slide| self.slots.steps(from, &[slide])).collect()
    }

    /// Returns a value that is equal for two positions that differ only by exchanging pieces that are alike.
    pub fn arrangement(&self, position: &Position) -> impl Eq + std::hash::Hash + use<> {
        self.slots.locate(position)
    }

    /// Returns the first `moves` moves of a shortest solution. It begins with the piece `moving`
    /// where a shortest solution does, because continuing the current move is free.
    pub fn best_moves(&self, from: &Position, moving: Option<PieceId>, moves: usize) -> Vec<Step> {
        let mut filled = self.slots.locate(from);
        let mut slides = Vec::new();
        while slides.len() < moves {
            let preference = |slide: &Slide| {
                let (start, end) = (self.slots.slot(slide.from), self.slots.slot(slide.to));
                let carries_on = slides.is_empty()
                    && moving.is_some_and(|piece| {
                        from.anchor(piece) == start.anchor
                            && self.slots.kinds[start.kind].members.contains(&piece)
                    });
                let length = start.anchor.row.abs_diff(end.anchor.row)
                    + start.anchor.col.abs_diff(end.anchor.col);
                (!carries_on, length)
            };
            let Some(slide) = self.distances.closer(&filled).into_iter().min_by_key(preference)
            else {
                break;
            };
            slide.apply(&mut filled);
            slides.push(slide);
        }
        self.slots.steps(from, &slides)
    }
}

/// Extends [`Distances`] with what those questions need of a [`Table`].
pub(super) trait Analysis: Distances {
    fn bytes(&self) -> usize;
    fn hardness(&self, layout: &Layout, slots: &Slots) -> Option<f32>;
    fn hash_all(&self, hasher: &mut GroupHasher);
    /// Returns the moves that bring the goal one closer.
    fn closer(&self, filled: &[SlotId]) -> Vec<Slide>;
    fn around(&self, centre: &[SlotId], reach: &Reach<'_>) -> Neighbourhood;
}

impl<const BOARD: usize, const KEY: usize> Analysis for Table<BOARD, KEY> {
    fn bytes(&self) -> usize {
        self.space.bytes() + self.visited.bytes() + size_of_val(self.distances.as_slice())
    }

    fn hardness(&self, layout: &Layout, slots: &Slots) -> Option<f32> {
        let start = self.space.canonical(&slots.locate(layout.start()));
        self.lookup(start)?;
        Some(TableGraph { table: self, layout, slots }.hardness(self.visited.find(start)?))
    }

    fn hash_all(&self, hasher: &mut GroupHasher) {
        let mut filled = [0; MAX_PIECES];
        for &key in self.visited.keys() {
            hasher.add(self.space.unpack(key, &mut filled).iter().copied());
        }
    }

    fn around(&self, centre: &[SlotId], reach: &Reach<'_>) -> Neighbourhood {
        self.search_around(centre, reach)
    }

    fn closer(&self, filled: &[SlotId]) -> Vec<Slide> {
        let mut slides = Vec::new();
        if let Some(wanted) = self.distance(filled).and_then(|distance| distance.checked_sub(1)) {
            self.space.expand(
                self.space.pack(filled),
                Metric::Moves,
                NO_SLOT,
                &mut self.space.scratch(),
                |neighbour| {
                    if self.lookup(neighbour.key) == Some(wanted) {
                        slides.push(neighbour.slide);
                    }
                },
            );
        }
        slides
    }
}

/// A table, with the layout that its keys are positions of.
struct TableGraph<'a, const BOARD: usize, const KEY: usize> {
    table: &'a Table<BOARD, KEY>,
    layout: &'a Layout,
    slots: &'a Slots,
}

impl<const BOARD: usize, const KEY: usize> Graph for TableGraph<'_, BOARD, KEY> {
    type Node = usize;

    fn moves_left(&self, index: usize) -> u32 {
        self.table.distances[index]
    }

    fn neighbours(&self, index: usize) -> Vec<usize> {
        let (Table { space, visited, .. }, mut indices) = (self.table, Vec::new());
        space.expand(visited.keys()[index], Metric::Moves, NO_SLOT, &mut space.scratch(), |next| {
            indices.extend(visited.find(next.key))
        });
        indices
    }

    fn cells_left(&self, index: usize) -> u32 {
        let (Table { space, visited, .. }, mut filled) = (self.table, [0; MAX_PIECES]);
        let filled = space.unpack(visited.keys()[index], &mut filled);
        hardness::cells_left(self.layout, self.slots, filled.iter().copied())
    }
}
