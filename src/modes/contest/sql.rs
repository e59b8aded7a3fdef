//! Contests, and the results that count for them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use futures::TryFutureExt;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::record::{Contest, ContestResult, ContestSerial, Schedule};
use crate::clock::Timestamp;
use crate::model::{Best, ClubId, FairPlay, League, LevelId, LevelKey, PlayerId};
use crate::modes::storage::ModeChange;
use crate::puzzle::Counts;
use crate::store::intents::Candidate;
use crate::store::rows::{self, Columns};
use crate::store::{
    self, Change, Connection, Database, Intent, Query, StoreError, Transaction, Update, sql,
    to_json,
};

/// Stores a new contest. The outcome is `false` if its id is taken.
pub struct OpenContest(pub Contest);

impl Intent for OpenContest {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Contest { serial, id, club, starts, ends, is_fresh, boards, .. } = &self.0;
        let stored_id = club.map_or(id.to_string(), |club| format!("{club}:{id}"));
        let query = sql!(
            "INSERT INTO contests (serial, id, starts_at, ends_at, fresh, club) \
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
            serial.0,
            stored_id,
            starts.0,
            ends.0,
            i64::from(*is_fresh),
            club_column(*club)
        );
        if !transaction.execute(query).await? {
            return Ok(false);
        }
        for (place, board) in (1_i64..).zip(boards.iter()) {
            transaction.note_row(2 * board.game.len());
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
        transaction.note_schedule(*club);
        Ok(true)
    }
}

/// Moves a contest's end. The outcome is `false` if something else has moved it meanwhile.
pub struct ExtendContest {
    pub contest: Arc<Contest>,
    pub to: Timestamp,
}

impl Intent for ExtendContest {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let query = sql!(
            "UPDATE contests SET ends_at = $3 WHERE serial = $1 AND ends_at IN ($2, $3)",
            self.contest.serial.0,
            self.contest.ends.0,
            self.to.0
        );
        transaction.note_schedule(self.contest.club);
        transaction.execute(query).await
    }
}

/// Makes a club's contest count for one member between two times.
pub struct GiveExtraTime {
    pub contest: Arc<Contest>,
    pub player: PlayerId,
    pub time: Range<Timestamp>,
}

impl Intent for GiveExtraTime {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let query = sql!(
            "INSERT INTO extra_time (contest, player, starts_at, ends_at) \
             SELECT serial, player, $3, $4 FROM contests JOIN members ON members.club = contests.club \
             WHERE serial = $1 AND player = $2 \
             ON CONFLICT (player, contest) DO UPDATE SET starts_at = $3, ends_at = $4",
            self.contest.serial.0,
            self.player.0,
            self.time.start.0,
            self.time.end.0
        );
        transaction.note_row(0);
        transaction.note_schedule(self.contest.club);
        transaction.execute(query).await.map(drop)
    }
}

/// Ends a contest at this time, with any extra time in it. One that has not started by then is deleted.
pub struct CloseContest(pub Arc<Contest>, pub Timestamp);

impl Intent for CloseContest {
    type Outcome = ();

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let (serial, now) = (self.0.serial.0, self.1.0);
        let cut = sql!(
            "UPDATE extra_time SET ends_at = $2 WHERE contest = $1 AND ends_at > $2",
            serial,
            now
        );
        transaction.execute(cut).await?;
        let query = sql!("DELETE FROM contests WHERE serial = $1 AND starts_at > $2", serial, now);
        let query = if transaction.execute(query).await? {
            sql!("DELETE FROM contest_boards WHERE contest = $1", serial)
        } else {
            sql!("UPDATE contests SET ends_at = $2 WHERE serial = $1 AND ends_at > $2", serial, now)
        };
        transaction.execute(query).await?;
        transaction.note_schedule(self.0.club);
        Ok(())
    }
}

/// Returns the value of the column `contests.club`.
fn club_column(club: Option<ClubId>) -> i64 {
    club.map_or(0, |club| club.0)
}

