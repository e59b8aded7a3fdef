//! The player behind a session: their account, help records, preferences and rate limits.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::{self, Poll, ready};
use std::time::Instant;

use super::playthrough::Playthrough;
use super::pressure::Limit;
use super::refusal::Refusal;
use super::services::{Context, Services};
use crate::clock::{Sleep, Timestamp};
use crate::model::{
    Account, ClubId, Credential, Epoch, FairPlay, KeyHash, League, LevelKey, Lists, LoginKey, Name,
    PlayerId, Preferences, SanctionKind, Term,
};
use crate::presence::{Dismissal, PresenceHandle};
use crate::puzzle::Family;
use crate::render::GameView;
use crate::store::Intent;
use crate::store::intents::{Fenced, MAX_MESSAGES, UndoClaim};
use crate::throttle::Exhausted;

/// How a player comes back after losing their connection. The transport says which applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reconnection {
    /// The player connects again when they choose, so a lost connection means that they have left.
    ByHand,
    /// The client presents its credential again by itself, often before the old connection is known to
    /// be dead. So the player's place is held, and they come back to the screen that they were on.
    Automatic,
}

/// The person at one connection, who is either a guest or logged in to a name.
pub struct Player {
    pub account: Account,
    /// The hash of the key that the player logged in with. A guest has none.
    pub key: Option<KeyHash>,
    pub credential: Option<Credential>,
    pub reconnection: Reconnection,
    /// The key by which a guest came back, or can come back later.
    pub guest_login: Option<LoginKey>,
    pub league: League,
    /// The intent that revokes the key in the last reply, for use if that reply is never sent.
    pub unseen_claim: Option<Box<UndoClaim>>,
    pub presence: PresenceHandle,
    pub fair_play: FairPlay,
    pub preferences: Preferences,
    pub lists: Lists,
    /// The levels that the player has solved without a ranked result, for example with help.
    pub solved_unranked: HashSet<LevelKey>,
    /// The messages that have been sent to the connection since its last line. Nobody may have read them.
    pub unseen_messages: Vec<i64>,
    /// The most recent hints, each as the families of its layout and of its position.
    pub hinted: Vec<[Family; 2]>,
    /// The club that the player has last made, joined or shown on this connection.
    pub club: Option<ClubId>,
    /// A muted player who has logged out of this connection. The mute holds for the guest who follows.
    muted_earlier: Option<PlayerId>,
    /// Whether a guest has already been counted as a new player.
    pub is_registered: bool,
    /// The end of the last day in whose turnout the player has been counted.
    pub counted_until: Timestamp,
    pub stored: Stored,
    pub rewatch: Option<Box<Rewatch>>,
}

/// A watcher's wait for a player who has left, and may be back shortly.
pub struct Rewatch {
    /// Fires when it is time to look for the player again.
    pub timer: Sleep,
    pub until: Instant,
}

impl Player {
    pub fn guest(services: &Services, address: IpAddr, game: GameView) -> Self {
        let account = Account::guest();
        Self {
            presence: services.presence.enter(&account, address, game),
            account,
            key: None,
            credential: None,
            reconnection: Reconnection::ByHand,
            unseen_claim: None,
            fair_play: FairPlay::default(),
            guest_login: None,
            league: League::People,
            preferences: Preferences {
                lang: services.lang,
                is_lang_unchosen: true,
                ..Preferences::default()
            },
            lists: Lists::default(),
            solved_unranked: HashSet::new(),
            unseen_messages: Vec::new(),
            hinted: Vec::new(),
            club: None,
            muted_earlier: None,
            is_registered: false,
            counted_until: Timestamp::default(),
            stored: Stored::default(),
            rewatch: None,
        }
    }

    /// Switches the session to `account`, keeping its epoch if the player's id is unchanged.
    pub fn assume(&mut self, account: Account, key: Option<KeyHash>) {
        let epoch =
            if account.id == self.account.id { self.presence.epoch() } else { Epoch::default() };
        self.assume_from(epoch, account, key);
    }

    /// Switches the session to `account` at `epoch`, which a login supplies.
    pub fn assume_from(&mut self, epoch: Epoch, account: Account, key: Option<KeyHash>) {
        self.presence.assign(&account, epoch);
        if account.id != self.account.id {
            if self.account.is_named || !account.is_named {
                self.counted_until = Timestamp::default();
            }
            self.is_registered = false;
            self.stored = Stored::default();
            self.guest_login = None;
            self.league = League::People;
            self.club = None;
            self.unseen_messages.clear();
        }
        self.account = account;
        self.key = key;
    }

    /// Switches the session to a new guest, who keeps only the settings of the terminal. A cookie is given up,
    /// but an SSH key belongs to the connection.
    pub fn become_guest(&mut self, cx: Context<'_>) {
        if self.mute_of(cx, self.account.id).is_some() {
            self.muted_earlier = Some(self.account.id);
        }
        self.assume(Account::guest(), None);
        self.credential.take_if(|credential| !credential.is_ssh_key());
        self.preferences = Preferences {
            is_quiet: false,
            is_private: false,
            shows_steps: false,
            ..self.preferences
        };
        self.presence.set_private(false);
        self.presence.unwatch();
        (self.fair_play, self.lists) = Default::default();
        self.solved_unranked.clear();
        self.hinted.clear();
    }

