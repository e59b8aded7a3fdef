//! What the lobby sends to a session. It is plain data, in which players and races are ids, so that
//! it can cross to another server.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::leaderboard::{ContestScore, Row};
use crate::model::{
    Account, ContestSummary, LevelId, Message, Name, PlayerId, Progress, RaceId, RatingChange,
    Sprints, Term, Title,
};
use crate::puzzle::{Counts, Metric};
use crate::text::Plain;

#[derive(Debug)]
pub enum Mail {
    /// The last that a session gets.
    Dismissed(Dismissal),
    /// This watched player's board is worth another look.
    BoardChanged(PlayerId),
    RaceStarted(RaceId),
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
    #[serde(skip)]
    SprintOver(SprintResult),
    /// As it stands. Once it is over, the rows are its winners.
    #[serde(skip)]
    Contest(Box<ContestSummary>, Vec<Row<ContestScore>>),
    #[serde(skip)]
    ContestCalledOff(LevelId),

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
    RaceOpened {
        race: RaceId,
        host: Account,
        moves: u32,
        /// Whether it is only for those who were in the last.
        is_rematch: bool,
    },
    /// Someone joined or left before the start.
    #[serde(skip)]
    RaceLineup {
        race: RaceId,
        host: Name,
        racers: Vec<Name>,
    },
    #[serde(skip)]
    Countdown(u32),
    #[serde(skip)]
    RaceProgress(RaceId, Vec<RacerRow>),
    #[serde(skip)]
    RaceFinish {
        race: RaceId,
        row: RacerRow,
        optimum: u32,
    },
    /// With no rows, it never started.
    #[serde(skip)]
    RaceOver {
        race: RaceId,
        optimum: u32,
        rows: Vec<RacerRow>,
        /// If not, it is rated later, unannounced.
        is_durable: bool,
    },
}

impl From<Notice> for Mail {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}

impl Mail {
    /// Whether `newer` makes this worthless.
    pub(super) fn is_superseded_by(&self, newer: &Self) -> bool {
        matches!(
            (self, newer),
            (Self::BoardChanged(_), Self::BoardChanged(_))
                | (Self::Notice(Notice::RaceProgress(..)), Self::Notice(Notice::RaceProgress(..)))
                | (
                    Self::Notice(Notice::RaceLineup { .. }),
                    Self::Notice(Notice::RaceLineup { .. })
                )
        )
    }

    /// Whether the session's state depends on it, or its player waits for it.
    pub(super) fn is_vital(&self) -> bool {
        matches!(
            self,
            Self::RaceStarted(_)
                | Self::LimitsChanged
                | Self::Notice(
                    Notice::RaceOver { .. } | Notice::SprintOver(_) | Notice::Renamed(..)
                )
        )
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

#[derive(Clone, Copy, Debug)]
pub struct SprintResult {
    pub solved: u32,
    /// With this one, if it is on disk.
    pub bests: Option<Sprints>,
    pub is_too_fast: bool,
    pub is_named: bool,
}

#[derive(Clone, Debug)]
pub struct RacerRow {
    /// `None` is the solver.
    pub name: Option<Name>,
    pub moves: u32,
    pub progress: Progress,
    /// Whether nobody is further on, and someone is behind.
    pub is_ahead: bool,
    /// The place, from 1, and the time.
    pub finish: Option<(usize, Duration)>,
    /// If the race was rated.
    pub rating: Option<RatingChange>,
}

impl RacerRow {
    /// Sorts finishers in order, and the rest after them.
    pub fn place(&self) -> usize {
        self.finish.map_or(usize::MAX, |(place, _)| place)
    }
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
