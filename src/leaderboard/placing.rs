//! Where a win stands in its level's rankings.

use super::ranking::RankKey;
use super::rankings::Rankings;
use super::scope::Scope;
use crate::model::{Best, LevelKey, Measure, Name, PlayerId, RankingId};
use crate::puzzle::Counts;

/// A player's position in one ranking after a win.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placing {
    /// The rank of the player's best, which may be an earlier game.
    pub rank: usize,
    pub players: usize,
    pub best: u32,
    pub is_personal_best: bool,
    /// Whether the win is a person's, and no person has done as well.
    pub is_record: bool,
    /// Whether the win is a record that beats an earlier one, as opposed to the first.
    pub breaks_record: bool,
    /// The other player whose record the win took.
    pub beaten: Option<PlayerId>,
    /// Whether the win is the first row of the ranking.
    is_first: bool,
}

impl Placing {
    /// Combines the placing after the write with the one `hoped` for before it. A win is a record or a
    /// personal best only if nothing has got ahead of it in between.
    pub fn confirming(self, hoped: Self) -> Self {
        Self {
            is_personal_best: self.is_personal_best && hoped.is_personal_best,
            is_record: self.is_first && hoped.is_record,
            breaks_record: self.is_first && hoped.breaks_record,
            beaten: hoped.beaten.filter(|_| self.is_first),
            ..self
        }
    }
}

/// The fastest times on a level before a win, in milliseconds.
#[derive(Clone, Debug, Default)]
pub struct TimesToBeat {
    pub own: Option<i64>,
    /// The fastest time of any person, and who they are.
    pub record: Option<(i64, Name)>,
}

impl Rankings {
    /// Returns the placings of `win`, whether or not it is in the rankings yet.
    pub fn placings(
        &self,
        id: PlayerId,
        level: LevelKey,
        win: Best,
        scope: &Scope,
    ) -> Counts<Placing> {
        // A hidden pupil is in no public ranking, and so holds no record on the server.
        let is_hidden = self.players.get(&id).is_some_and(|player| player.is_hidden);
        Counts::from_fn(|metric| {
            let measure = metric.into();
            let ranking = RankingId { level, measure };
            let ranked = self.ranking(ranking, scope);
            let own = self.players.get(&id).and_then(|player| player.best(ranking));
            let key = RankKey::of_result(id, measure, win);
            let best = own.map_or(key, |own| key.min(RankKey::of_result(id, measure, own)));
            let beaten = ranked
                .first()
                .filter(|first| !is_hidden && !first.is_program() && key.score < first.score);
            Placing {
                rank: ranked.rank(best.score),
                players: ranked.len()
                    + usize::from(own.is_none() || (is_hidden && scope.club.is_none())),
                best: best.plain_score() as u32,
                is_personal_best: key == best,
                is_record: !win.is_program
                    && !is_hidden
                    && ranked.first().is_none_or(|first| key.score < first.score),
                breaks_record: beaten.is_some(),
                beaten: beaten.map(|first| first.player).filter(|&holder| holder != id),
                is_first: ranked.first() == Some(key),
            }
        })
    }

    pub fn times_to_beat(&self, id: PlayerId, level: LevelKey, scope: &Scope) -> TimesToBeat {
        let ranking = RankingId { level, measure: Measure::Time };
        let first = self.ranking(ranking, scope).first();
        let record =
            |first: RankKey| Some((first.score, self.players.get(&first.player)?.name.clone()));
        TimesToBeat {
            own: self.players.get(&id).and_then(|player| Some(player.best(ranking)?.millis)),
            record: first.filter(|first| !first.is_program()).and_then(record),
        }
    }
}
