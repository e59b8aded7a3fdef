//! Queries on the points tables: their pages, and a player's statistics.

use std::collections::HashSet;
use std::sync::Arc;

use tokio::task::block_in_place;

use super::ranking::Ranking;
use super::rankings::Rankings;
use super::standings::{PointsTable, Score, optima};
use super::table::Table;
use crate::catalog::{Level, Pack, Snapshot};
use crate::clock::Day;
use crate::model::{LevelKey, PlayerId, RankingId};
use crate::puzzle::Metric;

#[derive(Debug, Default)]
pub struct Stats {
    /// How many levels the player has solved, including dailies and withdrawn layouts.
    pub solves: usize,
    pub dailies: usize,
    pub score: Score,
    pub rank: Option<usize>,
    pub daily_streak: usize,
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
        let ranking = |&level| self.by_level.get(&RankingId { level, metric: Metric::Moves });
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
        viewer: PlayerId,
    ) -> Table<Score> {
        self.score_by(snapshot);
        if let Some(pack) = pack.filter(|pack| !self.standings.packs.contains_key(&pack.id)) {
            let table = block_in_place(|| self.score_pack(snapshot.levels_of(Some(pack))));
            self.standings.packs.insert(pack.id.clone(), table);
        }
        let table = pack.map_or(&self.standings.overall, |pack| &self.standings.packs[&pack.id]);
        Table::of(&self.players, &table.ranking, page, Some(viewer), |id, player| {
            table.score(id, player)
        })
    }

    pub fn stats(&mut self, snapshot: &Arc<Snapshot>, id: PlayerId, today: Day) -> Stats {
        self.score_by(snapshot);
        let Some(player) = self.players.get(&id) else { return Stats::default() };
        let (key, score) = self.standings.overall.score(id, player).unzip();
        let daily =
            |(level, _)| if let LevelKey::Daily(daily) = level { Some(daily.day) } else { None };
        let days: HashSet<_> = player.solves().filter_map(daily).collect();
        Stats {
            solves: player.solves().count(),
            dailies: player.solves().filter_map(daily).count(),
            score: score.unwrap_or_default(),
            rank: key.map(|key| self.standings.overall.ranking.rank(key.score)),
            daily_streak: streak(today, |day| days.contains(&day)),
        }
    }
}

/// Counts the days in a row on which either daily was solved. An unsolved today does not break the streak.
fn streak(Day(today): Day, is_solved: impl Fn(Day) -> bool) -> usize {
    let last = if is_solved(Day(today)) { today } else { today - 1 };
    (0..).take_while(|back| is_solved(Day(last - back))).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_survives_until_today_is_over() {
        let on = |today| streak(Day(today), |day| [5, 7, 8, 9].contains(&day.0));
        assert_eq!([on(9), on(10), on(11)], [3, 3, 0]);
    }
}
