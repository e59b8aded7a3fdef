//! Taking a name, changing its key, logging in, and deleting a player.

use std::fmt::Debug;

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
        transaction.delete_messages(player).await?;
        modes::remove_results(transaction, player, None).await?;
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

/// Joins what a session has won, and the help it has had, to a name's. Being in the queue, it sees
/// every mark and game that an earlier session left there. It has no outcome if the key is not the
/// player's any more.
pub struct LogIn {
    pub player: PlayerId,
    /// A guest has none.
    pub key: Option<KeyHash>,
    /// Who the session was until now.
    pub from: Account,
    pub from_epoch: Epoch,
    pub fair_play: FairPlay,
    pub lists: Lists,
    /// A guest's unfinished game, to be saved if another is resumed.
    pub unfinished: Option<Save>,
    pub credential: Option<Credential>,
    pub at: Timestamp,
}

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
    /// The guest's wins on layouts whose solution the name had seen.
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
            // These may be the same hints, carried to another name and back.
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

    /// Gives `owner` each of a guest's results that beats their own, and deletes the guest. It counts
    /// the wins that are struck out instead, as the name had already been shown the way.
    async fn adopt_results(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<usize, StoreError> {
        // Most who log in have only just connected.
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
            if self.was_spoiled(row.ranking.level, row.best, fair_play).await? {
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
