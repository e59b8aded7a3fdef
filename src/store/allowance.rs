//! Limits how fast one player, and one address, can make the database grow.
//!
//! An intent notes the rows that it adds. When it is wrapped in [`Charged`], they count against the
//! player who caused them, and against their address.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::Store;
use super::error::StoreError;
use super::transaction::{Intent, Transaction};
use crate::store::Scope;
use crate::throttle::{Exhausted, Payer, Rate, SharedLimiter};

/// The bytes that a row and its index entries take in the database, not counting any long text.
const ROW_BYTES: usize = 200;

/// The room that one player at one address has left in the database.
#[derive(Clone)]
pub struct Allowance {
    limiter: Arc<SharedLimiter>,
    /// `None` at a trusted address, which has no limit.
    payer: Option<Payer>,
    now: Instant,
}

impl Store {
    /// Sets how many bytes each player and each address may add. `None` lifts a limit.
    pub fn set_growth_rates(&self, player: Option<Rate>, address: Option<Rate>) {
        self.growth.set_rates(player, address);
    }

    /// Returns the allowance of `payer`, or with none one that never runs out.
    pub fn allowance(&self, payer: Option<Payer>, now: Instant) -> Allowance {
        Allowance { limiter: Arc::clone(&self.growth), payer, now }
    }
}

impl Allowance {
    pub fn check(&self) -> Result<(), Exhausted> {
        self.payer.map_or(Ok(()), |payer| self.limiter.check(payer, self.now))
    }

    pub fn has_room(&self) -> bool {
        self.check().is_ok()
    }

    /// Counts `bytes`, whether or not there is room for them.
    pub fn charge(&self, bytes: usize) {
        if let Some(payer) = self.payer.filter(|_| bytes > 0) {
            self.limiter.spend(payer, bytes.try_into().unwrap_or(u32::MAX), self.now);
        }
    }

    /// Counts a new row that holds `text_bytes` of text.
    pub fn charge_row(&self, text_bytes: usize) {
        self.charge(ROW_BYTES + text_bytes);
    }

    /// Wraps `intent` so that whatever it adds is charged to this allowance.
    pub fn paying_for<I>(self, intent: I) -> Charged<I> {
        Charged { allowance: self, intent, is_paid: AtomicBool::new(false) }
    }
}

/// An intent whose new rows count against an [`Allowance`].
pub struct Charged<I> {
    allowance: Allowance,
    intent: I,
    /// Keeps an intent that is retried from being charged again.
    is_paid: AtomicBool,
}

impl<I: Intent> Intent for Charged<I> {
    type Outcome = I::Outcome;

    fn scope(&self) -> Scope {
        self.intent.scope()
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<I::Outcome, StoreError> {
        transaction.growth = 0;
        let outcome = self.intent.apply(transaction).await?;
        if !self.is_paid.swap(true, Ordering::Relaxed) {
            self.allowance.charge(transaction.growth);
        }
        Ok(outcome)
    }

    fn log_loss(&self) {
        self.intent.log_loss();
    }
}

impl Transaction<'_> {
    /// Notes that a row has been added, with `text_bytes` of text in it.
    pub fn note_row(&mut self, text_bytes: usize) {
        self.growth += ROW_BYTES + text_bytes;
    }
}
