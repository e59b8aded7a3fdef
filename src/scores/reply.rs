//! The replies and refusals about scores.

use std::sync::Arc;

use super::json::ScoresJson;
use super::sentences;
use crate::catalog::Level;
use crate::leaderboard::{Score, Stats, Table};
use crate::model::{Best, Cost, Lang, Name, PlayerId, Title};
use crate::modes::ModeStats;
use crate::puzzle::{Metric, Step};
use crate::render::json::{self, ErrorCode, ErrorParts, Json};
use crate::render::{GameView, Page, Render, Voice, say};
use crate::session::Reason;

#[derive(Debug)]
pub enum ScoresReply {
    Top {
        level: Arc<Level>,
        metric: Metric,
        table: Table<Best>,
    },
    TopAll(Table<Score>),
    TopPack(Title, Table<Score>),
    Stats(Box<Profile>),
    /// A replay, along with the asking player's own game, which is unchanged.
    Replay(GameView, Box<Replay>),
}

/// A player's best game on a level.
#[derive(Debug)]
pub struct Replay {
    pub name: Name,
    pub level: Arc<Level>,
    pub path: Vec<Step>,
    pub cost: Cost,
}

/// A player's statistics, as `stats` shows them.
#[derive(Debug)]
pub struct Profile {
    pub id: PlayerId,
    pub name: Name,
    pub stats: Stats,
    pub modes: ModeStats,
}

impl Render for ScoresReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Top { level, metric, table } => sentences::top(page, level, *metric, table),
            Self::TopAll(table) => sentences::top_all(page, table),
            Self::TopPack(pack, table) => sentences::top_pack(page, pack, table),
            Self::Stats(profile) => sentences::stats(page, profile),
            Self::Replay(_, replay) => sentences::replay(page, replay),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = ScoresJson::from(self);
        match self {
            Self::Top { .. } | Self::TopAll(_) | Self::TopPack(..) => json::data(fields),
            Self::Stats(_) | Self::Replay(..) => json::reply(self, voice, fields),
        }
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Replay(game, _) => Some(game),
            _ => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::Replay(game, _) => Some(game),
            _ => None,
        }
    }

    fn board(&self) -> Option<&GameView> {
        None
    }
}

/// Why a table or a replay is not shown.
#[derive(Debug)]
pub enum ScoresRefusal {
    NotRanked,
    NoResult(Name),
}

impl Reason for ScoresRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotRanked => ErrorCode::NotRanked,
            Self::NoResult(_) => ErrorCode::NoResult,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::NotRanked => ErrorParts::default(),
            Self::NoResult(name) => ErrorParts::naming(name),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NotRanked => say!(
                page,
                "This board has no leaderboard. Name a layout, as in \"top classic\".",
                "这个棋局没有排行榜。请指定关卡，如 \"排行 classic\"。"
            ),
            Self::NoResult(name) => say!(
                page,
                "{name} has no result on that layout. \"top\" shows who has.",
                "{name} 在这一关还没有成绩。输入 \"排行\" 看看谁有。"
            ),
        }
    }
}
