//! One player's part in a race, as their session sees it.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;

use super::commands;
use super::event::RaceEvent;
use super::record::{RaceError, RaceId, RacerStatus};
use super::reply::{RaceReply, RaceScene};
use super::state::Race;
use crate::clock::Now;
use crate::model::{GameId, League, PlayerId, Revision, StoredGame};
use crate::modes::reply::ModeReply;
use crate::presence::Notice;
use crate::render::Scene;
use crate::session::{
    Activity, Answer, Awaited, Call, Context, Mode, Need, Player, Playthrough, Refusal, Rematch,
};
use crate::sync::lock;

/// The delay before a racer's game is stored. A race is too short for the usual one.
const AUTOSAVE: Duration = Duration::from_secs(2);

pub struct Racing {
    pub race: Arc<Race>,
    /// The player's own game, once the race has started. Until then they go on playing it.
    own_game: Option<Playthrough>,
}

/// The player's last race, which they can review or play again.
pub struct LastRace {
    pub race: Arc<Race>,
    pub play: Playthrough,
    /// The revision of the player's own game when it came back, or `None` after a login. Until that
    /// changes, `review` applies to the race.
    own_revision: Option<Revision>,
}

impl Racing {
    /// Puts the player in `race`, to wait for its start.
    pub fn enter(cx: Context<'_>, activity: &mut Activity, race: Arc<Race>) {
        activity.enter(cx, Box::new(Self { race, own_game: None }));
    }

    /// Swaps the player's own game for the race's, which begins at its start or where it was `stored`.
    /// Returns whether they were waiting for the race `id`.
    fn start(
        cx: Context<'_>,
        activity: &mut Activity,
        id: RaceId,
        stored: Option<&StoredGame>,
    ) -> bool {
        let is_waiting = |racing: &Self| racing.race.id == id && !racing.has_dealt();
        let Some(mut racing) = activity.take_mode_if(is_waiting) else { return false };
        let level = Arc::clone(&racing.race.level);
        let play = Playthrough::dealt(GameId::derived_from(id.0), level, stored);
        racing.own_game = Some(activity.swap(play, cx.now));
        activity.enter(cx, racing);
        true
    }

    /// Restores the player's own game. Returns `false` if the race had not replaced it.
    fn end(self, cx: Context<'_>, activity: &mut Activity) -> bool {
        let Some(own_game) = self.own_game else { return false };
        let own_revision = Some(own_game.revision());
        activity.play.end();
        let play = activity.swap(own_game, cx.now);
        activity.rematch = Some(Box::new(LastRace { race: self.race, play, own_revision }));
        true
    }

    fn status(&self, player: &Player, play: &Playthrough) -> RacerStatus {
        let account = player.account.clone();
        if self.has_dealt() {
            RacerStatus { account, moves: play.counts().moves, progress: play.progress() }
        } else {
            RacerStatus::at_start(account)
        }
    }
}

impl Mode for Racing {
    fn permits(&self, need: Need) -> Result<(), Refusal> {
        let is_allowed = need == Need::OwnGame && !self.has_dealt();
        if is_allowed { Ok(()) } else { Err(RaceError::AlreadyRacing.into()) }
    }

    fn scene(&self, now: Now) -> Option<Arc<dyn Scene>> {
        self.own_game.as_ref()?;
        Some(Arc::new(RaceScene { rows: self.race.rows(), left: self.time_left(now) }))
    }

