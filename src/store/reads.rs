//! The queries that need not wait their turn behind writes.

use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Row, Sqlite};

use super::{Connection, Store, StoreError, feed, rows};
use crate::clock::{Day, Timestamp};
use crate::model::{
    Account, Credential, KeyHash, LevelKey, NameKey, PlayerId, Sanction, Save, SaveSummary, Slot,
};
use crate::sync::detached;

impl Store {
    /// The first row, for a session. There are few readers, so none is held while it awaits a turn.
    async fn first<T>(
        &self,
        query: Query<'static, Sqlite, SqliteArguments>,
        read: impl Fn(&SqliteRow) -> Result<T, StoreError>,
    ) -> Result<Option<T>, StoreError> {
        let readers = self.readers.clone();
        let row = detached(async move { query.fetch_optional(&readers).await }).await?;
        row.as_ref().map(read).transpose()
    }

    /// Whoever has this name, or one that looks like it.
    pub async fn player_called(&self, typed: &str) -> Result<Option<Account>, StoreError> {
        let query = sqlx::query(
            "SELECT id, name, key_hash FROM players WHERE name_key IN ($1, $2) \
             ORDER BY CASE WHEN name_key = $1 THEN 0 ELSE 1 END LIMIT 1",
        );
        let (stand_in, key) = (rows::stand_in_key(typed.trim()), NameKey::of(typed));
        self.first(query.bind(stand_in).bind(key.as_str()), rows::account).await
    }

    pub async fn owner_of_key(&self, key: &KeyHash) -> Result<Option<Account>, StoreError> {
        let query = sqlx::query("SELECT id, name, key_hash FROM players WHERE key_hash = $1");
        self.first(query.bind(&*key.0), rows::account).await
    }

    /// The player whom `credential` logs in, and the hash of their key.
    pub async fn owner_of_credential(
        &self,
        credential: &Credential,
    ) -> Result<Option<(Account, KeyHash)>, StoreError> {
        let query = sqlx::query(
            "SELECT id, name, key_hash FROM players JOIN ssh_keys ON player = id \
             WHERE fingerprint = $1",
        );
        let found = self.first(query.bind(&*credential.0), rows::account_and_key).await?;
        Ok(found.and_then(|(account, key)| Some((account, key?))))
    }

    /// Newest first, and without the game in hand.
    pub async fn saves(&self, player: PlayerId) -> Result<Vec<SaveSummary>, StoreError> {
        let readers = self.readers.clone();
        detached(async move { saves(&mut *readers.acquire().await?, player).await }).await
    }

    pub async fn saved(&self, player: PlayerId, slot: &Slot) -> Result<Option<Save>, StoreError> {
        let (readers, slot) = (self.readers.clone(), slot.clone());
        detached(async move { saved(&mut *readers.acquire().await?, player, &slot).await }).await
    }

    pub async fn daily(&self, day: Day) -> Result<Option<String>, StoreError> {
        let query = sqlx::query("SELECT layout FROM dailies WHERE day = $1");
        self.first(query.bind(day.0), |row| Ok(row.try_get(0)?)).await
    }

    /// A player's moves in their best game by moves.
    pub async fn history(
        &self,
        player: PlayerId,
        level: LevelKey,
    ) -> Result<Option<String>, StoreError> {
        let query = sqlx::query(
            "SELECT history FROM results WHERE player = $1 AND board = $2 AND metric = 'moves'",
        );
        self.first(query.bind(player.0).bind(level.to_string()), |row| Ok(row.try_get(0)?)).await
    }

    /// The guests who have a result from before `oldest`, or none at all.
    pub async fn lapsed_guests(&self, oldest: Timestamp) -> Result<Vec<PlayerId>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT id FROM players WHERE key_hash IS NULL \
             AND COALESCE((SELECT MIN(achieved_at) FROM results WHERE player = id), -1) < $1",
        );
        Ok(query.bind(oldest.0).fetch_all(&self.readers).await?.into_iter().map(PlayerId).collect())
    }

    pub async fn feed_position(&self) -> Result<i64, StoreError> {
        Ok(feed::head(&mut *self.readers.acquire().await?).await?)
    }
}

pub(super) async fn saves(
    db: &mut Connection,
    player: PlayerId,
) -> Result<Vec<SaveSummary>, StoreError> {
    let query = sqlx::query(
        "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at \
         FROM saves WHERE player = $1 AND slot <> '' ORDER BY saved_at DESC",
    );
    query.bind(player.0).fetch_all(db).await?.iter().map(rows::save_summary).collect()
}

pub(super) async fn saved(
    db: &mut Connection,
    player: PlayerId,
    slot: &Slot,
) -> Result<Option<Save>, StoreError> {
    let query = sqlx::query(
        "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at, game \
         FROM saves WHERE player = $1 AND slot = $2",
    );
    query
        .bind(player.0)
        .bind(slot.as_str())
        .fetch_optional(db)
        .await?
        .as_ref()
        .map(rows::save)
        .transpose()
}

pub(super) async fn sanctions(db: &mut Connection) -> Result<Vec<Sanction>, StoreError> {
    let query = sqlx::query("SELECT penalty, target, label FROM sanctions");
    query.fetch_all(db).await?.iter().map(rows::sanction).collect()
}
