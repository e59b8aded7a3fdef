//! The services that all sessions share, and the context through which one command uses them.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tokio::sync::watch;

use super::limits::{Limits, RateLimits};
use super::refusal::Refusal;
use crate::analysis::Analysis;
use crate::calendar::Zone;
use crate::catalog::{Catalog, Level};
use crate::clock::{Clock, Now};
use crate::cluster::Cluster;
use crate::leaderboard::Leaderboard;
use crate::metrics::Metrics;
use crate::model::{
    Account, FairPlaySettings, GameKind, GameSummary, Lang, LevelKey, LevelKind, Title, spellings,
};
use crate::modes::Modes;
use crate::presence::{Mail, Mailbox, Presence};
use crate::store::{Allowance, Charged, Store, StoreError};
use crate::text::Plain;
use crate::throttle::AddressLimiter;

/// The state that all of a server's sessions share.
pub struct Services {
    pub clock: Arc<dyn Clock>,
    pub catalog: Catalog,
    pub analysis: Analysis,
    pub leaderboard: Leaderboard,
    pub presence: Presence,
    pub cluster: Cluster,
    pub modes: Modes,
    pub store: Store,
    pub rate_limits: RateLimits,
    pub limits: watch::Sender<Limits>,
    pub metrics: Metrics,
    /// Whether the server is about to stop, and a balancer should send it no more players.
    pub is_draining: AtomicBool,
    pub lang: Lang,
    /// The clock's zone, for those who need no reading of it.
    pub zone: Zone,
    /// How many days a guest's results are kept, or 0 for ever.
    pub guest_days: u32,
    pub fair_play: FairPlaySettings,
}

impl Services {
    /// Applies `limits` to the server, including the connections that are already open.
    pub fn set_limits(&self, limits: Limits) {
        self.rate_limits.set_rates(&limits);
        self.store.set_growth_rate(limits.storage());
        if *self.limits.borrow() != limits {
            self.limits.send_replace(limits);
            self.presence.broadcast_here(Mail::LimitsChanged, None);
        }
    }

    /// Returns the title of the level that a stored game is on, under the id that the level has now.
    pub fn title_of(&self, game: &GameSummary) -> Title {
        let kind = match (game.kind, game.board) {
            (GameKind::Dealt(dealer), _) => LevelKind::Dealt(dealer),
            (_, LevelKey::Daily(daily)) => LevelKind::Daily(daily),
            (GameKind::Listed, _) => LevelKind::Listed,
            _ => LevelKind::Practice,
        };
        let unnamed = || Title { id: game.layout.clone(), kind, name: None, name_zh: None };
        self.listed_level(game).map_or_else(unnamed, |level| level.title())
    }

    /// Returns the level that a stored game is on, if it is in the catalog.
    pub fn listed_level(&self, game: &GameSummary) -> Option<Arc<Level>> {
        let snapshot = self.catalog.snapshot();
        snapshot
            .with_key(game.board, game.layout.as_str())
            .filter(|_| game.kind == GameKind::Listed)
            .cloned()
    }

    /// Finds the player called `typed` among those who have a name or a result, or are online.
    pub async fn find_player(&self, typed: &str) -> Result<Option<Account>, StoreError> {
        let here = || self.presence.find(typed).map(|summary| summary.account);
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

/// The shared services, as one command from one address uses them.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub services: &'a Services,
    pub mailbox: &'a Arc<Mailbox>,
    pub address: IpAddr,
    /// When the line arrived.
    pub now: Now,
    /// Whether the player only asks what a command would cost. See [`Refusal::Quoted`].
    pub is_quoting: bool,
}

impl<'a> Context<'a> {
    pub fn new(services: &'a Services, mailbox: &'a Arc<Mailbox>, address: IpAddr) -> Self {
        Self { services, mailbox, address, now: services.clock.now(), is_quoting: false }
    }

    /// Returns a handle to the solver that queues its jobs under this address.
    pub fn analysis(self) -> Analysis {
        self.services.analysis.for_address(self.address)
    }

    fn is_trusted(self) -> bool {
        self.services.limits.borrow().trusts(self.address)
    }

    /// Counts one use against this address's rate limit, and returns whether it is allowed. A trusted
    /// address always is.
    pub fn try_spend(self, throttle: &AddressLimiter) -> bool {
        self.is_trusted() || throttle.allows(self.address, self.now.steady)
    }

    /// Returns this address's allowance for adding data to the database.
    pub fn allowance(self) -> Allowance {
        self.services.store.allowance((!self.is_trusted()).then_some(self.address), self.now.steady)
    }

    /// Refuses if this address has used up its storage allowance for now.
    pub fn require_storage(self) -> Result<(), Refusal> {
        self.allowance().has_room().then_some(()).ok_or(Refusal::TooMuchStored)
    }

    /// Wraps `intent` so that the rows which it adds count against this address.
    pub fn charged<I>(self, intent: I) -> Charged<I> {
        self.allowance().paying_for(intent)
    }

    /// Finds the player called `typed`, or refuses.
    pub async fn find_player(self, typed: &str) -> Result<Account, Refusal> {
        let found = self.services.find_player(typed).await?;
        found.ok_or_else(|| Refusal::NoSuchPlayer(Plain::quote(typed)))
    }

    /// Runs slow `work`, and cancels it if the session is dismissed. The work must not change the
    /// player's state.
    pub async fn unless_dismissed<T>(self, work: impl Future<Output = T>) -> Result<T, Refusal> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            () = self.mailbox.dismissed() => Err(Refusal::Interrupted),
        }
    }
}
