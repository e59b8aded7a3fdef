//! Who is connected. Each player has at most one seat.

mod event;
mod mailbox;

pub use event::{Dismissal, Event};
pub use mailbox::Mailbox;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use crate::leaderboard::Account;
use crate::store::PlayerId;
use crate::sync::lock;

#[derive(Clone, Default)]
pub struct Lobby(Arc<Mutex<Room>>);

#[derive(Default)]
struct Room {
    seats: HashMap<PlayerId, Arc<Occupant>>,
    is_closed: bool,
}

struct Occupant {
    mailbox: Arc<Mailbox>,
    /// Cancelled once the session has stored its game and gone.
    gone: CancellationToken,
}

/// A session's place in the lobby, given up when dropped.
pub struct Seat {
    lobby: Lobby,
    id: PlayerId,
    occupant: Arc<Occupant>,
}

impl Lobby {
    pub fn enter(&self, account: &Account) -> Seat {
        let occupant: Arc<Occupant> =
            Arc::new(Occupant { mailbox: Arc::default(), gone: CancellationToken::new() });
        let mut room = lock(&self.0);
        if room.is_closed {
            occupant.mailbox.post(Event::Dismissed(Dismissal::Shutdown));
        }
        room.seats.insert(account.id, Arc::clone(&occupant));
        Seat { lobby: self.clone(), id: account.id, occupant }
    }

    /// Dismisses everyone, and anyone who enters later.
    pub fn close(&self) {
        let mut room = lock(&self.0);
        room.is_closed = true;
        room.seats
            .values()
            .for_each(|seat| seat.mailbox.post(Event::Dismissed(Dismissal::Shutdown)));
    }
}

impl Seat {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.occupant.mailbox
    }

    /// Becomes `account`'s seat, and waits for any other session of theirs to go.
    pub async fn take_over(&mut self, account: &Account) {
        let earlier: Option<Arc<Occupant>> = {
            let mut room = lock(&self.lobby.0);
            self.vacate(&mut room);
            room.seats.insert(account.id, Arc::clone(&self.occupant))
        };
        self.id = account.id;
        if let Some(earlier) = earlier {
            earlier.mailbox.post(Event::Dismissed(Dismissal::TakenOver));
            earlier.gone.cancelled().await;
        }
    }

    fn vacate(&self, room: &mut Room) {
        if room.seats.get(&self.id).is_some_and(|seated| Arc::ptr_eq(seated, &self.occupant)) {
            room.seats.remove(&self.id);
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.vacate(&mut lock(&self.lobby.0));
        self.occupant.gone.cancel();
    }
}
