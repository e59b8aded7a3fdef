//! Points over all layouts or a pack, and one player's statistics.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use tokio::task::block_in_place;

use super::Table;
use super::ranking::{RankKey, Ranking};
use super::rankings::{RankedPlayer, Rankings};
use crate::catalog::{Level, Pack, Snapshot};
use crate::clock::{Day, Timestamp};
use crate::model::{Best, LevelId, LevelKey, PlayerId, RankingId, Rating};
use crate::puzzle::Metric;

/// 100 for each perfect solve, in tenths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points(pub i64);

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub points: Points,
    /// Of the layouts that give points.
    pub solved: u32,
    pub perfect: u32,
}

#[derive(Debug, Default)]
pub struct Stats {
    /// Levels solved, dailies and withdrawn layouts too.
    pub solves: usize,
    pub score: Score,
    pub rank: Option<usize>,
    pub daily_streak: usize,
    pub rating: Option<Rating>,
}

impl Points {
    pub fn of(optimum: u32, best: Best) -> Self {
        Score::of([(optimum, best)].into_iter()).map(|(score, _)| score.points).unwrap_or_default()
    }
}

impl From<Points> for f64 {
    fn from(Points(tenths): Points) -> Self {
        tenths as f64 / 10.0
    }
}

impl Score {
    /// For each optimum and the game held against it. With it comes the time of the latest.
    pub(super) fn of(solves: impl Iterator<Item = (u32, Best)>) -> Option<(Self, Timestamp)> {
        let (mut tenths, mut score, mut latest) = (0.0, Self::default(), None);
        for (optimum, best) in solves {
            tenths += 1000.0 * f64::from(optimum) / f64::from(best.counts.moves.max(1));
            score.solved += 1;
            score.perfect += u32::from(best.counts.moves == optimum);
            latest = latest.max(Some(best.at));
        }
        score.points = Points(f64::round(tenths) as i64);
        Some((score, latest?))
    }
}

#[derive(Default)]
pub struct Standings {
    /// Where the optima are from.
    snapshot: Weak<Snapshot>,
    overall: PointsTable,
    /// Those that have been asked for.
    packs: HashMap<LevelId, PointsTable>,
}

#[derive(Default)]
struct PointsTable {
    /// The optimum of each layout that gives points.
    optima: HashMap<LevelKey, u32>,
    ranking: Ranking,
}

impl PointsTable {
    fn new<'a>(
        optima: HashMap<LevelKey, u32>,
        players: impl Iterator<Item = (&'a PlayerId, &'a RankedPlayer)>,
    ) -> Self {
        let table = Self { optima, ranking: Ranking::default() };
        let keys = players.filter_map(|(&id, player)| Some(table.score(id, player)?.0));
        Self { ranking: keys.collect::<Vec<_>>().into(), ..table }
    }

    /// A player's score and place, if they have solved a layout that gives points.
    fn score(&self, id: PlayerId, player: &RankedPlayer) -> Option<(RankKey, Score)> {
        let held = |(level, best)| Some((*self.optima.get(&level)?, best));
        let (score, since) = Score::of(player.solves().filter_map(held))?;
        Some((RankKey { score: -score.points.0, since, player: id }, score))
    }
}

impl Standings {
    /// Takes a player out before their result in `ranking` changes. [`Self::enter`] puts them back.
    pub fn withdraw(&mut self, ranking: RankingId, id: PlayerId, player: &RankedPlayer) {
        for table in self.counting(ranking) {
            if let Some((key, _)) = table.score(id, player) {
                table.ranking.remove(key);
            }
        }
    }

    pub fn enter(&mut self, ranking: RankingId, id: PlayerId, player: &RankedPlayer) {
        for table in self.counting(ranking) {
            if let Some((key, _)) = table.score(id, player) {
                table.ranking.insert(key);
            }
        }
    }

    fn counting(&mut self, ranking: RankingId) -> impl Iterator<Item = &mut PointsTable> {
        self.packs.values_mut().chain([&mut self.overall]).filter(move |table| {
            ranking.metric == Metric::Moves && table.optima.contains_key(&ranking.level)
        })
    }
}

fn optima(levels: &[Arc<Level>]) -> HashMap<LevelKey, u32> {
    let optimum = |level: &Arc<Level>| Some((level.key()?, level.optimum.counts().moves?));
    levels.iter().filter_map(optimum).collect()
}

impl Rankings {
    /// Follows `snapshot`. That takes a step for each result, so the runtime goes on without us.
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

    /// Over one of the snapshot's packs, or over all its levels.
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
        self.table(&table.ranking, page, Some(viewer), |id, player| table.score(id, player))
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
            score: score.unwrap_or_default(),
            rank: key.map(|key| self.standings.overall.ranking.rank(key.score)),
            daily_streak: streak(today, |day| days.contains(&day)),
            rating: self.ratings.get(&id).copied(),
        }
    }
}

/// Days in a row with either daily solved. Today's being unsolved does not yet break the run.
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
