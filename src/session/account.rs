//! Taking a name, returning to it and giving it up.

use std::sync::Arc;
use std::time::Duration;

use tracing::info;

use super::play::Play;
use super::{Answer, Body, Refusal, Reply, Session};
use crate::clock::Timestamp;
use crate::leaderboard::{Account, LeaderboardError, LoginKey, Name, Stored};
use crate::lobby::Dismissal;
use crate::store::{Change, Penalty};

/// The wait for each failed login once an address has had its share. A right key never waits.
const LOGIN_PENALTY: Duration = Duration::from_millis(1500);

impl Session {
    pub(super) async fn take_name(&mut self, typed: &str) -> Answer {
        let name = Name::new(typed).map_err(Refusal::BadName)?;
        self.may_enrol().then_some(()).ok_or(Refusal::TooManyPlayers)?;
        self.claim(name).await
    }

    pub(super) async fn replace_key(&mut self) -> Answer {
        self.named()?;
        self.claim(self.account.name.clone()).await
    }

    pub(super) fn named(&self) -> Result<(), Refusal> {
        self.account.is_named.then_some(()).ok_or(Refusal::NeedsName)
    }

    async fn claim(&mut self, name: Name) -> Answer {
        let Stored { value: key, is_durable } =
            match self.services.leaderboard.claim(self.account.id, name.clone()).await {
                Err(LeaderboardError::NameTaken) => return Err(Refusal::NameTaken(name)),
                claimed => claimed?,
            };
        info!(%name, "name taken");
        let was_named = std::mem::replace(&mut self.account.is_named, true);
        self.account.name = name.clone();
        self.seat.take_over(&self.account).await;
        self.keep_spoilers().await;
        self.keep_preferences().await;
        self.keep_ssh_key().await;
        Ok(Body::Named { name, key, was_named, is_durable, has_ssh_key: self.ssh_key.is_some() }
            .into())
    }

    pub(super) async fn login(&mut self, name: &str, key: &str) -> Answer {
        self.not_racing()?;
        let name = self.services.name_key(name).await?;
        let Some(account) =
            self.services.leaderboard.authenticate(name, &LoginKey::typed(key)).await?
        else {
            info!("failed login");
            if !self.is_allowed_by(&self.services.throttles.failed_logins) {
                tokio::time::sleep(LOGIN_PENALTY).await;
            }
            return Err(Refusal::BadLogin);
        };
        let reply = self.become_player(account, self.ssh_key.is_some()).await?;
        self.keep_ssh_key().await;
        Ok(reply)
    }

    /// Notes that the player came by SSH. If their verified `key` is known, it logs them in.
    pub async fn present_ssh_key(&mut self, key: Option<String>, now: Timestamp) -> Option<Reply> {
        self.now = now;
        self.is_over_ssh = true;
        self.ssh_key = key;
        let id = self.services.store.ssh_key_owner(self.ssh_key.as_ref()?).await.ok()??;
        let account = self.services.leaderboard.named_account(id).await.ok()??;
        let answer = self.become_player(account, false).await;
        if matches!(answer, Err(Refusal::Banned)) {
            self.mailbox().dismiss(Dismissal::Banned);
        }
        self.publish();
        Some(answer.unwrap_or_else(Reply::from))
    }

    async fn keep_ssh_key(&self) {
        if let Some(fingerprint) = self.ssh_key.clone() {
            // If the disk is failing, the login key still works.
            let _ = self.keep(Change::SshKey { player: self.account.id, fingerprint }).await;
        }
    }

    async fn become_player(&mut self, account: Account, ties_ssh_key: bool) -> Answer {
        if self.services.lobby.sanctions().applies(
            Penalty::Ban,
            Some(account.id),
            self.seat.address(),
        ) {
            return Err(Refusal::Banned);
        }
        let (mut is_resumed, mut displaced) = (false, None);
        if account.id != self.account.id {
            self.keep_current().await;
            let was_named = self.account.is_named;
            self.seat.take_over(&account).await;
            if let Err(refusal) = self.inherit(&account).await {
                self.seat.take_over(&self.account).await;
                return Err(refusal);
            }
            // The game in hand belongs to the name being left.
            if was_named {
                self.begin(Play::new(Arc::clone(&self.services.catalog.snapshot().default)));
            }
            self.account = account;
            self.keep_spoilers().await;
            // The login stands even if these cannot be read; the failure is logged.
            let _ = self.recall_preferences().await;
            (is_resumed, displaced) = self.resume(!was_named).await.unwrap_or_default();
            is_resumed |= self.rejoin();
        }
        info!(name = %self.account.name, "logged in");
        Ok(self.with_game(Body::LoggedIn {
            name: self.account.name.clone(),
            is_resumed,
            ties_ssh_key,
            race_left: self.race_left(),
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

    /// Asks first, and deletes the player if the very next line confirms it.
    pub(super) async fn forget(&mut self, is_confirmed: bool) -> Answer {
        self.not_racing()?;
        let name = self.account.name.clone();
        if !is_confirmed {
            self.is_asked_to_confirm = true;
            return Ok(Body::ConfirmForget(name).into());
        }
        let is_durable = self.services.leaderboard.forget(self.account.id).await?.is_durable;
        info!(%name, "forgotten");
        self.account = Account::guest();
        self.is_enrolled = false;
        self.seat.take_over(&self.account).await;
        Ok(Body::Forgotten { name, is_durable }.into())
    }
}
