//! What follows a winning move in free play.

use std::time::Duration;

use super::course::CourseProgress;
use super::reply::{GameReply, PlayReply, Standing, Victory};
use crate::catalog::Level;
use crate::clock;
use crate::leaderboard::{Placing, Recorded, Win};
use crate::model::{Best, League, LevelKind, Message, MessageContent, Unranked};
use crate::modes;
use crate::presence::Notice;
use crate::puzzle::{Counts, Metric};
use crate::session::{Activity, Call, Context, Limit, Player, Playthrough};
use crate::store::intents::{Post, RecordWin};
use crate::store::{Quota, WriteError};
use crate::text::Plain;
use crate::throttle::Exhausted;

/// Records the current game, which has just been won in `time`, if fair play allows it.
pub async fn win(call: Call<'_>, time: Duration) -> PlayReply {
    let victory = judge(call.cx, call.player, call.activity, time).await;
    PlayReply::Game(call.view(), GameReply::Won(Box::new(victory)))
}

async fn judge(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    time: Duration,
) -> Victory {
    let timing = activity.play.timing(&cx.services.fair_play, cx.now);
    let standing =
        rank(cx, player, activity, time, timing).await.unwrap_or_else(Standing::Unranked);
    if let Standing::Unranked(_) = standing {
        modes::note_unranked_win(cx, player, &activity.play.level).await;
    }
    let (play, begun) = (&activity.play, activity.play.begun().unwrap_or_default());
    let beaten = offer_best_known(cx, player, play, &standing);
    let Some(key) = play.level.key().filter(|_| play.level.kind == LevelKind::Listed) else {
        return Victory { time, timing, standing, progress: None, note: None, beaten };
    };
    if !matches!(standing, Standing::Ranked { is_durable: true, .. }) {
        player.solved_unranked.insert(key);
    }
    let entered = match standing {
        Standing::Ranked { .. } => modes::note_on_win(cx, player, key, begun).await,
        Standing::Unranked(_) => None,
    };
    let (note, progress) = entered.unzip();
    let progress = match progress.flatten() {
        None => CourseProgress::around(cx, player, &play.level).await.ok(),
        of_mode => of_mode,
    };
    Victory { time, timing, standing, progress, note, beaten }
}

/// Offers the game's solution as the best known, for a level whose optimum is unknown. Returns the
/// lengths that it beat, unless the game was assisted.
fn offer_best_known(
    cx: Context<'_>,
    player: &Player,
    play: &Playthrough,
    standing: &Standing,
) -> Counts<Option<u32>> {
    let (services, level, counts) = (cx.services, &play.level, play.game().counts());
    let beaten = services.catalog.offer(level, play.game().path());
    let first = Metric::BOTH.into_iter().find_map(|metric| Some((metric, beaten[metric]?)));
    if let (Some((metric, before)), Standing::Ranked { is_program: false, .. }) = (first, standing)
        && is_public(cx, level)
        && cx.try_spend(&services.rate_limits.records)
    {
        let (name, level) = (player.account.name.clone(), level.title());
        let notice = Notice::BestKnown { name, level, metric, length: counts[metric], before };
        services.presence.broadcast(notice, Some(player.account.id));
    }
    if player.fair_play.is_assisted(play.facts(), cx.now.wall) { Counts::default() } else { beaten }
}

