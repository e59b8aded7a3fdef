//! A session's own entry among the players who are online.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Presence;
use super::headway::Headway;
use super::mail::{Dismissal, Mail, WatchEnd};
use super::mailbox::Mailbox;
use super::online::{Location, OnlinePlayer};
use super::outbox::Relayed;
use super::roster::Roster;
use crate::catalog::Level;
use crate::clock::Timestamp;
use crate::model::{Account, Epoch, KeyHash, LevelKey, Name, PlayerId};
use crate::render::{GameRef, GameView};
use crate::sync::lock;

/// The most watchers of one player. Each move is posted to all of them, so this bounds its cost.
const MAX_WATCHERS: usize = 200;

/// How long to wait for a board from another server, and how often to check whether it has come.
const BOARD_WAIT: (Duration, Duration) = (Duration::from_secs(2), Duration::from_millis(10));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchError {
    NotHere,
    Yourself,
    Private,
    /// The watcher could still play this board for rank.
    Hidden,
    Crowded,
}

/// A session's entry among the players who are online. Dropping it takes the player offline.
pub struct PresenceHandle {
    presence: Presence,
    id: PlayerId,
    online: Arc<OnlinePlayer>,
    watched: Option<Arc<OnlinePlayer>>,
    cookie: Option<Arc<str>>,
}

impl Presence {
    pub fn enter(&self, account: &Account, address: IpAddr, game: GameView) -> PresenceHandle {
        let online = OnlinePlayer::new(None, account.clone(), address, Location::Here(game));
        let mut roster = lock(&self.0.roster);
        if roster.is_closed {
            online.mailbox.dismiss(Dismissal::Shutdown);
        }
        roster.players.insert(account, Arc::clone(&online));
        self.update_outbox(|waiting| waiting.changed.insert(account.id));
        PresenceHandle {
            presence: self.clone(),
            id: account.id,
            online,
            watched: None,
            cookie: None,
        }
    }

    /// Closes the connection that has `cookie`, at any server. If it is at this one, waits until it has queued
    /// its last write.
    pub async fn dismiss_cookie(&self, KeyHash(cookie): &KeyHash) {
        match self.dismiss_cookie_here(cookie) {
            Some(holder) => holder.gone.cancelled().await,
            None => self.relay(Relayed::DismissCookie(cookie.clone())),
        }
    }

    /// Closes the connection at this server that has the cookie with this hash, and returns its player.
    pub fn dismiss_cookie_here(&self, cookie: &str) -> Option<Arc<OnlinePlayer>> {
        let holder = lock(&self.0.roster).by_cookie.get(cookie).cloned();
        holder.inspect(|holder| holder.mailbox.dismiss(Dismissal::Left))
    }

    /// Returns the level that `watched` is playing, unless it is private. If they are at another server,
    /// this adds `watcher` to ask for their board, and waits for it.
    async fn level_of(
        &self,
        watched: &Arc<OnlinePlayer>,
        watcher: &Arc<Mailbox>,
    ) -> Option<Arc<Level>> {
        if watched.home.is_some() {
            lock(&watched.state).watchers.push(Arc::clone(watcher));
            let mut asked_for = lock(&self.0.watched_elsewhere);
            asked_for.retain(|other| !Arc::ptr_eq(other, watched));
            asked_for.push(Arc::clone(watched));
            self.update_outbox(|waiting| waiting.owes_interests = true);
        }
        let ((wait, pause), began) = (BOARD_WAIT, Instant::now());
        loop {
            let level = watched.public_board().map(|game| game.level);
            if level.is_some() || watched.summary().is_private || began.elapsed() > wait {
                return level;
            }
            sleep(pause).await;
        }
    }
}

