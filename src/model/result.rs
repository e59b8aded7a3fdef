//! A player's best games, and the par that they are compared with.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use super::level::LevelKey;
use crate::clock::Timestamp;
use crate::puzzle::{Counts, Metric};

/// A finished game, without its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    pub counts: Counts,
    pub millis: i64,
    pub at: Timestamp,
    /// Whether the moves arrived at a hand's pace, so that `millis` says how fast they were played.
    pub is_timed: bool,
    /// Whether the game was faster than any hand, or its player has declared that they are a program.
    pub is_program: bool,
}

/// What a level's ranking is ordered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Moves,
    Steps,
    /// The time from the first step to the last.
    Time,
}

impl From<Metric> for Measure {
    fn from(metric: Metric) -> Self {
        match metric {
            Metric::Moves => Self::Moves,
            Metric::Steps => Self::Steps,
        }
    }
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Moves, Self::Steps, Self::Time];

    pub fn metric(self) -> Option<Metric> {
        Metric::BOTH.into_iter().find(|&metric| self == metric.into())
    }

    pub fn word(self) -> &'static str {
        self.metric().map_or("time", Metric::word)
    }

    /// Returns the figure by which `best` is ranked. Lower is better.
    pub fn of(self, best: Best) -> i64 {
        self.metric().map_or(best.millis, |metric| best.counts[metric].into())
    }
}

/// Identifies a ranking. Each level has one for each measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RankingId {
    pub level: LevelKey,
    #[serde(rename = "metric")]
    pub measure: Measure,
}

impl RankingId {
    pub fn by_moves(level: LevelKey) -> Self {
        Self { level, measure: Measure::Moves }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResultRow {
    pub player: PlayerId,
    pub ranking: RankingId,
    pub best: Best,
}

/// What the solver has proved of a start position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fewest {
    Counts(Counts<Option<u32>>),
    Unsolvable,
}

/// The length that results are compared with: the optimum, or else the best known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Par {
    Optimal(u32),
    /// The shortest that the solver or any player has found.
    BestKnown(u32),
}

impl Par {
    pub fn length(self) -> u32 {
        match self {
            Self::Optimal(length) | Self::BestKnown(length) => length,
        }
    }
}

/// How many games there have been on a layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plays {
    pub began: u32,
    pub finished: u32,
}

impl AddAssign for Plays {
    fn add_assign(&mut self, more: Self) {
        self.began = self.began.saturating_add(more.began);
        self.finished = self.finished.saturating_add(more.finished);
    }
}