    fn win<'a>(self: Box<Self>, call: Call<'a>, _: Duration) -> BoxFuture<'a, ModeReply> {
        Box::pin(async move {
            let status = self.status(call.player, &call.activity.play);
            let (services, moves, league) = (call.cx.services, status.moves, call.player.league);
            let is_program =
                |time| league == League::Programs || services.fair_play.is_too_fast(moves, time);
            let finish = services.modes.races.finish_race(&self.race, status, is_program).await;
            let time = finish.map_or(self.race.limit, |finish| finish.time);
            let game = call.view();
            // The race keeps the finisher's mailbox, so they still hear the result.
            self.end(call.cx, call.activity);
            RaceReply::Won { game, time, finish }.into()
        })
    }

    fn give_up<'a>(self: Box<Self>, call: Call<'a>) -> BoxFuture<'a, ModeReply> {
        let status = self.status(call.player, &call.activity.play);
        let races = &call.cx.services.modes.races;
        if self.has_dealt() {
            races.give_up_race(&self.race, status);
        } else {
            races.leave_race(&self.race, status, &call.player.presence, false);
        }
        self.end(call.cx, call.activity);
        Box::pin(std::future::ready(RaceReply::Left(call.view()).into()))
    }

    /// Takes a disconnected player out of the race, keeping their game if they can come back. Before the
    /// start, their place is held only in a shutdown or if their client reconnects by itself, as a phone
    /// does after it was used to send the race's link.
    fn suspend(self: Box<Self>, cx: Context<'_>, player: &Player, activity: &mut Activity) {
        let is_awaited = if self.race.is_open() && !cx.services.presence.is_closing() {
            player.reconnects_automatically() && !cx.mailbox.is_expelled()
        } else {
            player.can_log_in_again()
        };
        let status = self.status(player, &activity.play);
        cx.services.modes.races.leave_race(&self.race, status, &player.presence, is_awaited);
        self.end(cx, activity);
    }

    fn has_dealt(&self) -> bool {
        self.own_game.is_some()
    }

    fn own_game(&self) -> Option<&Playthrough> {
        self.own_game.as_ref()
    }

    fn observe(&mut self, cx: Context<'_>, player: &Player, play: &Playthrough) {
        cx.services.modes.races.report(&self.race, self.status(player, play));
    }

    fn autosave_delay(&self) -> Option<Duration> {
        Some(AUTOSAVE)
    }

    fn time_left(&self, now: Now) -> Option<Duration> {
        self.race.time_left(now.steady)
    }
}

impl Rematch for LastRace {
    fn start<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Answer<ModeReply>> {
        Box::pin(commands::rematch(call, &self.race))
    }

    fn game_to_review(&mut self, current: &Playthrough) -> Option<Answer<&mut Playthrough>> {
        (self.own_revision == Some(current.revision())).then(|| {
            if self.race.is_decided() {
                Ok(&mut self.play)
            } else {
                Err(RaceError::Undecided.into())
            }
        })
    }
}

/// Puts a player who has logged in back into the race that they were cut off from, and returns whether
/// there was one. Otherwise it [recalls](recall) their latest race.
pub fn resume(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    stored: Option<&StoredGame>,
) -> bool {
    let (races, id) = (&cx.services.modes.races, player.account.id);
    let Some(race) = races.rejoin_race(id, cx.mailbox) else {
        recall(cx, player, activity, stored);
        return false;
    };
    Racing::enter(cx, activity, Arc::clone(&race));
    if race.time_left(cx.services.clock.now().steady).is_some() {
        Racing::start(cx, activity, race.id, stored);
    }
    true
}

/// Lets a player who has logged in see their latest race, and ask for a rematch. `stored` is their game in it.
pub fn recall(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    stored: Option<&StoredGame>,
) {
    if let Some(race) = cx.services.modes.races.latest_race_of(player.account.id, cx.now.wall) {
        let mut play =
            Playthrough::dealt(GameId::derived_from(race.id.0), Arc::clone(&race.level), stored);
        play.end();
        activity.rematch = Some(Box::new(LastRace { race, play, own_revision: None }));
    }
}

/// Returns the result of the player's latest race for their news, if that has lately ended.
pub fn notice(cx: Context<'_>, player: PlayerId) -> Option<Notice> {
    let race = cx.services.modes.races.latest_race_of(player, cx.now.wall)?;
    let state = lock(&race.state);
    let (rows, is_durable) = (state.results(), state.stored.is_over());
    let over = RaceEvent::Over {
        race: race.id,
        optimum: race.optimum,
        rows,
        is_durable,
        is_repeated: true,
    };
    state.record.is_over().then(|| over.into())
}

/// Applies an event from the player's mailbox to their session, and returns what to tell them.
pub fn receive(call: Call<'_>, event: &RaceEvent) -> Vec<RaceEvent> {
    let cx = call.cx;
    match *event {
        RaceEvent::Start { race, limit, .. } => {
            if !Racing::start(cx, call.activity, race, None) {
                return Vec::new();
            }
            *call.awaited = Awaited::Nothing;
            call.player.presence.unwatch();
            call.player.publish(cx, call.activity);
            vec![RaceEvent::Start { race, game: call.view(), limit }]
        }
        RaceEvent::Over { race, .. } => {
            let mut events = vec![event.clone()];
            if let Some(racing) =
                call.activity.take_mode_if(|racing: &Racing| racing.race.id == race)
                && racing.end(cx, call.activity)
            {
                call.player.publish(cx, call.activity);
                let mut game = call.view();
                call.activity.annotate(&mut game, cx);
                events.push(RaceEvent::Returned(game));
            }
            events
        }
        _ => vec![event.clone()],
    }
}
