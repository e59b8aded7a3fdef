//! Each contest's table, ordered by points and then by time.

use std::collections::HashMap;
use std::sync::Arc;

use super::record::{ContestResult, ContestSerial};
use crate::leaderboard::{
    Leaderboard, PAGE_ROWS, Players, RankKey, Ranking, Rankings, Scope, Score, Stopped, Table,
};
use crate::model::{Account, Club, PlayerId};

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

    pub fn remove(&mut self, players: &Players, gone: ContestResult) {
        self.rerank(players, gone.player, |results| results.retain(|old| old.board != gone.board));
    }

    pub fn insert(&mut self, players: &Players, new: ContestResult) {
        self.rerank(players, new.player, |results| {
            results.retain(|old| old.board != new.board);
            results.push(new);
        });
    }

    /// Makes a `change` to a player's results, and ranks them again. A hidden pupil is left out of the public ranking.
    pub fn rerank(
        &mut self,
        players: &Players,
        id: PlayerId,
        change: impl FnOnce(&mut Vec<ContestResult>),
    ) {
        if let Some((key, _)) = self.score(id) {
            self.ranking.remove(key);
        }
        change(self.results.entry(id).or_default());
        match self.score(id) {
            Some(_) if players.get(&id).is_some_and(|player| player.is_hidden) => {}
            Some((key, _)) => self.ranking.insert(key),
            None => _ = self.results.remove(&id),
        }
    }

    fn contestant(&self, players: &Players, ranking: &Ranking, id: PlayerId) -> Option<Contestant> {
        let (player, (key, total)) = (players.get(&id)?, self.score(id)?);
        Some(Contestant {
            account: Account { id, name: player.name.clone(), is_named: player.is_named },
            rank: ranking.rank(key.score),
            total,
            results: self.results.get(&id)?.clone(),
        })
    }
}

impl Rankings {
    /// Returns a page of a contest's table, where each page has `page_rows` rows.
    pub fn top_contest(
        &self,
        contest: ContestSerial,
        page_rows: usize,
        page: usize,
        scope: &Scope,
    ) -> Table<ContestScore> {
        let empty = ContestTable::default();
        let contest = self.modes.contests.get(&contest).unwrap_or(&empty);
        Table::with_rows(page_rows, &self.players, Some(&contest.ranking), page, scope, |id, _| {
            contest.score(id)
        })
    }

    pub fn contestant(
        &self,
        contest: ContestSerial,
        id: PlayerId,
        scope: &Scope,
    ) -> Option<Contestant> {
        let table = self.modes.contests.get(&contest)?;
        let ranking =
            scope.narrow(&self.players, Some(&table.ranking), |id, _| Some(table.score(id)?.0));
        table.contestant(&self.players, &ranking, id)
    }

    /// Returns the members of `club`, or else all players including pupils, who have a result in the contest. They are
    /// in order of rank.
    pub fn contestants(&self, contest: ContestSerial, club: Option<&Club>) -> Vec<Contestant> {
        let Some(table) = self.modes.contests.get(&contest) else { return Vec::new() };
        let ids = table.results.keys().filter(|&&id| club.is_none_or(|club| club.has(id)));
        let ranking =
            Ranking::from(ids.filter_map(|&id| Some(table.score(id)?.0)).collect::<Vec<_>>());
        ranking.players().filter_map(|id| table.contestant(&self.players, &ranking, id)).collect()
    }
}

impl Leaderboard {
    pub async fn top_contest(
        &self,
        contest: ContestSerial,
        page: usize,
        scope: Scope,
    ) -> Result<Table<ContestScore>, Stopped> {
        self.query(move |rankings| rankings.top_contest(contest, PAGE_ROWS, page, &scope)).await
    }

    pub async fn contestant(
        &self,
        contest: ContestSerial,
        player: PlayerId,
        scope: Scope,
    ) -> Result<Option<Contestant>, Stopped> {
        self.query(move |rankings| rankings.contestant(contest, player, &scope)).await
    }

    pub async fn contestants(
        &self,
        contest: ContestSerial,
        club: Option<Arc<Club>>,
    ) -> Result<Vec<Contestant>, Stopped> {
        self.query(move |rankings| rankings.contestants(contest, club.as_deref())).await
    }
}
