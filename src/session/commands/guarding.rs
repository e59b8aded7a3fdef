//! Keeps the solver away from boards that are being played for.
//!
//! A player can set up any practice board, so that is refused help if a guarded start can be
//! reached from it. The server chose every other start, so that is refused only if it is one.

use std::sync::Arc;

use crate::analysis::Unavailable;
use crate::catalog::Level;
use crate::model::{Access, FairPlay, Grade};
use crate::puzzle::Family;
use crate::session::play::Play;
use crate::session::{Context, Refusal};
use crate::solver::Kit;

pub async fn access(cx: Context<'_>, play: &Play) -> Result<Access, Refusal> {
    let access = FairPlay::access(play.attempt(), cx.now.day());
    if access == Access::Nothing {
        return Err(Refusal::HintsOff);
    } else if access != Access::Full || play.has_ended() {
        return Ok(access);
    }
    let guarded = guarded_levels(cx).await?;
    let family = play.level.family;
    if guarded.iter().any(|level| level.family == family)
        || cx.services.lobby.is_raced(family, cx.address)
    {
        Err(Refusal::HintsOff)
    } else if play.level.kind.is_practice()
        && cx.unless_dismissed(reaches(cx, &play.level, guarded)).await??
    {
        Err(Refusal::WithinReach)
    } else {
        Ok(access)
    }
}

pub async fn full_access(cx: Context<'_>, play: &Play) -> Result<(), Refusal> {
    match access(cx, play).await? {
        Access::Full => Ok(()),
        Access::Verdicts(daily) => Err(Refusal::NotUntilTomorrow(daily)),
        Access::Nothing => Err(Refusal::HintsOff),
    }
}

/// Refuses help that would show the way from a guarded level's start, however the board is dressed.
pub async fn check_revealed(
    cx: Context<'_>,
    play: &Play,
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

/// Today's dailies, and the layouts without hints.
async fn guarded_levels(cx: Context<'_>) -> Result<Vec<Arc<Level>>, Refusal> {
    let snapshot = cx.services.catalog.snapshot();
    let mut guarded: Vec<_> =
        snapshot.levels.iter().filter(|level| !level.hints).cloned().collect();
    for grade in Grade::BOTH {
        guarded
            .extend(cx.unless_dismissed(cx.services.dailies.dealt(grade.on(cx.now.day()))).await??);
    }
    Ok(guarded)
}

async fn reaches(
    cx: Context<'_>,
    level: &Level,
    mut guarded: Vec<Arc<Level>>,
) -> Result<bool, Refusal> {
    let (analysis, kit) = (cx.analysis(), Kit::of(level.layout()));
    guarded.retain(|other| Kit::of(other.layout()) == kit);
    if guarded.is_empty() && !kit.is_traditional() {
        return Ok(false);
    }
    // Where there are too many positions to go through, the same pieces are evidence enough.
    let Some(group) = level.group(&analysis).await? else {
        return if guarded.is_empty() { Err(Unavailable::TooHard.into()) } else { Ok(true) };
    };
    for other in guarded {
        if other.group(&analysis).await? == Some(group) {
            return Ok(true);
        }
    }
    Ok(cx.services.lobby.is_guarded(group, cx.address)
        || cx.services.store.is_on_trial(group).await?)
}
