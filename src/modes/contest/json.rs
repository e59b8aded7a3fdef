//! The JSON of contests.

use serde::Serialize;

use super::record::{ContestSummary, Timing};
use super::reply::ContestWin;
use super::table::ContestScore;
use super::{Contest, Phase};
use crate::clock::Timestamp;
use crate::play::LayoutJson;
use crate::render::json::{PointsRow, Ranked, RankingJson};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ContestJson {
    /// The reply to `contest`. `rows` are the contest's boards, each with the player's best in the
    /// contest. There are none while the boards are secret.
    Contest {
        #[serde(flatten)]
        contest: SummaryJson,
        rows: Vec<LayoutJson>,
        table: RankingJson<ContestRow>,
    },
    /// The reply to `club contest`, with the contest as it now stands.
    ContestSet(SummaryJson),
    /// The reply to `club export`. `text` is CSV.
    ClubExport { text: String },
    TopContest {
        #[serde(flatten)]
        contest: SummaryJson,
        #[serde(flatten)]
        ranking: RankingJson<ContestRow>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "event", rename_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "they are the names of the events")]
pub enum ContestEventJson {
    ContestAnnounced(SummaryJson),
    ContestOpen(SummaryJson),
    ContestExtended(SummaryJson),
    /// A contest has ended. `rows` are its first three places. There is no `winner` if nobody solved a
    /// board. If they are `provisional`, the event comes again once they are final.
    ContestOver {
        contest: String,
        provisional: bool,
        winner: Option<String>,
        rows: Vec<Ranked<ContestRow>>,
    },
    ContestCalledOff {
        contest: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    /// The game is on a contest's board. `seconds` is the time left in the contest. A game that was
    /// begun `early`, before the contest started, does not count.
    Contest { contest: String, seconds: u64, early: bool },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Contest"))]
pub struct SummaryJson {
    /// The contest's id.
    contest: String,
    /// The contest's state: `coming`, `open` or `over`.
    state: &'static str,
    boards: usize,
    /// Seconds until the contest starts.
    starts_in: u64,
    /// Seconds until the contest ends.
    seconds: u64,
}

impl From<&ContestSummary> for SummaryJson {
    fn from(ContestSummary { id, phase, boards, wait, left, .. }: &ContestSummary) -> Self {
        let [starts_in, seconds] = [wait, left].map(|time| time.as_millis().div_ceil(1000) as u64);
        Self { contest: id.to_string(), state: phase.word(), boards: *boards, starts_in, seconds }
    }
}

/// When a contest that has yet to end starts and ends.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ContestState"))]
pub struct ScheduleJson {
    id: String,
    /// Whether the contest has started.
    open: bool,
    starts_at: i64,
    ends_at: i64,
}

impl ScheduleJson {
    pub fn new(contest: &Contest, now: Timestamp) -> Self {
        Self {
            id: contest.id.to_string(),
            open: contest.phase(now) == Phase::Open,
            starts_at: contest.starts.0,
            ends_at: contest.ends.0,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ContestRow {
    #[serde(flatten)]
    score: PointsRow,
    /// Milliseconds from the contest's start to the player's last win that counts. This breaks ties.
    millis: i64,
}

impl From<ContestScore> for ContestRow {
    fn from(ContestScore { score, millis }: ContestScore) -> Self {
        Self { score: score.into(), millis }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ContestWin"))]
pub struct ContestWinJson {
    id: String,
    /// Whether the game was begun and finished within the contest.
    counted: bool,
    /// The player's rank in the contest.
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
