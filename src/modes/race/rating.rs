//! Race ratings, by the Weng-Lin method.
//!
//! The method's form for many players sums over all opponents, as if each were a separate game. One
//! large race would then throw a rating anywhere, and leave no uncertainty to bring it back. Here a race
//! is the mean of its duels, and counts as at most [`HEAVIEST_RACE`] of them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin};

use super::record::RaceId;
use crate::clock::{DAY, Timestamp};
use crate::leaderboard::LeagueEntry;
use crate::model::League;

/// Skill and uncertainty are stored as integers, multiplied by this.
const PARTS: f64 = 1e6;

const NEWCOMER: WengLinRating = WengLinRating { rating: 25.0, uncertainty: 25.0 / 3.0 };

const HEAVIEST_RACE: f64 = 2.0;

/// The floor on uncertainty. At the floor, a win between equals is worth 18 points.
const LEAST_UNCERTAINTY: f64 = 2.5;

/// After this many days away, a player's rating is as uncertain as a newcomer's.
const DAYS_TO_FORGET: f64 = 365.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub skill: i64,
    pub uncertainty: i64,
    pub races: u32,
    pub wins: u32,
    pub at: Timestamp,
}

/// A player's ratings as a person and as a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratings([Option<Rating>; 2]);

impl Ratings {
    pub fn with(mut self, league: League, rating: Option<Rating>) -> Self {
        self.0[league as usize] = rating;
        self
    }

    /// Returns the rating that is listed, which is the one as a person if there is one.
    pub fn listed(self) -> Option<Rating> {
        self.0[0].or(self.0[1])
    }
}

/// The optimum from which a race counts in full. A shorter race is mostly luck and typing, and counts
/// proportionally less.
const FULL_LENGTH: f64 = 12.0;

/// The weight of a win over a racer who made no progress.
const WALKOVER: f64 = 0.1;

/// Each repeat of the same result between two racers within a day counts a third as much.
const REPEAT: f64 = 1.0 / 3.0;

/// A racer whose rating is to be updated.
#[derive(Clone)]
pub struct Entrant {
    pub rating: Rating,
    /// The racer's place. All who did not finish share the last.
    pub place: usize,
    /// Whether the racer made any progress.
    pub has_raced: bool,
    pub league: League,
    /// The racer's places in the last day's races.
    pub recent: HashMap<RaceId, i64>,
}

impl Entrant {
    /// Returns the weight of the duel with `other` for this racer, from 0 to 1.
    fn worth_against(&self, other: &Self) -> f64 {
        let order = self.place.cmp(&other.place);
        // A program is placed after any person who finishes, so that says nothing of either.
        if self.league != other.league && self.place.max(other.place) != usize::MAX {
            return 0.0;
        }
        let was_alike = |(race, own): &(&RaceId, &i64)| {
            other.recent.get(race).is_some_and(|theirs| (*own).cmp(theirs) == order)
        };
        let repeats = self.recent.iter().filter(was_alike).count();
        REPEAT.powi(repeats as i32) * if order.is_le() && !other.has_raced { WALKOVER } else { 1.0 }
    }
}

impl Rating {
    pub fn newcomer(at: Timestamp) -> Self {
        let (skill, uncertainty) = (parts(NEWCOMER.rating), parts(NEWCOMER.uncertainty));
        Self { skill, uncertainty, races: 0, wins: 0, at }
    }

    /// Returns the rating on the scale that players see, where everyone starts at 1500.
    pub fn shown(self) -> i64 {
        (1500.0 + 40.0 * (self.skill as f64 / PARTS - NEWCOMER.rating)).round() as i64
    }

