//! The JSON of tables, statistics and replays.

use serde::Serialize;

use super::reply::{Profile, Replay, ScoresReply};
use crate::calendar::Zone;
use crate::coach::CostJson;
use crate::coach::insight::InsightJson;
use crate::formats::notation;
use crate::model::{Best, LevelKind, Measure};
use crate::modes::ModeStatsJson;
use crate::puzzle::{Counts, Metric};
use crate::render::json::{Picture, PointsRow, RankingJson, TitleJson};
use crate::render::{Voice, phrases};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ScoresJson {
    /// One layout's ranking. `day` is present only for a daily.
    Top {
        layout: String,
        metric: Measure,
        optimal: Counts<Option<u32>>,
        /// The shortest lengths found by the solver or any player. Present only if the optimum is
        /// unknown.
        #[serde(skip_serializing_if = "Option::is_none")]
        best_known: Option<Counts<Option<u32>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        day: Option<String>,
        #[serde(flatten)]
        ranking: RankingJson<ResultJson>,
    },
    TopAll(RankingJson<PointsRow>),
    TopPack {
        pack: String,
        #[serde(flatten)]
        ranking: RankingJson<PointsRow>,
    },
    Stats {
        stats: StatsJson,
    },
    /// A player's best game on a layout. `game` is still the asking player's own, not the replay.
    Replay {
        name: String,
        layout: String,
        level: TitleJson,
        start: Picture,
        solution: String,
        /// When each move arrived, in milliseconds from the first, or `null` if that is not known.
        times: Option<Vec<u32>>,
        cost: CostJson,
    },
}

impl ScoresJson {
    pub fn new(reply: &ScoresReply, voice: Voice) -> Self {
        match reply {
            ScoresReply::Top { level, measure, table } => {
                let (optimal, metric) =
                    (level.optimum.counts(), measure.metric().unwrap_or(Metric::Moves));
                Self::Top {
                    layout: level.id.to_string(),
                    metric: *measure,
                    optimal,
                    best_known: level.optimum.best_known(),
                    day: if let LevelKind::Daily(daily) = level.kind {
                        Some(daily.day.to_string())
                    } else {
                        None
                    },
                    ranking: RankingJson::new(table, |best| {
                        ResultJson::new(best, metric, optimal[metric], voice.zone)
                    }),
                }
            }
            ScoresReply::TopAll(table) => Self::TopAll(RankingJson::new(table, Into::into)),
            ScoresReply::TopPack(pack, table) => Self::TopPack {
                pack: pack.id.to_string(),
                ranking: RankingJson::new(table, Into::into),
            },
            ScoresReply::Stats(profile) => Self::Stats { stats: StatsJson::new(profile, voice) },
            ScoresReply::Replay(_, replay) => {
                let Replay { name, level, path, times, cost, .. } = &**replay;
                Self::Replay {
                    name: name.to_string(),
                    layout: level.id.to_string(),
                    level: (&level.title()).into(),
                    start: Picture::of_start(level.layout()),
                    solution: notation::write(level.layout(), path),
                    times: times.clone(),
                    cost: cost.into(),
                }
            }
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ResultJson {
    moves: u32,
    steps: u32,
    /// How far the result is above the optimum, in steps if it is ranked by those, and otherwise in moves.
    gap: Option<u32>,
    millis: i64,
    /// Whether the moves arrived at a hand's pace. If not, `millis` says nothing of the player's speed.
    timed: bool,
    date: String,
}

impl ResultJson {
    pub fn new(
        Best { counts, millis, at, is_timed, .. }: Best,
        metric: Metric,
        optimum: Option<u32>,
        zone: Zone,
    ) -> Self {
        let gap = optimum.map(|optimum| counts[metric].saturating_sub(optimum));
        Self {
            moves: counts.moves,
            steps: counts.steps,
            gap,
            millis,
            timed: is_timed,
            date: zone.day(at).to_string(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Stats"))]
pub struct StatsJson {
    name: String,
    /// The boards that the player has a result on, including dailies and layouts that have been withdrawn.
    solves: usize,
    /// The layouts that give the player points, as `top all` counts them.
    layouts_solved: u32,
    dailies_solved: usize,
    perfect: u32,
    /// The mean efficiency of the player's solves, in percent.
    efficiency: Option<f64>,
    points: f64,
    /// The player's rank by points.
    rank: Option<usize>,

    #[serde(flatten)]
    modes: ModeStatsJson,
    /// What the player's latest wins say of their play. Present only in their own statistics.
    #[serde(skip_serializing_if = "Option::is_none")]
    insight: Option<InsightJson>,
}

impl StatsJson {
    pub fn new(Profile { name, stats, modes, insight, .. }: &Profile, voice: Voice) -> Self {
        Self {
            name: name.to_string(),
            solves: stats.solves,
            layouts_solved: stats.score.solved,
            dailies_solved: stats.dailies,
            perfect: stats.score.perfect,
            efficiency: phrases::mean_efficiency(stats.score),
            points: stats.score.points.into(),
            rank: stats.rank,

            modes: modes.json(),
            insight: insight.map(|insight| insight.json(voice.lang)),
        }
    }
}
