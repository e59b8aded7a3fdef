//! What a session answers. These are facts; the words for them are in `view`.

use std::sync::Arc;
use std::time::Duration;

use super::{Event, Keys, MoveRefusal, OutputFormat, Refusal};
use crate::analysis::{Advice, Review};
use crate::catalog::{Level, Motd, Pack};
use crate::charset::Charset;
use crate::leaderboard::{ContestScore, Feats, Placing, Points, Score, SprintTable, Stats, Table};
use crate::lobby::{Finish, GameView, PlayerList, RaceSummary};
use crate::model::{
    Best, ContestSummary, Cost, Daily, HeadToHead, League, LevelId, LoginKey, Name, PlayerId,
    PuzzleRating, Rating, RatingChange, SaveSummary, Slot, Timing, Title, Unranked,
};
use crate::puzzle::{Counts, Metric, PieceId, Step};
use crate::text::Plain;

#[derive(Debug)]
pub enum Reply {
    Refused(Refusal),
    Game(GameView, GameReply),

    Layouts(Box<Listing>),
    Contest(Box<ContestPage>),
    Top {
        level: Arc<Level>,
        metric: Metric,
        table: Table<Best>,
    },
    TopAll(Table<Score>),
    TopPack(Title, Table<Score>),
    TopContest(Box<ContestSummary>, Table<ContestScore>),
    TopRace(Table<Rating>),
    TopPuzzle(League, Table<PuzzleRating>),
    TopSprint {
        league: League,
        is_all_time: bool,
        sprints: SprintTable,
    },
    Stats(Box<Profile>),
    Shared(Box<SharedResult>),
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
        ties_ssh_key: bool,
    },
    ConfirmForget(Name),
    Forgotten(Name),
    Exported(String),
    Saved {
        slot: Slot,
        is_replacing: bool,
    },
    Saves(Vec<SaveSummary>),

    Who(PlayerList),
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
    /// Help on the command of this name, or the overview.
    Help(Option<&'static str>),
    Bye(Option<GuestLogin>),
}

impl Reply {
    /// Whether it answers what a page asks by itself, or leaves nothing to come back to.
    pub(super) fn is_idle(&self) -> bool {
        match self {
            Self::Game(game, GameReply::Board | GameReply::Lang) => game.counts.moves == 0,
            other => matches!(other, Self::Refused(_) | Self::Forgotten(_) | Self::Layouts(_)),
        }
    }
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
        motd: Motd,
        easiest: Option<LevelId>,
        /// One that is open or coming.
        contest: Option<Box<ContestSummary>>,
    },
    Board,
    /// The line held nothing but arrow keys.
    Arrows,
    /// A board for one attempt, of which the game's scene says more.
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
        path: Vec<Step>,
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
        ties_ssh_key: bool,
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
    OutputFormat(OutputFormat),
    Color(bool),
    Charset(Charset),
}

#[derive(Debug)]
pub struct Victory {
    pub time: Duration,
    pub standing: Standing,
    /// After a win on a listed level.
    pub tally: Option<Tally>,
    pub contest: Option<ContestWin>,
    /// The best known before this game, in each count in which it did better.
    pub beaten: Counts<Option<u32>>,
}

/// What a ranked win on one of its boards has done in a contest.
#[derive(Debug)]
pub struct ContestWin {
    pub id: LevelId,
    pub timing: Timing,
    /// The player's rank and points in it, once they have a result on disk.
    pub standing: Option<(usize, Points)>,
}

/// The levels that `next` goes through.
#[derive(Debug)]
pub enum Course {
    Main,
    Pack(Title),
    Contest(LevelId),
}

/// How far a player is through a course.
#[derive(Debug)]
pub struct Tally {
    pub course: Course,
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
    pub id: PlayerId,
    pub name: Name,
    pub stats: Stats,
    pub league: League,
    pub feats: Feats,
    /// The viewer's challenges with them, unless it is the viewer.
    pub head_to_head: Option<HeadToHead>,
}

/// A result on a daily, to be told to others.
#[derive(Debug)]
pub struct SharedResult {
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
    /// How many levels are new on the server and not yet solved by the player.
    pub new_levels: usize,
}

/// A guest's way back.
#[derive(Debug)]
pub struct GuestLogin {
    pub name: Name,
    /// With none, it is their SSH key or their browser's cookie.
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
    /// With no finish, time had run out.
    Raced(Option<Finish>),
    Tried(Settled),
    Sprinted {
        next: GameView,
    },
}

#[derive(Debug)]
pub struct LevelRow {
    pub level: Arc<Level>,
    /// What `play` takes for it.
    pub number: Option<usize>,
    /// The player's fewest moves.
    pub best: Option<u32>,
}

#[derive(Debug)]
pub struct PackRow {
    pub pack: Arc<Pack>,
    pub solved: usize,
    pub levels: usize,
}

#[derive(Debug)]
pub struct Listing {
    pub selection: Selection,
    pub rows: Vec<LevelRow>,
    /// Those that the selection is about.
    pub packs: Vec<PackRow>,
    /// The words that made it, for asking for another page.
    pub words: Plain,
    pub page: usize,
    /// Whether a program has asked for a page at a time, with the boards.
    pub has_pictures: bool,
}

impl Listing {
    /// Whether there is nothing in it to choose.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && (self.packs.is_empty() || self.selection == Selection::OnePack)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The main levels, and for a program those of the packs too.
    Overview,
    Packs,
    OnePack,
    Matches,
    /// The levels that have been added lately.
    New,
}

#[derive(Debug)]
pub struct ContestPage {
    pub summary: ContestSummary,
    /// With the player's best in the contest. There are none while they are secret.
    pub boards: Vec<LevelRow>,
    pub table: Table<ContestScore>,
    /// The nearest few.
    pub others: Vec<LevelId>,
}
