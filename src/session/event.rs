//! What a player is told unasked, and how the lobby's messages become that.

use std::time::Duration;

use super::activity::{Activity, Need};
use super::commands::{self, Awaited};
use super::player::Player;
use super::{Context, GuestLogin, Welcome};
use crate::lobby::{Dismissal, GameView, Mail, Notice, WatchEnd};
use crate::model::{Name, PlayerId, RaceId};

#[derive(Debug)]
pub enum Event {
    /// The first event of a browser's connection.
    Welcome(Box<Welcome>),
    /// A slow command is still running.
    Working,
    /// The answer to telnet's Are You There.
    Here,
    /// The last event of a connection.
    Dismissed(Dismissal),
    /// The same, with a guest's way back.
    SeenOff(Dismissal, GuestLogin),
    Notice(Notice),
    /// A watched player's board.
    Watched {
        name: Name,
        game: GameView,
    },
    RaceStart {
        race: RaceId,
        game: GameView,
        limit: Duration,
    },
    /// The game that was put aside for a race is back.
    Returned(GameView),
}

impl Event {
    /// The board that it shows.
    pub fn game(&self) -> Option<&GameView> {
        match self {
            Self::Watched { game, .. } | Self::RaceStart { game, .. } | Self::Returned(game) => {
                Some(game)
            }
            Self::Welcome(_)
            | Self::Working
            | Self::Here
            | Self::Dismissed(_)
            | Self::SeenOff(..)
            | Self::Notice(_) => None,
        }
    }
}

pub fn receive(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    awaited: &mut Awaited,
    mail: &Mail,
) -> Vec<Event> {
    match mail {
        Mail::Dismissed(reason) => vec![Event::Dismissed(*reason)],
        Mail::LimitsChanged => Vec::new(),
        Mail::BoardChanged(watched) => {
            look_again(cx, player, activity, *watched).into_iter().collect()
        }
        Mail::RaceStarted(id) => {
            let Some(race) = activity.start_race(*id, None) else { return Vec::new() };
            *awaited = Awaited::Nothing;
            player.presence.unwatch();
            activity.publish(cx, player);
            let game = activity.play.seen(&player.fair_play, cx.now).into();
            vec![Event::RaceStart { race: race.id, game, limit: race.limit }]
        }
        Mail::Notice(notice) if !player.wants(notice) => Vec::new(),
        Mail::Notice(notice) => {
            if let Notice::Message(message) = notice {
                player.mark_read(cx, std::slice::from_ref(message));
            } else if let Notice::Renamed(_, name) = notice {
                player.follow_rename(name.clone());
            }
            let mut events = vec![Event::Notice(notice.clone())];
            if let Notice::RaceOver { race: over, .. } = notice
                && activity.race().is_some_and(|race| race.id == *over)
                && activity.leave_race()
            {
                activity.publish(cx, player);
                events.push(Event::Returned(activity.play.seen(&player.fair_play, cx.now).into()));
            }
            events
        }
    }
}

fn look_again(
    cx: Context<'_>,
    player: &mut Player,
    activity: &Activity,
    watched: PlayerId,
) -> Option<Event> {
    let (name, game) = player.presence.watched_board(watched)?;
    if activity.permits(Need::FreePlay).is_ok() && commands::may_see(cx, &game.level) {
        return Some(Event::Watched { name, game });
    }
    player.presence.unwatch();
    Some(Event::Notice(Notice::WatchEnded { name, reason: WatchEnd::Hidden }))
}
