//! Race ratings, by the Weng-Lin method, which takes any number of players at once.

use std::collections::HashMap;

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use super::book::Book;
use super::ranking::{Place, Ranking};
use super::{Leaderboard, LeaderboardError, Stored, Table};
use crate::clock::Timestamp;
use crate::store::{Change, PlayerId, Rating};

impl Rating {
    /// On a familiar scale, where everyone starts at 1500.
    pub fn shown(self) -> i64 {
        (1500.0 + 40.0 * (self.skill - WengLinRating::new().rating)).round() as i64
    }

    fn place(self, player: PlayerId) -> Place {
        Place { score: -self.shown(), since: self.at, player }
    }
}

#[derive(Default)]
pub struct Ratings {
    by_player: HashMap<PlayerId, Rating>,
    ranking: Ranking,
}

impl Ratings {
    pub fn of(&self, id: PlayerId) -> Option<Rating> {
        self.by_player.get(&id).copied()
    }

    pub fn set(&mut self, id: PlayerId, rating: Rating) {
        self.remove(id);
        self.by_player.insert(id, rating);
        self.ranking.insert(rating.place(id));
    }

    pub fn remove(&mut self, id: PlayerId) {
        self.by_player
            .remove(&id)
            .into_iter()
            .for_each(|rating| self.ranking.remove(rating.place(id)));
    }
}

impl Leaderboard {
    /// Rates a race from each player's place, and gives their shown ratings before and after.
    pub async fn rate(
        &self,
        mut field: Vec<(PlayerId, usize)>,
    ) -> Result<Stored<HashMap<PlayerId, (i64, i64)>>, LeaderboardError> {
        self.write(move |book: &mut Book| {
            field.retain(|(id, _)| book.players.contains_key(id));
            let (WengLinRating { rating: skill, uncertainty }, at) =
                (WengLinRating::new(), Timestamp::now());
            let before = |id: PlayerId| {
                book.ratings.of(id).unwrap_or(Rating { skill, uncertainty, races: 0, wins: 0, at })
            };
            let before: Vec<_> = field.iter().map(|&(id, _)| before(id)).collect();
            let teams: Vec<_> = before
                .iter()
                .map(|own| [WengLinRating { rating: own.skill, uncertainty: own.uncertainty }])
                .collect();
            let outcomes: Vec<_> = teams
                .iter()
                .zip(&field)
                .map(|(team, &(_, place))| (&team[..], MultiTeamOutcome::new(place)))
                .collect();
            let rated = weng_lin_multi_team(&outcomes, &WengLinConfig::new()).into_iter().flatten();
            let changes = field.iter().zip(before).zip(rated).map(|((&(id, place), old), new)| {
                let new = Rating {
                    skill: new.rating,
                    uncertainty: new.uncertainty,
                    races: old.races + 1,
                    wins: old.wins + u32::from(place == 1),
                    at,
                };
                book.ratings.set(id, new);
                book.changes.push(Change::Rating(id, new));
                (id, (old.shown(), new.shown()))
            });
            Ok(changes.collect())
        })
        .await
    }

    pub async fn top_race(
        &self,
        page: usize,
        viewer: PlayerId,
    ) -> Result<Table<Rating>, LeaderboardError> {
        self.read(move |book: &Book| {
            book.table(Some(&book.ratings.ranking), page, viewer, |id, _| {
                book.ratings.of(id).map(|rating| (-rating.shown(), rating))
            })
        })
        .await
    }
}
