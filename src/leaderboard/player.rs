//! What the rankings hold of each player.

use std::collections::HashMap;

use crate::model::{Best, LevelKey, Measure, Name, PlayerId, RankingId};

pub type Players = HashMap<PlayerId, RankedPlayer>;

pub struct RankedPlayer {
    pub name: Name,
    pub is_named: bool,
    /// Whether the player is a pupil who is left out of the public rankings.
    pub is_hidden: bool,
    pub bests: Vec<(RankingId, Best)>,
}

impl RankedPlayer {
    pub fn best(&self, ranking: RankingId) -> Option<Best> {
        self.bests.iter().find(|(entered, _)| *entered == ranking).map(|&(_, best)| best)
    }

    /// Returns the player's best game by moves on each level.
    pub fn solves(&self) -> impl Iterator<Item = (LevelKey, Best)> + Clone {
        let by_moves = self.bests.iter().filter(|(ranking, _)| ranking.measure == Measure::Moves);
        by_moves.map(|&(ranking, best)| (ranking.level, best))
    }
}
