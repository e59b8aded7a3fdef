//! Tables in which each player has one entry, such as a rating, with people and programs listed apart.
//!
//! A guest's entry is held, and is ranked once they take a name.

use std::collections::HashMap;
use std::hash::Hash;

use super::player::Players;
use super::ranking::{RankKey, Ranking};
use super::scope::Scope;
use super::table::Table;
use crate::clock::Timestamp;
use crate::model::{League, PlayerId};

/// A player's entry in a mode's tables, such as a rating or a best score.
pub trait LeagueEntry: Copy {
    /// Tells apart the tables that one entry is ranked in, such as this week's and that of all time.
    type Table: Copy + Eq + Hash;

    /// Returns each table that the entry is in, with its score there and when that was reached. Higher
    /// is better.
    fn scores(self) -> impl Iterator<Item = (Self::Table, i64, Timestamp)>;

    /// Returns whether the entry is a program's although it is in the people's tables.
    fn is_program(self) -> bool {
        false
    }
}

/// Every player's entry of one type, and the rankings made of them.
pub struct LeagueTables<E: LeagueEntry> {
    entries: HashMap<(PlayerId, League), E>,
    rankings: HashMap<(League, E::Table), Ranking>,
}

impl<E: LeagueEntry> Default for LeagueTables<E> {
    fn default() -> Self {
        Self { entries: HashMap::new(), rankings: HashMap::new() }
    }
}

impl<E: LeagueEntry> LeagueTables<E> {
    pub fn get(&self, id: PlayerId, league: League) -> Option<E> {
        self.entries.get(&(id, league)).copied()
    }

    /// Replaces or removes a player's entry. A player who is not among `players` keeps none.
    pub fn set(&mut self, players: &Players, id: PlayerId, league: League, entry: Option<E>) {
        if let Some(old) = self.entries.remove(&(id, league)) {
            for (table, key) in rank_keys(id, league, old) {
                self.rankings.entry((league, table)).or_default().remove(key);
            }
        }
        let Some((entry, player)) = entry.zip(players.get(&id)) else { return };
        self.entries.insert((id, league), entry);
        for (table, key) in
            rank_keys(id, league, entry).filter(|_| player.is_named && !player.is_hidden)
        {
            self.rankings.entry((league, table)).or_default().insert(key);
        }
    }

    /// Ranks a player afresh after they have taken a name, or been hidden or deleted.
    pub fn refresh(&mut self, players: &Players, id: PlayerId) {
        for league in League::BOTH {
            self.set(players, id, league, self.get(id, league));
        }
    }

    /// Returns one page of a table, or its last page.
    pub fn page(
        &self,
        players: &Players,
        (league, table): (League, E::Table),
        page: usize,
        scope: &Scope,
    ) -> Table<E> {
        Table::of(players, self.rankings.get(&(league, table)), page, scope, |id, player| {
            let entry = self.get(id, league).filter(|_| player.is_named)?;
            let (_, key) =
                rank_keys(id, league, entry).find(|&(ranked_in, _)| ranked_in == table)?;
            Some((key, entry))
        })
    }
}

fn rank_keys<E: LeagueEntry>(
    player: PlayerId,
    league: League,
    entry: E,
) -> impl Iterator<Item = (E::Table, RankKey)> {
    let is_program = league == League::Programs || entry.is_program();
    entry
        .scores()
        .map(move |(table, score, since)| (table, RankKey::new(-score, is_program, since, player)))
}
