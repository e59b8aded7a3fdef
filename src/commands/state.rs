//! The state that a browser draws its screens from, and when it has to be sent again.
//!
//! The page never adds up events. It is sent the whole of this state with its welcome, and again just
//! before any reply or event that has changed it.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::{Event, Reply};
use crate::accounts::AccountReply;
use crate::chat::ChatReply;
use crate::chat::inbox::{ConversationJson, Inbox};
use crate::clubs;
use crate::clubs::ClubSummaryJson;
use crate::modes::ModeState;
use crate::play::{GameReply, PlayReply};
use crate::presence::Notice;
use crate::render::json;
use crate::render::{Cue, Voice};
use crate::session::{Answer, Call, OutputFormat, Session};

/// The state of the player's session. Its times are in milliseconds since the Unix epoch.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct State {
    /// The time by the server's clock, which the other times go by.
    now: i64,
    #[serde(flatten)]
    session: SessionState,
    /// The player's conversations, as `inbox` gives them. Left out if they have not changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    inbox: Option<Vec<ConversationJson>>,
}

/// The part of the state that is in memory.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct SessionState {
    player: PlayerState,
    /// The clubs that the player is in, with the one that their commands act on first.
    clubs: Vec<ClubSummaryJson>,
    /// Whether the server has chat and messages.
    chat: bool,
    #[serde(flatten)]
    modes: ModeState,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct PlayerState {
    name: String,
    guest: bool,
    quiet: bool,
    private: bool,
    /// Whether the player wants steps counted beside moves.
    steps: bool,
    /// Whether the player has yet to solve anything.
    newcomer: bool,
    /// Whether a club's owner looks after the player's name and key.
    pupil: bool,
    /// Whether the player is hidden from everyone outside their clubs.
    hidden: bool,
}

/// How much of the state may have changed, from least to most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Staleness {
    #[default]
    Fresh,
    /// What is in memory.
    Session,
    /// What has to be read from the database too.
    Stored,
}

/// Follows one connection's replies and events, to know when its state has changed.
#[derive(Default)]
pub struct StateTracker {
    staleness: Staleness,
    /// A hash of the [`SessionState`] that was last sent.
    sent: u64,
    has_solved: bool,
}

impl StateTracker {
    /// Returns the first state of a connection. A player who has not `returned` has nothing stored.
    pub async fn begin(&mut self, session: &mut Session, returned: bool, voice: Voice) -> State {
        let call = session.call(OutputFormat::Json);
        let inbox = match returned {
            true => self.read_stored(&call).await.unwrap_or_default(),
            false => Inbox::default(),
        };
        self.describe(&call, Some(inbox), voice)
    }

    pub fn note_reply(&mut self, reply: &Reply) {
        self.has_solved |= reply.inner().cue() == Cue::GameOver;
        let staleness = match reply {
            // Others learn of a racer's moves once a second, and so does the racer's own table.
            Reply::Play(PlayReply::Game(
                _,
                GameReply::Board | GameReply::Undone(_) | GameReply::Redone(_),
            )) => Staleness::Fresh,
            Reply::Account(
                AccountReply::LoggedIn(..)
                | AccountReply::LoggedOut { .. }
                | AccountReply::Forgotten(..),
            )
            | Reply::Chat(
                ChatReply::Told { .. }
                | ChatReply::Inbox(_)
                | ChatReply::Conversation { .. }
                | ChatReply::Ignoring(_)
                | ChatReply::Unignoring(_),
            ) => Staleness::Stored,
            Reply::Mode(reply) if reply.changes_inbox() => Staleness::Stored,
            _ => Staleness::Session,
        };
        self.staleness = self.staleness.max(staleness);
    }

    /// Takes note of a batch of events. An empty one means that some change has no event of its own.
    pub fn note_events(&mut self, events: &[Event]) {
        let is_message = |event: &Event| matches!(event, Event::Notice(Notice::Message(_)));
        let staleness =
            if events.iter().any(is_message) { Staleness::Stored } else { Staleness::Session };
        self.staleness = self.staleness.max(staleness);
    }

    /// Returns whether [`Self::update`] may have anything to send.
    pub fn is_stale(&self) -> bool {
        self.staleness != Staleness::Fresh
    }

    /// Returns the state, if it has changed. While the database is failing, reading it is put off.
    pub async fn update(&mut self, session: &mut Session, voice: Voice) -> Option<State> {
        let call = session.call(OutputFormat::Json);
        let mut inbox = None;
        if std::mem::take(&mut self.staleness) == Staleness::Stored {
            match call.cx.services.store.trouble() {
                None => inbox = self.read_stored(&call).await.ok(),
                Some(_) => self.staleness = Staleness::Stored,
            }
        }
        let (before, has_inbox) = (self.sent, inbox.is_some());
        let state = self.describe(&call, inbox, voice);
        (has_inbox || self.sent != before).then_some(state)
    }

    async fn read_stored(&mut self, Call { cx, player, .. }: &Call<'_>) -> Answer<Inbox> {
        let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
        self.has_solved = !(bests.is_empty() && player.solved_unranked.is_empty());
        Inbox::read(*cx, player).await
    }

    fn describe(&mut self, call: &Call<'_>, inbox: Option<Inbox>, voice: Voice) -> State {
        let (account, preferences) = (&call.player.account, call.player.preferences);
        let session = SessionState {
            player: PlayerState {
                name: account.name.to_string(),
                guest: !account.is_named,
                quiet: preferences.is_quiet,
                private: preferences.is_private,
                steps: preferences.shows_steps,
                newcomer: !self.has_solved,
                pupil: clubs::refuse_pupil(call.cx).is_err(),
                hidden: call.cx.clubs().is_hidden(account.id),
            },
            clubs: clubs::joined(call.cx, call.player)
                .iter()
                .map(|club| ClubSummaryJson::new(club, account.id))
                .collect(),
            chat: call.cx.services.has_chat,
            modes: ModeState::new(call, voice),
        };
        let mut hasher = DefaultHasher::new();
        json::raw(&session).get().hash(&mut hasher);
        self.sent = hasher.finish();
        // Reading the inbox may have taken a while, so the clock is read again.
        let now = call.cx.services.clock.now().wall.0;
        State { now, session, inbox: inbox.map(|inbox| inbox.json(voice)) }
    }
}
