//! Why a session turns a line down.

use super::Verb;
use crate::analysis::Unavailable;
use crate::catalog::{DailyError, LevelId};
use crate::formats::Fault;
use crate::formats::notation::NotationError;
use crate::leaderboard::{LeaderboardError, Name, NameError};
use crate::lobby::{RaceError, WatchError};
use crate::puzzle::{Obstacle, Step};
use crate::store::StoreError;
use crate::text::Plain;

#[derive(Debug)]
pub enum Refusal {
    LineTooLong,
    /// Bytes that are not text in the connection's character set.
    Garbled,
    /// The client did not answer as telnet does.
    NoSingleKeys,
    /// SSH was started without one.
    NoTerminal,
    /// Only telnet can go back to lines.
    NoLineMode,
    /// JSON and the full screen exclude each other.
    WrongScreen,
    UnknownCommand {
        word: Plain,
        nearest: Option<Verb>,
    },
    Usage(Verb),
    Notation(NotationError),
    /// `taken` steps of the line were played before `step`.
    Blocked {
        step: Step,
        obstacle: Obstacle,
        taken: usize,
    },
    GameOver,
    GameTooLong,
    NothingToUndo,
    NothingToRedo,
    /// The game has only this many moves.
    NothingToReview(u32),
    NoSuchLayout {
        typed: Plain,
        nearest: Option<LevelId>,
    },
    NotRanked,
    AllSolved,
    /// `place` is a line and column.
    Unreadable {
        fault: Fault,
        place: Option<(usize, usize)>,
    },
    /// An import awaits more lines.
    Incomplete {
        is_first: bool,
    },
    StartsSolved,
    NoCode,
    NeedsName,
    SavesFull,
    NoSuchSave,
    HintsOff,
    Solver(Unavailable),
    BadName(NameError),
    NameTaken(Name),
    BadLogin,
    Banned,
    Muted,
    TooFast,
    TooManyPlayers,
    NoSuchPlayer(Plain),
    NoResult(Name),
    DailyHidden,
    Watch(WatchError),
    Race(RaceError),
    Storage,
}

impl From<Unavailable> for Refusal {
    fn from(cause: Unavailable) -> Self {
        Self::Solver(cause)
    }
}

impl From<LeaderboardError> for Refusal {
    fn from(_: LeaderboardError) -> Self {
        Self::Storage
    }
}

impl From<RaceError> for Refusal {
    fn from(error: RaceError) -> Self {
        Self::Race(error)
    }
}

impl From<StoreError> for Refusal {
    fn from(cause: StoreError) -> Self {
        tracing::warn!(%cause, "the database cannot be read");
        Self::Storage
    }
}

impl From<DailyError> for Refusal {
    fn from(error: DailyError) -> Self {
        match error {
            DailyError::Store(cause) => cause.into(),
            DailyError::Backlog => Self::Storage,
            DailyError::Solver(cause) => cause.into(),
        }
    }
}
