//! Admissible heuristics: estimates of the distance to the goal that are never too high.
//!
//! Each is the exact distance in a simplified puzzle, looked up in a table (a pattern database).
//! [`holes`] suits crowded boards and [`obstacles`] roomy ones.

mod choice;
mod holes;
mod obstacles;

pub use choice::{Heuristics, NextSweep};
pub use holes::Holes;
pub use obstacles::Obstacles;

use super::slots::{Slide, SlotId};

pub enum Heuristic<const BOARD: usize> {
    /// Estimates every distance as 0.
    Zero,
    Holes(Holes),
    Obstacles(Box<Obstacles<BOARD>>),
}

/// What a heuristic has computed for one position, from which it estimates that position's
/// neighbours.
#[derive(Default)]
pub struct Evaluation {
    holes: holes::State,
    obstacles: obstacles::Evaluation,
}

impl<const BOARD: usize> Heuristic<BOARD> {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Zero => 0,
            Self::Holes(holes) => holes.bytes(),
            Self::Obstacles(obstacles) => obstacles.bytes(),
        }
    }

    /// Returns how many of the heaviest kinds of piece decide which part of the table is read.
    pub fn heavy_kinds(&self) -> usize {
        match self {
            Self::Zero | Self::Holes(_) => 0,
            Self::Obstacles(obstacles) => obstacles.kinds,
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, filled: &[SlotId], evaluation: &mut Evaluation) {
        match self {
            Self::Zero => {}
            Self::Holes(holes) => evaluation.holes = holes.state_of(filled),
            Self::Obstacles(obstacles) => obstacles.evaluate(filled, &mut evaluation.obstacles),
        }
    }

    /// Returns whether any move from `slot` could leave an estimate of `max_estimate` or less.
    #[inline(always)]
    pub fn may_allow(&self, evaluation: &Evaluation, slot: SlotId, max_estimate: u32) -> bool {
        match self {
            Self::Zero | Self::Holes(_) => true,
            Self::Obstacles(obstacles) => {
                obstacles.may_allow(&evaluation.obstacles, slot, max_estimate)
            }
        }
    }

    /// Returns whether `slide` leaves an estimate of `max_estimate` or less.
    #[inline(always)]
    pub fn allows(&self, evaluation: &Evaluation, slide: Slide, max_estimate: u32) -> bool {
        match self {
            Self::Zero | Self::Holes(_) => {
                self.estimate_after(evaluation, slide, max_estimate) <= max_estimate
            }
            Self::Obstacles(obstacles) => {
                obstacles.allows(&evaluation.obstacles, slide, max_estimate)
            }
        }
    }

    /// Returns the estimate for the evaluated position after `slide`. A result above `max_estimate`
    /// may be lower than the full estimate.
    #[inline(always)]
    pub fn estimate_after(&self, evaluation: &Evaluation, slide: Slide, max_estimate: u32) -> u32 {
        match self {
            Self::Zero => 0,
            Self::Holes(holes) => holes.estimate_after(evaluation.holes, slide),
            Self::Obstacles(obstacles) => {
                obstacles.estimate_after(&evaluation.obstacles, slide, max_estimate)
            }
        }
    }

    /// Returns whether the table proves that there is no solution.
    pub fn proves_unsolvable(&self) -> bool {
        matches!(self, Self::Obstacles(obstacles) if obstacles.proves_unsolvable())
    }

    pub fn estimate(&self, filled: &[SlotId]) -> u32 {
        let mut evaluation = Evaluation::default();
        self.evaluate(filled, &mut evaluation);
        self.estimate_after(&evaluation, Slide { from: filled[0], to: filled[0] }, u32::MAX)
    }
}
