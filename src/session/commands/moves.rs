//! Moving, taking back and winning.

use std::sync::Arc;
use std::time::Duration;

use super::unknown_command;
use crate::clock;
use crate::formats::notation::{self, NotationError, Typed};
use crate::leaderboard::{Recorded, Win};
use crate::lobby::Notice;
use crate::model::{Best, Unranked};
use crate::puzzle::{Game, Metric};
use crate::session::activity::{Activity, Prize};
use crate::session::play::Play;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, MoveRefusal, Reply, Standing, Victory};
use crate::store::WriteError;
use crate::text;

pub async fn slide(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    line: &str,
) -> Answer {
    let play = &activity.play;
    let reply = match notation::read(&text::fold(line), play.level.layout(), play.focus()) {
        Ok(Typed::Quit) => return Ok(Reply::Bye),
        Ok(Typed::Steps { steps, picked }) if !steps.is_empty() || picked.is_some() => {
            if play.game().is_solved() {
                return Ok(player.reply(cx, play, GameReply::Refused(MoveRefusal::GameOver)));
            }
            player.seat.unwatch();
            activity.add_work(steps.len() as u32);
            let play = &mut activity.play;
            play.heed(&player.fair_play, cx.now);
            match (play.take_steps(&steps, cx.now), picked) {
                (Err(refusal), _) => Some(GameReply::Refused(refusal)),
                (Ok(()), _) if play.game().is_solved() => None,
                (Ok(()), None) => Some(GameReply::Board),
                (Ok(()), Some(piece)) => {
                    play.pick(piece);
                    Some(GameReply::Picked { piece, moved: steps.len() })
                }
            }
        }
        Ok(Typed::Steps { .. }) | Err(NotationError::Word { first: true, .. }) => {
            return Err(unknown_command(line.split_whitespace().next().unwrap_or_default()));
        }
        Err(error) => Some(GameReply::Refused(MoveRefusal::Notation(error))),
    };
    match reply {
        Some(reply) => Ok(player.reply(cx, &activity.play, reply)),
        // Boxed, or every idle connection would carry room for a win.
        None => Ok(Box::pin(win(cx, player, activity)).await),
    }
}

async fn win(cx: Context<'_>, player: &mut Player, activity: &mut Activity) -> Reply {
    let time = activity.play.stop_clock(cx.now);
    let won = |time, standing| GameReply::Won(Box::new(Victory { time, standing }));
    match activity.claim_prize(cx, player) {
        Prize::Result => {
            let ranked = rank(cx, player, &mut activity.play, time).await;
            player.reply(cx, &activity.play, won(time, ranked.unwrap_or_else(Standing::Unranked)))
        }
        Prize::Place(place, time) => {
            let reply = player.reply(cx, &activity.play, won(time, Standing::Raced { place }));
            // The finisher still hears the result.
            activity.return_to_free_play();
            reply
        }
    }
}

async fn rank(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Play,
    time: Duration,
) -> Result<Standing, Unranked> {
    let services = cx.services;
    let key = player.fair_play.verdict(play.attempt(), cx.now.wall)?;
    if !(player.may_enrol(cx) && cx.may_store() && cx.is_allowed_by(&services.throttles.wins)) {
        return Err(Unranked::Throttled);
    }
    let (account, counts) = (player.account.clone(), play.game().counts());
    let win = Win {
        account: account.clone(),
        level: Arc::clone(&play.level),
        key,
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
    if is_durable
        && let Some(metric) = Metric::BOTH.into_iter().find(|&metric| placings[metric].is_record)
        && cx.is_allowed_by(&services.throttles.records)
    {
        let (name, level) = (account.name.clone(), play.level.title());
        services.lobby.broadcast(Notice::Record { name, level, counts, metric }, Some(account.id));
    }
    let guest = (!account.is_named).then_some((account.name, services.guest_days));
    Ok(Standing::Ranked { placings, is_durable, guest })
}

pub fn undo(cx: Context<'_>, player: &Player, activity: &mut Activity, moves: usize) -> Reply {
    let reply = retrace(activity, moves, Game::undo, MoveRefusal::NothingToUndo);
    player.reply(cx, &activity.play, reply.map_or_else(GameReply::Refused, GameReply::Undone))
}

pub fn redo(cx: Context<'_>, player: &Player, activity: &mut Activity, moves: usize) -> Reply {
    let reply = retrace(activity, moves, Game::redo, MoveRefusal::NothingToRedo);
    player.reply(cx, &activity.play, reply.map_or_else(GameReply::Refused, GameReply::Redone))
}

fn retrace(
    activity: &mut Activity,
    moves: usize,
    one: fn(&mut Game) -> bool,
    none: MoveRefusal,
) -> Result<usize, MoveRefusal> {
    let play = &mut activity.play;
    if play.game().is_solved() {
        return Err(MoveRefusal::GameOver);
    }
    let before = play.game().counts().steps;
    let retraced = play.retrace(moves, one);
    activity.add_work(before.abs_diff(activity.play.game().counts().steps));
    if retraced == 0 { Err(none) } else { Ok(retraced) }
}

pub fn restart(cx: Context<'_>, player: &Player, activity: &mut Activity) -> Reply {
    activity.begin(Play::new(Arc::clone(&activity.play.level)));
    player.reply(cx, &activity.play, GameReply::Restarted)
}
