//! Stores a player's games and preferences.
//!
//! A game is queued when the player leaves it, a few seconds after a move, and when they disconnect. Most
//! replies wait for none of that. [`Player::must_store_now`] lists the exceptions.

use std::time::Duration;

use tracing::warn;

use super::activity::Activity;
use super::mode::Mode;
use super::player::Player;
use super::services::Context;
use crate::model::{Lists, LoginKey, Name};
use crate::render::phrases;
use crate::store::intents::{
    Fenced, KeepGame, KeepGuest, KeepLists, KeepPreferences, NoteMemberVisit, PruneGames,
};
use crate::store::{Quota, Receipt, Turnout, WriteError};

/// The autosave delay. Even with the writer's wait for a batch, a change is on disk within ten seconds.
const AUTOSAVE: Duration = Duration::from_secs(9);

/// Whether anyone waits for a write.
#[derive(Clone, Copy)]
enum Haste {
    Lazy,
    Prompt,
}

impl Player {
    /// Shows the current game to watchers, and sees that the player's games get stored. Call this after any
    /// change to them.
    pub fn publish(&mut self, cx: Context<'_>, activity: &mut Activity) {
        activity.play.apply_penalties(&self.fair_play, cx.now);
        activity.show(cx, self);
        self.count_in_turnout(cx, activity);
        if self.can_log_in_again() {
            let _ = self.queue_games(cx, activity, Quota::Games(self.account.id), Haste::Lazy);
            self.schedule_autosave(cx, activity);
        }
    }

    /// Counts the player in today's turnout, once, if they have a game with moves in it.
    fn count_in_turnout(&mut self, cx: Context<'_>, activity: &Activity) {
        if cx.now.wall >= self.counted_until && activity.play.counts().moves > 0 {
            let today = cx.now.day();
            self.counted_until = cx.now.zone.end_of(today);
            cx.services.store.note_turnout(today, Turnout { players: 1, wins: 0 });
        }
    }

    fn schedule_autosave(&mut self, cx: Context<'_>, activity: &Activity) {
        if activity.play.row.is_stale || !activity.recorder.is_empty() {
            let delay =
                activity.mode().filter(|mode| mode.has_dealt()).and_then(Mode::autosave_delay);
            let due = cx.now.steady + delay.unwrap_or(AUTOSAVE);
            if self.stored.autosave.as_ref().is_none_or(|(set, _)| due < *set) {
                self.stored.autosave = Some((due, cx.services.clock.sleep_until(due)));
            }
        }
    }

    /// Queues the current game if it has changed. That is put off while the database is failing, so that old
    /// states do not pile up in the queue.
    pub fn autosave(&mut self, cx: Context<'_>, activity: &mut Activity) {
        if cx.services.store.trouble().is_none() {
            self.record(cx, activity);
        }
        self.publish(cx, activity);
    }

    fn record(&self, cx: Context<'_>, activity: &mut Activity) {
        if let Some(mode) = activity.mode().filter(|_| activity.play.row.is_stale) {
            mode.autosave(cx, self);
        }
        activity.record(cx.now);
    }

    /// Returns whether the reply to a line must wait until the player's games are on disk. It must:
    ///
    /// - after a move that counts even if it is taken back, or a crash would forgive it;
    /// - after a win in free play, as it has been announced;
    /// - when a client that reconnects by itself has opened a game, so that it can send its moves again;
    /// - when games are being played faster than they are stored.
    pub fn must_store_now(&self, cx: Context<'_>, activity: &Activity) -> bool {
        let play = &activity.play;
        let is_urgent = || match play.level.kind {
            kind if kind.counts_every_move() => true,
            kind if kind.is_dealt() => false,
            _ => {
                play.game().is_solved()
                    || (self.reconnects_automatically() && !play.row.is_shown_open)
            }
        };
        let is_behind = activity.recorder.is_full() && cx.allowance().has_room();
        (is_behind || (play.row.is_stale && self.can_log_in_again() && is_urgent()))
            && cx.services.store.trouble().is_none()
    }

    /// Stores all of the player's games, and waits until they are on disk.
    pub async fn store_games(
        &mut self,
        cx: Context<'_>,
        activity: &mut Activity,
    ) -> Result<(), WriteError> {
        let (store, quota) = (&cx.services.store, Quota::Games(self.account.id));
        // A guest who has only looked at levels is not worth a row.
        if self.can_log_in_again() || activity.play.has_been_played() {
            self.record(cx, activity);
        }
        let mut queued = self.queue_games(cx, activity, quota, Haste::Prompt);
        if let Err(WriteError::Full) = queued {
            store.flush().await?;
            queued = self.queue_games(cx, activity, quota, Haste::Prompt);
        }
        match queued? {
            Some(last) => last.outcome().await.map(drop),
            None => store.flush_quota(quota).await,
        }
    }

