//! What all sessions share.

use std::iter::once;

use super::{Lang, Limits, Throttles};
use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies};
use crate::leaderboard::{Account, Leaderboard, LeaderboardError, NameKey};
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::store::Store;
use crate::text;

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
    /// Someone who is here, or who has a name or a result. Big5 shows a simplified name in its
    /// traditional form, so that is tried too.
    pub async fn find_player(&self, typed: &str) -> Result<Option<Account>, LeaderboardError> {
        let simplified: String = typed.chars().map(text::simplified).collect();
        for name in
            once(typed).chain((simplified != typed).then_some(&*simplified)).map(NameKey::of)
        {
            let known = self.leaderboard.find(name.clone()).await?;
            if let Some(account) = known.or_else(|| Some(self.lobby.find(&name)?.account)) {
                return Ok(Some(account));
            }
        }
        Ok(None)
    }

    /// The key of the name that `typed` stands for.
    pub async fn name_key(&self, typed: &str) -> Result<NameKey, LeaderboardError> {
        let found = if typed.is_ascii() { None } else { self.find_player(typed).await? };
        Ok(found.map_or_else(|| NameKey::of(typed), |account| account.name.key()))
    }
}
