//! Writes the games in the queue many to a statement, ahead of the other intents.
//!
//! Games that enter no ranking add nothing to the feed, and need not wait for its lock. A game is skipped
//! if its player has no row yet or has logged in elsewhere. It then keeps its place in the queue, and is
//! applied like any other intent.
//!
//! Without the lock, a game can land just after a login at another server has read it. That needs the two
//! servers to be out of touch, as a login otherwise waits for the earlier session. The later session's
//! game then stands.

use std::collections::{HashMap, HashSet};

use super::entry::Entry;
use super::games::{self, ROWS_A_STATEMENT};
use super::{Connection, Database, StoreError};

/// Writes the games among `entries`, and marks those that need nothing more. Fails only if the database
/// cannot be used just now.
pub(super) async fn write_games(
    database: &Database,
    db: &mut Connection,
    entries: &mut [Entry],
) -> Result<(), StoreError> {
    // Only the latest state of each game is written.
    let latest: HashMap<_, _> = entries
        .iter()
        .filter_map(Entry::game)
        .map(|row| ((row.player, row.game.summary.id), row))
        .collect();
    let mut rows: Vec<_> = latest.into_values().collect();
    // Servers that lock rows in the same order cannot deadlock.
    rows.sort_unstable_by_key(|row| (row.player, row.game.summary.id.0));
    let mut written = HashSet::new();
    for some in rows.chunks(ROWS_A_STATEMENT) {
        match database.with_timeout(games::write_many(db, some)).await {
            Ok(keys) => written.extend(keys),
            Err(cause) if cause.is_transient() => return Err(cause),
            // Applying each by itself finds the one that is to blame.
            Err(_) => {}
        }
    }
    for entry in entries {
        let is_written =
            entry.game().is_some_and(|row| written.contains(&(row.player, row.game.summary.id)));
        entry.set_written(is_written);
    }
    Ok(())
}
