//! Records when each position was first offered, so that players can be told of new levels.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::level::Level;
use crate::clock::{Clock, Timestamp};
use crate::puzzle::Fingerprint;
use crate::store::intents::NoteArrivals;
use crate::store::{Quota, Store};

/// How long a level counts as new.
pub const NEW_FOR: Duration = Duration::from_secs(NEW_FOR_DAYS * 24 * 60 * 60);
pub const NEW_FOR_DAYS: u64 = 14;
/// The date of the levels that a server has at its first start, which are news to nobody.
const FROM_THE_START: Timestamp = Timestamp(0);

pub struct Arrivals {
    dates: HashMap<Fingerprint, Timestamp>,
    store: Store,
    clock: Arc<dyn Clock>,
}

impl Arrivals {
    pub fn new(stored: Vec<(Fingerprint, Timestamp)>, store: Store, clock: Arc<dyn Clock>) -> Self {
        Self { dates: stored.into_iter().collect(), store, clock }
    }

    /// Returns when each of `levels` was first offered, which for a new one is now.
    pub(super) fn dates(&mut self, levels: &[Arc<Level>]) -> Vec<Timestamp> {
        let (is_first_start, mut fresh) = (self.dates.is_empty(), Vec::new());
        let now = std::cell::LazyCell::new(|| match is_first_start {
            true => FROM_THE_START,
            false => self.clock.now().wall,
        });
        let date = |level: &Arc<Level>| {
            *self.dates.entry(level.subject.fingerprint).or_insert_with(|| {
                fresh.push(level.subject.fingerprint);
                *now
            })
        };
        let dates = levels.iter().map(date).collect();
        for boards in fresh.chunks(NoteArrivals::MOST) {
            // If this write is lost, the levels are only announced again after a restart.
            let _ = self.store.submit_lazily(Quota::Trivia, NoteArrivals(boards.to_vec(), *now));
        }
        dates
    }
}
