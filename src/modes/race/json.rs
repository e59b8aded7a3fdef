//! The JSON of races.

use serde::Serialize;

use super::rating::Rating;
use super::state::{RaceSummary, RacerRow};
use crate::clock;
use crate::render::json::{GameJson, RankingJson};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum RaceJson {
    RaceOpened {
        race: SummaryJson,
        announced: bool,
    },
    Joined {
        race: SummaryJson,
    },
    /// The reply to `go`: the countdown has begun.
    Going {
        race: SummaryJson,
    },
    LeftRace,
    TopRace(RankingJson<RatingRow>),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum RaceEventJson {
    RaceOpened {
        race_id: String,
        name: String,
        moves: u32,
        rematch: bool,
    },
    /// Someone has joined, left or changed their name before the start. The first of `racers` is the host.
    /// Those who are also in `away` are disconnected, and may come back.
    RaceLineup {
        race_id: String,
        racers: Vec<String>,
        away: Vec<String>,
    },
    Countdown {
        seconds: u32,
    },
    /// The race has started. `seconds` is its time limit.
    RaceStart {
        race_id: String,
        seconds: u64,
        game: GameJson,
    },
    RaceProgress {
        race_id: String,
        rows: Vec<RacerJson>,
    },
    RaceFinish {
        race_id: String,
        /// The time that the others have left. Present for the first finish, and for the first person's.
        #[serde(skip_serializing_if = "Option::is_none")]
        seconds: Option<u64>,
        #[serde(flatten)]
        row: RacerJson,
    },
    /// The race has ended. `rows` is empty if it never started. If it is not yet `recorded`, it is rated
    /// later.
    RaceOver {
        race_id: String,
        recorded: bool,
        rows: Vec<RacerJson>,
    },
    /// The game that the player had before the race is their current game again.
    Returned {
        game: GameJson,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    Race { rows: Vec<RacerJson> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Race"))]
pub struct SummaryJson {
    /// The race's id, which is the `race_id` of its events.
    id: String,
    /// The player whose `go` starts the race.
    host: Option<String>,
    racers: Vec<String>,
    /// The optimum of the race's board.
    moves: u32,
    /// The race's time limit.
    seconds: u64,
    /// The solver's seconds for each move, if it races.
    solver_pace: Option<f64>,
}

impl From<&RaceSummary> for SummaryJson {
    fn from(race: &RaceSummary) -> Self {
        Self {
            id: race.id.to_string(),
            host: race.racers.first().map(|row| row.name().to_owned()),
            racers: names(&race.racers, |_| true),
            moves: race.optimum,
            seconds: race.limit.as_secs(),
            solver_pace: race.pace.map(|pace| pace.as_secs_f64()),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RacerRow"))]
pub struct RacerJson {
    /// The racer's name, or `solver` for the solver.
    name: String,
    moves: u32,
    /// Roughly how far the racer is toward the goal, in quarters.
    progress: u8,
    /// Whether the racer leads: nobody is further on, and someone is behind.
    ahead: bool,
    /// Whether the racer is disconnected, but may come back.
    away: bool,
    gave_up: bool,
    /// Whether the racer has been away since before the start. Such a racer is not rated.
    absent: bool,
    /// Whether the racer has finished as a program, and so is placed after every person who finishes.
    program: bool,
    /// The racer's place. This, `millis` and `gap` are `null` until they finish.
    rank: Option<usize>,
    millis: Option<i64>,
    gap: Option<u32>,
    /// The racer's rating after the race, if it was rated.
    rating: Option<i64>,
    /// What the race has added to the racer's rating, if it was rated.
    rating_change: Option<i64>,
}

/// Returns the names of the racers who are `wanted`.
pub fn names(racers: &[RacerRow], wanted: impl Fn(&RacerRow) -> bool) -> Vec<String> {
    racers.iter().filter(|row| wanted(row)).map(|row| row.name().to_owned()).collect()
}

impl RacerJson {
    pub fn new(row: &RacerRow, optimum: Option<u32>) -> Self {
        Self {
            name: row.name().to_owned(),
            moves: row.moves,
            progress: row.progress.quarters(),
            ahead: row.is_ahead,
            away: row.is_away,
            gave_up: row.has_given_up,
            absent: row.is_absent,
            program: row.is_program,
            rank: row.finish.map(|(place, _)| place),
            millis: row.finish.map(|(_, time)| clock::millis(time)),
            gap: row.finish.and(optimum).map(|optimum| row.moves.saturating_sub(optimum)),
            rating: row.rating.map(|change| change.after),
            rating_change: row.rating.map(|change| change.after - change.before),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RatingRow {
    rating: i64,
    races: u32,
    wins: u32,
}

impl From<Rating> for RatingRow {
    fn from(rating: Rating) -> Self {
        Self { rating: rating.shown(), races: rating.races, wins: rating.wins }
    }
}
