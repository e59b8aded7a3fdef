//! `next`, `skip` and `previous`: a player's way through the main levels, a pack or a contest.

use std::collections::HashMap;
use std::sync::Arc;

use super::Call;
use super::levels::{self, Chosen};
use crate::catalog::{Level, Pack};
use crate::model::{Contest, LevelKey, Lists};
use crate::session::player::Player;
use crate::session::{Answer, Context, Course, Refusal, Tally};

type Bests = HashMap<LevelKey, u32>;

pub(super) struct Tour {
    course: Course,
    levels: usize,
    solved: usize,
    next: Option<Arc<Level>>,
}

impl Tour {
    /// Its next level is the first unsolved. Those that were skipped come last, in the order of skipping.
    fn new(
        course: Course,
        levels: &[Arc<Level>],
        player: &Player,
        is_solved: impl Fn(LevelKey) -> bool,
    ) -> Self {
        let unsolved = || levels.iter().filter(|level| !level.key().is_some_and(&is_solved));
        let turn =
            |level: &Level| player.lists.skipped.iter().position(|&key| Some(key) == level.key());
        let next = unsolved().find(|level| turn(level).is_none());
        Self {
            course,
            levels: levels.len(),
            solved: levels.len() - unsolved().count(),
            next: next.or_else(|| unsolved().min_by_key(|level| turn(level))).cloned(),
        }
    }

    pub async fn of_contest(
        cx: Context<'_>,
        player: &Player,
        contest: &Contest,
    ) -> Result<Self, Refusal> {
        let own = cx.services.leaderboard.contestant(contest.serial, player.account.id).await?;
        let is_solved =
            |key| own.iter().flat_map(|own| &own.results).any(|result| result.board == key);
        let levels = cx.services.contests.levels(contest);
        Ok(Self::new(Course::Contest(contest.id.clone()), &levels, player, is_solved))
    }

    pub async fn of_pack(cx: Context<'_>, player: &Player, pack: &Pack) -> Result<Self, Refusal> {
        let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
        Ok(Self::of_catalog(cx, player, Some(pack.id.as_str()), &bests))
    }

    /// After the main levels come the packs.
    fn of_catalog(cx: Context<'_>, player: &Player, pack: Option<&str>, bests: &Bests) -> Self {
        let snapshot = cx.services.catalog.snapshot();
        let is_solved = |key| bests.contains_key(&key) || player.passed.contains(&key);
        if let Some(pack) = pack.and_then(|id| snapshot.pack(id)) {
            return Self::new(
                Course::Pack(pack.title()),
                snapshot.levels_of(Some(pack)),
                player,
                is_solved,
            );
        }
        let main = Self::new(Course::Main, snapshot.levels_of(None), player, is_solved);
        let anywhere = || Self::new(Course::Main, &snapshot.levels, player, is_solved).next;
        Self { next: main.next.or_else(anywhere), ..main }
    }

    /// The one that `level` is on. A contest's lasts while it is open and has a board left to solve.
    async fn around(
        cx: Context<'_>,
        player: &Player,
        level: &Level,
        bests: &Bests,
    ) -> Result<Self, Refusal> {
        if let Some(contest) = open_contest(cx, level) {
            let tour = Self::of_contest(cx, player, &contest).await?;
            if tour.next.is_some() {
                return Ok(tour);
            }
        }
        Ok(Self::of_catalog(cx, player, level.id.split().0, bests))
    }

    pub fn next(self) -> Chosen {
        self.next.ok_or(Refusal::AllSolved(self.course))
    }

    pub fn tally(self, has_solved_a_daily: bool) -> Tally {
        let Self { course, levels, solved, next } = self;
        Tally { course, solved, levels, next: next.map(|level| level.title()), has_solved_a_daily }
    }
}

fn open_contest(cx: Context<'_>, level: &Level) -> Option<Arc<Contest>> {
    cx.services.contests.open_on(level.key()?, cx.now.wall)
}

pub async fn tally(cx: Context<'_>, player: &Player, level: &Level) -> Result<Tally, Refusal> {
    let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
    let has_solved_a_daily = bests.keys().any(|key| matches!(key, LevelKey::Daily(_)));
    Ok(Tour::around(cx, player, level, &bests).await?.tally(has_solved_a_daily))
}

pub async fn next(call: Call<'_>) -> Answer {
    let bests = call.cx.services.leaderboard.fewest_moves(call.player.account.id).await?;
    let tour = Tour::around(call.cx, call.player, &call.activity.play.level, &bests).await?;
    levels::start(call, tour.next()?)
}

/// Passes the level in hand, which then comes after all the others.
pub async fn skip(call: Call<'_>) -> Answer {
    let play = &call.activity.play;
    if let Some(key @ LevelKey::Layout(_)) = play.level.key()
        && !play.game().is_solved()
    {
        call.player.lists.skip(key);
        call.cx.note_growth(Lists::ENTRY_BYTES);
        call.player.save_choices(call.cx).await;
    }
    next(call).await
}

pub async fn previous(call: Call<'_>) -> Answer {
    let (cx, in_hand) = (call.cx, &call.activity.play.level);
    let snapshot = cx.services.catalog.snapshot();
    let boards = open_contest(cx, in_hand).map(|contest| cx.services.contests.levels(&contest));
    let pack = snapshot.pack_of(in_hand).map(|pack| &**pack);
    let course = boards.as_deref().unwrap_or_else(|| snapshot.levels_of(pack));
    let place =
        course.iter().position(|level| level.id == in_hand.id && level.key() == in_hand.key());
    let before = place.and_then(|place| course.get(place.checked_sub(1)?));
    levels::start(call, Arc::clone(before.ok_or(Refusal::FirstLevel)?))
}
