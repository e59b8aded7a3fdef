//! One session's place in the lobby.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::occupant::Sight;
use super::{Dismissal, GameRef, GameView, Lobby, Mailbox, Message, Occupant, Room, WatchEnd};
use crate::catalog::Level;
use crate::model::{Account, Credential, Epoch, Name, PlayerId};
use crate::sync::lock;

/// Each move is posted to every watcher, so this bounds what a move can cost.
const MAX_WATCHERS: usize = 200;
/// For a board to come from another server, and between looks at whether it has.
const BOARD_WAIT: (Duration, Duration) = (Duration::from_secs(2), Duration::from_millis(10));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchError {
    NotHere,
    Yourself,
    Private,
    /// A board that the watcher could still play for rank.
    Hidden,
    Crowded,
}

/// Given up when dropped.
pub struct Seat {
    lobby: Lobby,
    id: PlayerId,
    occupant: Arc<Occupant>,
    watched: Option<Arc<Occupant>>,
    cookie: Option<Arc<str>>,
}

impl Lobby {
    pub fn enter(&self, account: &Account, address: IpAddr, game: GameView) -> Seat {
        let occupant = Occupant::new(None, account.clone(), address, Sight::Here(game));
        let mut room = lock(&self.0.room);
        if room.is_closed {
            occupant.mailbox.dismiss(Dismissal::Shutdown);
        }
        room.seats.insert(account, Arc::clone(&occupant));
        self.relay(|waiting| waiting.seats.insert(account.id));
        Seat { lobby: self.clone(), id: account.id, occupant, watched: None, cookie: None }
    }

    /// For a player at another server, this has `watcher` ask for their board, and waits for that.
    async fn level_of(
        &self,
        watched: &Arc<Occupant>,
        watcher: &Arc<Mailbox>,
    ) -> Option<Arc<Level>> {
        if watched.home.is_some() {
            lock(&watched.presence).watchers.push(Arc::clone(watcher));
            let mut asked_for = lock(&self.0.watched_elsewhere);
            asked_for.retain(|other| !Arc::ptr_eq(other, watched));
            asked_for.push(Arc::clone(watched));
            self.relay(|waiting| waiting.owes_interests = true);
        }
        let ((wait, pause), began) = (BOARD_WAIT, Instant::now());
        loop {
            let level = watched.public_board().map(|game| game.level);
            if level.is_some() || watched.visitor().is_private || began.elapsed() > wait {
                return level;
            }
            sleep(pause).await;
        }
    }
}