impl PresenceHandle {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.online.mailbox
    }

    pub fn address(&self) -> IpAddr {
        self.online.address
    }

    /// Lists this session under `account`. If two sessions log in at the same moment, the later stays.
    pub fn assign(&mut self, account: &Account, epoch: Epoch) {
        let mut roster = lock(&self.presence.0.roster);
        self.unlist(&mut roster);
        let mut state = lock(&self.online.state);
        if state.account.id != account.id {
            state.headway = None;
        }
        state.account = account.clone();
        state.epoch = epoch;
        self.id = account.id;
        if let Some(earlier) = roster.players.insert(account, Arc::clone(&self.online)) {
            // A session at another server is dismissed when that server hears of this login.
            earlier.mailbox.dismiss(Dismissal::TakenOver);
        }
        self.presence.update_outbox(|waiting| waiting.changed.insert(self.id));
    }

    pub fn epoch(&self) -> Epoch {
        lock(&self.online.state).epoch
    }

    /// Takes over from any other connection with this cookie, and waits until that has gone.
    pub async fn claim_cookie(&mut self, cookie: &KeyHash) {
        if let Some(earlier) = self.hold_cookie(cookie) {
            earlier.mailbox.dismiss(Dismissal::TakenOver);
            earlier.gone.cancelled().await;
        }
    }

    /// Lists this connection as the one that has `cookie`, and returns the one that had it.
    pub fn hold_cookie(&mut self, KeyHash(cookie): &KeyHash) -> Option<Arc<OnlinePlayer>> {
        let cookie = Arc::clone(self.cookie.insert(Arc::from(&**cookie)));
        lock(&self.presence.0.roster).by_cookie.insert(cookie, Arc::clone(&self.online))
    }

    fn unlist(&self, roster: &mut Roster) {
        if roster.players.get(self.id).is_some_and(|listed| Arc::ptr_eq(listed, &self.online)) {
            roster.players.remove(self.id);
            roster.relist_remote(self.id);
            self.presence.update_outbox(|waiting| waiting.changed.insert(self.id));
        }
    }

    /// Shows the game to `who` and to watchers. This takes only the player's own lock.
    pub fn publish(&self, game: GameRef<'_>) {
        let mut state = lock(&self.online.state);
        let Location::Here(shown) = &mut state.location else { return };
        if !shown.follow(game) {
            return;
        }
        if !state.watchers.is_empty() {
            state.tell_watchers(Mail::BoardChanged(self.id));
        }
        if state.is_watched_elsewhere {
            self.presence.update_outbox(|waiting| waiting.boards.insert(self.id));
        }
        if !std::mem::replace(&mut state.has_moved, true) {
            self.presence.note_move(self.id);
        }
    }

    /// Updates the player's headway, which begins on `board` if they have none.
    pub fn follow_headway(
        &self,
        board: LevelKey,
        now: Timestamp,
        follow: impl FnOnce(&mut Headway),
    ) {
        let mut state = lock(&self.online.state);
        follow(state.headway.get_or_insert_with(|| Box::new(Headway::new(board, now))));
    }

    pub fn set_private(&self, is_private: bool) {
        lock(&self.online.state).set_private(is_private);
        self.presence.update_outbox(|waiting| waiting.changed.insert(self.id));
    }

    /// Starts watching the player called `typed`, if `may_see` allows their level, and returns their
    /// name and board. A refusal leaves any earlier watch as it was.
    pub async fn watch(
        &mut self,
        typed: &str,
        may_see: impl Fn(PlayerId, &Level) -> bool,
    ) -> Result<(Name, GameView), WatchError> {
        let circle = self.presence.0.store.clubs().circle(self.id);
        let watched =
            self.presence.online(typed).filter(|online| circle.has(online.summary().account.id));
        let watched = watched.ok_or(WatchError::NotHere)?;
        if Arc::ptr_eq(&watched, &self.online) {
            return Err(WatchError::Yourself);
        }
        // A dummy mailbox stands in for the watcher until we know that they may see the board.
        let stand_in = Arc::default();
        let level = self.presence.level_of(&watched, &stand_in).await;
        // Call `may_see` with no lock held, as it may lock the roster.
        let is_allowed =
            level.as_deref().is_some_and(|level| may_see(watched.summary().account.id, level));
        let mut state = lock(&watched.state);
        state.watchers.retain(|watcher| {
            ![self.mailbox(), &stand_in].iter().any(|own| Arc::ptr_eq(watcher, own))
        });
        if state.is_private {
            return Err(WatchError::Private);
        }
        let (level, game) = level.zip(state.game().cloned()).ok_or(WatchError::NotHere)?;
        if !is_allowed || !Arc::ptr_eq(&level, &game.level) {
            return Err(WatchError::Hidden);
        } else if state.watchers.len() >= MAX_WATCHERS {
            return Err(WatchError::Crowded);
        }
        state.watchers.push(Arc::clone(self.mailbox()));
        let shown = (state.account.name.clone(), game);
        drop(state);
        self.watched.take_if(|earlier| Arc::ptr_eq(earlier, &watched));
        self.unwatch();
        self.watched = Some(watched);
        Ok(shown)
    }

    /// Returns the current board of `player`, if this session is watching them and they allow it.
    pub fn watched_board(&self, player: PlayerId) -> Option<(Name, GameView)> {
        let state = lock(&self.watched.as_ref()?.state);
        let game = state.game().filter(|_| state.account.id == player && !state.is_private)?;
        Some((state.account.name.clone(), game.clone()))
    }

    /// Returns the player whom this session was watching, if they have gone and it has done nothing since.
    pub fn lost_sight_of(&self) -> Option<PlayerId> {
        let watched = self.watched.as_ref().filter(|watched| watched.gone.is_cancelled())?;
        Some(lock(&watched.state).account.id)
    }

    pub fn unwatch(&mut self) {
        if let Some(watched) = self.watched.take() {
            lock(&watched.state).watchers.retain(|watcher| !Arc::ptr_eq(watcher, self.mailbox()));
        }
    }
}

impl Drop for PresenceHandle {
    fn drop(&mut self) {
        let mut roster = lock(&self.presence.0.roster);
        self.unlist(&mut roster);
        if let Some(cookie) = &self.cookie
            && roster.by_cookie.get(cookie).is_some_and(|holder| Arc::ptr_eq(holder, &self.online))
        {
            roster.by_cookie.remove(cookie);
        }
        drop(roster);
        self.unwatch();
        self.online.depart(WatchEnd::Left);
    }
}
