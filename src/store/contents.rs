//! Reads whole tables.
//!
//! A [`Connection`](super::Connection) to SQLite copies each value and sends it to another thread, which for a
//! million rows takes seconds. So there these few statements are stepped through in place, on a blocking thread.

use std::collections::HashMap;
use std::io;

use futures::TryStreamExt;
use rusqlite::{Connection, OpenFlags};
use tokio::task::spawn_blocking;

use super::database::Database;
use super::error::StoreError;
use super::intents::UNSOLVABLE;
use super::rows::{self, Columns};
use super::{Query, Store};
use crate::clock::Timestamp;
use crate::model::{
    Account, Fewest, LevelKey, Measure, Name, NameKey, PlayerId, Plays, RankingId, ResultRow,
};
use crate::modes::ModeChange;
use crate::puzzle::{Counts, Fingerprint, Metric};

const PLAYERS: &str = "SELECT id, name, key_hash FROM players";
const RESULTS: &str =
    "SELECT player, board, metric, moves, steps, millis, achieved_at, timed, program FROM results";

/// The rows from which the rankings are built.
pub struct Contents {
    pub players: Vec<Account>,
    /// The pupils who are left out of the public rankings.
    pub hidden: Vec<PlayerId>,
    pub results: Vec<ResultRow>,
    /// The rows of the modes' tables, each as the change that would add it.
    pub mode_rows: Vec<ModeChange>,
}

impl Contents {
    /// Reads the tables. Read the feed's position first: the rows may be newer than it, which following
    /// the feed from there puts right.
    pub(super) async fn load(database: &Database) -> Result<Self, StoreError> {
        Ok(Self {
            players: scan(database, PLAYERS, |row| rows::account(row).map(Some)).await?,
            hidden: scan(database, "SELECT player FROM pupils WHERE hidden = 1", |row| {
                Ok(Some(PlayerId(row.integer(0)?)))
            })
            .await?,
            results: scan(database, RESULTS, |row| rows::result(row).map(Some)).await?,
            mode_rows: ModeChange::load(database).await?,
        })
    }
}

impl Store {
    /// Returns the stored optima. A malformed row is skipped, as the solver can work it out again.
    pub(super) async fn optima(&self) -> Result<Vec<(Fingerprint, Fewest)>, StoreError> {
        scan(&self.database, "SELECT board, moves, steps FROM optima", |row| {
            let counts = Counts { moves: row.count(1).ok(), steps: row.count(2).ok() };
            let fewest = match row.integer(1) {
                Ok(UNSOLVABLE) => Fewest::Unsolvable,
                _ => Fewest::Counts(counts),
            };
            Ok(row.text(0).ok().and_then(|board| board.parse().ok()).zip(Some(fewest)))
        })
        .await
    }

    /// Returns the solver's best solutions, and the players' record games in each metric whose optimum is
    /// not proved.
    pub(super) async fn ways(
        &self,
        optima: &[(Fingerprint, Fewest)],
        results: &[ResultRow],
    ) -> Result<Vec<(Fingerprint, String)>, StoreError> {
        let mut ways = scan(&self.database, "SELECT board, way FROM ways", |row| {
            let board = row.text(0).ok().and_then(|board| board.parse().ok());
            Ok(board.zip(row.text(1).ok().map(str::to_owned)))
        })
        .await?;
        let mut records = HashMap::new();
        for row in results.iter().filter(|row| row.ranking.measure != Measure::Time) {
            let record = records.entry(row.ranking).or_insert(row);
            *record = std::cmp::min_by_key(*record, row, |row| row.ranking.measure.of(row.best));
        }
        for &(board, fewest) in optima {
            for metric in Metric::BOTH {
                if !matches!(fewest, Fewest::Counts(counts) if counts[metric].is_none()) {
                    records.remove(&RankingId {
                        level: LevelKey::Layout(board),
                        measure: metric.into(),
                    });
                }
            }
        }
        for (ranking, record) in records {
            if let LevelKey::Layout(board) = ranking.level {
                ways.extend(self.history(record.player, ranking).await?.map(|way| (board, way)));
            }
        }
        Ok(ways)
    }

    /// Returns when each board was first offered as a level.
    pub(super) async fn arrivals(&self) -> Result<Vec<(Fingerprint, Timestamp)>, StoreError> {
        scan(&self.database, "SELECT board, offered_at FROM arrivals", |row| {
            Ok(row.text(0)?.parse().ok().zip(Some(Timestamp(row.integer(1)?))))
        })
        .await
    }

    pub(super) async fn stored_plays(&self) -> Result<Vec<(Fingerprint, Plays)>, StoreError> {
        scan(&self.database, "SELECT board, began, finished FROM plays", |row| {
            let plays = Plays { began: row.count(1)?, finished: row.count(2)? };
            Ok(row.text(0)?.parse().ok().zip(Some(plays)))
        })
        .await
    }

    /// Returns the players whose stored name key is out of date under the current Unicode tables, each
    /// with the new key.
    pub async fn players_with_stale_keys(&self) -> Result<Vec<(PlayerId, NameKey)>, StoreError> {
        scan(&self.database, "SELECT id, name, name_key FROM players", |row| {
            let (id, key) = (PlayerId(row.integer(0)?), Name::stored(row.text(1)?).key());
            Ok((key.as_str() != row.text(2)?).then_some((id, key)))
        })
        .await
    }
}

/// Runs `sql` on a connection of its own, and collects the rows that `keep` maps to `Some`.
pub async fn scan<T: Send + 'static>(
    database: &Database,
    sql: &'static str,
    keep: fn(&dyn Columns) -> Result<Option<T>, StoreError>,
) -> Result<Vec<T>, StoreError> {
    let Database::Sqlite(path) = database.clone() else {
        let (db, mut kept) = (database.connect().await?, Vec::new());
        let mut rows = db.stream(Query::new(sql));
        while let Some(row) = database.with_timeout(rows.try_next()).await? {
            kept.extend(keep(&row)?);
        }
        drop(rows);
        db.close().await;
        return Ok(kept);
    };
    let read = move || {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        let mut statement = connection.prepare(sql)?;
        let (mut rows, mut kept) = (statement.query([])?, Vec::new());
        while let Some(row) = rows.next()? {
            kept.extend(keep(row)?);
        }
        Ok(kept)
    };
    spawn_blocking(read).await.map_err(io::Error::other)?
}
