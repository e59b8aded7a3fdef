//! Players in order of a score, lowest first. Equal scores share a rank, earliest listed first.

use std::collections::{BTreeMap, BTreeSet};

use crate::clock::Timestamp;
use crate::model::PlayerId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub score: i64,
    pub since: Timestamp,
    pub player: PlayerId,
}

/// Grouped by score, so a rank costs one step for each distinct better score, not for each player.
#[derive(Default)]
pub struct Ranking {
    ties: BTreeMap<i64, BTreeSet<(Timestamp, PlayerId)>>,
    len: usize,
}

impl Ranking {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn first(&self) -> Option<Place> {
        let (&score, tie) = self.ties.first_key_value()?;
        tie.first().map(|&(since, player)| Place { score, since, player })
    }

    pub fn insert(&mut self, place: Place) {
        self.len += usize::from(
            self.ties.entry(place.score).or_default().insert((place.since, place.player)),
        );
    }

    pub fn remove(&mut self, place: Place) {
        if let Some(tie) = self.ties.get_mut(&place.score) {
            self.len -= usize::from(tie.remove(&(place.since, place.player)));
            if tie.is_empty() {
                self.ties.remove(&place.score);
            }
        }
    }

    pub fn rank(&self, score: i64) -> usize {
        1 + self.ties.range(..score).map(|(_, tie)| tie.len()).sum::<usize>()
    }

    /// Each player with their rank, after the first `skip`.
    pub fn ranked(&self, skip: usize) -> impl Iterator<Item = (usize, PlayerId)> {
        let mut ahead = 0;
        self.ties.values().flat_map(move |tie| {
            let (rank, skipped) = (ahead + 1, skip.saturating_sub(ahead));
            ahead += tie.len();
            let members = (skipped < tie.len()).then(|| tie.iter().skip(skipped));
            members.into_iter().flatten().map(move |&(_, player)| (rank, player))
        })
    }
}

/// Much faster than inserting one by one.
impl From<Vec<Place>> for Ranking {
    fn from(mut places: Vec<Place>) -> Self {
        places.sort_unstable();
        let tie = |run: &[Place]| {
            (run[0].score, run.iter().map(|place| (place.since, place.player)).collect())
        };
        Self {
            ties: places.chunk_by(|a, b| a.score == b.score).map(tie).collect(),
            len: places.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_across_pages() {
        let places = [(9, 1), (7, 3), (7, 2), (8, 4), (7, 5)].map(|(score, id)| Place {
            score,
            since: Timestamp(id),
            player: PlayerId(id),
        });
        let mut ranking = Ranking::from(places.to_vec());
        let listed = |ranking: &Ranking, skip| {
            ranking.ranked(skip).map(|(rank, id)| (rank, id.0)).collect::<Vec<_>>()
        };
        assert_eq!(listed(&ranking, 0), [(1, 2), (1, 3), (1, 5), (4, 4), (5, 1)]);
        assert_eq!(listed(&ranking, 2), [(1, 5), (4, 4), (5, 1)]);
        ranking.remove(places[3]);
        assert_eq!((ranking.rank(9), ranking.len()), (4, 4));
    }
}
