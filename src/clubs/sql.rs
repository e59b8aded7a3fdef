//! The writes that make and change clubs. Each checks again, in its transaction, what the session checked in memory.

use std::collections::HashSet;

use super::refusal::ClubRefusal;
use crate::clock::Timestamp;
use crate::model::{Club, ClubCode, ClubId, KeyHash, Name, PlayerId};
use crate::modes;
use crate::store::rows::{Columns as _, SqlRow};
use crate::store::{Change, Intent, Scope, StoreError, Transaction, sql};
use crate::text::Plain;

type Decided<T> = Result<Result<T, ClubRefusal>, StoreError>;

pub struct MakeClub {
    pub id: ClubId,
    pub name: Plain,
    pub code: ClubCode,
    pub owner: PlayerId,
    pub at: Timestamp,
}

impl Intent for MakeClub {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self { id, name, code, owner, at } = self;
        let make = sql!(
            "INSERT INTO clubs (id, name, owner, code, has_chat, is_public) VALUES ($1, $2, $3, $4, 0, 0) \
             ON CONFLICT (id) DO NOTHING",
            id.0,
            name.as_str(),
            owner.0,
            code.as_str()
        );
        transaction.execute(make).await?;
        transaction.note_row(name.as_str().len());
        transaction.add_member(*id, *owner, *at).await
    }
}

/// Makes a player a member of the club that has `code`. The outcome is that club.
pub struct JoinClub {
    pub code: ClubCode,
    pub player: PlayerId,
    pub at: Timestamp,
}

impl Intent for JoinClub {
    type Outcome = Result<ClubId, ClubRefusal>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Decided<ClubId> {
        let find = sql!("SELECT id FROM clubs WHERE code = $1", self.code.as_str());
        let Some(club) = transaction.fetch(find, |row| row.integer(0).map(ClubId)).await?.pop()
        else {
            return Ok(Err(ClubRefusal::WrongCode));
        };
        if !transaction.is_member(club, self.player).await?
            && !transaction.has_room(club, 1).await?
        {
            return Ok(Err(ClubRefusal::Full));
        }
        transaction.add_member(club, self.player, self.at).await.map(|()| Ok(club))
    }
}

/// Makes `club` the one that a member's commands act on.
pub struct ChooseClub {
    pub club: ClubId,
    pub player: PlayerId,
    pub at: Timestamp,
}

impl Intent for ChooseClub {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        transaction.choose_club(self.club, self.player, self.at).await
    }
}

/// What an owner or the admin can do to a club.
#[derive(Clone, Debug)]
pub enum Alteration {
    Remove(PlayerId),
    Code(ClubCode),
    HandOver(PlayerId),
    Chat(bool),
    Public(bool),
    Close,
}

/// Alters a club. The outcome is `false`, and nothing changes, if the club is gone or no longer has this
/// `owner`, or if it would be handed to someone who has left.
pub struct AlterClub {
    pub club: ClubId,
    pub owner: Option<PlayerId>,
    pub alteration: Alteration,
}

impl Intent for AlterClub {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let club = self.club.0;
        if !transaction.is_owner(self.club, self.owner).await? {
            return Ok(false);
        }
        let query = match &self.alteration {
            Alteration::Remove(player) => {
                sql!("DELETE FROM members WHERE club = $1 AND player = $2", club, player.0)
            }
            Alteration::Code(code) => {
                sql!("UPDATE clubs SET code = $2 WHERE id = $1", club, code.as_str())
            }
            Alteration::HandOver(player) if !transaction.is_member(self.club, *player).await? => {
                return Ok(false);
            }
            Alteration::HandOver(player) => {
                sql!("UPDATE clubs SET owner = $2 WHERE id = $1", club, player.0)
            }
            Alteration::Chat(is_on) => {
                sql!("UPDATE clubs SET has_chat = $2 WHERE id = $1", club, i64::from(*is_on))
            }
            Alteration::Public(is_on) => {
                sql!("UPDATE clubs SET is_public = $2 WHERE id = $1", club, i64::from(*is_on))
            }
            Alteration::Close => {
                modes::close_club(transaction, self.club).await?;
                sql!("DELETE FROM clubs WHERE id = $1", club)
            }
        };
        transaction.execute(query).await?;
        transaction.hide_pupils(self.club).await?;
        transaction.changes.push(Change::Club(self.club));
        Ok(true)
    }
}

/// An account that is to be made for a pupil.
pub struct NewPupil {
    pub id: PlayerId,
    /// The name that the owner gave.
    pub name: Name,
    pub key: KeyHash,
}

/// Makes an account for each pupil, or for none. The outcome is the names that they were given, as one that
/// is taken gets a number.
pub struct AddPupils {
    pub club: ClubId,
    pub owner: PlayerId,
    pub pupils: Vec<NewPupil>,
    pub at: Timestamp,
}