    /// Takes on the new `name` that the admin has given the player in the database.
    pub fn follow_rename(&mut self, name: Name) {
        self.assume(Account { name, ..self.account.clone() }, self.key.clone());
    }

    /// Wraps `intent` so that it is refused, and this session dismissed, if the player has since logged
    /// in elsewhere.
    pub fn fenced<I>(&self, intent: I) -> Fenced<I> {
        let mailbox = Arc::clone(self.presence.mailbox());
        let on_refusal = Box::new(move || mailbox.dismiss(Dismissal::TakenOver));
        Fenced { player: self.account.id, epoch: self.presence.epoch(), intent, on_refusal }
    }

    /// Applies `intent`, fenced and charged to the address, and returns its outcome. Refuses if this
    /// session has been taken over.
    pub async fn decide<I: Intent>(
        &self,
        cx: Context<'_>,
        intent: I,
    ) -> Result<I::Outcome, Refusal> {
        cx.services.store.decide(cx.charged(self.fenced(intent))).await?.ok_or(Refusal::Interrupted)
    }

    /// Returns whether the player's client will come back by itself, and can be recognised when it does.
    pub fn reconnects_automatically(&self) -> bool {
        self.credential.is_some() && self.reconnection == Reconnection::Automatic
    }

    /// Returns whether the player could log in to this account again after disconnecting.
    pub fn can_log_in_again(&self) -> bool {
        self.account.is_named
            || (self.is_registered && (self.guest_login.is_some() || self.credential.is_some()))
    }

    /// Returns `play` as this player sees it.
    pub fn view(&self, cx: Context<'_>, play: &Playthrough) -> GameView {
        GameView { revision: Some(play.revision()), ..play.view(&self.fair_play, cx.now).into() }
    }

    /// Notes that a message has been sent to the connection, to count as delivered once a line comes.
    pub fn note_unseen(&mut self, message: i64) {
        self.unseen_messages.push(message);
        self.unseen_messages.drain(..self.unseen_messages.len().saturating_sub(MAX_MESSAGES));
    }

    /// Returns whether this player has not ignored `other`.
    pub fn hears(&self, other: &Account) -> bool {
        !self.lists.ignored.contains(&other.id)
    }

    pub fn require_name(&self) -> Result<(), Refusal> {
        self.account.is_named.then_some(()).ok_or(Refusal::NeedsName)
    }

    /// Counts a new guest against their address's limit on new players, and returns whether the player
    /// may be stored. Everyone may during a shutdown, so that no game is lost.
    pub fn try_register(&mut self, cx: Context<'_>) -> bool {
        self.is_registered = self.is_registered
            || self.account.is_named
            || cx.services.presence.is_closing()
            || (cx.require_storage().is_ok() && cx.admit_new_players(1).is_ok());
        self.is_registered
    }

    pub fn register(&mut self, cx: Context<'_>) -> Result<(), Refusal> {
        if self.try_register(cx) {
            Ok(())
        } else {
            cx.require_storage().and(Err(Refusal::TooManyPlayers))
        }
    }

    fn mute_of(&self, cx: Context<'_>, player: PlayerId) -> Option<Term> {
        cx.services.store.term(
            SanctionKind::Mute,
            Some(player),
            self.presence.address(),
            cx.now.wall,
        )
    }

    /// Counts one chat message against the rate limits. Refuses if the player is muted or over a limit.
    pub fn try_speak(&mut self, cx: Context<'_>) -> Result<(), Refusal> {
        let earlier = self.muted_earlier.filter(|_| !self.account.is_named);
        if let Some(term) = self.mute_of(cx, self.account.id).or_else(|| self.mute_of(cx, earlier?))
        {
            return Err(Refusal::Muted(term));
        }
        let limits = &cx.services.rate_limits;
        if !limits.speech.allows(self.account.id.0, cx.now.steady) {
            return Err(Refusal::TooFast(Exhausted::Player));
        } else if !cx.try_spend(&limits.chat) {
            cx.note_limit(Limit::Chat);
            return Err(Refusal::TooFast(Exhausted::Address));
        }
        Ok(())
    }
}

/// Tracks what the database already holds for an account, so that only changes are written.
#[derive(Default)]
pub struct Stored {
    /// Whether a preference or a list has changed since it was queued.
    pub has_unstored_choices: bool,
    /// Whether a guest has a row in the database, or one on its way there.
    pub has_rows: bool,
    /// The autosave's deadline and timer. Unset while nothing has changed, so idle players never wake.
    pub autosave: Option<(Instant, Sleep)>,
}

impl Stored {
    pub fn poll_autosave(&mut self, task: &mut task::Context<'_>) -> Poll<()> {
        let Some((_, timer)) = &mut self.autosave else { return Poll::Pending };
        ready!(timer.as_mut().poll(task));
        self.autosave = None;
        Poll::Ready(())
    }
}
