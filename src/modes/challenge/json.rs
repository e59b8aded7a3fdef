//! The JSON of challenges.

use serde::Serialize;

use crate::model::Name;
use crate::modes::attempt::Run;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum ChallengeJson {
    /// The reply to `challenge` and `accept`. `name` is the other player.
    Challenge { name: String },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum ChallengeEventJson {
    /// The player `name` has sent a challenge. `moves` is the optimum of its board.
    Challenge { name: String, moves: u32 },
    /// A challenge has ended. The challenger's row is first. In a draw there is no `winner`.
    ChallengeOver { winner: Option<String>, optimal: u32, rows: Vec<DuelRow> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    /// The game is one side of a challenge. `name` is the other player.
    Challenge { name: String },
}

/// The challenger's run, as it stood after the time that the player has now taken.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Ghost"))]
pub struct GhostJson {
    pub name: String,
    pub moves: u32,
    /// Roughly how far the challenger was toward the goal, in quarters. 4 means finished.
    pub progress: u8,
    /// The moves in the challenger's whole run.
    pub final_moves: u32,
    pub final_millis: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DuelRow {
    name: String,
    /// The player's moves. This and `millis` are `null` if they gave up or never played.
    moves: Option<u32>,
    millis: Option<i64>,
    /// Whether the run was faster than a person could play.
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
