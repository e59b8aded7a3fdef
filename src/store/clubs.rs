//! The copy in memory of the clubs, which says who belongs together and who is hidden from whom.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use super::rows::{Columns as _, SqlRow};
use super::{Change, Connection, StoreError, Update};
use crate::clock::Timestamp;
use crate::model::{Club, ClubCode, ClubId, Member, PlayerId};
use crate::store::Query;
use crate::sync::lock;
use crate::text::Plain;

/// A handle to the clubs. The feed keeps them current.
#[derive(Clone, Default)]
pub struct Clubs(Arc<Mutex<Directory>>);

#[derive(Default)]
struct Directory {
    by_id: HashMap<ClubId, Arc<Club>>,
    by_member: HashMap<PlayerId, Vec<ClubId>>,
    /// The pupils who are hidden, each with the club that made them. They may have left it since.
    hidden: Arc<HashMap<PlayerId, ClubId>>,
}

/// The players whom one player may see and reach.
pub struct Circle {
    viewer: PlayerId,
    clubs: Vec<Arc<Club>>,
    hidden: Arc<HashMap<PlayerId, ClubId>>,
}

impl Circle {
    /// Returns whether `other` is in the circle. A hidden pupil meets only those who share a club with them.
    pub fn has(&self, other: PlayerId) -> bool {
        let is_open = |player| !self.hidden.contains_key(&player);
        (is_open(other) && is_open(self.viewer))
            || other == self.viewer
            || self.clubs.iter().any(|club| club.has(other))
    }
}

impl Clubs {
    pub fn get(&self, id: ClubId) -> Option<Arc<Club>> {
        lock(&self.0).by_id.get(&id).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Club>> {
        lock(&self.0).by_id.values().cloned().collect()
    }

    /// Returns the clubs that `player` is in, with the one that they chose last first.
    pub fn of(&self, player: PlayerId) -> Vec<Arc<Club>> {
        let directory = lock(&self.0);
        let ids = directory.by_member.get(&player).into_iter().flatten();
        let mut clubs: Vec<_> = ids.filter_map(|id| directory.by_id.get(id).cloned()).collect();
        drop(directory);
        clubs.sort_by_key(|club| (club.members.get(&player).map(|member| member.chosen), club.id));
        clubs.reverse();
        clubs
    }

    /// Returns whether `player` has a part in what is for the members of `club`, or with `None` for the public.
    pub fn admits(&self, club: Option<ClubId>, player: PlayerId) -> bool {
        let directory = lock(&self.0);
        match club {
            Some(id) => directory.by_id.get(&id).is_some_and(|club| club.has(player)),
            None => !directory.hidden.contains_key(&player),
        }
    }

    pub fn is_in_any(&self, player: PlayerId) -> bool {
        lock(&self.0).by_member.contains_key(&player)
    }

    pub fn is_hidden(&self, player: PlayerId) -> bool {
        lock(&self.0).hidden.contains_key(&player)
    }

    /// Returns the club within which a hidden pupil plays. One who is in none has a club of their own, with no members.
    pub fn confinement(&self, player: PlayerId) -> Option<ClubId> {
        self.is_hidden(player)
            .then(|| self.of(player).first().map_or(ClubId(-player.0), |club| club.id))
    }

    pub fn circle(&self, viewer: PlayerId) -> Circle {
        let clubs = self.of(viewer);
        Circle { viewer, clubs, hidden: Arc::clone(&lock(&self.0).hidden) }
    }

    pub(super) async fn load(db: &Connection) -> Result<Self, StoreError> {
        let clubs = Self::default();
        clubs.refresh(db, None).await.map(|()| clubs)
    }

    pub(super) async fn follow(&self, db: &Connection, update: &Update) -> Result<(), StoreError> {
        let Update::Changes(changes) = update else { return self.refresh(db, None).await };
        let mut stale = BTreeSet::new();
        for change in changes {
            match *change {
                Change::Club(id) => _ = stale.insert(id),
                Change::PlayerGone(id) => stale.extend(self.of(id).iter().map(|club| club.id)),
                _ => {}
            }
        }
        for id in stale {
            self.refresh(db, Some(id)).await?;
        }
        Ok(())
    }

    /// Reads one club again, or all of them.
    async fn refresh(&self, db: &Connection, only: Option<ClubId>) -> Result<(), StoreError> {
        let read = async |select: &str, column: &str| {
            let condition = only.map_or("1 = 1".to_owned(), |id| format!("{column} = {}", id.0));
            let query = Query::new(format!("{select} {condition}"));
            query.uncached().fetch_all(db).await
        };
        let clubs = read(
            "SELECT id, name, COALESCE(owner, 0), code, has_chat, is_public FROM clubs WHERE",
            "id",
        )
        .await?;
        let members = "SELECT m.club, m.player, chosen_at, COALESCE(p.club, 0) FROM members m \
                       LEFT JOIN pupils p ON p.player = m.player WHERE";
        let members = read(members, "m.club").await?;
        let hidden = read("SELECT player, club FROM pupils WHERE hidden = 1 AND", "club").await?;

        let mut clubs: HashMap<_, _> = clubs.iter().map(club_from_row).collect::<Result<_, _>>()?;
        for row in &members {
            let id = ClubId(row.integer(0)?);
            let member =
                Member { is_pupil: row.integer(3)? == id.0, chosen: Timestamp(row.integer(2)?) };
            if let Some(club) = clubs.get_mut(&id) {
                club.members.insert(PlayerId(row.integer(1)?), member);
            }
        }
        let pupil = |row: &SqlRow| Ok((PlayerId(row.integer(0)?), ClubId(row.integer(1)?)));
        let hidden = hidden.iter().map(pupil).collect::<Result<_, StoreError>>()?;
        lock(&self.0).replace(only, clubs.into_values(), hidden);
        Ok(())
    }
}

impl Directory {
    /// Replaces what is known of one club, or of all.
    fn replace(
        &mut self,
        only: Option<ClubId>,
        clubs: impl Iterator<Item = Club>,
        hidden: HashMap<PlayerId, ClubId>,
    ) {
        match only {
            Some(id) => self.remove(id),
            None => *self = Self::default(),
        }
        let all_hidden = Arc::make_mut(&mut self.hidden);
        all_hidden.retain(|_, club| Some(*club) != only);
        all_hidden.extend(hidden);
        for club in clubs {
            for &member in club.members.keys() {
                self.by_member.entry(member).or_default().push(club.id);
            }
            self.by_id.insert(club.id, Arc::new(club));
        }
    }

    fn remove(&mut self, id: ClubId) {
        let Some(club) = self.by_id.remove(&id) else { return };
        for member in club.members.keys() {
            let mut joined = self.by_member.remove(member).unwrap_or_default();
            joined.retain(|&other| other != id);
            if !joined.is_empty() {
                self.by_member.insert(*member, joined);
            }
        }
    }
}

/// Reads the columns `id, name, owner, code, has_chat, is_public`, where an owner of 0 is none.
fn club_from_row(row: &SqlRow) -> Result<(ClubId, Club), StoreError> {
    let (id, owner) = (ClubId(row.integer(0)?), row.integer(2)?);
    let club = Club {
        id,
        name: Plain::from(row.text(1)?.to_owned()),
        owner: (owner != 0).then_some(PlayerId(owner)),
        code: ClubCode::typed(row.text(3)?),
        has_chat: row.integer(4)? != 0,
        is_public: row.integer(5)? != 0,
        members: HashMap::new(),
    };
    Ok((id, club))
}
