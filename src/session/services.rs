//! The services that all sessions share, and the context through which one command uses them.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tokio::sync::watch;

use super::limits::{Limits, RateLimits};
use super::pressure::{Limit, Pressure};
use super::refusal::Refusal;
use crate::analysis::Analysis;
use crate::calendar::Zone;
use crate::catalog::{Catalog, Level};
use crate::clock::{Clock, Now};
use crate::cluster::Cluster;
use crate::leaderboard::{Leaderboard, Scope};
use crate::metrics::Metrics;
use crate::model::{
    Account, FairPlaySettings, GameKind, GameSummary, Lang, LevelKey, LevelKind, PlayerId, Title,
    spellings,
};
use crate::modes::Modes;
use crate::presence::{Mail, Mailbox, Presence};
use crate::store::{Allowance, Charged, Clubs, Store, StoreError};
use crate::text::Plain;
use crate::throttle::{AddressLimiter, Payer};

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
    pub pressure: Pressure,
    pub metrics: Metrics,
    /// Whether the server is about to stop, and a balancer should send it no more players.
    pub is_draining: AtomicBool,
    pub lang: Lang,
    /// Whether players may chat and send each other messages.
    pub has_chat: bool,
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
        let [player, address] = limits.storage();
        self.store.set_growth_rates(player, address);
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

/// The shared services, as one command from one player uses them.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub services: &'a Services,
    pub mailbox: &'a Arc<Mailbox>,
    pub address: IpAddr,
    /// Who asks. That decides which clubs, pupils and contests exist for the command, and who pays for it.
    pub player: PlayerId,
    /// When the line arrived.
    pub now: Now,
    /// Whether the player only asks what a command would cost. See [`Refusal::Quoted`].
    pub is_quoting: bool,
    /// Someone who is looking at another player's game. The contests of the clubs that they own hide nothing from them.
    pub supervisor: Option<PlayerId>,
}

impl<'a> Context<'a> {
    pub fn new(
        services: &'a Services,
        mailbox: &'a Arc<Mailbox>,
        address: IpAddr,
        player: PlayerId,
    ) -> Self {
        let now = services.clock.now();
        Self { services, mailbox, address, player, now, is_quoting: false, supervisor: None }
    }

    pub fn clubs(self) -> &'a Clubs {
        self.services.store.clubs()
    }

    /// Returns whose results the player is shown unless they ask otherwise: everyone's, or a hidden pupil's club's.
    pub fn scope(self) -> Scope {
        let club = self.clubs().confinement(self.player).and_then(|id| self.clubs().get(id));
        Scope { viewer: Some(self.player), club }
    }

    /// Tells the admin that the player has run into `limit`.
    pub fn note_limit(self, limit: Limit) {
        self.services.pressure.note(limit, self.address, self.now.steady);
    }

    /// Returns who is charged for the command. Nobody is at a trusted address.
    pub fn payer(self) -> Option<Payer> {
        (!self.is_trusted()).then_some(Payer { player: self.player.0, address: self.address })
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

    /// Counts this many new `players` against the address's limit, or refuses if it has been reached.
    pub fn admit_new_players(self, players: usize) -> Result<(), Refusal> {
        let (limiter, more) = (&self.services.rate_limits.new_players, players.saturating_sub(1));
        if !self.try_spend(limiter) {
            self.note_limit(Limit::NewPlayers);
            return Err(Refusal::TooManyPlayers);
        }
        limiter.spend(self.address, more.try_into().unwrap_or(u32::MAX), self.now.steady);
        Ok(())
    }

    /// Returns the player's allowance for adding data to the database.
    pub fn allowance(self) -> Allowance {
        self.services.store.allowance(self.payer(), self.now.steady)
    }

    /// Refuses if the player or their address has used up its storage allowance for now.
    pub fn require_storage(self) -> Result<(), Refusal> {
        self.allowance()
            .check()
            .inspect_err(|_| self.note_limit(Limit::Storage))
            .map_err(Refusal::TooMuchStored)
    }

    /// Wraps `intent` so that the rows which it adds count against the player's allowance.
    pub fn charged<I>(self, intent: I) -> Charged<I> {
        self.allowance().paying_for(intent)
    }

    /// Finds the player called `typed`, or refuses. Whoever is hidden from the asker is taken not to exist.
    pub async fn find_player(self, typed: &str) -> Result<Account, Refusal> {
        let found = self.services.find_player(typed).await?;
        let found = found.filter(|account| self.clubs().circle(self.player).has(account.id));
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
