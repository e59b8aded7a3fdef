//! A player's preferences, and their lists of ignored players and skipped levels.

use crate::model::{Lists, PlayerId, Preferences};
use crate::store::error::StoreError;
use crate::store::transaction::{Intent, Transaction, to_json};
use crate::store::{Scope, sql};

pub struct KeepPreferences(pub PlayerId, pub Preferences);

impl Intent for KeepPreferences {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if transaction.is_named(self.0).await? {
            transaction.keep_preferences(self.0, self.1).await?;
        }
        Ok(())
    }
}

pub struct KeepLists(pub PlayerId, pub Lists);

impl Intent for KeepLists {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if transaction.is_named(self.0).await? {
            transaction.keep_lists(self.0, &self.1).await?;
        }
        Ok(())
    }
}

impl Transaction<'_> {
    pub async fn preferences(&mut self, id: PlayerId) -> Result<Option<Preferences>, StoreError> {
        let query = sql!("SELECT preferences FROM preferences WHERE player = $1", id.0);
        self.fetch_if_readable(query).await
    }

    pub async fn keep_preferences(
        &mut self,
        id: PlayerId,
        preferences: Preferences,
    ) -> Result<(), StoreError> {
        let query = sql!(
            "INSERT INTO preferences (player, preferences) VALUES ($1, $2) \
             ON CONFLICT (player) DO UPDATE SET preferences = $2",
            id.0,
            to_json(&preferences)?,
        );
        self.execute(query).await.map(drop)
    }

    pub async fn lists(&mut self, player: PlayerId) -> Result<Lists, StoreError> {
        let query = sql!("SELECT lists FROM lists WHERE player = $1", player.0);
        Ok(self.fetch_if_readable(query).await?.unwrap_or_default())
    }

    pub async fn keep_lists(&mut self, player: PlayerId, lists: &Lists) -> Result<(), StoreError> {
        let query = if *lists == Lists::default() {
            sql!("DELETE FROM lists WHERE player = $1", player.0)
        } else {
            sql!(
                "INSERT INTO lists (player, lists) VALUES ($1, $2) \
                 ON CONFLICT (player) DO UPDATE SET lists = $2",
                player.0,
                to_json(lists)?
            )
        };
        self.execute(query).await.map(drop)
    }
}
