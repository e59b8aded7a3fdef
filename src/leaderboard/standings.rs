//! Points over all layouts, and one player's statistics.

use std::collections::HashMap;
use std::sync::Arc;

use super::book::{Book, Player};
use super::ranking::{Place, Ranking};
use super::{Leaderboard, LeaderboardError, Table};
use crate::catalog::{Level, Snapshot};
use crate::clock::{Day, Timestamp};
use crate::puzzle::Metric;
use crate::store::{Best, BoardId, PlayerId, Rating};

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
    /// Boards solved, dailies and withdrawn layouts too.
    pub solves: usize,
    pub score: Score,
    pub rank: Option<usize>,
    pub daily_streak: usize,
    pub rating: Option<Rating>,
}

#[derive(Default)]
pub struct Standings {
    /// The optimum of each layout that gives points.
    optima: HashMap<BoardId, u32>,
    ranking: Ranking,
}

impl Standings {
    /// A player's score, and when they last added to it.
    fn score(&self, bests: &[((BoardId, Metric), Best)]) -> Option<(Score, Timestamp)> {
        let (mut tenths, mut score, mut latest) = (0.0, Score::default(), None);
        for ((board, _), best) in bests.iter().filter(|((_, metric), _)| *metric == Metric::Moves) {
            let Some(&optimum) = self.optima.get(board) else { continue };
            tenths += 1000.0 * f64::from(optimum) / f64::from(best.counts.moves.max(1));
            score.solved += 1;
            score.perfect += u32::from(best.counts.moves == optimum);
            latest = latest.max(Some(best.at));
        }
        Some((Score { points: Points(f64::round(tenths) as i64), ..score }, latest?))
    }

    fn place(&self, id: PlayerId, player: &Player) -> Option<Place> {
        self.score(&player.bests).map(|(score, since)| Place {
            score: -score.points.0,
            since,
            player: id,
        })
    }

    /// Takes a player out before their results change. [`Self::enter`] puts them back.
    pub fn withdraw(&mut self, id: PlayerId, player: &Player) {
        if let Some(place) = self.place(id, player) {
            self.ranking.remove(place);
        }
    }

    pub fn enter(&mut self, id: PlayerId, player: &Player) {
        if let Some(place) = self.place(id, player) {
            self.ranking.insert(place);
        }
    }
}

impl Book {
    /// Scores everyone afresh, if the layouts that give points have changed.
    pub(super) fn score_by(&mut self, snapshot: &Snapshot) {
        let optimum = |level: &Arc<Level>| Some((level.board()?, level.optimum.counts().moves?));
        let optima: HashMap<_, _> = snapshot.levels.iter().filter_map(optimum).collect();
        if optima != self.standings.optima {
            self.standings = Standings { optima, ranking: Ranking::default() };
            let places =
                self.players.iter().filter_map(|(&id, player)| self.standings.place(id, player));
            self.standings.ranking = places.collect::<Vec<Place>>().into();
        }
    }
}

impl Leaderboard {
    pub async fn top_all(
        &self,
        snapshot: Arc<Snapshot>,
        page: usize,
        viewer: PlayerId,
    ) -> Result<Table<Score>, LeaderboardError> {
        self.call(move |actor| {
            actor.book.score_by(&snapshot);
            let standings = &actor.book.standings;
            actor.book.table(Some(&standings.ranking), page, viewer, |_, player| {
                standings.score(&player.bests).map(|(score, _)| (-score.points.0, score))
            })
        })
        .await
    }

    pub async fn stats(
        &self,
        snapshot: Arc<Snapshot>,
        id: PlayerId,
        today: Day,
    ) -> Result<Stats, LeaderboardError> {
        self.call(move |actor| {
            actor.book.score_by(&snapshot);
            let Book { players, standings, .. } = &actor.book;
            let Some(player) = players.get(&id) else { return Stats::default() };
            let score = standings.score(&player.bests).map(|(score, _)| score);
            Stats {
                solves: player
                    .bests
                    .iter()
                    .filter(|((_, metric), _)| *metric == Metric::Moves)
                    .count(),
                score: score.unwrap_or_default(),
                rank: score.map(|score| standings.ranking.rank(-score.points.0)),
                daily_streak: streak(today, |day| {
                    player.best((BoardId::Daily(day), Metric::Moves)).is_some()
                }),
                rating: actor.book.ratings.of(id),
            }
        })
        .await
    }
}

/// Days in a row with the daily solved. Today's being unsolved does not yet break the run.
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
