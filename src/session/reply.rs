//! What a session answers. These are facts; the words for them are in `view`.

use std::sync::Arc;
use std::time::Duration;

use super::{Keys, Mode, Refusal, Slot, Verb};
use crate::analysis::{Advice, Review};
use crate::catalog::{Level, LevelId};
use crate::charset::Charset;
use crate::clock::Day;
use crate::leaderboard::{LoginKey, Name, Placing, Score, Stats, Table};
use crate::lobby::{GameView, Visitor};
use crate::puzzle::{Counts, Metric, PieceId, Step};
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
    },
    /// The reply's game is as it stood then. `next` is the move that was played from there.
    ReviewAt {
        next: Vec<Step>,
        advice: Advice,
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
        has_ssh_key: bool,
        is_durable: bool,
    },
    /// `displaced` is where the game that was in hand has been saved.
    LoggedIn {
        name: Name,
        is_resumed: bool,
        ties_ssh_key: bool,
        race_left: Option<Duration>,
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
        is_announced: bool,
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
