//! Counts games begun and finished. They gather in memory, so that a first move writes nothing.

use std::collections::HashMap;

use super::Store;
use super::error::StoreError;
use super::intents::AddPlays;
use super::quota::Quota;
use crate::clock::Timestamp;
use crate::model::Plays;
use crate::puzzle::Fingerprint;
use crate::sync::lock;

impl Store {
    pub fn note_plays(&self, board: Fingerprint, more: Plays) {
        *lock(&self.unwritten_plays).entry(board).or_default() += more;
    }

    /// Queues the counts gathered so far. While the database is failing, they stay in memory.
    pub fn write_plays(&self, at: Timestamp) {
        if self.trouble().is_some() {
            return;
        }
        self.write_turnout(at);
        let plays: Vec<_> = lock(&self.unwritten_plays).drain().collect();
        if !plays.is_empty() {
            let _ = self.submit_lazily(Quota::Trivia, AddPlays { id: rand::random(), plays, at });
        }
    }

    pub async fn plays(&self) -> Result<HashMap<Fingerprint, Plays>, StoreError> {
        let mut plays = lock(&self.unwritten_plays).clone();
        for (board, stored) in self.stored_plays().await? {
            *plays.entry(board).or_default() += stored;
        }
        Ok(plays)
    }
}
