//! Reads every result in order, for an export.

use std::sync::Arc;

use futures::{Stream, StreamExt};

use super::rows::{self, Columns};
use super::{Connection, Database, Query, Store, StoreError};
use crate::model::{Account, Name, ResultRow};

/// A connection of its own, as the read would keep players waiting for one of theirs.
pub struct ResultReader {
    database: Arc<Database>,
    db: Connection,
}

impl Store {
    pub async fn open_results(&self) -> Result<ResultReader, StoreError> {
        Ok(ResultReader {
            database: Arc::clone(&self.database),
            db: self.database.connect().await?,
        })
    }
}

impl ResultReader {
    /// Returns each result by moves with its player, in the order of the names' bytes.
    pub fn by_name(&self) -> impl Stream<Item = Result<(Account, ResultRow), StoreError>> + Send {
        let collation = if self.database.is_shared() { "\"C\"" } else { "BINARY" };
        let query = Query::new(format!(
            "SELECT player, board, metric, moves, steps, millis, achieved_at, timed, program, name, key_hash \
             FROM players JOIN results ON player = id WHERE metric = 'moves' ORDER BY name COLLATE {collation}"
        ));
        self.db.stream(query).map(|row| {
            let (result, row) = row.and_then(|row| Ok((rows::result(&row)?, row)))?;
            let (name, is_named) = (Name::stored(row.text(9)?), row.optional_text(10)?.is_some());
            Ok((Account { id: result.player, name, is_named }, result))
        })
    }
}
