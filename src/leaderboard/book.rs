//! Every player and result, in memory. Each change here also yields the write that stores it.

use std::collections::HashMap;

use super::key::KeyHash;
use super::ranking::{Place, Ranking};
use super::ratings::Ratings;
use super::standings::Standings;
use super::{Account, Name, NameKey};
use crate::puzzle::Metric;
use crate::store::{Best, BoardId, Change, PlayerId, PlayerRow, ResultRow, Store, StoreError};

/// One ranking of results.
pub type Contest = (BoardId, Metric);

pub struct Player {
    pub name: Name,
    name_key: NameKey,
    /// A guest has none.
    pub key: Option<KeyHash>,
    pub bests: Vec<(Contest, Best)>,
}

impl Player {
    pub fn best(&self, contest: Contest) -> Option<Best> {
        self.bests.iter().find(|(entered, _)| *entered == contest).map(|&(_, best)| best)
    }
}

pub fn place(player: PlayerId, metric: Metric, best: Best) -> Place {
    Place { score: best.counts[metric].into(), since: best.at, player }
}

#[derive(Default)]
pub struct Book {
    pub players: HashMap<PlayerId, Player>,
    names: HashMap<NameKey, PlayerId>,
    pub rankings: HashMap<Contest, Ranking>,
    pub standings: Standings,
    pub ratings: Ratings,
    /// Writes that the current request has yet to hand to the journal.
    pub changes: Vec<Change>,
}

impl Book {
    pub async fn load(store: &Store) -> Result<Self, StoreError> {
        let mut book = Self::default();
        let count = store.count_players().await?;
        book.players.reserve(count);
        book.names.reserve(count);
        store
            .each_player(|id, name, name_key, key_hash| {
                let (name_key, key) =
                    (NameKey(name_key.into()), key_hash.map(|hash| KeyHash(hash.into())));
                book.names.insert(name_key.clone(), id);
                book.players.insert(
                    id,
                    Player { name: Name::stored(name), name_key, key, bests: Vec::new() },
                );
            })
            .await?;
        let mut places = HashMap::<Contest, Vec<Place>>::new();
        store
            .each_result(|ResultRow { player: id, board, metric, best }| {
                if let Some(player) = book.players.get_mut(&id) {
                    // Most players have few results, and there may be very many players.
                    if player.bests.is_empty() {
                        player.bests.reserve_exact(Metric::BOTH.len());
                    }
                    player.bests.push(((board, metric), best));
                    places.entry((board, metric)).or_default().push(place(id, metric, best));
                }
            })
            .await?;
        book.rankings =
            places.into_iter().map(|(contest, places)| (contest, places.into())).collect();
        store.ratings().await?.into_iter().for_each(|(id, rating)| book.ratings.set(id, rating));
        Ok(book)
    }

    pub fn find(&self, name: &NameKey) -> Option<(Account, &Player)> {
        let id = *self.names.get(name)?;
        let player = self.players.get(&id)?;
        Some((Account { id, name: player.name.clone(), is_named: player.key.is_some() }, player))
    }

    /// Adds a player or renames one. The name must be free, or theirs.
    pub fn enrol(&mut self, id: PlayerId, name: Name, key: Option<KeyHash>) {
        let name_key = name.key();
        self.changes.push(Change::Player(PlayerRow {
            id,
            name: name.to_string(),
            name_key: name_key.0.to_string(),
            key_hash: key.as_ref().map(|hash| hash.0.to_string()),
        }));
        let player = self.players.entry(id).or_insert_with(|| Player {
            name: name.clone(),
            name_key: name_key.clone(),
            key: None,
            bests: Vec::new(),
        });
        self.names.remove(&player.name_key);
        self.names.insert(name_key.clone(), id);
        player.name = name;
        player.name_key = name_key;
        player.key = key;
    }

    /// Keeps `best` if it beats the player's own, or equals it and is older. The caller stores it.
    pub fn improve(&mut self, id: PlayerId, contest: Contest, best: Best) -> bool {
        let Some(player) = self.players.get_mut(&id) else { return false };
        let (new, old) =
            (place(id, contest.1, best), player.best(contest).map(|old| place(id, contest.1, old)));
        if old.is_some_and(|old| old <= new) {
            return false;
        }
        let ranking = self.rankings.entry(contest).or_default();
        if let Some(old) = old {
            ranking.remove(old);
        }
        ranking.insert(new);
        self.standings.withdraw(id, player);
        player.bests.retain(|(entered, _)| *entered != contest);
        player.bests.push((contest, best));
        self.standings.enter(id, player);
        true
    }

    /// Deletes those of a player's results that are `unwanted`, and counts them.
    pub fn strike(&mut self, id: PlayerId, unwanted: impl Fn(BoardId, Best) -> bool) -> usize {
        let Some(player) = self.players.get_mut(&id) else { return 0 };
        self.standings.withdraw(id, player);
        let struck: Vec<_> =
            player.bests.extract_if(.., |&mut ((board, _), best)| unwanted(board, best)).collect();
        self.standings.enter(id, player);
        for &((board, metric), best) in &struck {
            self.rankings.entry((board, metric)).or_default().remove(place(id, metric, best));
            self.changes.push(Change::DeleteResult { player: id, board, metric });
        }
        struck.len()
    }

    pub fn delete(&mut self, id: PlayerId) {
        self.strike(id, |_, _| true);
        self.ratings.remove(id);
        if let Some(player) = self.players.remove(&id) {
            self.names.remove(&player.name_key);
            self.changes.push(Change::DeletePlayer(id));
        }
    }

    /// Gives `to` each result of `from` that beats their own, and deletes `from`.
    pub fn merge(&mut self, from: PlayerId, to: PlayerId) {
        for ((board, metric), best) in
            self.players.get(&from).map(|player| player.bests.clone()).unwrap_or_default()
        {
            if self.improve(to, (board, metric), best) {
                self.changes.push(Change::MoveResult { from, to, board, metric });
            }
        }
        self.delete(from);
    }
}
