//! Each contest's table, ordered by points and then by time.

use std::collections::HashMap;

use super::record::{ContestResult, ContestSerial};
use crate::leaderboard::{
    Leaderboard, PAGE_ROWS, RankKey, Ranking, Rankings, Score, Stopped, Table,
};
use crate::model::{Account, PlayerId};

/// A bound on a contestant's time: some thirty years. Points are multiplied by it, so that one number
/// orders by both.
const LONGEST_MILLIS: i64 = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub struct ContestScore {
    pub score: Score,
    /// The time from the contest's start to the last win that counts.
    pub millis: i64,
}

/// One player's rank and results in a contest.
#[derive(Debug)]
pub struct Contestant {
    pub account: Account,
    pub rank: usize,
    pub total: ContestScore,
    pub results: Vec<ContestResult>,
}

#[derive(Default)]
pub struct ContestTable {
    results: HashMap<PlayerId, Vec<ContestResult>>,
    ranking: Ranking,
}

impl ContestTable {
    fn score(&self, player: PlayerId) -> Option<(RankKey, ContestScore)> {
        let results = self.results.get(&player)?;
        let (score, since) = Score::of(results.iter().map(|result| (result.optimum, result.best)))?;
        let counted = results.iter().filter(|result| result.best.is_program == score.is_program);
        let millis = counted.map(|result| result.best.millis).max()?;
        let order = -score.points.0 * LONGEST_MILLIS + millis.clamp(0, LONGEST_MILLIS - 1);
        Some((RankKey::new(order, score.is_program, since, player), ContestScore { score, millis }))
    }

    pub fn remove(&mut self, result: ContestResult) {
        self.replace(result, None);
    }

    pub fn insert(&mut self, result: ContestResult) {
        self.replace(result, Some(result));
    }

    fn replace(&mut self, old: ContestResult, new: Option<ContestResult>) {
        if let Some((key, _)) = self.score(old.player) {
            self.ranking.remove(key);
        }
        let results = self.results.entry(old.player).or_default();
        results.retain(|result| result.board != old.board);
        results.extend(new);
        match self.score(old.player) {
            Some((key, _)) => self.ranking.insert(key),
            None => _ = self.results.remove(&old.player),
        }
    }
}

impl Rankings {
    /// Returns a page of a contest's table, where each page has `page_rows` rows.
    pub fn top_contest(
        &self,
        contest: ContestSerial,
        page_rows: usize,
        page: usize,
        viewer: Option<PlayerId>,
    ) -> Table<ContestScore> {
        let empty = ContestTable::default();
        let contest = self.modes.contests.get(&contest).unwrap_or(&empty);
        Table::with_rows(page_rows, &self.players, &contest.ranking, page, viewer, |id, _| {
            contest.score(id)
        })
    }

    pub fn contestant(&self, contest: ContestSerial, id: PlayerId) -> Option<Contestant> {
        let (contest, player) = (self.modes.contests.get(&contest)?, self.players.get(&id)?);
        let (key, total) = contest.score(id)?;
        Some(Contestant {
            account: Account { id, name: player.name.clone(), is_named: player.is_named },
            rank: contest.ranking.rank(key.score),
            total,
            results: contest.results.get(&id)?.clone(),
        })
    }

    /// Returns everyone who has a result in the contest, in order of rank.
    pub fn contestants(&self, contest: ContestSerial) -> Vec<Contestant> {
        let ids =
            self.modes.contests.get(&contest).into_iter().flat_map(|table| table.ranking.players());
        ids.filter_map(|id| self.contestant(contest, id)).collect()
    }
}

impl Leaderboard {
    pub async fn top_contest(
        &self,
        contest: ContestSerial,
        page: usize,
        viewer: Option<PlayerId>,
    ) -> Result<Table<ContestScore>, Stopped> {
        self.query(move |rankings| rankings.top_contest(contest, PAGE_ROWS, page, viewer)).await
    }

    pub async fn contestant(
        &self,
        contest: ContestSerial,
        player: PlayerId,
    ) -> Result<Option<Contestant>, Stopped> {
        self.query(move |rankings| rankings.contestant(contest, player)).await
    }

    pub async fn contestants(&self, contest: ContestSerial) -> Result<Vec<Contestant>, Stopped> {
        self.query(move |rankings| rankings.contestants(contest)).await
    }
}
