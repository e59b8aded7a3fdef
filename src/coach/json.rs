//! The coach's JSON.

use serde::Serialize;

use super::reply::{CoachReply, Coaching};
use crate::analysis::{Advice, Detour, Review};
use crate::formats::notation;
use crate::model::Cost;
use crate::puzzle::Layout;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum CoachJson {
    HintPiece {
        piece: u8,
        cost: CostJson,
    },
    /// The next best move. If `continues` is true, it extends the player's last move and so does not add
    /// to the move count.
    Hint {
        #[serde(flatten)]
        advice: AdviceJson,
        continues: bool,
        cost: CostJson,
    },
    Solution {
        #[serde(flatten)]
        advice: AdviceJson,
        cost: CostJson,
    },
    Review {
        review: ReviewJson,
        history: String,
        cost: CostJson,
    },
    /// `game` is as it stood after the move asked about, and `played` the move that followed.
    ReviewAt {
        #[serde(flatten)]
        advice: AdviceJson,
        played: String,
        cost: CostJson,
    },
    /// The reply to `cost`: what the help would cost. `loss` is whether that takes away a ranking which the
    /// player still has.
    Cost {
        cost: CostJson,
        loss: bool,
    },
}

impl CoachJson {
    pub fn new(CoachReply { game, help }: &CoachReply) -> Self {
        let layout = game.level.layout();
        match help {
            Coaching::Quote(quote) => {
                Self::Cost { cost: (&quote.cost).into(), loss: quote.is_loss }
            }
            Coaching::HintPiece { piece, cost } => {
                Self::HintPiece { piece: layout.piece(*piece).label.number, cost: cost.into() }
            }
            Coaching::Hint { advice, continues, cost } => Self::Hint {
                advice: AdviceJson::new(advice, layout),
                continues: *continues,
                cost: cost.into(),
            },
            Coaching::Solution { advice, cost, .. } => {
                Self::Solution { advice: AdviceJson::new(advice, layout), cost: cost.into() }
            }
            Coaching::Review { review, path, cost, .. } => Self::Review {
                review: ReviewJson::new(review, layout),
                history: notation::write(layout, path),
                cost: cost.into(),
            },
            Coaching::ReviewAt { next, advice, cost, .. } => Self::ReviewAt {
                advice: AdviceJson::new(advice, layout),
                played: notation::write(layout, next),
                cost: cost.into(),
            },
        }
    }
}

/// What help has cost the player.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Cost"))]
pub struct CostJson {
    unranks: Unranks,
    /// How many more hints the player can take and still be ranked after a restart. Set only when
    /// `unranks` is `game`.
    hints_left: Option<u32>,
}

impl From<&Cost> for CostJson {
    fn from(cost: &Cost) -> Self {
        let (unranks, hints_left) = match *cost {
            Cost::Nothing => (Unranks::Nothing, None),
            Cost::ThisGame { hints_left } => (Unranks::Game, Some(hints_left)),
            Cost::AllDay => (Unranks::Layout, None),
        };
        Self { unranks, hints_left }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum Unranks {
    /// Nothing is unranked, because the game is over or is practice.
    Nothing,
    /// This game is unranked, until a restart.
    Game,
    /// Every game on the layout is unranked for 24 hours.
    Layout,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AdviceJson {
    /// The suggested moves, in a notation that can be sent back as a line.
    solution: String,
    /// The fewest moves from this position, or `null` if that is not known.
    remaining: Option<u32>,
    /// The length in moves of the solution that hints follow. Present only if `remaining` is `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most: Option<u32>,
}

impl AdviceJson {
    pub fn new(advice: &Advice, layout: &Layout) -> Self {
        Self {
            solution: notation::write(layout, &advice.path),
            remaining: advice.is_proved.then_some(advice.remaining),
            at_most: (!advice.is_proved).then_some(advice.remaining),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Review"))]
pub struct ReviewJson {
    moves: usize,
    /// How many of the moves brought the goal closer.
    optimal_moves: usize,
    /// The fewest moves to the goal at the start, and after each move.
    distances: Vec<u32>,
    /// The costliest detours, worst first.
    detours: Vec<DetourJson>,
}

impl ReviewJson {
    pub fn new(review: &Review, layout: &Layout) -> Self {
        let detour = |detour: &Detour| DetourJson {
            r#move: detour.first,
            length: detour.length,
            cost: detour.cost,
            played: notation::write(layout, &detour.played),
            better: (!detour.better.is_empty()).then(|| notation::write(layout, &detour.better)),
        };
        Self {
            moves: review.moves(),
            optimal_moves: review.optimal_moves(),
            distances: review.distances.clone(),
            detours: review.detours.iter().map(detour).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Detour"))]
struct DetourJson {
    /// The number of the detour's first move, counting from 1.
    r#move: usize,
    length: usize,
    /// How many moves the detour added to the game.
    cost: u32,
    played: String,
    /// The moves that would have been better, or `null` on today's daily.
    better: Option<String>,
}
