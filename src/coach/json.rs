//! The coach's JSON.

use serde::Serialize;

use super::reply::{CoachReply, Coaching};
use crate::analysis::{Advice, Detour, Review};
use crate::formats::notation;
use crate::model::Cost;
use crate::puzzle::Layout;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum CoachJson {
    HintPiece {
        piece: u8,
        cost: CostJson,
    },
    /// With `continues`, the move carries on the player's last, and adds none to the count.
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
}

impl CoachJson {
    pub fn new(CoachReply { game, help }: &CoachReply) -> Self {
        let layout = game.level.layout();
        match help {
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CostJson {
    unranks: Unranks,
    /// With `game`, how many more hints leave a restart ranked.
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
    /// The game is over, or is practice.
    Nothing,
    /// This game, until a restart.
    Game,
    /// Every game on the layout, for 24 hours.
    Layout,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AdviceJson {
    /// Moves to type back.
    solution: String,
    /// The fewest moves from this position, or `null` if that is not known.
    remaining: Option<u32>,
    /// If it is not: the moves of the way that the hints follow.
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReviewJson {
    moves: usize,
    /// Those that brought the goal closer.
    optimal_moves: usize,
    /// The fewest moves to the goal at the start, and after each move.
    distances: Vec<u32>,
    /// The costliest, first.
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct DetourJson {
    /// The number of its first move, from 1.
    r#move: usize,
    length: usize,
    /// The moves that it added to the game.
    cost: u32,
    played: String,
    /// `null` on today's daily.
    better: Option<String>,
}
