//! Points over all layouts or a pack.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use tokio::task::block_in_place;

use super::player::{Players, RankedPlayer};
use super::ranking::{RankKey, Ranking};
use crate::catalog::{Level, Snapshot};
use crate::clock::Timestamp;
use crate::model::{Best, LevelId, LevelKey, Measure, PlayerId, RankingId};

/// Points, counted in tenths. A perfect solve is worth 100 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points(pub i64);

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub points: Points,
    /// How many of the layouts that give points the player has solved.
    pub solved: u32,
    pub perfect: u32,
    /// Whether the solves are a program's.
    pub is_program: bool,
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
    /// Totals `solves`, each an optimum and the player's best game. Returns the score and the time of
    /// the latest solve, or `None` if there are none. A program's solves count only if there are no others.
    pub fn of(solves: impl Iterator<Item = (u32, Best)> + Clone) -> Option<(Self, Timestamp)> {
        let is_program = solves.clone().all(|(_, best)| best.is_program);
        let (mut tenths, mut score, mut latest) =
            (0.0, Self { is_program, ..Self::default() }, None);
        for (optimum, best) in solves.filter(|(_, best)| best.is_program == is_program) {
            tenths += 1000.0 * f64::from(optimum) / f64::from(best.counts.moves.max(1));
            score.solved += 1;
            score.perfect += u32::from(best.counts.moves == optimum);
            latest = latest.max(Some(best.at));
        }
        score.points = Points(f64::round(tenths) as i64);
        Some((score, latest?))
    }
}

/// The points tables: one over all layouts, and one for each pack.
#[derive(Default)]
pub struct Standings {
    pub overall: PointsTable,
    /// The table of each pack that has been asked for.
    pub packs: HashMap<LevelId, PointsTable>,
}

#[derive(Default)]
pub struct PointsTable {
    /// The snapshot that the optima were taken from.
    snapshot: Weak<Snapshot>,
    /// The optimum of each layout that gives points.
    pub optima: HashMap<LevelKey, u32>,
    pub ranking: Ranking,
}

impl PointsTable {
    /// Brings the table up to date with `levels`, which are from `snapshot`. Only the players who have solved a level
    /// whose optimum has come or gone are scored again, so a new pack costs next to nothing.
    pub fn follow(
        &mut self,
        snapshot: &Arc<Snapshot>,
        levels: &[Arc<Level>],
        players: &Players,
        by_level: &HashMap<RankingId, Ranking>,
    ) {
        if std::mem::replace(&mut self.snapshot, Arc::downgrade(snapshot)).as_ptr()
            == Arc::as_ptr(snapshot)
        {
            return;
        }
        block_in_place(|| {
            let optimum = |level: &Arc<Level>| Some((level.key()?, level.optimum.counts().moves?));
            let optima: HashMap<_, _> = levels.iter().filter_map(optimum).collect();
            let is_changed = |id: &RankingId| {
                id.measure == Measure::Moves && optima.get(&id.level) != self.optima.get(&id.level)
            };
            let changed = by_level.iter().filter(|(id, _)| is_changed(id));
            let solvers: HashSet<_> = changed.flat_map(|(_, ranking)| ranking.players()).collect();
            let keys = |table: &Self| {
                Vec::from_iter(
                    solvers.iter().filter_map(|&id| Some(table.score(id, players.get(&id)?)?.0)),
                )
            };
            for key in keys(self) {
                self.ranking.remove(key);
            }
            self.optima = optima;
            let keys = keys(self);
            if self.ranking.first().is_none() {
                self.ranking = keys.into();
            } else {
                keys.into_iter().for_each(|key| self.ranking.insert(key));
            }
        });
    }

    /// Returns a player's rank key and score, if they have solved a layout that gives points.
    pub fn score(&self, id: PlayerId, player: &RankedPlayer) -> Option<(RankKey, Score)> {
        let held = |(level, best)| Some((*self.optima.get(&level)?, best));
        let (score, since) = Score::of(player.solves().filter_map(held))?;
        Some((RankKey::new(-score.points.0, score.is_program, since, id), score))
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
        for table in self.counting(ranking).filter(|_| !player.is_hidden) {
            if let Some((key, _)) = table.score(id, player) {
                table.ranking.insert(key);
            }
        }
    }

    fn counting(&mut self, ranking: RankingId) -> impl Iterator<Item = &mut PointsTable> {
        self.packs.values_mut().chain([&mut self.overall]).filter(move |table| {
            ranking.measure == Measure::Moves && table.optima.contains_key(&ranking.level)
        })
    }
}
