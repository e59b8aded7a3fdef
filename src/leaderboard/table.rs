//! Pages of a ranking, and where one win stands in it.

use super::ranking::{RankKey, Ranking};
use super::rankings::{RankedPlayer, Rankings};
use crate::model::{Best, LevelKey, Name, PlayerId, RankingId, Rating};
use crate::puzzle::Counts;

pub const PAGE_ROWS: usize = 10;

/// Where a win leaves its player, in one count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placing {
    /// The rank of the player's best, which may be an earlier game.
    pub rank: usize,
    pub players: usize,
    pub best: u32,
    pub is_personal_best: bool,
    /// Whether it beats everyone before.
    pub is_record: bool,
    /// Whose record it took.
    pub beaten: Option<PlayerId>,
}

impl Placing {
    /// A win is news only if it was so both when it was `hoped` and now that it has landed.
    pub(super) fn confirming(self, hoped: Self) -> Self {
        Self {
            is_personal_best: self.is_personal_best && hoped.is_personal_best,
            is_record: self.is_record && hoped.is_record,
            beaten: hoped.beaten.filter(|_| self.is_record),
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row<T> {
    pub rank: usize,
    pub name: Name,
    pub is_viewer: bool,
    pub entry: T,
}

/// One page of a ranking.
#[derive(Clone, Debug)]
pub struct Table<T> {
    pub rows: Vec<Row<T>>,
    /// The viewer's row, if it is on another page.
    pub own: Option<Row<T>>,
    /// From 1.
    pub page: usize,
    pub players: usize,
}

impl Rankings {
    /// Where `win` stands, whether or not it is in the rankings yet.
    pub fn placings(&self, id: PlayerId, level: LevelKey, win: Best) -> Counts<Placing> {
        Counts::from_fn(|metric| {
            let (ranking, empty) = (RankingId { level, metric }, Ranking::default());
            let ranked = self.by_level.get(&ranking).unwrap_or(&empty);
            let own = self.players.get(&id).and_then(|player| player.best(ranking));
            let key = RankKey::of_result(id, metric, win);
            let best = own.unwrap_or(win).counts[metric].min(win.counts[metric]);
            Placing {
                rank: ranked.rank(best.into()),
                players: ranked.len() + usize::from(own.is_none()),
                best,
                is_personal_best: own.is_none_or(|own| key <= RankKey::of_result(id, metric, own)),
                is_record: ranked
                    .first()
                    .is_none_or(|first| key.score < first.score || key == first),
                beaten: ranked
                    .first()
                    .filter(|first| key.score < first.score && first.player != id)
                    .map(|first| first.player),
            }
        })
    }

    pub fn top(&self, ranking: RankingId, page: usize, viewer: PlayerId) -> Table<Best> {
        let empty = Ranking::default();
        self.table(
            self.by_level.get(&ranking).unwrap_or(&empty),
            page,
            Some(viewer),
            |id, player| {
                let best = player.best(ranking)?;
                Some((RankKey::of_result(id, ranking.metric, best), best))
            },
        )
    }

    pub fn top_race(&self, page: usize, viewer: PlayerId) -> Table<Rating> {
        self.table(&self.by_rating, page, Some(viewer), |id, _| {
            self.ratings.get(&id).map(|&rating| (RankKey::of_rating(id, rating), rating))
        })
    }

    /// A page of `ranking`, or its last. `entry` gives a player's place in it, and what to show.
    pub(super) fn table<T>(
        &self,
        ranking: &Ranking,
        page: usize,
        viewer: Option<PlayerId>,
        entry: impl Fn(PlayerId, &RankedPlayer) -> Option<(RankKey, T)>,
    ) -> Table<T> {
        let row = |id: PlayerId, rank: Option<usize>| {
            let player = self.players.get(&id)?;
            let (key, entry) = entry(id, player)?;
            let rank = rank.unwrap_or_else(|| ranking.rank(key.score));
            Some(Row { rank, name: player.name.clone(), is_viewer: Some(id) == viewer, entry })
        };
        let page = page.min(ranking.len().div_ceil(PAGE_ROWS)).max(1);
        let ranked = ranking.ranked((page - 1) * PAGE_ROWS).take(PAGE_ROWS);
        let rows: Vec<_> = ranked.filter_map(|(rank, id)| row(id, Some(rank))).collect();
        let elsewhere = viewer.filter(|_| !rows.iter().any(|row| row.is_viewer));
        let own = elsewhere.and_then(|viewer| row(viewer, None));
        Table { rows, own, page, players: ranking.len() }
    }
}
