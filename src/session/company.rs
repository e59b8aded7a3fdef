//! Other people: who is here, chat, watching, and the events that they cause.

use std::sync::Arc;
use std::time::Duration;

use super::{Answer, Body, Mode, Refusal, Reply, Session};
use crate::catalog::{Kind, Level};
use crate::clock::Timestamp;
use crate::leaderboard::Account;
use crate::lobby::{Event, Lobby};
use crate::store::Penalty;
use crate::text::Plain;
use crate::throttle::Rate;

const MAX_CHAT_CHARS: usize = 200;
const CHAT: Rate = Rate { interval: Duration::from_secs(2), burst: 5 };
const MAX_IGNORED: usize = 100;

impl Session {
    pub(super) fn who(&self, page: usize) -> Answer {
        let size = if self.mode == Mode::Json { 1000 } else { 19 };
        let mut visitors = self.services.lobby.visitors();
        let (players, pages) = (visitors.len(), visitors.len().div_ceil(size).max(1));
        let page = page.min(pages);
        let rows: Vec<_> = visitors.drain((page - 1) * size..).take(size).collect();
        Ok(Body::Who { rows, players, page, pages }.into())
    }

    /// Spends one turn at speaking to everyone.
    pub(super) fn may_speak(&mut self) -> Result<(), Refusal> {
        if self.services.lobby.sanctions().applies(
            Penalty::Mute,
            Some(self.account.id),
            self.seat.address(),
        ) {
            return Err(Refusal::Muted);
        }
        // The address has a rate too, or reconnecting would start afresh.
        let is_allowed = self.chat.try_spend(CHAT, self.now)
            && self.is_allowed_by(&self.services.throttles.chat);
        is_allowed.then_some(()).ok_or(Refusal::TooFast)
    }

    pub(super) fn say(&mut self, typed: &str) -> Answer {
        let text = Plain::new(typed, MAX_CHAT_CHARS);
        if text.is_empty() || text.as_str().chars().count() > MAX_CHAT_CHARS {
            return Err(Refusal::Usage(super::Verb::Say));
        }
        self.may_speak()?;
        self.services.lobby.broadcast(
            Event::Chat { from: self.account.clone(), text: text.clone() },
            Some(self.account.id),
        );
        Ok(Body::Said { name: self.account.name.clone(), text }.into())
    }

    pub(super) async fn player(&self, typed: &str) -> Result<Account, Refusal> {
        self.services
            .find_player(typed)
            .await?
            .ok_or_else(|| Refusal::NoSuchPlayer(Plain::quote(typed)))
    }

    pub(super) async fn ignore(&mut self, typed: &str, is_ignored: bool) -> Answer {
        let Account { id, name, .. } = self.player(typed).await?;
        self.ignored.retain(|&other| other != id);
        self.ignored.extend(is_ignored.then_some(id));
        self.ignored.drain(..self.ignored.len().saturating_sub(MAX_IGNORED));
        Ok(Body::Ignoring { name, is_ignored }.into())
    }

    pub(super) async fn watch(&mut self, typed: Option<&str>) -> Answer {
        let Some(typed) = typed else {
            self.seat.unwatch();
            return Ok(self.with_game(Body::Unwatched));
        };
        self.not_racing()?;
        let name = self.services.name_key(typed).await?;
        let (lobby, now) = (&self.services.lobby, self.now);
        let (name, game) =
            self.seat.watch(&name, |level| may_see(level, lobby, now)).map_err(Refusal::Watch)?;
        Ok(Reply { body: Body::Watching(name), game: Some(game) })
    }

    /// Takes in an event, and gives what to tell the player of it.
    pub fn receive(&mut self, event: Arc<Event>, now: Timestamp) -> [Option<Arc<Event>>; 2] {
        self.now = now;
        let told = match &*event {
            Event::Chat { from, .. } | Event::RaceOpened { host: from, .. }
                if self.ignored.contains(&from.id) =>
            {
                None
            }
            Event::Chat { .. } | Event::Record { .. } | Event::RaceOpened { .. }
                if self.preferences.is_quiet =>
            {
                None
            }
            Event::Frame { .. } if !self.seat.is_watching() => None,
            Event::Frame { name, game }
                if self.racing.is_some() || !may_see(&game.level, &self.services.lobby, now) =>
            {
                self.seat.unwatch();
                Some(Event::WatchEnded { name: name.clone(), is_hidden: true }.into())
            }
            Event::RaceStarted(race) => self.race_started(race).map(Arc::new),
            Event::RaceOver { race, .. } => {
                let returned = self.race_over(race);
                return [Some(event), returned.map(Arc::new)];
            }
            _ => Some(event),
        };
        [told, None]
    }
}

/// Any watcher could still play today's daily, and might be the racer that a race is waiting for.
fn may_see(level: &Level, lobby: &Lobby, now: Timestamp) -> bool {
    match level.kind {
        Kind::Daily(day) => day != now.day(),
        Kind::Race => !lobby.awaits_a_racer(level.family),
        Kind::Listed | Kind::Practice => true,
    }
}
