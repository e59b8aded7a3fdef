//! Taking a name, and returning to it.

use super::book::Book;
use super::{Leaderboard, LeaderboardError, LoginKey, Name, NameKey, Stored};
use crate::store::{Change, PlayerId};

/// Who a session plays as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub id: PlayerId,
    pub name: Name,
    pub is_named: bool,
}

impl Account {
    pub fn guest() -> Self {
        let id = PlayerId::random();
        Self { id, name: Name::guest(id), is_named: false }
    }
}

impl Leaderboard {
    /// Gives a player `name` and a new key. Their results stay theirs.
    pub async fn claim(
        &self,
        id: PlayerId,
        name: Name,
    ) -> Result<Stored<LoginKey>, LeaderboardError> {
        self.write(move |book: &mut Book| {
            if book.find(&name.key()).is_some_and(|(holder, _)| holder.id != id) {
                return Err(LeaderboardError::NameTaken);
            }
            // A new key under the same name is meant to shut others out, however they get in.
            if book.players.get(&id).is_some_and(|player| player.name == name) {
                book.changes.push(Change::DeleteSshKeys(id));
            }
            let key = LoginKey::random();
            book.enrol(id, name, Some(key.hash()));
            Ok(key)
        })
        .await
    }

    pub async fn authenticate(
        &self,
        name: NameKey,
        key: &LoginKey,
    ) -> Result<Option<Account>, LeaderboardError> {
        let hash = key.hash();
        self.read(move |book: &Book| {
            book.find(&name)
                .filter(|(_, player)| player.key.as_ref() == Some(&hash))
                .map(|(account, _)| account)
        })
        .await
    }

    pub async fn find(&self, name: NameKey) -> Result<Option<Account>, LeaderboardError> {
        self.read(move |book: &Book| book.find(&name).map(|(account, _)| account)).await
    }

    pub async fn named_account(&self, id: PlayerId) -> Result<Option<Account>, LeaderboardError> {
        self.read(move |book: &Book| {
            let player = book.players.get(&id).filter(|player| player.key.is_some())?;
            Some(Account { id, name: player.name.clone(), is_named: true })
        })
        .await
    }

    /// Deletes a player with all that is theirs.
    pub async fn forget(&self, id: PlayerId) -> Result<Stored<()>, LeaderboardError> {
        self.write(move |book: &mut Book| {
            book.delete(id);
            Ok(())
        })
        .await
    }

    /// Hands a guest's results to `owner`. When this returns, reads see every earlier write.
    pub async fn adopt(
        &self,
        owner: PlayerId,
        guest: PlayerId,
    ) -> Result<Stored<()>, LeaderboardError> {
        self.write(move |book: &mut Book| {
            if book.players.get(&guest).is_some_and(|player| player.key.is_none()) {
                book.merge(guest, owner);
            }
            Ok(())
        })
        .await
    }

    /// Stores something of a named player's, unless the player has been deleted meanwhile.
    pub async fn keep(
        &self,
        id: PlayerId,
        changes: Vec<Change>,
    ) -> Result<Stored<()>, LeaderboardError> {
        self.write(move |book: &mut Book| {
            if book.players.contains_key(&id) {
                book.changes.extend(changes);
            }
            Ok(())
        })
        .await
    }
}
