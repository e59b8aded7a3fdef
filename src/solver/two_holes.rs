//! A faster search for small boards with two empty cells, as all the traditional layouts are.
//!
//! A position is one word, with one bit for each slot. Where the two holes are decides which slots
//! could move and where to, so a table for each pair of holes and one AND give all the moves.

mod layers;
mod move_table;
mod seen;
pub mod traditional;

use super::bits::ones;
use super::slots::{Slide, SlotId, Slots};
use super::{Budget, Exhausted, Found};
use crate::puzzle::Metric;
use layers::LayerSearch;
use move_table::{Bit, Board, MAX_AREA, MoveTable, NO_BIT};

/// A layout's move table, and the bit that stands for each of its slots.
pub struct TwoHoles {
    table: Box<MoveTable>,
    slot_of_bit: Vec<SlotId>,
    bit_of_slot: Vec<Bit>,
}

impl TwoHoles {
    /// Builds the tables for a layout. Returns `None` if this search cannot handle it.
    pub fn new(slots: &Slots, filled: &[SlotId], metric: Metric) -> Option<Self> {
        let goals = slots
            .goals
            .as_ref()
            .filter(|_| slots.slots.len() <= NO_BIT.into() && slots.area <= MAX_AREA)?;
        let covered: usize = filled.iter().map(|&slot| slots.cover(slots.slot(slot)).count()).sum();
        if slots.area != covered + 2 {
            return None;
        }
        let mirror =
            |slot: SlotId| slots.mirrors.as_ref().map_or(slot, |mirrors| mirrors[slot as usize]);
        let all = 0..slots.slots.len() as SlotId;
        let left = all.clone().filter(|&slot| slot < mirror(slot));
        let slot_of_bit: Vec<_> = left
            .clone()
            .chain(left.clone().map(mirror))
            .chain(all.filter(|&slot| slot == mirror(slot)))
            .collect();
        let mut bit_of_slot = vec![0; slot_of_bit.len()];
        for (&slot, bit) in slot_of_bit.iter().zip(0..) {
            bit_of_slot[slot as usize] = bit;
        }

        let mut board = Board {
            floor: (1 << slots.area) - 1,
            covers: [0; 64],
            neighbours: [[NO_BIT; 4]; 64],
            mirror_pairs: left.count() as u32,
            goal: goals.iter().map(|&slot| 1 << bit_of_slot[slot as usize]).sum(),
        };
        for (bit, slot) in slot_of_bit.iter().map(|&id| slots.slot(id)).enumerate() {
            board.covers[bit] = slots.cover(slot).map(|cell| 1 << cell).sum();
            board.neighbours[bit] =
                slot.neighbours.map(|next| next.map_or(NO_BIT, |next| bit_of_slot[next as usize]));
        }
        Some(Self { table: Box::new(MoveTable::new(board, metric)), slot_of_bit, bit_of_slot })
    }

    fn bits(&self, filled: &[SlotId]) -> u64 {
        filled.iter().map(|&slot| 1 << self.bit_of_slot[slot as usize]).sum()
    }

    pub fn shortest(&self, start: &[SlotId], budget: &Budget) -> Found {
        let mut search = LayerSearch::new(&self.table, &[self.bits(start)]);
        let slot = |bit: Bit| self.slot_of_bit[usize::from(bit)];
        let slide = |(from, to)| Slide { from: slot(from), to: slot(to) };
        let slides = search.run_to_goal(budget).map(|path| path.into_iter().map(slide).collect());
        Found { slides, positions: search.positions }
    }

    /// Starts a search outward from every solved position that `start` can reach. Also returns how many
    /// positions it can reach.
    fn outward(
        &self,
        start: &[SlotId],
        budget: &Budget,
    ) -> Result<(LayerSearch<'_>, usize), Exhausted> {
        let mut search = LayerSearch::new(&self.table, &[self.bits(start)]);
        let mut solved = Vec::new();
        while !search.current.is_empty() {
            let layer = search.current.iter().map(|node| node.filled);
            solved.extend(layer.filter(|&filled| self.table.board.is_solved(filled)));
            search.advance(budget, size_of_val(solved.as_slice()))?;
        }
        Ok((LayerSearch::new(&self.table, &solved), search.positions))
    }

    /// Returns every position that `start` can reach whose optimum is exactly `moves`, as filled
    /// slots.
    pub fn at_distance(
        &self,
        start: &[SlotId],
        moves: u32,
        budget: &Budget,
    ) -> Result<Vec<Vec<SlotId>>, Exhausted> {
        let (mut search, _) = self.outward(start, budget)?;
        while search.depth < moves && !search.current.is_empty() {
            search.advance(budget, 0)?;
        }
        let filled = |node: &layers::Node| {
            let mut slots: Vec<_> = self.filled(node.filled).collect();
            slots.sort_unstable();
            slots
        };
        Ok(search.current.iter().map(filled).collect())
    }

    pub fn filled(&self, key: u64) -> impl Iterator<Item = SlotId> {
        ones(key).map(|bit| self.slot_of_bit[bit])
    }
}

#[cfg(feature = "server")]
impl TwoHoles {
    /// Returns the key of every position that `start` can reach, with its optimum, in order of key.
    pub fn distances(&self, start: &[SlotId]) -> Result<Vec<(u64, u8)>, Exhausted> {
        let budget = Budget::bytes(usize::MAX);
        let (mut search, mut all) = (self.outward(start, &budget)?.0, Vec::new());
        while !search.current.is_empty() {
            all.extend(
                search
                    .current
                    .iter()
                    .map(|node| (self.table.board.canonical(node.filled), search.depth as u8)),
            );
            search.advance(&budget, 0)?;
        }
        all.sort_unstable_by_key(|&(key, _)| key);
        Ok(all)
    }

    /// Returns how many positions `start` can reach, and the optimum of each key whose optimum is not above its own.
    pub fn distances_up_to(
        &self,
        start: &[SlotId],
        budget: &Budget,
    ) -> Result<(usize, rustc_hash::FxHashMap<u64, u32>), Exhausted> {
        let ((mut search, positions), start) = (self.outward(start, budget)?, self.key(start));
        let mut distances = rustc_hash::FxHashMap::default();
        while !search.current.is_empty() && !distances.contains_key(&start) {
            let keys = search.current.iter().map(|node| self.table.board.canonical(node.filled));
            distances.extend(keys.map(|key| (key, search.depth)));
            search.advance(budget, 2 * distances.capacity() * size_of::<(u64, u32)>())?;
        }
        Ok((positions, distances))
    }

    /// Returns the key that a position shares with its mirror image.
    pub fn key(&self, filled: &[SlotId]) -> u64 {
        self.table.board.canonical(self.bits(filled))
    }

    /// Returns the keys that are one move from `key`.
    pub fn neighbours(&self, key: u64) -> impl Iterator<Item = u64> {
        let MoveTable { board, movable, exits, .. } = &*self.table;
        let pair = usize::from(move_table::pair_number(board.holes(key)));
        ones(key & movable[pair]).flat_map(move |from| {
            let exits = exits[pair][from].into_iter().filter(|&(to, _)| to != NO_BIT);
            exits.map(move |(to, _)| board.canonical(key ^ 1 << from ^ 1 << to))
        })
    }
}
