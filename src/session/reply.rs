//! What a session answers. These are facts; the words for them are in `view`.

use std::sync::Arc;
use std::time::Duration;

use super::{Event, Keys, Mode, MoveRefusal, Refusal, Verb};
use crate::analysis::{Advice, Review};
use crate::catalog::Level;
use crate::charset::Charset;
use crate::leaderboard::{Feats, Placing, Score, SprintTable, Stats, Table};
use crate::lobby::{GameView, RaceSummary, Visitors};
use crate::model::{
    Best, Cost, Daily, HeadToHead, League, LevelId, LoginKey, Name, PuzzleRating, Rating,
    RatingChange, SaveSummary, Slot, Title, Unranked,
};
use crate::puzzle::{Counts, Metric, PieceId, Step};
use crate::text::Plain;

#[derive(Debug)]
pub enum Reply {
    Refused(Refusal),
    Game(GameView, GameReply),

    Layouts {
        rows: Vec<LevelRow>,
        page: usize,
    },
    Top {
        level: Arc<Level>,
        metric: Metric,
        table: Table<Best>,
    },
    TopAll(Table<Score>),
    TopRace(Table<Rating>),
    TopPuzzle(League, Table<PuzzleRating>),
    TopSprint {
        league: League,
        is_all_time: bool,
        sprints: SprintTable,
    },
    Stats(Box<Profile>),
    Shared(Box<Boast>),
    News(Box<News>),
    Told {
        name: Name,
        is_here: bool,
    },
    Bot,

    Named {
        name: Name,
        key: LoginKey,
        was_named: bool,
        ties_credential: bool,
    },
    ConfirmForget(Name),
    Forgotten(Name),
    Exported(String),
    Saved {
        slot: Slot,
        is_replacing: bool,
    },
    Saves(Vec<SaveSummary>),

    Who(Visitors),
    Said {
        name: Name,
        text: Plain,
    },
    Ignoring(Name),
    Unignoring(Name),
    Reported(Name),
    Quiet(bool),
    Private(bool),
    RaceOpened {
        race: RaceSummary,
        host: Name,
        is_announced: bool,
    },
    Joined(RaceSummary),
    Going(RaceSummary),

    /// For the connection to carry out.
    Keys(Keys),
    Help(Option<Verb>),
    Bye(Option<Pass>),
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// A reply that comes with a board.
#[derive(Debug)]
pub enum GameReply {
    Refused(MoveRefusal),
    Greeting {
        name: Name,
        motd: Arc<[String]>,
        easiest: Option<LevelId>,
    },
    Board,
    /// The line held nothing but arrow keys.
    Arrows,
    /// A contest's board, of which the game's scene says more.
    Dealt {
        is_again: bool,
    },
    GaveUp(Settled),
    LeftSprint,
    Resumed,
    HintPiece {
        piece: PieceId,
        cost: Cost,
    },
    /// A piece was named without a direction, after `moved` steps of others.
    Picked {
        piece: PieceId,
        moved: usize,
    },
    Started,
    Restarted,
    Undone(usize),
    Redone(usize),
    History(Vec<Step>),
    Won(Box<Victory>),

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
        cost: Cost,
        /// The daily whose better moves have been left out.
        withheld: Option<Daily>,
    },
    /// The board is as it stood then. `next` is the move that was played from there.
    ReviewAt {
        next: Vec<Step>,
        advice: Advice,
        was_best: bool,
        cost: Cost,
    },
    Replay {
        name: Name,
        level: Arc<Level>,
        path: Vec<Step>,
        cost: Cost,
    },

    LoggedIn {
        name: Name,
        is_resumed: bool,
        ties_credential: bool,
        race_left: Option<Duration>,
        /// Where the game that was in hand has been saved.
        displaced: Option<Slot>,
        /// The guest's wins that the name's marks have cost.
        struck: usize,
        /// `None` if it could not be read.
        news: Option<Box<News>>,
    },
    Loaded,
    /// The board is theirs.
    Watching(Name),
    Unwatched,
    LeftRace,

    Lang,
    /// For the connection to carry out.
    Mode(Mode),
    Color(bool),
    Charset(Charset),
}

#[derive(Debug)]
pub struct Victory {
    pub time: Duration,
    pub standing: Standing,
    /// After a win on a listed level.
    pub tally: Option<Tally>,
}

/// How far a player is through the levels.
#[derive(Debug)]
pub struct Tally {
    pub solved: usize,
    pub levels: usize,
    pub next: Option<Title>,
    pub has_solved_a_daily: bool,
}

/// How a puzzle or one side of a challenge has ended.
#[derive(Debug)]
pub struct Settled {
    pub settlement: Settlement,
    pub is_too_fast: bool,
    pub is_durable: bool,
    pub is_named: bool,
}

#[derive(Debug)]
pub enum Settlement {
    /// With no change, it has yet to be stored, or had lapsed.
    Rated(Option<RatingChange>),
    Challenged(Name),
    /// The result comes as a letter.
    Answered,
}

#[derive(Debug)]
pub struct Profile {
    pub name: Name,
    pub stats: Stats,
    pub league: League,
    pub feats: Feats,
    /// The viewer's challenges with them, unless it is the viewer.
    pub head_to_head: Option<HeadToHead>,
}

/// A result on a daily, to be told to others.
#[derive(Debug)]
pub struct Boast {
    pub level: Arc<Level>,
    pub best: Best,
    pub rank: usize,
    pub players: usize,
    pub streak: usize,
}

#[derive(Debug)]
pub struct News {
    /// Today's, in each grade.
    pub has_solved_daily: [bool; 2],
    pub streak: usize,
    pub next: Option<Title>,
    pub missed: Vec<Event>,
}

/// A guest's way back.
#[derive(Debug)]
pub struct Pass {
    pub name: Name,
    /// With none, it is their SSH key.
    pub key: Option<LoginKey>,
    /// How long it holds, or 0 for ever.
    pub days: u32,
    /// Whether the disk is failing, so that it may not be stored.
    pub is_in_doubt: bool,
}

#[derive(Debug)]
pub enum Standing {
    Ranked {
        placings: Counts<Placing>,
        is_durable: bool,
        /// For a guest: the generated name, and the days until the result lapses.
        guest: Option<(Name, u32)>,
    },
    Unranked(Unranked),
    /// With no place, time had run out.
    Raced {
        place: Option<usize>,
    },
    Tried(Settled),
    Sprinted {
        next: GameView,
    },
}

#[derive(Debug)]
pub struct LevelRow {
    pub level: Arc<Level>,
    /// The player's fewest moves.
    pub best: Option<u32>,
}
