//! The object that describes a win.

use std::time::Duration;

use serde::Serialize;

use crate::clock;
use crate::model::{RatingChange, Unranked};
use crate::play::reply::{Standing, Victory};
use crate::puzzle::Counts;
use crate::render::json::Json;
use crate::render::{GameView, phrases};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WinResult {
    ranked: bool,
    /// Why not.
    unranked: Option<UnrankedJson>,
    /// Whether it is on disk.
    pub recorded: bool,
    /// Of the player's best by moves, which may be an earlier game.
    rank: Option<usize>,
    /// The place among several who played at once.
    pub place: Option<usize>,
    /// Whether that leaves out players at servers that cannot be heard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    rank_steps: Option<usize>,
    /// In either count.
    personal_best: bool,
    /// Whether it beats everyone before, in either count.
    record: bool,
    /// Beyond the optimum.
    gap: Counts<Option<u32>>,
    /// The best known before this game, in each count in which it did better.
    #[serde(skip_serializing_if = "Option::is_none")]
    beaten: Option<Counts<Option<u32>>>,
    /// The optimum as a share of the moves, in whole percent.
    efficiency: Option<u64>,
    millis: i64,
    /// The change of rating, if the game was rated.
    pub rating: Option<RatingJson>,
    /// Whether a dealt board was solved faster than any hand.
    pub program: bool,
    /// After a listed layout: how many the player has solved, and how many there are, of the main
    /// levels or in its pack or contest.
    levels_solved: Option<usize>,
    levels: Option<usize>,
    /// After a ranked game on a contest's board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::modes::schema::ContestWin>"))]
    contest: Option<Json>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum UnrankedJson {
    Assisted,
    Practice,
    /// It was an earlier day's daily.
    DailyOver,
    /// The address has had too many wins or new players.
    TooFast,
    /// The database could not take it.
    Storage,
    #[serde(untagged)]
    Dealt(#[cfg_attr(test, schemars(with = "crate::modes::schema::BoardId"))] &'static str),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RatingJson {
    before: i64,
    after: i64,
}

impl From<RatingChange> for RatingJson {
    fn from(RatingChange { before, after }: RatingChange) -> Self {
        Self { before, after }
    }
}

impl WinResult {
    /// Describes a win that goes on no layout's table. A mode fills in what else it knows.
    pub fn unranked(game: &GameView, time: Duration) -> Self {
        let optimum = game.level.optimum.counts();
        Self {
            ranked: false,
            unranked: game.level.kind.rules().map(|rules| UnrankedJson::Dealt(rules.id)),
            recorded: false,
            rank: None,
            place: None,
            provisional: None,
            rank_steps: None,
            personal_best: false,
            record: false,
            gap: Counts::from_fn(|metric| {
                optimum[metric].map(|best| game.counts[metric].saturating_sub(best))
            }),
            beaten: None,
            efficiency: optimum.moves.map(|best| phrases::efficiency(best, game.counts.moves)),
            millis: clock::millis(time),
            rating: None,
            program: false,
            levels_solved: None,
            levels: None,
            contest: None,
        }
    }

    pub fn new(
        Victory { time, standing, progress, note, beaten }: &Victory,
        game: &GameView,
    ) -> Self {
        let win = Self {
            beaten: (*beaten != Counts::default()).then_some(*beaten),
            levels_solved: progress.as_ref().map(|progress| progress.solved),
            levels: progress.as_ref().map(|progress| progress.levels),
            contest: note.as_ref().map(|note| note.json()),
            ..Self::unranked(game, *time)
        };
        match *standing {
            Standing::Unranked(why) => Self { unranked: Some(why.into()), ..win },
            Standing::Ranked { placings: Counts { moves, steps }, is_durable, .. } => Self {
                ranked: true,
                recorded: is_durable,
                rank: Some(moves.rank),
                rank_steps: Some(steps.rank),
                personal_best: moves.is_personal_best || steps.is_personal_best,
                record: moves.is_record || steps.is_record,
                ..win
            },
        }
    }
}

impl From<Unranked> for UnrankedJson {
    fn from(why: Unranked) -> Self {
        match why {
            Unranked::Assisted => Self::Assisted,
            Unranked::Practice => Self::Practice,
            Unranked::DailyOver => Self::DailyOver,
            Unranked::Throttled => Self::TooFast,
            Unranked::QueueFull | Unranked::Rejected => Self::Storage,
        }
    }
}
