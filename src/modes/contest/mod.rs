//! Contests: a set of boards that the admin opens for a time, with a table of its own.
//!
//! A contest is two times and copies of its boards, so nothing has to run for it to start or end. Players
//! stay in free play. The transaction that records a win also enters it in each contest within which it was
//! played.

pub mod admin;
pub mod announcer;
mod course;
mod json;
mod page;
mod record;
mod reply;
mod sentences;
mod service;
pub mod sql;
mod start_time;
mod table;
#[cfg(test)]
mod tests;

pub use course::{choose, course_around, levels_around, note_on_win, with_id};
pub use json::{ScheduleJson, SummaryJson};
pub use page::ContestPage;
pub use record::{Contest, ContestBoard, ContestSerial, Phase};
pub use reply::{ContestEvent, ContestRefusal, ContestReply};
pub use service::Contests;
pub use table::{ContestTable, Contestant};

use std::sync::Arc;

use super::reply::ModeReply;
use crate::catalog::Level;
use crate::clock::{DAY, Now, Timestamp};
use crate::leaderboard::Stopped;
use crate::model::PlayerId;
use crate::play::LevelRow;
use crate::presence::Notice;
use crate::render::{Note, Scene};
use crate::session::arguments::choice;
use crate::session::{Answer, Call, Context, Playthrough, Refusal, Services};
use crate::text::Plain;
use reply::{ContestScene, Overview};

#[cfg(test)]
pub use json::{ContestEventJson, ContestJson, ContestWinJson, SceneJson};

/// The most contests that are listed at once. Their ids fit a line or two.
const OTHERS: usize = 5;

/// Finds the contest `id`. Without an id, finds the contest that is open on the `current` level, or else
/// [`Contests::current`].
pub fn find(
    cx: Context<'_>,
    current: Option<&Level>,
    id: Option<&str>,
) -> Result<Arc<Contest>, Refusal> {
    let (contests, now) = (&cx.services.modes.contests, cx.now.wall);
    let played = || contests.open_on(current?.key()?, now);
    let found = match id {
        Some(id) => contests.called(id),
        None => played().or_else(|| contests.current(now)),
    };
    found.ok_or_else(|| ContestRefusal::NoSuchContest(id.map(Plain::quote)).into())
}

/// Carries out `contest`.
pub async fn show(
    Call { cx, player, activity, .. }: Call<'_>,
    id: Option<&str>,
) -> Answer<ModeReply> {
    let (viewer, current) = (player.account.id, &activity.play.level);
    let (services, now) = (cx.services, cx.now.wall);
    let contest = find(cx, Some(current), id)?;
    let own = services.leaderboard.contestant(contest.serial, viewer).await?;
    let row = |level: &Arc<Level>| {
        let mut results = own.iter().flat_map(|own| &own.results);
        let result = results.find(|result| Some(result.board) == level.key());
        LevelRow::new(level, result.map(|result| result.best.counts.moves))
    };
    let levels = (!contest.hides_boards(now)).then(|| services.modes.contests.levels(&contest));
    let all = services.modes.contests.all();
    let others = all.iter().filter(|other| other.serial != contest.serial).take(OTHERS);
    let mut overview = Overview {
        summary: contest.summary(now),
        boards: levels.iter().flat_map(|levels| levels.iter()).map(row).collect(),
        table: services.leaderboard.top_contest(contest.serial, 1, Some(viewer)).await?,
        others: others.map(|other| other.id.clone()).collect(),
    };
    LevelRow::mark_in_progress(&mut overview.boards, activity);
    Ok(ContestReply::Overview(Box::new(overview)).into())
}

pub async fn top(
    cx: Context<'_>,
    viewer: PlayerId,
    contest: &Contest,
    page: usize,
) -> Answer<ModeReply> {
    let table = cx.services.leaderboard.top_contest(contest.serial, page, Some(viewer));
    Ok(ContestReply::Top(Box::new(contest.summary(cx.now.wall)), table.await?).into())
}

/// Returns news of the contests that are open or coming, and then of those that ended in the last day.
pub async fn notices(cx: Context<'_>) -> Result<Vec<Notice>, Refusal> {
    let (contests, now) = (&cx.services.modes.contests, cx.now.wall);
    let (all, mut notices) = (contests.all(), Vec::new());
    let recent = all.iter().filter(|contest| (now - DAY..=now).contains(&contest.ends));
    for contest in contests.live(now).iter().chain(recent).take(OTHERS).collect::<Vec<_>>() {
        notices.push(status_event(cx.services, contest, now).await?.into());
    }
    Ok(notices)
}

/// Returns how a contest stands, with its winners if it is over.
pub async fn status_event(
    services: &Services,
    contest: &Contest,
    now: Timestamp,
) -> Result<ContestEvent, Stopped> {
    const PODIUM: usize = 3;
    let (summary, mut winners) = (contest.summary(now), Vec::new());
    if summary.phase == Phase::Over {
        winners = services.leaderboard.top_contest(contest.serial, 1, None).await?.rows;
        winners.retain(|row| row.rank <= PODIUM);
    }
    Ok(ContestEvent::Standing(Box::new(summary), winners))
}

/// Returns the rest of `typed`, if it begins with the word "contest" in either language.
pub fn id_after_word(typed: &str) -> Option<&str> {
    let (word, id) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed, ""));
    choice(word, &[(id.trim(), &["contest", "竞赛"])])
}

/// Returns the contest that is open or coming, for the greeting.
pub fn invitation(cx: Context<'_>) -> Option<Box<dyn Note>> {
    Some(Box::new(cx.services.modes.contests.unended(cx.now.wall)?))
}

/// Returns the board with this id, if a contest has it on offer.
pub fn level_with_id(services: &Services, id: &str, now: Now) -> Option<Arc<Level>> {
    services.modes.contests.level(id, now.wall)
}

/// Refuses a board of a contest that keeps its boards secret, if `typed` names one.
pub fn why_missing(cx: Context<'_>, typed: &str) -> Option<Refusal> {
    let contest = cx.services.modes.contests.called(typed.split_once('/')?.0)?;
    contest
        .hides_boards(cx.now.wall)
        .then(|| ContestRefusal::Shut(Box::new(contest.summary(cx.now.wall))).into())
}

/// Refuses solver help with `level` while it is in a contest that has yet to end.
pub fn permit_help(cx: Context<'_>, level: &Level) -> Result<(), Refusal> {
    match cx.services.modes.contests.guarding(level.family, cx.now.wall) {
        Some(contest) => Err(ContestRefusal::HintsOff(contest.id.clone()).into()),
        None => Ok(()),
    }
}

/// Returns the contest that a game of free play counts for, to be shown beside its board.
pub fn scene(services: &Services, play: &Playthrough, now: Now) -> Option<Arc<dyn Scene>> {
    let key = play.level.key().filter(|_| !play.game().is_solved())?;
    let contest = services.modes.contests.open_on(key, now.wall)?;
    Some(Arc::new(ContestScene {
        id: contest.id.clone(),
        left: contest.ends.since(now.wall),
        is_early: play.begun().is_some_and(|begun| begun < contest.starts),
    }))
}
