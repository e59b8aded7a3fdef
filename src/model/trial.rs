//! One attempt at a board that nobody has seen: a rated puzzle, or one side of a challenge.
//!
//! These are stored as JSON, which is versioned with the schema.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Account, Difficulty, GameId, League, Name, PuzzleRating};
use crate::clock::{DAY, Timestamp};
use crate::puzzle::Counts;
use crate::solver::Group;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub id: GameId,
    pub stake: Stake,
    pub board: DealtBoard,
    pub dealt_at: Timestamp,
    /// All that has been played, with what was taken back.
    pub made: Counts,
    pub trace: Trace,
}

impl Attempt {
    /// One that is left for this long is lost.
    pub const LIFE: Duration = DAY;

    pub fn new(id: GameId, stake: Stake, board: DealtBoard, dealt_at: Timestamp) -> Self {
        Self { id, stake, board, dealt_at, made: Counts::default(), trace: Trace::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, PartialEq, Eq)]
pub struct DealtBoard {
    /// In the format of [`crate::formats::save`].
    pub game: String,
    pub optimum: Counts,
    pub group: Group,
}

/// What a trial is played for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stake {
    Puzzle {
        difficulty: Difficulty,
        league: League,
        before: Option<PuzzleRating>,
    },
    /// The run that `rival` will have to beat.
    Challenge {
        rival: Account,
    },
    Answer {
        challenger: Account,
        run: Run,
        trace: Trace,
    },
}

/// A finished attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub moves: u32,
    /// From the deal.
    pub millis: i64,
    /// Whether it was faster than any hand.
    pub is_too_fast: bool,
}

/// How near the goal someone is, too roughly to tell a good move from a bad one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Progress(u8);

impl Progress {
    pub const DONE: Self = Self(4);

    /// In quarters of the way, or in threes where those would be shorter.
    pub fn new(remaining: u32, optimum: u32) -> Self {
        let stage = optimum.div_ceil(4).max(3);
        let covered = optimum.saturating_sub(remaining) / stage * stage;
        if remaining == 0 { Self::DONE } else { Self((covered * 4 / optimum.max(1)) as u8) }
    }

    pub fn quarters(self) -> u8 {
        self.0.min(4)
    }
}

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

    /// About what it takes in the database.
    pub fn bytes(&self) -> usize {
        self.0.len() * "[100,100,1],".len()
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
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadToHead {
    pub wins: u32,
    pub losses: u32,
}
