//! The replies, news and refusals of the dailies.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::Streak;
use crate::calendar::Day;
use crate::catalog::Level;
use crate::model::{Best, Daily, Grade, Lang, LevelKey, LevelKind, PlayerId};
use crate::puzzle::Metric;
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json, TitleJson};
use crate::render::{Page, Render, Voice, phrases, say, tr};
use crate::session::{Answer, Context, Reason};

/// A result on a daily, for the player to paste to others.
#[derive(Debug)]
pub struct SharedResult {
    pub level: Arc<Level>,
    pub best: Best,
    pub rank: usize,
    pub players: usize,
    pub streak: usize,
}

impl Render for SharedResult {
    /// The text has no move and no picture, so it spoils nothing.
    fn text(&self, page: &mut Page<'_>) {
        let Self { level, best, rank, players, streak } = self;
        let (lang, title) = (page.voice.lang, phrases::level(page.voice, level));
        let (moves, time) =
            (phrases::amount(lang, best.counts.moves, Metric::Moves), phrases::millis(best.millis));
        let time = match best {
            Best { is_program: true, .. } => tr!(lang, ", as a program", "，机器人"),
            Best { is_timed: true, .. } => tr!(lang, " in {time}", "，用时 {time}"),
            _ => String::new(),
        };
        let optimum = level.optimum.counts().moves.unwrap_or(best.counts.moves);
        let gap = best.counts.moves.saturating_sub(optimum);
        let bar =
            "#".repeat(phrases::efficiency(optimum, best.counts.moves).min(100) as usize / 10);
        page.line(&tr!(lang, "Klotski {title}", "华容道 {title}"));
        page.line(&tr!(
            lang,
            "[{bar:-<10}] {moves} (+{gap}){time}",
            "[{bar:-<10}] {moves} (+{gap}){time}"
        ));
        page.line(&tr!(
            lang,
            "Rank {rank} of {players}, streak {streak}",
            "第 {rank} 名 (共 {players} 人)，连续 {streak} 天"
        ));
    }

    fn json(&self, voice: Voice) -> Json {
        json::data(DailyJson::Shared {
            text: json::message(self, voice),
            level: (&self.level.title()).into(),
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum DailyJson {
    Shared { text: String, level: TitleJson },
}

/// Writes the rules of a daily, if `level` is one.
pub fn introduce(page: &mut Page<'_>, level: &Level) {
    match level.kind {
        LevelKind::Daily(Daily { grade, .. }) => {
            say!(
                page,
                "Everyone has this puzzle today, with no hints. Only this first attempt is ranked, and every move counts, even after \"undo\" or \"restart\". You can leave it and come back all day.",
                "今天所有人都玩这一题，没有提示。只有第一次尝试计入排行，走过的每一步都算，撤销或重来也不例外。今天之内可以随时离开再回来。"
            );
            if grade == Grade::Usual {
                say!(
                    page,
                    "For a shorter one, type \"daily easy\".",
                    "想玩短一些的，请输入 \"每日 简单\"。"
                );
            }
        }
        LevelKind::Archive(_) if !level.hints => say!(
            page,
            "This is practice. Only a first attempt that is begun on the day is ranked.",
            "这是练习。只有当天开始的第一次尝试才计入排行。"
        ),
        LevelKind::Archive(_) => say!(
            page,
            "This daily is over, so it is practice, and not ranked.",
            "这是往日的每日一题，只作练习，不计入排行。"
        ),
        LevelKind::Listed | LevelKind::Practice | LevelKind::Dealt(_) => {}
    }
}

/// A player's progress with today's dailies.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DailyNews {
    /// Whether the player has solved today's daily. `easy_daily_solved` is the same for the easy one.
    daily_solved: bool,
    easy_daily_solved: bool,
    daily_streak: usize,
    /// When today's dailies make way for the next, as a Unix time in milliseconds.
    daily_turns_at: i64,
    #[serde(skip)]
    left: Duration,
}

impl DailyNews {
    /// Reads the player's progress. `bests` has the levels that they have solved.
    pub async fn of(
        cx: Context<'_>,
        player: PlayerId,
        bests: &HashMap<LevelKey, u32>,
    ) -> Answer<Self> {
        let today = cx.now.day();
        let [daily_solved, easy_daily_solved] =
            Grade::BOTH.map(|grade| bests.contains_key(&LevelKey::Daily(grade.on(today))));
        let (daily_streak, turn) =
            (Streak::of(cx, player).await?.current, cx.now.zone.end_of(today));
        Ok(Self {
            daily_solved,
            easy_daily_solved,
            daily_streak,
            daily_turns_at: turn.0,
            left: turn.since(cx.now.wall),
        })
    }

    pub fn text(&self, page: &mut Page<'_>) {
        let (lang, left) = (page.voice.lang, phrases::clock(self.left));
        let daily = match [self.daily_solved, self.easy_daily_solved] {
            [true, _] => tr!(lang, "You have solved today's daily.", "今天的每日一题已完成。"),
            [false, true] => tr!(
                lang,
                "Today's easy daily is solved, and \"daily\" waits.",
                "今天的简单题已完成，还可以输入 \"每日\"。"
            ),
            [false, false] => tr!(
                lang,
                "Today's \"daily\" and \"daily easy\" wait for another {left}.",
                "今天的 \"每日\" 和 \"每日 简单\" 还没做，剩余 {left}。"
            ),
        };
        let days = phrases::counted(lang, self.daily_streak as u64, "day", "天");
        match self.daily_streak {
            0 => page.paragraph(&daily),
            _ => say!(page, "{daily} Your streak: {days}.", "{daily}已连续 {days}。"),
        }
    }
}

/// Why a request about a daily is refused.
#[derive(Debug)]
pub enum DailyRefusal {
    NoSuchDay { today: Day },
    Unsolved,
    Hidden,
}

impl Reason for DailyRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoSuchDay { .. } => ErrorCode::NoSuchLayout,
            Self::Unsolved => ErrorCode::NoResult,
            Self::Hidden => ErrorCode::Hidden,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::NoSuchDay { .. } => ErrorCause::NoSuchDay.into(),
            Self::Unsolved => ErrorParts::default(),
            Self::Hidden => ErrorCause::OpenDaily.into(),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NoSuchDay { today } => say!(
                page,
                "That day has no daily. Today is {today}, and the archive goes back a year.",
                "那一天没有每日一题。今天是 {today}，可以玩最近一年的题。"
            ),
            Self::Unsolved => say!(
                page,
                "That needs a ranked result on the daily, and you have none. \"daily\" starts today's.",
                "你在这道每日一题上还没有成绩。输入 \"每日\" 开始今天的题目。"
            ),
            Self::Hidden => say!(
                page,
                "A daily's solutions stay hidden until an hour after its day has ended. Replay a layout instead.",
                "每日一题的解法要到当天结束一小时后才公开，可以回放其他关卡。"
            ),
        }
    }
}
