//! Choosing what to play.

use std::sync::Arc;

use crate::analysis::{Source, Unavailable};
use crate::catalog::Level;
use crate::formats::{Document, code};
use crate::puzzle::Layout;
use crate::session::play::Play;
use crate::session::player::Player;
use crate::session::{Context, LevelRow, Refusal};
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
    match listed(cx, typed) {
        Err(_) if is_daily(typed) => daily(cx).await,
        Err(_) if code::is_code(&folded) && folded.len() >= SHORTEST_CODE => {
            let layout =
                code::read(&folded).map_err(|fault| Refusal::BadLayout { fault, place: None })?;
            practice(cx, layout.into()).await
        }
        listed => listed,
    }
}

/// The easiest layout that the player has not solved, counting a game just won with help.
pub async fn next(cx: Context<'_>, player: &mut Player, play: &Play) -> Chosen {
    if let Some(key) =
        play.level.key().filter(|key| play.game().is_solved() && !player.passed.contains(key))
    {
        player.passed.push(key);
    }
    let is_solved = |row: &LevelRow| {
        row.best.is_some() || row.level.key().is_some_and(|key| player.passed.contains(&key))
    };
    let row = rows(cx, player).await?.into_iter().find(|row| !is_solved(row));
    Ok(row.ok_or(Refusal::AllSolved)?.level)
}

pub async fn random(cx: Context<'_>, length: Length) -> Chosen {
    practice(cx, deal(cx, length).await?.into()).await
}

pub(super) async fn deal(cx: Context<'_>, length: Length) -> Result<Layout, Refusal> {
    Ok(cx.unless_dismissed(cx.analysis().deal(length, Source::Player)).await??)
}

pub async fn daily(cx: Context<'_>) -> Chosen {
    Ok(cx.unless_dismissed(cx.services.dailies.deal(cx.now.day())).await??)
}

/// An unranked level, unless there is nothing in it to play.
pub(super) async fn practice(cx: Context<'_>, document: Document) -> Chosen {
    if document.layout.start().is_solved(&document.layout) {
        return Err(Refusal::StartsSolved);
    }
    let level = appraised(cx, Level::practice(document)).await;
    if level.optimum.is_unsolvable() { Err(Unavailable::Unsolvable.into()) } else { Ok(level) }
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

pub(super) fn is_daily(typed: &str) -> bool {
    ["daily", "每日", "每日一题"].contains(&&*text::keyword(typed))
}
