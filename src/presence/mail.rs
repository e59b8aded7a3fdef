//! What can be posted to a session's mailbox. A notice is plain data, so that it can cross to another
//! server.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::model::{Account, Message, Name, PlayerId, Term, Title};
use crate::modes::ModeEvent;
use crate::puzzle::{Counts, Metric};
use crate::text::Plain;

#[derive(Debug)]
pub enum Mail {
    /// The last that a session gets.
    Dismissed(Dismissal),
    /// This watched player's board is worth another look.
    BoardChanged(PlayerId),
    /// Wakes a connection that would not otherwise look at them.
    LimitsChanged,
    Notice(Notice),
}

/// What a player is told just as it is sent. Each server makes its own of those that are skipped.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Chat {
        from: Account,
        text: Plain,
    },
    Announcement(Plain),
    /// By the admin.
    Renamed(PlayerId, Name),
    #[serde(rename = "letter")]
    Message(Box<Message>),

    Record {
        name: Name,
        level: Title,
        counts: Counts,
        metric: Metric,
    },
    /// A player has found a shorter way than the solver or anyone else.
    BestKnown {
        name: Name,
        level: Title,
        metric: Metric,
        length: u32,
        before: u32,
    },
    #[serde(skip)]
    WatchEnded {
        name: Name,
        reason: WatchEnd,
    },
    #[serde(untagged)]
    Mode(ModeEvent),
}

impl<T: Into<Notice>> From<T> for Mail {
    fn from(notice: T) -> Self {
        Self::Notice(notice.into())
    }
}

impl Mail {
    /// Whether `newer` makes this worthless.
    pub fn is_superseded_by(&self, newer: &Self) -> bool {
        match (self, newer) {
            (Self::BoardChanged(_), Self::BoardChanged(_)) => true,
            (Self::Notice(Notice::Mode(older)), Self::Notice(Notice::Mode(newer))) => {
                older.is_superseded_by(newer)
            }
            _ => false,
        }
    }

    /// Whether the session's state depends on it, or its player waits for it.
    pub fn is_vital(&self) -> bool {
        match self {
            Self::LimitsChanged | Self::Notice(Notice::Renamed(..)) => true,
            Self::Notice(Notice::Mode(event)) => event.is_vital(),
            _ => false,
        }
    }
}

/// Why a board is shown no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchEnd {
    Left,
    Hidden,
    /// Their server has died, or one of the two is cut off.
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dismissal {
    /// The player closed their input.
    Left,
    Shutdown,
    /// The player logged in somewhere else.
    TakenOver,
    Kicked,
    Banned(Term),
    Idle,
    /// Over SSH, too much input is waiting.
    Flooded,
    /// The server has all the connections that it takes.
    Full,
    /// So has this address.
    Crowded,
}

impl<T: Into<ModeEvent>> From<T> for Notice {
    fn from(event: T) -> Self {
        Self::Mode(event.into())
    }
}
