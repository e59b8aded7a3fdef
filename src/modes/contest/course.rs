//! A contest's boards as a course, which players follow with `play`, `next` and `previous`.

use std::sync::Arc;

use super::record::{Contest, Phase, Timing};
use super::reply::{ContestRefusal, ContestWin};
use super::visible;
use crate::catalog::Level;
use crate::clock::Timestamp;
use crate::model::{LevelId, LevelKey};
use crate::play::course::{Course, CourseProgress};
use crate::render::{Note, Page, say, tr};
use crate::session::{Answer, Context, Player, arguments};

#[derive(Debug)]
struct ContestCourse(LevelId);

impl Course for ContestCourse {
    fn write_progress(&self, page: &mut Page<'_>, progress: &CourseProgress) {
        let CourseProgress { solved, levels, .. } = progress;
        let step = progress.next_step(page.voice).unwrap_or_else(|| {
            tr!(
                page.voice.lang,
                "\"contest\" shows where you can do better.",
                "输入 \"竞赛\" 看看哪题还能提高。"
            )
        });
        say!(
            page,
            "{solved} of {levels} contest boards solved. {step}",
            "竞赛共 {levels} 题，已解出 {solved} 题。{step}"
        );
    }

    fn write_all_solved(&self, page: &mut Page<'_>) {
        let id = &self.0;
        say!(
            page,
            "You have solved every board. \"contest {id}\" shows where you can do better.",
            "所有题目都已解出。输入 \"竞赛 {id}\" 看看哪题还能提高。"
        );
    }
}

async fn progress(cx: Context<'_>, player: &Player, contest: &Contest) -> Answer<CourseProgress> {
    let own = super::own_results(cx, contest).await?;
    let is_solved = |level: &Level| {
        own.iter().flat_map(|own| &own.results).any(|result| result.board == level.board())
    };
    let levels = visible(cx).levels(contest);
    Ok(CourseProgress::new(ContestCourse(contest.id.clone()), &levels, player, is_solved))
}

fn open_contest(cx: Context<'_>, level: &Level) -> Option<Arc<Contest>> {
    visible(cx).open_on(level.key()?, cx.now.wall)
}

/// Returns the player's progress in the contest that is open on `level`.
pub async fn course_around(
    cx: Context<'_>,
    player: &Player,
    level: &Level,
) -> Answer<Option<CourseProgress>> {
    let Some(contest) = open_contest(cx, level) else { return Ok(None) };
    progress(cx, player, &contest).await.map(Some)
}

/// Returns the boards of the contest that is open on `level`.
pub fn levels_around(cx: Context<'_>, level: &Level) -> Option<Arc<[Arc<Level>]>> {
    open_contest(cx, level).map(|contest| visible(cx).levels(&contest))
}

/// Returns the contest whose id is `typed`. A number means a level's place in the list instead.
pub fn with_id(cx: Context<'_>, typed: &str) -> Option<Arc<Contest>> {
    visible(cx).called(typed).filter(|_| arguments::number(typed).is_none())
}

/// Returns the player's next board in the contest that `typed` names, if it names one.
pub async fn choose(cx: Context<'_>, player: &Player, typed: &str) -> Answer<Option<Arc<Level>>> {
    let contest = match (with_id(cx, typed), super::id_after_word(typed)) {
        (Some(contest), _) => contest,
        (None, Some(id)) => super::find(cx, None, arguments::given(id))?,
        (None, None) => return Ok(None),
    };
    if contest.phase(cx.now.wall) != Phase::Open {
        return Err(ContestRefusal::Shut(Box::new(contest.summary(cx.now.wall))).into());
    }
    progress(cx, player, &contest).await?.next().map(Some)
}

/// Returns a note on the contest that a ranked win counts for, or else on one that it has missed. If the
/// win counts, the player's progress in that contest is returned too.
pub async fn note_on_win(
    cx: Context<'_>,
    player: &Player,
    board: LevelKey,
    begun: Timestamp,
) -> Option<(Box<dyn Note>, Option<CourseProgress>)> {
    let all = visible(cx).all();
    let unended = all[..all.partition_point(|contest| begun < contest.ends)].iter().rev();
    let (contest, timing) = unended
        .filter(|contest| contest.has_board(board))
        .filter_map(|contest| Some((contest, contest.timing(begun, cx.now.wall)?)))
        .min_by_key(|&(_, timing)| timing != Timing::Within)?;
    let own = super::own_results(cx, contest).await.ok()?;
    let standing = own.map(|own| (own.rank, own.total.score.points));
    let progress = match timing {
        Timing::Within => progress(cx, player, contest).await.ok(),
        Timing::BegunEarly | Timing::FinishedLate => None,
    };
    Some((Box::new(ContestWin { id: contest.id.clone(), timing, standing }), progress))
}
