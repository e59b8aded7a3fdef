//! The record of solver help that each name has had.

use crate::model::{FairPlay, HelpRecord, PlayerId};
use crate::store::error::StoreError;
use crate::store::transaction::Transaction;
use crate::store::{Query, rows, sql};

impl Transaction<'_> {
    pub async fn fair_play(&mut self, player: PlayerId) -> Result<FairPlay, StoreError> {
        let query =
            sql!("SELECT family, hints, expires_at FROM help_records WHERE player = $1", player.0);
        self.fetch(query, rows::record).await.map(FairPlay::new)
    }

    /// Replaces all of a player's help records, which also drops those that have expired.
    pub async fn keep_fair_play(
        &mut self,
        player: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<(), StoreError> {
        let clear = sql!("DELETE FROM help_records WHERE player = $1", player.0);
        let records = fair_play.records().iter().map(|&record| upsert(player, record));
        self.db.execute_all([clear].into_iter().chain(records)).await
    }

    pub async fn keep_help_record(
        &mut self,
        player: PlayerId,
        record: HelpRecord,
    ) -> Result<(), StoreError> {
        self.execute(upsert(player, record)).await.map(drop)
    }
}

fn upsert(player: PlayerId, record: HelpRecord) -> Query {
    sql!(
        "INSERT INTO help_records (player, family, hints, expires_at) VALUES ($1, $2, $3, $4) \
         ON CONFLICT (player, family) DO UPDATE SET hints = $3, expires_at = $4",
        player.0,
        record.family.0.to_string(),
        i64::from(record.hints),
        record.expires.0,
    )
}
