//! Reads the model's values from rows. Each function names the columns that it expects.

use sqlx::Row as _;

use super::StoreError;
use crate::clock::Timestamp;
use crate::model::{
    Account, Best, GameId, KeyHash, Name, Penalty, PlayerId, RankingId, Rating, ResultRow,
    Sanction, Save, SaveSummary, Slot, Spoiler, Target,
};
use crate::puzzle::{Counts, Family, Metric};

pub type Row = sqlx::sqlite::SqliteRow;

fn text(row: &Row, column: usize) -> Result<&str, StoreError> {
    Ok(row.try_get(column)?)
}

fn count(row: &Row, column: usize, table: &'static str) -> Result<u32, StoreError> {
    row.try_get::<i64, _>(column)?.try_into().map_err(|_| StoreError::Malformed(table))
}

/// `id, name, key_hash`
pub fn account(row: &Row) -> Result<Account, StoreError> {
    Ok(Account {
        id: PlayerId(row.try_get(0)?),
        name: Name::stored(text(row, 1)?),
        is_named: row.try_get::<Option<&str>, _>(2)?.is_some(),
    })
}

/// `id, name, key_hash`
pub fn account_and_key(row: &Row) -> Result<(Account, Option<KeyHash>), StoreError> {
    let hash = row.try_get::<Option<&str>, _>(2)?;
    Ok((account(row)?, hash.map(|hash| KeyHash(hash.into()))))
}

/// `player, board, metric, moves, steps, millis, achieved_at`
pub fn result(row: &Row) -> Result<ResultRow, StoreError> {
    let malformed = || StoreError::Malformed("results");
    let level = text(row, 1)?.parse().map_err(|_| malformed())?;
    let word = text(row, 2)?;
    let metric =
        Metric::BOTH.into_iter().find(|known| known.word() == word).ok_or_else(malformed)?;
    let counts = Counts { moves: count(row, 3, "results")?, steps: count(row, 4, "results")? };
    Ok(ResultRow {
        player: PlayerId(row.try_get(0)?),
        ranking: RankingId { level, metric },
        best: Best { counts, millis: row.try_get(5)?, at: Timestamp(row.try_get(6)?) },
    })
}

/// `player, skill, uncertainty, races, wins, rated_at`
pub fn rating(row: &Row) -> Result<(PlayerId, Rating), StoreError> {
    let rating = Rating {
        skill: row.try_get(1)?,
        uncertainty: row.try_get(2)?,
        races: count(row, 3, "ratings")?,
        wins: count(row, 4, "ratings")?,
        at: Timestamp(row.try_get(5)?),
    };
    Ok((PlayerId(row.try_get(0)?), rating))
}

/// `family, hints, expires_at`
pub fn spoiler(row: &Row) -> Result<Spoiler, StoreError> {
    Ok(Spoiler {
        family: Family(text(row, 0)?.parse().map_err(|_| StoreError::Malformed("spoilers"))?),
        hints: count(row, 1, "spoilers")?,
        expires: Timestamp(row.try_get(2)?),
    })
}

/// `slot, game_id, layout_id, board, hints, assisted, moves, millis, saved_at`
pub fn save_summary(row: &Row) -> Result<SaveSummary, StoreError> {
    Ok(SaveSummary {
        slot: Slot::stored(row.try_get(0)?),
        game_id: GameId(row.try_get(1)?),
        layout: row.try_get(2)?,
        level: row.try_get::<Option<&str>, _>(3)?.and_then(|key| key.parse().ok()),
        has_hints: row.try_get::<i64, _>(4)? != 0,
        is_assisted: row.try_get::<i64, _>(5)? != 0,
        moves: count(row, 6, "saves")?,
        millis: row.try_get(7)?,
        at: Timestamp(row.try_get(8)?),
    })
}

/// The columns of [`save_summary`], then `game`
pub fn save(row: &Row) -> Result<Save, StoreError> {
    Ok(Save { summary: save_summary(row)?, text: row.try_get(9)? })
}

/// `penalty, target, label`
pub fn sanction(row: &Row) -> Result<Sanction, StoreError> {
    let word = text(row, 0)?;
    let penalty = Penalty::BOTH.into_iter().find(|known| known.word() == word);
    match penalty.zip(Target::parse(text(row, 1)?)) {
        Some((penalty, target)) => Ok(Sanction { penalty, target, label: row.try_get(2)? }),
        None => Err(StoreError::Malformed("sanctions")),
    }
}

/// What stands in `name_key` for a player whose true key another has: two names that were distinct
/// when they were taken can come to look alike. No true key has this form.
pub fn stand_in_key(name: &str) -> String {
    format!("={name}")
}
