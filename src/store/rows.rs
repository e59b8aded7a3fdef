//! Reads the model's values from rows. Each function names the columns that it expects.

use rusqlite::types::{self, ValueRef};
use serde::de::DeserializeOwned;

use super::error::StoreError;
use crate::clock::Timestamp;
use crate::model::{
    Account, Best, HelpRecord, KeyHash, Measure, Message, Name, PlayerId, RankingId, ResultRow,
    Sanction, SanctionKind, Target,
};
use crate::puzzle::{Counts, Family};

/// A row that a query has returned.
pub enum SqlRow {
    Sqlite(Vec<types::Value>),
    Postgres(tokio_postgres::Row),
}

/// A row, from whichever driver.
pub trait Columns {
    fn optional_integer(&self, column: usize) -> Result<Option<i64>, StoreError>;

    fn optional_text(&self, column: usize) -> Result<Option<&str>, StoreError>;

    fn integer(&self, column: usize) -> Result<i64, StoreError> {
        self.optional_integer(column)?.ok_or(StoreError::Malformed("a table"))
    }

    fn text(&self, column: usize) -> Result<&str, StoreError> {
        self.optional_text(column)?.ok_or(StoreError::Malformed("a table"))
    }

    fn count(&self, column: usize) -> Result<u32, StoreError> {
        self.integer(column)?.try_into().map_err(|_| StoreError::Malformed("a table"))
    }
}

impl Columns for SqlRow {
    fn optional_integer(&self, column: usize) -> Result<Option<i64>, StoreError> {
        let integer = match self {
            Self::Sqlite(row) => {
                row.get(column).and_then(|value| ValueRef::from(value).as_i64_or_null().ok())
            }
            // A literal such as `1` has 32 bits.
            Self::Postgres(row) => row.try_get(column).ok().or_else(|| {
                row.try_get::<_, Option<i32>>(column).ok().map(|narrow| narrow.map(i64::from))
            }),
        };
        integer.ok_or(StoreError::Malformed("a table"))
    }

    fn optional_text(&self, column: usize) -> Result<Option<&str>, StoreError> {
        let text = match self {
            Self::Sqlite(row) => {
                row.get(column).and_then(|value| ValueRef::from(value).as_str_or_null().ok())
            }
            Self::Postgres(row) => row.try_get(column).ok(),
        };
        text.ok_or(StoreError::Malformed("a table"))
    }
}

impl Columns for rusqlite::Row<'_> {
    fn optional_integer(&self, column: usize) -> Result<Option<i64>, StoreError> {
        self.get_ref(column)?.as_i64_or_null().map_err(|_| StoreError::Malformed("a table"))
    }

    fn optional_text(&self, column: usize) -> Result<Option<&str>, StoreError> {
        self.get_ref(column)?.as_str_or_null().map_err(|_| StoreError::Malformed("a table"))
    }
}

/// `id, name, key_hash`
pub fn account(row: &(impl Columns + ?Sized)) -> Result<Account, StoreError> {
    Ok(Account {
        id: PlayerId(row.integer(0)?),
        name: Name::stored(row.text(1)?),
        is_named: row.optional_text(2)?.is_some(),
    })
}

/// `id, name, key_hash`
pub fn account_and_key(row: &SqlRow) -> Result<(Account, Option<KeyHash>), StoreError> {
    let hash = row.optional_text(2)?;
    Ok((account(row)?, hash.map(|hash| KeyHash(hash.into()))))
}

/// `player, board, metric, moves, steps, millis, achieved_at, timed, program`
pub fn result(row: &(impl Columns + ?Sized)) -> Result<ResultRow, StoreError> {
    let malformed = || StoreError::Malformed("results");
    let level = row.text(1)?.parse().map_err(|_| malformed())?;
    let word = row.text(2)?;
    let measure =
        Measure::ALL.into_iter().find(|known| known.word() == word).ok_or_else(malformed)?;
    let counts = Counts { moves: row.count(3)?, steps: row.count(4)? };
    Ok(ResultRow {
        player: PlayerId(row.integer(0)?),
        ranking: RankingId { level, measure },
        best: Best {
            counts,
            millis: row.integer(5)?,
            at: Timestamp(row.integer(6)?),
            is_timed: row.integer(7)? != 0,
            is_program: row.integer(8)? != 0,
        },
    })
}

/// Parses the JSON in the first column.
pub fn json<T: DeserializeOwned>(row: &SqlRow) -> Result<T, StoreError> {
    json_at(row, 0)
}

pub fn json_at<T: DeserializeOwned>(row: &SqlRow, column: usize) -> Result<T, StoreError> {
    serde_json::from_str(row.text(column)?).map_err(|_| StoreError::Malformed("a table"))
}

/// `family, hints, expires_at`
pub fn record(row: &SqlRow) -> Result<HelpRecord, StoreError> {
    Ok(HelpRecord {
        family: Family(row.text(0)?.parse().map_err(|_| StoreError::Malformed("help_records"))?),
        hints: row.count(1)?,
        expires: Timestamp(row.integer(2)?),
    })
}

/// `penalty, target, label, ends_at`
pub fn sanction(row: &SqlRow) -> Result<Sanction, StoreError> {
    let word = row.text(0)?;
    let kind = SanctionKind::BOTH.into_iter().find(|known| known.word() == word);
    match kind.zip(Target::parse(row.text(1)?)) {
        Some((kind, target)) => Ok(Sanction {
            kind,
            target,
            label: row.text(2)?.to_owned(),
            ends: row.optional_integer(3)?.map(Timestamp),
        }),
        None => Err(StoreError::Malformed("sanctions")),
    }
}

/// Returns the `name_key` that is stored for a player whose true key another has: two names that were
/// distinct when they were taken can come to look alike. No true key has this form.
pub fn stand_in_key(name: &str) -> String {
    format!("={name}")
}

/// `id, player, sender_account, content, sent_at`
pub fn message(row: &SqlRow) -> Result<Message, StoreError> {
    Ok(Message {
        id: row.integer(0)?,
        to: PlayerId(row.integer(1)?),
        from: json_at(row, 2)?,
        content: json_at(row, 3)?,
        at: Timestamp(row.integer(4)?),
    })
}
