//! The results of a search.

use super::Exhausted;
use super::slots::{Slide, Slots};
use crate::puzzle::{Position, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A shortest path to the goal.
    Solved(Vec<Step>),
    /// There is no solution.
    Unsolvable,
    /// The budget ran out, having proved that no solution is shorter than `at_least`.
    Unknown {
        at_least: u32,
        /// The shortest path that was found.
        best: Option<Vec<Step>>,
        cause: Exhausted,
    },
}

#[cfg(feature = "server")]
impl Outcome {
    /// Returns the best solution found, whether or not it is proved to be shortest.
    pub fn way(&self) -> Option<&[Step]> {
        match self {
            Self::Solved(path) => Some(path),
            Self::Unsolvable => None,
            Self::Unknown { best, .. } => best.as_deref(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    pub outcome: Outcome,
    /// How many positions were stored. Where the board is symmetric, mirror images count once.
    pub positions: usize,
}

/// The result of a breadth-first search: a [`Report`] with slides in place of steps.
pub struct Found {
    pub slides: Result<Vec<Slide>, Outcome>,
    pub positions: usize,
}

impl Found {
    pub fn into_report(self, slots: &Slots, from: &Position) -> Report {
        let outcome = match self.slides {
            Ok(slides) => Outcome::Solved(slots.steps(from, &slides)),
            Err(outcome) => outcome,
        };
        Report { outcome, positions: self.positions }
    }
}
