//! Taking a name, changing its key and giving it up.

use super::{Intent, Transaction, json, sql};
use crate::clock::Timestamp;
use crate::model::{Account, Credential, FairPlay, KeyHash, Lists, Name, PlayerId, Preferences};
use crate::store::{Change, StoreError, rows};

/// Gives a player a name and a new key. Their results stay theirs.
pub struct ClaimName {
    pub player: PlayerId,
    /// The key that they came in by. A guest has none.
    pub old_key: Option<KeyHash>,
    /// With none, it stays as it is stored, which the admin may have changed.
    pub name: Option<Name>,
    pub key: KeyHash,
    pub fair_play: FairPlay,
    pub preferences: Preferences,
    pub lists: Lists,
    pub credential: Option<Credential>,
    pub at: Timestamp,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Claim {
    Granted(Name),
    Taken(Name),
    /// The player's key has been replaced elsewhere, or the player deleted.
    KeyChanged,
}

impl Intent for ClaimName {
    type Outcome = Claim;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<Claim, StoreError> {
        let (account, stored_key) = transaction.player(self.player).await?.unzip();
        let stored_key = stored_key.flatten();
        if stored_key != self.old_key && stored_key.as_ref() != Some(&self.key) {
            return Ok(Claim::KeyChanged);
        }
        let stored_name = account.filter(|account| account.is_named).map(|account| account.name);
        let Some(name) = self.name.as_ref().or(stored_name.as_ref()) else {
            return Ok(Claim::KeyChanged);
        };
        if stored_name.as_ref() == Some(name) {
            transaction.replace_key(self.player, &self.key).await?;
        } else if !transaction.rename(self.player, name, Some(&self.key)).await? {
            return Ok(Claim::Taken(name.clone()));
        }
        let mut fair_play = transaction.fair_play(self.player).await?;
        fair_play.merge(&self.fair_play, self.at);
        transaction.keep_fair_play(self.player, &fair_play).await?;
        transaction.keep_preferences(self.player, self.preferences).await?;
        transaction.keep_lists(self.player, &self.lists).await?;
        transaction.tie(self.player, self.credential.as_ref()).await?;
        Ok(Claim::Granted(name.clone()))
    }
}

/// Takes back a [`ClaimName`] whose key never reached its player, if that claim holds.
pub struct UndoClaim {
    /// As it was before.
    pub account: Account,
    pub old_key: Option<KeyHash>,
    pub unseen_key: KeyHash,
}

impl Intent for UndoClaim {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Account { id, name, is_named } = &self.account;
        let Some((claimed, key)) = transaction.player(*id).await? else { return Ok(()) };
        if key.as_ref() != Some(&self.unseen_key) {
            return Ok(());
        }
        let old_key = self.old_key.as_ref();
        // If the old name has been taken meanwhile, the old key opens the new one.
        if claimed.name == *name || !transaction.rename(*id, name, old_key).await? {
            let hash = old_key.map(|key| &*key.0);
            transaction
                .execute(sql!("UPDATE players SET key_hash = $2 WHERE id = $1", id.0, hash))
                .await?;
        }
        // A guest who could come back before still can.
        let visits = sql!("SELECT 1 FROM guests WHERE player = $1", id.0);
        if !is_named && !transaction.exists(visits).await? {
            transaction.delete_belongings(*id).await?;
        }
        Ok(())
    }
}

/// The admin's replacement of a lost key. It says whether the player still has a name.
pub struct ResetKey {
    pub player: PlayerId,
    pub key: KeyHash,
}

impl Intent for ResetKey {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        transaction.replace_key(self.player, &self.key).await
    }
}

pub struct KeepPreferences(pub PlayerId, pub Preferences);

impl Intent for KeepPreferences {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        if transaction.is_named(self.0).await? {
            transaction.keep_preferences(self.0, self.1).await?;
        }
        Ok(())
    }
}

/// Deletes a player with all that is theirs, and says whether `key` was still theirs to do that with.
pub struct Forget {
    pub player: PlayerId,
    pub key: Option<KeyHash>,
}

impl Intent for Forget {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        if transaction.player(self.player).await?.is_some_and(|(_, key)| key != self.key) {
            return Ok(false);
        }
        DeletePlayer(self.player).apply(transaction).await.map(|()| true)
    }
}

/// The same, on the admin's word.
pub struct DeletePlayer(pub PlayerId);

impl Intent for DeletePlayer {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(player) = *self;
        transaction.delete_belongings(player).await?;
        transaction.delete_feats(player).await?;
        transaction.withdraw_from_contests(player, None).await?;
        transaction.execute(sql!("DELETE FROM results WHERE player = $1", player.0)).await?;
        transaction.delete_player(player).await
    }
}

/// The admin's change of a name, which keeps its key. It says whether that could be done.
pub struct Rename {
    pub player: PlayerId,
    pub name: Name,
}

impl Intent for Rename {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Some((_, Some(key))) = transaction.player(self.player).await? else { return Ok(false) };
        transaction.rename(self.player, &self.name, Some(&key)).await
    }
}

