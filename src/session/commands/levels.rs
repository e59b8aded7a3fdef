//! Choosing what to play.

use std::collections::HashMap;
use std::sync::Arc;

use super::{daily, guarding};
use crate::analysis::Unavailable;
use crate::catalog::{Level, Snapshot};
use crate::formats::{Document, code};
use crate::model::{LevelKey, Lists};
use crate::session::activity::Activity;
use crate::session::play::Play;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, LevelRow, Refusal, Tally, arguments};
use crate::solver::Length;
use crate::text::{self, Plain};

/// Shorter codes exist, but `play 3` is far likelier a slip than a board with one piece.
const SHORTEST_CODE: usize = 5;

type Chosen = Result<Arc<Level>, Refusal>;

pub async fn rows(cx: Context<'_>, player: &Player) -> Result<Vec<LevelRow>, Refusal> {
    let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
    let row = |level: &Arc<Level>| LevelRow {
        level: Arc::clone(level),
        best: level.key().and_then(|key| bests.get(&key).copied()),
    };
    Ok(cx.services.catalog.snapshot().levels.iter().map(row).collect())
}

pub async fn choose(cx: Context<'_>, typed: &str) -> Chosen {
    let folded = text::keyword(typed);
    let missing = match listed(cx, typed) {
        Ok(level) => return Ok(level),
        Err(missing) => missing,
    };
    if let Some(which) = arguments::named_daily(typed) {
        daily::choose(cx, which).await
    } else if code::is_code(&folded) && folded.len() >= SHORTEST_CODE {
        let layout =
            code::read(&folded).map_err(|fault| Refusal::BadLayout { fault, place: None })?;
        practice(cx, layout.into()).await
    } else {
        let number = arguments::number(folded.trim_matches(['第', '关', '#']));
        let snapshot = cx.services.catalog.snapshot();
        number
            .and_then(|number| snapshot.levels.get(number.checked_sub(1)?))
            .cloned()
            .ok_or(missing)
    }
}

/// One player's way through the levels, from easy to hard.
pub(super) struct Tour<'a> {
    unsolved: Vec<&'a Arc<Level>>,
    skipped: &'a [LevelKey],
}

impl<'a> Tour<'a> {
    pub fn new(snapshot: &'a Snapshot, player: &'a Player, bests: &HashMap<LevelKey, u32>) -> Self {
        let is_solved = |key| bests.contains_key(&key) || player.passed.contains(&key);
        let unsolved = snapshot.levels.iter().filter(|level| !level.key().is_some_and(is_solved));
        Self { unsolved: unsolved.collect(), skipped: &player.lists.skipped }
    }

    /// The easiest that is unsolved. Those that were skipped come last, in the order of skipping.
    pub fn next(&self) -> Option<&'a Arc<Level>> {
        let turn =
            |level: &&Arc<Level>| self.skipped.iter().position(|&key| Some(key) == level.key());
        self.unsolved.iter().copied().min_by_key(turn)
    }
}

pub(super) async fn tally(cx: Context<'_>, player: &Player) -> Result<Tally, Refusal> {
    let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
    let snapshot = cx.services.catalog.snapshot();
    let (tour, levels) = (Tour::new(&snapshot, player, &bests), snapshot.levels.len());
    Ok(Tally {
        solved: levels - tour.unsolved.len(),
        levels,
        next: tour.next().map(|level| level.title()),
        has_solved_a_daily: bests.keys().any(|key| matches!(key, LevelKey::Daily(_))),
    })
}

pub async fn next(cx: Context<'_>, player: &Player) -> Chosen {
    let bests = cx.services.leaderboard.fewest_moves(player.account.id).await?;
    Tour::new(&cx.services.catalog.snapshot(), player, &bests)
        .next()
        .cloned()
        .ok_or(Refusal::AllSolved)
}

/// Passes the level in hand, which then comes after all the others.
pub async fn skip(cx: Context<'_>, player: &mut Player, play: &Play) -> Chosen {
    if let Some(key @ LevelKey::Layout(_)) = play.level.key()
        && !play.game().is_solved()
    {
        player.lists.skip(key);
        cx.note_growth(Lists::ENTRY_BYTES);
        player.save_choices(cx).await;
    }
    next(cx, player).await
}

pub fn previous(cx: Context<'_>, play: &Play) -> Chosen {
    let levels = &cx.services.catalog.snapshot().levels;
    let place = levels
        .iter()
        .position(|level| level.id == play.level.id && level.key() == play.level.key());
    place.and_then(|place| levels.get(place.checked_sub(1)?)).cloned().ok_or(Refusal::FirstLevel)
}

pub fn resume(cx: Context<'_>, player: &Player, activity: &mut Activity) -> Answer {
    let was_under_way = activity.play.is_under_way();
    if !activity.aside.swap(&mut activity.play) {
        return Err(Refusal::NothingToResume);
    } else if was_under_way {
        activity.offer_resume();
    }
    Ok(player.reply(cx, &activity.play, GameReply::Resumed))
}

pub async fn random(cx: Context<'_>, length: Length) -> Chosen {
    let layout = cx.unless_dismissed(cx.analysis().deal(length)).await??;
    Ok(appraised(cx, Level::practice(layout.into())).await)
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

pub(super) fn listed(cx: Context<'_>, typed: &str) -> Chosen {
    let snapshot = cx.services.catalog.snapshot();
    let missing =
        || Refusal::NoSuchLayout { typed: Plain::quote(typed), nearest: snapshot.nearest(typed) };
    snapshot.find(typed).cloned().ok_or_else(missing)
}
