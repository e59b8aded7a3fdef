//! Tracks what one solve has spent and proved across its phases, and checks it against the budget.

use std::cell::Cell;

use super::{Budget, Exhausted, Progress};

/// Examining this many moves takes a few milliseconds.
const MOVES_BETWEEN_CHECKS: usize = 16_384;

pub struct Tracker<'a> {
    pub budget: &'a Budget,
    progress: Cell<Progress>,
    unchecked_moves: Cell<usize>,
    /// The memory of the tables that outlast each phase.
    held: Cell<usize>,
    /// The most memory that has been in small blocks at once. The allocator keeps it, and can use it again only for
    /// small blocks.
    in_blocks: Cell<usize>,
}

impl<'a> Tracker<'a> {
    pub fn new(budget: &'a Budget, progress: Progress) -> Self {
        Self {
            budget,
            progress: progress.into(),
            unchecked_moves: 0.into(),
            held: 0.into(),
            in_blocks: 0.into(),
        }
    }

    /// Returns the memory that a phase may use for large lists.
    pub fn bytes(&self) -> usize {
        let taken = self.held.get() + self.in_blocks.get();
        self.block_bytes().min((self.budget.bytes / 8 * 7).saturating_sub(taken))
    }

    /// Returns the memory that a phase may use in small blocks. It is less than the budget, because the allocator
    /// keeps some of what earlier phases have freed.
    pub fn block_bytes(&self) -> usize {
        (self.budget.bytes / 3 * 2).saturating_sub(self.held.get())
    }

    /// Returns the memory that building a table may take. That much is left whatever the allocator has kept.
    pub fn table_bytes(&self) -> usize {
        self.block_bytes() / 8 * 3
    }

    /// Notes that a phase has `bytes` in small blocks.
    pub fn note_blocks(&self, bytes: usize) {
        self.in_blocks.update(|most| most.max(bytes));
    }

    /// Sets how much memory the tables take that outlast each phase.
    pub fn hold(&self, bytes: usize) {
        self.held.set(bytes);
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
