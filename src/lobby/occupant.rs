//! What others can see of a player, who may be at this server or another.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::signal::Board;
use super::{GameView, Mailbox, Message, Notice, WatchEnd};
use crate::catalog::Snapshot;
use crate::model::{Account, Epoch, LevelKey, Mark, ServerId, Title};
use crate::puzzle::Metric;
use crate::sync::lock;

pub(super) struct Occupant {
    /// `None` is this server. Nobody reads the mailbox of a player at another.
    pub home: Option<ServerId>,
    pub mailbox: Arc<Mailbox>,
    pub address: IpAddr,
    pub presence: Mutex<Presence>,
    /// Cancelled once the session has queued its last write and gone. At another server, the write has
    /// been made too.
    pub gone: CancellationToken,
}

pub(super) struct Presence {
    pub account: Account,
    pub epoch: Epoch,
    pub sight: Sight,
    pub is_private: bool,
    pub watchers: Vec<Arc<Mailbox>>,
    pub is_watched_elsewhere: bool,
    /// Whether a move is waiting to be told to the other servers.
    pub has_moved: bool,
}

pub(super) enum Sight {
    Here(GameView),
    /// The board comes only while someone here is watching.
    Elsewhere(Box<Visitor>, Option<Box<GameView>>),
}

/// Someone who is connected. The address is for the admin alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visitor {
    pub account: Account,
    pub epoch: Epoch,
    pub address: IpAddr,
    pub level: Title,
    pub key: Option<LevelKey>,
    pub mark: Option<Mark>,
    pub moves: u32,
    pub is_solved: bool,
    pub is_private: bool,
}

impl Presence {
    pub fn game(&self) -> Option<&GameView> {
        match &self.sight {
            Sight::Here(game) => Some(game),
            Sight::Elsewhere(_, game) => game.as_deref(),
        }
    }

    pub fn tell_watchers(&self, message: Message) {
        let message = Arc::new(message);
        for watcher in &self.watchers {
            watcher.post(Arc::clone(&message));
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

impl Occupant {
    pub fn new(
        home: Option<ServerId>,
        account: Account,
        address: IpAddr,
        sight: Sight,
    ) -> Arc<Self> {
        let (epoch, is_private, watchers, is_watched_elsewhere, has_moved) = Default::default();
        let presence = Presence {
            account,
            epoch,
            sight,
            is_private,
            watchers,
            is_watched_elsewhere,
            has_moved,
        };
        Arc::new(Self {
            home,
            mailbox: Arc::default(),
            address,
            presence: presence.into(),
            gone: CancellationToken::new(),
        })
    }

    pub fn elsewhere(server: ServerId, visitor: Visitor) -> Arc<Self> {
        let sight = Sight::Elsewhere(Box::new(visitor.clone()), None);
        let occupant = Self::new(Some(server), visitor.account.clone(), visitor.address, sight);
        occupant.relist(visitor);
        occupant
    }

    pub fn visitor(&self) -> Visitor {
        let Presence { account, epoch, sight, is_private, .. } = &*lock(&self.presence);
        let GameView { level, counts, is_solved, .. } = match sight {
            Sight::Here(game) => game,
            Sight::Elsewhere(visitor, _) => return Visitor::clone(visitor),
        };
        Visitor {
            account: account.clone(),
            epoch: *epoch,
            address: self.address,
            level: level.title(),
            key: level.key(),
            mark: level.optimum.mark(Metric::Moves),
            moves: counts.moves,
            is_solved: *is_solved,
            is_private: *is_private,
        }
    }

    /// The same for the other servers, who then need to hear of the next move.
    pub fn report(&self) -> Visitor {
        lock(&self.presence).has_moved = false;
        self.visitor()
    }

    pub fn public_board(&self) -> Option<GameView> {
        let presence = lock(&self.presence);
        presence.game().filter(|_| !presence.is_private).cloned()
    }

    pub fn set_watched_elsewhere(&self, is_watched: bool) {
        lock(&self.presence).is_watched_elsewhere = is_watched;
    }

    /// Takes in what their own server says of them.
    pub fn relist(&self, visitor: Visitor) {
        let mut presence = lock(&self.presence);
        presence.account = visitor.account.clone();
        presence.epoch = visitor.epoch;
        presence.set_private(visitor.is_private);
        if let Sight::Elsewhere(listed, _) = &mut presence.sight {
            **listed = visitor;
        }
    }

    /// Takes in their board.
    pub fn show(&self, board: Board, snapshot: &Snapshot) {
        let mut presence = lock(&self.presence);
        let is_watched = !presence.watchers.is_empty();
        let Sight::Elsewhere(_, shown) = &mut presence.sight else { return };
        let game = is_watched
            .then(|| board.view(shown.as_ref().map(|game| &game.level), snapshot))
            .flatten();
        let is_news =
            shown.as_deref().zip(game.as_ref()).is_some_and(|(old, new)| !old.looks_like(new));
        *shown = game.map(Box::new);
        if is_news {
            presence.tell_watchers(Message::BoardChanged(presence.account.id));
        }
    }

    /// If not, their board is forgotten, as it will come no more.
    pub fn is_still_watched(&self) -> bool {
        let Presence { sight, watchers, .. } = &mut *lock(&self.presence);
        if let (Sight::Elsewhere(_, shown), []) = (sight, &watchers[..]) {
            *shown = None;
        }
        !watchers.is_empty()
    }

    pub fn depart(&self, reason: WatchEnd) {
        lock(&self.presence).end_watching(reason);
        self.gone.cancel();
    }
}
