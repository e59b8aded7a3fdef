//! The modes' part in the feed, in the rankings, and in what happens to a player's rows.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tokio::sync::{OnceCell, watch};

use super::contest::sql::ContestChange;
use super::contest::{self, ContestSerial, ContestTable, Schedule};
use super::puzzle::{self, PuzzleRating};
use super::race::{self, RaceChange, RaceMirror, Ratings};
use super::sprint::{self, Sprints};
use super::{challenge, league};
use crate::clock::Timestamp;
use crate::leaderboard::{LeagueTables, Players};
use crate::model::{ClubId, FairPlay, League, LevelKey, PlayerId};
use crate::store::intents::Candidate;
use crate::store::{Change, Connection, Database, StoreError, Transaction, Update};

/// A change that a mode has made, as it is stored in the feed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeChange {
    PuzzleRating(PlayerId, League, Option<PuzzleRating>),
    Sprints(PlayerId, League, Option<Sprints>),
    Contest(ContestChange),
    Race(RaceChange),
}

impl From<ModeChange> for Change {
    fn from(change: ModeChange) -> Self {
        Self::Mode(change)
    }
}

impl ModeChange {
    /// Reads all that the modes rank, each row as the change that would add it.
    pub async fn load(database: &Database) -> Result<Vec<Self>, StoreError> {
        let mut rows = contest::sql::load(database).await?;
        rows.extend(puzzle::sql::load(database).await?);
        rows.extend(race::sql::load(database).await?);
        rows.extend(sprint::sql::load(database).await?);
        Ok(rows)
    }
}

/// The modes' rankings, which the leaderboard actor owns.
#[derive(Default)]
pub struct ModeTables {
    pub contests: HashMap<ContestSerial, ContestTable>,
    pub puzzles: LeagueTables<PuzzleRating>,
    /// Races have one table for both leagues, which is kept as that of [`League::People`].
    pub races: LeagueTables<Ratings>,
    pub sprints: LeagueTables<Sprints>,
}

impl ModeTables {
    pub fn apply(&mut self, players: &Players, change: ModeChange) {
        match change {
            ModeChange::PuzzleRating(id, league, rating) => {
                self.puzzles.set(players, id, league, rating)
            }
            ModeChange::Sprints(id, league, sprints) => {
                self.sprints.set(players, id, league, sprints)
            }
            ModeChange::Race(RaceChange::RaceRating(id, league, rating)) => {
                let ratings =
                    self.races.get(id, League::People).unwrap_or_default().with(league, rating);
                self.races.set(players, id, League::People, Some(ratings))
            }
            ModeChange::Contest(ContestChange::ContestResult(result)) => {
                self.contests.entry(result.contest).or_default().insert(players, result)
            }
            ModeChange::Contest(ContestChange::ContestResultGone(result)) => {
                self.contests.entry(result.contest).or_default().remove(players, result)
            }
            ModeChange::Race(RaceChange::Race(_) | RaceChange::RaceOver(_))
            | ModeChange::Contest(ContestChange::Contests | ContestChange::ClubContests(_)) => {}
        }
    }

    /// Ranks a player afresh in every contest, after they have been hidden or shown.
    pub fn refresh_contests(&mut self, players: &Players, id: PlayerId) {
        self.contests.values_mut().for_each(|table| table.rerank(players, id, |_| {}));
    }

    /// Ranks a player afresh after they have taken a name or been deleted.
    pub fn refresh(&mut self, players: &Players, id: PlayerId) {
        self.puzzles.refresh(players, id);
        self.races.refresh(players, id);
        self.sprints.refresh(players, id);
    }
}

/// The modes' small tables, which the store keeps in memory by following the feed.
#[derive(Clone)]
pub struct ModeMirrors {
    pub contests: watch::Sender<Schedule>,
    pub races: RaceMirror,
}

impl ModeMirrors {
    pub async fn load(db: &Connection) -> Result<Self, StoreError> {
        let contests = watch::Sender::new(contest::sql::read(db, None).await?);
        Ok(Self { contests, races: RaceMirror::load(db).await? })
    }

    pub async fn follow(&self, db: &Connection, update: &Update) -> Result<(), StoreError> {
        contest::sql::follow(&self.contests, db, update).await?;
        self.races.follow(db, update).await
    }
}

/// What the modes have read in a transaction, and need not read again for each of its wins. It is forgotten after
/// each intent that has the whole database as its scope.
#[derive(Default)]
pub struct ModeMemo {
    /// When the last contest ends.
    pub end_of_contests: OnceCell<Timestamp>,
}

/// Enters a ranked win, in the transaction that records it.
pub async fn record_win(
    transaction: &mut Transaction<'_>,
    win: Candidate,
    begun: Timestamp,
) -> Result<(), StoreError> {
    transaction.enter_contests(win, begun).await
}

/// Deletes what [`record_win`] has entered for a player, on one level or on all. Returns how many
/// results that was.
pub async fn remove_results(
    transaction: &mut Transaction<'_>,
    player: PlayerId,
    level: Option<LevelKey>,
) -> Result<usize, StoreError> {
    transaction.remove_daily_repeats(player, level).await?;
    Ok(transaction.withdraw_from_contests(player, level).await?.len())
}

/// Moves the results and scores of `guest` to `owner` at login. `fair_play` has the owner's help records.
pub async fn adopt_guest(
    transaction: &mut Transaction<'_>,
    guest: PlayerId,
    owner: PlayerId,
    fair_play: &FairPlay,
) -> Result<(), StoreError> {
    transaction.adopt_contest_results(guest, owner, fair_play).await?;
    transaction.adopt_puzzle_boards(guest, owner).await?;
    transaction.adopt_daily_repeats(guest, owner).await?;
    let own = transaction.league(owner).await?;
    for (from, to) in [(League::People, own), (League::Programs, League::Programs)] {
        league::move_scores(transaction, (guest, from), (owner, to)).await?;
    }
    Ok(())
}

/// Deletes what the modes hold for a club that is being closed.
pub async fn close_club(transaction: &mut Transaction<'_>, club: ClubId) -> Result<(), StoreError> {
    transaction.delete_contests_of(club).await
}

/// Deletes the rows that have expired by `now`.
pub async fn expire(transaction: &mut Transaction<'_>, now: Timestamp) -> Result<(), StoreError> {
    challenge::sql::expire(transaction, now).await?;
    race::sql::expire(transaction, now).await?;
    sprint::sql::expire(transaction, now).await
}

#[cfg(test)]
mod tests;
