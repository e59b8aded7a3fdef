//! The JSON of contests.

use serde::Serialize;

use super::record::{ContestSummary, Timing};
use super::reply::ContestWin;
use super::table::ContestScore;
use crate::play::LayoutJson;
use crate::render::json::{PointsRow, Ranked, RankingJson};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ContestJson {
    /// `rows` are its boards, with the player's best in it. There are none while they are secret.
    Contest {
        #[serde(flatten)]
        contest: SummaryJson,
        rows: Vec<LayoutJson>,
        table: RankingJson<ContestRow>,
    },
    TopContest {
        #[serde(flatten)]
        contest: SummaryJson,
        #[serde(flatten)]
        ranking: RankingJson<ContestRow>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "they are the names of the events")]
pub enum ContestEventJson {
    ContestAnnounced(SummaryJson),
    ContestOpen(SummaryJson),
    /// `rows` are its first three. With no `winner`, nobody solved a board.
    ContestOver {
        contest: String,
        winner: Option<String>,
        rows: Vec<Ranked<ContestRow>>,
    },
    ContestCalledOff {
        contest: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    /// `seconds` is the time left. A game that was begun `early` does not count.
    Contest { contest: String, seconds: u64, early: bool },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SummaryJson {
    /// Its id.
    contest: String,
    /// `coming`, `open` or `over`.
    state: &'static str,
    boards: usize,
    /// Seconds until it starts.
    starts_in: u64,
    /// Until it ends.
    seconds: u64,
}

impl From<&ContestSummary> for SummaryJson {
    fn from(ContestSummary { id, phase, boards, wait, left, .. }: &ContestSummary) -> Self {
        let [starts_in, seconds] = [wait, left].map(|time| time.as_millis().div_ceil(1000) as u64);
        Self { contest: id.to_string(), state: phase.word(), boards: *boards, starts_in, seconds }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ContestRow {
    #[serde(flatten)]
    score: PointsRow,
    /// From the start to the last win that counts. It breaks ties.
    millis: i64,
}

impl From<ContestScore> for ContestRow {
    fn from(ContestScore { score, millis }: ContestScore) -> Self {
        Self { score: score.into(), millis }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ContestWinJson {
    id: String,
    /// Whether the game was begun and finished within it.
    counted: bool,
    /// The player's, in the contest.
    rank: Option<usize>,
    points: Option<f64>,
}

impl From<&ContestWin> for ContestWinJson {
    fn from(ContestWin { id, timing, standing }: &ContestWin) -> Self {
        let (rank, total) = standing.unzip();
        Self {
            id: id.to_string(),
            counted: *timing == Timing::Within,
            rank,
            points: total.map(Into::into),
        }
    }
}
