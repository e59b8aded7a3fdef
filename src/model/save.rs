//! Games kept under a name.

use super::ids::GameId;
use super::level::LevelKey;
use crate::clock::Timestamp;
use crate::text;

pub const MAX_SAVES: usize = 20;
/// Enough to look into a few other boards, and a bound on a session's memory.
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

    /// A slot from the database, kept even if the rules have since changed.
    pub fn stored(name: String) -> Self {
        Self(name)
    }

    pub fn usual() -> Self {
        Self("1".to_owned())
    }

    /// Where the game in hand is kept between connections. No player can name it.
    pub fn current() -> Self {
        Self(String::new())
    }

    /// Where the games that `resume` brings back are kept, oldest first. No player can name these.
    pub fn parked() -> impl Iterator<Item = Self> {
        (1..=MAX_PARKED).map(|blanks| Self(" ".repeat(blanks)))
    }

    /// Where a guest's unfinished game goes when logging in brings back another.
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
    /// The layout's id at the time.
    pub layout: String,
    /// `None` is practice.
    pub level: Option<LevelKey>,
    pub has_hints: bool,
    pub is_assisted: bool,
    pub moves: u32,
    pub millis: i64,
    pub at: Timestamp,
    /// The time of its first step, or the epoch if that is not known.
    pub begun: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Save {
    pub summary: SaveSummary,
    /// In the format of [`crate::formats::save`].
    pub text: String,
}
