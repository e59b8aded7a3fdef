//! The tables of results on layouts, a player's statistics, and replays of their best games.

mod json;
mod reply;
mod sentences;
#[cfg(test)]
mod tests;

pub use reply::{Profile, Replay, ScoresRefusal, ScoresReply};

use std::sync::Arc;

use crate::catalog::Level;
use crate::coach::cost;
use crate::formats::save;
use crate::leaderboard::Histogram;
use crate::model::{Account, Help, League, LevelKey, PlayerId, RankingId};
use crate::modes::{self, ModeStats};
use crate::play::levels::{self, Named};
use crate::puzzle::{Game, Metric};
use crate::session::arguments::given;
use crate::session::{Answer, Call, Context, Refusal};
use crate::store::StoreError;

#[cfg(test)]
pub use json::ScoresJson;

/// Returns the level that `typed` names, or `current` if it is empty. Refuses a level with no ranking.
pub async fn ranked_level(
    cx: Context<'_>,
    current: &Arc<Level>,
    typed: &str,
) -> Result<(Arc<Level>, LevelKey), Refusal> {
    let level = match modes::ranked_level(cx, current, typed).await? {
        Some(level) => level,
        None if typed.is_empty() => Arc::clone(current),
        None => match levels::named(cx, typed)? {
            Some(Named::Level(level)) => level,
            _ => return Err(levels::missing(cx, typed)),
        },
    };
    let key = level.key().ok_or(ScoresRefusal::NotRanked)?;
    Ok((level, key))
}

pub async fn stats(Call { cx, player, .. }: Call<'_>, typed: Option<&str>) -> Answer<ScoresReply> {
    profile(cx, (&player.account, player.league), typed).await
}

/// Returns the statistics of the player called `typed`, or by default of the asker, who is `own`.
pub async fn profile(
    cx: Context<'_>,
    own: (&Account, League),
    typed: Option<&str>,
) -> Answer<ScoresReply> {
    let Account { id, name, .. } = match typed {
        Some(typed) => cx.find_player(typed).await?,
        None => own.0.clone(),
    };
    let (leaderboard, viewer) = (&cx.services.leaderboard, own.0.id);
    let stats = leaderboard.stats(cx.services.catalog.snapshot(), id, cx.now.day()).await?;
    let modes = ModeStats::of(cx, id, viewer, own.1).await?;
    Ok(ScoresReply::Stats(Box::new(Profile { id, name, stats, modes })))
}

/// Returns a player's best game on `level` by moves, if they have one.
async fn recorded_game(
    cx: Context<'_>,
    player: PlayerId,
    level: &Level,
    key: LevelKey,
) -> Result<Option<Game>, Refusal> {
    let ranking = RankingId { level: key, metric: Metric::Moves };
    let Some(history) = cx.services.store.history(player, ranking).await? else { return Ok(None) };
    let game = save::replay_stored(level.layout(), &history, "");
    Ok(Some(game.ok_or(StoreError::Malformed("results"))?))
}

pub async fn replay(
    Call { cx, player, activity, .. }: Call<'_>,
    (name, layout): (&str, &str),
) -> Answer<ScoresReply> {
    let play = &activity.play;
    let Account { id, name, .. } = cx.find_player(name).await?;
    let (level, key) = ranked_level(cx, &play.level, layout).await?;
    modes::may_show(cx, &level)?;
    let game = recorded_game(cx, id, &level, key).await?;
    let path = game.ok_or_else(|| ScoresRefusal::NoResult(name.clone()))?.path().to_vec();
    let cost = if id == player.account.id {
        cost::free(cx)?
    } else {
        cost::note_help(cx, player, None, vec![level.family], Help::WholeSolution).await?
    };
    Ok(ScoresReply::Replay(player.view(cx, play), Box::new(Replay { name, level, path, cost })))
}

/// Parses a player's name and a layout, which may be empty.
pub fn parse_replay(rest: &str) -> Option<(&str, &str)> {
    let rest = given(rest)?;
    let (name, layout) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((name, layout.trim()))
}

/// Returns the distribution of the results on `level`.
pub async fn histogram(cx: Context<'_>, level: &Level, metric: Metric) -> Answer<Histogram> {
    let ranking = RankingId { level: level.key().ok_or(ScoresRefusal::NotRanked)?, metric };
    Ok(cx.services.leaderboard.histogram(ranking, level.optimum.counts()[metric]).await?)
}
