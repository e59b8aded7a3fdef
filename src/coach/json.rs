//! The coach's JSON.

use serde::Serialize;

use super::guidance::StageJson;
use super::purpose::Purpose;
use super::reply::{CoachReply, Coaching};
use super::review::ReviewJson;
use crate::analysis::Advice;
use crate::formats::notation;
use crate::model::{Cost, Series};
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
        /// What the move is for, if the moves after it show that.
        purpose: Option<PurposeJson>,
        /// The fewest moves to the game's stage. Present only if the hint leads there.
        #[serde(skip_serializing_if = "Option::is_none")]
        stage_moves: Option<u32>,
        cost: CostJson,
    },
    /// The reply to `plan`.
    Stage {
        stage: StageJson,
        cost: CostJson,
    },
    /// The reply to `retry` and `drill`. `game` is a new practice game, with an `exercise`. After `drill`, `due`
    /// is how many drills are due, including this one.
    Exercise {
        #[serde(skip_serializing_if = "Option::is_none")]
        due: Option<usize>,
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
            Coaching::Stage { stage, moves, cost } => Self::Stage {
                stage: StageJson::new(stage, *moves, layout, game.counts),
                cost: cost.into(),
            },
            Coaching::Exercise { exercise, cost } => Self::Exercise {
                due: if let Series::Drill { due } = exercise.series { Some(due) } else { None },
                cost: cost.into(),
            },
            Coaching::Hint { advice, aim, continues, cost } => Self::Hint {
                purpose: aim.purpose.map(|purpose| PurposeJson::new(purpose, layout)),
                stage_moves: aim.stage_moves,
                advice: AdviceJson::new(advice, layout),
                continues: *continues,
                cost: cost.into(),
            },
            Coaching::Solution { advice, cost, .. } => {
                Self::Solution { advice: AdviceJson::new(advice, layout), cost: cost.into() }
            }
            Coaching::Review { review, path, cost, page, .. } => Self::Review {
                review: ReviewJson::new(review, layout, *page),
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

/// What a hinted move does for the piece with the number `piece`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Purpose"))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PurposeJson {
    /// It puts the piece on its target or its goal.
    Arrives {
        piece: u8,
    },
    /// It takes the piece toward its target or its goal.
    Advances {
        piece: u8,
    },
    MakesRoom {
        piece: u8,
    },
}

impl PurposeJson {
    fn new(purpose: Purpose, layout: &Layout) -> Self {
        let number = |piece| layout.piece(piece).label.number;
        match purpose {
            Purpose::Arrives(piece) => Self::Arrives { piece: number(piece) },
            Purpose::Advances(piece) => Self::Advances { piece: number(piece) },
            Purpose::MakesRoomFor(piece) => Self::MakesRoom { piece: number(piece) },
        }
    }
}