    /// Queues the rows that wait. Returns the last one's receipt, if there was one and it is `Prompt`.
    fn queue_games(
        &mut self,
        cx: Context<'_>,
        activity: &mut Activity,
        quota: Quota,
        haste: Haste,
    ) -> Result<Option<Receipt<Fenced<KeepGame>>>, WriteError> {
        let (store, player, recorder) =
            (&cx.services.store, self.account.id, &mut activity.recorder);
        if recorder.take_pruning() {
            store.submit_lazily(Quota::Trivia, PruneGames(player)).ok();
        }
        if recorder.is_empty() || !self.has_row(cx) {
            return Ok(None);
        }
        // During a shutdown there is no limit, so that no game is lost.
        let (allowance, mut last) =
            ((!cx.services.presence.is_closing()).then(|| cx.allowance()), None);
        recorder.drain(allowance.as_ref(), activity.play.id, |game| {
            let keep = self.fenced(KeepGame { player, game });
            match haste {
                Haste::Lazy => store.submit_lazily(quota, keep),
                Haste::Prompt => store.submit(quota, keep).map(|receipt| last = Some(receipt)),
            }
        })?;
        Ok(last)
    }

    /// Waits for any help record that is in the write queue, as it flags stored games as assisted.
    pub async fn wait_for_help_records(&self, cx: Context<'_>) -> Result<(), WriteError> {
        cx.services.store.flush_quota(Quota::Player(self.account.id)).await
    }

    /// Queues the current game ahead of a write that ends it, if the player could come back to it.
    pub fn queue_current_game(&mut self, cx: Context<'_>, activity: &mut Activity) {
        activity.record(cx.now);
        self.publish(cx, activity);
    }

    /// Queues a named player's preferences and lists. If the queue is full, they are retried on leaving.
    fn keep_choices(
        &mut self,
        cx: Context<'_>,
        quota: Quota,
    ) -> Result<Receipt<Fenced<KeepPreferences>>, WriteError> {
        let (store, id) = (&cx.services.store, self.account.id);
        let queued = store
            .submit_lazily(quota, self.fenced(KeepLists(id, self.lists.clone())))
            .and_then(|()| store.submit(quota, self.fenced(KeepPreferences(id, self.preferences))));
        self.stored.has_unstored_choices = queued.is_err();
        queued
    }

    /// Notes a change to a preference or list. A named player's is queued at once, and the receipt
    /// returned. A guest's is stored when they leave.
    pub fn note_choices(&mut self, cx: Context<'_>) -> Option<Receipt<Fenced<KeepPreferences>>> {
        self.stored.has_unstored_choices = true;
        self.account.is_named.then(|| self.keep_choices(cx, Quota::Player(self.account.id)).ok())?
    }

    /// Notes a change to a preference or list, and waits for any write. If that fails, the change still
    /// holds for this session.
    pub async fn save_choices(&mut self, cx: Context<'_>) {
        if let Some(receipt) = self.note_choices(cx) {
            let _ = receipt.outcome().await;
        }
    }

    /// Stores the player's lists after an entry has been added to one.
    pub async fn save_longer_lists(&mut self, cx: Context<'_>) {
        cx.allowance().charge(Lists::ENTRY_BYTES);
        self.save_choices(cx).await;
    }

    /// Queues the player's choices and games on leaving an account.
    pub fn store_on_leaving(
        &mut self,
        cx: Context<'_>,
        activity: &mut Activity,
    ) -> Result<(), WriteError> {
        self.note_visit_to_clubs(cx);
        if self.account.is_named && self.stored.has_unstored_choices {
            self.keep_choices(cx, Quota::Departures)?;
        }
        self.count_in_turnout(cx, activity);
        // The game's clock has gone on, even if nothing else has.
        activity.play.row.is_stale |= activity.play.is_under_way();
        if self.can_log_in_again() || activity.play.has_been_played() {
            activity.record(cx.now);
        }
        self.queue_games(cx, activity, Quota::Departures, Haste::Lazy).map(drop)
    }

    /// Notes for the rosters of the player's clubs that they are here.
    pub fn note_visit_to_clubs(&self, cx: Context<'_>) {
        if cx.clubs().is_in_any(self.account.id) {
            let visit = NoteMemberVisit(self.account.id, cx.now.wall);
            let _ = cx.services.store.submit_lazily(Quota::Trivia, visit);
        }
    }

