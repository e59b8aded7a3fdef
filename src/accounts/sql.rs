//! The intents that take a name, change its key, log in, and delete a player.

use std::collections::HashSet;

use crate::clock::Timestamp;
use crate::model::{
    Account, Credential, Epoch, FairPlay, KeyHash, League, LevelKey, Lists, Name, PlayerId,
    Preferences, StoredGame,
};
use crate::modes::{self, Suspended};
use crate::session::ParkedGames;
use crate::store::games::{self, Lookup, Tally};
use crate::store::{Connection, Intent, Scope, StoreError, Transaction};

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

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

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
        if stored_name.is_none() {
            // Whoever shared the guest's cookie has no claim to the name.
            transaction.revoke_cookies(self.player).await?;
        }
        if let Some(credential) = &self.credential {
            transaction.tie_to_login(self.player, credential).await?;
        }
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
        modes::remove_results(transaction, player, None).await?;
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

/// Logs a session in to an account, merging in a guest's games and the session's help records. Because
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
    pub proof: Proof,
    pub at: Timestamp,
}

/// How a session has shown who it is.
pub enum Proof {
    /// The player typed a login key. If this holds the connection's SSH key or cookie, that is tied to the
    /// account, or is revoked if it does not [suit a login](Credential::suits_a_login).
    Key(Option<Credential>),
    /// The connection came with an SSH key or a cookie that is tied to the account.
    Credential(Credential),
}

/// What a session needs to know of its player's stored games.
#[derive(Default)]
pub struct AccountGames {
    /// The game that the account last had open in free play.
    pub last_open: Option<StoredGame>,
    pub parked: ParkedGames,
    pub solved_unranked: HashSet<LevelKey>,
    pub tally: Tally,
}

/// The account's stored state, as loaded by a successful [`LogIn`].
pub struct Arrival {
    pub account: Account,
    pub epoch: Epoch,
    pub fair_play: FairPlay,
    pub preferences: Option<Preferences>,
    pub lists: Lists,
    pub league: League,
    pub games: AccountGames,
    /// The modes that the player was in when they left.
    pub suspended: Suspended,
    /// How many of the guest's wins were discarded because the account had seen the solution or begun the daily.
    pub struck: usize,
}

impl Intent for LogIn {
    type Outcome = Option<Arrival>;

    fn scope(&self) -> Scope {
        Scope::of_both(self.player, self.from.id)
    }

    async fn apply(
        &self,
        transaction: &mut Transaction<'_>,
    ) -> Result<Option<Arrival>, StoreError> {
        let player = transaction.player(self.player).await?;
        let Some((account, _)) = player.filter(|(_, key)| *key == self.key) else {
            return Ok(None);
        };
        // This is read before a guest's games join the account's.
        let last_open = games::find(transaction.db, self.player, &Lookup::FreePlay).await?;
        let mut fair_play = transaction.fair_play(self.player).await?;
        let has_had_help = !(fair_play.records().is_empty() && self.fair_play.records().is_empty());
        let (mut lists, mut struck) = (transaction.lists(self.player).await?, 0);
        if self.from.is_named || self.from.id == self.player {
            // Merge, not add: these may be the same hints, carried to another name and back.
            fair_play.merge(&self.fair_play, self.at);
        } else {
            struck = transaction.merge_guest(self.from.id, self.player, &fair_play).await?;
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
        match &self.proof {
            Proof::Key(Some(credential)) => {
                transaction.tie_to_login(self.player, credential).await?;
                transaction.note_row(0);
            }
            Proof::Credential(Credential::Cookie(cookie, _)) => {
                transaction.retire_replaced_cookie(cookie).await?
            }
            Proof::Key(None) | Proof::Credential(Credential::SshKey(_)) => {}
        }
        let preferences = transaction.preferences(self.player).await?;
        let league = transaction.league(self.player).await?;
        let games =
            AccountGames { last_open, ..AccountGames::read(transaction.db, self.player).await? };

        let holds = (self.from.id == self.player).then_some(self.from_epoch);
        Ok(Some(Arrival {
            account,
            epoch: transaction.raise_epoch(self.player, holds).await?,
            suspended: Suspended::take(transaction, self.player).await?,
            fair_play,
            preferences,
            lists,
            league,
            games,
            struck,
        }))
    }
}

impl AccountGames {
    async fn read(db: &Connection, player: PlayerId) -> Result<Self, StoreError> {
        let tally = games::tally(db, player).await?;
        let mut stored = Self { tally, ..Self::default() };
        if tally.played > tally.solved {
            let in_progress = games::in_progress(db, player, ParkedGames::MOST).await?;
            stored.parked = ParkedGames::new(
                in_progress,
                games::unfinished(db, player, ParkedGames::RECENT).await?,
            );
        }
        if tally.solved > 0 {
            stored.solved_unranked = games::solved_without_rank(db, player).await?;
        }
        Ok(stored)
    }
}