impl Transaction<'_> {
    /// Adds a player or renames one, and says whether the name was free.
    pub(super) async fn rename(
        &mut self,
        id: PlayerId,
        name: &Name,
        key: Option<&KeyHash>,
    ) -> Result<bool, StoreError> {
        let name_key = name.key();
        let holders = sql!(
            "SELECT id FROM players WHERE name_key IN ($2, $3) AND id <> $1",
            id.0,
            name_key.as_str(),
            rows::stand_in_key(name.as_str()),
        );
        if self.exists(holders).await? {
            return Ok(false);
        }
        self.execute(sql!(
            "INSERT INTO players (id, name, name_key, key_hash) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (id) DO UPDATE SET name = $2, name_key = $3, key_hash = $4",
            id.0,
            name.as_str(),
            name_key.as_str(),
            key.map(|key| &*key.0),
        ))
        .await?;
        self.changes.push(Change::Player(Account {
            id,
            name: name.clone(),
            is_named: key.is_some(),
        }));
        Ok(true)
    }

    /// A new key under the same name is meant to shut others out, however they get in.
    async fn replace_key(&mut self, id: PlayerId, key: &KeyHash) -> Result<bool, StoreError> {
        self.execute(sql!("DELETE FROM ssh_keys WHERE player = $1", id.0)).await?;
        self.execute(sql!(
            "UPDATE players SET key_hash = $2 WHERE id = $1 AND key_hash IS NOT NULL",
            id.0,
            &*key.0
        ))
        .await
    }

    /// Browsers' cookies are in the table of SSH keys too.
    pub(super) async fn tie(
        &mut self,
        id: PlayerId,
        credential: Option<&Credential>,
    ) -> Result<(), StoreError> {
        if let Some(Credential(fingerprint)) = credential {
            self.execute(sql!(
                "INSERT INTO ssh_keys (fingerprint, player) VALUES ($1, $2) \
                 ON CONFLICT (fingerprint) DO UPDATE SET player = $2",
                &**fingerprint,
                id.0,
            ))
            .await?;
        }
        Ok(())
    }

    pub(super) async fn preferences(
        &mut self,
        id: PlayerId,
    ) -> Result<Option<Preferences>, StoreError> {
        let query = sql!("SELECT preferences FROM preferences WHERE player = $1", id.0);
        self.fetch_if_readable(query).await
    }

    pub(super) async fn keep_preferences(
        &mut self,
        id: PlayerId,
        preferences: Preferences,
    ) -> Result<(), StoreError> {
        let query = sql!(
            "INSERT INTO preferences (player, preferences) VALUES ($1, $2) \
             ON CONFLICT (player) DO UPDATE SET preferences = $2",
            id.0,
            json(&preferences)?,
        );
        self.execute(query).await.map(drop)
    }

    /// Deletes what only a name, or a guest who may come back, can have.
    async fn delete_belongings(&mut self, PlayerId(id): PlayerId) -> Result<(), StoreError> {
        for query in [
            sql!("DELETE FROM ssh_keys WHERE player = $1", id),
            sql!("DELETE FROM preferences WHERE player = $1", id),
            sql!("DELETE FROM ratings WHERE player = $1", id),
            sql!("DELETE FROM saves WHERE player = $1", id),
            sql!("DELETE FROM spoilers WHERE player = $1", id),
            sql!("DELETE FROM epochs WHERE player = $1", id),
            sql!("DELETE FROM held_sprints WHERE player = $1", id),
            sql!("DELETE FROM lists WHERE player = $1", id),
        ] {
            self.execute(query).await?;
        }
        Ok(())
    }

    /// Deletes a player's part in puzzles, sprints, challenges and letters.
    async fn delete_feats(&mut self, PlayerId(id): PlayerId) -> Result<(), StoreError> {
        for query in [
            sql!("DELETE FROM bots WHERE player = $1", id),
            sql!("DELETE FROM puzzle_ratings WHERE player = $1", id),
            sql!("DELETE FROM sprints WHERE player = $1", id),
            sql!("DELETE FROM trials WHERE player = $1", id),
            sql!("DELETE FROM challenges WHERE challenger = $1 OR rival = $1", id),
            sql!("DELETE FROM duels WHERE winner = $1 OR loser = $1", id),
            sql!("DELETE FROM letters WHERE player = $1 OR sender = $1", id),
            sql!("DELETE FROM race_places WHERE player = $1", id),
        ] {
            self.execute(query).await?;
        }
        Ok(())
    }

    /// Deletes a player who has no results left.
    pub(super) async fn delete_player(&mut self, id: PlayerId) -> Result<(), StoreError> {
        let query = sql!(
            "DELETE FROM players WHERE id = $1 \
             AND NOT EXISTS (SELECT 1 FROM results WHERE player = $1) \
             AND NOT EXISTS (SELECT 1 FROM contest_results WHERE player = $1)",
            id.0
        );
        if self.execute(query).await? {
            self.changes.push(Change::PlayerGone(id));
            // Most guests have had nothing but results.
            if self.execute(sql!("DELETE FROM guests WHERE player = $1", id.0)).await? {
                self.delete_belongings(id).await?;
                self.delete_feats(id).await?;
            }
        }
        Ok(())
    }
}
