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
    /// Why the win is not ranked, or `null` if it is.
    unranked: Option<UnrankedJson>,
    /// Whether the result has been written to the database.
    pub recorded: bool,
    /// The rank by moves of the player's best result, which may be an earlier game.
    rank: Option<usize>,
    /// The finishing place, when several people played the board at once.
    pub place: Option<usize>,
    /// Whether `place` leaves out players on servers that cannot be reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    rank_steps: Option<usize>,
    /// Whether this is the player's best result, in moves or in steps.
    personal_best: bool,
    /// Whether this is a person's result that beats every earlier person's, in moves or in steps.
    record: bool,
    /// How many moves and steps the game took beyond the optimum.
    gap: Counts<Option<u32>>,
    /// The previous best known length, for each of moves and steps in which this game beat it.
    #[serde(skip_serializing_if = "Option::is_none")]
    beaten: Option<Counts<Option<u32>>>,
    /// The optimum as a whole percentage of the moves made.
    efficiency: Option<u64>,
    millis: i64,
    /// How the game stands in the ranking by time. Present if it is ranked and timed.
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<TimeJson>,
    /// The change of rating, if the game was rated.
    pub rating: Option<RatingJson>,
    /// Whether the game counts as a program's.
    pub program: bool,
    /// How many levels the player has solved, out of `levels`. Both are set after a listed layout, and
    /// count the main levels or those of the layout's pack or contest.
    levels_solved: Option<usize>,
    levels: Option<usize>,
    /// The player's standing in a contest. Present after a ranked game on one of its boards.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::modes::schema::ContestWin>"))]
    contest: Option<Json>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Unranked"))]
#[serde(rename_all = "snake_case")]
enum UnrankedJson {
    Assisted,
    Practice,
    /// The board was an earlier day's daily.
    DailyOver,
    /// The address has had too many wins or new players.
    TooFast,
    /// The database could not store the result.
    Storage,
    #[serde(untagged)]
    Dealt(#[cfg_attr(test, schemars(with = "crate::modes::schema::BoardId"))] &'static str),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RatingChange"))]
pub struct RatingJson {
    before: i64,
    after: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "WinTime"))]
struct TimeJson {
    /// The time from the first step to the last.
    millis: i64,
    /// The player's fastest time before this game.
    best: Option<i64>,
    /// The fastest time of any person before this game, whose name is `holder`.
    record: Option<i64>,
    holder: Option<String>,
}

impl From<RatingChange> for RatingJson {
    fn from(RatingChange { before, after }: RatingChange) -> Self {
        Self { before, after }
    }
}

impl WinResult {
    /// Describes a win that enters no layout's ranking. A mode fills in whatever else it knows.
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
            time: None,
            rating: None,
            program: false,
            levels_solved: None,
            levels: None,
            contest: None,
        }
    }

    pub fn new(
        Victory { time, timing, standing, progress, note, beaten }: &Victory,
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
            Standing::Ranked {
                placings: Counts { moves, steps },
                is_durable,
                is_program,
                ref times,
                ..
            } => Self {
                ranked: true,
                program: is_program,
                time: timing.map(|time| TimeJson {
                    millis: clock::millis(time),
                    best: times.own,
                    record: times.record.as_ref().map(|&(millis, _)| millis),
                    holder: times.record.as_ref().map(|(_, name)| name.to_string()),
                }),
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
            Unranked::RateLimited(_) => Self::TooFast,
            Unranked::QueueFull | Unranked::Rejected => Self::Storage,
        }
    }
}
