//! The objects in the lists of a player's games and saves.

use serde::Serialize;

use crate::calendar::Zone;
use crate::model::{GameState, LevelKey, Slot};
use crate::play::reply::GameRow;
use crate::play::sentences::safe_word;
use crate::render::json::{KindJson, TitleJson};
use crate::text::Plain;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "GameRow"))]
pub struct GameRowJson {
    /// The id that `resume game` and `review game` take.
    id: String,
    layout: String,
    name: Option<String>,
    name_zh: Option<String>,
    /// The date of a daily.
    day: Option<String>,
    kind: KindJson,
    state: GameState,
    moves: u32,
    /// The fewest moves that solve the layout, or `null` if that is not known.
    optimal: Option<u32>,
    assisted: bool,
    /// How often the solver was asked during the game.
    hints: u32,
    /// The day on which the game was last played.
    date: String,
}

impl GameRowJson {
    pub fn new(GameRow { game, title }: &GameRow, zone: Zone) -> Self {
        Self {
            id: game.id.to_string(),
            layout: safe_word(title.id.as_str()),
            name: title.name.as_ref().map(Plain::to_string),
            name_zh: title.name_zh.as_ref().map(Plain::to_string),
            day: if let LevelKey::Daily(daily) = game.board {
                Some(daily.day.to_string())
            } else {
                None
            },
            kind: game.kind.into(),
            state: game.state,
            moves: game.counts.moves,
            optimal: game.optimum,
            assisted: game.is_assisted,
            hints: game.hints,
            date: zone.day(game.played).to_string(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SaveRow"))]
pub struct SaveJson {
    slot: String,
    layout: String,
    level: TitleJson,
    moves: u32,
    assisted: bool,
    date: String,
}

impl SaveJson {
    pub fn new((slot, GameRow { game: save, title }): &(Slot, GameRow), zone: Zone) -> Self {
        Self {
            slot: safe_word(slot.as_str()),
            layout: safe_word(save.layout.as_str()),
            level: title.into(),
            moves: save.counts.moves,
            assisted: save.is_assisted,
            date: zone.day(save.played).to_string(),
        }
    }
}
