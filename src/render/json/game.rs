//! The object that describes a game.

use serde::Serialize;

use super::Json;
use super::picture::Picture;
use crate::formats::notation;
use crate::model::{GameKind, GameState, Revision, Title};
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
    kind: KindJson,
    /// The layout's own name, if it has one. `name_zh` is its Chinese name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_zh: Option<String>,
    /// The date of a daily.
    #[serde(skip_serializing_if = "Option::is_none")]
    day: Option<String>,
    /// The layout's advice to a beginner, in the player's language.
    #[serde(skip_serializing_if = "Option::is_none")]
    tip: Option<String>,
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
    /// The stage that `plan` has given in this game.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::commands::schema::Stage>"))]
    stage: Option<Json>,
    /// The mistake that this game is a new try at.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::commands::schema::Exercise>"))]
    exercise: Option<Json>,
    /// The parked game that `resume` would bring back. Present only when it is newly on offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumable: Option<ResumableJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Resumable"))]
struct ResumableJson {
    id: String,
    state: GameState,
    layout: String,
    moves: u32,
    /// Whether the parked game is on the same layout as the current game.
    same: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "GameKind"))]
#[serde(rename_all = "snake_case")]
pub enum KindJson {
    Listed,
    Daily,
    Practice,
    #[serde(untagged)]
    Dealt(#[cfg_attr(test, schemars(with = "crate::modes::schema::BoardId"))] &'static str),
}

impl From<GameKind> for KindJson {
    fn from(kind: GameKind) -> Self {
        match kind {
            GameKind::Listed => Self::Listed,
            GameKind::Daily => Self::Daily,
            GameKind::Practice => Self::Practice,
            GameKind::Dealt(_) => Self::Dealt(kind.word()),
        }
    }
}

impl GameJson {
    pub fn new(game: &GameView, voice: Voice) -> Self {
        let level = &game.level;
        let [stage, exercise] = game.guidance().map(|guidance| guidance.json()).unwrap_or_default();
        Self {
            stage,
            exercise,
            layout: level.id.to_string(),
            title: phrases::level(voice, level),
            kind: GameKind::from(level.kind).into(),
            name: level.name.as_ref().map(Plain::to_string),
            name_zh: level.name_zh.as_ref().map(Plain::to_string),
            day: level.kind.daily().map(|daily| daily.day.to_string()),
            tip: phrases::tip(voice, level).map(str::to_owned),
            picture: Picture::new(level.layout(), &game.position),
            scene: game.scene().map(|scene| scene.json()),
            resumable: game.resumable().map(|game| ResumableJson {
                id: game.id.to_string(),
                state: game.state,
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

/// What is needed to name a layout in either language.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Title"))]
pub struct TitleJson {
    /// The layout's id.
    layout: String,
    kind: KindJson,
    name: Option<String>,
    name_zh: Option<String>,
    /// The date of a daily.
    day: Option<String>,
}

impl From<&Title> for TitleJson {
    fn from(Title { id, kind, name, name_zh }: &Title) -> Self {
        Self {
            layout: id.to_string(),
            kind: GameKind::from(*kind).into(),
            name: name.as_ref().map(Plain::to_string),
            name_zh: name_zh.as_ref().map(Plain::to_string),
            day: kind.daily().map(|daily| daily.day.to_string()),
        }
    }
}

/// Which of the player's games a reply or an event is about. It is apart from `game`, which is equal for
/// equal games.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "OwnGame"))]
pub struct OwnGameJson {
    /// The game's id and revision, which a line can name as `@ID.REVISION`.
    id: String,
    revision: u32,
    /// The moves played so far, and in `redo` those that can be played again. Present only when a game that
    /// has any has just been taken up.
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redo: Option<String>,
}

impl OwnGameJson {
    /// Returns `None` unless `game` is shown to its own player.
    pub fn new(game: &GameView) -> Option<Self> {
        let Revision { game: id, number } = game.revision?;
        let moves = game.annotations.as_ref().and_then(|own| own.moves.as_ref());
        let [history, redo] =
            [0, 1].map(|which| Some(notation::write(game.level.layout(), &moves?[which])));
        Some(Self { id: id.to_string(), revision: number, history, redo })
    }
}
