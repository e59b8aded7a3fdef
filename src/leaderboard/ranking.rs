//! Players in order of a score, lowest first. Equal scores share a rank, earliest listed first.

use crate::clock::Timestamp;
use crate::model::PlayerId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RankKey {
    pub score: i64,
    pub since: Timestamp,
    pub player: PlayerId,
}

impl RankKey {
    /// What is added to a program's score, so that it comes after every person's. No score is nearly as large.
    const PROGRAMS: i64 = 1 << 62;

    pub fn new(score: i64, is_program: bool, since: Timestamp, player: PlayerId) -> Self {
        Self { score: score + if is_program { Self::PROGRAMS } else { 0 }, since, player }
    }

    pub fn is_program(self) -> bool {
        self.score > Self::PROGRAMS / 2
    }

    /// Returns the score that the key was made from.
    pub fn plain_score(self) -> i64 {
        self.score - if self.is_program() { Self::PROGRAMS } else { 0 }
    }
}

/// The usual length of a run: about the square root of the size of a large ranking.
const RUN: usize = if cfg!(test) { 2 } else { 512 };

/// A sorted list cut into short runs. A change moves part of one run, and a rank or a page counts
/// whole runs, so none of them costs a step for each player.
#[derive(Clone, Default)]
pub struct Ranking {
    /// The keys in order. No run is empty.
    runs: Vec<Vec<RankKey>>,
    len: usize,
}

impl Ranking {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn first(&self) -> Option<RankKey> {
        self.runs.first()?.first().copied()
    }

    pub fn key_at(&self, index: usize) -> Option<RankKey> {
        self.runs.iter().flatten().nth(index).copied()
    }

    /// Returns how many of the players are people.
    pub fn people(&self) -> usize {
        self.rank(RankKey::PROGRAMS / 2) - 1
    }

    /// Returns the index of the run in which `key` belongs.
    fn run_of(&self, key: RankKey) -> usize {
        self.runs.partition_point(|run| run[0] <= key).saturating_sub(1)
    }

    pub fn insert(&mut self, key: RankKey) {
        let index = self.run_of(key);
        let Some(run) = self.runs.get_mut(index) else {
            *self = vec![key].into();
            return;
        };
        if let Err(at) = run.binary_search(&key) {
            run.insert(at, key);
            self.len += 1;
        }
        if run.len() == 2 * RUN {
            let tail = run.split_off(RUN);
            self.runs.insert(index + 1, tail);
        }
    }

    pub fn remove(&mut self, key: RankKey) {
        let index = self.run_of(key);
        if let Some(run) = self.runs.get_mut(index)
            && let Ok(at) = run.binary_search(&key)
        {
            run.remove(at);
            self.len -= 1;
            if run.is_empty() {
                self.runs.remove(index);
            }
        }
    }

    /// Returns the rank of `score`: one more than the number of lower scores.
    pub fn rank(&self, score: i64) -> usize {
        let begun = &self.runs[..self.runs.partition_point(|run| run[0].score < score)];
        let Some((last, whole)) = begun.split_last() else { return 1 };
        let ahead = whole.iter().map(Vec::len).sum::<usize>();
        1 + ahead + last.partition_point(|key| key.score < score)
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.runs.iter().flatten().map(|key| key.player)
    }

    /// Returns each player with their rank, after the first `skip`.
    pub fn ranked(&self, mut skip: usize) -> impl Iterator<Item = (usize, PlayerId)> {
        let keys = self.runs.iter().flat_map(move |run| {
            let skipped = skip.min(run.len());
            skip -= skipped;
            &run[skipped..]
        });
        keys.map(|key| (self.rank(key.score), key.player))
    }
}

/// Builds a ranking in one sort, which is much faster than inserting the keys one by one.
impl From<Vec<RankKey>> for Ranking {
    fn from(mut keys: Vec<RankKey>) -> Self {
        keys.sort_unstable();
        Self { runs: keys.chunks(RUN).map(<[RankKey]>::to_vec).collect(), len: keys.len() }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn it_agrees_with_a_sorted_set(
            changes in prop::collection::vec((any::<bool>(), 0..6_i64, 0..6_i64), 0..120),
            skip in 0..20_usize,
        ) {
            let (mut ranking, mut set) = (Ranking::default(), BTreeSet::new());
            for (is_entering, score, id) in changes {
                let key = RankKey { score, since: Timestamp(id), player: PlayerId(id) };
                if is_entering {
                    ranking.insert(key);
                    set.insert(key);
                } else {
                    ranking.remove(key);
                    set.remove(&key);
                }
            }
            let rank = |score| 1 + set.iter().filter(|key| key.score < score).count();
            let listed = set.iter().skip(skip).map(|key| (rank(key.score), key.player));
            prop_assert!(ranking.ranked(skip).eq(listed));
            prop_assert_eq!((ranking.len(), ranking.first()), (set.len(), set.first().copied()));
        }
    }

    #[test]
    fn ties_share_a_rank_across_pages() {
        let keys = [(9, 1), (7, 3), (7, 2), (8, 4), (7, 5)].map(|(score, id)| RankKey {
            score,
            since: Timestamp(id),
            player: PlayerId(id),
        });
        let mut ranking = Ranking::from(keys.to_vec());
        let listed = |ranking: &Ranking, skip| {
            ranking.ranked(skip).map(|(rank, id)| (rank, id.0)).collect::<Vec<_>>()
        };
        assert_eq!(listed(&ranking, 0), [(1, 2), (1, 3), (1, 5), (4, 4), (5, 1)]);
        assert_eq!(listed(&ranking, 2), [(1, 5), (4, 4), (5, 1)]);
        ranking.remove(keys[3]);
        assert_eq!((ranking.rank(9), ranking.len()), (4, 4));
    }
}
