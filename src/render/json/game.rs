//! The object that describes a game.

use serde::Serialize;

use super::Json;
use super::picture::Picture;
use crate::model::LevelKind;
use crate::puzzle::Counts;
use crate::render::game_view::GameView;
use crate::render::phrases;
use crate::render::voice::Voice;
use crate::text::Plain;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Game"))]
pub struct GameJson {
    /// The layout's id.
    layout: String,
    /// The title that text mode shows above the board, in the player's language.
    title: String,
    kind: GameKind,
    /// The layout's own name, if it has one. `name_zh` is its Chinese name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_zh: Option<String>,
    /// The date of a daily.
    #[serde(skip_serializing_if = "Option::is_none")]
    day: Option<String>,
    #[serde(flatten)]
    picture: Picture,
    /// The moves made. Where every move counts, this includes those taken back.
    moves: u32,
    steps: u32,
    solved: bool,
    assisted: bool,
    /// Whether fair play lets a win of this game be ranked.
    ranked: bool,
    /// The fewest moves and steps that solve the layout. Each is `null` if it is not known.
    optimal: Counts<Option<u32>>,
    /// The shortest lengths found by the solver or any player. Present only if the optimum is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    best_known: Option<Counts<Option<u32>>>,
    /// The earlier run that this game is played against.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::modes::schema::Ghost>"))]
    ghost: Option<Json>,
    /// What the current game is being played for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::modes::schema::Scene>"))]
    scene: Option<Json>,
    /// The parked game that `resume` would bring back. Present only when it is newly on offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumable: Option<ResumableJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Resumable"))]
struct ResumableJson {
    layout: String,
    moves: u32,
    /// Whether the parked game is on the same layout as the current game.
    same: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum GameKind {
    Listed,
    Daily,
    Practice,
    #[serde(untagged)]
    Dealt(#[cfg_attr(test, schemars(with = "crate::modes::schema::BoardId"))] &'static str),
}

impl GameJson {
    pub fn new(game: &GameView, voice: Voice) -> Self {
        let level = &game.level;

        Self {
            layout: level.id.to_string(),
            title: phrases::level(voice, level),
            kind: match level.kind {
                LevelKind::Listed => GameKind::Listed,
                LevelKind::Daily(_) => GameKind::Daily,
                LevelKind::Dealt(dealer) => GameKind::Dealt(dealer.rules().id),
                LevelKind::Archive(_) | LevelKind::Practice => GameKind::Practice,
            },
            name: level.name.as_ref().map(Plain::to_string),
            name_zh: level.name_zh.as_ref().map(Plain::to_string),
            day: level.kind.daily().map(|daily| daily.day.to_string()),
            picture: Picture::new(level.layout(), &game.position),
            scene: game.scene().map(|scene| scene.json()),
            resumable: game.resumable().map(|game| ResumableJson {
                layout: game.title.id.to_string(),
                moves: game.moves,
                same: game.is_same_layout,
            }),
            moves: game.counts.moves,
            steps: game.counts.steps,
            solved: game.is_solved,
            assisted: game.is_assisted,
            ranked: game.is_ranked,
            optimal: level.optimum.counts(),
            best_known: level.optimum.best_known(),
            ghost: game.scene().and_then(|scene| scene.ghost()),
        }
    }
}
