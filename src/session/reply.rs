//! What a session answers. These are facts; the words for them are in `view`.

use std::sync::Arc;
use std::time::Duration;

use super::{Keys, Mode, MoveRefusal, Refusal, Verb};
use crate::analysis::{Advice, Review};
use crate::catalog::Level;
use crate::charset::Charset;
use crate::leaderboard::{Placing, Score, Stats, Table};
use crate::lobby::{GameView, RaceSummary, Visitors};
use crate::model::{Best, Cost, LevelId, LoginKey, Name, Rating, SaveSummary, Slot, Unranked};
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
    Stats {
        name: Name,
        stats: Stats,
    },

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
    Bye,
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
}

#[derive(Debug)]
pub struct LevelRow {
    pub level: Arc<Level>,
    /// The player's fewest moves.
    pub best: Option<u32>,
}
