//! Who is playing: their name, their seat, their marks and what their address may do.

use std::net::IpAddr;
use std::task::{self, Poll, ready};
use std::time::Duration;

use tracing::warn;

use super::play::Play;
use super::{Context, GameReply, Refusal, Reply, Services};
use crate::clock::Sleep;
use crate::lobby::{GameView, Seat};
use crate::model::{
    Account, Credential, FairPlay, KeyHash, LevelKey, Penalty, PlayerId, Preferences, Slot,
};
use crate::store::intents::{KeepGame, KeepPreferences, Overwrite, UndoClaim};
use crate::store::{Receipt, Share, WriteError};
use crate::throttle::{Meter, Rate};

const CHAT: Rate = Rate { interval: Duration::from_secs(2), burst: 5 };
/// With the writer's wait for a batch, a change is on disk within ten seconds.
const AUTOSAVE: Duration = Duration::from_secs(9);

pub struct Player {
    pub account: Account,
    /// The key that they came in by. A guest has none.
    pub key: Option<KeyHash>,
    pub credential: Option<Credential>,
    /// Takes back the key in the last reply, should that reply never be sent.
    pub unseen_claim: Option<Box<UndoClaim>>,
    pub seat: Seat,
    pub fair_play: FairPlay,
    pub preferences: Preferences,
    pub ignored: Vec<PlayerId>,
    /// Levels that `next` has moved on from, as an assisted win leaves no result.
    pub passed: Vec<LevelKey>,
    chat: Meter,
    /// Whether a guest has already been counted as a new player.
    is_counted: bool,
    has_unkept_preferences: bool,
    /// The revision of their game that needs no storing.
    kept: Option<u64>,
    /// The most bytes that it has taken in the database, which the address has paid for.
    pub kept_bytes: usize,
    /// Set only while the game has changed, so that an idle player is never woken.
    autosave: Option<Sleep>,
}

impl Player {
    pub fn guest(services: &Services, address: IpAddr, game: GameView) -> Self {
        let account = Account::guest();
        Self {
            seat: services.lobby.enter(&account, address, game),
            account,
            key: None,
            credential: None,
            unseen_claim: None,
            fair_play: FairPlay::default(),
            preferences: Preferences { lang: services.lang, ..Preferences::default() },
            ignored: Vec::new(),
            passed: Vec::new(),
            chat: Meter::default(),
            is_counted: false,
            has_unkept_preferences: false,
            kept: None,
            kept_bytes: 0,
            autosave: None,
        }
    }

    /// Plays as `account` from now on.
    pub fn assume(&mut self, account: Account, key: Option<KeyHash>) {
        self.seat.assign(&account);
        if account.id != self.account.id {
            self.is_counted = false;
            self.kept = None;
            self.kept_bytes = 0;
        }
        self.account = account;
        self.key = key;
    }

    pub fn require_name(&self) -> Result<(), Refusal> {
        self.account.is_named.then_some(()).ok_or(Refusal::NeedsName)
    }

    /// A reply about `play`, as this player sees it.
    pub fn reply(&self, cx: Context<'_>, play: &Play, reply: GameReply) -> Reply {
        Reply::Game(play.seen(&self.fair_play, cx.now).into(), reply)
    }

    /// Counts this player against their address's new ones, unless they are not new.
    pub fn may_enrol(&mut self, cx: Context<'_>) -> bool {
        self.is_counted = self.is_counted
            || self.account.is_named
            || (cx.may_store() && cx.is_allowed_by(&cx.services.throttles.new_players));
        self.is_counted
    }

    /// Spends one turn at speaking to everyone.
    pub fn may_speak(&mut self, cx: Context<'_>) -> Result<(), Refusal> {
        if cx.services.store.is_under(Penalty::Mute, Some(self.account.id), self.seat.address()) {
            return Err(Refusal::Muted);
        }
        // The address has a rate too, or reconnecting would start afresh.
        let is_allowed = self.chat.try_spend(CHAT, cx.now.steady)
            && cx.is_allowed_by(&cx.services.throttles.chat);
        is_allowed.then_some(()).ok_or(Refusal::TooFast)
    }

    /// Notes that `play`, as it stands, is nothing new to the database.
    pub fn note_kept(&mut self, play: &Play) {
        self.kept = Some(play.revision());
    }

    fn is_unkept(&self, play: &Play) -> bool {
        self.account.is_named && self.kept != Some(play.revision())
    }

    pub fn schedule_autosave(&mut self, cx: Context<'_>, play: &Play) {
        if self.autosave.is_none() && self.is_unkept(play) {
            self.autosave = Some(cx.services.clock.sleep_until(cx.now.steady + AUTOSAVE));
        }
    }

    pub fn poll_autosave(&mut self, task: &mut task::Context<'_>) -> Poll<()> {
        let Some(timer) = &mut self.autosave else { return Poll::Pending };
        ready!(timer.as_mut().poll(task));
        self.autosave = None;
        Poll::Ready(())
    }

    /// While the disk is failing this is put off, so that old states do not pile up in the queue.
    pub fn autosave(&mut self, cx: Context<'_>, play: &Play) {
        let (store, share) = (&cx.services.store, Share::Player(self.account.id));
        if self.is_unkept(play)
            && store.trouble().is_none()
            && store.submit_lazily(share, self.keep_game(cx, play)).is_ok()
        {
            self.note_kept(play);
        }
        self.schedule_autosave(cx, play);
    }

    /// Queues what a name is owed on being left, and gives the last write's receipt.
    pub fn part(
        &mut self,
        cx: Context<'_>,
        share: Share,
        play: &Play,
    ) -> Result<Option<Receipt<KeepGame>>, WriteError> {
        if !self.account.is_named {
            return Ok(None);
        } else if self.has_unkept_preferences {
            self.keep_preferences(cx, share)?;
        }
        cx.services.store.submit(share, self.keep_game(cx, play)).map(Some)
    }

    /// What there is no room for now is queued on leaving.
    pub fn keep_preferences(
        &mut self,
        cx: Context<'_>,
        share: Share,
    ) -> Result<Receipt<KeepPreferences>, WriteError> {
        let queued =
            cx.services.store.submit(share, KeepPreferences(self.account.id, self.preferences));
        self.has_unkept_preferences = queued.is_err();
        queued
    }

    /// It is kept whatever the address has stored, as each name has only one.
    fn keep_game(&mut self, cx: Context<'_>, play: &Play) -> KeepGame {
        let game = (!play.game().is_solved()).then(|| play.to_save(Slot::in_hand(), cx.now));
        let growth =
            game.as_ref().map_or(0, |game| game.text.len().saturating_sub(self.kept_bytes));
        cx.note_growth(growth);
        self.kept_bytes += growth;
        let overwrite =
            if self.is_unkept(play) { Overwrite::Anything } else { Overwrite::OnlyItself };
        KeepGame { player: self.account.id, game, overwrite }
    }

    pub async fn leave(mut self, cx: Context<'_>, play: &Play) {
        let store = &cx.services.store;
        if let Some(undo) = self.unseen_claim.take() {
            warn!(name = %self.account.name, "a new key could not be sent, so it is taken back");
            let _ = store.submit(Share::Departures, *undo);
        }
        let kept = self.part(cx, Share::Departures, play);
        // A login that waits for this seat joins the queue behind those writes.
        drop(self);
        if let Ok(Some(receipt)) = kept {
            let _ = receipt.outcome().await;
        }
    }
}
