//! Every write the server makes. Each says what is wanted, and the database's rows decide it.
//!
//! An intent may be applied twice, as when a commit fails after it has reached the disk. A refusal
//! is an outcome like any other, and changes nothing.

mod accounts;
mod challenges;
mod contests;
mod dailies;
mod epochs;
mod fair_play;
mod guests;
mod host_keys;
mod housekeeping;
mod layouts;
mod leagues;
mod letters;
mod login;
mod moderation;
mod races;
mod results;
mod saves;
mod trials;

pub use accounts::{
    Claim, ClaimName, DeletePlayer, Forget, KeepPreferences, Rename, ResetKey, UndoClaim,
};
pub use challenges::{AcceptChallenge, MAX_CHALLENGES};
pub use contests::{CloseContest, OpenContest};
pub use dailies::DealDaily;
pub use epochs::Fenced;
pub use fair_play::NoteHelp;
pub use guests::KeepGuest;
pub use host_keys::ProposeHostKey;
pub use housekeeping::{ExpireGuests, RenewNameKeys, Trim};
pub(super) use layouts::{AddPlays, UNSOLVABLE};
pub use layouts::{KeepOptima, KeepWay, NoteArrivals};
pub use leagues::{HoldSprint, MarkBot, RecordSprint, RemoveFeats};
pub use letters::{KeepLists, MarkRead, Post};
pub use login::{Arrival, LogIn};
pub use moderation::{FileReport, Impose, Lift};
pub use races::{ChangeRace, KeepRaceGame, OpenRace};
pub use results::{RecordWin, RemoveResults, Verdict};
pub use saves::{KeepGame, Overwrite, SaveGame, Saved};
pub use trials::{CloseAttempt, Closed, Declined, KeepAttempt, OpenAttempt};

use serde::de::DeserializeOwned;

use super::{Change, Connection, StoreError, rows};
use crate::clock::Timestamp;
use crate::model::{Account, KeyHash, PlayerId};

pub trait Intent: Send + Sync + 'static {
    type Outcome: Send + 'static;

    fn apply(
        &self,
        transaction: &mut Transaction<'_>,
    ) -> impl Future<Output = Result<Self::Outcome, StoreError>> + Send;

    /// Logs what an admin would need to make up for a write that is given up.
    fn log_loss(&self) {}
}

/// No other write runs beside it, on any server.
pub struct Transaction<'a> {
    pub(super) db: &'a mut Connection,
    /// For the feed.
    pub(super) changes: Vec<Change>,
}

/// A statement with its parameters.
macro_rules! sql {
    ($sql:literal $(, $parameter:expr)* $(,)?) => {
        sqlx::query($sql)$(.bind($parameter))*
    };
}
use sql;

fn json(value: &impl serde::Serialize) -> Result<String, StoreError> {
    serde_json::to_string(value).map_err(|_| StoreError::Malformed("a table"))
}

type Query<'a> = sqlx::query::Query<'a, sqlx::Any, sqlx::any::AnyArguments>;

impl Transaction<'_> {
    /// Says whether any row changed.
    async fn execute(&mut self, query: Query<'_>) -> Result<bool, StoreError> {
        Ok(query.execute(&mut *self.db).await?.rows_affected() > 0)
    }

    async fn fetch<T>(
        &mut self,
        query: Query<'_>,
        read: fn(&rows::Row) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        query.fetch_all(&mut *self.db).await?.iter().map(read).collect()
    }

    async fn exists(&mut self, query: Query<'_>) -> Result<bool, StoreError> {
        Ok(!self.fetch(query, |_| Ok(())).await?.is_empty())
    }

    /// The JSON in one row. It is `None` too if that cannot be read, which should keep nobody out.
    async fn fetch_if_readable<T: DeserializeOwned>(
        &mut self,
        query: Query<'_>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.fetch(query, |row| Ok(rows::json(row).ok())).await?.pop().flatten())
    }

    async fn player(
        &mut self,
        id: PlayerId,
    ) -> Result<Option<(Account, Option<KeyHash>)>, StoreError> {
        let query = sql!("SELECT id, name, key_hash FROM players WHERE id = $1", id.0);
        Ok(self.fetch(query, rows::account_and_key).await?.pop())
    }

    /// Not if the player has been deleted meanwhile.
    async fn is_named(&mut self, id: PlayerId) -> Result<bool, StoreError> {
        Ok(self.player(id).await?.is_some_and(|(account, _)| account.is_named))
    }

    /// Whether this is the first time for an intent that adds to something.
    async fn is_first_time(&mut self, id: i64, at: Timestamp) -> Result<bool, StoreError> {
        self.execute(sql!(
            "INSERT INTO applied (id, applied_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            id,
            at.0
        ))
        .await
    }
}
