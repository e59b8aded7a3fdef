//! Puzzle ratings, by the Glicko method. The board is the opponent, and a solve is part of a win.

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko::{GlickoConfig, GlickoRating, glicko};

use crate::clock::{DAY, Timestamp};
use crate::leaderboard::LeagueEntry;

/// Ratings and deviations are stored as integers, multiplied by this.
const PARTS: f64 = 1000.0;
const NEWCOMER: GlickoRating = GlickoRating { rating: 1500.0, deviation: 350.0 };
/// The deviation that is added before each puzzle, so that a rating never freezes.
const DRIFT: f64 = 15.0;
/// After this many days away, a player's rating is as uncertain as a newcomer's.
const DAYS_TO_FORGET: f64 = 365.0;
/// The hardness, in bits, of a board with a newcomer's rating. That is about ten moves.
const USUAL_HARDNESS: f32 = 16.0;
/// The points between a board and one that is ten times as hard.
const TENFOLD: f32 = 800.0;
/// The deviation of a board's difficulty, which is only a model's estimate.
const BOARD_DEVIATION: f64 = 60.0;

/// A board's place on the scale of ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difficulty(pub i32);

impl Difficulty {
    pub fn of(hardness: f32) -> Self {
        let above = TENFOLD * (hardness.max(1.0) / USUAL_HARDNESS).log10();
        Self((NEWCOMER.rating as f32 + above).round() as i32)
    }

    pub fn hardness(self) -> f32 {
        USUAL_HARDNESS * 10_f32.powf((self.0 as f32 - NEWCOMER.rating as f32) / TENFOLD)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PuzzleRating {
    pub rating: i64,
    pub deviation: i64,
    pub puzzles: u32,
    pub at: Timestamp,
}

impl PuzzleRating {
    pub fn newcomer(at: Timestamp) -> Self {
        Self {
            rating: parts(NEWCOMER.rating),
            deviation: parts(NEWCOMER.deviation),
            puzzles: 0,
            at,
        }
    }

    pub fn shown(self) -> i64 {
        Self::on_scale(self.rating)
    }

    /// Converts a stored rating to the scale that players see.
    pub fn on_scale(stored: i64) -> i64 {
        (stored as f64 / PARTS).round() as i64
    }

    /// Picks a difficulty a little below the rating, as it is more fun to win than to lose.
    pub fn next_difficulty(self, random: &mut impl rand::RngExt) -> Difficulty {
        Difficulty(self.shown().clamp(0, 4000) as i32 - random.random_range(0..200))
    }

    /// Returns the rating after a board that was solved in `moves`, or given up if that is `None`.
    pub fn after(self, board: Difficulty, optimum: u32, moves: Option<u32>, at: Timestamp) -> Self {
        let away = at.since(self.at).div_duration_f64(DAY) / DAYS_TO_FORGET;
        let deviation = (self.deviation as f64 / PARTS).hypot(away.sqrt() * NEWCOMER.deviation);
        let own = GlickoRating { rating: self.rating as f64 / PARTS, deviation };
        let board = GlickoRating { rating: board.0.into(), deviation: BOARD_DEVIATION };
        let [won, lost] = [Outcomes::WIN, Outcomes::LOSS]
            .map(|outcome| glicko(&own, &board, &outcome, &GlickoConfig { c: DRIFT }).0);
        // Glicko is linear in the score.
        let score = moves.map_or(0.0, |moves| score(optimum, moves));
        Self {
            rating: parts(lost.rating + score * (won.rating - lost.rating)),
            deviation: parts(won.deviation),
            puzzles: self.puzzles.saturating_add(1),
            at,
        }
    }
}

impl LeagueEntry for PuzzleRating {
    type Table = ();

    fn scores(self) -> impl Iterator<Item = ((), i64, Timestamp)> {
        std::iter::once(((), self.shown(), self.at))
    }
}

/// Returns the part of a win that a solve is worth: 1 at the optimum, and a half at `2 + optimum / 4`
/// moves over it.
fn score(optimum: u32, moves: u32) -> f64 {
    let half_credit_gap = 2.0 + f64::from(optimum) / 4.0;
    half_credit_gap / (half_credit_gap + f64::from(moves.saturating_sub(optimum)))
}

fn parts(value: f64) -> i64 {
    (value * PARTS).round() as i64
}

#[cfg(test)]
mod tests;
