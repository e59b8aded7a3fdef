//! Who is playing: their name, their seat, their marks and what their address may do.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use super::keeping::Stored;
use super::play::Playthrough;
use super::{Context, GameReply, Refusal, Reply, Services};
use crate::lobby::{Dismissal, GameView, Notice, PresenceHandle};
use crate::model::{
    Account, Credential, Epoch, FairPlay, KeyHash, League, LevelKey, Lists, LoginKey, Message,
    MessageContent, Name, Preferences, SanctionKind,
};
use crate::puzzle::Family;
use crate::store::Quota;
use crate::store::intents::{Fenced, Intent, MarkRead, UndoClaim};
use crate::throttle::{Rate, RateLimiter};

const CHAT: Rate = Rate { interval: Duration::from_secs(2), burst: 5 };

/// How a player comes back after losing their connection. The transport says which applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reconnection {
    /// The player connects again when they choose, so a lost connection means that they have left.
    ByHand,
    /// The client presents its credential again by itself, often before the old connection is known to
    /// be dead. So the player's place is held, and they come back to the screen that they were on.
    Automatic,
}

pub struct Player {
    pub account: Account,
    /// The key that they came in by. A guest has none.
    pub key: Option<KeyHash>,
    pub credential: Option<Credential>,
    pub reconnection: Reconnection,
    /// The key by which a guest came back, or may.
    pub guest_login: Option<LoginKey>,
    pub league: League,
    /// Takes back the key in the last reply, should that reply never be sent.
    pub unseen_claim: Option<Box<UndoClaim>>,
    pub presence: PresenceHandle,
    pub fair_play: FairPlay,
    pub preferences: Preferences,
    pub lists: Lists,
    /// Levels that were won without a result, as with help.
    pub passed: Vec<LevelKey>,
    /// The last hints, each by its layout and its position.
    pub hinted: Vec<[Family; 2]>,
    chat: RateLimiter,
    /// Whether a guest has already been counted as a new player.
    pub is_enrolled: bool,
    pub kept: Stored,
}

impl Player {
    pub fn guest(services: &Services, address: IpAddr, game: GameView) -> Self {
        let account = Account::guest();
        Self {
            presence: services.lobby.enter(&account, address, game),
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
            passed: Vec::new(),
            hinted: Vec::new(),
            chat: RateLimiter::default(),
            is_enrolled: false,
            kept: Stored::default(),
        }
    }

    /// Plays as `account` from now on.
    pub fn assume(&mut self, account: Account, key: Option<KeyHash>) {
        let epoch =
            if account.id == self.account.id { self.presence.epoch() } else { Epoch::default() };
        self.assume_from(epoch, account, key);
    }

    /// The same, after a login.
    pub fn assume_from(&mut self, epoch: Epoch, account: Account, key: Option<KeyHash>) {
        self.presence.assign(&account, epoch);
        if account.id != self.account.id {
            self.is_enrolled = false;
            self.kept = Stored::default();
            self.guest_login = None;
            self.league = League::People;
        }
        self.account = account;
        self.key = key;
    }

    /// The admin has changed it in the database.
    pub fn follow_rename(&mut self, name: Name) {
        self.assume(Account { name, ..self.account.clone() }, self.key.clone());
    }

    /// `intent`, unless the player has logged in somewhere else meanwhile. Then this session ends.
    pub fn fenced<I>(&self, intent: I) -> Fenced<I> {
        let mailbox = Arc::clone(self.presence.mailbox());
        let on_refusal = Box::new(move || mailbox.dismiss(Dismissal::TakenOver));
        Fenced { player: self.account.id, epoch: self.presence.epoch(), intent, on_refusal }
    }

    /// Has the database decide something of this player's, unless this session has been taken over.
    pub async fn decide<I: Intent>(
        &self,
        cx: Context<'_>,
        intent: I,
    ) -> Result<I::Outcome, Refusal> {
        cx.services.store.decide(self.fenced(intent)).await?.ok_or(Refusal::Interrupted)
    }

    /// Whether the player's client will come back by itself, and can be recognised when it does.
    pub fn reconnects_automatically(&self) -> bool {
        self.credential.is_some() && self.reconnection == Reconnection::Automatic
    }

    pub fn has_way_back(&self) -> bool {
        self.account.is_named
            || (self.is_enrolled && (self.guest_login.is_some() || self.credential.is_some()))
    }

    pub fn require_name(&self) -> Result<(), Refusal> {
        self.account.is_named.then_some(()).ok_or(Refusal::NeedsName)
    }

    /// A reply about `play`, as this player sees it.
    pub fn reply(&self, cx: Context<'_>, play: &Playthrough, reply: GameReply) -> Reply {
        Reply::Game(play.seen(&self.fair_play, cx.now).into(), reply)
    }

    /// Counts this player against their address's new ones, unless they are not new. A shutdown keeps
    /// everyone's game.
    pub fn may_enrol(&mut self, cx: Context<'_>) -> bool {
        self.is_enrolled = self.is_enrolled
            || self.account.is_named
            || cx.services.lobby.is_closing()
            || (cx.may_store() && cx.is_allowed_by(&cx.services.rate_limits.new_players));
        self.is_enrolled
    }

    pub fn enrol(&mut self, cx: Context<'_>) -> Result<(), Refusal> {
        match (self.may_enrol(cx), cx.may_store()) {
            (true, _) => Ok(()),
            (_, true) => Err(Refusal::TooManyPlayers),
            (_, false) => Err(Refusal::TooMuchStored),
        }
    }

    /// Spends one turn at speaking to everyone.
    pub fn may_speak(&mut self, cx: Context<'_>) -> Result<(), Refusal> {
        let (id, address) = (self.account.id, self.presence.address());
        if let Some(term) =
            cx.services.store.term(SanctionKind::Mute, Some(id), address, cx.now.wall)
        {
            return Err(Refusal::Muted(term));
        }
        // The address has a rate too, or reconnecting would start afresh.
        let is_allowed = self.chat.try_spend(CHAT, cx.now.steady)
            && cx.is_allowed_by(&cx.services.rate_limits.chat);
        is_allowed.then_some(()).ok_or(Refusal::TooFast)
    }

    pub fn wants(&self, notice: &Notice) -> bool {
        let hears = |from: &Account| !self.lists.ignored.contains(&from.id);
        match notice {
            Notice::RaceOpened { host, is_rematch: true, .. } => hears(host),
            Notice::Chat { from, .. } | Notice::RaceOpened { host: from, .. } => {
                !self.preferences.is_quiet && hears(from)
            }
            Notice::Message(message) => {
                matches!(message.content, MessageContent::ChallengeOver(_)) || hears(&message.from)
            }
            Notice::Record { .. } | Notice::BestKnown { .. } => !self.preferences.is_quiet,
            Notice::Renamed(id, _) => *id == self.account.id,
            Notice::Announcement(_)
            | Notice::Contest(..)
            | Notice::ContestCalledOff(_)
            | Notice::SprintOver(_)
            | Notice::WatchEnded { .. }
            | Notice::RaceLineup { .. }
            | Notice::Countdown(_)
            | Notice::RaceProgress(..)
            | Notice::RaceFinish { .. }
            | Notice::RaceOver { .. } => true,
        }
    }

    /// If there is no room to note it, they are only told again.
    pub fn mark_read(&self, cx: Context<'_>, messages: &[Message]) {
        if !messages.is_empty() {
            let mark = MarkRead {
                messages: messages.iter().map(|message| message.id).collect(),
                at: cx.now.wall,
            };
            let _ = cx.services.store.submit_lazily(Quota::Reading, mark);
        }
    }
}
