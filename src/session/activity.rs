//! What a player is doing. It owns their games, and says what is permitted and what a win means.

use std::sync::Arc;
use std::time::Duration;

use super::command::Need;
use super::play::Play;
use super::player::Player;
use super::{Context, Refusal};
use crate::catalog::Level;
use crate::clock::Now;
use crate::lobby::{Race, RaceError};
use crate::model::{Account, RaceId};
use crate::puzzle::Game;

pub struct Activity {
    /// The game in hand.
    pub play: Play,
    kind: Kind,
    /// Steps played, taken back or replayed, which the connection has yet to pay for.
    work: u32,
}

enum Kind {
    FreePlay,
    /// Free play goes on until the race starts.
    Waiting(Arc<Race>),
    Racing {
        race: Arc<Race>,
        put_aside: Box<Play>,
    },
}

/// What winning the game in hand means.
pub enum Prize {
    /// A result, if fair play allows it.
    Result,
    /// A place and a time, unless the race has just ended.
    Place(Option<usize>, Duration),
}

impl Activity {
    pub fn new(level: Arc<Level>) -> Self {
        Self { play: Play::new(level), kind: Kind::FreePlay, work: 0 }
    }

    pub fn permits(&self, need: Need) -> Result<(), Refusal> {
        match (&self.kind, need) {
            (Kind::FreePlay, _) | (_, Need::Nothing) | (Kind::Waiting(_), Need::OwnGame) => Ok(()),
            (Kind::Waiting(_), Need::Leisure)
            | (Kind::Racing { .. }, Need::OwnGame | Need::Leisure) => {
                Err(RaceError::AlreadyRacing.into())
            }
        }
    }

    /// The game that is kept between connections.
    pub fn own_game(&self) -> &Play {
        match &self.kind {
            Kind::FreePlay | Kind::Waiting(_) => &self.play,
            Kind::Racing { put_aside, .. } => put_aside,
        }
    }

    pub fn race(&self) -> Option<&Arc<Race>> {
        match &self.kind {
            Kind::FreePlay => None,
            Kind::Waiting(race) | Kind::Racing { race, .. } => Some(race),
        }
    }

    pub fn race_left(&self, now: Now) -> Option<Duration> {
        self.race()?.time_left(now.steady)
    }

    /// Puts `play` in hand, in place of the current game.
    pub fn begin(&mut self, play: Play) {
        self.add_work(self.play.game().counts().steps.abs_diff(play.game().counts().steps));
        self.play = play;
    }

    pub fn enter_race(&mut self, race: Arc<Race>) {
        self.kind = Kind::Waiting(race);
    }

    /// Puts the player's own game aside for the race's, from its start or from `game`. It gives the
    /// race, if that is the one that the player is waiting for.
    pub fn start_race(&mut self, id: RaceId, game: Option<Game>) -> Option<Arc<Race>> {
        let Kind::Waiting(race) = &self.kind else { return None };
        let race = Some(Arc::clone(race)).filter(|race| race.id == id)?;
        let game = game.unwrap_or_else(|| Game::new(Arc::clone(race.level.layout())));
        let raced = Play::resumed(game, Arc::clone(&race.level));
        let put_aside = Box::new(std::mem::replace(&mut self.play, raced));
        self.kind = Kind::Racing { race: Arc::clone(&race), put_aside };
        Some(race)
    }

    /// Goes back to free play, and says whether that brought back a game.
    pub fn return_to_free_play(&mut self) -> bool {
        match std::mem::replace(&mut self.kind, Kind::FreePlay) {
            Kind::FreePlay | Kind::Waiting(_) => false,
            Kind::Racing { put_aside, .. } => {
                self.play = *put_aside;
                true
            }
        }
    }

    /// Leaves any race as the connection goes. A named racer's game waits for them there.
    pub fn drop_out(&mut self, account: &Account) {
        let (race, game) = match &self.kind {
            Kind::FreePlay => return,
            Kind::Waiting(race) => (race, Game::new(Arc::clone(race.level.layout()))),
            Kind::Racing { race, .. } => (race, self.play.game().clone()),
        };
        race.leave(account.id, account.is_named.then_some(game));
        self.return_to_free_play();
    }

    /// Claims what the game just won was played for.
    pub fn claim_prize(&self, cx: Context<'_>, player: &Player) -> Prize {
        match &self.kind {
            Kind::FreePlay | Kind::Waiting(_) => Prize::Result,
            Kind::Racing { race, .. } => {
                self.show(cx, player);
                let (place, time) = race.finish(player.account.id, cx.now.steady).unzip();
                Prize::Place(place, time.unwrap_or(race.limit))
            }
        }
    }

    /// Follows anything that may have changed a game: shows it to others, and has it kept.
    pub fn publish(&mut self, cx: Context<'_>, player: &mut Player) {
        self.play.heed(&player.fair_play, cx.now);
        self.show(cx, player);
        player.schedule_autosave(cx, self.own_game());
    }

    fn show(&self, cx: Context<'_>, player: &Player) {
        player.seat.publish(self.play.seen(&player.fair_play, cx.now));
        match &self.kind {
            Kind::FreePlay => {}
            Kind::Waiting(race) => race.report(&player.account, 0),
            Kind::Racing { race, .. } => {
                race.report(&player.account, self.play.game().counts().moves)
            }
        }
    }

    pub fn add_work(&mut self, steps: u32) {
        self.work = self.work.saturating_add(steps);
    }

    pub fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }
}
