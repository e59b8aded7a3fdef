//! Contests: a set of boards that the admin or a club's owner opens for a time, with a table of its own. A
//! club's contest exists only for its members.
//!
//! A contest is two times and copies of its boards, so nothing has to run for it to start or end. Players
//! stay in free play. The transaction that records a win also enters it in each contest within which it was
//! played.

pub mod admin;
pub mod announcer;
pub mod club;
mod course;
mod export;
mod json;
mod page;
mod record;
mod reply;
mod sentences;
mod service;
mod setup;
mod setup_error;
pub mod sql;
mod start_time;
mod table;
#[cfg(test)]
mod tests;

pub use course::{choose, course_around, levels_around, note_on_win, with_id};
pub use json::{ScheduleJson, SummaryJson};
pub use page::ContestPage;
pub use record::{Contest, ContestBoard, ContestSerial, Phase, Schedule};
pub use reply::{ContestEvent, ContestRefusal, ContestReply};
pub use service::{Contests, visible};
pub use table::{ContestTable, Contestant};

use std::sync::Arc;

use super::reply::ModeReply;
use crate::catalog::Level;
use crate::clock::{DAY, Timestamp};
use crate::leaderboard::{Scope, Stopped};
use crate::model::ClubId;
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
/// the one that is nearest in time.
pub fn find(
    cx: Context<'_>,
    current: Option<&Level>,
    id: Option<&str>,
) -> Result<Arc<Contest>, Refusal> {
    let (contests, now) = (visible(cx), cx.now.wall);
    let played = || contests.open_on(current?.key()?, now);
    let found = match id {
        Some(id) => contests.called(id),
        None => played().or_else(|| contests.current(now)),
    };
    found.ok_or_else(|| ContestRefusal::NoSuchContest(id.map(Plain::quote)).into())
}

/// Narrows `scope` to the members of the contest's club, if it has one.
fn scope_of(services: &Services, contest: &Contest, scope: Scope) -> Scope {
    let club = contest.club.and_then(|id| services.store.clubs().get(id));
    Scope { club: club.or(scope.club), ..scope }
}

/// Returns the asker's rank and results in `contest`.
async fn own_results(cx: Context<'_>, contest: &Contest) -> Result<Option<Contestant>, Stopped> {
    let scope = scope_of(cx.services, contest, cx.scope());
    cx.services.leaderboard.contestant(contest.serial, cx.player, scope).await
}

/// Returns whether a contest of `club` is open, even if only for a member who has extra time.
pub fn is_competing(cx: Context<'_>, club: ClubId) -> bool {
    let all = cx.services.modes.contests.of(Some(club)).all();
    all.iter().any(|contest| (contest.starts..contest.last_end()).contains(&cx.now.wall))
}

/// Returns whether `level` was dealt for a contest of one of the asker's clubs, and so is unknown to everyone else.
pub fn is_for_a_club(cx: Context<'_>, level: &Level) -> bool {
    let all = visible(cx).all();
    all.iter().any(|contest| {
        contest.club.is_some() && contest.is_fresh && contest.has_board(level.board())
    })
}

/// Carries out `contest`.
pub async fn show(Call { cx, activity, .. }: Call<'_>, id: Option<&str>) -> Answer<ModeReply> {
    let (contests, current) = (visible(cx), &activity.play.level);
    let (services, now) = (cx.services, cx.now.wall);
    let contest = find(cx, Some(current), id)?;
    let own = own_results(cx, &contest).await?;
    let row = |level: &Arc<Level>| {
        let mut results = own.iter().flat_map(|own| &own.results);
        let result = results.find(|result| Some(result.board) == level.key());
        LevelRow::new(level, result.map(|result| result.best.counts.moves))
    };
    let levels = (!contest.hides_boards(now)).then(|| contests.levels(&contest));
    let (all, scope) = (contests.all(), scope_of(services, &contest, cx.scope()));
    let others = all.iter().filter(|other| other.serial != contest.serial).take(OTHERS);
    let mut overview = Overview {
        summary: contest.summary(now),
        boards: levels.iter().flat_map(|levels| levels.iter()).map(row).collect(),
        table: services.leaderboard.top_contest(contest.serial, 1, scope).await?,
        others: others.map(|other| other.id.clone()).collect(),
    };
    LevelRow::mark_in_progress(&mut overview.boards, activity);
    Ok(ContestReply::Overview(Box::new(overview)).into())
}

