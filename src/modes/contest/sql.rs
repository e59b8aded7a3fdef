//! Contests, and the results that count for them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::record::{Contest, ContestResult, ContestSerial};
use crate::clock::Timestamp;
use crate::model::{Best, FairPlay, League, LevelId, LevelKey, PlayerId};
use crate::modes::storage::ModeChange;
use crate::puzzle::Counts;
use crate::store::intents::Candidate;
use crate::store::rows::{self, Columns};
use crate::store::{
    self, Change, Connection, Database, Intent, StoreError, Transaction, sql, to_json,
};

/// Stores a new contest. The outcome is `false` if its id is taken.
pub struct OpenContest(pub Contest);

impl Intent for OpenContest {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Contest { serial, id, starts, ends, is_fresh, boards } = &self.0;
        let query = sql!(
            "INSERT INTO contests (serial, id, starts_at, ends_at, fresh) \
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            serial.0,
            id.as_str(),
            starts.0,
            ends.0,
            i64::from(*is_fresh)
        );
        if !transaction.execute(query).await? {
            return Ok(false);
        }
        transaction.memo.end_of_contests = None;
        for (place, board) in (1_i64..).zip(boards) {
            let query = sql!(
                "INSERT INTO contest_boards (contest, place, board, optimum, copy) \
                 VALUES ($1, $2, $3, $4, $5)",
                serial.0,
                place,
                board.key.to_string(),
                i64::from(board.optimal_moves),
                to_json(board)?
            );
            transaction.execute(query).await?;
        }
        transaction.changes.push(ContestChange::Contests.into());
        Ok(true)
    }
}

/// Moves a contest's end. The outcome is `false` if something else has moved it meanwhile.
pub struct ExtendContest {
    pub serial: ContestSerial,
    pub from: Timestamp,
    pub to: Timestamp,
}

impl Intent for ExtendContest {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let query = sql!(
            "UPDATE contests SET ends_at = $3 WHERE serial = $1 AND ends_at IN ($2, $3)",
            self.serial.0,
            self.from.0,
            self.to.0
        );
        transaction.memo.end_of_contests = None;
        transaction.changes.push(ContestChange::Contests.into());
        transaction.execute(query).await
    }
}

/// Ends a contest at this time. One that has not started by then is deleted.
pub struct CloseContest(pub ContestSerial, pub Timestamp);

impl Intent for CloseContest {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(ContestSerial(serial), Timestamp(now)) = *self;
        let query = sql!("DELETE FROM contests WHERE serial = $1 AND starts_at > $2", serial, now);
        let query = if transaction.execute(query).await? {
            sql!("DELETE FROM contest_boards WHERE contest = $1", serial)
        } else {
            sql!("UPDATE contests SET ends_at = $2 WHERE serial = $1 AND ends_at > $2", serial, now)
        };
        transaction.execute(query).await?;
        transaction.changes.push(ContestChange::Contests.into());
        Ok(())
    }
}

