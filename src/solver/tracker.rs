//! Tracks what one solve has spent and proved across its phases, and checks it against the budget.

use std::cell::Cell;

use super::{Budget, Exhausted, Progress};

/// Examining this many moves takes a few milliseconds.
const MOVES_BETWEEN_CHECKS: usize = 16_384;

pub struct Tracker<'a> {
    pub budget: &'a Budget,
    progress: Cell<Progress>,
    unchecked_moves: Cell<usize>,
}

impl<'a> Tracker<'a> {
    pub fn new(budget: &'a Budget, progress: Progress) -> Self {
        Self { budget, progress: progress.into(), unchecked_moves: 0.into() }
    }

    /// Returns the memory that one phase may use. It is less than the budget, because the allocator
    /// keeps some of what earlier phases have freed.
    pub fn bytes(&self) -> usize {
        self.budget.bytes / 4 * 3
    }

    pub fn spent(&self) -> usize {
        self.progress.get().positions
    }

    pub fn at_least(&self) -> u32 {
        self.progress.get().at_least
    }

    pub fn note_bounds(&self, at_least: u32, at_most: Option<u32>) {
        self.progress.update(|so_far| Progress { at_least, at_most, ..so_far });
    }

    /// Counts `positions` more as stored, and checks the budget.
    pub fn spend(&self, positions: usize) -> Result<(), Exhausted> {
        self.progress
            .update(|so_far| Progress { positions: so_far.positions + positions, ..so_far });
        self.budget.check(self.progress.get())
    }

    /// Counts one position with `moves` moves as examined, and checks the budget now and then.
    pub fn tick(&self, moves: usize) -> Result<(), Exhausted> {
        self.unchecked_moves.update(|unchecked| unchecked + moves + 1);
        if self.unchecked_moves.get() < MOVES_BETWEEN_CHECKS {
            return Ok(());
        }
        self.unchecked_moves.set(0);
        self.spend(0)
    }
}