    /// Returns the new ratings of the `field` of a race whose board takes `optimum` moves.
    pub fn after_race(field: &[Entrant], optimum: u32, at: Timestamp) -> Vec<Self> {
        let opponents = field.len().saturating_sub(1).max(1) as f64;
        let length = (f64::from(optimum) / FULL_LENGTH).min(1.0);
        let weight = length * opponents.sqrt().min(HEAVIEST_RACE) / opponents;
        let rate = |(index, entrant): (usize, &Entrant)| {
            let Entrant { rating: old, place, .. } = *entrant;
            let own = old.estimate(at);
            let mut new = own;
            for (_, other) in field.iter().enumerate().filter(|&(i, _)| i != index) {
                let weight = weight * entrant.worth_against(other);
                let outcome = match place.cmp(&other.place) {
                    std::cmp::Ordering::Less => Outcomes::WIN,
                    std::cmp::Ordering::Equal => Outcomes::DRAW,
                    std::cmp::Ordering::Greater => Outcomes::LOSS,
                };
                let (duel, _) =
                    weng_lin(&own, &other.rating.estimate(at), &outcome, &WengLinConfig::new());
                new.rating += weight * (duel.rating - own.rating);
                new.uncertainty += weight * (duel.uncertainty - own.uncertainty);
            }
            Self {
                skill: parts(new.rating),
                uncertainty: parts(new.uncertainty),
                races: old.races.saturating_add(1),
                wins: old.wins.saturating_add((place == 1).into()),
                at,
            }
        };
        field.iter().enumerate().map(rate).collect()
    }

    /// Returns the rating as of `now`. Uncertainty grows with absence, and has a floor that depends on
    /// the number of races, which also thaws a rating that was stored with none.
    fn estimate(self, now: Timestamp) -> WengLinRating {
        let widest = NEWCOMER.uncertainty;
        let least = (widest / (1.0 + f64::from(self.races) / 2.0).sqrt()).max(LEAST_UNCERTAINTY);
        let stored = (self.uncertainty as f64 / PARTS).max(least);
        let away = now.since(self.at).div_duration_f64(DAY) / DAYS_TO_FORGET;
        let uncertainty = (stored.powi(2) + away * widest.powi(2)).sqrt().min(widest);
        WengLinRating { rating: self.skill as f64 / PARTS, uncertainty }
    }
}

impl LeagueEntry for Ratings {
    type Table = ();

    fn scores(self) -> impl Iterator<Item = ((), i64, Timestamp)> {
        self.listed().map(|rating| ((), rating.shown(), rating.at)).into_iter()
    }

    fn is_program(self) -> bool {
        self.0[League::People as usize].is_none()
    }
}

fn parts(value: f64) -> i64 {
    (value * PARTS).round() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp(0);

    fn race(ratings: &[Rating], at: Timestamp) -> Vec<Rating> {
        let entrant = |(&rating, place)| Entrant {
            rating,
            place,
            has_raced: true,
            league: League::People,
            recent: HashMap::new(),
        };
        Rating::after_race(&ratings.iter().zip(1..).map(entrant).collect::<Vec<_>>(), 12, at)
    }

    fn shown(ratings: &[Rating]) -> Vec<i64> {
        ratings.iter().map(|rating| rating.shown()).collect()
    }

    #[test]
    fn a_crowd_counts_for_two_duels_and_freezes_nobody() {
        assert_eq!(shown(&race(&[Rating::newcomer(NOW); 2], NOW)), [1605, 1395]);
        for size in [20, 50] {
            let rated = race(&vec![Rating::newcomer(NOW); size], NOW);
            let (first, last) = (rated[0], rated[size - 1]);
            assert_eq!(shown(&[first, last]), [1711, 1289]);
            assert!(shown(&rated).is_sorted_by(|a, b| a > b));
            assert!(race(&[last, first], NOW)[0].shown() > 1289 + 100);
        }
    }

    #[test]
    fn a_rating_stored_with_no_doubt_moves_again() {
        let frozen = Rating { skill: 75_075_000, uncertainty: 8333, races: 1, wins: 1, at: NOW };
        assert_eq!(frozen.shown(), 3503);
        assert!(race(&[Rating::newcomer(NOW), frozen], NOW)[1].shown() < 3503 - 100);
    }

    #[test]
    fn a_veteran_still_moves_and_more_so_after_a_year_away() {
        let veteran = Rating { uncertainty: 1, races: 1000, ..Rating::newcomer(NOW) };
        assert_eq!(race(&[veteran; 2], NOW)[0].shown(), 1518);
        assert_eq!(race(&[veteran; 2], NOW + DAY * 365)[0].shown(), 1605);
    }
}
