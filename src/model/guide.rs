//! What the coach has asked of a player in one game. It is stored with the game, as JSON that is versioned with
//! the schema.

use serde::{Deserialize, Serialize};

use super::{GameId, LevelId};
use crate::puzzle::{Cell, Counts, Family, Layout, PieceId, Target};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guide {
    /// The stage that `plan` gave last.
    pub stage: Option<PlannedStage>,
    pub exercise: Option<Exercise>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedStage {
    /// The stage's number, from 1. `of` is how many there are, if the rest of the game goes as expected.
    pub number: usize,
    pub of: usize,
    pub targets: Vec<Target>,
    /// The fewest moves to the targets from where the stage began.
    pub moves: u32,
    /// The game's counts when the stage began.
    pub began: Counts,
    /// The fewest moves to the goal when the stage began.
    pub distance: u32,
    pub status: StageStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StageStatus {
    Underway,
    /// The player has wandered far from the stage.
    Strayed,
    /// The pieces were on their targets when the game had these counts.
    Reached(Counts),
}

/// A position from an earlier game, in which the player is to find a best move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exercise {
    pub mistake: Mistake,
    /// The level that the earlier game was on.
    pub level: LevelId,
    /// The family of that level's start, in the form in which it is displayed.
    pub family: String,
    /// Whether the earlier game could still be won, so that help here counts against its level too.
    pub is_open: bool,
    pub series: Series,
    /// Each best move, as a piece and the anchor at which it ends.
    pub answers: Vec<(PieceId, Cell)>,
    pub verdict: Verdict,
    /// How often the player has made a wrong move here.
    pub misses: u32,
    /// Whether the first answer has been given, which is the one that a drill's schedule goes by.
    pub is_answered: bool,
}

/// A position in one of a player's games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    pub game: GameId,
    /// The number of moves that had been played before it.
    pub after: u32,
}

/// The exercises that one belongs with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Series {
    /// The mistakes of one game. `played` is the move that was made here, and `later` counts those to come.
    Retry { played: String, was_best: bool, later: usize },
    /// The mistakes that are `due`, including this one.
    Drill { due: usize },
}

/// How the first move of an exercise stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// There has been no move yet.
    Asked,
    /// The right piece is moving, but has not ended in the right place.
    Unfinished,
    Found,
    Missed,
}

impl Guide {
    /// Reads a stored guide. Returns `None` if it cannot be read, or does not fit `layout`.
    pub fn parse(stored: &str, layout: &Layout) -> Option<Self> {
        let guide: Self = serde_json::from_str(stored).ok()?;
        let mut targets = guide.stage.iter().flat_map(|stage| &stage.targets);
        let mut answers = guide.exercise.iter().flat_map(|exercise| &exercise.answers);
        let fits = targets.all(|target| target.fits(layout))
            && answers.all(|(piece, _)| piece.index() < layout.pieces().count());
        fits.then_some(guide)
    }
}

impl PlannedStage {
    pub fn is_reached(&self) -> bool {
        matches!(self.status, StageStatus::Reached(_))
    }
}

impl Exercise {
    pub fn family(&self) -> Option<Family> {
        self.family.parse().ok().map(Family)
    }

    /// Returns how many more exercises the series has.
    pub fn later(&self) -> usize {
        match self.series {
            Series::Retry { later, .. } => later,
            Series::Drill { due } => due.saturating_sub(1),
        }
    }
}
