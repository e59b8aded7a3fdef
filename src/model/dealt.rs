//! Boards that a mode deals to a player, and how players fare on them.

use serde::{Deserialize, Serialize};

use crate::formats::save;
use crate::puzzle::Counts;
use crate::solver::{Card, Group};

/// How a mode wants the boards that it deals to be named and treated.
#[derive(Debug)]
pub struct BoardRules {
    /// The id of each board, which is also its name in English and its `kind` in JSON.
    pub id: &'static str,
    pub name_zh: &'static str,
    /// Whether a move still counts after it has been taken back.
    pub counts_every_move: bool,
    /// The command that the full screen's "next" key sends.
    pub next_command: &'static str,
    /// Whether the player's own game comes back as soon as this one ends.
    pub returns_to_own_game: bool,
}

/// A dealt board, as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize, PartialEq, Eq)]
pub struct DealtBoard {
    /// The start position, in the format of [`crate::formats::save`].
    pub game: String,
    pub optimum: Counts,
    pub group: Group,
}

/// How far a player is toward the goal, in quarters. It is too coarse to tell a good move from a bad one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Progress(u8);

impl Progress {
    pub const DONE: Self = Self(4);

    /// Measures progress in stages of a quarter of `optimum`, or of three moves if that is longer.
    pub fn new(remaining: u32, optimum: u32) -> Self {
        let stage = optimum.div_ceil(4).max(3);
        let covered = optimum.saturating_sub(remaining) / stage * stage;
        if remaining == 0 { Self::DONE } else { Self((covered * 4 / optimum.max(1)) as u8) }
    }

    pub fn quarters(self) -> u8 {
        self.0.min(4)
    }
}

impl From<Card> for DealtBoard {
    fn from(Card { layout, optimum, group, .. }: Card) -> Self {
        Self { game: save::write_start(&layout.into()), optimum, group }
    }
}

/// A rating before and after a game, on the scale that players see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RatingChange {
    pub before: i64,
    pub after: i64,
}
