//! Every player and result in memory, and how each change from the feed applies.

use std::collections::HashMap;

use super::player::{Players, RankedPlayer};
use super::ranking::{RankKey, Ranking};
use super::standings::Standings;
use super::table::Table;
use crate::model::{Account, Best, LevelKey, PlayerId, RankingId, ResultRow};
use crate::modes::ModeTables;
use crate::puzzle::{Counts, Metric};
use crate::store::{Change, Contents};

impl RankKey {
    pub fn of_result(player: PlayerId, metric: Metric, best: Best) -> Self {
        Self { score: best.counts[metric].into(), since: best.at, player }
    }
}

#[derive(Default)]
pub struct Rankings {
    pub players: Players,
    pub by_level: HashMap<RankingId, Ranking>,
    pub standings: Standings,
    pub modes: ModeTables,
}

impl From<Contents> for Rankings {
    fn from(contents: Contents) -> Self {
        let Contents { players, results, mode_rows } = contents;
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
        for row in mode_rows {
            rankings.apply(Change::Mode(row));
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
                self.modes.refresh(&self.players, id);
            }
            Change::PlayerGone(id) => {
                let bests = self.players.get(&id).map(|player| player.bests.clone());
                for (ranking, _) in bests.unwrap_or_default() {
                    self.set_result(id, ranking, None);
                }
                self.players.remove(&id);
                self.modes.refresh(&self.players, id);
            }
            Change::Result(row) => self.set_result(row.player, row.ranking, Some(row.best)),
            Change::ResultGone(id, ranking) => self.set_result(id, ranking, None),
            Change::Mode(change) => self.modes.apply(&self.players, change),
            Change::Sanctions | Change::Way(_) => {}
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

    /// Returns the placings of `win`, whether or not it is in the rankings yet.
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
        Table::of(
            &self.players,
            self.by_level.get(&ranking).unwrap_or(&empty),
            page,
            Some(viewer),
            |id, player| {
                let best = player.best(ranking)?;
                Some((RankKey::of_result(id, ranking.metric, best), best))
            },
        )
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

/// A player's position in one ranking after a win.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placing {
    /// The rank of the player's best, which may be an earlier game.
    pub rank: usize,
    pub players: usize,
    pub best: u32,
    pub is_personal_best: bool,
    /// Whether the win beats every earlier result.
    pub is_record: bool,
    /// The other player whose record the win took.
    pub beaten: Option<PlayerId>,
}

impl Placing {
    /// Combines the placing after the write with the one `hoped` for before it. A win is a record or a
    /// personal best only if it is so in both.
    pub fn confirming(self, hoped: Self) -> Self {
        Self {
            is_personal_best: self.is_personal_best && hoped.is_personal_best,
            is_record: self.is_record && hoped.is_record,
            beaten: hoped.beaten.filter(|_| self.is_record),
            ..self
        }
    }
}

/// How many players and results the rankings hold.
pub struct Census {
    pub players: usize,
    pub results: usize,
}
