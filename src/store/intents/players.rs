//! The rows of players. A guest has no row until there is something to keep.

use crate::clock::Timestamp;
use crate::model::{
    Account, Credential, FairPlay, KeyHash, Lists, Name, NameKey, PlayerId, Preferences,
};
use crate::store::error::StoreError;
use crate::store::feed::Change;
use crate::store::rows::{self, Columns};
use crate::store::transaction::{Intent, Transaction};
use crate::store::{Scope, Store, sql};

/// Stores the credentials, help records and preferences of a guest who has games or may come back.
pub struct KeepGuest {
    pub player: PlayerId,
    /// The hash of a new login key. `None` keeps any earlier key.
    pub key: Option<KeyHash>,
    pub credential: Option<Credential>,
    pub fair_play: FairPlay,
    /// The guest's preferences and lists, or `None` if they have not changed.
    pub choices: Option<(Preferences, Lists)>,
    pub at: Timestamp,
}

impl Intent for KeepGuest {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { player, at, .. } = *self;
        if !transaction.note_visit(player, self.key.as_ref(), at).await? {
            return Ok(());
        }
        if let Some(credential) = &self.credential {
            // Another connection may have tied it to a name meanwhile.
            transaction.tie_if_free(player, credential).await?;
        }
        if !self.fair_play.records().is_empty() {
            transaction.keep_fair_play(player, &self.fair_play).await?;
        }
        if let Some((preferences, lists)) = &self.choices {
            transaction.keep_lists(player, lists).await?;
            transaction.keep_preferences(player, *preferences).await?;
        }
        Ok(())
    }
}

/// Undoes a `ClaimName` whose key never reached its player, if that claim was committed.
pub struct UndoClaim {
    /// The account as it was before the claim.
    pub account: Account,
    pub old_key: Option<KeyHash>,
    pub unseen_key: KeyHash,
}

impl Intent for UndoClaim {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.account.id)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Account { id, name, .. } = &self.account;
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
        Ok(())
    }
}

/// Stores the time of a player's visit, for the rosters of their clubs.
pub struct NoteMemberVisit(pub PlayerId, pub Timestamp);

impl Intent for NoteMemberVisit {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(PlayerId(player), Timestamp(at)) = *self;
        transaction
            .execute(sql!("UPDATE members SET seen_at = $2 WHERE player = $1", player, at))
            .await
            .map(drop)
    }
}

impl Transaction<'_> {
    /// Gives a guest a row, unless the player has one.
    pub async fn ensure_player_row(&mut self, id: PlayerId) -> Result<(), StoreError> {
        let mut name = Name::guest(id);
        // Generated names are random, and so may collide.
        for _ in 0..3 {
            let query = sql!(
                "INSERT INTO players (id, name, name_key) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                id.0,
                name.as_str(),
                name.key().as_str(),
            );
            if self.execute(query).await? {
                self.changes.push(Change::Player(Account { id, name, is_named: false }));
                return Ok(());
            } else if self.player(id).await?.is_some() {
                return Ok(());
            }
            name = Name::guest(PlayerId::random());
        }
        Err(StoreError::Malformed("players"))
    }

    /// Puts off a guest's expiry, and stores any new `key`. Returns `false` if the player has a name.
    pub async fn note_visit(
        &mut self,
        id: PlayerId,
        key: Option<&KeyHash>,
        at: Timestamp,
    ) -> Result<bool, StoreError> {
        self.ensure_player_row(id).await?;
        self.execute(sql!(
            "INSERT INTO guests (player, key_hash, seen_at) SELECT id, $2, $3 FROM players \
             WHERE id = $1 AND key_hash IS NULL ON CONFLICT (player) DO UPDATE \
             SET key_hash = COALESCE($2, guests.key_hash), seen_at = $3",
            id.0,
            key.map(|key| &*key.0),
            at.0
        ))
        .await
    }

    /// Adds a player or renames one. Returns `false` if the name is taken.
    pub async fn rename(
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

    /// Deletes a player, and through the foreign keys every row of theirs.
    pub async fn delete_player(&mut self, id: PlayerId) -> Result<(), StoreError> {
        if self.execute(sql!("DELETE FROM players WHERE id = $1", id.0)).await? {
            self.changes.push(Change::PlayerGone(id));
        }
        Ok(())
    }

    /// Returns whether a player has a result on a level or in a contest.
    pub async fn has_results(&mut self, id: PlayerId) -> Result<bool, StoreError> {
        self.exists(sql!(
            "SELECT 1 FROM results WHERE player = $1 UNION ALL \
             SELECT 1 FROM contest_results WHERE player = $1 LIMIT 1",
            id.0
        ))
        .await
    }
}

impl Store {
    /// Returns the player who has this name, or one that looks like it.
    pub async fn player_called(&self, typed: &str) -> Result<Option<Account>, StoreError> {
        let query = sql!(
            "SELECT id, name, key_hash FROM players WHERE name_key IN ($1, $2) \
             ORDER BY CASE WHEN name_key = $1 THEN 0 ELSE 1 END LIMIT 1",
        );
        // PostgreSQL rejects NUL in text.
        let typed = &typed.replace('\0', "");
        let (stand_in, key) = (rows::stand_in_key(typed.trim()), NameKey::of(typed));
        self.first(query.bind(stand_in).bind(key.as_str()), rows::account).await
    }

    /// Returns the player who has this login key, who may be a guest that was given it on leaving.
    pub async fn owner_of_key(&self, key: &KeyHash) -> Result<Option<Account>, StoreError> {
        let query = sql!(
            "SELECT id, name, key_hash FROM players WHERE key_hash = $1 UNION ALL \
             SELECT id, name, players.key_hash FROM players JOIN guests ON player = id \
             WHERE guests.key_hash = $1 AND players.key_hash IS NULL",
        );
        self.first(query.bind(&*key.0), rows::account).await
    }

    /// Returns the guests who have a result from before `oldest`, or no result and no later visit. A
    /// guest with only contest results is kept.
    pub async fn lapsed_guests(&self, oldest: Timestamp) -> Result<Vec<PlayerId>, StoreError> {
        let query = sql!(
            "SELECT id FROM players WHERE key_hash IS NULL \
             AND COALESCE((SELECT MIN(achieved_at) FROM results WHERE player = id), \
             (SELECT $1 FROM contest_results WHERE player = id LIMIT 1), \
             (SELECT seen_at FROM guests WHERE player = id), -1) < $1",
        );
        self.all(query.bind(oldest.0), |row| row.integer(0).map(PlayerId)).await
    }
}
