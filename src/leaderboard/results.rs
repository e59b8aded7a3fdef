//! Recording wins, and reading the tables.

use std::collections::HashMap;
use std::sync::Arc;

use super::book::{Book, Player, place};
use super::ranking::Ranking;
use super::{Account, Leaderboard, LeaderboardError, Name, Stored};
use crate::formats::grid;
use crate::puzzle::{Counts, Layout, Metric};
use crate::store::{Best, BoardId, Change, PlayerId, ResultRow};

pub const PAGE_ROWS: usize = 10;

/// An unassisted, finished game on a ranked board.
pub struct Win {
    pub account: Account,
    pub board: BoardId,
    pub layout: Arc<Layout>,
    pub best: Best,
    /// In stored notation.
    pub history: String,
}

/// Where a win leaves its player, in one count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placing {
    /// The rank of the player's best, which may be an earlier game.
    pub rank: usize,
    pub players: usize,
    pub best: u32,
    pub is_personal_best: bool,
    /// Whether it beats everyone before.
    pub is_record: bool,
}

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
    /// From 1.
    pub page: usize,
    pub players: usize,
}

impl Book {
    /// A page of `ranking`, or its last. `entry` gives a player's score in it, and what to show.
    pub(super) fn table<T>(
        &self,
        ranking: Option<&Ranking>,
        page: usize,
        viewer: PlayerId,
        entry: impl Fn(PlayerId, &Player) -> Option<(i64, T)>,
    ) -> Table<T> {
        let Some(ranking) = ranking else {
            return Table { rows: Vec::new(), own: None, page: 1, players: 0 };
        };
        let row = |id: PlayerId, rank: Option<usize>| {
            let player = self.players.get(&id)?;
            let (score, entry) = entry(id, player)?;
            let rank = rank.unwrap_or_else(|| ranking.rank(score));
            Some(Row { rank, name: player.name.clone(), is_viewer: id == viewer, entry })
        };
        let page = page.min(ranking.len().div_ceil(PAGE_ROWS)).max(1);
        let ranked = ranking.ranked((page - 1) * PAGE_ROWS).take(PAGE_ROWS);
        let rows: Vec<_> = ranked.filter_map(|(rank, id)| row(id, Some(rank))).collect();
        let own = if rows.iter().any(|row| row.is_viewer) { None } else { row(viewer, None) };
        Table { rows, own, page, players: ranking.len() }
    }

    fn record(&mut self, win: &Win) -> Counts<Placing> {
        let Win { account, board, best, .. } = win;
        if !self.players.contains_key(&account.id) {
            // This is a guest's first win. Generated names are random, and so may meet.
            let mut name = Name::guest(account.id);
            while self.find(&name.key()).is_some() {
                name = Name::guest(PlayerId::random());
            }
            self.enrol(account.id, name, None);
        }
        if !self.rankings.contains_key(&(*board, Metric::Moves)) {
            self.changes.push(Change::Board {
                id: *board,
                layout: grid::write(&win.layout, win.layout.start()),
            });
        }
        Counts::from_fn(|metric| {
            let record = self.rankings.get(&(*board, metric)).and_then(Ranking::best_score);
            let is_personal_best = self.improve(account.id, (*board, metric), *best);
            if is_personal_best {
                let row = ResultRow { player: account.id, board: *board, metric, best: *best };
                self.changes.push(Change::Result { row, history: win.history.clone() });
            }
            let standing =
                self.players.get(&account.id).and_then(|player| player.best((*board, metric)));
            let standing = standing.unwrap_or(*best).counts[metric];
            let ranking = self.rankings.entry((*board, metric)).or_default();
            Placing {
                rank: ranking.rank(standing.into()),
                players: ranking.len(),
                best: standing,
                is_personal_best,
                is_record: record.is_none_or(|record| i64::from(best.counts[metric]) < record),
            }
        })
    }
}

impl Leaderboard {
    pub async fn record(&self, win: Win) -> Result<Stored<Counts<Placing>>, LeaderboardError> {
        self.write(move |book: &mut Book| Ok(book.record(&win))).await
    }

    pub async fn top(
        &self,
        board: BoardId,
        metric: Metric,
        page: usize,
        viewer: PlayerId,
    ) -> Result<Table<Best>, LeaderboardError> {
        self.read(move |book: &Book| {
            book.table(book.rankings.get(&(board, metric)), page, viewer, |id, player| {
                player.best((board, metric)).map(|best| (place(id, metric, best).score, best))
            })
        })
        .await
    }

    /// Deletes a player's results on one board or on all, and counts them.
    pub async fn strike(
        &self,
        id: PlayerId,
        board: Option<BoardId>,
    ) -> Result<Stored<usize>, LeaderboardError> {
        self.write(move |book: &mut Book| {
            Ok(book.strike(id, |entered, _| board.is_none_or(|board| board == entered)))
        })
        .await
    }

    /// The player's fewest moves on each board that they have solved.
    pub async fn fewest_moves(
        &self,
        id: PlayerId,
    ) -> Result<HashMap<BoardId, u32>, LeaderboardError> {
        self.read(move |book: &Book| {
            let bests = book.players.get(&id).into_iter().flat_map(|player| &player.bests);
            bests
                .filter(|((_, metric), _)| *metric == Metric::Moves)
                .map(|&((board, _), best)| (board, best.counts.moves))
                .collect()
        })
        .await
    }
}
