//! The names of refusals in JSON mode. Programs rely on them, so none may change.

use serde::Serialize;

use crate::analysis::Unavailable;
use crate::formats::notation::NotationError;
use crate::lobby::WatchError;
use crate::model::RaceError;
use crate::session::{MoveRefusal, Refusal, Unreadable};
use crate::store::intents::Declined;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    LineTooLong,
    BadEncoding,
    UnknownCommand,
    WrongScreen,
    Usage,
    NoSuchPiece,
    BadMove,
    Blocked,
    GameOver,
    GameTooLong,
    NothingToUndo,
    NothingToRedo,
    NothingToReview,
    NoSuchLayout,
    SeveralLayouts,
    NoSuchContest,
    ContestShut,
    NotRanked,
    AllSolved,
    BadLayout,
    Incomplete,
    StartsSolved,
    NoCode,
    NeedsName,
    SavesFull,
    NoSuchSave,
    HintsOff,
    Busy,
    TooHard,
    Unsolvable,
    BadName,
    NameTaken,
    BadLogin,
    Banned,
    Muted,
    TooFast,
    NoSuchPlayer,
    NoResult,
    Hidden,
    CannotWatch,
    NoSuchRace,
    RaceStarted,
    RaceFull,
    NotHost,
    NotRacing,
    Racing,
    InContest,
    NothingToResume,
    NoSuchChallenge,
    TooMany,
    Yourself,
    Storage,
}

impl From<&MoveRefusal> for ErrorCode {
    fn from(refusal: &MoveRefusal) -> Self {
        match refusal {
            MoveRefusal::Notation(NotationError::NoSuchPiece(_)) => Self::NoSuchPiece,
            MoveRefusal::Notation(_) => Self::BadMove,
            MoveRefusal::Blocked { .. } => Self::Blocked,
            MoveRefusal::GameOver | MoveRefusal::AttemptOver => Self::GameOver,
            MoveRefusal::GameTooLong => Self::GameTooLong,
            MoveRefusal::NothingToUndo => Self::NothingToUndo,
            MoveRefusal::NothingToRedo => Self::NothingToRedo,
        }
    }
}

impl From<&Refusal> for ErrorCode {
    fn from(refusal: &Refusal) -> Self {
        match refusal {
            Refusal::Line(Unreadable::TooLong) => Self::LineTooLong,
            Refusal::Line(Unreadable::Garbled) => Self::BadEncoding,
            Refusal::UnknownCommand { .. } => Self::UnknownCommand,
            Refusal::Screen(_) => Self::WrongScreen,
            Refusal::Usage(_) => Self::Usage,
            Refusal::GameOver => Self::GameOver,
            Refusal::NothingToReview(_) => Self::NothingToReview,
            Refusal::NoSuchLayout { .. } | Refusal::NoSuchDaily { .. } | Refusal::FirstLevel => {
                Self::NoSuchLayout
            }
            Refusal::NotRanked => Self::NotRanked,
            Refusal::SeveralLayouts { .. } => Self::SeveralLayouts,
            Refusal::NoSuchContest(_) => Self::NoSuchContest,
            Refusal::ContestShut(_) => Self::ContestShut,
            Refusal::AllSolved(_) => Self::AllSolved,
            Refusal::BadLayout { .. } => Self::BadLayout,
            Refusal::Incomplete { .. } => Self::Incomplete,
            Refusal::StartsSolved => Self::StartsSolved,
            Refusal::NoCode => Self::NoCode,
            Refusal::NeedsName | Refusal::RivalIsGuest(_) => Self::NeedsName,
            Refusal::SavesFull => Self::SavesFull,
            Refusal::NoSuchSave => Self::NoSuchSave,
            Refusal::HintsOff
            | Refusal::ContestHintsOff(_)
            | Refusal::WithinReach
            | Refusal::NotUntilTomorrow(_)
            | Refusal::RaceUndecided => Self::HintsOff,
            Refusal::MidAttempt(_) => Self::InContest,
            Refusal::NothingToResume => Self::NothingToResume,
            Refusal::Declined(Declined::NoChallenge) => Self::NoSuchChallenge,
            Refusal::Declined(Declined::TooManyChallenges) | Refusal::TooManyMessages(_) => {
                Self::TooMany
            }
            Refusal::Yourself => Self::Yourself,
            Refusal::Solver(Unavailable::Busy) | Refusal::Interrupted => Self::Busy,
            Refusal::Solver(Unavailable::TooHard | Unavailable::TooLargeToReview) => Self::TooHard,
            Refusal::Solver(Unavailable::Unsolvable) => Self::Unsolvable,
            Refusal::BadName(_) => Self::BadName,
            Refusal::NameTaken(_) => Self::NameTaken,
            Refusal::BadLogin | Refusal::KeyChanged => Self::BadLogin,
            Refusal::Banned(_) => Self::Banned,
            Refusal::Muted(_) => Self::Muted,
            Refusal::TooFast | Refusal::TooManyPlayers | Refusal::TooMuchStored => Self::TooFast,
            Refusal::NoSuchPlayer(_) | Refusal::Watch(WatchError::NotHere) => Self::NoSuchPlayer,
            Refusal::NoResult(_) | Refusal::DailyUnsolved => Self::NoResult,
            Refusal::DailyHidden
            | Refusal::ContestHidden(_)
            | Refusal::Watch(WatchError::Hidden | WatchError::Private) => Self::Hidden,
            Refusal::Watch(WatchError::Yourself | WatchError::Crowded) => Self::CannotWatch,
            Refusal::Race(RaceError::NoSuchRace) | Refusal::NothingToRepeat => Self::NoSuchRace,
            Refusal::Race(RaceError::Started) => Self::RaceStarted,
            Refusal::Race(RaceError::Full | RaceError::TooMany) => Self::RaceFull,
            Refusal::Race(RaceError::NotHost) => Self::NotHost,
            Refusal::Race(RaceError::NotRacing) => Self::NotRacing,
            Refusal::Race(RaceError::AlreadyRacing) => Self::Racing,
            Refusal::Storage | Refusal::StillGuest => Self::Storage,
        }
    }
}
