//! A player's side of a race.

use std::sync::Arc;
use std::time::Duration;

use super::play::Play;
use super::{Answer, Body, Refusal, Session, Standing};
use crate::analysis::Source;
use crate::catalog::{Kind, Level, LevelId};
use crate::formats::Document;
use crate::lobby::{Event, Race, RaceError};
use crate::puzzle::Game;
use crate::solver::Length;

pub struct Racing {
    race: Arc<Race>,
    /// The game that was in hand when the race began.
    shelved: Option<Play>,
}

impl Session {
    pub(super) fn not_racing(&self) -> Result<(), Refusal> {
        self.racing.as_ref().map_or(Ok(()), |_| Err(RaceError::AlreadyRacing.into()))
    }

    /// Refuses what would replace a race's board, or save it.
    pub(super) fn not_mid_race(&self) -> Result<(), Refusal> {
        if self.play.level.kind == Kind::Race {
            Err(RaceError::AlreadyRacing.into())
        } else {
            Ok(())
        }
    }

    /// With a `pace`, the race is against the solver and starts at once.
    pub(super) async fn open_race(&mut self, length: Length, pace: Option<Duration>) -> Answer {
        self.not_racing()?;
        let layout = self.services.analysis.deal(length, Source::Player).await?;
        let mut level = Level::new(
            LevelId::known("race"),
            Kind::Race,
            Document { hints: false, ..layout.into() },
        );
        level.subject.source = Source::Player;
        level.appraise(&self.services.analysis).await;
        let is_announced = pace.is_none() && self.may_speak().is_ok();
        let lobby = &self.services.lobby;
        let race = lobby.open_race(
            Arc::new(level),
            length.get(),
            self.account.clone(),
            Arc::clone(self.mailbox()),
        )?;
        if is_announced {
            lobby.broadcast(
                Event::RaceOpened { host: self.account.clone(), moves: length.get() },
                Some(self.account.id),
            );
        }
        self.racing = Some(Box::new(Racing { race, shelved: None }));
        match pace {
            Some(pace) => self.go(pace),
            None => Ok(Body::RaceOpened {
                host: self.account.name.clone(),
                moves: length.get(),
                is_announced,
            }
            .into()),
        }
    }

    pub(super) async fn join(&mut self, racer: Option<&str>) -> Answer {
        self.not_racing()?;
        let racer = match racer {
            Some(typed) => Some(self.services.name_key(typed).await?),
            None => None,
        };
        let race = self.services.lobby.join_race(
            racer.as_ref(),
            self.account.clone(),
            Arc::clone(self.mailbox()),
        )?;
        let moves = race.optimum;
        self.racing = Some(Box::new(Racing { race, shelved: None }));
        Ok(Body::Joined { moves }.into())
    }

    pub(super) fn go(&self, pace: Duration) -> Answer {
        let is_solo =
            self.racing.as_ref().ok_or(RaceError::NotRacing)?.race.go(self.account.id, pace)?;
        Ok(Body::Going { pace: is_solo.then_some(pace) }.into())
    }

    pub(super) fn give_up(&mut self) -> Answer {
        let racing = self.racing.take().ok_or(RaceError::NotRacing)?;
        racing.race.leave(self.account.id, None);
        self.unshelve(*racing);
        Ok(self.with_game(Body::LeftRace))
    }

    /// Leaves any race as the connection goes. A named racer's game waits for them there.
    pub(super) fn drop_out(&mut self) {
        let Some(racing) = self.racing.take() else { return };
        let game = match racing.shelved {
            Some(_) => self.play.game.clone(),
            None => Game::new(Arc::clone(racing.race.level.layout())),
        };
        racing.race.leave(self.account.id, self.account.is_named.then_some(game));
        self.unshelve(*racing);
    }

    /// Returns to the race that this player was disconnected from, and says whether there is one.
    pub(super) fn rejoin(&mut self) -> bool {
        let Some((race, game)) = self.services.lobby.rejoin_race(self.account.id, self.mailbox())
        else {
            return false;
        };
        let raced = |game: Game| Play::new(Arc::clone(&race.level)).resumed(game);
        let shelved = game.map(|game| std::mem::replace(&mut self.play, raced(game)));
        self.racing = Some(Box::new(Racing { race, shelved }));
        true
    }

    pub(super) fn race_left(&self) -> Option<Duration> {
        self.racing.as_ref()?.race.time_left()
    }

    /// Says whether there was a game to bring back.
    fn unshelve(&mut self, racing: Racing) -> bool {
        racing.shelved.map(|play| self.begin(play)).is_some()
    }

    pub(super) fn race_started(&mut self, race: &Arc<Race>) -> Option<Event> {
        let racing = self
            .racing
            .as_mut()
            .filter(|racing| Arc::ptr_eq(&racing.race, race) && racing.shelved.is_none())?;
        racing.shelved =
            Some(std::mem::replace(&mut self.play, Play::new(Arc::clone(&race.level))));
        self.paste = None;
        self.seat.unwatch();
        self.publish();
        Some(Event::RaceBoard { game: self.game(), limit: race.limit })
    }

    pub(super) fn race_over(&mut self, race: &Arc<Race>) -> Option<Event> {
        let racing = self.racing.take_if(|racing| Arc::ptr_eq(&racing.race, race))?;
        let is_back = self.unshelve(*racing);
        self.publish();
        is_back.then(|| Event::Returned(self.game()))
    }

    /// Shows the game in hand to the lobby, and to any race.
    pub(super) fn publish(&self) {
        self.seat.publish(&self.play.level, &self.play.game, self.play.is_assisted);
        if let Some(racing) = &self.racing {
            racing.race.report(
                &self.account,
                racing.shelved.as_ref().map_or(0, |_| self.play.game.counts().moves),
            );
        }
    }

    /// Crosses the line, if the game just won is a race's.
    pub(super) fn cross_line(&self) -> Option<(Standing, Duration)> {
        let racing = self.racing.as_ref().filter(|racing| racing.shelved.is_some())?;
        self.publish();
        let (place, time) = racing.race.finish(self.account.id).unzip();
        Some((Standing::Raced { place }, time.unwrap_or(racing.race.limit)))
    }

    /// After the finish, the player's own game comes back. They still hear the result.
    pub(super) fn cool_down(&mut self) {
        if let Some(racing) = self.racing.take_if(|racing| racing.shelved.is_some()) {
            self.unshelve(*racing);
        }
    }
}
