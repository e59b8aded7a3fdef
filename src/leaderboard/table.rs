//! One page of a ranking.

use super::player::{Players, RankedPlayer};
use super::ranking::{RankKey, Ranking};
use crate::model::{Name, PlayerId};

pub const PAGE_ROWS: usize = 10;

#[derive(Clone, Debug)]
pub struct Row<T> {
    pub rank: usize,
    pub name: Name,
    pub is_viewer: bool,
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
    pub players: usize,
}

impl<T> Table<T> {
    /// Makes a page of `ranking`, or its last. `entry` returns a player's key in the ranking, and what to show.
    pub fn of(
        players: &Players,
        ranking: &Ranking,
        page: usize,
        viewer: Option<PlayerId>,
        entry: impl Fn(PlayerId, &RankedPlayer) -> Option<(RankKey, T)>,
    ) -> Self {
        let row = |id: PlayerId, rank: Option<usize>| {
            let player = players.get(&id)?;
            let (key, entry) = entry(id, player)?;
            let rank = rank.unwrap_or_else(|| ranking.rank(key.score));
            Some(Row { rank, name: player.name.clone(), is_viewer: Some(id) == viewer, entry })
        };
        let page = page.min(ranking.len().div_ceil(PAGE_ROWS)).max(1);
        let ranked = ranking.ranked((page - 1) * PAGE_ROWS).take(PAGE_ROWS);
        let rows: Vec<_> = ranked.filter_map(|(rank, id)| row(id, Some(rank))).collect();
        let elsewhere = viewer.filter(|_| !rows.iter().any(|row| row.is_viewer));
        let own = elsewhere.and_then(|viewer| row(viewer, None));
        Self { rows, own, page, players: ranking.len() }
    }
}
