//! `next`, `skip` and `previous`, which move through a course: the main levels, a pack or a mode's
//! boards.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;

use super::levels;
use super::refusal::PlayRefusal;
use super::reply::PlayReply;
use crate::catalog::{Level, Pack};
use crate::model::{LevelKey, Title};
use crate::modes;
use crate::render::{Page, Voice, phrases, say, tr};
use crate::session::{Answer, Call, Context, Player, Refusal};

/// A player's fewest moves on each level that they have solved.
type Bests = HashMap<LevelKey, u32>;

/// The wording that is particular to one course, which is a series of levels that `next` goes through.
pub trait Course: Debug + Send + Sync {
    /// Tells a winner how many levels they have solved, and one thing to do next.
    fn write_progress(&self, page: &mut Page<'_>, progress: &CourseProgress);

    /// Answers `next` when there is no level left.
    fn write_all_solved(&self, page: &mut Page<'_>);
}

/// How far a player is through a course.
#[derive(Debug)]
pub struct CourseProgress {
    pub course: Box<dyn Course>,
    pub levels: usize,
    pub solved: usize,
    pub next: Option<Arc<Level>>,
}

impl CourseProgress {
    /// Measures progress through `levels`. The next level is the first unsolved one, except that skipped
    /// levels come last, in the order in which they were skipped.
    pub fn new(
        course: impl Course + 'static,
        levels: &[Arc<Level>],
        player: &Player,
        is_solved: impl Fn(&Level) -> bool,
    ) -> Self {
        let unsolved = || levels.iter().filter(|level| !is_solved(level));
        let turn =
            |level: &Level| player.lists.skipped.iter().position(|&key| Some(key) == level.key());
        let next = unsolved().find(|level| turn(level).is_none());
        Self {
            course: Box::new(course),
            levels: levels.len(),
            solved: levels.len() - unsolved().count(),
            next: next.or_else(|| unsolved().min_by_key(|level| turn(level))).cloned(),
        }
    }

    pub async fn of_pack(cx: Context<'_>, player: &Player, pack: &Pack) -> Result<Self, Refusal> {
        let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
        Ok(Self::of_catalog(cx, player, Some(pack.id.as_str()), &bests))
    }

    /// Returns the next lesson of a player who has begun the lessons and not finished them.
    pub fn next_lesson(cx: Context<'_>, player: &Player, bests: &Bests) -> Option<Title> {
        let snapshot = cx.services.catalog.snapshot();
        let pack = snapshot.lessons()?;
        let next = Self::of_catalog(cx, player, Some(pack.id.as_str()), bests).next?;
        (next.id != snapshot.levels_of(Some(pack)).first()?.id).then(|| next.title())
    }

    /// Returns the progress through `pack`, or through the main levels, after which `next` goes on to
    /// the packs.
    fn of_catalog(cx: Context<'_>, player: &Player, pack: Option<&str>, bests: &Bests) -> Self {
        let snapshot = cx.services.catalog.snapshot();
        let is_solved = |level: &Level| {
            bests.contains_key(&level.board())
                || (player.solved_unranked.contains(&level.board()) && !snapshot.is_repeat(level))
        };
        if let Some(pack) = pack.and_then(|id| snapshot.pack(id)) {
            return Self::new(
                PackCourse(pack.title()),
                snapshot.levels_of(Some(pack)),
                player,
                is_solved,
            );
        }
        let course = MainCourse {
            has_solved_a_daily: bests.keys().any(|key| matches!(key, LevelKey::Daily(_))),
        };
        let main = Self::new(course, snapshot.levels_of(None), player, is_solved);
        let anywhere = || Self::new(course, &snapshot.levels, player, is_solved).next;
        Self { next: main.next.or_else(anywhere), ..main }
    }

    /// Returns the progress through the course that `level` is on. A mode's course comes first, for as long
    /// as it has a level left to solve.
    pub async fn around(cx: Context<'_>, player: &Player, level: &Level) -> Result<Self, Refusal> {
        if let Some(progress) = modes::course_around(cx, player, level).await?
            && progress.next.is_some()
        {
            return Ok(progress);
        }
        let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
        Ok(Self::of_catalog(cx, player, level.id.split().0, &bests))
    }

    pub fn next(self) -> Answer<Arc<Level>> {
        self.next.ok_or_else(|| PlayRefusal::AllSolved(self.course).into())
    }

    /// Returns the sentence that points to the next level, if there is one.
    pub fn next_step(&self, voice: Voice) -> Option<String> {
        Some(next_step(voice, &self.next.as_ref()?.title()))
    }
}

/// Returns the sentence that says where `next` leads.
pub fn next_step(voice: Voice, next: &Title) -> String {
    let title = phrases::name(voice, next);
    tr!(voice.lang, "\"next\" goes on to {title}.", "输入 \"下一关\" 进入 {title}。")
}

#[derive(Clone, Copy, Debug)]
struct MainCourse {
    has_solved_a_daily: bool,
}

impl Course for MainCourse {
    fn write_progress(&self, page: &mut Page<'_>, progress: &CourseProgress) {
        /// After this many levels, a newcomer is ready for the easy daily.
        const LESSONS: usize = 4;
        let (lang, CourseProgress { solved, levels, .. }) = (page.voice.lang, progress);
        let step = match progress.next_step(page.voice) {
            None => tr!(
                lang,
                "\"puzzle\" deals a fresh board, rated.",
                "输入 \"解题\" 来一道计分的新题。"
            ),
            Some(_) if *solved == LESSONS && !self.has_solved_a_daily => tr!(
                lang,
                "You are ready for today's short puzzle: \"daily easy\".",
                "可以试试今天的短题了：\"每日 简单\"。"
            ),
            Some(step) => step,
        };
        say!(
            page,
            "{solved} of {levels} levels solved. {step}",
            "已通关 {solved} 关，共 {levels} 关。{step}"
        );
    }

    fn write_all_solved(&self, page: &mut Page<'_>) {
        say!(
            page,
            "You have solved every layout! Try \"daily\" or \"puzzle\".",
            "所有关卡都已通关！试试 \"每日\" 或 \"解题\"。"
        );
    }
}

#[derive(Debug)]
struct PackCourse(Title);

impl Course for PackCourse {
    fn write_progress(&self, page: &mut Page<'_>, progress: &CourseProgress) {
        let (id, name) = (&self.0.id, phrases::name(page.voice, &self.0));
        let CourseProgress { solved, levels, .. } = progress;
        let step = progress.next_step(page.voice).unwrap_or_else(|| {
            tr!(
                page.voice.lang,
                "\"top {id}\" shows where you stand.",
                "输入 \"排行 {id}\" 查看名次。"
            )
        });
        say!(
            page,
            "{name}: {solved} of {levels} solved. {step}",
            "{name}：已通关 {solved} 关，共 {levels} 关。{step}"
        );
    }

    fn write_all_solved(&self, page: &mut Page<'_>) {
        let id = &self.0.id;
        say!(
            page,
            "You have solved all of {id}! \"layouts packs\" shows the others.",
            "{id} 已全部通关！输入 \"关卡 关卡包\" 看看其他的。"
        );
    }
}

pub async fn next(call: Call<'_>) -> Answer<PlayReply> {
    let progress = CourseProgress::around(call.cx, call.player, &call.activity.play.level).await?;
    levels::start(call, progress.next()?)
}

/// Skips the current level, which moves it to the end of its course, and starts the next.
pub async fn skip(call: Call<'_>) -> Answer<PlayReply> {
    let play = &call.activity.play;
    if let Some(key @ LevelKey::Layout(_)) = play.level.key()
        && !play.game().is_solved()
    {
        call.player.lists.skip(key);
        call.player.save_longer_lists(call.cx).await;
    }
    next(call).await
}

pub async fn previous(call: Call<'_>) -> Answer<PlayReply> {
    let (cx, current) = (call.cx, &call.activity.play.level);
    let snapshot = cx.services.catalog.snapshot();
    let boards = modes::levels_around(cx, current);
    let pack = snapshot.pack_of(current).map(|pack| &**pack);
    let course = boards.as_deref().unwrap_or_else(|| snapshot.levels_of(pack));
    let index =
        course.iter().position(|level| level.id == current.id && level.key() == current.key());
    let before = index.and_then(|index| course.get(index.checked_sub(1)?));
    levels::start(call, Arc::clone(before.ok_or(PlayRefusal::FirstLevel)?))
}
