//! Reading the leaderboard.

use std::sync::Arc;

use super::{coach, company, levels};
use crate::catalog::Level;
use crate::formats::{notation, save};
use crate::model::{Account, Cost, Help, LevelKey, RankingId};
use crate::session::play::Play;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Refusal, Reply, Verb, arguments};
use crate::store::StoreError;
use crate::text;

pub async fn top(cx: Context<'_>, player: &Player, play: &Play, typed: &str) -> Answer {
    let (leaderboard, viewer) = (&cx.services.leaderboard, player.account.id);
    let snapshot = cx.services.catalog.snapshot();
    let (subject, metric, page) =
        arguments::top(typed, |word| snapshot.has_id(word)).ok_or(Refusal::Usage(Verb::Top))?;
    // `top 2` and `top all 2` are pages, unless a layout is called that.
    let (head, last) = subject.rsplit_once(' ').unwrap_or(("", &subject));
    let (subject, page) = match last.parse() {
        Ok(page) if snapshot.find(&subject).is_none() => (head, page),
        _ => (&*subject, page),
    };
    let is_word = !snapshot.has_id(subject);
    Ok(match &*text::keyword(subject) {
        "all" | "总榜" | "全部" if is_word => {
            Reply::TopAll(leaderboard.top_all(snapshot, page, viewer).await?)
        }
        "race" | "比赛" if is_word => Reply::TopRace(leaderboard.top_race(page, viewer).await?),
        _ => {
            let (level, key) = ranked_level(cx, play, subject).await?;
            let table = leaderboard.top(RankingId { level: key, metric }, page, viewer).await?;
            Reply::Top { level, metric, table }
        }
    })
}

/// The level that `typed` names, or with no name the one in hand.
async fn ranked_level(
    cx: Context<'_>,
    play: &Play,
    typed: &str,
) -> Result<(Arc<Level>, LevelKey), Refusal> {
    let level = if typed.is_empty() {
        Arc::clone(&play.level)
    } else if levels::is_daily(typed) && !cx.services.catalog.snapshot().has_id(typed) {
        levels::daily(cx).await?
    } else {
        levels::listed(cx, typed)?
    };
    let key = level.key().ok_or(Refusal::NotRanked)?;
    Ok((level, key))
}

pub async fn stats(cx: Context<'_>, player: &Player, typed: Option<&str>) -> Answer {
    let Account { id, name, .. } = match typed {
        Some(typed) => company::find(cx, typed).await?,
        None => player.account.clone(),
    };
    let snapshot = cx.services.catalog.snapshot();
    Ok(Reply::Stats {
        name,
        stats: cx.services.leaderboard.stats(snapshot, id, cx.now.day()).await?,
    })
}

pub async fn replay(
    cx: Context<'_>,
    player: &mut Player,
    play: &Play,
    name: &str,
    layout: &str,
) -> Answer {
    let Account { id, name, .. } = company::find(cx, name).await?;
    let (level, key) = ranked_level(cx, play, layout).await?;
    if !company::may_see(cx, &level) {
        return Err(Refusal::DailyHidden);
    }
    let history = cx.services.store.history(id, key).await?;
    let history = history.ok_or_else(|| Refusal::NoResult(name.clone()))?;
    let game = notation::read_stored(level.layout(), &history)
        .and_then(|path| save::replay(Arc::clone(level.layout()), &path, &[]).ok());
    let path = game.ok_or(StoreError::Malformed("results"))?.path().to_vec();
    let cost = if id == player.account.id {
        Cost::Nothing
    } else {
        coach::note_help(cx, player, None, vec![level.family], Help::WholeSolution).await?
    };
    Ok(player.reply(cx, play, GameReply::Replay { name, level, path, cost }))
}
