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
}

/// Identifies a ranking. Each level has one for each metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RankingId {
    pub level: LevelKey,
    pub metric: Metric,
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
