//! The intents that take a name, change its key, log in, and delete a player.

use sqlx::Row as _;

use crate::clock::Timestamp;
use crate::model::{
    Account, Credential, Epoch, FairPlay, KeyHash, League, Lists, Name, PlayerId, Preferences,
    ResultRow, Save, Slot,
};
use crate::modes::{self, Suspended};
use crate::puzzle::Metric;
use crate::store::intents::Overwrite;
use crate::store::{Intent, StoreError, Transaction, reads, rows, sql};

/// Gives a player a name and a new key. The player keeps their results.
pub struct ClaimName {
    pub player: PlayerId,
    /// The key that the session logged in with. A guest has none.
    pub old_key: Option<KeyHash>,
    /// The new name, or `None` to keep the stored one, which the admin may have changed.
    pub name: Option<Name>,
    pub key: KeyHash,
    pub fair_play: FairPlay,
    pub preferences: Preferences,
    pub lists: Lists,
    pub credential: Option<Credential>,
    pub at: Timestamp,
}

/// The outcome of [`ClaimName`].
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

/// Replaces a lost key for the admin. The outcome is `false` if the player no longer has a name.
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

/// Deletes a player and all their data at their own request. The outcome is `false`, and nothing is
/// deleted, if `key` is no longer their key.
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

/// Deletes a player and all their data, without checking a key.
pub struct DeletePlayer(pub PlayerId);

impl Intent for DeletePlayer {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(player) = *self;
        transaction.delete_belongings(player).await?;
        transaction.delete_messages(player).await?;
        modes::remove_results(transaction, player, None).await?;
        transaction.execute(sql!("DELETE FROM results WHERE player = $1", player.0)).await?;
        transaction.delete_player(player).await
    }
}

/// Renames a player for the admin, keeping their key. The outcome is `false` if the name is taken or the
/// player has no name.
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

/// Logs a session in to an account, merging in a guest's results and the session's help records. Because
/// it runs in the write queue, it sees every help record and game that an earlier session queued. The
/// outcome is `None` if `key` is no longer the player's.
pub struct LogIn {
    pub player: PlayerId,
    /// The account's key. A guest account has none.
    pub key: Option<KeyHash>,
    /// The account that the session had before this login.
    pub from: Account,
    pub from_epoch: Epoch,
    pub fair_play: FairPlay,
    pub lists: Lists,
    /// A guest's unfinished game, to be saved if another is resumed.
    pub unfinished: Option<Save>,
    pub credential: Option<Credential>,
    pub at: Timestamp,
}

/// The account's stored state, as loaded by a successful [`LogIn`].
pub struct Arrival {
    pub account: Account,
    pub epoch: Epoch,
    pub fair_play: FairPlay,
    pub preferences: Option<Preferences>,
    pub lists: Lists,
    pub league: League,
    /// The game to resume.
    pub game: Option<Save>,
    pub parked: Vec<Save>,
    /// The modes that the player was in when they left.
    pub suspended: Suspended,
    /// How many of the guest's wins were discarded because the account had seen the solution.
    pub struck: usize,
}

impl Intent for LogIn {
    type Outcome = Option<Arrival>;

    async fn apply(
        &self,
        transaction: &mut Transaction<'_>,
    ) -> Result<Option<Arrival>, StoreError> {
        let player = transaction.player(self.player).await?;
        let Some((account, _)) = player.filter(|(_, key)| *key == self.key) else {
            return Ok(None);
        };
        let mut fair_play = transaction.fair_play(self.player).await?;
        let has_had_help = !(fair_play.records().is_empty() && self.fair_play.records().is_empty());
        let (mut lists, mut struck) = (transaction.lists(self.player).await?, 0);
        if self.from.is_named || self.from.id == self.player {
            // Merge, not add: these may be the same hints, carried to another name and back.
            fair_play.merge(&self.fair_play, self.at);
        } else {
            struck = transaction.adopt_results(self.from.id, self.player, &fair_play).await?;
            fair_play.add(&self.fair_play, self.at);
            if self.lists != Lists::default() {
                lists.add(&self.lists);
                transaction.keep_lists(self.player, &lists).await?;
            }
        }
        if !account.is_named {
            transaction.note_visit(self.player, None, self.at).await?;
        }
        if has_had_help {
            transaction.keep_fair_play(self.player, &fair_play).await?;
        }
        transaction.tie(self.player, self.credential.as_ref()).await?;
        if self.credential.is_some() {
            transaction.note_row(0);
        }

        let mut game = reads::saved(transaction.db, self.player, &Slot::current()).await?;
        if let Some(unfinished) = &self.unfinished {
            game.take_if(|kept| kept.summary.moves == 0);
            if game.is_some() {
                // This one slot may go over the limit, as the player did not choose to lose a game.
                transaction.save(self.player, unfinished, Overwrite::Anything).await?;
                transaction.note_row(unfinished.text.len());
            }
        }
        let preferences = transaction.preferences(self.player).await?;
        let league = transaction.league(self.player).await?;
        let mut parked = Vec::new();
        for slot in Slot::parked() {
            let Some(game) = reads::saved(transaction.db, self.player, &slot).await? else { break };
            parked.push(game);
        }

        let holds = (self.from.id == self.player).then_some(self.from_epoch);
        Ok(Some(Arrival {
            account,
            epoch: transaction.raise_epoch(self.player, holds).await?,
            suspended: Suspended::take(transaction, self.player).await?,
            fair_play,
            preferences,
            lists,
            league,
            game,
            parked,
            struck,
        }))
    }
}

impl Transaction<'_> {
    /// Replaces a named player's key, and returns whether there is such a player. Their SSH keys are
    /// untied too, as a new key is meant to shut others out however they get in.
    async fn replace_key(&mut self, id: PlayerId, key: &KeyHash) -> Result<bool, StoreError> {
        self.execute(sql!("DELETE FROM ssh_keys WHERE player = $1", id.0)).await?;
        self.execute(sql!(
            "UPDATE players SET key_hash = $2 WHERE id = $1 AND key_hash IS NOT NULL",
            id.0,
            &*key.0
        ))
        .await
    }

    /// Moves to `owner` each of a guest's results that beats their own, and deletes the guest. Returns
    /// how many wins were discarded because `owner` had already seen the solution.
    async fn adopt_results(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<usize, StoreError> {
        // Most guests who log in have only just connected, and so have no rows.
        if self.player(guest).await?.is_none() {
            return Ok(0);
        }
        let query = sql!(
            "DELETE FROM results WHERE player = $1 \
             RETURNING player, board, metric, moves, steps, millis, achieved_at, history",
            guest.0
        );
        let read = |row: &rows::SqlRow| Ok((rows::result(row)?, row.try_get::<String, _>(7)?));
        let mut struck = 0;
        for (row, history) in self.fetch(query, read).await? {
            if self.was_assisted(row.ranking.level, row.best, fair_play).await? {
                struck += usize::from(row.ranking.metric == Metric::Moves);
            } else {
                self.record_if_better(ResultRow { player: owner, ..row }, &history).await?;
            }
        }
        modes::adopt_guest(self, guest, owner, fair_play).await?;
        self.delete_player(guest).await?;
        Ok(struck)
    }
}
