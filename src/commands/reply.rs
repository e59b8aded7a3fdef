//! The answer to a line, from whichever feature gave it.

use super::help::{self, Help};
use crate::accounts::AccountReply;
use crate::accounts::preferences::{DisplayChange, PreferenceReply};
use crate::chat::ChatReply;
use crate::clubs::ClubReply;
use crate::coach::CoachReply;
use crate::modes::ModeReply;
use crate::play::{GameReply, PlayReply};
use crate::render::Render;
use crate::scores::ScoresReply;
use crate::session::Refusal;

/// The reply to one line from the player.
#[derive(Debug, derive_more::From)]
pub enum Reply {
    #[from(skip)]
    Refused(Refusal),
    Help(Help),
    Play(PlayReply),
    Coach(CoachReply),
    Scores(ScoresReply),
    Chat(ChatReply),
    Club(ClubReply),
    Account(AccountReply),
    Preference(PreferenceReply),
    Mode(ModeReply),
}

impl Reply {
    pub fn inner(&self) -> &dyn Render {
        match self {
            Self::Refused(reply) => reply,
            Self::Help(reply) => reply,
            Self::Play(reply) => reply,
            Self::Coach(reply) => reply,
            Self::Scores(reply) => reply,
            Self::Chat(reply) => reply,
            Self::Club(reply) => reply,
            Self::Account(reply) => reply,
            Self::Preference(reply) => reply,
            Self::Mode(reply) => reply.inner(),
        }
    }

    pub fn inner_mut(&mut self) -> &mut dyn Render {
        match self {
            Self::Refused(reply) => reply,
            Self::Help(reply) => reply,
            Self::Play(reply) => reply,
            Self::Coach(reply) => reply,
            Self::Scores(reply) => reply,
            Self::Chat(reply) => reply,
            Self::Club(reply) => reply,
            Self::Account(reply) => reply,
            Self::Preference(reply) => reply,
            Self::Mode(reply) => reply.inner_mut(),
        }
    }

    /// Returns whether the connection closes after this reply.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Play(PlayReply::Bye(_)))
    }

    /// Returns whether the reply is no reason to store a guest, because it answers a request that a web
    /// page makes by itself or leaves nothing to come back to.
    pub fn leaves_nothing_to_store(&self) -> bool {
        match self {
            Self::Play(PlayReply::Game(game, GameReply::Board))
            | Self::Preference(PreferenceReply::Display(game, DisplayChange::Lang)) => {
                game.counts.moves == 0
            }
            Self::Refused(_)
            | Self::Account(AccountReply::Forgotten(..) | AccountReply::LoggedOut { .. })
            | Self::Chat(
                ChatReply::Chat(_) | ChatReply::Inbox(_) | ChatReply::Conversation { .. },
            )
            | Self::Play(PlayReply::Layouts(_) | PlayReply::Games(_)) => true,
            _ => false,
        }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(help::explained(refusal))
    }
}
