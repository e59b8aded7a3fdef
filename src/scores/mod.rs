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
use crate::coach::insight::Insight;
use crate::formats::save;
use crate::leaderboard::Histogram;
use crate::model::{Account, Help, League, LevelKey, Measure, MoveTimes, RankingId};
use crate::modes::{self, ModeStats};
use crate::play::levels::{self, Named};
use crate::puzzle::Metric;
use crate::session::arguments::{choice, given};
use crate::session::{Answer, Call, Context, Refusal};
use crate::store::StoreError;
use crate::store::games::Lookup;

#[cfg(test)]
pub use json::ScoresJson;

/// The words that ask for times.
pub const TIME_WORDS: &[&str] = &["time", "用时", "时间", "速度"];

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

pub async fn stats(call: Call<'_>, typed: Option<&str>) -> Answer<ScoresReply> {
    let mut reply = profile(call.cx, (&call.player.account, call.player.league), typed).await?;
    if let ScoresReply::Stats(profile) = &mut reply
        && profile.id == call.player.account.id
    {
        profile.insight = Insight::of(call).await;
    }
    Ok(reply)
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
    let stats = leaderboard
        .stats(cx.services.catalog.snapshot(), id, Context { player: id, ..cx }.scope())
        .await?;
    let modes = ModeStats::of(cx, id, viewer, own.1).await?;
    Ok(ScoresReply::Stats(Box::new(Profile { id, name, stats, modes, insight: None })))
}

/// Carries out `replay`, for a player's best game by moves or else for their fastest.
pub async fn replay(
    Call { cx, player, activity, .. }: Call<'_>,
    (name, layout): (&str, &str),
) -> Answer<ScoresReply> {
    let play = &activity.play;
    let Account { id, name, .. } = cx.find_player(name).await?;
    let (head, last) = layout.rsplit_once(' ').unwrap_or(("", layout));
    let is_live = choice(last, &[((), TIME_WORDS)]).is_some()
        && !matches!(levels::named(cx, layout), Ok(Some(_)));
    let (layout, measure) =
        if is_live { (head.trim(), Measure::Time) } else { (layout, Measure::Moves) };
    let (level, key) = ranked_level(cx, &play.level, layout).await?;
    modes::may_show(cx, &level)?;
    let best = cx.services.store.game(id, Lookup::Best(RankingId { level: key, measure })).await?;
    let missing = if is_live { ScoresRefusal::NoTime } else { ScoresRefusal::NoResult };
    let best = best.ok_or_else(|| missing(name.clone()))?;
    let game = save::replay_stored(level.layout(), &best.history, "")
        .ok_or(StoreError::Malformed("games"))?;
    let times = best.times.and_then(|times| MoveTimes::parse(&times, game.counts().moves));
    let (path, times) = (game.path().to_vec(), times.map(|times| times.since_first()));
    let cost = if id == player.account.id {
        cost::free(cx)?
    } else {
        cost::note_help(cx, player, None, vec![level.family], Help::WholeSolution).await?
    };
    Ok(ScoresReply::Replay(
        player.view(cx, play),
        Box::new(Replay { name, level, path, times, is_live, cost }),
    ))
}

/// Parses a player's name and a layout, which may be empty.
pub fn parse_replay(rest: &str) -> Option<(&str, &str)> {
    let rest = given(rest)?;
    let (name, layout) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((name, layout.trim()))
}

/// Returns the distribution of the results on `level`.
pub async fn histogram(cx: Context<'_>, level: &Level, metric: Metric) -> Answer<Histogram> {
    let ranking =
        RankingId { level: level.key().ok_or(ScoresRefusal::NotRanked)?, measure: metric.into() };
    Ok(cx.services.leaderboard.histogram(ranking, level.optimum.counts()[metric]).await?)
}
