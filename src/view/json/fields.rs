//! The fields of each kind of reply.

use serde::Serialize;

use super::codes::ErrorCode;
use super::contests::{Contest, ContestRow};
use super::events::EventObject;
use super::game::{Advice, Cost, Game, RatingChange, Review, WinResult};
use super::picture::Picture;
use super::rows::{
    LayoutRow, PackRow, PointsRow, PuzzleRow, Race, Ranking, RatingRow, ResultRow, SaveRow,
    SprintRecord, SprintRow, Stats, VisitorRow,
};
use crate::puzzle::{Counts, Metric};
use crate::session;
use crate::view::voice::Voice;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum Fields {
    Refused {
        error: Error,
    },
    /// To a move, `board` or an empty line.
    Board,
    /// To a piece with no direction.
    Picked {
        picked: u8,
    },
    /// A new game. `code` is its start as a hex code, if it has one.
    Started {
        code: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tip: Option<String>,
    },
    /// `rating` is the player's, and `difficulty` the board's on the same scale.
    Puzzle {
        rating: i64,
        difficulty: i32,
    },
    Sprint {
        seconds: u64,
    },
    /// To `challenge` and `accept`. `name` is the other player.
    Challenge {
        name: String,
    },
    /// To `leave` in a puzzle, a challenge or a sprint.
    GaveUp {
        rating: Option<RatingChange>,
    },
    Resumed,
    Restarted,
    /// `count` is in moves.
    Undone {
        count: usize,
    },
    Redone {
        count: usize,
    },
    History {
        history: String,
    },
    /// In a sprint, `next` is the following game.
    Won {
        result: WinResult,
        #[serde(skip_serializing_if = "Option::is_none")]
        next: Option<Box<Game>>,
    },
    HintPiece {
        piece: u8,
        cost: Cost,
    },
    /// With `continues`, the move carries on the player's last, and adds none to the count.
    Hint {
        #[serde(flatten)]
        advice: Advice,
        continues: bool,
        cost: Cost,
    },
    Solution {
        #[serde(flatten)]
        advice: Advice,
        cost: Cost,
    },
    Review {
        review: Review,
        history: String,
        cost: Cost,
    },
    /// `game` is as it stood after the move asked about, and `played` the move that followed.
    ReviewAt {
        #[serde(flatten)]
        advice: Advice,
        played: String,
        cost: Cost,
    },
    /// `game` is still the player's own.
    Replay {
        name: String,
        layout: String,
        start: Picture,
        solution: String,
        cost: Cost,
    },

    /// `rows` are from easy to hard, but for one pack in its own order.
    Layouts {
        rows: Vec<LayoutRow>,
        packs: Vec<PackRow>,
        #[serde(flatten)]
        paging: Option<Paging>,
    },
    /// `rows` are its boards, with the player's best in it. There are none while they are secret.
    Contest {
        #[serde(flatten)]
        contest: Contest,
        rows: Vec<LayoutRow>,
        table: Ranking<ContestRow>,
    },
    /// Only the daily has a `day`.
    Top {
        layout: String,
        metric: Metric,
        optimal: Counts<Option<u32>>,
        /// Where the optimum is not known: the shortest that the solver or any player has found.
        #[serde(skip_serializing_if = "Option::is_none")]
        best_known: Option<Counts<Option<u32>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        day: Option<String>,
        #[serde(flatten)]
        ranking: Ranking<ResultRow>,
    },
    TopAll(Ranking<PointsRow>),
    TopPack {
        pack: String,
        #[serde(flatten)]
        ranking: Ranking<PointsRow>,
    },
    TopContest {
        #[serde(flatten)]
        contest: Contest,
        #[serde(flatten)]
        ranking: Ranking<ContestRow>,
    },
    TopRace(Ranking<RatingRow>),
    TopPuzzle(Ranking<PuzzleRow>),
    /// `record` is the best of all time.
    TopSprint {
        record: Option<SprintRecord>,
        #[serde(flatten)]
        ranking: Ranking<SprintRow>,
    },
    Shared {
        text: String,
    },
    News(News),
    /// `here` is whether the other player is connected.
    Told {
        name: String,
        here: bool,
    },
    Reported {
        name: String,
    },
    Stats {
        stats: Stats,
    },

    /// To `name` and `key`.
    Named {
        name: String,
        key: String,
        recorded: bool,
    },
    /// `seconds` is the time left, if `game` is a race's. `displaced` is the slot to which the
    /// guest's unfinished game was saved, and `struck` counts the guest's wins on layouts whose
    /// solution the name had seen.
    LoggedIn {
        name: String,
        resumed: bool,
        seconds: Option<u64>,
        displaced: Option<String>,
        struck: usize,
        #[serde(flatten)]
        news: News,
    },
    /// `confirm` is the line that must come next.
    ConfirmForget {
        confirm: &'static str,
    },
    Forgotten,
    /// `text` is what `import` takes.
    Exported {
        text: String,
    },
    Saved {
        slot: String,
        recorded: bool,
    },
    Loaded,
    Saves {
        rows: Vec<SaveRow>,
    },

    /// 1,000 rows a page.
    Who {
        rows: Vec<VisitorRow>,
        page: usize,
        players: usize,
    },
    Said,
    /// `game` is theirs.
    Watching {
        name: String,
    },
    Unwatched,
    RaceOpened {
        race: Race,
        announced: bool,
    },
    Joined {
        race: Race,
    },
    /// The countdown has begun.
    Going {
        race: Race,
    },
    LeftRace,

    /// To a change of language, mode or other choice.
    Set,
    Help,
    /// `login` is the line that brings a guest back.
    Bye {
        login: Option<String>,
    },
}

/// Of `layouts pictures`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Paging {
    pub page: usize,
    pub pages: usize,
    /// On all the pages.
    pub layouts: usize,
    pub solved: usize,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct News {
    /// The events that were missed. A lost record is a `record`.
    news: Vec<EventObject>,
    /// Whether today's daily is solved, and its easy sister.
    daily_solved: bool,
    easy_daily_solved: bool,
    daily_streak: usize,
    /// What `next` would start.
    next_layout: Option<String>,
    /// How many of the levels that `layouts new` lists the player has yet to solve.
    new_layouts: usize,
}

impl News {
    pub fn new(news: &session::News, voice: Voice) -> Self {
        let [daily_solved, easy_daily_solved] = news.has_solved_daily;
        Self {
            news: news.missed.iter().map(|event| EventObject::new(event, voice)).collect(),
            daily_solved,
            easy_daily_solved,
            daily_streak: news.streak,
            next_layout: news.next.as_ref().map(|title| title.id.to_string()),
            new_layouts: news.new_levels,
        }
    }
}
