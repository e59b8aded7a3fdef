//! Taking a name, and logging in.

use std::sync::Arc;

use tracing::info;

use super::play::Play;
use super::{Answer, Body, Refusal, Session};
use crate::leaderboard::{Account, LeaderboardError, LoginKey, Name, NameKey, Stored};

impl Session {
    pub(super) async fn take_name(&mut self, typed: &str) -> Answer {
        let name: Name = Name::new(typed).map_err(Refusal::BadName)?;
        let Stored { value: key, is_durable } =
            match self.services.leaderboard.claim(self.account.id, name.clone()).await {
                Err(LeaderboardError::NameTaken) => return Err(Refusal::NameTaken(name)),
                claimed => claimed?,
            };
        info!(%name, "name taken");
        let was_named: bool = std::mem::replace(&mut self.account.is_named, true);
        self.account.name = name.clone();
        self.keep_spoilers().await;
        Ok(Body::Named { name, key, was_named, is_durable }.into())
    }

    pub(super) async fn login(&mut self, name: &str, key: &str) -> Answer {
        let account: Account = self
            .services
            .leaderboard
            .authenticate(NameKey::of(name), &LoginKey::typed(key))
            .await?;
        let (mut is_resumed, mut displaced) = (false, None);
        if account.id != self.account.id {
            self.keep_current().await;
            let was_named: bool = self.account.is_named;
            // The game in hand belongs to the name being left.
            if was_named {
                self.begin(Play::new(Arc::clone(&self.services.catalog.snapshot().default)));
            }
            self.seat.take_over(&account).await;
            if let Err(refusal) = self.inherit(&account).await {
                self.seat.take_over(&self.account).await;
                return Err(refusal);
            }
            self.account = account;
            self.keep_spoilers().await;
            (is_resumed, displaced) = self.resume(!was_named).await.unwrap_or_default();
        }
        info!(name = %self.account.name, "logged in");
        Ok(self.with_game(Body::LoggedIn {
            name: self.account.name.clone(),
            is_resumed,
            displaced,
        }))
    }

    /// Joins what this session has won, and the help it has had, to `account`'s.
    async fn inherit(&mut self, account: &Account) -> Result<(), Refusal> {
        self.services.leaderboard.adopt(account.id, self.account.id).await?;
        self.spoilers.absorb(
            self.services.store.spoilers(account.id).await?,
            self.account.is_named,
            self.now,
        );
        Ok(())
    }
}
