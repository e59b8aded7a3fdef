//! Every player and result in memory, and how each change from the feed applies.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::player::{Players, RankedPlayer};
use super::ranking::{RankKey, Ranking};
use super::scope::Scope;
use super::standings::Standings;
use super::table::Table;
use crate::model::{Account, Best, LevelKey, Measure, PlayerId, RankingId, ResultRow};
use crate::modes::ModeTables;
use crate::puzzle::Metric;
use crate::store::{Change, Contents};

impl RankKey {
    pub fn of_result(player: PlayerId, measure: Measure, best: Best) -> Self {
        Self::new(measure.of(best), best.is_program, best.at, player)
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
        let Contents { players, hidden, results, mode_rows } = contents;
        let hidden: HashSet<_> = hidden.into_iter().collect();
        let player = |Account { id, name, is_named }| {
            (
                id,
                RankedPlayer { name, is_named, is_hidden: hidden.contains(&id), bests: Vec::new() },
            )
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
            if !player.is_hidden {
                keys.entry(ranking).or_default().push(RankKey::of_result(
                    id,
                    ranking.measure,
                    best,
                ));
            }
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
                let known = self.players.remove(&id).map(|player| (player.is_hidden, player.bests));
                let (is_hidden, bests) = known.unwrap_or_default();
                self.players.insert(id, RankedPlayer { name, is_named, is_hidden, bests });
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
            Change::Hidden(id, is_hidden) => self.set_hidden(id, is_hidden),
            Change::Club(_) | Change::Sanctions | Change::Way(_) => {}
        }
    }

    /// Takes a pupil out of the public rankings, or puts them in.
    fn set_hidden(&mut self, id: PlayerId, is_hidden: bool) {
        let bests = self.players.get(&id).map(|player| player.bests.clone()).unwrap_or_default();
        for &(ranking, _) in &bests {
            self.set_result(id, ranking, None);
        }
        self.players.entry(id).and_modify(|player| player.is_hidden = is_hidden);
        for &(ranking, best) in &bests {
            self.set_result(id, ranking, Some(best));
        }
        self.modes.refresh(&self.players, id);
        if !bests.is_empty() {
            self.modes.refresh_contests(&self.players, id);
        }
    }

    fn set_result(&mut self, id: PlayerId, ranking: RankingId, best: Option<Best>) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let ranked = self.by_level.entry(ranking).or_default();
        self.standings.withdraw(ranking, id, player);
        if let Some(old) = player.best(ranking) {
            ranked.remove(RankKey::of_result(id, ranking.measure, old));
            player.bests.retain(|(entered, _)| *entered != ranking);
        }
        if let Some(best) = best {
            if !player.is_hidden {
                ranked.insert(RankKey::of_result(id, ranking.measure, best));
            }
            player.bests.push((ranking, best));
        }
        self.standings.enter(ranking, id, player);
    }

    /// Returns a level's ranking, narrowed to `scope`.
    pub fn ranking(&self, ranking: RankingId, scope: &Scope) -> Cow<'_, Ranking> {
        scope.narrow(&self.players, self.by_level.get(&ranking), |id, player| {
            Some(RankKey::of_result(id, ranking.measure, player.best(ranking)?))
        })
    }

    pub fn top(&self, ranking: RankingId, page: usize, scope: &Scope) -> Table<Best> {
        Table::of(&self.players, self.by_level.get(&ranking), page, scope, |id, player| {
            let best = player.best(ranking)?;
            Some((RankKey::of_result(id, ranking.measure, best), best))
        })
    }

    pub fn fewest_moves(&self, id: PlayerId) -> HashMap<LevelKey, u32> {
        let solves = self.players.get(&id).into_iter().flat_map(RankedPlayer::solves);
        solves.map(|(level, best)| (level, best.counts.moves)).collect()
    }

    pub fn census(&self) -> Census {
        Census {
            players: self.players.len(),
            results: self.players.values().map(|player| player.bests.len()).sum(),
        }
    }
}

/// How many players and results the rankings hold.
pub struct Census {
    pub players: usize,
    pub results: usize,
}