impl Transaction<'_> {
    /// Notes that the contests of `club`, or the admin's, have changed.
    fn note_schedule(&mut self, club: Option<ClubId>) {
        self.changes.push(club.map_or(ContestChange::Contests, ContestChange::ClubContests).into());
    }

    /// Deletes a club's contests, with their results.
    pub async fn delete_contests_of(&mut self, club: ClubId) -> Result<(), StoreError> {
        let results = sql!(
            "DELETE FROM contest_results WHERE contest IN (SELECT serial FROM contests WHERE club = $1) \
             RETURNING player, contest, board, optimum, moves, steps, millis, achieved_at, program",
            club.0
        );
        let removed = self.fetch(results, result_from_row).await?;
        self.changes.extend(
            removed.into_iter().map(|result| ContestChange::ContestResultGone(result).into()),
        );
        let boards = sql!(
            "DELETE FROM contest_boards WHERE contest IN (SELECT serial FROM contests WHERE club = $1)",
            club.0
        );
        self.execute(boards).await?;
        self.note_schedule(Some(club));
        self.execute(sql!("DELETE FROM contests WHERE club = $1", club.0)).await.map(drop)
    }

    /// Enters a win in every contest on `board` that its player is in, and within which it was begun and
    /// finished. Its time there runs from the contest's start, as a game's own clock is reset by
    /// `restart` and `load`.
    pub async fn enter_contests(
        &mut self,
        Candidate { player, level: board, best, is_too_fast, .. }: Candidate,
        begun: Timestamp,
    ) -> Result<(), StoreError> {
        let end_of_contests = self.memo.end_of_contests.get_or_try_init(|| {
            let query = sql!(
                "SELECT COALESCE(MAX(ends_at), 0) FROM \
                 (SELECT MAX(ends_at) AS ends_at FROM contests UNION ALL SELECT MAX(ends_at) FROM extra_time) ends"
            );
            query.integer(self.db).map_ok(Timestamp)
        });
        if *end_of_contests.await? <= best.at {
            return Ok(());
        }
        let query = sql!(
            "SELECT serial, optimum, COALESCE(x.starts_at, c.starts_at) FROM contests c \
             JOIN contest_boards b ON b.board = $1 AND b.contest = serial \
             LEFT JOIN extra_time x ON x.player = $4 AND x.contest = serial \
             WHERE c.club IN (SELECT 0 UNION ALL SELECT club FROM members WHERE player = $4) \
             AND COALESCE(x.starts_at, c.starts_at) <= $2 AND ($3 < c.ends_at OR $3 < x.ends_at)",
            board.to_string(),
            begun.0,
            best.at.0,
            player.0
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
    /// The admin's contests are to be read again.
    Contests,
    /// Those of one club are.
    ClubContests(ClubId),
    ContestResult(ContestResult),
    ContestResultGone(ContestResult),
}

impl From<ContestChange> for Change {
    fn from(change: ContestChange) -> Self {
        Self::Mode(ModeChange::Contest(change))
    }
}

/// Reads again the part of the `schedule` that `update` has changed.
pub async fn follow(
    schedule: &watch::Sender<Schedule>,
    db: &Connection,
    update: &Update,
) -> Result<(), StoreError> {
    let Update::Changes(changes) = update else {
        schedule.send_replace(read(db, None).await?);
        return Ok(());
    };
    let stale = changes.iter().filter_map(|change| match change {
        Change::Mode(ModeChange::Contest(ContestChange::Contests)) => Some(None),
        Change::Mode(ModeChange::Contest(ContestChange::ClubContests(club))) => Some(Some(*club)),
        _ => None,
    });
    for club in stale.collect::<BTreeSet<_>>() {
        let fresh = read(db, Some(club_column(club))).await?;
        schedule.send_modify(|schedule| {
            schedule.remove(&club);
            schedule.extend(fresh);
        });
    }
    Ok(())
}

/// Reads the contests that have this value in the column `club`, or else all of them.
pub async fn read(db: &Connection, club: Option<i64>) -> Result<Schedule, StoreError> {
    let (least, most) = club.map_or((0, i64::MAX), |club| (club, club));
    let fetch = async |columns: &str, join: &str, order: &str| {
        let query = format!(
            "SELECT serial, {columns} FROM contests c {join} WHERE club BETWEEN $1 AND $2 ORDER BY {order}"
        );
        Query::new(query).bind(least).bind(most).fetch_all(db).await
    };
    let contests = fetch("id, starts_at, ends_at, fresh, club", "", "ends_at DESC, id").await?;
    let mut boards = HashMap::<_, Vec<_>>::new();
    for row in fetch("copy", "JOIN contest_boards ON contest = serial", "place").await? {
        boards.entry(row.integer(0)?).or_default().push(rows::json_at(&row, 1)?);
    }
    let mut extra_time = HashMap::<_, HashMap<_, _>>::new();
    for row in
        fetch("player, x.starts_at, x.ends_at", "JOIN extra_time x ON contest = serial", "player")
            .await?
    {
        let time = Timestamp(row.integer(2)?)..Timestamp(row.integer(3)?);
        extra_time.entry(row.integer(0)?).or_default().insert(PlayerId(row.integer(1)?), time);
    }
    let mut schedule = HashMap::<_, Vec<_>>::new();
    for row in contests {
        let (serial, id) = (row.integer(0)?, row.text(1)?);
        let club = Some(ClubId(row.integer(5)?)).filter(|club| club.0 != 0);
        schedule.entry(club).or_default().push(Arc::new(Contest {
            serial: ContestSerial(serial),
            id: LevelId::known(
                id.split_once(':').filter(|_| club.is_some()).map_or(id, |(_, id)| id),
            ),
            club,
            starts: Timestamp(row.integer(2)?),
            ends: Timestamp(row.integer(3)?),
            is_fresh: row.integer(4)? != 0,
            boards: boards.remove(&serial).unwrap_or_default().into(),
            extra_time: Arc::new(extra_time.remove(&serial).unwrap_or_default()),
        }));
    }
    Ok(schedule.into_iter().map(|(club, contests)| (club, contests.into())).collect())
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
