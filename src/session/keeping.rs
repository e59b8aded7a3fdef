//! Storing what outlives a connection: now and then for a name, and on leaving.

use std::task::{self, Poll, ready};
use std::time::{Duration, Instant};

use tracing::warn;

use super::activity::Activity;
use super::play::Playthrough;
use super::player::Player;
use super::{Context, GuestLogin};
use crate::clock::Sleep;
use crate::model::{LoginKey, Save, Slot};
use crate::store::intents::{
    CloseAttempt, Fenced, KeepAttempt, KeepGame, KeepGuest, KeepLists, KeepPreferences, Overwrite,
};
use crate::store::{Quota, Receipt, WriteError};

/// With the writer's wait for a batch, a change is on disk within ten seconds.
const AUTOSAVE: Duration = Duration::from_secs(9);
/// A race is too short for that.
const RACE_AUTOSAVE: Duration = Duration::from_secs(2);

/// What the database has of one account.
#[derive(Default)]
pub struct Stored {
    /// The revisions that need no storing, of the game in hand and in each slot aside.
    in_hand: Option<u64>,
    aside: Vec<Option<u64>>,
    raced: Option<u64>,
    /// The most that one of those games has taken in the database, which the address has paid for.
    longest: usize,
    /// Whether a preference or a list has changed since it was queued.
    has_unkept_choices: bool,
    /// Whether a guest has come back, and so has rows that may be kept up to date.
    pub is_returned: bool,
    /// Set only while the game has changed, so that an idle player is never woken.
    autosave: Option<(Instant, Sleep)>,
}

impl Stored {
    /// Notes that `play`, as it stands, is nothing new to the database.
    pub fn note_in_hand(&mut self, play: &Playthrough) {
        self.in_hand = Some(play.revision());
    }

    /// Notes a game that came from the database.
    pub fn note_paid(&mut self, game: &Save) {
        self.longest = self.longest.max(game.text.len());
    }

    /// Notes what the next slot aside holds.
    pub fn note_aside(&mut self, play: &Playthrough) {
        self.aside.push(Some(play.revision()));
    }

    pub fn poll_autosave(&mut self, task: &mut task::Context<'_>) -> Poll<()> {
        let Some((_, timer)) = &mut self.autosave else { return Poll::Pending };
        ready!(timer.as_mut().poll(task));
        self.autosave = None;
        Poll::Ready(())
    }
}

impl Player {
    fn is_unkept(&self, play: &Playthrough) -> bool {
        self.kept.in_hand != Some(play.revision())
    }

