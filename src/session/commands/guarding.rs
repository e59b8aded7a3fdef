//! Keeps the solver away from boards that are being played for.
//!
//! A player can set up any practice board, so that is refused help if a guarded start can be
//! reached from it. The server chose every other start, so that is refused only if it is one.

use std::sync::Arc;

use crate::catalog::Level;
use crate::model::{Access, FairPlay, Grade};
use crate::puzzle::{Family, Layout, Window};
use crate::session::play::Playthrough;
use crate::session::{Context, Refusal};
use crate::solver::Deck;
use crate::store::Quota;

pub async fn access(cx: Context<'_>, play: &Playthrough) -> Result<Access, Refusal> {
    let access = FairPlay::access(play.facts(), cx.now.day());
    if access == Access::Nothing {
        return Err(Refusal::HintsOff);
    } else if let Some(contest) = cx.services.contests.guarding(play.level.family, cx.now.wall) {
        return Err(Refusal::ContestHintsOff(contest.id.clone()));
    } else if play.has_ended() {
        if play.level.kind.counts_every_move() {
            // Until its end is on disk, a crash would open the trial again.
            cx.services.store.flush_quota(Quota::Departures).await?;
        }
        return Ok(access);
    } else if access != Access::Full {
        return Ok(access);
    }
    let guarded = guarded_levels(cx).await?;
    let family = play.level.family;
    if guarded.iter().any(|level| level.family == family)
        || cx.services.lobby.is_raced(family, cx.address)
    {
        Err(Refusal::HintsOff)
    } else if play.level.kind.is_practice() && reaches(cx, &play.level, &guarded).await? {
        Err(Refusal::WithinReach)
    } else {
        Ok(access)
    }
}

pub async fn full_access(cx: Context<'_>, play: &Playthrough) -> Result<(), Refusal> {
    match access(cx, play).await? {
        Access::Full => Ok(()),
        Access::Verdicts(daily) => Err(Refusal::NotUntilTomorrow(daily)),
        Access::Nothing => Err(Refusal::HintsOff),
    }
}

/// Refuses help that would show the way from a guarded level's start, however the board is dressed.
pub async fn check_revealed(
    cx: Context<'_>,
    play: &Playthrough,
    revealed: &[Family],
) -> Result<(), Refusal> {
    if play.level.kind.is_practice() && !play.has_ended() {
        let guarded = guarded_levels(cx).await?;
        if guarded.iter().any(|level| revealed.contains(&level.family)) {
            return Err(Refusal::WithinReach);
        }
    }
    Ok(())
}

/// The layouts without hints, the boards of contests that have yet to end, and today's dailies.
async fn guarded_levels(cx: Context<'_>) -> Result<Vec<Arc<Level>>, Refusal> {
    let (contests, mut guarded) =
        (&cx.services.contests, cx.services.catalog.snapshot().guarded.clone());
    for contest in contests.live(cx.now.wall) {
        guarded.extend_from_slice(&contests.levels(&contest));
    }
    for grade in Grade::BOTH {
        guarded
            .extend(cx.unless_dismissed(cx.services.dailies.dealt(grade.on(cx.now.day()))).await??);
    }
    Ok(guarded)
}

/// Its optimum is a distance to a guarded goal, unless it is that of a guarded start, which is public.
pub async fn must_hide_optimum(cx: Context<'_>, level: &Level) -> bool {
    let Ok(guarded) = guarded_levels(cx).await else { return true };
    guarded.iter().all(|other| other.family != level.family)
        && reaches(cx, level, &guarded).await.unwrap_or(true)
}

async fn reaches(cx: Context<'_>, level: &Level, guarded: &[Arc<Level>]) -> Result<bool, Refusal> {
    let dealt = Deck::get().groups_in(level.layout());
    for &group in &dealt {
        if cx.services.lobby.is_guarded(group, cx.address)
            || cx.services.store.is_on_attempt(group, cx.now.wall).await?
        {
            return Ok(true);
        }
    }
    for other in guarded {
        if other.known_group().is_some_and(|group| dealt.contains(&group))
            || cx.unless_dismissed(holds(cx, level, other)).await??
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether any part of `level` is in the group of `guarded`. Where there are too many positions or
/// too many such parts to go through, or added axes hide some, the same pieces are evidence enough.
async fn holds(cx: Context<'_>, level: &Level, guarded: &Level) -> Result<bool, Refusal> {
    const MAX_PARTS: usize = 4;
    let (layout, window) = (level.layout(), Window::of_floor(guarded.layout()));
    let inventory = window.inventory(guarded.layout());
    let alike =
        Window::all(layout, window.extent).filter(|part| part.inventory(layout) == inventory);
    let parts: Vec<_> = alike.filter_map(|part| part.cut_out(layout)).take(MAX_PARTS).collect();
    let bound = |layout: &Layout| layout.pieces().filter(|(_, piece)| piece.axis.is_some()).count();
    // A board of the deck's has been looked for already.
    if parts.is_empty() || guarded.known_group().is_some_and(|group| Deck::get().has(group)) {
        return Ok(false);
    } else if parts.len() == MAX_PARTS
        || parts.iter().any(|part| bound(part) > bound(guarded.layout()))
    {
        return Ok(true);
    }
    let analysis = cx.analysis();
    let Some(group) = guarded.group(&analysis).await? else { return Ok(true) };
    for part in parts {
        let is_whole = (part.height(), part.width()) == (layout.height(), layout.width());
        let cut = Level::practice(part.into());
        let part = if is_whole { level } else { &cut };
        if part.group(&analysis).await? == Some(group) {
            return Ok(true);
        }
    }
    Ok(false)
}
