//! Loads all players and results at the start. For speed, this alone reads by SQLite's row ids.

use futures::{StreamExt, TryStreamExt, stream};

use super::{PlayerId, ResultRow, Store, StoreError};

impl Store {
    /// Gives each line of a whole table to `visit`. The driver's cost is by the row and the column,
    /// so SQLite joins both, for one range of its own row ids at a time.
    async fn scan(
        &self,
        last_row: &'static str,
        joined: &'static str,
        mut visit: impl FnMut(&str) -> Option<()>,
    ) -> Result<(), StoreError> {
        const ROWS: i64 = 10_000;
        let last: Option<i64> = sqlx::query_scalar(last_row).fetch_one(&self.readers).await?;
        let fetch = |first: i64| {
            sqlx::query_scalar::<_, Option<String>>(joined)
                .bind(first)
                .bind(first + ROWS)
                .fetch_one(&self.readers)
        };
        let mut chunks =
            stream::iter((0..=last.unwrap_or(0)).step_by(ROWS as usize)).map(fetch).buffered(2);
        while let Some(chunk) = chunks.try_next().await? {
            chunk
                .unwrap_or_default()
                .split_terminator(',')
                .try_for_each(&mut visit)
                .ok_or(StoreError::Malformed("players or results"))?;
        }
        Ok(())
    }

    pub async fn count_players(&self) -> Result<usize, StoreError> {
        let count: i64 =
            sqlx::query_scalar("SELECT COUNT(*) FROM players").fetch_one(&self.readers).await?;
        Ok(count.try_into().unwrap_or(0))
    }

    /// Gives `visit` each id, name, name key and key hash.
    pub async fn each_player(
        &self,
        mut visit: impl FnMut(PlayerId, &str, &str, Option<&str>),
    ) -> Result<(), StoreError> {
        // A name's key may hold any character, so it goes in hex.
        const JOINED: &str = "SELECT string_agg(concat_ws(' ', id, name, hex(name_key), key_hash), ',') \
                              FROM players WHERE rowid >= $1 AND rowid < $2";
        self.scan("SELECT MAX(rowid) FROM players", JOINED, |row| {
            let mut columns = row.split(' ');
            let (id, name, hex) = (columns.next()?.parse().ok()?, columns.next()?, columns.next()?);
            let byte = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
            let name_key: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?;
            visit(PlayerId(id), name, std::str::from_utf8(&name_key).ok()?, columns.next());
            Some(())
        })
        .await
    }

    pub async fn each_result(&self, mut visit: impl FnMut(ResultRow)) -> Result<(), StoreError> {
        const JOINED: &str = "SELECT string_agg(concat_ws(' ', player, board, metric, moves, steps, millis, \
                              achieved_at), ',') FROM results WHERE rowid >= $1 AND rowid < $2";
        self.scan("SELECT MAX(rowid) FROM results", JOINED, |row| {
            ResultRow::parse(row).map(&mut visit)
        })
        .await
    }
}
