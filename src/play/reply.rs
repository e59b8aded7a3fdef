//! The replies of free play.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::course::CourseProgress;
use super::json::Paging;
use super::sentences::{self, layouts};
use crate::catalog::{Level, Motd, Pack};
use crate::leaderboard::{Placing, TimesToBeat};
use crate::model::{GameKind, GameSummary, LevelId, Name, Slot, Title, Unranked};
use crate::puzzle::{Counts, PieceId, Step};
use crate::render::json::Json;
use crate::render::{Cue, GameView, Note, Page, Render, Voice};
use crate::session::{Activity, GuestLogin, MoveRefusal};
use crate::store::games::Tally;
use crate::text::Plain;

#[derive(Debug)]
pub enum PlayReply {
    Game(GameView, GameReply),
    Layouts(Box<Listing>),
    Exported(String),
    Saved { slot: Slot, is_replacing: bool },
    Saves(Vec<(Slot, GameRow)>),
    SaveDeleted(Slot),
    Games(Box<GameList>),
    Bye(Option<GuestLogin>),
}

/// A reply that comes with a board.
#[derive(Debug)]
pub enum GameReply {
    Refused(MoveRefusal),
    Greeting {
        name: Name,
        motd: Motd,
        easiest: Option<LevelId>,
        has_lessons: bool,
        /// Something that a mode has on offer just now.
        invitation: Option<Box<dyn Note>>,
    },
    Board,
    /// The line held nothing but arrow keys.
    Arrows,
    /// A piece was named without a direction, after `moved` steps of others.
    Picked {
        piece: PieceId,
        moved: usize,
    },
    Started,
    Restarted,
    Resumed,
    Loaded,
    Undone(usize),
    Redone(usize),
    History(Vec<Step>),
    Won(Box<Victory>),
}

impl Render for PlayReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Game(game, reply) => sentences::about_game(page, game, reply),
            Self::Layouts(listing) => layouts::list(page, listing),
            Self::Exported(text) => sentences::exported(page, text),
            Self::Saved { slot, is_replacing } => sentences::saved(page, slot, *is_replacing),
            Self::Saves(saves) => sentences::saves(page, saves),
            Self::SaveDeleted(slot) => sentences::save_deleted(page, slot),
            Self::Games(list) => sentences::games(page, list),
            Self::Bye(login) => {
                if let Some(login) = login {
                    sentences::guest_login(page, login);
                }
                sentences::goodbye(page);
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        super::json::object(self, voice)
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Game(game, _) => Some(game),
            _ => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::Game(game, _) => Some(game),
            _ => None,
        }
    }

    fn board(&self) -> Option<&GameView> {
        let Self::Game(game, reply) = self else { return None };
        let has_changed = match reply {
            GameReply::Refused(MoveRefusal::Blocked { taken: steps, .. })
            | GameReply::Picked { moved: steps, .. } => *steps > 0,
            GameReply::Refused(_) | GameReply::History(_) => false,
            _ => true,
        };
        has_changed.then_some(game)
    }

    fn cue(&self) -> Cue {
        match self {
            Self::Game(_, GameReply::Started | GameReply::Resumed) => Cue::NewGame,
            Self::Game(_, GameReply::Won(_)) => Cue::GameOver,
            _ => Cue::Message,
        }
    }
}

/// The outcome of a win in free play.
#[derive(Debug)]
pub struct Victory {
    pub time: Duration,
    /// The time from the first step to the last, if the moves arrived at a hand's pace.
    pub timing: Option<Duration>,
    pub standing: Standing,
    /// How far the player now is through the level's course. Only a listed level has one.
    pub progress: Option<CourseProgress>,
    /// What the win achieved in a mode that runs alongside free play.
    pub note: Option<Box<dyn Note>>,
    /// The previous best known length, for each metric in which this game beat it.
    pub beaten: Counts<Option<u32>>,
}

/// Where a win was ranked, or why it was not.
#[derive(Debug)]
pub enum Standing {
    Ranked {
        placings: Counts<Placing>,
        times: TimesToBeat,
        /// Whether the win counts as a program's.
        is_program: bool,
        is_too_fast: bool,
        is_durable: bool,
        /// A guest's generated name, and the days until their result expires.
        guest: Option<(Name, u32)>,
    },
    Unranked(Unranked),
}

#[derive(Debug)]
pub struct LevelRow {
    pub level: Arc<Level>,
    /// The number that `play` accepts for this level.
    pub number: Option<usize>,
    /// The player's fewest moves in a ranked game.
    pub best: Option<u32>,
    /// Whether the player has solved the level, even with help.
    pub is_solved: bool,
    /// The moves made in the player's game in progress on the level.
    pub playing: Option<u32>,
}

impl LevelRow {
    pub fn new(level: &Arc<Level>, best: Option<u32>) -> Self {
        Self {
            level: Arc::clone(level),
            number: None,
            best,
            is_solved: best.is_some(),
            playing: None,
        }
    }

    /// Notes in `rows` the games that the player has in progress.
    pub fn mark_in_progress(rows: &mut [Self], activity: &Activity) {
        let listed =
            activity.in_progress().into_iter().filter(|game| game.kind == GameKind::Listed);
        let moves: HashMap<_, _> = listed.map(|game| (game.board, game.counts.moves)).collect();
        for row in rows {
            row.playing = moves.get(&row.level.board()).copied();
        }
    }
}

/// One page of a player's games.
#[derive(Debug)]
pub struct GameList {
    pub rows: Vec<GameRow>,
    pub page: usize,
    pub pages: usize,
    pub tally: Tally,
    /// Whether the player's latest games are missing, because their address may store no more just now.
    pub is_incomplete: bool,
}

#[derive(Debug)]
pub struct GameRow {
    pub game: GameSummary,
    pub title: Title,
}

#[derive(Debug)]
pub struct PackRow {
    pub pack: Arc<Pack>,
    pub solved: usize,
    pub levels: usize,
}

/// The levels and packs that `layouts` found.
#[derive(Debug)]
pub struct Listing {
    pub selection: Selection,
    pub rows: Vec<LevelRow>,
    /// The packs that the selection covers.
    pub packs: Vec<PackRow>,
    /// The search words, which the command for the next page repeats.
    pub words: Plain,
    pub page: usize,
    /// In JSON, `rows` has only the page that was asked for, and this tells of the rest.
    pub paging: Option<Paging>,
    /// Whether a program has asked for the boards too.
    pub has_pictures: bool,
}

impl Listing {
    /// Returns whether the listing offers nothing to choose.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && (self.packs.is_empty() || self.selection == Selection::OnePack)
    }
}

/// Which levels or packs a [`Listing`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The main levels. A JSON listing without pictures has the packs' levels too.
    Overview,
    Packs,
    OnePack,
    Matches,
    /// The levels that have been added lately.
    New,
}
