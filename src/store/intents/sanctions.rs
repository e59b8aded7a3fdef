//! Bans and mutes.

use crate::clock::Timestamp;
use crate::model::{Sanction, SanctionKind, Target};
use crate::store::error::StoreError;
use crate::store::feed::Change;
use crate::store::sql;
use crate::store::transaction::{Intent, Transaction};

/// Stores a ban or a mute, and deletes those that have ended by the given time.
pub struct Impose(pub Sanction, pub Timestamp);

impl Intent for Impose {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(Sanction { kind, target, label, ends }, now) = self;
        transaction.execute(sql!("DELETE FROM sanctions WHERE ends_at <= $1", now.0)).await?;
        let query = sql!(
            "INSERT INTO sanctions (penalty, target, label, ends_at) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (penalty, target) DO UPDATE SET label = $3, ends_at = $4",
            kind.word(),
            target.to_string(),
            label,
            ends.map(|ends| ends.0)
        );
        transaction.execute(query).await?;
        transaction.changes.push(Change::Sanctions);
        Ok(())
    }
}

/// Deletes a ban or a mute. The outcome is whether there was one.
pub struct Lift(pub SanctionKind, pub Target);

impl Intent for Lift {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let query = sql!(
            "DELETE FROM sanctions WHERE penalty = $1 AND target = $2",
            self.0.word(),
            self.1.to_string()
        );
        let was_there = transaction.execute(query).await?;
        transaction.changes.extend(was_there.then_some(Change::Sanctions));
        Ok(was_there)
    }
}