impl Transaction<'_> {
    /// Enters a win in every contest on `board` within which it was begun and finished. Its time
    /// there runs from the contest's start, as a game's own clock is reset by `restart` and `load`.
    pub async fn enter_contests(
        &mut self,
        Candidate { player, level: board, best, is_too_fast, .. }: Candidate,
        begun: Timestamp,
    ) -> Result<(), StoreError> {
        if self.memo.end_of_contests.is_none() {
            let query = sql!("SELECT COALESCE(MAX(ends_at), 0) FROM contests");
            self.memo.end_of_contests =
                self.fetch(query, |row| row.integer(0).map(Timestamp)).await?.pop();
        }
        if self.memo.end_of_contests.is_some_and(|end| end <= best.at) {
            return Ok(());
        }
        let query = sql!(
            "SELECT contest, optimum, starts_at FROM contest_boards JOIN contests ON serial = contest \
             WHERE board = $1 AND starts_at <= $2 AND $3 < ends_at",
            board.to_string(),
            begun.0,
            best.at.0
        );
        let read = |row: &rows::SqlRow| {
            Ok((ContestSerial(row.integer(0)?), row.count(1)?, row.integer(2)?))
        };
        for (contest, optimum, starts) in self.fetch(query, read).await? {
            let best = Best { millis: best.at.0 - starts, is_timed: true, ..best };
            self.enter_if_better(
                ContestResult { player, contest, board, optimum, best },
                is_too_fast,
            )
            .await?;
        }
        Ok(())
    }

    /// Stores `result` if it has fewer moves than the player's best, or as many and is earlier. So
    /// typing the same moves again, only faster, gains nothing. A person's game beats any program's.
    async fn enter_if_better(
        &mut self,
        result: ContestResult,
        is_too_fast: bool,
    ) -> Result<(), StoreError> {
        let ContestResult { player, contest, board, optimum, best } = result;
        let query = sql!(
            "INSERT INTO contest_results \
             (player, contest, board, optimum, moves, steps, millis, achieved_at, program, too_fast) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (player, contest, board) \
             DO UPDATE SET moves = $5, steps = $6, millis = $7, achieved_at = $8, program = $9, too_fast = $10 \
             WHERE ($9, $5, $8) < (contest_results.program, contest_results.moves, contest_results.achieved_at)",
            player.0,
            contest.0,
            board.to_string(),
            i64::from(optimum),
            i64::from(best.counts.moves),
            i64::from(best.counts.steps),
            best.millis,
            best.at.0,
            i64::from(best.is_program),
            i64::from(is_too_fast)
        );
        if self.execute(query).await? {
            self.changes.push(ContestChange::ContestResult(result).into());
        }
        Ok(())
    }

    /// Moves a guest's results to `owner`, except those on boards for which the owner had a penalty.
    pub async fn adopt_contest_results(
        &mut self,
        guest: PlayerId,
        owner: PlayerId,
        fair_play: &FairPlay,
    ) -> Result<(), StoreError> {
        let is_bot = self.league(owner).await? == League::Programs;
        for result in self.withdraw_from_contests(guest, None).await? {
            if !self.was_assisted(owner, result.board, result.best, fair_play).await? {
                let is_too_fast = result.best.is_program;
                let best = Best { is_program: is_too_fast || is_bot, ..result.best };
                self.enter_if_better(ContestResult { player: owner, best, ..result }, is_too_fast)
                    .await?;
            }
        }
        Ok(())
    }

    /// Marks a player's contest results for the `league` that they have moved to, except those that were too fast.
    pub async fn mark_contest_results(
        &mut self,
        player: PlayerId,
        league: League,
    ) -> Result<(), StoreError> {
        let query = sql!(
            "UPDATE contest_results SET program = $2 WHERE player = $1 AND too_fast = 0 \
             RETURNING player, contest, board, optimum, moves, steps, millis, achieved_at, program",
            player.0,
            i64::from(league == League::Programs)
        );
        let marked = self.fetch(query, result_from_row).await?;
        self.changes
            .extend(marked.into_iter().map(|result| ContestChange::ContestResult(result).into()));
        Ok(())
    }

    /// Deletes a player's contest results on one board or on all, and returns them.
    pub async fn withdraw_from_contests(
        &mut self,
        player: PlayerId,
        board: Option<LevelKey>,
    ) -> Result<Vec<ContestResult>, StoreError> {
        let query = sql!(
            "DELETE FROM contest_results WHERE player = $1 AND board = COALESCE($2, board) \
             RETURNING player, contest, board, optimum, moves, steps, millis, achieved_at, program",
            player.0,
            board.map(|board| board.to_string())
        );
        let removed = self.fetch(query, result_from_row).await?;
        self.changes
            .extend(removed.iter().map(|&result| ContestChange::ContestResultGone(result).into()));
        Ok(removed)
    }
}

/// A change to the contests or their results, as it is stored in the feed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContestChange {
    /// The contests are to be read again.
    Contests,
    ContestResult(ContestResult),
    ContestResultGone(ContestResult),
}

impl From<ContestChange> for Change {
    fn from(change: ContestChange) -> Self {
        Self::Mode(ModeChange::Contest(change))
    }
}

/// Reads every contest that there has been. The last to end comes first.
pub async fn read_all(db: &mut Connection) -> Result<Arc<[Arc<Contest>]>, StoreError> {
    let query = sqlx::query(
        "SELECT serial, id, starts_at, ends_at, fresh FROM contests ORDER BY ends_at DESC, id",
    );
    let contests = query.fetch_all(&mut *db).await?;
    let mut boards = HashMap::<_, Vec<_>>::new();
    let query = sqlx::query("SELECT contest, copy FROM contest_boards ORDER BY place");
    for row in query.fetch_all(db).await? {
        boards.entry(row.integer(0)?).or_default().push(rows::json_at(&row, 1)?);
    }
    let contest = |row: &rows::SqlRow| {
        Ok(Arc::new(Contest {
            serial: ContestSerial(row.integer(0)?),
            id: LevelId::known(row.text(1)?),
            starts: Timestamp(row.integer(2)?),
            ends: Timestamp(row.integer(3)?),
            is_fresh: row.integer(4)? != 0,
            boards: boards.remove(&row.integer(0)?).unwrap_or_default(),
        }))
    };
    contests.iter().map(contest).collect()
}

/// Reads every result in every contest.
pub async fn load(database: &Database) -> Result<Vec<ModeChange>, StoreError> {
    let query = "SELECT player, contest, board, optimum, moves, steps, millis, achieved_at, program \
                 FROM contest_results";
    store::scan(database, query, |row| {
        Ok(Some(ModeChange::Contest(ContestChange::ContestResult(result_from_row(row)?))))
    })
    .await
}

/// Reads the columns `player, contest, board, optimum, moves, steps, millis, achieved_at, program`.
fn result_from_row(row: &(impl Columns + ?Sized)) -> Result<ContestResult, StoreError> {
    let counts = Counts { moves: row.count(4)?, steps: row.count(5)? };
    Ok(ContestResult {
        player: PlayerId(row.integer(0)?),
        contest: ContestSerial(row.integer(1)?),
        board: row.text(2)?.parse().map_err(|_| StoreError::Malformed("contest_results"))?,
        optimum: row.count(3)?,
        best: Best {
            counts,
            millis: row.integer(6)?,
            at: Timestamp(row.integer(7)?),
            is_timed: true,
            is_program: row.integer(8)? != 0,
        },
    })
}
