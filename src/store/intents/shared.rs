//! What holds for every player: the daily, bans and mutes.

use sqlx::Row as _;

use super::{Intent, Transaction, sql};
use crate::model::{Daily, Grade, Penalty, Sanction, Target};
use crate::store::{Change, StoreError};

/// Proposes a day's puzzle. The first proposal stands, and is the outcome.
pub struct DealDaily {
    pub daily: Daily,
    /// As a one-line grid.
    pub layout: String,
}

impl Intent for DealDaily {
    type Outcome = String;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<String, StoreError> {
        let query = sqlx::query(match self.daily.grade {
            Grade::Usual => {
                "INSERT INTO dailies (day, layout) VALUES ($1, $2) \
                 ON CONFLICT (day) DO UPDATE SET layout = dailies.layout RETURNING layout"
            }
            Grade::Easy => {
                "INSERT INTO easy_dailies (day, layout) VALUES ($1, $2) \
                 ON CONFLICT (day) DO UPDATE SET layout = easy_dailies.layout RETURNING layout"
            }
        });
        let query = query.bind(self.daily.day.0).bind(&self.layout);
        let dealt = transaction.fetch(query, |row| Ok(row.try_get(0)?)).await?;
        dealt.into_iter().next().ok_or(StoreError::Malformed("dailies"))
    }
}

pub struct Impose(pub Sanction);

impl Intent for Impose {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Sanction { penalty, target, label } = &self.0;
        let query = sql!(
            "INSERT INTO sanctions (penalty, target, label) VALUES ($1, $2, $3) \
             ON CONFLICT (penalty, target) DO UPDATE SET label = $3",
            penalty.word(),
            target.to_string(),
            label
        );
        transaction.execute(query).await?;
        transaction.changes.push(Change::Sanctions);
        Ok(())
    }
}

/// Says whether there was such a sanction.
pub struct Lift(pub Penalty, pub Target);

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
