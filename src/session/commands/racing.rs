//! A player's side of a race.

use std::sync::Arc;
use std::time::Duration;

use super::{Call, trials};
use crate::lobby::{Notice, Race, Rematch};
use crate::model::RaceError;
use crate::session::activity::{Activity, Last};
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Refusal, Reply};
use crate::solver::{Deck, Length};

/// With a `pace`, the race is against the solver and starts at once.
pub async fn open(call: Call<'_>, (length, pace): (Length, Option<Duration>)) -> Answer {
    let race = host(call.cx, call.player, call.activity, length, None).await?;
    if let Some(pace) = pace {
        return go(call, pace).await;
    }
    let Call { cx, player, .. } = call;
    let is_announced = player.may_speak(cx).is_ok();
    if is_announced {
        cx.services.lobby.broadcast(invitation(&race, player, false), Some(player.account.id));
    }
    Ok(Reply::RaceOpened { race: race.summary(), host: player.account.name.clone(), is_announced })
}

async fn host(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    length: Length,
    rematch: Option<Rematch>,
) -> Result<Arc<Race>, Refusal> {
    let board = trials::unplayed(Deck::get().deal(length, &mut rand::rng()));
    let race = cx
        .services
        .lobby
        .open_race(board, player.account.clone(), &player.presence, rematch)
        .await??;
    activity.enter_race(Arc::clone(&race));
    Ok(race)
}

fn invitation(race: &Race, host: &Player, is_rematch: bool) -> Notice {
    Notice::RaceOpened {
        race: race.id,
        host: host.account.clone(),
        moves: race.optimum,
        is_rematch,
    }
}

/// The first to ask opens it, and the others join.
pub async fn rematch(call: Call<'_>) -> Answer {
    let last = match call.activity.last().ok_or(Refusal::NothingToRepeat)? {
        Last::Race { race, .. } => Arc::clone(race),
        Last::Challenge(rival) => {
            let rival = rival.clone();
            return trials::challenge_account(call, rival).await;
        }
    };
    let length = Length::nearest(last.optimum);
    if let Some(pace) = last.summary().pace {
        return open(call, (length, Some(pace))).await;
    }
    let Call { cx, player, activity, .. } = call;
    let lobby = &cx.services.lobby;
    let mut rivals = last.people();
    rivals.retain(|&rival| rival != player.account.id && lobby.is_here(rival));
    let rematch = Rematch { of: last.id, awaited: rivals.clone() };
    let race = host(cx, player, activity, length, Some(rematch)).await?;
    if race.people().first() != Some(&player.account.id) {
        return Ok(Reply::Joined(race.summary()));
    }
    let is_announced = player.may_speak(cx).is_ok();
    for rival in rivals.iter().filter(|_| is_announced) {
        lobby.tell(*rival, invitation(&race, player, true));
    }
    Ok(Reply::RaceOpened { race: race.summary(), host: player.account.name.clone(), is_announced })
}

pub async fn join(Call { cx, player, activity, .. }: Call<'_>, racer: Option<&str>) -> Answer {
    let race =
        cx.services.lobby.join_race(racer, player.account.clone(), &player.presence).await??;
    let summary = race.summary();
    activity.enter_race(race);
    Ok(Reply::Joined(summary))
}

pub async fn go(Call { cx, player, activity, .. }: Call<'_>, pace: Duration) -> Answer {
    let race = activity.race().ok_or(RaceError::NotRacing)?;
    cx.services.lobby.start_race(race, player.account.id, pace).await??;
    Ok(Reply::Going(race.summary()))
}

pub fn give_up(cx: Context<'_>, player: &Player, activity: &mut Activity) -> Answer {
    let race = activity.race().ok_or(RaceError::NotRacing)?;
    cx.services.lobby.leave_race(race, activity.race_count(player), &player.presence, None);
    activity.leave_race();
    Ok(player.reply(cx, &activity.play, GameReply::LeftRace))
}
