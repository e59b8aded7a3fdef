//! SQL and migrations. Reads go through a [`Store`]; every write goes through the [`Journal`].

mod change;
mod journal;
mod open;
mod rows;

pub use change::Change;
pub use journal::{Entry, Journal, Receipt, Writer};
pub use open::{OpenError, open};
pub use rows::{
    Best, BoardId, GameId, Penalty, PlayerId, PlayerRow, Rating, ResultRow, Sanction, SavedGame,
    Spoiler, Target,
};

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use futures::{StreamExt, TryStreamExt, stream};
use sqlx::SqlitePool;

use crate::clock::{Day, Timestamp};
use crate::puzzle::Family;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("a row of {0} is not in the stored format")]
    Malformed(&'static str),
    #[error("{0}")]
    Damaged(String),
}

#[derive(Clone)]
pub struct Store {
    readers: SqlitePool,
}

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
            let name_key: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?;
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

    /// Reads every page of the database, looking for damage.
    pub async fn verify(&self) -> Result<(), StoreError> {
        open::verify(&mut *self.readers.acquire().await?).await
    }

    pub async fn spoilers(&self, player: PlayerId) -> Result<Vec<Spoiler>, StoreError> {
        let rows: Vec<(String, u32, i64)> =
            sqlx::query_as("SELECT family, hints, expires_at FROM spoilers WHERE player = $1")
                .bind(player.0)
                .fetch_all(&self.readers)
                .await?;
        let spoiler = |(family, hints, expires): (String, u32, i64)| {
            let family: Family =
                Family(family.parse().map_err(|_| StoreError::Malformed("spoilers"))?);
            Ok(Spoiler { family, hints, expires: Timestamp(expires) })
        };
        rows.into_iter().map(spoiler).collect()
    }

    /// Newest first.
    pub async fn saves(&self, player: PlayerId) -> Result<Vec<SavedGame>, StoreError> {
        type Row = (String, i64, String, Option<String>, i64, i64, u32, i64, i64);
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at \
             FROM saves WHERE player = $1 ORDER BY saved_at DESC",
        )
        .bind(player.0)
        .fetch_all(&self.readers)
        .await?;
        let saved =
            |(slot, game_id, layout, board, hints, assisted, moves, millis, at): Row| SavedGame {
                slot,
                game_id: GameId(game_id),
                layout,
                board: board.as_deref().and_then(BoardId::parse),
                has_hints: hints != 0,
                is_assisted: assisted != 0,
                moves,
                millis,
                at: Timestamp(at),
            };
        Ok(rows.into_iter().map(saved).collect())
    }

    pub async fn saved_text(&self, player: PlayerId, slot: &str) -> Result<String, StoreError> {
        let query = sqlx::query_scalar("SELECT game FROM saves WHERE player = $1 AND slot = $2");
        Ok(query.bind(player.0).bind(slot).fetch_one(&self.readers).await?)
    }

    pub async fn daily(&self, day: Day) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar("SELECT layout FROM dailies WHERE day = $1");
        Ok(query.bind(day.0).fetch_optional(&self.readers).await?)
    }

    /// A player's moves in their best game by moves.
    pub async fn history(
        &self,
        player: PlayerId,
        board: BoardId,
    ) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT history FROM results WHERE player = $1 AND board = $2 AND metric = 'moves'",
        );
        Ok(query.bind(player.0).bind(board.to_string()).fetch_optional(&self.readers).await?)
    }

    pub async fn preferences(&self, player: PlayerId) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar("SELECT preferences FROM preferences WHERE player = $1");
        Ok(query.bind(player.0).fetch_optional(&self.readers).await?)
    }

    pub async fn ssh_key_owner(&self, fingerprint: &str) -> Result<Option<PlayerId>, StoreError> {
        let query = sqlx::query_scalar("SELECT player FROM ssh_keys WHERE fingerprint = $1");
        Ok(query.bind(fingerprint).fetch_optional(&self.readers).await?.map(PlayerId))
    }

    pub async fn ratings(&self) -> Result<Vec<(PlayerId, Rating)>, StoreError> {
        type Row = (i64, i64, i64, u32, u32, i64);
        let rows: Vec<Row> =
            sqlx::query_as("SELECT player, skill, uncertainty, races, wins, rated_at FROM ratings")
                .fetch_all(&self.readers)
                .await?;
        let rating = |(player, skill, uncertainty, races, wins, at): Row| {
            let [skill, uncertainty] =
                [skill, uncertainty].map(|parts| parts as f64 / rows::RATING_SCALE);
            (PlayerId(player), Rating { skill, uncertainty, races, wins, at: Timestamp(at) })
        };
        Ok(rows.into_iter().map(rating).collect())
    }

    pub async fn sanctions(&self) -> Result<Vec<Sanction>, StoreError> {
        let rows = sqlx::query_as("SELECT penalty, target, label FROM sanctions")
            .fetch_all(&self.readers)
            .await?;
        rows.into_iter()
            .map(Sanction::parse)
            .collect::<Option<_>>()
            .ok_or(StoreError::Malformed("sanctions"))
    }

    /// Copies the database as of one moment into a new file that only its owner can read.
    pub async fn backup(&self, path: &Path) -> Result<(), StoreError> {
        let file: File = File::options().write(true).create_new(true).mode(0o600).open(path)?;
        if let Err(cause) =
            sqlx::query("VACUUM INTO $1").bind(path.to_string_lossy()).execute(&self.readers).await
        {
            let _ = fs::remove_file(path);
            return Err(cause.into());
        }
        Ok(tokio::task::spawn_blocking(move || file.sync_all())
            .await
            .map_err(std::io::Error::other)??)
    }

    pub async fn close(&self) {
        self.readers.close().await;
    }
}
