//! Saved games, and the slots that they are stored in.

use super::ids::GameId;
use super::level::LevelKey;
use crate::clock::Timestamp;
use crate::text;

pub const MAX_SAVES: usize = 20;
/// The most parked games that a player may have: enough to try a few other boards, while bounding a
/// session's memory.
pub const MAX_PARKED: usize = 4;
const MAX_SLOT_CHARS: usize = 20;

/// The name of a save. It is only ever a value in the database, never a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot(String);

impl Slot {
    pub fn new(typed: &str) -> Option<Self> {
        let name = text::fold(typed.trim()).into_owned();
        let fits = (1..=MAX_SLOT_CHARS).contains(&name.chars().count());
        (fits && text::is_word(&name, "-_")).then_some(Self(name))
    }

    /// Wraps a slot name from the database, which is kept even if the rules have since changed.
    pub fn stored(name: String) -> Self {
        Self(name)
    }

    /// Returns the slot that `save` and `load` use when none is named.
    pub fn usual() -> Self {
        Self("1".to_owned())
    }

    /// Returns the slot that holds the current game between connections. No player can name it.
    pub fn current() -> Self {
        Self(String::new())
    }

    /// Returns the slots of the parked games, oldest first. No player can name them.
    pub fn parked() -> impl Iterator<Item = Self> {
        (1..=MAX_PARKED).map(|blanks| Self(" ".repeat(blanks)))
    }

    /// Returns the slot that a guest's unfinished game goes to when logging in brings back another.
    pub fn displaced() -> Self {
        Self("before-login".to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A save, without the game itself.
#[derive(Clone, Debug)]
pub struct SaveSummary {
    pub slot: Slot,
    pub game_id: GameId,
    /// The id that the layout had when the game was saved.
    pub layout: String,
    /// The level that the game was played on, or `None` for practice.
    pub level: Option<LevelKey>,
    pub has_hints: bool,
    pub is_assisted: bool,
    pub moves: u32,
    pub millis: i64,
    pub at: Timestamp,
    /// The time of the game's first step, or the Unix epoch if that is not known.
    pub begun: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Save {
    pub summary: SaveSummary,
    /// The game, in the format of [`crate::formats::save`].
    pub text: String,
}
