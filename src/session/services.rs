//! What all sessions share.

use super::{Lang, Limits, Throttles};
use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies};
use crate::leaderboard::{Account, Leaderboard, LeaderboardError, NameKey};
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::store::Store;

pub struct Services {
    pub catalog: Catalog,
    pub dailies: Dailies,
    pub analysis: Analysis,
    pub leaderboard: Leaderboard,
    pub lobby: Lobby,
    pub store: Store,
    pub throttles: Throttles,
    pub limits: Limits,
    pub metrics: Metrics,
    pub lang: Lang,
    /// How long a guest's result stands, or 0 for ever.
    pub guest_days: u32,
}

impl Services {
    /// Someone who is here, or who has a name or a result.
    pub async fn find_player(&self, typed: &str) -> Result<Option<Account>, LeaderboardError> {
        let name: NameKey = NameKey::of(typed);
        let known: Option<Account> = self.leaderboard.find(name.clone()).await?;
        Ok(known.or_else(|| self.lobby.find(&name).map(|visitor| visitor.account)))
    }
}
