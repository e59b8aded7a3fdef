//! Puzzle ratings and sprints. A guest's are held, and ranked once they take a name.

use std::collections::HashMap;

use super::Table;
use super::ranking::{RankKey, Ranking};
use super::rankings::Rankings;
use crate::clock::Week;
use crate::model::{League, Name, PlayerId, PuzzleRating, SprintScore, Sprints};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ladder {
    Puzzles,
    /// Of one week, or of all time.
    Sprints(Option<Week>),
}

/// What one player has done in one league.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Feats {
    pub puzzles: Option<PuzzleRating>,
    pub sprints: Option<Sprints>,
}

#[derive(Clone, Copy, Debug)]
pub struct SprintRow {
    pub score: SprintScore,
    /// Of all time.
    pub best: u32,
}

#[derive(Debug)]
pub struct SprintTable {
    pub table: Table<SprintRow>,
    /// The best that anyone has ever done.
    pub record: Option<(Name, u32)>,
}

impl Feats {
    fn places(self, player: PlayerId) -> impl Iterator<Item = (Ladder, RankKey)> {
        let place = move |score: i64, since| RankKey { score: -score, since, player };
        let sprint = move |week, SprintScore { solved, at }| {
            (Ladder::Sprints(week), place(solved.into(), at))
        };
        let sprints = self.sprints.into_iter().flat_map(move |Sprints { of_week, ever }| {
            [sprint(Some(of_week.week()), of_week), sprint(None, ever)]
        });
        sprints.chain(self.puzzles.map(|own| (Ladder::Puzzles, place(own.shown(), own.at))))
    }
}

#[derive(Default)]
pub struct Leagues {
    feats: HashMap<(PlayerId, League), Feats>,
    ladders: HashMap<(League, Ladder), Ranking>,
}

impl Rankings {
    /// Changes a player's feats, and ranks them afresh by whether they now have a name.
    pub(super) fn change_feats(
        &mut self,
        id: PlayerId,
        league: League,
        change: impl FnOnce(&mut Feats),
    ) {
        let Leagues { feats, ladders } = &mut self.leagues;
        let mut own = feats.remove(&(id, league)).unwrap_or_default();
        for (ladder, place) in own.places(id) {
            ladders.entry((league, ladder)).or_default().remove(place);
        }
        change(&mut own);
        let Some(player) = self.players.get(&id).filter(|_| own != Feats::default()) else {
            return;
        };
        feats.insert((id, league), own);
        for (ladder, place) in own.places(id).filter(|_| player.is_named) {
            ladders.entry((league, ladder)).or_default().insert(place);
        }
    }

    pub fn feats(&self, id: PlayerId, league: League) -> Feats {
        self.leagues.feats.get(&(id, league)).copied().unwrap_or_default()
    }

    pub fn top_puzzle(&self, league: League, page: usize, viewer: PlayerId) -> Table<PuzzleRating> {
        self.ladder(league, Ladder::Puzzles, page, viewer, |feats| feats.puzzles)
    }

    pub fn top_sprint(
        &self,
        league: League,
        week: Option<Week>,
        page: usize,
        viewer: PlayerId,
    ) -> SprintTable {
        let row = |feats: Feats| {
            let Sprints { of_week, ever } = feats.sprints?;
            Some(SprintRow {
                score: if week.is_some() { of_week } else { ever },
                best: ever.solved,
            })
        };
        let ever = self.ladder(league, Ladder::Sprints(None), 1, viewer, row);
        SprintTable {
            table: self.ladder(league, Ladder::Sprints(week), page, viewer, row),
            record: ever.rows.into_iter().next().map(|first| (first.name, first.entry.best)),
        }
    }

    fn ladder<T>(
        &self,
        league: League,
        ladder: Ladder,
        page: usize,
        viewer: PlayerId,
        entry: impl Fn(Feats) -> Option<T>,
    ) -> Table<T> {
        let empty = Ranking::default();
        let ranking = self.leagues.ladders.get(&(league, ladder)).unwrap_or(&empty);
        self.table(ranking, page, Some(viewer), |id, player| {
            let feats = Some(self.feats(id, league)).filter(|_| player.is_named)?;
            Some((feats.places(id).find(|&(on, _)| on == ladder)?.1, entry(feats)?))
        })
    }
}
