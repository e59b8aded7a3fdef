//! The modes' JSON types, listed for the published schema.

#![expect(dead_code, clippy::large_enum_variant, reason = "only the shapes are used")]

use schemars::JsonSchema;

use super::{challenge, contest, daily, puzzle, race, sprint};

pub type Ghost = super::challenge::GhostJson;
pub type ContestWin = super::contest::ContestWinJson;

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum ModeReplies {
    Challenge(challenge::ChallengeJson),
    Contest(contest::ContestJson),
    Daily(daily::DailyJson),
    Puzzle(puzzle::PuzzleJson),
    Race(race::RaceJson),
    Sprint(sprint::SprintJson),
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum ModeEvents {
    Challenge(challenge::ChallengeEventJson),
    Contest(contest::ContestEventJson),
    Race(race::RaceEventJson),
    Sprint(sprint::SprintEventJson),
}

/// What a game is being played for.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "Stakes")]
pub enum Scene {
    Challenge(challenge::SceneJson),
    Contest(contest::SceneJson),
    Daily(daily::SceneJson),
    Puzzle(puzzle::SceneJson),
    Race(race::SceneJson),
    Sprint(sprint::SceneJson),
}

/// A mode that deals boards of its own.
#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case", inline)]
pub enum BoardId {
    Race,
    Puzzle,
    Sprint,
    Challenge,
}
