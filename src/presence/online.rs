//! What others can see of a player, who may be at this server or another.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::headway::Headway;
use super::mail::{Mail, Notice, WatchEnd};
use super::mailbox::Mailbox;
use crate::catalog::Level;
use crate::model::{Account, Epoch, LevelKey, Par, ServerId, Title};
use crate::puzzle::Metric;
use crate::render::GameView;
use crate::sync::lock;

pub struct OnlinePlayer {
    /// The player's server, or `None` for this one. Nobody reads the mailbox of a player at another.
    pub home: Option<ServerId>,
    pub mailbox: Arc<Mailbox>,
    pub address: IpAddr,
    pub state: Mutex<PlayerState>,
    /// Cancelled once the session has queued its last write and gone. If the player was at another
    /// server, that write has also been stored.
    pub gone: CancellationToken,
}

pub struct PlayerState {
    pub account: Account,
    pub epoch: Epoch,
    pub location: Location,
    pub is_private: bool,
    pub watchers: Vec<Arc<Mailbox>>,
    pub is_watched_elsewhere: bool,
    /// Whether a move is waiting to be told to the other servers.
    pub has_moved: bool,
    /// Kept only for the members of clubs.
    pub headway: Option<Box<Headway>>,
}

pub enum Location {
    Here(GameView),
    /// The player is at another server, which sends their board only while someone here is watching.
    Elsewhere(Box<PlayerSummary>, Option<Box<GameView>>),
}

/// A summary of an online player. Only the admin may see the address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerSummary {
    pub account: Account,
    pub epoch: Epoch,
    pub address: IpAddr,
    pub level: Title,
    pub key: Option<LevelKey>,
    #[serde(rename = "mark")]
    pub par: Option<Par>,
    pub moves: u32,
    pub is_solved: bool,
    pub is_private: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headway: Option<Headway>,
}

impl PlayerState {
    pub fn game(&self) -> Option<&GameView> {
        match &self.location {
            Location::Here(game) => Some(game),
            Location::Elsewhere(_, game) => game.as_deref(),
        }
    }

    pub fn tell_watchers(&self, mail: Mail) {
        let mail = Arc::new(mail);
        for watcher in &self.watchers {
            watcher.post(Arc::clone(&mail));
        }
    }

    pub fn set_private(&mut self, is_private: bool) {
        self.is_private = is_private;
        if is_private {
            self.end_watching(WatchEnd::Hidden);
        }
    }

    fn end_watching(&mut self, reason: WatchEnd) {
        self.tell_watchers(Notice::WatchEnded { name: self.account.name.clone(), reason }.into());
        self.watchers.clear();
    }
}

impl OnlinePlayer {
    pub fn new(
        home: Option<ServerId>,
        account: Account,
        address: IpAddr,
        location: Location,
    ) -> Arc<Self> {
        let (epoch, is_private, watchers, is_watched_elsewhere, has_moved) = Default::default();
        let state = PlayerState {
            account,
            epoch,
            location,
            is_private,
            watchers,
            is_watched_elsewhere,
            has_moved,
            headway: None,
        };
        Arc::new(Self {
            home,
            mailbox: Arc::default(),
            address,
            state: state.into(),
            gone: CancellationToken::new(),
        })
    }

    pub fn elsewhere(server: ServerId, summary: PlayerSummary) -> Arc<Self> {
        let location = Location::Elsewhere(Box::new(summary.clone()), None);
        let online = Self::new(Some(server), summary.account.clone(), summary.address, location);
        online.relist(summary);
        online
    }

    pub fn summary(&self) -> PlayerSummary {
        let PlayerState { account, epoch, location, is_private, headway, .. } = &*lock(&self.state);
        let GameView { level, counts, is_solved, .. } = match location {
            Location::Here(game) => game,
            Location::Elsewhere(summary, _) => return PlayerSummary::clone(summary),
        };
        PlayerSummary {
            account: account.clone(),
            epoch: *epoch,
            address: self.address,
            level: level.title(),
            key: level.key(),
            par: level.optimum.par(Metric::Moves),
            moves: counts.moves,
            is_solved: *is_solved,
            is_private: *is_private,
            headway: headway.as_deref().copied(),
        }
    }

    /// Returns the summary to send to the other servers, and clears `has_moved`.
    pub fn report(&self) -> PlayerSummary {
        lock(&self.state).has_moved = false;
        self.summary()
    }

    pub fn public_board(&self) -> Option<GameView> {
        let state = lock(&self.state);
        state.game().filter(|_| !state.is_private).cloned()
    }

    pub fn set_watched_elsewhere(&self, is_watched: bool) {
        lock(&self.state).is_watched_elsewhere = is_watched;
    }

    /// Updates a player at another server from the summary that it has sent.
    pub fn relist(&self, summary: PlayerSummary) {
        let mut state = lock(&self.state);
        state.account = summary.account.clone();
        state.epoch = summary.epoch;
        state.set_private(summary.is_private);
        if let Location::Elsewhere(listed, _) = &mut state.location {
            **listed = summary;
        }
    }

    /// Updates the board of a player at another server. `read_board` is passed the level shown so far.
    pub fn show(&self, read_board: impl FnOnce(Option<&Arc<Level>>) -> Option<GameView>) {
        let mut state = lock(&self.state);
        let is_watched = !state.watchers.is_empty();
        let Location::Elsewhere(_, shown) = &mut state.location else { return };
        let game = is_watched.then(|| read_board(shown.as_ref().map(|game| &game.level))).flatten();
        let is_news =
            shown.as_deref().zip(game.as_ref()).is_some_and(|(old, new)| !old.looks_like(new));
        *shown = game.map(Box::new);
        if is_news {
            state.tell_watchers(Mail::BoardChanged(state.account.id));
        }
    }

    /// Returns whether the player has watchers. If not, a remote player's board is forgotten, as no more
    /// updates will come.
    pub fn is_still_watched(&self) -> bool {
        let PlayerState { location, watchers, .. } = &mut *lock(&self.state);
        if let (Location::Elsewhere(_, shown), []) = (location, &watchers[..]) {
            *shown = None;
        }
        !watchers.is_empty()
    }

    pub fn depart(&self, reason: WatchEnd) {
        lock(&self.state).end_watching(reason);
        self.gone.cancel();
    }
}