impl Seat {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.occupant.mailbox
    }

    pub fn address(&self) -> IpAddr {
        self.occupant.address
    }

    /// Becomes `account`'s seat. Of two that log in at the same moment, the later stays.
    pub fn assign(&mut self, account: &Account, epoch: Epoch) {
        let mut room = lock(&self.lobby.0.room);
        self.vacate(&mut room);
        let mut presence = lock(&self.occupant.presence);
        presence.account = account.clone();
        presence.epoch = epoch;
        self.id = account.id;
        if let Some(earlier) = room.seats.insert(account, Arc::clone(&self.occupant)) {
            // One at another server is dismissed when that hears of this.
            earlier.mailbox.dismiss(Dismissal::TakenOver);
        }
        self.lobby.relay(|waiting| waiting.seats.insert(self.id));
    }

    pub fn epoch(&self) -> Epoch {
        lock(&self.occupant.presence).epoch
    }

    /// Takes over from any other connection with this cookie, and waits until that has gone.
    pub async fn claim_cookie(&mut self, Credential(cookie): &Credential) {
        let cookie = Arc::clone(self.cookie.insert(Arc::from(&**cookie)));
        let earlier = lock(&self.lobby.0.room).by_cookie.insert(cookie, Arc::clone(&self.occupant));
        if let Some(earlier) = earlier {
            earlier.mailbox.dismiss(Dismissal::TakenOver);
            earlier.gone.cancelled().await;
        }
    }

    fn vacate(&self, room: &mut Room) {
        if room.seats.get(self.id).is_some_and(|seated| Arc::ptr_eq(seated, &self.occupant)) {
            room.seats.remove(self.id);
            room.reseat(self.id);
            self.lobby.relay(|waiting| waiting.seats.insert(self.id));
        }
    }

    /// Shows the game to `who` and to watchers. This takes only the player's own lock.
    pub fn publish(&self, game: GameRef<'_>) {
        let mut presence = lock(&self.occupant.presence);
        let Sight::Here(shown) = &mut presence.sight else { return };
        if !shown.follow(game) {
            return;
        }
        if !presence.watchers.is_empty() {
            presence.tell_watchers(Message::BoardChanged(self.id));
        }
        if presence.is_watched_elsewhere {
            self.lobby.relay(|waiting| waiting.boards.insert(self.id));
        }
        if !std::mem::replace(&mut presence.has_moved, true) {
            self.lobby.note_move(self.id);
        }
    }

    pub fn set_private(&self, is_private: bool) {
        lock(&self.occupant.presence).set_private(is_private);
        self.lobby.relay(|waiting| waiting.seats.insert(self.id));
    }

    /// Follows a player's board, if `may_see` its level, and gives it as it stands. A refusal leaves
    /// any earlier watch as it was.
    pub async fn watch(
        &mut self,
        typed: &str,
        may_see: impl Fn(&Level) -> bool,
    ) -> Result<(Name, GameView), WatchError> {
        let watched = self.lobby.occupant(typed).ok_or(WatchError::NotHere)?;
        if Arc::ptr_eq(&watched, &self.occupant) {
            return Err(WatchError::Yourself);
        }
        // It stands in for the watcher until it is known what they would see.
        let stand_in = Arc::default();
        let level = self.lobby.level_of(&watched, &stand_in).await;
        // Asked with no lock held, as it may take the room's.
        let is_allowed = level.as_deref().is_some_and(may_see);
        let mut presence = lock(&watched.presence);
        presence.watchers.retain(|watcher| {
            ![self.mailbox(), &stand_in].iter().any(|own| Arc::ptr_eq(watcher, own))
        });
        if presence.is_private {
            return Err(WatchError::Private);
        }
        let (level, game) = level.zip(presence.game().cloned()).ok_or(WatchError::NotHere)?;
        if !is_allowed || !Arc::ptr_eq(&level, &game.level) {
            return Err(WatchError::Hidden);
        } else if presence.watchers.len() >= MAX_WATCHERS {
            return Err(WatchError::Crowded);
        }
        presence.watchers.push(Arc::clone(self.mailbox()));
        let shown = (presence.account.name.clone(), game);
        drop(presence);
        self.watched.take_if(|earlier| Arc::ptr_eq(earlier, &watched));
        self.unwatch();
        self.watched = Some(watched);
        Ok(shown)
    }

    /// The board of `player` as it now stands, if this seat is watching them and they allow it.
    pub fn watched_board(&self, player: PlayerId) -> Option<(Name, GameView)> {
        let presence = lock(&self.watched.as_ref()?.presence);
        let game =
            presence.game().filter(|_| presence.account.id == player && !presence.is_private)?;
        Some((presence.account.name.clone(), game.clone()))
    }

    pub fn unwatch(&mut self) {
        if let Some(watched) = self.watched.take() {
            lock(&watched.presence)
                .watchers
                .retain(|watcher| !Arc::ptr_eq(watcher, self.mailbox()));
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut room = lock(&self.lobby.0.room);
        self.vacate(&mut room);
        if let Some(cookie) = &self.cookie
            && room.by_cookie.get(cookie).is_some_and(|holder| Arc::ptr_eq(holder, &self.occupant))
        {
            room.by_cookie.remove(cookie);
        }
        drop(room);
        self.unwatch();
        self.occupant.depart(WatchEnd::Left);
    }
}
