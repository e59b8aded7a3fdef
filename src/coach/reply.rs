//! The coach's replies and refusals.

use super::json::CoachJson;
use super::sentences;
use crate::analysis::{Advice, Review};
use crate::model::{Cost, Daily, Lang, Quote};
use crate::play::sentences::bad_moves;
use crate::puzzle::{PieceId, Step};
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json};
use crate::render::{GameView, Page, Render, Voice, phrases, say};
use crate::session::Reason;

#[derive(Debug)]
pub struct CoachReply {
    pub game: GameView,
    pub help: Coaching,
}

/// The help that has been given.
#[derive(Debug)]
pub enum Coaching {
    HintPiece {
        piece: PieceId,
        cost: Cost,
    },
    Hint {
        advice: Advice,
        continues: bool,
        cost: Cost,
    },
    Solution {
        advice: Advice,
        shows_boards: bool,
        cost: Cost,
    },
    Review {
        review: Review,
        path: Vec<Step>,
        cost: Cost,
        /// The daily whose better moves have been left out.
        withheld: Option<Daily>,
        /// Whether the game is a stored one, and not the one that the player has open.
        is_past: bool,
    },
    /// One position of a review. The reply's game shows that position, and `next` is the move played
    /// from it.
    ReviewAt {
        next: Vec<Step>,
        advice: Advice,
        was_best: bool,
        cost: Cost,
    },
    /// No help, but what it would cost.
    Quote(Quote),
}

impl Coaching {
    /// Returns what the help has cost, unless that is nothing.
    pub fn paid(&self) -> Option<Cost> {
        match *self {
            Self::HintPiece { cost, .. }
            | Self::Hint { cost, .. }
            | Self::Solution { cost, .. }
            | Self::Review { cost, .. }
            | Self::ReviewAt { cost, .. } => Some(cost).filter(|&cost| cost != Cost::Nothing),
            Self::Quote(_) => None,
        }
    }
}

impl Render for CoachReply {
    fn text(&self, page: &mut Page<'_>) {
        let game = &self.game;
        match &self.help {
            Coaching::HintPiece { piece, cost } => sentences::hint_piece(page, game, *piece, *cost),
            Coaching::Hint { advice, continues, cost } => {
                sentences::hint(page, game, advice, *continues, *cost)
            }
            Coaching::Solution { advice, shows_boards, cost } => {
                sentences::solution(page, game, advice, *shows_boards, *cost)
            }
            Coaching::Review { review, cost, withheld, is_past, .. } => {
                if *is_past {
                    let title = phrases::level(page.voice, &game.level);
                    say!(page, "Your earlier game on {title}:", "你之前在 {title} 的一局：");
                }
                sentences::review(page, game, review, *withheld);
                sentences::write_cost(page, *cost);
            }
            Coaching::Quote(quote) => sentences::quote(page, *quote),
            Coaching::ReviewAt { next, advice, was_best, cost } => {
                sentences::review_at(page, game, next, advice, *was_best, *cost)
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        json::reply(self, voice, CoachJson::new(self))
    }

    fn game(&self) -> Option<&GameView> {
        Some(&self.game)
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        Some(&mut self.game)
    }

    fn board(&self) -> Option<&GameView> {
        matches!(self.help, Coaching::ReviewAt { .. }).then_some(&self.game)
    }
}

/// Why help is not given.
#[derive(Debug)]
pub enum CoachRefusal {
    GameOver,
    /// The game has only this many moves.
    NothingToReview(u32),
    /// The game counts moves, but every one of them was undone.
    AllTakenBack,
    HintsOff,
    /// A guarded start can be reached from this practice board.
    WithinReach,
    /// The daily is still ranked, so its better moves are withheld.
    NotUntilTomorrow(Daily),
}

impl Reason for CoachRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::GameOver => ErrorCode::GameOver,
            Self::NothingToReview(_) | Self::AllTakenBack => ErrorCode::NothingToReview,
            Self::HintsOff | Self::WithinReach | Self::NotUntilTomorrow(_) => ErrorCode::HintsOff,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::WithinReach => ErrorCause::WithinReach.into(),
            Self::NotUntilTomorrow(_) => ErrorCause::OpenDaily.into(),
            _ => ErrorParts::default(),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::GameOver => bad_moves::game_over(page),
            Self::NothingToReview(0) => {
                say!(page, "Make some moves first.", "先走几步再来复盘吧。")
            }
            Self::NothingToReview(moves) => {
                say!(page, "Give a move from 0 to {moves}.", "请指定 0 到 {moves} 之间的步数。")
            }
            Self::AllTakenBack => say!(
                page,
                "Every move of this game was taken back, so there is none to review.",
                "这一局的每一步都撤销了，没有可以复盘的走法。"
            ),
            Self::HintsOff => say!(
                page,
                "Solver help is off here, as for the daily and every contest: this one is all yours.",
                "和每日一题、各类比赛一样，这个局面不提供求解器帮助，全靠你自己了。"
            ),
            Self::WithinReach => say!(
                page,
                "Solver help is off here for now: this board leads to one that is being played for, such as today's daily. Try later, or on a \"random\" board.",
                "暂时不能求助：从这个局面能走到正在比赛的局面，如今天的每日一题。请稍后再试，或输入 \"随机\" 换一题。"
            ),
            Self::NotUntilTomorrow(daily) => sentences::not_until_tomorrow(page, *daily),
        }
    }
}
