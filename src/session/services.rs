//! What all sessions share, and what one command is given of it.

use std::sync::Arc;

use super::{Limits, Refusal, Throttles};
use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies};
use crate::clock::{Clock, Now};
use crate::leaderboard::Leaderboard;
use crate::lobby::{Lobby, Mailbox};
use crate::metrics::Metrics;
use crate::model::{Account, Lang, spellings};
use crate::store::{Store, StoreError};

pub struct Services {
    pub clock: Arc<dyn Clock>,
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
    /// Someone who has a name or a result, or who is here.
    pub async fn find_player(&self, typed: &str) -> Result<Option<Account>, StoreError> {
        let here = || self.lobby.find(typed).map(|visitor| visitor.account);
        for spelling in spellings(typed) {
            match self.store.player_called(&spelling).await {
                Ok(None) => {}
                Ok(found) => return Ok(found),
                Err(cause) => return here().map(Some).ok_or(cause),
            }
        }
        Ok(here())
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub services: &'a Services,
    pub mailbox: &'a Arc<Mailbox>,
    /// When the line arrived.
    pub now: Now,
}

impl<'a> Context<'a> {
    pub fn new(services: &'a Services, mailbox: &'a Arc<Mailbox>) -> Self {
        Self { services, mailbox, now: services.clock.now() }
    }

    /// Runs slow `work` that changes nothing of the player's, and drops it if they are sent away.
    pub async fn unless_dismissed<T>(self, work: impl Future<Output = T>) -> Result<T, Refusal> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            () = self.mailbox.dismissed() => Err(Refusal::Interrupted),
        }
    }
}
