//! The replies and refusals about scores.

use std::sync::Arc;
use std::time::Duration;

use super::json::ScoresJson;
use super::sentences;
use crate::catalog::Level;
use crate::coach::insight::Insight;
use crate::leaderboard::{Score, Stats, Table};
use crate::model::{Best, Cost, Lang, Measure, Name, PlayerId, Title};
use crate::modes::ModeStats;
use crate::puzzle::Step;
use crate::render::json::{self, ErrorCode, ErrorParts, Json};
use crate::render::{GameView, Page, Render, Voice, say};
use crate::session::Reason;

#[derive(Debug)]
pub enum ScoresReply {
    Top {
        level: Arc<Level>,
        measure: Measure,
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
    /// When each move arrived, in milliseconds from the first, if that is known.
    pub times: Option<Vec<u32>>,
    /// Whether the game is to run at the speed at which it was played.
    pub is_live: bool,
    pub cost: Cost,
}

impl Replay {
    /// A longer pause between two moves is cut short.
    const LONGEST_PAUSE: Duration = Duration::from_secs(10);

    /// Returns the wait before each move, if the game is to run at the speed at which it was played.
    pub fn pauses(&self) -> Option<Vec<Duration>> {
        let times = self.times.as_deref().filter(|_| self.is_live)?;
        let pause = |pair: &[u32]| {
            Duration::from_millis(pair[1].saturating_sub(pair[0]).into()).min(Self::LONGEST_PAUSE)
        };
        Some([Duration::from_secs(1)].into_iter().chain(times.windows(2).map(pause)).collect())
    }
}

/// A player's statistics, as `stats` shows them.
#[derive(Debug)]
pub struct Profile {
    pub id: PlayerId,
    pub name: Name,
    pub stats: Stats,
    pub modes: ModeStats,
    /// What the player's latest games say of their play. Only they are told.
    pub insight: Option<Insight>,
}

impl Render for ScoresReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Top { level, measure, table } => match measure.metric() {
                Some(metric) => sentences::top(page, level, metric, table),
                None => sentences::top_time(page, level, table),
            },
            Self::TopAll(table) => sentences::top_all(page, table),
            Self::TopPack(pack, table) => sentences::top_pack(page, pack, table),
            Self::Stats(profile) => sentences::stats(page, profile),
            Self::Replay(_, replay) => sentences::replay(page, replay),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = ScoresJson::new(self, voice);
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
    /// A time was asked for of something other than one level.
    NotTimed,
    NoResult(Name),
    NoTime(Name),
}

impl Reason for ScoresRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotRanked | Self::NotTimed => ErrorCode::NotRanked,
            Self::NoResult(_) | Self::NoTime(_) => ErrorCode::NoResult,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::NotRanked | Self::NotTimed => ErrorParts::default(),
            Self::NoResult(name) | Self::NoTime(name) => ErrorParts::naming(name),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NotRanked => say!(
                page,
                "This board has no leaderboard. Name a layout, as in \"top classic\".",
                "这个棋局没有排行榜。请指定关卡，如 \"排行 classic\"。"
            ),
            Self::NotTimed => say!(
                page,
                "Only layouts and dailies are ranked by time, as in \"top classic time\".",
                "只有关卡和每日一题有速度榜，如 \"排行 classic 用时\"。"
            ),
            Self::NoTime(name) => say!(
                page,
                "{name} has no timed game on that layout. \"top time\" shows who has.",
                "{name} 在这一关还没有计时成绩。输入 \"排行 用时\" 看看谁有。"
            ),
            Self::NoResult(name) => say!(
                page,
                "{name} has no result on that layout. \"top\" shows who has.",
                "{name} 在这一关还没有成绩。输入 \"排行\" 看看谁有。"
            ),
        }
    }
}
