//! Bans, mutes and reports.

use super::{Intent, Transaction, json, sql};
use crate::clock::Timestamp;
use crate::model::{PlayerReport, Sanction, SanctionKind, Target};
use crate::store::{Change, StoreError};

/// Also clears away those that have ended by this time.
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

/// Says whether there was such a sanction.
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

/// Takes the place of any earlier one by the same player about the same other.
pub struct FileReport(pub PlayerReport);

impl Intent for FileReport {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let PlayerReport { from, about, at, .. } = &self.0;
        let query = sql!(
            "INSERT INTO reports (reporter, subject, made_at, report) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (reporter, subject) DO UPDATE SET made_at = $3, report = $4",
            from.id.0,
            about.id.0,
            at.0,
            json(&self.0)?
        );
        transaction.execute(query).await?;
        let trim = sql!(
            "DELETE FROM reports WHERE made_at < \
             (SELECT made_at FROM reports ORDER BY made_at DESC LIMIT 1 OFFSET $1)",
            PlayerReport::KEPT - 1
        );
        transaction.execute(trim).await.map(drop)
    }
}
