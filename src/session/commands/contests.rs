//! The contests that the admin has opened.

use std::sync::Arc;

use super::Call;
use crate::catalog::Level;
use crate::clock::{DAY, Timestamp};
use crate::lobby::Notice;
use crate::model::{Contest, LevelKey, PlayerId, Timing};
use crate::session::player::Player;
use crate::session::{Answer, ContestPage, ContestWin, Context, LevelRow, Refusal, Reply};
use crate::text::Plain;

/// As many ids as fit a line or two.
const OTHERS: usize = 5;

/// With no id, the one that is open on the level in hand, or else the current one.
pub(super) fn find(
    cx: Context<'_>,
    in_hand: Option<&Level>,
    id: Option<&str>,
) -> Result<Arc<Contest>, Refusal> {
    let (contests, now) = (&cx.services.contests, cx.now.wall);
    let played = || contests.open_on(in_hand?.key()?, now);
    let found = match id {
        Some(id) => contests.called(id),
        None => played().or_else(|| contests.current(now)),
    };
    found.ok_or_else(|| Refusal::NoSuchContest(id.map(Plain::quote)))
}

pub async fn contest(Call { cx, player, activity, .. }: Call<'_>, id: Option<&str>) -> Answer {
    show(cx, player.account.id, &activity.play.level, id).await
}

pub(super) async fn show(
    cx: Context<'_>,
    viewer: PlayerId,
    in_hand: &Level,
    id: Option<&str>,
) -> Answer {
    let (services, now) = (cx.services, cx.now.wall);
    let contest = find(cx, Some(in_hand), id)?;
    let own = services.leaderboard.contestant(contest.serial, viewer).await?;
    let row = |level: &Arc<Level>| {
        let mut results = own.iter().flat_map(|own| &own.results);
        let result = results.find(|result| Some(result.board) == level.key());
        LevelRow {
            level: Arc::clone(level),
            number: None,
            best: result.map(|result| result.best.counts.moves),
        }
    };
    let levels = (!contest.hides_boards(now)).then(|| services.contests.levels(&contest));
    let all = services.contests.all();
    let others = all.iter().filter(|other| other.serial != contest.serial).take(OTHERS);
    Ok(Reply::Contest(Box::new(ContestPage {
        summary: contest.summary(now),
        boards: levels.iter().flat_map(|levels| levels.iter()).map(row).collect(),
        table: services.leaderboard.top_contest(contest.serial, 1, Some(viewer)).await?,
        others: others.map(|other| other.id.clone()).collect(),
    })))
}

pub(super) async fn top(
    cx: Context<'_>,
    viewer: PlayerId,
    contest: &Contest,
    page: usize,
) -> Answer {
    let table = cx.services.leaderboard.top_contest(contest.serial, page, Some(viewer));
    Ok(Reply::TopContest(Box::new(contest.summary(cx.now.wall)), table.await?))
}

/// The contest that a ranked win counts for, or failing that one which it has missed.
pub(super) async fn entered(
    cx: Context<'_>,
    player: &Player,
    board: LevelKey,
    begun: Timestamp,
) -> Option<(Arc<Contest>, ContestWin)> {
    let all = cx.services.contests.all();
    let unended = all[..all.partition_point(|contest| begun < contest.ends)].iter().rev();
    let (contest, timing) = unended
        .filter(|contest| contest.has_board(board))
        .filter_map(|contest| Some((contest, contest.timing(begun, cx.now.wall)?)))
        .min_by_key(|&(_, timing)| timing != Timing::Within)?;
    let own = cx.services.leaderboard.contestant(contest.serial, player.account.id).await.ok()?;
    let standing = own.map(|own| (own.rank, own.total.score.points));
    Some((Arc::clone(contest), ContestWin { id: contest.id.clone(), timing, standing }))
}

/// Of those that are open or coming, and then those that have ended in the last day.
pub(super) async fn notices(cx: Context<'_>) -> Result<Vec<Notice>, Refusal> {
    let (contests, now) = (&cx.services.contests, cx.now.wall);
    let (all, mut notices) = (contests.all(), Vec::new());
    let recent = all.iter().filter(|contest| (now - DAY..=now).contains(&contest.ends));
    for contest in contests.live(now).iter().chain(recent).take(OTHERS).collect::<Vec<_>>() {
        notices.push(cx.services.contest_notice(contest, now).await?);
    }
    Ok(notices)
}