/// Records the win on the leaderboard and returns its standing, or why it is not ranked.
async fn rank(
    cx: Context<'_>,
    player: &mut Player,
    Activity { play, recorder, .. }: &mut Activity,
    time: Duration,
    timing: Option<Duration>,
) -> Result<Standing, Unranked> {
    let services = cx.services;
    player.fair_play.verdict(play.facts(), cx.now)?;
    admit(cx, player, play).map_err(Unranked::RateLimited)?;
    let (account, counts) = (player.account.clone(), play.counts());
    let is_too_fast = play.is_too_fast(&services.fair_play, cx.now);
    let is_program = is_too_fast || player.league == League::Programs;
    let row = recorder.row_of(play, cx.now);
    row.charge_to(&cx.allowance());
    let intent = RecordWin {
        account: account.clone(),
        family: play.level.family,
        best: Best {
            counts,
            millis: clock::millis(timing.unwrap_or(time)),
            at: cx.now.wall,
            is_timed: timing.is_some(),
            is_program,
        },

        is_too_fast,
        game: row.game,
    };
    let win = Win { intent, allowance: cx.allowance(), scope: cx.scope() };
    let (placings, times, is_durable) = match services.leaderboard.record(win).await {
        Ok(Recorded::Durably(placings, times)) => (placings, times, true),
        Ok(Recorded::NotYet(placings, times)) => (placings, times, false),
        Ok(Recorded::Repeated) => return Err(Unranked::Practice),
        Ok(Recorded::Assisted(fair_play)) => {
            player.fair_play.merge(&fair_play, cx.now.wall);
            play.mark_assisted();
            return Err(Unranked::Assisted);
        }
        Ok(Recorded::Never(WriteError::Full)) => return Err(Unranked::QueueFull),
        Ok(Recorded::Never(_)) | Err(_) => return Err(Unranked::Rejected),
    };
    services.metrics.wins.inc();
    let is_faster =
        timing.is_some_and(|time| times.own.is_none_or(|own| clock::millis(time) < own));
    let improves =
        is_faster || Metric::BOTH.iter().any(|&metric| placings[metric].is_personal_best);
    // Without room to store it, any win is counted, or nothing would bound what the address adds.
    if let Some(payer) = cx.payer().filter(|_| improves || !cx.allowance().has_room()) {
        services.rate_limits.wins.spend(payer, 1, cx.now.steady);
    }
    if is_durable && is_public(cx, &play.level) {
        let time = timing.map(clock::millis).filter(|_| !is_program);
        let time =
            time.filter(|time| times.record.as_ref().is_some_and(|(record, _)| time < record));
        announce(cx, player, play, placings, time);
    }
    let guest = (!account.is_named).then_some((account.name, services.guest_days));
    Ok(Standing::Ranked { placings, times, is_program, is_too_fast, is_durable, guest })
}

/// Checks that the player and their address have room for the win. It is charged later, if it improves a result.
fn admit(cx: Context<'_>, player: &mut Player, play: &Playthrough) -> Result<(), Exhausted> {
    /// A game of up to this many steps is small, and is ranked even if others at the address have used up its storage.
    const ORDINARY_STEPS: u32 = 500;
    if !player.try_register(cx) {
        return Err(Exhausted::Address);
    }
    match cx.allowance().check() {
        Err(Exhausted::Address) if play.game().counts().steps <= ORDINARY_STEPS => {}
        room => room.inspect_err(|_| cx.note_limit(Limit::Storage))?,
    }
    let Some(payer) = cx.payer() else { return Ok(()) };
    cx.services
        .rate_limits
        .wins
        .check(payer, cx.now.steady)
        .inspect_err(|_| cx.note_limit(Limit::Wins))
}

/// Returns whether everyone may be told of the player's win on `level`.
fn is_public(cx: Context<'_>, level: &Level) -> bool {
    !cx.clubs().is_hidden(cx.player) && !modes::is_for_a_club(cx, level)
}

/// Announces a broken record to everyone, and leaves a message for its previous holder if they are offline. `time` is
/// given if it beats the fastest, which is announced only if no count was beaten too.
fn announce(
    cx: Context<'_>,
    player: &Player,
    play: &Playthrough,
    placings: Counts<Placing>,
    time: Option<i64>,
) {
    let (services, account, counts) = (cx.services, &player.account, play.counts());
    let metric = Metric::BOTH.into_iter().find(|&metric| placings[metric].breaks_record);
    if (metric.is_none() && time.is_none()) || !cx.try_spend(&services.rate_limits.records) {
        return;
    }
    let (name, level) = (account.name.clone(), play.level.title());
    let Some(metric) = metric else {
        let notice = Notice::TimeRecord { name, level, millis: time.unwrap_or_default() };
        return services.presence.broadcast(notice, Some(account.id));
    };
    services.presence.broadcast(Notice::Record { name, level, counts, metric }, Some(account.id));
    let mut beaten: Vec<_> = Metric::BOTH
        .into_iter()
        .filter_map(|metric| Some((placings[metric].beaten?, metric)))
        .collect();
    beaten.dedup_by_key(|&mut (holder, _)| holder);
    for (holder, metric) in
        beaten.into_iter().filter(|&(holder, _)| !services.presence.is_online(holder))
    {
        let content = MessageContent::RecordLost {
            layout: Plain::from(play.level.id.to_string()),
            counts,
            metric,
        };

        let _ = services.store.submit_lazily(
            Quota::Server,
            cx.charged(Post {
                message: Message::new(holder, account.clone(), content, cx.now.wall),
                is_recipient_online: false,
            }),
        );
    }
}
