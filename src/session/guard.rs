//! Whether a board is guarded, which means that the solver must not help with it because someone is
//! playing for it.
//!
//! The server chose the start of every board but a practice one, so such a board is guarded only if it is
//! a guarded start. A player can set up any practice board, so that is also guarded if a guarded start can
//! be reached from it.

use std::sync::Arc;

use super::refusal::Refusal;
use super::services::Context;
use crate::catalog::Level;
use crate::modes;
use crate::puzzle::{Layout, Window};
use crate::solver::Deck;

/// Why a board is guarded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guarded {
    /// The board is the start of a guarded level, whose optimum is public.
    Level,
    /// A mode has dealt the board to someone who is still playing.
    Dealt,
    /// The board is a practice board from which a guarded start can be reached.
    WithinReach,
}

/// Returns why `level` is guarded, if it is.
pub async fn check(cx: Context<'_>, level: &Level) -> Result<Option<Guarded>, Refusal> {
    let guarded = guarded_levels(cx).await?;
    Ok(if guarded.iter().any(|other| other.family == level.family) {
        Some(Guarded::Level)
    } else if modes::has_dealt_start(cx, level.family) {
        Some(Guarded::Dealt)
    } else if level.kind.is_practice() && reaches_at_any_scale(cx, level, &guarded).await? {
        Some(Guarded::WithinReach)
    } else {
        None
    })
}

/// Returns the layouts whose files turn hints off, and the levels that modes guard.
pub async fn guarded_levels(cx: Context<'_>) -> Result<Vec<Arc<Level>>, Refusal> {
    let mut guarded = cx.services.catalog.snapshot().guarded.clone();
    guarded.extend(modes::guarded_levels(cx).await?);
    Ok(guarded)
}

/// Returns whether `level` [`reaches`] a guarded board, or is an enlargement of a board that does.
async fn reaches_at_any_scale(
    cx: Context<'_>,
    level: &Level,
    guarded: &[Arc<Level>],
) -> Result<bool, Refusal> {
    for smaller in level.layout().reductions(level.layout().start()) {
        if reaches(cx, &Level::practice(smaller.into()), guarded).await? {
            return Ok(true);
        }
    }
    reaches(cx, level, guarded).await
}

/// Returns whether a `guarded` level's start, or a dealt board in play, can be reached from `level`.
async fn reaches(cx: Context<'_>, level: &Level, guarded: &[Arc<Level>]) -> Result<bool, Refusal> {
    let dealt = Deck::get().groups_in(level.layout());
    for &group in &dealt {
        if modes::has_dealt_in(cx, group).await? {
            return Ok(true);
        }
    }
    for other in guarded {
        if other.known_group().is_some_and(|group| dealt.contains(&group))
            || cx.unless_dismissed(contains_group_of(cx, level, other)).await??
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns whether any part of `level` is in the group of `guarded`. Having the same pieces counts as a
/// match if there are too many positions or parts to check, or if added axes hide some positions.
async fn contains_group_of(
    cx: Context<'_>,
    level: &Level,
    guarded: &Level,
) -> Result<bool, Refusal> {
    const MAX_PARTS: usize = 4;
    let (layout, window) = (level.layout(), Window::of_floor(guarded.layout()));
    let inventory = window.inventory(guarded.layout());
    let alike =
        Window::all(layout, window.extent).filter(|part| part.inventory(layout) == inventory);
    let parts: Vec<_> = alike.filter_map(|part| part.cut_out(layout)).take(MAX_PARTS).collect();
    let bound = |layout: &Layout| layout.pieces().filter(|(_, piece)| piece.axis.is_some()).count();
    // `reaches` has already checked the groups that are in the deck.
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
