//! One page of a ranking.

use super::player::{Players, RankedPlayer};
use super::ranking::{RankKey, Ranking};
use super::scope::Scope;
use crate::model::{Name, PlayerId};
use crate::text::Plain;

pub const PAGE_ROWS: usize = 10;

#[derive(Clone, Debug)]
pub struct Row<T> {
    pub rank: usize,
    pub name: Name,
    pub is_viewer: bool,
    pub is_program: bool,
    pub entry: T,
}

/// One page of a ranking.
#[derive(Clone, Debug)]
pub struct Table<T> {
    pub rows: Vec<Row<T>>,
    /// The viewer's row, if it is on another page.
    pub own: Option<Row<T>>,
    /// The page number, from 1.
    pub page: usize,
    pub pages: usize,
    pub players: usize,
    /// The name of the club that the ranking is narrowed to.
    pub club: Option<Plain>,
}

impl<T> Table<T> {
    /// Makes a page of `ranking`, or its last. `entry` returns a player's key in the ranking, and what to show.
    pub fn of(
        players: &Players,
        ranking: Option<&Ranking>,
        page: usize,
        scope: &Scope,
        entry: impl Fn(PlayerId, &RankedPlayer) -> Option<(RankKey, T)>,
    ) -> Self {
        Self::with_rows(PAGE_ROWS, players, ranking, page, scope, entry)
    }

    /// Converts each row's entry, and drops the rows that have none.
    pub fn filter_map<U>(self, convert: impl Fn(T) -> Option<U>) -> Table<U> {
        let row = |Row { rank, name, is_viewer, is_program, entry }| {
            Some(Row { rank, name, is_viewer, is_program, entry: convert(entry)? })
        };
        let Self { rows, own, page, pages, players, club } = self;
        Table {
            rows: rows.into_iter().filter_map(row).collect(),
            own: own.and_then(row),
            page,
            pages,
            players,
            club,
        }
    }

    /// Makes a page as [`Self::of`] does, where each page has `page_rows` rows.
    pub fn with_rows(
        page_rows: usize,
        players: &Players,
        ranking: Option<&Ranking>,
        page: usize,
        scope: &Scope,
        entry: impl Fn(PlayerId, &RankedPlayer) -> Option<(RankKey, T)>,
    ) -> Self {
        let ranking = scope.narrow(players, ranking, |id, player| Some(entry(id, player)?.0));
        let (viewer, club) = (scope.viewer, scope.club.as_ref().map(|club| club.name.clone()));
        let row = |id: PlayerId, rank: Option<usize>| {
            let player = players.get(&id)?;
            let (key, entry) = entry(id, player)?;
            let rank = rank.unwrap_or_else(|| ranking.rank(key.score));
            Some(Row {
                rank,
                name: player.name.clone(),
                is_viewer: Some(id) == viewer,
                is_program: key.is_program(),
                entry,
            })
        };
        let pages = ranking.len().div_ceil(page_rows).max(1);
        let page = page.clamp(1, pages);
        let ranked = ranking.ranked((page - 1) * page_rows).take(page_rows);
        let rows: Vec<_> = ranked.filter_map(|(rank, id)| row(id, Some(rank))).collect();
        let elsewhere = viewer.filter(|_| !rows.iter().any(|row| row.is_viewer));
        let own = elsewhere.and_then(|viewer| row(viewer, None));
        Self { rows, own, page, pages, players: ranking.len(), club }
    }
}
