//! The fewest moves to the goal from every position that a layout can reach.

use std::sync::Arc;

use rand::Rng;
use rand::seq::IteratorRandom;

use super::bits::Bits;
use super::group::{Group, GroupHasher};
use super::hardness::{self, Graph};
use super::search::{Extent, Search};
use super::slots::{Slide, SlotId, Slots};
use super::space::{self, NO_SLOT, Space};
use super::visited::Visited;
use super::{Budget, Exhausted, Progress};
use crate::puzzle::{Layout, MAX_PIECES, Metric, PieceId, Position, Step};

/// The distance to the goal of every reachable position. It is valid for any layout with the same
/// fingerprint as the one that it was built for.
pub struct DistanceTable {
    layout: Arc<Layout>,
    slots: Slots,
    distances: Box<dyn Distances>,
}

impl DistanceTable {
    pub fn build(layout: Arc<Layout>, budget: &Budget) -> Result<Self, Exhausted> {
        let slots = Slots::new(&layout);
        let start = slots.locate(layout.start());
        let distances: Box<dyn Distances> =
            space::sized!(slots, |space| Box::new(Table::build(space, &start, budget)?));
        Ok(Self { layout, slots, distances })
    }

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

    /// Returns the fewest moves from `position`, or `None` if the goal cannot be reached.
    pub fn distance(&self, position: &Position) -> Option<u32> {
        self.distances.distance(&self.slots.locate(position))
    }

    /// Returns the most moves that any position needs, if any has a solution.
    pub fn depth(&self) -> Option<u32> {
        self.distances.all().iter().copied().filter(|&distance| distance != UNREACHED).max()
    }

    /// Returns a random position whose optimum is `moves`.
    pub(super) fn position_at(&self, moves: u32, random: &mut impl Rng) -> Option<Position> {
        let indices = self.distances.all().iter().enumerate();
        let (index, _) = indices.filter(|&(_, &distance)| distance == moves).choose(random)?;
        self.slots.position(&self.layout, &self.distances.filled(index))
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

/// A [`Table`] with its const parameters erased.
trait Distances: Send + Sync {
    fn bytes(&self) -> usize;
    /// Returns the distance of each position, by index.
    fn all(&self) -> &[u32];
    fn filled(&self, index: usize) -> Vec<SlotId>;
    fn hardness(&self, layout: &Layout, slots: &Slots) -> Option<f32>;
    fn hash_all(&self, hasher: &mut GroupHasher);
    fn distance(&self, filled: &[SlotId]) -> Option<u32>;
    /// Returns the moves that bring the goal one closer.
    fn closer(&self, filled: &[SlotId]) -> Vec<Slide>;
}

const UNREACHED: u32 = u32::MAX;

struct Table<const BOARD: usize, const KEY: usize> {
    space: Space<BOARD, KEY>,
    visited: Visited<KEY>,
    /// The distance of each visited key, in the same order.
    distances: Vec<u32>,
}

impl<const BOARD: usize, const KEY: usize> Table<BOARD, KEY> {
    /// Lists every reachable position, then searches outward from all the solved ones.
    fn build(
        space: Space<BOARD, KEY>,
        start: &[SlotId],
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        const POSITIONS_BETWEEN_CHECKS: usize = 4096;
        // Steps reach the same positions as moves, and are cheaper to find.
        let mut search = Search::new(&space, Metric::Steps);
        search.run(space.canonical(start), Extent::Everything, budget)?;
        let mut visited = search.visited;
        visited.shrink_to_fit();
        let keys = visited.keys();
        if visited.bytes() + keys.len() * size_of::<[u32; 3]>() > budget.bytes {
            return Err(Exhausted::Memory);
        }

        let mut distances: Vec<_> =
            keys.iter().map(|&key| if space.is_solved(key) { 0 } else { UNREACHED }).collect();
        let mut queue = Vec::with_capacity(keys.len());
        queue.extend(
            (0..)
                .zip(&distances)
                .filter(|&(_, &distance)| distance == 0)
                .map(|(index, _)| (index, NO_SLOT)),
        );
        let mut scratch = space.scratch();
        let mut next = 0;
        while let Some(&(index, just_moved)) = queue.get(next) {
            let depth = distances[index as usize] + 1;
            space.expand(
                keys[index as usize],
                Metric::Moves,
                just_moved,
                &mut scratch,
                |neighbour| {
                    if let Some(index) =
                        visited.find(neighbour.key).filter(|&index| distances[index] == UNREACHED)
                    {
                        distances[index] = depth;
                        queue.push((index as u32, neighbour.moved));
                    }
                },
            );
            next += 1;
            if next.is_multiple_of(POSITIONS_BETWEEN_CHECKS) {
                budget.check(Progress { at_least: depth, at_most: None, positions: keys.len() })?;
            }
        }
        Ok(Self { space, visited, distances })
    }

    fn lookup(&self, key: Bits<KEY>) -> Option<u32> {
        Some(self.distances[self.visited.find(key)?]).filter(|&distance| distance != UNREACHED)
    }
}

impl<const BOARD: usize, const KEY: usize> Distances for Table<BOARD, KEY> {
    fn bytes(&self) -> usize {
        self.space.bytes() + self.visited.bytes() + size_of_val(self.distances.as_slice())
    }

    fn all(&self) -> &[u32] {
        &self.distances
    }

    fn filled(&self, index: usize) -> Vec<SlotId> {
        self.space.unpack(self.visited.keys()[index], &mut [0; MAX_PIECES]).to_vec()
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

    fn distance(&self, filled: &[SlotId]) -> Option<u32> {
        self.lookup(self.space.canonical(filled))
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
