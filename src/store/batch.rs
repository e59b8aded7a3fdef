//! Writes the games in a group many to a statement, ahead of the other intents.
//!
//! A game is skipped if its player has no row yet or has logged in elsewhere. It then keeps its place in the
//! group, and is applied like any other intent.

use std::collections::{HashMap, HashSet};

use super::entry::Entry;
use super::games::{self, ROWS_A_STATEMENT};
use super::{Connection, StoreError};

/// Writes the games among `entries`, and marks those that need nothing more.
pub(super) async fn write_games(db: &Connection, entries: &mut [Entry]) -> Result<(), StoreError> {
    // Only the latest state of each game is written.
    let latest: HashMap<_, _> = entries
        .iter()
        .filter_map(Entry::game)
        .map(|row| ((row.player, row.game.summary.id), row))
        .collect();
    let rows: Vec<_> = latest.into_values().collect();
    let mut written = HashSet::new();
    for some in rows.chunks(ROWS_A_STATEMENT) {
        written.extend(games::write_many(db, some).await?);
    }
    for entry in entries {
        let is_written =
            entry.game().is_some_and(|row| written.contains(&(row.player, row.game.summary.id)));
        entry.set_written(is_written);
    }
    Ok(())
}
