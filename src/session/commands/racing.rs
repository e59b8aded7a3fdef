//! A player's side of a race.

use std::sync::Arc;
use std::time::Duration;

use super::levels;
use crate::analysis::Source;
use crate::catalog::Level;
use crate::formats::Document;
use crate::lobby::{Notice, RaceError};
use crate::model::{LevelId, LevelKind};
use crate::session::activity::Activity;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Reply};
use crate::solver::Length;

/// With a `pace`, the race is against the solver and starts at once.
pub async fn open(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    length: Length,
    pace: Option<Duration>,
) -> Answer {
    let document = Document { hints: false, ..levels::deal(cx, length).await?.into() };
    let mut level = Level::new(LevelId::known("race"), LevelKind::Race, document);
    level.subject.source = Source::Player;
    let level = levels::appraised(cx, level).await;
    let (lobby, host, moves) = (&cx.services.lobby, player.account.clone(), length.get());
    let race = lobby.open_race(level, moves, host.clone(), &player.seat)?;
    activity.enter_race(Arc::clone(&race));
    if let Some(pace) = pace {
        return go(player, activity, pace);
    }
    let (summary, is_announced) = (race.summary(), player.may_speak(cx).is_ok());
    if is_announced {
        lobby.broadcast(Notice::RaceOpened { race: race.id, host, moves }, Some(player.account.id));
    }
    Ok(Reply::RaceOpened { race: summary, host: player.account.name.clone(), is_announced })
}

pub fn join(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    racer: Option<&str>,
) -> Answer {
    let race = cx.services.lobby.join_race(racer, player.account.clone(), &player.seat)?;
    let summary = race.summary();
    activity.enter_race(race);
    Ok(Reply::Joined(summary))
}

pub fn go(player: &Player, activity: &Activity, pace: Duration) -> Answer {
    let race = activity.race().ok_or(RaceError::NotRacing)?;
    race.go(player.account.id, pace)?;
    Ok(Reply::Going(race.summary()))
}

pub fn give_up(cx: Context<'_>, player: &Player, activity: &mut Activity) -> Answer {
    activity.race().ok_or(RaceError::NotRacing)?.leave(player.account.id, None);
    activity.return_to_free_play();
    Ok(player.reply(cx, &activity.play, GameReply::LeftRace))
}
