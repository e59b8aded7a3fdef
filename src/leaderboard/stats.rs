//! Queries on the points tables: their pages, and a player's statistics.

use std::collections::HashSet;
use std::sync::Arc;

use tokio::task::block_in_place;

use super::player::RankedPlayer;
use super::ranking::Ranking;
use super::rankings::Rankings;
use super::scope::Scope;
use super::standings::{PointsTable, Score, optima};
use super::table::Table;
use crate::calendar::Day;
use crate::catalog::{Level, Pack, Snapshot};
use crate::clock::Timestamp;
use crate::model::{Best, LevelKey, PlayerId, RankingId};

#[derive(Debug, Default)]
pub struct Stats {
    /// How many levels the player has solved, including dailies and withdrawn layouts.
    pub solves: usize,
    pub dailies: usize,
    pub score: Score,
    pub rank: Option<usize>,
}

impl Rankings {
    /// Brings the points tables up to date with `snapshot`. This visits every result, so it runs in
    /// `block_in_place`.
    pub fn score_by(&mut self, snapshot: &Arc<Snapshot>) {
        if self.standings.snapshot.as_ptr() == Arc::as_ptr(snapshot) {
            return;
        }
        self.standings.snapshot = Arc::downgrade(snapshot);
        block_in_place(|| {
            self.standings.packs.clear();
            let optima = optima(&snapshot.levels);
            if self.standings.overall.optima != optima {
                self.standings.overall = PointsTable::new(optima, self.players.iter());
            }
        });
    }

    fn score_pack(&self, levels: &[Arc<Level>]) -> PointsTable {
        let optima = optima(levels);
        let ranking = |&level| self.by_level.get(&RankingId::by_moves(level));
        let ids: HashSet<_> =
            optima.keys().filter_map(ranking).flat_map(Ranking::players).collect();
        PointsTable::new(optima, ids.iter().filter_map(|id| self.players.get_key_value(id)))
    }

    /// Returns a page of the points table for `pack`, or for all the snapshot's levels.
    pub fn top_points(
        &mut self,
        snapshot: &Arc<Snapshot>,
        pack: Option<&Pack>,
        page: usize,
        scope: &Scope,
    ) -> Table<Score> {
        self.score_by(snapshot);
        if let Some(pack) = pack.filter(|pack| !self.standings.packs.contains_key(&pack.id)) {
            let table = block_in_place(|| self.score_pack(snapshot.levels_of(Some(pack))));
            self.standings.packs.insert(pack.id.clone(), table);
        }
        let table = pack.map_or(&self.standings.overall, |pack| &self.standings.packs[&pack.id]);
        Table::of(&self.players, Some(&table.ranking), page, scope, |id, player| {
            table.score(id, player)
        })
    }

    pub fn stats(&mut self, snapshot: &Arc<Snapshot>, id: PlayerId, scope: &Scope) -> Stats {
        self.score_by(snapshot);
        let Some(player) = self.players.get(&id) else { return Stats::default() };
        let overall = &self.standings.overall;
        let (key, score) = overall.score(id, player).unzip();
        let ranking = scope.narrow(&self.players, Some(&overall.ranking), |id, player| {
            Some(overall.score(id, player)?.0)
        });

        Stats {
            solves: player.solves().count(),
            dailies: self.daily_wins(id).len(),
            score: score.unwrap_or_default(),
            rank: key.map(|key| ranking.rank(key.score)),
        }
    }

    /// Returns the day of each daily on which the player has a result, and when it was won.
    pub fn daily_wins(&self, id: PlayerId) -> Vec<(Day, Timestamp)> {
        let win = |(level, best): (LevelKey, Best)| match level {
            LevelKey::Daily(daily) => Some((daily.day, best.at)),
            LevelKey::Layout(_) => None,
        };
        self.players.get(&id).into_iter().flat_map(RankedPlayer::solves).filter_map(win).collect()
    }
}
