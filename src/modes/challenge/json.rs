//! The JSON of challenges.

use serde::Serialize;

use crate::model::Name;
use crate::modes::attempt::Run;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ChallengeJson {
    /// To `challenge` and `accept`. `name` is the other player.
    Challenge { name: String },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum ChallengeEventJson {
    /// `moves` is the optimum of its board.
    Challenge { name: String, moves: u32 },
    /// The challenger's row is first. In a draw there is no `winner`.
    ChallengeOver { winner: Option<String>, optimal: u32, rows: Vec<DuelRow> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    /// With this player, from either side.
    Challenge { name: String },
}

/// The challenger's run, as it stood this long after their deal.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GhostJson {
    pub name: String,
    pub moves: u32,
    /// Roughly how many quarters of the way they had come. At 4 they had finished.
    pub progress: u8,
    /// What the whole run took.
    pub final_moves: u32,
    pub final_millis: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DuelRow {
    name: String,
    /// `null` if they gave up or never played, as is `millis`.
    moves: Option<u32>,
    millis: Option<i64>,
    /// Whether it was faster than any hand.
    program: bool,
}

impl From<&(Name, Option<Run>)> for DuelRow {
    fn from((name, run): &(Name, Option<Run>)) -> Self {
        Self {
            name: name.to_string(),
            moves: run.map(|run| run.moves),
            millis: run.map(|run| run.millis),
            program: run.is_some_and(|run| run.is_too_fast),
        }
    }
}
