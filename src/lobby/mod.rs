//! Presence, chat, watching and races. Each player has at most one seat.
//!
//! A session acts on the lobby by calling it, and hears from it through its seat's [`Mailbox`].
//! Locks are taken in this order, and never held across an await: the room, then a race or a
//! player's presence, then a mailbox.

mod broadcast;
mod game_view;
mod mailbox;
mod message;
mod race;
mod races;
mod seat;

pub use game_view::{GameRef, GameView};
pub use mailbox::Mailbox;
pub use message::{Dismissal, Message, Notice, RacerRow};
pub use race::{MAX_RACERS, Race, RaceError, RaceSummary};
pub use races::RaceSettings;
pub use seat::{Seat, Visitor, WatchError};

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use crate::clock::Clock;
use crate::model::{NameKey, PlayerId, spellings};
use crate::store::Store;
use crate::sync::lock;
use seat::Occupant;

#[derive(Clone)]
pub struct Lobby(Arc<Shared>);

struct Shared {
    room: Mutex<Room>,
    news: mpsc::Sender<broadcast::News>,
    store: Store,
    clock: Arc<dyn Clock>,
    race_settings: RaceSettings,
    /// One for each race, until it is rated.
    race_tasks: TaskTracker,
}

#[derive(Default)]
struct Room {
    seats: HashMap<PlayerId, Arc<Occupant>>,
    /// Open or under way.
    races: Vec<Arc<Race>>,
    is_closed: bool,
}

impl Lobby {
    /// The lobby, and the task that delivers its broadcasts.
    pub fn new(
        store: Store,
        clock: Arc<dyn Clock>,
        race_settings: RaceSettings,
    ) -> (Self, impl Future<Output = ()>) {
        let (news, queue) = mpsc::channel(broadcast::QUEUE);
        let (room, race_tasks) = Default::default();
        let shared = Arc::new(Shared { room, news, store, clock, race_settings, race_tasks });
        let broadcasts = broadcast::run(Arc::downgrade(&shared), queue);
        (Self(shared), broadcasts)
    }

    pub fn connected(&self) -> usize {
        lock(&self.0.room).seats.len()
    }

    /// A copy, so that nobody waits for the room while it is gone through.
    fn occupants(&self) -> Vec<Arc<Occupant>> {
        lock(&self.0.room).seats.values().cloned().collect()
    }

    fn occupant(&self, typed: &str) -> Option<Arc<Occupant>> {
        let occupants = self.occupants();
        spellings(typed).iter().find_map(|spelling| {
            let name = NameKey::of(spelling);
            occupants.iter().find(|occupant| occupant.is_called(&name)).cloned()
        })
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

    pub fn find(&self, typed: &str) -> Option<Visitor> {
        self.occupant(typed).map(|occupant| occupant.visitor())
    }

    pub fn is_here(&self, player: PlayerId) -> bool {
        lock(&self.0.room).seats.contains_key(&player)
    }

    /// Dismisses a player who is logging in at the mailbox `by`, and waits until their session has
    /// gone. One who has been dismissed displaces nobody, so of two that swap names, one stays.
    pub async fn displace(&self, player: PlayerId, by: &Mailbox) {
        let gone = {
            let room = lock(&self.0.room);
            let Some(earlier) = room.seats.get(&player) else { return };
            if !by.is_dismissed() {
                earlier.mailbox.dismiss(Dismissal::TakenOver);
            }
            earlier.gone.clone()
        };
        gone.cancelled().await;
    }

    /// Closes the connections of those who are `unwanted`, and counts them.
    pub fn dismiss(&self, reason: Dismissal, unwanted: impl Fn(&Visitor) -> bool) -> usize {
        let mut occupants = self.occupants();
        occupants.retain(|occupant| unwanted(&occupant.visitor()));
        for occupant in &occupants {
            occupant.mailbox.dismiss(reason);
        }
        occupants.len()
    }

    /// Dismisses everyone, and anyone who enters later. Races are called off, and waited for.
    pub async fn close(&self) {
        {
            let mut room = lock(&self.0.room);
            room.is_closed = true;
            for race in &room.races {
                race.call_off();
            }
            for occupant in room.seats.values() {
                occupant.mailbox.dismiss(Dismissal::Shutdown);
            }
        }
        self.0.race_tasks.close();
        self.0.race_tasks.wait().await;
    }
}