    /// Returns whether this is a guest with something to come back to, and whose address may store it.
    fn may_return(&mut self, cx: Context<'_>, activity: &Activity) -> bool {
        let has_games = activity.own_game().counts().moves > 0
            || activity.mode().is_some()
            || !activity.parked.is_empty()
            || !activity.recorder.is_empty();
        !self.account.is_named && (self.is_registered || has_games) && self.try_register(cx)
    }

    /// Returns the login by which a guest can come back once they have left, if they qualify for one.
    pub fn issue_guest_login(
        &mut self,
        cx: Context<'_>,
        activity: &Activity,
    ) -> Option<GuestLogin> {
        if !self.may_return(cx, activity) {
            return None;
        } else if self.credential.is_none() {
            self.guest_login.get_or_insert_with(LoginKey::random);
        }
        Some(GuestLogin {
            name: self.account.name.clone(),
            key: self.guest_login.clone(),
            days: cx.services.guest_days,
            is_in_doubt: cx.services.store.trouble().is_some(),
        })
    }

    fn keep_guest(&mut self, cx: Context<'_>) {
        let guest = KeepGuest {
            player: self.account.id,
            key: self.guest_login.as_ref().map(LoginKey::hash),
            // A cookie is tied only once, so that one which has been revoked or replaced stays so.
            credential: self
                .credential
                .clone()
                .filter(|credential| credential.is_ssh_key() || !self.stored.has_rows),
            fair_play: self.fair_play.clone(),
            choices: std::mem::take(&mut self.stored.has_unstored_choices)
                .then(|| (self.preferences, self.lists.clone())),
            at: cx.now.wall,
        };
        let _ = cx.services.store.submit(Quota::Departures, self.fenced(guest));
        self.stored.has_rows = true;
    }

    /// Returns whether the player has a row, after giving a guest one if their address may add it.
    fn has_row(&mut self, cx: Context<'_>) -> bool {
        if !self.account.is_named && !self.stored.has_rows && self.try_register(cx) {
            self.keep_guest(cx);
        }
        self.account.is_named || self.stored.has_rows
    }

    /// Stores a guest as soon as they have done anything, if their client reconnects by itself. Such a
    /// client may be back before the old connection is known to be dead.
    pub fn keep_reconnecting_guest(&mut self, cx: Context<'_>) {
        if self.reconnects_automatically() {
            self.has_row(cx);
        }
    }

    /// Suspends the player's mode, and queues all that they can come back to.
    pub fn sign_off(&mut self, cx: Context<'_>, activity: &mut Activity) {
        let is_kept_guest = (self.guest_login.is_some() || self.credential.is_some())
            && self.may_return(cx, activity);
        if is_kept_guest {
            self.keep_guest(cx);
        }
        if let Some(mode) = activity.take_mode() {
            mode.suspend(cx, self, activity);
        }
        if is_kept_guest || self.account.is_named {
            let _ = self.store_on_leaving(cx, activity);
        }
    }

    /// Stores what outlives the connection, takes the player offline, and waits for the writes.
    pub async fn leave(mut self, cx: Context<'_>, activity: &mut Activity) {
        let store = &cx.services.store;
        if let Some(undo) = self.unseen_claim.take() {
            warn!(name = %self.account.name, "a new key could not be sent, so it is taken back");
            let _ = store.submit(Quota::Departures, *undo);
        }
        self.sign_off(cx, activity);
        let barrier = self.can_log_in_again().then(|| store.barrier(self.account.id));
        // A login that waits for this session joins the queue behind those writes.
        drop(self);
        if let Some(Ok(receipt)) = barrier {
            let _ = receipt.outcome_in_turn(store).await;
        }
    }
}

/// What a departing guest needs in order to come back to their games and results.
#[derive(Debug)]
pub struct GuestLogin {
    pub name: Name,
    /// The key to log in with, or `None` if their SSH key or browser cookie identifies them.
    pub key: Option<LoginKey>,
    /// How many days the login lasts, or 0 for ever.
    pub days: u32,
    /// Whether the database is failing, so that the login may not get stored.
    pub is_in_doubt: bool,
}

impl GuestLogin {
    /// Returns the `login` line to type, or `None` if the player comes back by their SSH key or cookie.
    pub fn line(&self) -> Option<String> {
        self.key.as_ref().map(|key| phrases::login_line(&self.name, key))
    }
}
