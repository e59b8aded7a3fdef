//! Admissible heuristics: estimates of the distance to the goal that are never too high.
//!
//! Each is the exact distance in a simplified puzzle, looked up in a table (a pattern database).
//! [`holes`] suits crowded boards and [`obstacles`] roomy ones.

mod choice;
mod holes;
mod obstacles;

pub use choice::{Guides, NextSweep};
pub use holes::Holes;
pub use obstacles::Obstacles;

use super::slots::{Slide, SlotId};

pub enum Guide<const BOARD: usize> {
    /// Estimates every distance as 0.
    Blind,
    Holes(Holes),
    Obstacles(Box<Obstacles<BOARD>>),
}

/// What a heuristic has computed for one position, from which it estimates that position's
/// neighbours.
#[derive(Default)]
pub struct Study {
    holes: holes::Study,
    obstacles: obstacles::Study,
}

impl<const BOARD: usize> Guide<BOARD> {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Blind => 0,
            Self::Holes(holes) => holes.bytes(),
            Self::Obstacles(obstacles) => obstacles.bytes(),
        }
    }

    #[inline(always)]
    pub fn study(&self, filled: &[SlotId], study: &mut Study) {
        match self {
            Self::Blind => {}
            Self::Holes(holes) => study.holes = holes.study(filled),
            Self::Obstacles(obstacles) => obstacles.study(filled, &mut study.obstacles),
        }
    }

    /// Returns whether any move from `slot` could leave an estimate of `enough` or less.
    #[inline(always)]
    pub fn is_hopeful(&self, study: &Study, slot: SlotId, enough: u32) -> bool {
        match self {
            Self::Blind | Self::Holes(_) => true,
            Self::Obstacles(obstacles) => obstacles.is_hopeful(&study.obstacles, slot, enough),
        }
    }

    /// Returns whether `slide` leaves an estimate of `enough` or less.
    #[inline(always)]
    pub fn allows(&self, study: &Study, slide: Slide, enough: u32) -> bool {
        match self {
            Self::Blind | Self::Holes(_) => self.after(study, slide, enough) <= enough,
            Self::Obstacles(obstacles) => obstacles.allows(&study.obstacles, slide, enough),
        }
    }

    /// Returns the estimate for the evaluated position after `slide`. A result above `enough` may
    /// be lower than the full estimate.
    #[inline(always)]
    pub fn after(&self, study: &Study, slide: Slide, enough: u32) -> u32 {
        match self {
            Self::Blind => 0,
            Self::Holes(holes) => holes.after(study.holes, slide),
            Self::Obstacles(obstacles) => obstacles.after(&study.obstacles, slide, enough),
        }
    }

    /// Returns whether the table proves that there is no solution.
    pub fn is_hopeless(&self) -> bool {
        matches!(self, Self::Obstacles(obstacles) if obstacles.is_hopeless())
    }

    pub fn estimate(&self, filled: &[SlotId]) -> u32 {
        let mut study = Study::default();
        self.study(filled, &mut study);
        self.after(&study, Slide { from: filled[0], to: filled[0] }, u32::MAX)
    }
}
