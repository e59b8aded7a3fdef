//! The JSON of challenges.

use serde::Serialize;

use super::duel::Duel;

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
    /// The player `name` has sent a challenge. `moves` is the optimum of its board, and `to_beat` is what
    /// the challenger took. `accept NAME ID` plays it.
    Challenge { name: String, id: String, moves: u32, to_beat: u32 },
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
    /// Whether the player was dealt the board. The rival is not if the challenger gives up.
    played: bool,
    /// The id of the player's game.
    game_id: Option<String>,
}

impl DuelRow {
    /// Describes `side` of `duel`, which is 0 for the challenger's.
    pub fn new(duel: &Duel, side: usize) -> Self {
        let (name, run) = &duel.sides[side];
        Self {
            name: name.to_string(),
            moves: run.map(|run| run.moves),
            millis: run.map(|run| run.millis),
            program: run.is_some_and(|run| run.is_too_fast),
            played: side == 0 || duel.sides[0].1.is_some(),
            game_id: duel.games[side].map(|game| game.to_string()),
        }
    }
}
