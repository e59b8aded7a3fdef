//! What all sessions share, and what one command is given of it.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tokio::sync::watch;

use super::player::Player;
use super::{Limits, RateLimits, Refusal};
use crate::analysis::Analysis;
use crate::catalog::{Catalog, Contests, Dailies};
use crate::clock::{Clock, Now, Timestamp};
use crate::leaderboard::{Leaderboard, Stopped};
use crate::lobby::{Mail, Mailbox, Notice, Presence};
use crate::metrics::Metrics;
use crate::model::{Account, Contest, FairPlaySettings, Lang, Phase, SprintSettings, spellings};
use crate::store::{Store, StoreError};
use crate::throttle::AddressLimiter;

/// What a row and its index entries take in the database, beside any long text.
const ROW_BYTES: usize = 200;

pub struct Services {
    pub clock: Arc<dyn Clock>,
    pub catalog: Catalog,
    pub contests: Contests,
    pub dailies: Arc<Dailies>,
    pub analysis: Analysis,
    pub leaderboard: Leaderboard,
    pub lobby: Presence,
    pub store: Store,
    pub rate_limits: RateLimits,
    pub limits: watch::Sender<Limits>,
    pub metrics: Metrics,
    /// Whether the server is about to stop, and a balancer should send it no more players.
    pub is_draining: AtomicBool,
    pub lang: Lang,
    /// How long a guest's result stands, or 0 for ever.
    pub guest_days: u32,
    pub sprint: SprintSettings,
    pub fair_play: FairPlaySettings,
}

impl Services {
    /// Puts `limits` in force, for those who are connected too.
    pub fn set_limits(&self, limits: Limits) {
        self.rate_limits.follow(&limits);
        if *self.limits.borrow() != limits {
            self.limits.send_replace(limits);
            self.lobby.broadcast_here(Mail::LimitsChanged, None);
        }
    }

    /// How a contest stands, with its winners if it is over.
    pub async fn contest_notice(
        &self,
        contest: &Contest,
        now: Timestamp,
    ) -> Result<Notice, Stopped> {
        const PODIUM: usize = 3;
        let (summary, mut winners) = (contest.summary(now), Vec::new());
        if summary.phase == Phase::Over {
            winners = self.leaderboard.top_contest(contest.serial, 1, None).await?.rows;
            winners.retain(|row| row.rank <= PODIUM);
        }
        Ok(Notice::Contest(Box::new(summary), winners))
    }

    /// Someone who has a name or a result, or who is here.
    pub async fn find_player(&self, typed: &str) -> Result<Option<Account>, StoreError> {
        let here = || self.lobby.find(typed).map(|summary| summary.account);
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
    pub address: IpAddr,
    /// When the line arrived.
    pub now: Now,
}

impl<'a> Context<'a> {
    pub fn new(services: &'a Services, mailbox: &'a Arc<Mailbox>, player: &Player) -> Self {
        Self { services, mailbox, address: player.presence.address(), now: services.clock.now() }
    }

    /// The solver, through this address's queues.
    pub fn analysis(self) -> Analysis {
        self.services.analysis.for_address(self.address)
    }

    fn is_trusted(self) -> bool {
        self.services.limits.borrow().trusts(self.address)
    }

    /// Spends one of the address's turns.
    pub fn is_allowed_by(self, throttle: &AddressLimiter) -> bool {
        self.is_trusted() || throttle.allows(self.address, self.now.steady)
    }

    /// Whether the address may still make the database grow.
    pub fn may_store(self) -> bool {
        self.is_trusted()
            || !self.services.rate_limits.stored_bytes.is_overdrawn(self.address, self.now.steady)
    }

    /// Counts a new row, with `bytes` of text, against the address.
    pub fn note_new_row(self, bytes: usize) {
        self.note_growth(ROW_BYTES + bytes);
    }

    pub fn note_growth(self, bytes: usize) {
        if !self.is_trusted() {
            let bytes = bytes.try_into().unwrap_or(u32::MAX);
            self.services.rate_limits.stored_bytes.spend(self.address, bytes, self.now.steady);
        }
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
