//! Divides the room in the write queue, so that no kind of write can crowd out another.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::model::PlayerId;
use crate::sync::lock;

/// The part of the queue that a write waits in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quota {
    Wins,
    /// One player's help records and preferences.
    Player(PlayerId),
    /// One player's games, apart from their ranked wins.
    Games(PlayerId),
    /// The games of those who have left, and the ends of attempts.
    Departures,
    /// Writes that belong to no one player, such as the admin's and housekeeping's.
    Server,
    /// Notes that messages have been read, which others can cause any number of.
    Reading,
    /// Optima and counts of games, whose loss costs nobody anything.
    Trivia,
    Decisions,
}

impl Quota {
    fn limit(self) -> usize {
        match self {
            // This is hours of honest play, in some ten megabytes.
            Self::Wins | Self::Server | Self::Reading | Self::Trivia => 16_384,
            Self::Player(_) | Self::Games(_) => 64,
            // Nobody can log in while writes wait, so there are only a few for each connection.
            Self::Departures => usize::MAX,
            // A connection has one at a time, but may leave a withdrawn one behind.
            Self::Decisions => 65_536,
        }
    }
}

/// How many writes are waiting in each quota.
#[derive(Default)]
pub struct Quotas(Mutex<HashMap<Quota, usize>>);

/// Room for one write, which is given back when this is dropped.
pub struct QuotaPermit {
    quotas: Arc<Quotas>,
    pub quota: Quota,
}

impl Quotas {
    /// Takes room for one write, unless `quota` is full.
    pub fn take(self: &Arc<Self>, quota: Quota) -> Option<QuotaPermit> {
        let mut taken = lock(&self.0);
        let count = taken.entry(quota).or_default();
        (*count < quota.limit()).then(|| {
            *count += 1;
            QuotaPermit { quotas: Arc::clone(self), quota }
        })
    }

    pub fn is_in_use(&self, quota: Quota) -> bool {
        lock(&self.0).contains_key(&quota)
    }

    /// Counts the waiting writes whose loss would matter.
    pub fn waiting_writes(&self) -> usize {
        let taken = lock(&self.0);
        taken.iter().filter(|(quota, _)| **quota != Quota::Trivia).map(|(_, count)| count).sum()
    }
}

impl Drop for QuotaPermit {
    fn drop(&mut self) {
        let mut taken = lock(&self.quotas.0);
        if let Some(others @ 1..) = taken.remove(&self.quota).map(|count| count - 1) {
            taken.insert(self.quota, others);
        }
    }
}
