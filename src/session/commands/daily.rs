//! The dailies: today's, the archive, and telling others of one.

use std::sync::Arc;

use super::{Call, coach, levels, scores};
use crate::catalog::Level;
use crate::formats::Document;
use crate::model::{Daily, Grade, LevelId, LevelKey, LevelKind, RankingId};
use crate::puzzle::Metric;
use crate::session::activity::Activity;
use crate::session::arguments::WhichDaily;
use crate::session::play::Playthrough;
use crate::session::player::Player;
use crate::session::{Answer, Context, Refusal, Reply, SharedResult};

/// Further back, only days that were played have a puzzle. This bounds the rows that asking makes.
const ARCHIVE_DAYS: i64 = 366;

pub async fn play(call: Call<'_>, which: WhichDaily) -> Answer {
    let level = choose(call.cx, which).await?;
    levels::start(call, level)
}

/// Returns today's daily, or an earlier one as practice.
pub async fn choose(cx: Context<'_>, which: WhichDaily) -> Result<Arc<Level>, Refusal> {
    let daily = which.on(cx.now.day());
    if daily.day == cx.now.day() {
        return Ok(cx.unless_dismissed(cx.services.dailies.deal(daily)).await??);
    }
    Ok(levels::appraised(cx, Level::archived(daily, past(cx, daily).await?)).await)
}

/// As it was ranked on its day.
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
    let found = match cx.services.dailies.past(daily).await? {
        _ if age <= 0 => None,
        None if age <= ARCHIVE_DAYS => Some(cx.services.dailies.deal_past(daily).await?),
        stored => stored,
    };
    found.ok_or(Refusal::NoSuchDaily { today: cx.now.day() })
}

/// Puts the player's best game of a daily in hand, and reviews it.
pub async fn review(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    daily: Daily,
) -> Answer {
    let level = choose(cx, daily.into()).await?;
    let game = scores::recorded_game(cx, player.account.id, &level, LevelKey::Daily(daily)).await?;
    let mut play = Playthrough::resumed(game.ok_or(Refusal::DailyUnsolved)?, level);
    if daily.day < cx.now.day() {
        play.end();
    }
    let reply = coach::review_game(cx, player, &mut play).await?;
    activity.begin(play);
    Ok(reply)
}

/// Of the daily in hand, or else of whichever the player has solved today.
pub async fn share(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    let play = &activity.play;
    let (leaderboard, id, today) = (&cx.services.leaderboard, player.account.id, cx.now.day());
    for daily in play.level.kind.daily().into_iter().chain(Grade::BOTH.map(|grade| grade.on(today)))
    {
        let ranking = RankingId { level: LevelKey::Daily(daily), metric: Metric::Moves };
        let table = leaderboard.top(ranking, 1, id).await?;
        if let Some(own) = table.rows.iter().chain(&table.own).find(|row| row.is_viewer) {
            let stats = leaderboard.stats(cx.services.catalog.snapshot(), id, today).await?;
            return Ok(Reply::Shared(Box::new(SharedResult {
                level: ranked(cx, daily).await?,
                best: own.entry,
                rank: own.rank,
                players: table.players,
                streak: stats.daily_streak,
            })));
        }
    }
    Err(Refusal::DailyUnsolved)
}
