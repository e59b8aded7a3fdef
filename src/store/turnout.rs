//! Counts each day's players and wins for the admin. They gather in memory, so that a move writes nothing.

use std::collections::BTreeMap;

use super::rows::{Columns as _, SqlRow};
use super::{Intent, Quota, Store, StoreError, Transaction, sql};
use crate::calendar::Day;
use crate::clock::Timestamp;
use crate::store::Scope;
use crate::sync::lock;

/// How many players had a game under way on one day, and how many games they won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turnout {
    pub players: u32,
    pub wins: u32,
}

impl Turnout {
    fn add(&mut self, more: Self) {
        self.players = self.players.saturating_add(more.players);
        self.wins = self.wins.saturating_add(more.wins);
    }
}

impl Store {
    pub fn note_turnout(&self, day: Day, more: Turnout) {
        lock(&self.unwritten_turnout).entry(day).or_default().add(more);
    }

    /// Queues the turnout that has gathered so far.
    pub(super) fn write_turnout(&self, at: Timestamp) {
        let days = std::mem::take(&mut *lock(&self.unwritten_turnout));
        if !days.is_empty() {
            let _ = self.submit_lazily(Quota::Trivia, AddTurnout { id: rand::random(), days, at });
        }
    }

    /// Returns the turnout of each day from `first` on that had any.
    pub async fn turnout(&self, first: Day) -> Result<BTreeMap<Day, Turnout>, StoreError> {
        // Counts that are in the queue are neither in memory nor in the table.
        let _ = self.flush_quota(Quota::Trivia).await;
        let read = |row: &SqlRow| {
            Ok((Day(row.integer(0)?), Turnout { players: row.count(1)?, wins: row.count(2)? }))
        };
        let stored = self
            .all(sql!("SELECT day, players, wins FROM turnout WHERE day >= $1", first.0), read)
            .await?;
        let mut days = lock(&self.unwritten_turnout).clone();
        for (day, turnout) in stored {
            days.entry(day).or_default().add(turnout);
        }
        Ok(days)
    }
}

/// Adds to the stored turnout. `id` keeps a retry from adding it twice.
struct AddTurnout {
    id: i64,
    days: BTreeMap<Day, Turnout>,
    at: Timestamp,
}

impl Intent for AddTurnout {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::NOBODY
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if !transaction.is_first_time(self.id, self.at).await? {
            return Ok(());
        }
        for (day, &Turnout { players, wins }) in &self.days {
            let query = sql!(
                "INSERT INTO turnout (day, players, wins) VALUES ($1, $2, $3) ON CONFLICT (day) \
                 DO UPDATE SET players = turnout.players + $2, wins = turnout.wins + $3",
                day.0,
                i64::from(players),
                i64::from(wins)
            );
            transaction.execute(query).await?;
        }
        Ok(())
    }
}
