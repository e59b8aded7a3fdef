//! Opening and finding races, and the task that keeps each one's time.

use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::{Instant, sleep, timeout_at};

use super::race::{Phase, Racer, State};
use super::{Event, Lobby, Mailbox, Race, RaceError, RacerRow};
use crate::catalog::Level;
use crate::leaderboard::{Account, NameKey};
use crate::puzzle::{Family, Game};
use crate::store::PlayerId;
use crate::sync::lock;

const MAX_RACES: usize = 500;
/// How long a race may wait for its `go`.
const OPEN_FOR: Duration = Duration::from_secs(10 * 60);
/// Counts are told no more often, as each telling interrupts someone's typing.
const NEWS_INTERVAL: Duration = Duration::from_secs(1);

/// The `[race]` table of `server.toml`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RaceSettings {
    countdown_seconds: u8,
    limit_seconds: NonZeroU16,
}

impl Default for RaceSettings {
    fn default() -> Self {
        Self { countdown_seconds: 3, limit_seconds: const { NonZeroU16::new(600).unwrap() } }
    }
}

impl Lobby {
    pub fn open_race(
        &self,
        level: Arc<Level>,
        optimum: u32,
        host: Account,
        mailbox: Arc<Mailbox>,
    ) -> Result<Arc<Race>, RaceError> {
        let limit = Duration::from_secs(self.0.race_settings.limit_seconds.get().into());
        let race = Arc::new(Race::new(level, optimum, limit, host, mailbox));
        let mut room = lock(&self.0.room);
        if room.races.len() >= MAX_RACES || room.is_closed {
            return Err(RaceError::TooMany);
        }
        room.races.push(Arc::clone(&race));
        tokio::spawn(self.clone().referee(Arc::clone(&race)));
        Ok(race)
    }

    fn races(&self) -> Vec<Arc<Race>> {
        lock(&self.0.room).races.clone()
    }

    /// Enters the race that `racer` is in, or with no name the newest open one.
    pub fn join_race(
        &self,
        racer: Option<&NameKey>,
        account: Account,
        mailbox: Arc<Mailbox>,
    ) -> Result<Arc<Race>, RaceError> {
        let is_meant =
            |race: &Arc<Race>| racer.map_or_else(|| race.is_open(), |racer| race.has(racer));
        let race = self.races().into_iter().rfind(is_meant).ok_or(RaceError::NoSuchRace)?;
        race.join(account, mailbox)?;
        Ok(race)
    }

    /// The race that a player was disconnected from, and their game in it if it has begun.
    pub fn rejoin_race(
        &self,
        id: PlayerId,
        mailbox: &Arc<Mailbox>,
    ) -> Option<(Arc<Race>, Option<Game>)> {
        self.races().into_iter().find_map(|race| race.rejoin(id, mailbox).map(|game| (race, game)))
    }

    /// Whether someone who was cut off could still come back to a race on this position.
    pub fn awaits_a_racer(&self, family: Family) -> bool {
        self.races().iter().any(|race| race.level.family == family && race.awaits_a_racer())
    }

    pub fn is_raced(&self, family: Family) -> bool {
        lock(&self.0.room).races.iter().any(|race| race.level.family == family)
    }

    async fn referee(self, race: Arc<Race>) {
        let closes = Instant::now() + OPEN_FOR;
        let is_waiting = |state: &State| state.phase == Phase::Open && !state.racers.is_empty();
        while is_waiting(&lock(&race.state))
            && timeout_at(closes, race.changed.notified()).await.is_ok()
        {}
        let has_started = self.count_down(&race).await;
        if has_started {
            run(&race).await;
        }
        race.call_off();
        lock(&self.0.room).races.retain(|other| !Arc::ptr_eq(other, &race));
        let rows = if has_started { self.results(&race).await } else { Vec::new() };
        lock(&race.state).tell(Event::RaceOver { race: Arc::clone(&race), rows });
    }

    /// Says whether the race has then started.
    async fn count_down(&self, race: &Arc<Race>) -> bool {
        for left in (0..=u32::from(self.0.race_settings.countdown_seconds)).rev() {
            {
                let mut state = lock(&race.state);
                if state.phase != Phase::Countdown {
                    break;
                } else if left == 0 {
                    state.phase = Phase::Running(Instant::now());
                    state.tell(Event::RaceStarted(Arc::clone(race)));
                    return true;
                }
                state.tell(Event::Countdown(left));
            }
            sleep(Duration::from_secs(1)).await;
        }
        false
    }

    /// Finishers in order, then the rest, with the ratings that the named ones now have.
    async fn results(&self, race: &Race) -> Vec<RacerRow> {
        let named = |racer: &Racer| {
            racer.account.as_ref().filter(|account| account.is_named).map(|account| account.id)
        };
        let mut rows: Vec<_> =
            lock(&race.state).racers.iter().map(|racer| (named(racer), racer.row())).collect();
        rows.sort_by_key(|(_, row)| row.place());
        let field: Vec<_> =
            rows.iter().filter_map(|(id, row)| Some(((*id)?, row.place()))).collect();
        if field.len() > 1 && field[0].1 != usize::MAX && !lock(&self.0.room).is_closed {
            let ratings =
                self.0.leaderboard.rate(field).await.map(|stored| stored.value).unwrap_or_default();
            rows.iter_mut()
                .for_each(|(id, row)| row.rating = id.and_then(|id| ratings.get(&id).copied()));
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

/// Moves the solver and spreads the news until nobody is left to finish, or time is up.
async fn run(race: &Race) {
    let mut next_news = Instant::now();
    loop {
        let wake = {
            let mut state = lock(&race.state);
            let Phase::Running(began) = state.phase else { return };
            let next_move = move_solver(&mut state, began, race.optimum);
            let end = began + state.length(race.limit);
            if Instant::now() >= end || !state.racers.iter().any(Racer::is_contending) {
                return;
            }
            if state.has_news && Instant::now() >= next_news {
                state.has_news = false;
                next_news = Instant::now() + NEWS_INTERVAL;
                state.tell(Event::RaceProgress(state.racers.iter().map(Racer::row).collect()));
            }
            [next_move, state.has_news.then_some(next_news)]
                .into_iter()
                .flatten()
                .fold(end, Instant::min)
        };
        let _ = timeout_at(wake, race.changed.notified()).await;
    }
}

/// Brings the solver's count up to date, and gives the time of its next move.
fn move_solver(state: &mut State, began: Instant, optimum: u32) -> Option<Instant> {
    let pace = state.pace?;
    let index =
        state.racers.iter().position(|racer| racer.account.is_none() && racer.finish.is_none())?;
    let moves = (began.elapsed().div_duration_f64(pace) as u32).min(optimum);
    state.has_news |= std::mem::replace(&mut state.racers[index].moves, moves) != moves;
    if moves == optimum {
        state.finish(index, pace * optimum, optimum);
    }
    (moves < optimum).then(|| began + pace * (moves + 1))
}