    fn unkept_race<'a>(&self, activity: &'a Activity) -> Option<&'a Playthrough> {
        activity.raced().filter(|play| self.kept.raced != Some(play.revision()))
    }

    pub fn schedule_autosave(&mut self, cx: Context<'_>, activity: &Activity) {
        let is_racing = self.unkept_race(activity).is_some();
        if (self.account.is_named || self.kept.is_returned)
            && (is_racing || self.is_unkept(activity.own_game()))
        {
            let due = cx.now.steady + if is_racing { RACE_AUTOSAVE } else { AUTOSAVE };
            if self.kept.autosave.as_ref().is_none_or(|(set, _)| due < *set) {
                self.kept.autosave = Some((due, cx.services.clock.sleep_until(due)));
            }
        }
    }

    /// While the disk is failing this is put off, so that old states do not pile up in the queue.
    pub fn autosave(&mut self, cx: Context<'_>, activity: &Activity) {
        let (store, player, play) = (&cx.services.store, self.account.id, activity.own_game());
        let (quota, is_due) = (Quota::Player(player), self.is_unkept(play));
        let mut keep = || {
            if let Some(attempt) = activity.attempt() {
                store.submit_lazily(
                    quota,
                    self.fenced(KeepAttempt { player, attempt, left_at: None }),
                )?;
            }
            self.keep_aside(cx, quota, activity)?;
            let keep = self.keep_in_hand(cx, play);
            store.submit_lazily(quota, self.fenced(keep))
        };
        if is_due && store.trouble().is_none() && keep().is_ok() {
            self.kept.note_in_hand(play);
        }
        if let Some((race, raced)) =
            activity.race().zip(self.unkept_race(activity)).filter(|_| store.trouble().is_none())
        {
            cx.services.lobby.keep_race_game(race, player, raced.game(), quota);
            self.kept.raced = Some(raced.revision());
        }
        self.schedule_autosave(cx, activity);
    }

    /// Stores a name's preferences and lists. What there is no room for now is queued on leaving.
    fn keep_choices(
        &mut self,
        cx: Context<'_>,
        quota: Quota,
    ) -> Result<Receipt<Fenced<KeepPreferences>>, WriteError> {
        let (store, id) = (&cx.services.store, self.account.id);
        let queued = store
            .submit_lazily(quota, self.fenced(KeepLists(id, self.lists.clone())))
            .and_then(|()| store.submit(quota, self.fenced(KeepPreferences(id, self.preferences))));
        self.kept.has_unkept_choices = queued.is_err();
        queued
    }

    /// Has a change of preference or list stored: a name's at once, and a guest's on leaving.
    pub fn note_choices(&mut self, cx: Context<'_>) -> Option<Receipt<Fenced<KeepPreferences>>> {
        self.kept.has_unkept_choices = true;
        self.account.is_named.then(|| self.keep_choices(cx, Quota::Player(self.account.id)).ok())?
    }

    /// If the disk is failing, the choices still hold for this session.
    pub async fn save_choices(&mut self, cx: Context<'_>) {
        if let Some(receipt) = self.note_choices(cx) {
            let _ = receipt.outcome().await;
        }
    }

    /// It is kept whatever the address has stored, as each player has only a few.
    fn keep_game(&mut self, cx: Context<'_>, slot: Slot, play: Option<&Playthrough>) -> KeepGame {
        // A client that reconnects by itself comes back to its win, to review or share it.
        let is_kept = |play: &&Playthrough| {
            play.is_keepable() || (self.reconnects_automatically() && !play.level.kind.is_dealt())
        };
        let game = play.filter(is_kept).map(|play| play.to_save(slot.clone(), cx.now));
        let growth =
            game.as_ref().map_or(0, |game| game.text.len().saturating_sub(self.kept.longest));
        // It may come to stand in each slot that is in use.
        cx.note_growth(growth * (1 + self.kept.aside.len()));
        self.kept.longest += growth;
        KeepGame { player: self.account.id, slot, game, overwrite: Overwrite::Anything }
    }

    fn keep_in_hand(&mut self, cx: Context<'_>, play: &Playthrough) -> KeepGame {
        let overwrite =
            if self.is_unkept(play) { Overwrite::Anything } else { Overwrite::OnlyItself };
        KeepGame { overwrite, ..self.keep_game(cx, Slot::in_hand(), Some(play)) }
    }

    fn keep_aside(
        &mut self,
        cx: Context<'_>,
        quota: Quota,
        activity: &Activity,
    ) -> Result<(), WriteError> {
        let games = activity.aside.games();
        let used = games.len().max(self.kept.aside.len());
        for (index, slot) in Slot::aside().enumerate().take(used) {
            if index == self.kept.aside.len() {
                self.kept.aside.push(None);
                cx.note_new_row(self.kept.longest);
            }
            let revision = games.get(index).map(Playthrough::revision);
            if self.kept.aside[index] != revision {
                let keep = self.keep_game(cx, slot, games.get(index));
                cx.services.store.submit_lazily(quota, self.fenced(keep))?;
                self.kept.aside[index] = revision;
            }
        }
        Ok(())
    }

    /// Queues what an account is owed on being left, and gives the last write's receipt.
    pub fn part(
        &mut self,
        cx: Context<'_>,
        quota: Quota,
        activity: &Activity,
    ) -> Result<Receipt<Fenced<KeepGame>>, WriteError> {
        let (store, player) = (&cx.services.store, self.account.id);
        if self.kept.has_unkept_choices {
            self.keep_choices(cx, quota)?;
        }
        if let Some(attempt) = activity.attempt() {
            store.submit(
                quota,
                self.fenced(KeepAttempt { player, attempt, left_at: Some(cx.now.wall) }),
            )?;
        }
        self.keep_aside(cx, quota, activity)?;
        let keep = self.keep_in_hand(cx, activity.own_game());
        store.submit(quota, self.fenced(keep))
    }

    /// Whether this is a guest with something to come back to, and room for it.
    fn may_return(&mut self, cx: Context<'_>, activity: &Activity) -> bool {
        let has_games = activity.own_game().is_under_way()
            || activity.race().is_some()
            || !activity.aside.games().is_empty();
        !self.account.is_named && (self.is_enrolled || has_games) && self.may_enrol(cx)
    }

    /// A guest's way back, which holds once they have left.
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
            choices: std::mem::take(&mut self.kept.has_unkept_choices)
                .then(|| (self.preferences, self.lists.clone())),
            at: cx.now.wall,
        };
        let _ = cx.services.store.submit(Quota::Departures, self.fenced(guest));
    }

    /// Stores a guest as soon as they have done anything, if their client reconnects by itself. It may be
    /// back before the old connection is known to be dead.
    pub fn keep_reconnecting_guest(&mut self, cx: Context<'_>) {
        if !self.account.is_named
            && !self.kept.is_returned
            && self.reconnects_automatically()
            && self.may_enrol(cx)
        {
            self.keep_guest(cx);
            self.kept.is_returned = true;
        }
    }

    pub async fn leave(mut self, cx: Context<'_>, activity: &Activity) {
        let (store, player, at) = (&cx.services.store, self.account.id, cx.now.wall);
        if let Some(undo) = self.unseen_claim.take() {
            warn!(name = %self.account.name, "a new key could not be sent, so it is taken back");
            let _ = store.submit(Quota::Departures, *undo);
        }
        if (self.guest_login.is_some() || self.credential.is_some())
            && self.may_return(cx, activity)
        {
            self.keep_guest(cx);
        } else if !self.account.is_named {
            // Nobody can come back to it, so its board need be guarded no longer.
            if let Some(attempt) = activity.attempt() {
                let close = CloseAttempt::given_up(player, attempt.id, at);
                let _ = store.submit(Quota::Departures, close);
            }
            return;
        }
        let kept = self.part(cx, Quota::Departures, activity);
        // A login that waits for this seat joins the queue behind those writes.
        drop(self);
        if let Ok(receipt) = kept {
            let _ = receipt.outcome_in_turn(store).await;
        }
    }
}
