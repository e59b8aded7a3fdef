//! Choosing what to play.

use std::sync::Arc;

use super::tour::Tour;
use super::{Call, contests, daily, guarding};
use crate::analysis::Unavailable;
use crate::catalog::{Level, Pack};
use crate::formats::{Document, code};
use crate::model::{Contest, Phase};
use crate::session::play::Playthrough;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Refusal, arguments};
use crate::solver::Length;
use crate::text::{self, Plain};

/// Shorter codes exist, but `play 3` is far likelier a slip than a board with one piece.
const SHORTEST_CODE: usize = 5;

/// Of the layouts that a name fits. With the advice, they fit a screen.
const MOST_LISTED: usize = 10;

pub(super) type Chosen = Result<Arc<Level>, Refusal>;

pub(super) enum Named {
    Level(Arc<Level>),
    Pack(Arc<Pack>),
    Contest(Arc<Contest>),
}

/// A layout's id comes first, and the name of one in a pack last.
pub(super) fn named(cx: Context<'_>, typed: &str) -> Result<Option<Named>, Refusal> {
    let (snapshot, contests) = (cx.services.catalog.snapshot(), &cx.services.contests);
    let with_id = contests.level(&text::fold(typed.trim()), cx.now.wall);
    if let Some(level) = with_id.or_else(|| snapshot.index.with_id(typed).cloned()) {
        return Ok(Some(Named::Level(level)));
    }
    let matches = snapshot.index.matches(typed);
    if matches.iter().all(|level| level.id.split().0.is_some()) {
        let contest = || contests.called(typed).filter(|_| arguments::number(typed).is_none());
        let pack = snapshot.pack(typed).cloned().map(Named::Pack);
        if let Some(found) = pack.or_else(|| contest().map(Named::Contest)) {
            return Ok(Some(found));
        }
    }
    match matches[..] {
        [] => Ok(None),
        [level] => Ok(Some(Named::Level(Arc::clone(level)))),
        _ => Err(Refusal::SeveralLayouts {
            typed: Plain::quote(typed),
            some: matches.iter().take(MOST_LISTED).map(|level| level.title()).collect(),
            count: matches.len(),
        }),
    }
}

pub(super) fn missing(cx: Context<'_>, typed: &str) -> Refusal {
    let owner = typed.split_once('/').and_then(|(id, _)| cx.services.contests.called(id));
    match owner.filter(|contest| contest.hides_boards(cx.now.wall)) {
        Some(contest) => Refusal::ContestShut(Box::new(contest.summary(cx.now.wall))),
        None => Refusal::NoSuchLayout {
            typed: Plain::quote(typed),
            nearest: cx.services.catalog.snapshot().nearest(typed),
        },
    }
}

pub async fn play(call: Call<'_>, typed: &str) -> Answer {
    let level = choose(call.cx, call.player, typed).await?;
    start(call, level)
}

/// Puts a new game of `level` in hand.
pub(super) fn start(call: Call<'_>, level: Arc<Level>) -> Answer {
    call.activity.begin(Playthrough::new(level));
    Ok(call.reply(GameReply::Started))
}

/// Finds the level that `typed` names. For a pack or a contest, that is the one which `next` would give.
async fn choose(cx: Context<'_>, player: &Player, typed: &str) -> Chosen {
    let folded = text::keyword(typed);
    let contest = match (named(cx, typed)?, arguments::named_contest(typed)) {
        (Some(Named::Level(level)), _) => return Ok(level),
        (Some(Named::Pack(pack)), _) => return Tour::of_pack(cx, player, &pack).await?.next(),
        (Some(Named::Contest(contest)), _) => Some(contest),
        (None, id) => id.map(|id| contests::find(cx, None, arguments::given(id))).transpose()?,
    };
    if let Some(contest) = contest {
        if contest.phase(cx.now.wall) != Phase::Open {
            return Err(Refusal::ContestShut(Box::new(contest.summary(cx.now.wall))));
        }
        Tour::of_contest(cx, player, &contest).await?.next()
    } else if let Some(which) = arguments::named_daily(typed) {
        daily::choose(cx, which).await
    } else if code::is_code(&folded) && folded.len() >= SHORTEST_CODE {
        let layout =
            code::read(&folded).map_err(|fault| Refusal::BadLayout { fault, place: None })?;
        practice(cx, layout.into()).await
    } else {
        let number = arguments::number(folded.trim_matches(['第', '关', '#']));
        let snapshot = cx.services.catalog.snapshot();
        let level = number.and_then(|number| snapshot.levels.get(number.checked_sub(1)?));
        level.cloned().ok_or_else(|| missing(cx, typed))
    }
}

pub async fn resume(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    let was_under_way = activity.play.is_under_way();
    if !activity.aside.swap(&mut activity.play) {
        return Err(Refusal::NothingToResume);
    } else if was_under_way {
        activity.offer_resume();
    }
    Ok(player.reply(cx, &activity.play, GameReply::Resumed))
}

pub async fn random(call: Call<'_>, length: Length) -> Answer {
    let layout = call.cx.unless_dismissed(call.cx.analysis().deal(length)).await??;
    let level = appraised(call.cx, Level::practice(layout.into())).await;
    start(call, level)
}

/// An unranked level, unless there is nothing in it to play.
pub(super) async fn practice(cx: Context<'_>, document: Document) -> Chosen {
    if document.layout.start().is_solved(&document.layout) {
        return Err(Refusal::StartsSolved);
    }
    let level = set_up(cx, document).await;
    if level.optimum.is_unsolvable() { Err(Unavailable::Unsolvable.into()) } else { Ok(level) }
}

/// A board whose start the player chose.
pub(super) async fn set_up(cx: Context<'_>, document: Document) -> Arc<Level> {
    let level = Level::practice(document);
    if guarding::must_hide_optimum(cx, &level).await {
        Arc::new(level)
    } else {
        appraised(cx, level).await
    }
}

/// A player who is leaving can do without the optima.
pub(super) async fn appraised(cx: Context<'_>, level: Level) -> Arc<Level> {
    let _ = cx.unless_dismissed(level.appraise(&cx.analysis())).await;
    Arc::new(level)
}
