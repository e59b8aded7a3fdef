//! Bans and mutes. They are few, and stored as they change.

use std::net::IpAddr;
use std::sync::Mutex;

use crate::store::{
    Change, Journal, Penalty, PlayerId, Receipt, Sanction, Store, StoreError, Target,
};
use crate::sync::lock;

pub struct Sanctions {
    list: Mutex<Vec<Sanction>>,
    journal: Journal,
}

impl Sanctions {
    pub async fn load(store: &Store, journal: Journal) -> Result<Self, StoreError> {
        Ok(Self { list: Mutex::new(store.sanctions().await?), journal })
    }

    pub fn all(&self) -> Vec<Sanction> {
        lock(&self.list).clone()
    }

    pub fn applies(&self, penalty: Penalty, player: Option<PlayerId>, address: IpAddr) -> bool {
        lock(&self.list)
            .iter()
            .any(|sanction| sanction.penalty == penalty && sanction.target.covers(player, address))
    }

    /// Imposes or lifts a sanction, unless the journal is full.
    pub fn set(&self, sanction: Sanction, is_imposed: bool) -> Option<Receipt> {
        let entry = self.journal.entry()?;
        let mut list = lock(&self.list);
        let is_same =
            |other: &Sanction| (other.penalty, other.target) == (sanction.penalty, sanction.target);
        list.retain(|other| !is_same(other));
        list.extend(is_imposed.then(|| sanction.clone()));
        Some(entry.write(vec![Change::Sanction { sanction, is_imposed }]))
    }

    pub fn has(&self, penalty: Penalty, target: Target) -> bool {
        lock(&self.list)
            .iter()
            .any(|sanction| (sanction.penalty, sanction.target) == (penalty, target))
    }
}
