//! The record of a run, and who wins when both sides have played.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{GameId, Name, Progress};
use crate::modes::attempt::Run;

/// A run's move count and progress, second by second. It holds no moves, as those could be copied.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace(Vec<(u32, u32, Progress)>);

impl Trace {
    /// The most entries, which bounds the stored row. A longer run's ghost stays at the last until it
    /// finishes.
    const LONGEST: usize = 400;

    pub fn note(&mut self, time: Duration, moves: u32, progress: Progress) {
        let second = time.as_secs().try_into().unwrap_or(u32::MAX);
        self.0.pop_if(|(last, ..)| *last == second);
        if self.0.len() < Self::LONGEST {
            self.0.push((second, moves, progress));
        }
    }

    /// Returns the run's move count and progress at `time` after the deal.
    pub fn after(&self, time: Duration) -> (u32, Progress) {
        let earlier = self.0.iter().rfind(|(second, ..)| u64::from(*second) < time.as_secs());
        earlier.map(|&(_, moves, progress)| (moves, progress)).unwrap_or_default()
    }
}

/// A challenge that has ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Duel {
    /// Each player and their run, challenger first. The run is `None` if they gave up or never had to play.
    pub sides: [(Name, Option<Run>); 2],
    pub optimum: u32,
    /// Each player's game, if they have played it.
    #[serde(default)]
    pub games: [Option<GameId>; 2],
}

impl Duel {
    /// Returns the index of the side with fewer moves, or else less time. Returns `None` for a draw.
    pub fn winner(&self) -> Option<usize> {
        let score = |run: Run| (run.moves, run.millis);
        match [self.sides[0].1.map(score), self.sides[1].1.map(score)] {
            [None, _] => Some(1),
            [_, None] => Some(0),
            [first, second] => (first != second).then_some(usize::from(second < first)),
        }
    }

    /// Returns the winner for the head-to-head score, which leaves out a program that beat a person.
    pub fn counted_winner(&self) -> Option<usize> {
        let is_program = |side: usize| self.sides[side].1.is_some_and(|run| run.is_too_fast);
        self.winner().filter(|&winner| !is_program(winner) || is_program(1 - winner))
    }
}

/// One player's wins and losses in challenges against another.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Challenges"))]
pub struct HeadToHead {
    pub wins: u32,
    pub losses: u32,
}