pub async fn top(
    cx: Context<'_>,
    scope: Scope,
    contest: &Contest,
    page: usize,
) -> Answer<ModeReply> {
    let table = cx.services.leaderboard.top_contest(
        contest.serial,
        page,
        scope_of(cx.services, contest, scope),
    );
    Ok(ContestReply::Top(Box::new(contest.summary(cx.now.wall)), table.await?).into())
}

/// Returns news of the contests that are open or coming, and then of those that ended in the last day.
pub async fn notices(cx: Context<'_>) -> Result<Vec<Notice>, Refusal> {
    let (contests, now) = (visible(cx), cx.now.wall);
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
    let is_provisional =
        summary.phase == Phase::Over && is_provisional(services, contest, now).await;
    if summary.phase == Phase::Over {
        let scope = scope_of(services, contest, Scope::default());
        winners = services.leaderboard.top_contest(contest.serial, 1, scope).await?.rows;
        winners.retain(|row| row.rank <= PODIUM);
    }
    Ok(ContestEvent::Standing { summary: Box::new(summary), winners, is_provisional })
}

/// Returns whether a contest that has ended may still get other winners: some member has more time, or a
/// server that was up during it, this one included, cannot reach the database.
async fn is_provisional(services: &Services, contest: &Contest, now: Timestamp) -> bool {
    now < contest.last_end()
        || services.store.trouble().is_some()
        || services.store.has_lost_a_server(now.since(contest.starts)).await.unwrap_or(true)
}

/// Returns the rest of `typed`, if it begins with the word "contest" in either language.
pub fn id_after_word(typed: &str) -> Option<&str> {
    let (word, id) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed, ""));
    choice(word, &[(id.trim(), &["contest", "竞赛"])])
}

/// Returns the contest that is open or coming, for the greeting.
pub fn invitation(cx: Context<'_>) -> Option<Box<dyn Note>> {
    Some(Box::new(visible(cx).unended(cx.now.wall)?))
}

/// Returns the board with this id, if a contest has it on offer.
pub fn level_with_id(cx: Context<'_>, id: &str) -> Option<Arc<Level>> {
    visible(cx).level(id, cx.now.wall)
}

/// Refuses a board of a contest that keeps its boards secret, if `typed` names one.
pub fn why_missing(cx: Context<'_>, typed: &str) -> Option<Refusal> {
    let contest = visible(cx).called(typed.split_once('/')?.0)?;
    contest
        .hides_boards(cx.now.wall)
        .then(|| ContestRefusal::Shut(Box::new(contest.summary(cx.now.wall))).into())
}

/// Refuses solver help with `level` while it is in a contest that has yet to end.
pub fn permit_help(cx: Context<'_>, level: &Level) -> Result<(), Refusal> {
    match visible(cx).guarding(level.family, cx.now.wall) {
        Some(contest) => Err(ContestRefusal::HintsOff(contest.id.clone()).into()),
        None => Ok(()),
    }
}

/// Returns the contest that a game of free play counts for, to be shown beside its board.
pub fn scene(cx: Context<'_>, play: &Playthrough) -> Option<Arc<dyn Scene>> {
    // This runs for every move, and most servers have no contest.
    if cx.services.modes.contests.is_empty() {
        return None;
    }
    let key = play.level.key().filter(|_| !play.game().is_solved())?;
    let contest = visible(cx).open_on(key, cx.now.wall)?;
    Some(Arc::new(ContestScene {
        id: contest.id.clone(),
        left: contest.ends.since(cx.now.wall),
        is_early: play.begun().is_some_and(|begun| begun < contest.starts),
    }))
}
