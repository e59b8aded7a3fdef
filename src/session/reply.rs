//! What a session answers. These are facts; the words for them are in `view`.

use std::sync::Arc;
use std::time::Duration;

use super::{Keys, Mode, Slot, Verb};
use crate::analysis::{Review, Unavailable};
use crate::catalog::{DailyError, Level, LevelId};
use crate::charset::Charset;
use crate::clock::Day;
use crate::formats::Fault;
use crate::formats::notation::NotationError;
use crate::leaderboard::{
    LeaderboardError, LoginKey, Name, NameError, Placing, Score, Stats, Table,
};
use crate::lobby::{GameView, RaceError, Visitor, WatchError};
use crate::puzzle::{Counts, Metric, Obstacle, PieceId, Step};
use crate::store::{Best, Rating};
use crate::text::Plain;

#[derive(Debug)]
pub struct Reply {
    pub body: Body,
    /// Present if the reply is about the board.
    pub game: Option<GameView>,
}

impl From<Body> for Reply {
    fn from(body: Body) -> Self {
        Self { body, game: None }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Body::Refused(refusal).into()
    }
}

#[derive(Debug)]
pub enum Body {
    Refused(Refusal),
    Greeting {
        name: Name,
        motd: Arc<[String]>,
        easiest: Option<LevelId>,
    },
    Board,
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
        best: Vec<Step>,
        remaining: u32,
        continues: bool,
        cost: Cost,
    },
    Solution {
        path: Vec<Step>,
        remaining: u32,
        shows_boards: bool,
        cost: Cost,
    },
    Review {
        review: Review,
        cost: Cost,
    },
    /// The reply's game is as it stood then. `next` is the move that was played from there.
    ReviewAt {
        next: Vec<Step>,
        best: Vec<Step>,
        remaining: u32,
        was_best: bool,
        cost: Cost,
    },
    Layouts {
        rows: Vec<LevelRow>,
        page: usize,
    },
    Top {
        level: Arc<Level>,
        metric: Metric,
        table: Table<Best>,
    },
    Named {
        name: Name,
        key: LoginKey,
        was_named: bool,
        is_durable: bool,
    },
    /// `displaced` is where the game that was in hand has been saved.
    LoggedIn {
        name: Name,
        is_resumed: bool,
        displaced: Option<Slot>,
    },
    Exported(String),
    Saved {
        slot: Slot,
        is_replacing: bool,
        is_durable: bool,
    },
    Loaded,
    Saves(Vec<SaveRow>),
    TopAll(Table<Score>),
    TopRace(Table<Rating>),
    Stats {
        name: Name,
        stats: Stats,
    },
    Replay {
        name: Name,
        level: Arc<Level>,
        path: Vec<Step>,
        cost: Cost,
    },
    Who {
        rows: Vec<Visitor>,
        players: usize,
        page: usize,
        pages: usize,
    },
    Said {
        name: Name,
        text: Plain,
    },
    Ignoring {
        name: Name,
        is_ignored: bool,
    },
    Quiet(bool),
    Private(bool),
    /// The reply's game is theirs.
    Watching(Name),
    Unwatched,
    RaceOpened {
        host: Name,
        moves: u32,
    },
    Joined {
        moves: u32,
    },
    /// With a pace, the race is against the solver.
    Going {
        pace: Option<Duration>,
    },
    LeftRace,
    ConfirmForget(Name),
    Forgotten {
        name: Name,
        is_durable: bool,
    },
    Lang,
    Mode(Mode),
    Color(bool),
    Charset(Charset),
    /// For the connection to carry out.
    Keys(Keys),
    Help(Option<Verb>),
    Bye,
}

#[derive(Debug)]
pub struct Victory {
    pub time: Duration,
    pub standing: Standing,
}

#[derive(Debug)]
pub enum Standing {
    Ranked {
        placings: Counts<Placing>,
        is_durable: bool,
        /// For a guest: the generated name, and the days until the result lapses.
        guest: Option<(Name, u32)>,
    },
    /// Too many writes were waiting to take this one.
    Lost,
    /// Too many wins or new players have come from this address.
    Throttled,
    Assisted,
    Practice,
    /// With no place, time had run out.
    Raced {
        place: Option<usize>,
    },
}

/// What solver help has cost the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// The game is over, or was never going to be ranked.
    Nothing,
    /// This game is assisted, and so many more hints leave a restart clean.
    ThisGame { hints_left: u32 },
    /// Every game on the layout is assisted for a day.
    AllDay,
}

#[derive(Debug)]
pub struct LevelRow {
    pub level: Arc<Level>,
    /// The player's fewest moves.
    pub best: Option<u32>,
}

#[derive(Debug)]
pub struct SaveRow {
    pub slot: Plain,
    pub layout: Plain,
    pub moves: u32,
    pub is_assisted: bool,
    pub day: Day,
}

#[derive(Debug)]
pub enum Refusal {
    LineTooLong,
    /// Bytes that are not text in the connection's character set.
    Garbled,
    /// The client did not answer as telnet does.
    NoSingleKeys,
    /// JSON and the full screen exclude each other, and only telnet can go back to lines.
    WrongScreen,
    UnknownCommand {
        word: Plain,
        nearest: Option<Verb>,
    },
    Usage(Verb),
    Notation(NotationError),
    /// `taken` steps of the line were played before `step`.
    Blocked {
        step: Step,
        obstacle: Obstacle,
        taken: usize,
    },
    GameOver,
    GameTooLong,
    NothingToUndo,
    NothingToRedo,
    /// The game has only this many moves.
    NothingToReview(u32),
    NoSuchLayout {
        typed: Plain,
        nearest: Option<LevelId>,
    },
    NotRanked,
    AllSolved,
    /// `place` is a line and column.
    Unreadable {
        fault: Fault,
        place: Option<(usize, usize)>,
    },
    /// An import awaits more lines.
    Incomplete {
        is_first: bool,
    },
    StartsSolved,
    NoCode,
    NeedsName,
    SavesFull,
    NoSuchSave,
    HintsOff,
    Solver(Unavailable),
    BadName(NameError),
    NameTaken(Name),
    BadLogin,
    Banned,
    Muted,
    TooFast,
    TooManyPlayers,
    NoSuchPlayer(Plain),
    NoResult(Name),
    DailyHidden,
    Watch(WatchError),
    Race(RaceError),
    Storage,
}

impl From<Unavailable> for Refusal {
    fn from(cause: Unavailable) -> Self {
        Self::Solver(cause)
    }
}

impl From<LeaderboardError> for Refusal {
    fn from(_: LeaderboardError) -> Self {
        Self::Storage
    }
}

impl From<RaceError> for Refusal {
    fn from(error: RaceError) -> Self {
        Self::Race(error)
    }
}

impl From<crate::store::StoreError> for Refusal {
    fn from(cause: crate::store::StoreError) -> Self {
        tracing::warn!(%cause, "the database cannot be read");
        Self::Storage
    }
}

impl From<DailyError> for Refusal {
    fn from(error: DailyError) -> Self {
        match error {
            DailyError::Store(cause) => cause.into(),
            DailyError::Backlog => Self::Storage,
            DailyError::Solver(cause) => cause.into(),
        }
    }
}
