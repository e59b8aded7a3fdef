//! Histograms of the results in a ranking.

use super::ranking::Ranking;
use super::rankings::Rankings;
use super::table::Row;
use crate::model::{Best, LevelKey, RankingId};

const MOST_BARS: u32 = 12;

/// A histogram of results. The first bar holds only the best possible count, and the last is open-ended.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// Each bar's lowest count, and how many results it holds.
    pub bars: Vec<(u32, usize)>,
}

impl Histogram {
    /// Sizes the bars to span `least` to `most`, which leaves out stragglers. `below` returns how many
    /// results are under a count.
    fn new(least: u32, most: u32, all: usize, below: impl Fn(u32) -> usize) -> Self {
        let width = most.saturating_sub(least).div_ceil(MOST_BARS - 1).max(1);
        let edges = (0..MOST_BARS - 1).map(|bar| least + 1 + bar * width);
        let edges: Vec<_> = [least].into_iter().chain(edges).collect();
        let ends = edges[1..].iter().map(|&edge| below(edge)).chain([all]);
        Self {
            bars: edges.iter().zip(ends).map(|(&edge, end)| (edge, end - below(edge))).collect(),
        }
    }

    /// Builds a histogram of `counts` whose bars begin at `edges`.
    pub fn with_edges(edges: &[u32], counts: &[u32]) -> Self {
        let mut bars: Vec<_> = edges.iter().map(|&edge| (edge, 0)).collect();
        for &count in counts {
            bars[edges.partition_point(|&edge| edge <= count).saturating_sub(1)].1 += 1;
        }
        Self { bars }
    }

    /// Returns each bar's lowest count, its highest unless it is the last, and how many results it holds.
    pub fn ranges(&self) -> impl Iterator<Item = (u32, Option<u32>, usize)> {
        let most = self.bars.iter().skip(1).map(|&(next, _)| Some(next - 1)).chain([None]);
        self.bars.iter().zip(most).map(|(&(least, results), most)| (least, most, results))
    }

    /// Builds a histogram of `counts` whose first bar is 0.
    pub fn of(mut counts: Vec<u32>) -> Self {
        counts.sort_unstable();
        let Some(&most) = counts.get(usual(counts.len())) else { return Self::default() };
        Self::new(0, most, counts.len(), |edge| counts.partition_point(|&count| count < edge))
    }
}

/// Returns the index of the last result that is not a straggler, that is, not in the worst 5%.
fn usual(results: usize) -> usize {
    results.saturating_sub(1 + results / 20)
}

impl Rankings {
    /// Returns the distribution of people's results, or of programs' if no person has one.
    pub fn histogram(&self, ranking: RankingId, optimum: Option<u32>) -> Histogram {
        let of = |ranked: &Ranking| {
            let first = ranked.first()?;
            let all = if first.is_program() { ranked.len() } else { ranked.people() };
            let count = |index| u32::try_from(ranked.key_at(index)?.plain_score()).ok();
            let least = optimum.unwrap_or(u32::MAX).min(count(0)?);
            let below =
                |edge: u32| ranked.rank(first.score - first.plain_score() + i64::from(edge)) - 1;
            Some(Histogram::new(least, count(usual(all))?, all, below))
        };
        self.by_level.get(&ranking).and_then(of).unwrap_or_default()
    }

    /// Returns the best result by moves on `level`, and how many players have a result there.
    pub fn leader(&self, level: LevelKey) -> Option<(Row<Best>, usize)> {
        let ranking = RankingId::by_moves(level);
        let ranked = self.by_level.get(&ranking)?;
        let player = self.players.get(&ranked.first()?.player)?;
        let (name, entry) = (player.name.clone(), player.best(ranking)?);
        Some((
            Row { rank: 1, name, is_viewer: false, is_program: entry.is_program, entry },
            ranked.len(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straggler_widens_no_bar_and_is_still_counted() {
        let counts = [vec![0; 3], vec![1, 2, 22], vec![21; 14], vec![5000]].concat();
        let bars = Histogram::of(counts).bars;
        assert_eq!((&bars[..3], bars[11]), (&[(0, 3), (1, 2), (3, 0)][..], (21, 16)));
    }
}
