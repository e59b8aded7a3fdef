//! The record of a run, and who wins when both sides have played.

use std::fmt::Debug;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Name, Progress};
use crate::modes::attempt::Run;

/// How a run went, second by second. It holds no move, as those could be copied.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace(Vec<(u32, u32, Progress)>);

impl Trace {
    /// Bounds the stored row. A longer run's ghost waits there until it finishes.
    const LONGEST: usize = 400;

    pub fn note(&mut self, time: Duration, moves: u32, progress: Progress) {
        let second = time.as_secs().try_into().unwrap_or(u32::MAX);
        self.0.pop_if(|(last, ..)| *last == second);
        if self.0.len() < Self::LONGEST {
            self.0.push((second, moves, progress));
        }
    }

    /// The moves made, and how far they had got, after `time`.
    pub fn after(&self, time: Duration) -> (u32, Progress) {
        let earlier = self.0.iter().rfind(|(second, ..)| u64::from(*second) < time.as_secs());
        earlier.map(|&(_, moves, progress)| (moves, progress)).unwrap_or_default()
    }
}

/// A challenge that both have played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Duel {
    /// The challenger first. One who gave up has no run, nor has a rival who never had to play.
    pub sides: [(Name, Option<Run>); 2],
    pub optimum: u32,
}

impl Duel {
    /// The index of the side with fewer moves, or else less time.
    pub fn winner(&self) -> Option<usize> {
        let score = |run: Run| (run.moves, run.millis);
        match [self.sides[0].1.map(score), self.sides[1].1.map(score)] {
            [None, _] => Some(1),
            [_, None] => Some(0),
            [first, second] => (first != second).then_some(usize::from(second < first)),
        }
    }

    /// The winner, unless it was a program that beat a person.
    pub fn counted_winner(&self) -> Option<usize> {
        let is_program = |side: usize| self.sides[side].1.is_some_and(|run| run.is_too_fast);
        self.winner().filter(|&winner| !is_program(winner) || is_program(1 - winner))
    }
}

/// The challenges between two players, as one of them sees it.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct HeadToHead {
    pub wins: u32,
    pub losses: u32,
}
