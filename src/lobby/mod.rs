//! Presence, chat, watching and races. Each player has at most one seat.
//!
//! Locks are taken in this order, and never held across an await: the room, then a race or a
//! player's presence, then a mailbox.

mod event;
mod herald;
mod mailbox;
mod race;
mod referee;
mod sanctions;
mod seat;

pub use event::{Dismissal, Event, GameView, RacerRow};
pub use mailbox::Mailbox;
pub use race::{MAX_RACERS, Race, RaceError};
pub use referee::RaceSettings;
pub use sanctions::Sanctions;
pub use seat::{Seat, Visitor, WatchError};

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;

use crate::leaderboard::{Leaderboard, NameKey};
use crate::store::PlayerId;
use crate::sync::lock;
use seat::Occupant;

#[derive(Clone)]
pub struct Lobby(Arc<Shared>);

struct Shared {
    room: Mutex<Room>,
    news: mpsc::Sender<herald::News>,
    sanctions: Sanctions,
    leaderboard: Leaderboard,
    race_settings: RaceSettings,
}

#[derive(Default)]
struct Room {
    seats: HashMap<PlayerId, Arc<Occupant>>,
    /// Open or under way.
    races: Vec<Arc<Race>>,
    is_closed: bool,
}

impl Lobby {
    pub fn new(
        sanctions: Sanctions,
        leaderboard: Leaderboard,
        race_settings: RaceSettings,
    ) -> Self {
        let (news, queue) = mpsc::channel(herald::QUEUE);
        let shared = Arc::new(Shared {
            room: Mutex::default(),
            news,
            sanctions,
            leaderboard,
            race_settings,
        });
        tokio::spawn(herald::run(Arc::downgrade(&shared), queue));
        Self(shared)
    }

    pub fn sanctions(&self) -> &Sanctions {
        &self.0.sanctions
    }

    /// How many players and races there are.
    pub fn census(&self) -> (usize, usize) {
        let room = lock(&self.0.room);
        (room.seats.len(), room.races.len())
    }

    /// A copy, so that nobody waits for the room while it is gone through.
    fn occupants(&self) -> Vec<Arc<Occupant>> {
        lock(&self.0.room).seats.values().cloned().collect()
    }

    fn occupant(&self, name: &NameKey) -> Option<Arc<Occupant>> {
        self.occupants().into_iter().find(|occupant| occupant.is_called(name))
    }

    /// Named players first, by name.
    pub fn visitors(&self) -> Vec<Visitor> {
        let mut visitors: Vec<_> =
            self.occupants().iter().map(|occupant| occupant.visitor()).collect();
        visitors.sort_unstable_by(|a, b| {
            (b.account.is_named, a.account.name.as_str())
                .cmp(&(a.account.is_named, b.account.name.as_str()))
        });
        visitors
    }

    pub fn find(&self, name: &NameKey) -> Option<Visitor> {
        self.occupant(name).map(|occupant| occupant.visitor())
    }

    /// Closes the connections of those who are `unwanted`, and counts them.
    pub fn dismiss(&self, reason: Dismissal, unwanted: impl Fn(&Visitor) -> bool) -> usize {
        let occupants = self.occupants();
        occupants
            .iter()
            .filter(|occupant| unwanted(&occupant.visitor()))
            .inspect(|occupant| occupant.mailbox.dismiss(reason))
            .count()
    }

    /// Dismisses everyone, and anyone who enters later. Races are called off.
    pub fn close(&self) {
        let mut room = lock(&self.0.room);
        room.is_closed = true;
        for seat in room.seats.values() {
            seat.mailbox.dismiss(Dismissal::Shutdown);
        }
        for race in room.races.iter() {
            race.call_off();
        }
    }
}
