//! Public chat, and news for one player, which waits for them if they are away.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::club::ClubId;
use super::ids::PlayerId;
use super::name::Account;
use crate::clock::{DAY, Timestamp};
use crate::modes::ModeMessage;
use crate::puzzle::{Counts, Metric};
use crate::text::Plain;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    /// A random id.
    pub id: i64,
    pub to: PlayerId,
    pub from: Account,
    pub content: MessageContent,
    pub at: Timestamp,
}

/// What a message says. It is stored as JSON, which is versioned with the schema.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MessageContent {
    Tell(Plain),
    RecordLost {
        layout: Plain,
        counts: Counts,
        metric: Metric,
    },
    #[serde(untagged)]
    Mode(ModeMessage),
}

impl Message {
    /// How many days a message is kept for its recipient.
    pub const DAYS: u32 = 7;
    pub const LIFE: Duration = DAY.saturating_mul(Self::DAYS);

    pub fn new(to: PlayerId, from: Account, content: MessageContent, at: Timestamp) -> Self {
        Self { id: rand::random(), to, from, content, at }
    }
}

impl MessageContent {
    /// Returns the word under which this kind of message is stored.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Tell(_) => "tell",
            Self::RecordLost { .. } => "record_lost",
            Self::Mode(_) => "mode",
        }
    }
}

/// Something that a player has said to everyone, or to a club.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChatLine {
    pub from: Account,
    pub text: Plain,
    pub at: Timestamp,
    /// The club, and its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub club: Option<(ClubId, Plain)>,
}

impl ChatLine {
    pub fn club_id(&self) -> Option<ClubId> {
        self.club.as_ref().map(|&(id, _)| id)
    }
}
