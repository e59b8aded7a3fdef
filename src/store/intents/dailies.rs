//! The day's puzzles, which every server must agree on.

use sqlx::Row as _;

use super::{Intent, Transaction};
use crate::model::{Daily, Grade};
use crate::store::StoreError;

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
