//! The figures about a layout that need a visit to every position.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::hardness::{self, Graph};
use super::slots::Slots;
use super::two_holes::TwoHoles;
use super::{Budget, DistanceTable};
use crate::puzzle::{Layout, Metric};

pub struct Survey {
    /// Where the board is symmetric, mirror images count once.
    pub positions: usize,
    /// The hardness of the start, in bits.
    pub hardness: f32,
}

/// The positions of a board with two holes that are no further from the goal than its start is.
struct NearGoal<'a> {
    layout: &'a Layout,
    slots: &'a Slots,
    moves: &'a TwoHoles,
    distances: FxHashMap<u64, u32>,
}

impl Survey {
    /// Returns `None` if the layout has no solution, or too many positions for the budget.
    pub fn of(layout: &Arc<Layout>, budget: &Budget) -> Option<Self> {
        let slots = Slots::new(layout);
        let start = slots.locate(layout.start());
        let Some(moves) = TwoHoles::new(&slots, &start, Metric::Moves) else {
            let table = DistanceTable::build(Arc::clone(layout), budget).ok()?;
            return Some(Self { positions: table.positions(), hardness: table.hardness()? });
        };
        let (positions, distances) = moves.distances_up_to(&start, budget).ok()?;
        let start = Some(moves.key(&start)).filter(|key| distances.contains_key(key))?;
        Some(Self {
            positions,
            hardness: NearGoal { layout, slots: &slots, moves: &moves, distances }.hardness(start),
        })
    }
}

impl Graph for NearGoal<'_> {
    type Node = u64;

    fn moves_left(&self, key: u64) -> u32 {
        self.distances.get(&key).copied().unwrap_or(u32::MAX)
    }

    fn neighbours(&self, key: u64) -> Vec<u64> {
        self.moves.neighbours(key).collect()
    }

    fn cells_left(&self, key: u64) -> u32 {
        hardness::cells_left(self.layout, self.slots, self.moves.filled(key))
    }
}
