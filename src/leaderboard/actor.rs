//! The task that owns the [`Book`]. It never waits for the disk: callers wait on a receipt.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::MissedTickBehavior;

use super::book::Book;
use crate::catalog::Snapshot;
use crate::clock::Timestamp;
use crate::store::{Journal, Receipt};

const EXPIRY_SWEEP: Duration = Duration::from_secs(10 * 60);

pub type Request = Box<dyn FnOnce(&mut Actor) + Send>;

pub struct Actor {
    pub(super) book: Book,
    pub(super) journal: Journal,
    pub(super) requests: mpsc::Receiver<Request>,
    /// How long a guest's result stands, unless for ever.
    pub(super) guest_lifetime: Option<Duration>,
}

impl Actor {
    /// Works out the standings now, so that the first player to ask need not wait for that.
    pub fn prepare(&mut self, snapshot: &Snapshot) {
        self.book.score_by(snapshot);
    }

    /// Serves until every handle is dropped.
    pub async fn run(mut self) {
        let mut sweeps = tokio::time::interval(EXPIRY_SWEEP);
        sweeps.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                _ = sweeps.tick() => self.expire_guests(Timestamp::now()),
                request = self.requests.recv() => match request {
                    Some(request) => request(&mut self),
                    None => return,
                },
            }
        }
    }

    /// Changes the book and queues the writes, or does neither if the journal is full.
    pub(super) fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Book) -> T,
    ) -> Option<(T, Receipt)> {
        let entry = self.journal.entry()?;
        let outcome = change(&mut self.book);
        Some((outcome, entry.write(std::mem::take(&mut self.book.changes))))
    }

    pub(super) fn expire_guests(&mut self, now: Timestamp) {
        let Some(oldest) = self.guest_lifetime.map(|lifetime| now - lifetime) else { return };
        let guests = self.book.players.iter().filter(|(_, player)| player.key.is_none());
        let lapsed = guests.filter(|(_, guest)| {
            guest.bests.is_empty() || guest.bests.iter().any(|(_, best)| best.at < oldest)
        });
        let lapsed: Vec<_> = lapsed.map(|(&id, _)| id).collect();
        self.change(|book: &mut Book| {
            for id in lapsed {
                book.strike(id, |_, best| best.at < oldest);
                if book.players.get(&id).is_some_and(|guest| guest.bests.is_empty()) {
                    book.delete(id);
                }
            }
        });
    }
}
