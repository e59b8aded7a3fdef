//! The dailies: two puzzles each day that are the same for everyone, their archive, and `share`.

mod reply;
mod service;
#[cfg(test)]
mod tests;
mod which;

pub use reply::{DailyNews, DailyRefusal, SharedResult, introduce};
pub use service::Dailies;
pub use which::WhichDaily;

use std::sync::Arc;

use super::reply::ModeReply;
use crate::catalog::Level;
use crate::coach::{self, CoachReply};
use crate::formats::Document;
use crate::model::{Daily, Grade, LevelId, LevelKey, LevelKind, RankingId};
use crate::play::{PlayReply, games, levels};
use crate::puzzle::Metric;
use crate::session::{Answer, Call, Context, Refusal};
use crate::store::games::Lookup;

#[cfg(test)]
pub use reply::DailyJson;

/// How many days back a daily is dealt on request, which bounds the rows that requests can add. An older
/// day has a puzzle only if one was dealt already.
const ARCHIVE_DAYS: i64 = 366;

/// Carries out `daily`.
pub async fn play(call: Call<'_>, which: WhichDaily) -> Answer<PlayReply> {
    let level = choose(call.cx, which).await?;
    levels::start(call, level)
}

/// Returns today's daily, or an earlier one as practice.
pub async fn choose(cx: Context<'_>, which: WhichDaily) -> Result<Arc<Level>, Refusal> {
    let daily = which.on(cx.now.day());
    if daily.day == cx.now.day() {
        return Ok(cx.unless_dismissed(cx.services.modes.dailies.deal(daily)).await??);
    }
    Ok(levels::appraised(cx, Level::archived(daily, past(cx, daily).await?)).await)
}

/// Returns a daily as it was ranked on its day.
pub async fn ranked(cx: Context<'_>, daily: Daily) -> Result<Arc<Level>, Refusal> {
    if daily.day == cx.now.day() {
        return choose(cx, WhichDaily::from(daily)).await;
    }
    let level = Level::new(
        LevelId::known(daily.grade.id()),
        LevelKind::Daily(daily),
        past(cx, daily).await?,
    );
    Ok(levels::appraised(cx, level).await)
}

async fn past(cx: Context<'_>, daily: Daily) -> Result<Document, Refusal> {
    let age = cx.now.day().0 - daily.day.0;
    let found = match cx.services.modes.dailies.past(daily).await? {
        _ if age <= 0 => None,
        None if age <= ARCHIVE_DAYS => Some(cx.services.modes.dailies.deal_past(daily).await?),
        stored => stored,
    };
    Ok(found.ok_or(DailyRefusal::NoSuchDay { today: cx.now.day() })?)
}

/// Makes the player's best game of a daily the current one, and reviews it.
pub async fn review(mut call: Call<'_>, daily: Daily) -> Answer<CoachReply> {
    let cx = call.cx;
    // This refuses a day that has no daily.
    choose(cx, daily.into()).await?;
    let best = games::find(call.reborrow(), Lookup::Best(LevelKey::Daily(daily))).await?;
    let mut play = games::restore_for_review(cx, &best.ok_or(DailyRefusal::Unsolved)?).await?;
    let reply = coach::review_game(cx, call.player, &mut play).await?;
    call.begin(play);
    Ok(reply)
}

/// Carries out `share`. Unless it is told `which`, that is the daily that is being played, or else
/// whichever was solved today.
pub async fn share(
    Call { cx, player, activity, .. }: Call<'_>,
    which: Option<WhichDaily>,
) -> Answer<ModeReply> {
    let play = &activity.play;
    let (leaderboard, id, today) = (&cx.services.leaderboard, player.account.id, cx.now.day());
    let candidates: Vec<_> = match which {
        Some(which) => vec![which.on(today)],
        None => play
            .level
            .kind
            .daily()
            .into_iter()
            .chain(Grade::BOTH.map(|grade| grade.on(today)))
            .collect(),
    };
    for daily in candidates {
        let ranking = RankingId { level: LevelKey::Daily(daily), metric: Metric::Moves };
        let table = leaderboard.top(ranking, 1, id).await?;
        if let Some(own) = table.rows.iter().chain(&table.own).find(|row| row.is_viewer) {
            let stats = leaderboard.stats(cx.services.catalog.snapshot(), id, today).await?;
            return Ok(ModeReply::Daily(Box::new(SharedResult {
                level: ranked(cx, daily).await?,
                best: own.entry,
                rank: own.rank,
                players: table.players,
                streak: stats.daily_streak,
            })));
        }
    }
    Err(DailyRefusal::Unsolved.into())
}

/// Returns the daily whose ranking `typed` names. If `typed` is empty and `current` is an archived
/// daily, returns that daily.
pub async fn ranked_level(
    cx: Context<'_>,
    current: &Level,
    typed: &str,
) -> Answer<Option<Arc<Level>>> {
    let which = WhichDaily::named(typed).filter(|_| !cx.services.catalog.snapshot().has_id(typed));
    let daily = match (which, current.kind) {
        (Some(which), _) => which.on(cx.now.day()),
        (None, LevelKind::Archive(daily)) if typed.is_empty() => daily,
        (None, _) => return Ok(None),
    };
    ranked(cx, daily).await.map(Some)
}

/// Returns those of today's dailies that anyone has asked for, on any server.
pub async fn guarded_levels(cx: Context<'_>) -> Answer<Vec<Arc<Level>>> {
    let mut levels = Vec::new();
    for grade in Grade::BOTH {
        levels.extend(
            cx.unless_dismissed(cx.services.modes.dailies.dealt(grade.on(cx.now.day()))).await??,
        );
    }
    Ok(levels)
}
