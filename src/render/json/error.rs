//! The object that describes a refusal, from which a client can write a sentence of its own.

use std::fmt::Display;

use serde::Serialize;

use super::ErrorCode;
use crate::model::{MAX_NAME_WIDTH, NameError};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Error"))]
pub struct ErrorJson {
    pub code: ErrorCode,
    pub message: String,
    #[serde(flatten)]
    pub parts: ErrorParts,
}

/// The particulars of a refusal. Each is present only where it applies.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ErrorParts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<ErrorCause>,
    /// The player, layout or contest that the refusal is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How long it is until a ban or a mute ends, a contest starts, or the next drill is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<u64>,
    /// The limit that has been reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    /// What is wrong with a layout, as a phrase in the player's language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The cell at which a layout is wrong, as its row and column from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<[u8; 2]>,
}

/// What tells apart the refusals that share a code.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ErrorCause {
    // `bad_name`
    TooLong,
    Characters,
    MixedAlphabets,
    Reserved,
    // `bad_login`
    KeyChanged,
    // `bad_layout`
    GoalOnWall,
    NothingMoves,
    // `no_such_layout`
    NoSuchDay,
    // `hints_off`, `hidden` and `chat_off`
    OpenContest,
    OpenDaily,
    WithinReach,
    RaceUndecided,
    Private,
    // `too_hard`
    TooLargeToReview,
    TooLargeToPlan,
    // `nothing_to_review`
    NoMistakes,
    NothingDue,
    // `no_such_player`
    Offline,
    // `cannot_watch`
    Yourself,
    // `too_fast`
    TooManyPlayers,
    TooMuchStored,
    TooMuchChat,
    // `race_full`
    TooManyRaces,
    // `no_such_club`
    WrongCode,
    // `bad_name` and `name_taken`
    ClubName,
    // `chat_off`
    OffOnServer,
    OffInClub,
    // `not_allowed`
    NotOwner,
    IsOwner,
    IsPupil,
    NotPupil,
    // `too_many`
    TooManyClubs,
    ClubFull,
    TooManyChallenges,
}

impl ErrorParts {
    pub fn naming(name: impl Display) -> Self {
        Self { name: Some(name.to_string()), ..Self::default() }
    }
}

impl From<ErrorCause> for ErrorParts {
    fn from(cause: ErrorCause) -> Self {
        Self { cause: Some(cause), ..Self::default() }
    }
}

impl From<NameError> for ErrorParts {
    fn from(error: NameError) -> Self {
        match error {
            NameError::TooLong => {
                Self { limit: Some(MAX_NAME_WIDTH), ..ErrorCause::TooLong.into() }
            }
            NameError::Characters => ErrorCause::Characters.into(),
            NameError::MixedAlphabets => ErrorCause::MixedAlphabets.into(),
            NameError::Reserved => ErrorCause::Reserved.into(),
        }
    }
}
