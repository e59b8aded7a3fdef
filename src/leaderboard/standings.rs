//! Points over all layouts, and one player's statistics.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use tokio::task::block_in_place;

use super::Table;
use super::ranking::{Place, Ranking};
use super::rankings::{Player, Rankings};
use crate::catalog::{Level, Snapshot};
use crate::clock::Day;
use crate::model::{LevelKey, PlayerId, Rating};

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

#[derive(Default)]
pub struct Standings {
    /// The optimum of each layout that gives points.
    optima: HashMap<LevelKey, u32>,
    /// Where those are from.
    snapshot: Weak<Snapshot>,
    ranking: Ranking,
}

impl Standings {
    /// A player's score and place, if they have solved a layout that gives points.
    fn score(&self, id: PlayerId, player: &Player) -> Option<(Place, Score)> {
        let (mut tenths, mut score, mut latest) = (0.0, Score::default(), None);
        for (level, best) in player.solves() {
            let Some(&optimum) = self.optima.get(&level) else { continue };
            tenths += 1000.0 * f64::from(optimum) / f64::from(best.counts.moves.max(1));
            score.solved += 1;
            score.perfect += u32::from(best.counts.moves == optimum);
            latest = latest.max(Some(best.at));
        }
        score.points = Points(f64::round(tenths) as i64);
        Some((Place { score: -score.points.0, since: latest?, player: id }, score))
    }

    /// Takes a player out before their results change. [`Self::enter`] puts them back.
    pub fn withdraw(&mut self, id: PlayerId, player: &Player) {
        if let Some((place, _)) = self.score(id, player) {
            self.ranking.remove(place);
        }
    }

    pub fn enter(&mut self, id: PlayerId, player: &Player) {
        if let Some((place, _)) = self.score(id, player) {
            self.ranking.insert(place);
        }
    }
}

impl Rankings {
    /// Follows `snapshot`. That takes a step for each result, so the runtime goes on without us.
    pub fn score_by(&mut self, snapshot: &Arc<Snapshot>) {
        if self.standings.snapshot.as_ptr() != Arc::as_ptr(snapshot) {
            self.standings.snapshot = Arc::downgrade(snapshot);
            block_in_place(|| self.rescore(snapshot));
        }
    }

    /// Scores everyone afresh, if the layouts that give points have changed.
    fn rescore(&mut self, snapshot: &Snapshot) {
        let optimum = |level: &Arc<Level>| Some((level.key()?, level.optimum.counts().moves?));
        let optima: HashMap<_, _> = snapshot.levels.iter().filter_map(optimum).collect();
        if self.standings.optima != optima {
            self.standings.optima = optima;
            let scores =
                self.players.iter().filter_map(|(&id, player)| self.standings.score(id, player));
            self.standings.ranking = scores.map(|(place, _)| place).collect::<Vec<_>>().into();
        }
    }

    pub fn top_all(
        &mut self,
        snapshot: &Arc<Snapshot>,
        page: usize,
        viewer: PlayerId,
    ) -> Table<Score> {
        self.score_by(snapshot);
        self.table(&self.standings.ranking, page, viewer, |id, player| {
            self.standings.score(id, player)
        })
    }

    pub fn stats(&mut self, snapshot: &Arc<Snapshot>, id: PlayerId, today: Day) -> Stats {
        self.score_by(snapshot);
        let Some(player) = self.players.get(&id) else { return Stats::default() };
        let (place, score) = self.standings.score(id, player).unzip();
        let daily =
            |(level, _)| if let LevelKey::Daily(daily) = level { Some(daily.day) } else { None };
        let days: HashSet<_> = player.solves().filter_map(daily).collect();
        Stats {
            solves: player.solves().count(),
            score: score.unwrap_or_default(),
            rank: place.map(|place| self.standings.ranking.rank(place.score)),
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
