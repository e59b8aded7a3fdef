//! Limits how fast one address can make the database grow.
//!
//! An intent notes the rows that it adds. When it is wrapped in [`Charged`], they count against the
//! address that caused them.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::Store;
use super::error::StoreError;
use super::transaction::{Intent, Transaction};
use crate::throttle::{AddressLimiter, Rate};

/// The bytes that a row and its index entries take in the database, not counting any long text.
const ROW_BYTES: usize = 200;

/// The room that one address has left in the database.
#[derive(Clone)]
pub struct Allowance {
    limiter: Arc<AddressLimiter>,
    /// `None` for a trusted address, which has no limit.
    address: Option<IpAddr>,
    now: Instant,
}

impl Store {
    /// Sets how many bytes each address may add. `None` lifts the limit.
    pub fn set_growth_rate(&self, rate: Option<Rate>) {
        self.growth.set_rate(rate);
    }

    /// Returns the allowance of `address`, or with no address one that never runs out.
    pub fn allowance(&self, address: Option<IpAddr>, now: Instant) -> Allowance {
        Allowance { limiter: Arc::clone(&self.growth), address, now }
    }
}

impl Allowance {
    pub fn has_room(&self) -> bool {
        self.address.is_none_or(|address| !self.limiter.is_overdrawn(address, self.now))
    }

    /// Counts `bytes` against the address, whether or not it has room for them.
    pub fn charge(&self, bytes: usize) {
        if let Some(address) = self.address.filter(|_| bytes > 0) {
            self.limiter.spend(address, bytes.try_into().unwrap_or(u32::MAX), self.now);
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
