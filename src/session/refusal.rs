//! Why a session turns a line down.

use super::Course;
use crate::analysis::Unavailable;
use crate::catalog::DailyError;
use crate::clock::Day;
use crate::formats::Fault;
use crate::formats::notation::NotationError;
use crate::leaderboard::Stopped;
use crate::lobby::WatchError;
use crate::model::RaceError;
use crate::model::{ContestSummary, Daily, LevelId, LevelKind, Name, NameError, Term, Title};
use crate::puzzle::{Obstacle, Step};
use crate::store::intents::Declined;
use crate::store::{StoreError, WriteError};
use crate::text::Plain;

/// Why a line never got as far as being read.
#[derive(Clone, Copy, Debug)]
pub enum Unreadable {
    TooLong,
    /// Bytes that are not text in the connection's character set.
    Garbled,
}

/// Why a connection cannot carry out `keys` or `mode`.
#[derive(Clone, Copy, Debug)]
pub enum ScreenError {
    /// The client did not answer as telnet does.
    NoSingleKeys,
    /// The client speaks telnet, but will not send single keys.
    KeysDeclined,
    /// SSH was started without one.
    NoTerminal,
    /// Only telnet can go back to lines.
    NoLineMode,
    /// JSON and the full screen exclude each other.
    Exclusive,
    /// A WebSocket has nothing but JSON.
    OnlyJson,
}

/// A refusal that comes with the board.
#[derive(Debug)]
pub enum MoveRefusal {
    Notation(NotationError),
    /// `taken` steps of the line were played before `step`.
    Blocked {
        step: Step,
        obstacle: Obstacle,
        taken: usize,
    },
    GameOver,
    /// The attempt that it was dealt for has ended.
    AttemptOver,
    GameTooLong,
    NothingToUndo,
    NothingToRedo,
}

#[derive(Debug)]
pub enum Refusal {
    Line(Unreadable),
    Screen(ScreenError),
    UnknownCommand {
        word: Plain,
        /// The command word that was most likely meant.
        nearest: Option<&'static str>,
    },
    /// The arguments do not fit the command of this name.
    Usage(&'static str),
    /// The player was sent away before the command had changed anything.
    Interrupted,
    GameOver,
    /// The game has only this many moves.
    NothingToReview(u32),
    NoSuchLayout {
        typed: Plain,
        nearest: Option<LevelId>,
    },
    /// The first few of the `count` that a name fits.
    SeveralLayouts {
        typed: Plain,
        some: Vec<Title>,
        count: usize,
    },
    /// With no id, there has never been one.
    NoSuchContest(Option<Plain>),
    /// It has not started, or is over.
    ContestShut(Box<ContestSummary>),
    /// No help is given on its boards.
    ContestHintsOff(LevelId),
    ContestHidden(LevelId),
    NotRanked,
    AllSolved(Course),
    /// `place` is a line and column.
    BadLayout {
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
    /// A guarded start can be reached from this practice board.
    WithinReach,
    /// Its better moves are not told while it is ranked.
    NotUntilTomorrow(Daily),
    /// Others may still finish the race that was to be reviewed.
    RaceUndecided,
    /// A puzzle, a sprint or a challenge is under way.
    MidAttempt(LevelKind),
    NothingToResume,
    NothingToRepeat,
    /// There is no level before the one in hand.
    FirstLevel,
    NoSuchDaily {
        today: Day,
    },
    DailyUnsolved,
    Declined(Declined),
    Yourself,
    RivalIsGuest(Name),
    TooManyMessages(Name),
    Solver(Unavailable),
    BadName(NameError),
    NameTaken(Name),
    BadLogin,
    /// The key that this session came in by has since been replaced.
    KeyChanged,
    Banned(Term),
    Muted(Term),
    TooFast,
    TooManyPlayers,
    TooMuchStored,
    NoSuchPlayer(Plain),
    NoResult(Name),
    DailyHidden,
    Watch(WatchError),
    Race(RaceError),
    Storage,
    /// The database failed while a credential was being presented.
    StillGuest,
}

impl From<Unavailable> for Refusal {
    fn from(cause: Unavailable) -> Self {
        Self::Solver(cause)
    }
}

impl From<Stopped> for Refusal {
    fn from(_: Stopped) -> Self {
        Self::Storage
    }
}

impl From<WriteError> for Refusal {
    fn from(_: WriteError) -> Self {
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
        // The store logs an outage, once.
        if !cause.may_pass() {
            tracing::warn!(%cause, "the database cannot be read");
        }
        Self::Storage
    }
}

impl From<DailyError> for Refusal {
    fn from(error: DailyError) -> Self {
        match error {
            DailyError::Read(cause) => cause.into(),
            DailyError::Write(cause) => cause.into(),
        }
    }
}
