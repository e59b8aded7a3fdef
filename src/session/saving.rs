//! Stores a player's games and preferences, periodically while they play and again when they leave.

use std::time::Duration;

use tracing::warn;

use super::activity::Activity;
use super::mode::Mode;
use super::player::Player;
use super::playthrough::Playthrough;
use super::services::Context;
use crate::model::{Lists, LoginKey, Name, Slot};
use crate::render::phrases;
use crate::store::intents::{Fenced, KeepGame, KeepGuest, KeepLists, KeepPreferences, Overwrite};
use crate::store::{Quota, Receipt, WriteError};

/// The autosave delay. Even with the writer's wait for a batch, a change is on disk within ten seconds.
const AUTOSAVE: Duration = Duration::from_secs(9);

impl Player {
    fn is_unstored(&self, play: &Playthrough) -> bool {
        self.stored.current != Some(play.revision())
    }

    /// Returns the player's mode, if its game has changed since it was stored.
    fn unstored_mode<'a>(&self, activity: &'a Activity) -> Option<&'a dyn Mode> {
        activity.mode().filter(|mode| {
            mode.has_dealt() && self.stored.of_mode != Some(activity.play.revision())
        })
    }

    /// Shows the current game to watchers and schedules an autosave. Call this after any change to it.
    pub fn publish(&mut self, cx: Context<'_>, activity: &mut Activity) {
        activity.play.apply_penalties(&self.fair_play, cx.now);
        activity.show(cx, self);
        self.schedule_autosave(cx, activity);
    }

    fn schedule_autosave(&mut self, cx: Context<'_>, activity: &Activity) {
        let mode = self.unstored_mode(activity);
        if (self.account.is_named || self.stored.has_rows)
            && (mode.is_some() || self.is_unstored(activity.own_game()))
        {
            let due = cx.now.steady + mode.and_then(Mode::autosave_delay).unwrap_or(AUTOSAVE);
            if self.stored.autosave.as_ref().is_none_or(|(set, _)| due < *set) {
                self.stored.autosave = Some((due, cx.services.clock.sleep_until(due)));
            }
        }
    }

    /// Queues the changed games for storing. Saving is put off while the database is failing, so that
    /// old states do not pile up in the queue.
    pub fn autosave(&mut self, cx: Context<'_>, activity: &Activity) {
        let (store, player, play) = (&cx.services.store, self.account.id, activity.own_game());
        let (quota, is_due) = (Quota::Player(player), self.is_unstored(play));
        if let Some(mode) = self.unstored_mode(activity)
            && store.trouble().is_none()
            && mode.autosave(cx, self, &activity.play).is_ok()
        {
            self.stored.of_mode = Some(activity.play.revision());
        }
        let mut keep = || {
            self.keep_parked(cx, quota, activity)?;
            let keep = self.keep_current(cx, play);
            store.submit_lazily(quota, self.fenced(keep))
        };
        if is_due && store.trouble().is_none() && keep().is_ok() {
            self.stored.note_current(play);
        }

        self.schedule_autosave(cx, activity);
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

    /// Builds the intent that stores `play` in `slot`, or empties the slot. The address is charged but
    /// never refused, as each player has only a few slots.
    fn keep_game(&mut self, cx: Context<'_>, slot: Slot, play: Option<&Playthrough>) -> KeepGame {
        // A client that reconnects by itself comes back to its win, to review or share it.
        let is_kept = |play: &&Playthrough| {
            play.is_keepable() || (self.reconnects_automatically() && !play.level.kind.is_dealt())
        };
        let game = play.filter(is_kept).map(|play| play.to_save(slot.clone(), cx.now));
        let growth =
            game.as_ref().map_or(0, |game| game.text.len().saturating_sub(self.stored.longest));
        // The game may end up in every slot that is in use, so each is charged for.
        cx.allowance().charge(growth * (1 + self.stored.parked.len()));
        self.stored.longest += growth;
        KeepGame { player: self.account.id, slot, game, overwrite: Overwrite::Anything }
    }

    fn keep_current(&mut self, cx: Context<'_>, play: &Playthrough) -> KeepGame {
        let overwrite =
            if self.is_unstored(play) { Overwrite::Anything } else { Overwrite::OnlyItself };
        KeepGame { overwrite, ..self.keep_game(cx, Slot::current(), Some(play)) }
    }

    fn keep_parked(
        &mut self,
        cx: Context<'_>,
        quota: Quota,
        activity: &Activity,
    ) -> Result<(), WriteError> {
        let games = activity.parked.games();
        let used = games.len().max(self.stored.parked.len());
        for (index, slot) in Slot::parked().enumerate().take(used) {
            if index == self.stored.parked.len() {
                self.stored.parked.push(None);
                cx.allowance().charge_row(self.stored.longest);
            }
            let revision = games.get(index).map(Playthrough::revision);
            if self.stored.parked[index] != revision {
                let keep = self.keep_game(cx, slot, games.get(index));
                cx.services.store.submit_lazily(quota, self.fenced(keep))?;
                self.stored.parked[index] = revision;
            }
        }
        Ok(())
    }

    /// Queues the player's choices and games on leaving an account. Returns the last write's receipt.
    pub fn store_on_leaving(
        &mut self,
        cx: Context<'_>,
        quota: Quota,
        activity: &Activity,
    ) -> Result<Receipt<Fenced<KeepGame>>, WriteError> {
        if self.stored.has_unstored_choices {
            self.keep_choices(cx, quota)?;
        }

        self.keep_parked(cx, quota, activity)?;
        let keep = self.keep_current(cx, activity.own_game());
        cx.services.store.submit(quota, self.fenced(keep))
    }

    /// Returns whether this is a guest with something to come back to, and whose address may store it.
    fn may_return(&mut self, cx: Context<'_>, activity: &Activity) -> bool {
        let has_games = activity.own_game().is_under_way()
            || activity.mode().is_some()
            || !activity.parked.games().is_empty();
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
            credential: self.credential.clone(),
            fair_play: self.fair_play.clone(),
            choices: std::mem::take(&mut self.stored.has_unstored_choices)
                .then(|| (self.preferences, self.lists.clone())),
            at: cx.now.wall,
        };
        let _ = cx.services.store.submit(Quota::Departures, self.fenced(guest));
    }

    /// Stores a guest as soon as they have done anything, if their client reconnects by itself. Such a
    /// client may be back before the old connection is known to be dead.
    pub fn keep_reconnecting_guest(&mut self, cx: Context<'_>) {
        if !self.account.is_named
            && !self.stored.has_rows
            && self.reconnects_automatically()
            && self.try_register(cx)
        {
            self.keep_guest(cx);
            self.stored.has_rows = true;
        }
    }

    /// Stores what outlives the connection, takes the player offline, and waits for the writes.
    pub async fn leave(mut self, cx: Context<'_>, activity: &Activity) {
        let store = &cx.services.store;
        if let Some(undo) = self.unseen_claim.take() {
            warn!(name = %self.account.name, "a new key could not be sent, so it is taken back");
            let _ = store.submit(Quota::Departures, *undo);
        }
        if (self.guest_login.is_some() || self.credential.is_some())
            && self.may_return(cx, activity)
        {
            self.keep_guest(cx);
        } else if !self.account.is_named {
            return;
        }
        let kept = self.store_on_leaving(cx, Quota::Departures, activity);
        // A login that waits for this session joins the queue behind those writes.
        drop(self);
        if let Ok(receipt) = kept {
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
