//! A player's best games.

use serde::{Deserialize, Serialize};

use super::{LevelKey, PlayerId};
use crate::clock::Timestamp;
use crate::puzzle::{Counts, Metric};

/// A finished game, without its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    pub counts: Counts,
    pub millis: i64,
    pub at: Timestamp,
}

/// Each level is ranked in each count.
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