impl Intent for AddPupils {
    type Outcome = Result<Vec<Name>, ClubRefusal>;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Decided<Vec<Name>> {
        let Self { club, owner, ref pupils, at } = *self;
        let enrolled = sql!(
            "SELECT id, name, asked FROM pupils p JOIN members m ON m.player = p.player AND m.club = p.club \
             JOIN players ON id = p.player WHERE p.club = $1",
            club.0
        );
        let read = |row: &SqlRow| {
            Ok((PlayerId(row.integer(0)?), Name::stored(row.text(1)?), row.text(2)?.to_owned()))
        };
        let mut enrolled = transaction.fetch(enrolled, read).await?;
        // A retry finds its own pupils there already.
        let before = enrolled.len();
        enrolled.retain(|(id, ..)| pupils.iter().all(|pupil| pupil.id != *id));
        let asked: HashSet<_> =
            pupils.iter().map(|pupil| pupil.name.key().as_str().to_owned()).collect();
        let is_asked = |(_, name, first): &&(_, Name, _)| {
            asked.contains(first) || asked.contains(name.key().as_str())
        };
        if !transaction.is_owner(club, Some(owner)).await? {
            return Ok(Err(ClubRefusal::Changed));
        } else if let Some((_, name, _)) = enrolled.iter().find(is_asked) {
            return Ok(Err(ClubRefusal::AlreadyPupil(name.clone())));
        } else if !transaction.has_room(club, pupils.len() - (before - enrolled.len())).await? {
            return Ok(Err(ClubRefusal::Full));
        }
        let mut names = Vec::new();
        for NewPupil { id, name: asked, key } in pupils {
            let mut name = asked.clone();
            for tries in 1_u32.. {
                if transaction.rename(*id, &name, Some(key)).await? {
                    break;
                }
                // Counting up would take ever longer for a common name, so after a few tries the number is random.
                name = asked.numbered(if tries < 5 {
                    tries + 1
                } else {
                    rand::random_range(6..=tries.pow(3))
                });
            }
            let enrol = sql!(
                "INSERT INTO pupils (player, club, asked, hidden) VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING",
                id.0,
                club.0,
                asked.key().as_str()
            );
            transaction.execute(enrol).await?;
            let join = sql!(
                "INSERT INTO members (club, player, chosen_at, seen_at) VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING",
                club.0,
                id.0,
                at.0
            );
            transaction.execute(join).await?;
            transaction.note_row(3 * name.as_str().len());
            names.push(name);
        }
        transaction.hide_pupils(club).await?;
        transaction.changes.push(Change::Club(club));
        Ok(Ok(names))
    }
}

/// Replaces the keys of pupils. The outcome is `false`, and nothing changes, unless all are still in the owner's care.
pub struct ReplaceKeys {
    pub club: ClubId,
    pub owner: PlayerId,
    pub keys: Vec<(PlayerId, KeyHash)>,
}

impl Intent for ReplaceKeys {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let pupils = sql!(
            "SELECT p.player FROM pupils p JOIN members m ON m.player = p.player AND m.club = p.club \
             JOIN clubs ON id = p.club WHERE id = $1 AND owner = $2",
            self.club.0,
            self.owner.0
        );
        let pupils = transaction.fetch(pupils, |row| row.integer(0).map(PlayerId)).await?;
        if !self.keys.iter().all(|(player, _)| pupils.contains(player)) {
            return Ok(false);
        }
        for (player, key) in &self.keys {
            transaction.replace_key(*player, key).await?;
        }
        Ok(true)
    }
}

impl Transaction<'_> {
    async fn is_owner(
        &mut self,
        club: ClubId,
        owner: Option<PlayerId>,
    ) -> Result<bool, StoreError> {
        let owner = owner.map_or(0, |owner| owner.0);
        self.exists(sql!(
            "SELECT 1 FROM clubs WHERE id = $1 AND COALESCE(owner, 0) = $2",
            club.0,
            owner
        ))
        .await
    }

    async fn is_member(&mut self, club: ClubId, player: PlayerId) -> Result<bool, StoreError> {
        self.exists(sql!("SELECT 1 FROM members WHERE club = $1 AND player = $2", club.0, player.0))
            .await
    }

    /// Returns whether the club can take this many `more` members.
    async fn has_room(&mut self, club: ClubId, more: usize) -> Result<bool, StoreError> {
        let count = self
            .fetch(sql!("SELECT COUNT(*) FROM members WHERE club = $1", club.0), |row| {
                row.count(0)
            });
        Ok(count.await?.pop().unwrap_or_default() as usize + more <= Club::MAX_MEMBERS)
    }

    async fn add_member(
        &mut self,
        club: ClubId,
        player: PlayerId,
        at: Timestamp,
    ) -> Result<(), StoreError> {
        let add = sql!(
            "INSERT INTO members (club, player, chosen_at, seen_at) VALUES ($1, $2, $3, $3) ON CONFLICT DO NOTHING",
            club.0,
            player.0,
            at.0
        );
        if self.execute(add).await? {
            self.note_row(0);
        }
        self.hide_pupils(club).await?;
        self.choose_club(club, player, at).await
    }

    /// Puts `club` ahead of the member's others, even if the clock has not moved on since their last choice.
    async fn choose_club(
        &mut self,
        club: ClubId,
        player: PlayerId,
        at: Timestamp,
    ) -> Result<(), StoreError> {
        let choose = sql!(
            "UPDATE members SET chosen_at = (SELECT CASE WHEN MAX(chosen_at) < $3 THEN $3 ELSE MAX(chosen_at) + 1 END \
             FROM members WHERE player = $2) WHERE club = $1 AND player = $2",
            club.0,
            player.0,
            at.0
        );
        self.changes.push(Change::Club(club));
        self.execute(choose).await.map(drop)
    }

    /// Hides or shows the pupils whom `club` has made. They are hidden unless they are still in it and it is public.
    async fn hide_pupils(&mut self, club: ClubId) -> Result<(), StoreError> {
        let flip = sql!(
            "UPDATE pupils SET hidden = 1 - hidden WHERE club = $1 AND hidden = CASE WHEN EXISTS \
             (SELECT 1 FROM members m JOIN clubs ON id = m.club WHERE m.club = $1 AND m.player = pupils.player \
             AND is_public = 1) THEN 1 ELSE 0 END RETURNING player, hidden",
            club.0
        );
        let flipped = self
            .fetch(flip, |row| Ok(Change::Hidden(PlayerId(row.integer(0)?), row.integer(1)? != 0)))
            .await?;
        self.changes.extend(flipped);
        Ok(())
    }
}
