//! Every player, result and rating in memory, and how each change from the feed applies.

use std::collections::HashMap;

use super::Census;
use super::contests::ContestTable;
use super::leagues::{Feats, Leagues};
use super::ranking::{RankKey, Ranking};
use super::standings::Standings;
use crate::model::{
    Account, Best, ContestSerial, League, LevelKey, Name, PlayerId, RankingId, Rating, ResultRow,
};
use crate::puzzle::Metric;
use crate::store::{Change, Contents};

pub struct RankedPlayer {
    pub name: Name,
    pub is_named: bool,
    pub bests: Vec<(RankingId, Best)>,
}

impl RankedPlayer {
    pub fn best(&self, ranking: RankingId) -> Option<Best> {
        self.bests.iter().find(|(entered, _)| *entered == ranking).map(|&(_, best)| best)
    }

    /// The best by moves on each level.
    pub fn solves(&self) -> impl Iterator<Item = (LevelKey, Best)> {
        let by_moves = self.bests.iter().filter(|(ranking, _)| ranking.metric == Metric::Moves);
        by_moves.map(|&(ranking, best)| (ranking.level, best))
    }
}

impl RankKey {
    pub fn of_result(player: PlayerId, metric: Metric, best: Best) -> Self {
        Self { score: best.counts[metric].into(), since: best.at, player }
    }

    pub fn of_rating(player: PlayerId, rating: Rating) -> Self {
        Self { score: -rating.shown(), since: rating.at, player }
    }
}

#[derive(Default)]
pub struct Rankings {
    pub(super) players: HashMap<PlayerId, RankedPlayer>,
    pub(super) by_level: HashMap<RankingId, Ranking>,
    pub(super) standings: Standings,
    pub(super) ratings: HashMap<PlayerId, Rating>,
    pub(super) by_rating: Ranking,
    pub(super) leagues: Leagues,
    pub(super) contests: HashMap<ContestSerial, ContestTable>,
}

impl From<Contents> for Rankings {
    fn from(contents: Contents) -> Self {
        let Contents { players, results, contest_results, ratings, puzzle_ratings, sprints } =
            contents;
        let player = |Account { id, name, is_named }| {
            (id, RankedPlayer { name, is_named, bests: Vec::new() })
        };
        let mut rankings =
            Self { players: players.into_iter().map(player).collect(), ..Self::default() };
        let mut keys = HashMap::<RankingId, Vec<RankKey>>::new();
        for ResultRow { player: id, ranking, best } in results {
            let Some(player) = rankings.players.get_mut(&id) else { continue };
            // Most players have few results, and there may be very many players.
            if player.bests.is_empty() {
                player.bests.reserve_exact(Metric::BOTH.len());
            }
            player.bests.push((ranking, best));
            keys.entry(ranking).or_default().push(RankKey::of_result(id, ranking.metric, best));
        }
        rankings.by_level = keys.into_iter().map(|(id, keys)| (id, keys.into())).collect();
        for result in contest_results {
            rankings.apply(Change::ContestResult(result));
        }
        for (id, rating) in ratings {
            rankings.set_rating(id, Some(rating));
        }
        for (id, league, rating) in puzzle_ratings {
            rankings.apply(Change::PuzzleRating(id, league, Some(rating)));
        }
        for (id, league, sprints) in sprints {
            rankings.apply(Change::Sprints(id, league, Some(sprints)));
        }
        rankings
    }
}

impl Rankings {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Player(Account { id, name, is_named }) => {
                let bests = self.players.remove(&id).map(|player| player.bests).unwrap_or_default();
                self.players.insert(id, RankedPlayer { name, is_named, bests });
                for league in League::BOTH {
                    self.change_feats(id, league, |_| {});
                }
            }
            Change::PlayerGone(id) => {
                let bests = self.players.get(&id).map(|player| player.bests.clone());
                for (ranking, _) in bests.unwrap_or_default() {
                    self.set_result(id, ranking, None);
                }
                self.set_rating(id, None);
                for league in League::BOTH {
                    self.change_feats(id, league, |feats| *feats = Feats::default());
                }
                self.players.remove(&id);
            }
            Change::Result(row) => self.set_result(row.player, row.ranking, Some(row.best)),
            Change::ResultGone(id, ranking) => self.set_result(id, ranking, None),
            Change::Rating(id, rating) => self.set_rating(id, Some(rating)),
            Change::PuzzleRating(id, league, rating) => {
                self.change_feats(id, league, |feats| feats.puzzles = rating)
            }
            Change::Sprints(id, league, sprints) => {
                self.change_feats(id, league, |feats| feats.sprints = sprints)
            }
            Change::ContestResult(result) => {
                self.contests.entry(result.contest).or_default().insert(result)
            }
            Change::ContestResultGone(result) => {
                self.contests.entry(result.contest).or_default().remove(result)
            }
            Change::Sanctions
            | Change::Contests
            | Change::Race(_)
            | Change::RaceOver(_)
            | Change::Way(_) => {}
        }
    }

    fn set_result(&mut self, id: PlayerId, ranking: RankingId, best: Option<Best>) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let ranked = self.by_level.entry(ranking).or_default();
        self.standings.withdraw(ranking, id, player);
        if let Some(old) = player.best(ranking) {
            ranked.remove(RankKey::of_result(id, ranking.metric, old));
            player.bests.retain(|(entered, _)| *entered != ranking);
        }
        if let Some(best) = best {
            ranked.insert(RankKey::of_result(id, ranking.metric, best));
            player.bests.push((ranking, best));
        }
        self.standings.enter(ranking, id, player);
    }

    fn set_rating(&mut self, id: PlayerId, rating: Option<Rating>) {
        if let Some(old) = self.ratings.remove(&id) {
            self.by_rating.remove(RankKey::of_rating(id, old));
        }
        if let Some(rating) = rating.filter(|_| self.players.contains_key(&id)) {
            self.ratings.insert(id, rating);
            self.by_rating.insert(RankKey::of_rating(id, rating));
        }
    }

    pub fn has_results(&self, level: LevelKey) -> bool {
        self.by_level.contains_key(&RankingId { level, metric: Metric::Moves })
    }

    pub fn fewest_moves(&self, id: PlayerId) -> HashMap<LevelKey, u32> {
        let solves = self.players.get(&id).into_iter().flat_map(RankedPlayer::solves);
        solves.map(|(level, best)| (level, best.counts.moves)).collect()
    }

    pub fn census(&self) -> Census {
        Census {
            players: self.players.len(),
            results: self.by_level.values().map(Ranking::len).sum(),
        }
    }
}
