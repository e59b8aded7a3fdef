//! The parts of a reply that all attempts share, whatever they are played for.

use std::time::Duration;

use crate::model::RatingChange;
use crate::play::sentences::victory;
use crate::play::{PlayJson, WinResult};
use crate::render::json::ErrorCode;
use crate::render::{self, Cue, GameView, Page, say};
use crate::session::Reason;

/// How an attempt has ended.
#[derive(Debug)]
pub struct Ending {
    pub game: GameView,
    /// The time from the deal to the win, or `None` if the player gave up.
    pub time: Option<Duration>,
    /// Whether the win was faster than a person could play.
    pub is_too_fast: bool,
    /// Whether the ending has been stored.
    pub is_durable: bool,
}

impl Ending {
    /// Writes the win, if any, and then calls `result` to write the outcome if the ending has been stored.
    pub fn text(&self, page: &mut Page<'_>, result: impl FnOnce(&mut Page<'_>)) {
        if let Some(time) = self.time {
            victory::solved(page, &self.game, time, None);
        } else {
            say!(page, "You have given up.", "你已放弃。");
        }
        if self.is_durable {
            result(page);
        } else {
            render::not_yet_recorded(page);
        }
        if self.time.is_none() {
            say!(page, "\"solve\" shows the way from here.", "输入 \"求解\" 可看答案。");
        }
    }

    pub fn json(&self, rating: Option<RatingChange>) -> PlayJson {
        let rating = rating.map(Into::into);
        let Some(time) = self.time else { return PlayJson::GaveUp { rating } };
        let mut result = WinResult::unranked(&self.game, time);
        (result.recorded, result.program, result.rating) =
            (self.is_durable, self.is_too_fast, rating);
        PlayJson::Won { result, next: None }
    }

    /// Returns whether the board was won in the fewest moves, or `None` if it was not won.
    pub fn is_perfect(&self) -> Option<bool> {
        self.time.map(|_| Some(self.game.counts.moves) == self.game.level.optimum.counts().moves)
    }

    /// Returns the board to draw, or `None` if it was not won.
    pub fn board(&self) -> Option<&GameView> {
        self.time.map(|_| &self.game)
    }

    pub fn cue(&self) -> Cue {
        if self.time.is_some() { Cue::GameOver } else { Cue::Message }
    }
}

/// Refuses a command that would leave the attempt.
#[derive(Debug)]
pub struct AttemptUnderWay;

impl Reason for AttemptUnderWay {
    fn code(&self) -> ErrorCode {
        ErrorCode::InContest
    }

    fn explain(&self, page: &mut Page<'_>) {
        say!(
            page,
            "Finish this board first: you have only the one attempt. \"leave\" gives it up, as a loss.",
            "请先下完这一局，机会只有一次。输入 \"放弃\" 可结束，按输计。"
        );
    }
}
