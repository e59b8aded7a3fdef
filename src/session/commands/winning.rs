//! What follows a winning move.

use std::sync::Arc;
use std::time::Duration;

use super::tour::Tour;
use super::{contests, tour, trials};
use crate::clock;
use crate::formats::notation;
use crate::leaderboard::{Placing, Recorded, Win};
use crate::lobby::Notice;
use crate::model::{Best, LevelKind, Message, MessageContent, Timing, Unranked};
use crate::puzzle::{Counts, Metric};
use crate::session::activity::{Activity, Prize};
use crate::session::play::Playthrough;
use crate::session::player::Player;
use crate::session::{Context, GameReply, Reply, Standing, Victory};
use crate::store::intents::Post;
use crate::store::{Quota, WriteError};
use crate::text::Plain;

pub async fn win(cx: Context<'_>, player: &mut Player, activity: &mut Activity) -> Reply {
    let time = activity.play.stop_clock(cx.now);
    let won = |time, standing| {
        GameReply::Won(Box::new(Victory {
            time,
            standing,
            tally: None,
            contest: None,
            beaten: Counts::default(),
        }))
    };
    match activity.claim_prize(cx, player) {
        Prize::Result => {
            let victory = judge(cx, player, &mut activity.play, time).await;
            player.reply(cx, &activity.play, GameReply::Won(Box::new(victory)))
        }
        Prize::Place(race, count) => {
            let finish = cx.services.lobby.finish_race(&race, count).await;
            let time = finish.map_or(race.limit, |finish| finish.time);
            let reply = player.reply(cx, &activity.play, won(time, Standing::Raced(finish)));
            // The finisher still hears the result.
            activity.leave_race();
            reply
        }
        Prize::Attempt(attempt) => {
            let time = cx.now.wall.since(attempt.dealt_at);
            let settled = trials::settle(cx, player, *attempt, trials::Ending::Won).await;
            player.reply(cx, &activity.play, won(time, Standing::Tried(settled)))
        }
        Prize::NextBoard(solved) => {
            let mut next = activity.play.seen(&player.fair_play, cx.now).into();
            activity.annotate(&mut next, cx);
            player.reply(cx, &solved, won(time, Standing::Sprinted { next }))
        }
    }
}

/// A game that was played for its result.
async fn judge(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    time: Duration,
) -> Victory {
    let begun = play.begun().unwrap_or_default();
    let standing = rank(cx, player, play, time).await.unwrap_or_else(Standing::Unranked);
    let beaten = offer_best_known(cx, player, play, &standing);
    let Some(key) = play.level.key().filter(|_| play.level.kind == LevelKind::Listed) else {
        return Victory { time, standing, tally: None, contest: None, beaten };
    };
    if !matches!(standing, Standing::Ranked { is_durable: true, .. })
        && !player.passed.contains(&key)
    {
        player.passed.push(key);
    }
    let entered = match standing {
        Standing::Ranked { .. } => contests::entered(cx, player, key, begun).await,
        _ => None,
    };
    let tally = match &entered {
        Some((contest, win)) if win.timing == Timing::Within => {
            Tour::of_contest(cx, player, contest).await.map(|tour| tour.tally(false))
        }
        _ => tour::tally(cx, player, &play.level).await,
    };
    Victory { time, standing, tally: tally.ok(), contest: entered.map(|(_, win)| win), beaten }
}

/// Where the optimum is unknown, any shorter way becomes the mark. Gives the marks that the player has
/// beaten unaided.
fn offer_best_known(
    cx: Context<'_>,
    player: &Player,
    play: &Playthrough,
    standing: &Standing,
) -> Counts<Option<u32>> {
    let (services, level, counts) = (cx.services, &play.level, play.game().counts());
    let beaten = services.catalog.offer(level, play.game().path());
    let first = Metric::BOTH.into_iter().find_map(|metric| Some((metric, beaten[metric]?)));
    if let (Some((metric, before)), Standing::Ranked { .. }) = (first, standing)
        && cx.is_allowed_by(&services.rate_limits.records)
    {
        let (name, level) = (player.account.name.clone(), level.title());
        let notice = Notice::BestKnown { name, level, metric, length: counts[metric], before };
        services.lobby.broadcast(notice, Some(player.account.id));
    }
    if player.fair_play.is_assisted(play.facts(), cx.now.wall) { Counts::default() } else { beaten }
}

async fn rank(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    time: Duration,
) -> Result<Standing, Unranked> {
    let services = cx.services;
    let key = player.fair_play.verdict(play.facts(), cx.now.wall)?;
    if !(player.may_enrol(cx) && cx.may_store() && cx.is_allowed_by(&services.rate_limits.wins)) {
        return Err(Unranked::Throttled);
    }
    let (account, counts) = (player.account.clone(), play.game().counts());
    let win = Win {
        account: account.clone(),
        level: Arc::clone(&play.level),
        key,
        begun: play.begun().unwrap_or_default(),
        best: Best { counts, millis: clock::millis(time), at: cx.now.wall },
        history: notation::write_stored(play.level.layout(), play.game().path()),
    };
    let bytes = win.history.len();
    let (placings, is_durable) = match services.leaderboard.record(win).await {
        Ok(Recorded::Durably(placings)) => (placings, true),
        Ok(Recorded::NotYet(placings)) => (placings, false),
        Ok(Recorded::Assisted(fair_play)) => {
            player.fair_play.merge(&fair_play, cx.now.wall);
            play.mark_assisted();
            return Err(Unranked::Assisted);
        }
        Ok(Recorded::Never(WriteError::Full)) => return Err(Unranked::QueueFull),
        Ok(Recorded::Never(_)) | Err(_) => return Err(Unranked::Rejected),
    };
    services.metrics.wins.inc();
    for _ in Metric::BOTH.into_iter().filter(|&metric| placings[metric].is_personal_best) {
        cx.note_new_row(bytes);
    }
    if is_durable {
        announce(cx, player, play, placings);
    }
    let guest = (!account.is_named).then_some((account.name, services.guest_days));
    Ok(Standing::Ranked { placings, is_durable, guest })
}

/// Tells everyone of a new record, and leaves word for its last holder if they are away.
fn announce(cx: Context<'_>, player: &Player, play: &Playthrough, placings: Counts<Placing>) {
    let (services, account, counts) = (cx.services, &player.account, play.counts());
    let Some(metric) = Metric::BOTH.into_iter().find(|&metric| placings[metric].is_record) else {
        return;
    };
    if !cx.is_allowed_by(&services.rate_limits.records) {
        return;
    }
    let (name, level) = (account.name.clone(), play.level.title());
    services.lobby.broadcast(Notice::Record { name, level, counts, metric }, Some(account.id));
    let mut beaten: Vec<_> = Metric::BOTH
        .into_iter()
        .filter_map(|metric| Some((placings[metric].beaten?, metric)))
        .collect();
    beaten.dedup_by_key(|&mut (holder, _)| holder);
    for (holder, metric) in
        beaten.into_iter().filter(|&(holder, _)| !services.lobby.is_here(holder))
    {
        let content = MessageContent::RecordLost {
            layout: Plain::from(play.level.id.to_string()),
            counts,
            metric,
        };
        cx.note_new_row(0);
        let _ = services.store.submit_lazily(
            Quota::Server,
            Post(Message::new(holder, account.clone(), content, cx.now.wall)),
        );
    }
}
