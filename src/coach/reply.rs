//! The coach's replies and refusals.

use std::time::Duration;

use super::json::CoachJson;
use super::purpose::Purpose;
use super::{review, sentences};
use crate::analysis::{Advice, Review};
use crate::model::{Cost, Daily, Exercise, Lang, PlannedStage, Quote};
use crate::play::sentences::bad_moves;
use crate::puzzle::{PieceId, Step};
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json};
use crate::render::{Cue, GameView, Page, Render, Voice, phrases, say};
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
    /// The game's stage, which takes this many `moves` from here.
    Stage {
        stage: PlannedStage,
        moves: u32,
        cost: Cost,
    },
    /// A new game that is an exercise.
    Exercise {
        exercise: Exercise,
        cost: Cost,
    },
    Hint {
        advice: Advice,
        aim: Aim,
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
        /// The page of detours that was asked for.
        page: usize,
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

/// What a hinted move leads to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aim {
    pub purpose: Option<Purpose>,
    /// The fewest moves to the game's stage, if the hint leads there.
    pub stage_moves: Option<u32>,
}

impl Coaching {
    /// Returns what the help has cost, unless that is nothing.
    pub fn paid(&self) -> Option<Cost> {
        match *self {
            Self::HintPiece { cost, .. }
            | Self::Hint { cost, .. }
            | Self::Stage { cost, .. }
            | Self::Exercise { cost, .. }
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
            Coaching::Hint { advice, aim, continues, cost } => {
                sentences::hint(page, game, advice, *aim, *continues, *cost)
            }
            Coaching::Stage { stage, moves, cost } => {
                sentences::stage(page, game, stage, *moves, *cost)
            }
            Coaching::Exercise { exercise, cost } => sentences::exercise(page, exercise, *cost),
            Coaching::Solution { advice, shows_boards, cost } => {
                sentences::solution(page, game, advice, *shows_boards, *cost)
            }
            Coaching::Review { review, cost, withheld, is_past, page: number, .. } => {
                if *is_past {
                    let title = phrases::level(page.voice, &game.level);
                    say!(page, "Your earlier game on {title}:", "你之前在 {title} 的一局：");
                }
                review::write(page, game, review, *withheld, *number);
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
        matches!(
            self.help,
            Coaching::ReviewAt { .. } | Coaching::Stage { .. } | Coaching::Exercise { .. }
        )
        .then_some(&self.game)
    }

    fn cue(&self) -> Cue {
        if let Coaching::Exercise { .. } = self.help { Cue::NewGame } else { Cue::Message }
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
    TooLargeToPlan,
    NoMistakes,
    /// No drill is due. The next one is due after this long, if there is one.
    NothingDue(Option<Duration>),
}

impl Reason for CoachRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::GameOver => ErrorCode::GameOver,
            Self::NothingToReview(_)
            | Self::AllTakenBack
            | Self::NoMistakes
            | Self::NothingDue(_) => ErrorCode::NothingToReview,
            Self::TooLargeToPlan => ErrorCode::TooHard,
            Self::HintsOff | Self::WithinReach | Self::NotUntilTomorrow(_) => ErrorCode::HintsOff,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::WithinReach => ErrorCause::WithinReach.into(),
            Self::NotUntilTomorrow(_) => ErrorCause::OpenDaily.into(),
            Self::TooLargeToPlan => ErrorCause::TooLargeToPlan.into(),
            Self::NoMistakes => ErrorCause::NoMistakes.into(),
            Self::NothingDue(wait) => ErrorParts {
                seconds: wait.map(|wait| wait.as_secs()),
                ..ErrorCause::NothingDue.into()
            },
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
            Self::TooLargeToPlan => say!(
                page,
                "This board has too many positions to cut into stages. Asking cost you nothing, and \"hint\" still works.",
                "这个布局的局面太多，无法划分阶段。本次不算求助，仍可输入 \"提示\"。"
            ),
            Self::NoMistakes => say!(
                page,
                "Every move of that game brought the goal closer, so there is no mistake to try again.",
                "这一局每一步都离终点更近，没有需要重试的失误。"
            ),
            Self::NothingDue(None) => say!(
                page,
                "No drill is due. They are made from your mistakes in games that are over, so play on: \"next\".",
                "现在没有要复习的错题。错题来自已结束对局中的失误，输入 \"下一关\" 继续玩吧。"
            ),
            Self::NothingDue(Some(wait)) if wait.is_zero() => say!(
                page,
                "The games that came next had nothing to drill. Type \"drill\" again for the others.",
                "刚查过的几局没有可复习的错题。再输入 \"错题\" 接着查。"
            ),
            Self::NothingDue(Some(wait)) => {
                let wait = phrases::span(page.voice.lang, *wait);
                say!(
                    page,
                    "No drill is due. The next comes back in {wait}. Meanwhile, \"next\" starts a new level.",
                    "现在没有要复习的错题，下一道在 {wait} 后到期。可先输入 \"下一关\"。"
                );
            }
        }
    }
}
