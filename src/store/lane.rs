//! One of the writer's connections, and how it commits a group of intents.
//!
//! On SQLite a transaction has the whole file, and applies its intents one after another.
//!
//! On PostgreSQL it locks only the rows of its players in `players`, so other servers write beside it. The intents
//! of different players are applied side by side, which makes them share their round trips. The feed's lock is
//! taken by statements that are sent together with the commit, and so is never held across the network. The table
//! `feed_head` also serves as the lock on the whole database: every transaction holds it in a mode that admits
//! others, and one of the scope `Everything` in a mode that admits none.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::future::{OptionFuture, join_all, try_join3};
use tokio::runtime::Handle;
use tokio::task::JoinSet;
use tokio::time::Instant;
use tokio_postgres::error::SqlState;
use tracing::warn;

use super::backlog::{LaneKind, is_stuck};
use super::entry::Entry;
use super::error::{Blame, StoreError, WriteError};
use super::feed::{self, Change, Follower};
use super::file::DatabaseFile;
use super::rows::Columns;
use super::{Connection, Database, Scope, Store, Transaction, batch, channels, sql};
use crate::model::{PlayerId, ServerId};
use crate::modes::ModeMemo;

/// A transaction on PostgreSQL begins no further intents after this long, as others may be waiting for its locks.
const TURN: Duration = Duration::from_millis(25);

/// How long a statement waits for a row, in milliseconds. That is time for another server's transaction to end. A
/// holder who takes longer is probably a person, who may take hours.
const ROW_WAIT_MILLIS: u32 = 50;

/// The wait for a suspect, which has waited once already. It is also the wait for a [`WARY_TIME`] after a statement has
/// given up, as whoever holds one row may hold hundreds.
const SHORT_ROW_WAIT_MILLIS: u32 = 1;
const WARY_TIME: Duration = Duration::from_secs(1);

/// What became of a group.
#[derive(Default)]
pub struct Report {
    /// Whether a transaction was committed, which may have had no entry.
    pub has_committed: bool,
    pub committed: Vec<Entry>,
    /// The entries that are to be tried again in their turn.
    pub untried: Vec<Entry>,
    /// The entries whose players another transaction has locked.
    pub busy: Vec<Entry>,
    /// The entries that made a transaction fail.
    pub failed: Vec<(Entry, StoreError)>,
    /// Why nothing can be written just now, and what to tell those who wait for an untried decision.
    pub outage: Option<(StoreError, WriteError)>,
}

enum Failure {
    /// The intent at this place in the group cannot be applied, though others may.
    Intent(usize, StoreError),
    /// Some game in the batch cannot be written.
    Batch,
    /// Nothing was committed.
    Before(StoreError),
    /// The commit failed, but may have reached the disk.
    InDoubt(StoreError),
}

pub struct Lane {
    pub kind: LaneKind,
    database: Arc<Database>,
    server: ServerId,
    channel: Arc<str>,
    connection: Option<Connection>,
    file: Option<DatabaseFile>,
    follower: Arc<Follower>,
    /// When a statement last gave up waiting for a row.
    last_contention: Option<Instant>,
}

impl Lane {
    pub async fn open(
        kind: LaneKind,
        store: &Store,
        file: Option<DatabaseFile>,
        follower: Arc<Follower>,
    ) -> Result<Self, StoreError> {
        let connection = store.database.connect().await?;
        follower.catch_up(&connection).await?;
        let (database, channel) = (Arc::clone(&store.database), Arc::clone(&store.channel));
        let connection = Some(connection.blocking());
        Ok(Self {
            kind,
            database,
            server: store.server,
            channel,
            connection,
            file,
            follower,
            last_contention: None,
        })
    }

    /// Drops the connection, which an outage may have cut without a sign.
    pub fn disconnect(&mut self) {
        self.connection = None;
    }

    pub async fn close(self) {
        OptionFuture::from(self.connection.map(Connection::close)).await;
        OptionFuture::from(self.file.map(DatabaseFile::close)).await;
    }

    /// Starts a turn in `turns`, which hands the lane back. On SQLite the whole turn runs on a blocking thread.
    pub fn spawn_turn(
        mut self,
        group: Vec<Entry>,
        is_probing: bool,
        turns: &mut JoinSet<(Self, Report)>,
    ) {
        let is_shared = self.database.is_shared();
        let turn = async move {
            let report = self.take_turn(group, is_probing).await;
            (self, report)
        };
        if is_shared {
            turns.spawn(turn);
        } else {
            turns.spawn_blocking(move || Handle::current().block_on(turn));
        }
    }

    /// Commits what it can of `group`, and then follows the feed. If it `is_probing`, it commits even an empty
    /// group, as that is how the end of an outage is noticed.
    async fn take_turn(&mut self, mut group: Vec<Entry>, is_probing: bool) -> Report {
        let (mut report, mut is_batching) = (Report::default(), true);
        report.outage = loop {
            let failure = match self.commit(&mut group, is_probing, is_batching, &mut report).await
            {
                Ok(()) => break None,
                Err(failure) => failure,
            };
            match failure {
                Failure::Before(cause) => break Some((cause, WriteError::Unavailable)),
                Failure::InDoubt(cause) => break Some((cause, WriteError::InDoubt)),
                // Applying each game by itself finds the one that is to blame.
                Failure::Batch => is_batching = false,
                Failure::Intent(place, cause) => {
                    if cause.blame() == Blame::Contention {
                        self.last_contention = Some(Instant::now());
                    }
                    // Going on with only the earlier entries keeps a group of many bad ones from taking long.
                    report.untried.extend(group.drain(place + 1..));
                    report.failed.extend(group.pop().zip(Some(cause)));
                }
            }
            if let Err(cause) = self.roll_back().await {
                break Some((cause, WriteError::Unavailable));
            }
        };
        report.untried.append(&mut group);
        if let Some((cause, _)) = &report.outage {
            self.start_afresh(cause).await;
        }
        if let Err(cause) = self.follow().await {
            report.outage.get_or_insert((cause, WriteError::Unavailable));
        }
        report
    }

    /// Leaves the lane with no open transaction after a failure.
    async fn start_afresh(&mut self, cause: &StoreError) {
        if self.database.is_shared() {
            return self.disconnect();
        }
        let _ = self.roll_back().await;
        // A new connection sees repaired permissions, but would also open whatever has taken the file's place.
        if !matches!(cause, StoreError::Tampered(_))
            && let Ok(db) = self.database.connect().await
        {
            self.connection = Some(db.blocking());
        }
    }

    async fn roll_back(&self) -> Result<(), StoreError> {
        let Some(db) = &self.connection else { return Ok(()) };
        let rolled_back = self.database.with_timeout(db.run("ROLLBACK")).await;
        // After some errors SQLite has rolled back by itself, and objects to being told to.
        if self.database.is_shared() { rolled_back } else { Ok(()) }
    }

    async fn follow(&mut self) -> Result<(), StoreError> {
        let Some(db) = &self.connection else { return Ok(()) };
        match self.follower.catch_up(db).await {
            Ok(()) => {}
            Err(cause @ StoreError::Tampered(_)) => return Err(cause),
            // The connection may be lost, and an idle server would not otherwise find that out.
            Err(cause) if self.database.is_shared() && cause.is_transient() => {
                self.disconnect();
                return Err(cause);
            }
            Err(cause) => warn!(%cause, "the feed cannot be read; the rankings will catch up"),
        }
        Ok(())
    }

    /// Runs one transaction, and moves the entries that it has settled from `group` to `report`.
    async fn commit(
        &mut self,
        group: &mut Vec<Entry>,
        is_probing: bool,
        is_batching: bool,
        report: &mut Report,
    ) -> Result<(), Failure> {
        check(&mut self.file).await.map_err(Failure::Before)?;
        let db = match self.connection.take().filter(|db| !db.is_closed()) {
            Some(db) => db,
            None => self.database.connect().await.map_err(Failure::Before)?.blocking(),
        };
        self.connection = Some(db);
        let Some(db) = self.connection.as_ref().filter(|_| is_probing || !group.is_empty()) else {
            return Ok(());
        };
        let begin = self.database.with_timeout(self.begin(db, group));
        let (head, mut busy) = begin.await.map_err(Failure::Before)?;
        report.busy.extend(group.extract_if(.., |entry| {
            let is_busy = entry.scope.players().any(|player| busy.contains(&player))
                || (entry.scope == Scope::AfterAll && !busy.is_empty());
            busy.extend(entry.scope.players().filter(|_| is_busy));
            is_busy
        }));
        group.iter_mut().for_each(|entry| entry.set_written(false));
        if is_batching {
            match self.database.with_timeout(batch::write_games(db, group)).await {
                Ok(()) => {}
                Err(cause) if cause.blame() == Blame::Machine => {
                    return Err(Failure::Before(cause));
                }
                Err(_) => return Err(Failure::Batch),
            }
        }
        let (changes, is_applied) = self.apply(db, group).await?;
        self.conclude(db, head, &changes, is_probing).await?;
        check(&mut self.file).await.map_err(Failure::InDoubt)?;
        report.has_committed = true;
        for (entry, is_applied) in group.drain(..).zip(is_applied) {
            if is_applied { &mut report.committed } else { &mut report.untried }.push(entry);
        }
        Ok(())
    }

    /// Begins a transaction and takes the group's locks. Returns the feed's position, and the players whom another
    /// transaction has locked.
    async fn begin(
        &self,
        db: &Connection,
        group: &[Entry],
    ) -> Result<(i64, HashSet<PlayerId>), StoreError> {
        if !self.database.is_shared() {
            db.run("BEGIN IMMEDIATE").await?;
            return Ok((self.follower.checked_head(db).await?, HashSet::new()));
        }
        let is_exclusive = group.iter().any(|entry| entry.scope == Scope::Everything);
        let mode = if is_exclusive { "EXCLUSIVE" } else { "ROW EXCLUSIVE" };
        let is_suspect = group.iter().any(|entry| entry.hold.is_some_and(|hold| hold.is_suspect));
        let is_wary = self.last_contention.is_some_and(|at| at.elapsed() < WARY_TIME);
        let wait = if is_suspect || is_wary { SHORT_ROW_WAIT_MILLIS } else { ROW_WAIT_MILLIS };
        let begin =
            format!("BEGIN; LOCK TABLE feed_head IN {mode} MODE; SET LOCAL lock_timeout = {wait}");
        // A player who has no row is a guest at this server, so no other has more to write for them than a message.
        let lock = sql!(
            "SELECT id FROM unnest(string_to_array($1, ',')::bigint[]) AS wanted (id) \
             WHERE (SELECT 1 FROM players WHERE players.id = wanted.id FOR NO KEY UPDATE SKIP LOCKED) IS NULL \
             AND (SELECT 1 FROM players WHERE players.id = wanted.id) IS NOT NULL",
            player_ids(group.iter())
        );
        let now = Instant::now();
        let is_passed_over = |entry: &&Entry| {
            entry.hold.is_some_and(|hold| !hold.is_suspect) && !is_stuck(entry, now)
        };
        let passed_over = player_ids(group.iter().filter(is_passed_over));
        let has_queued = !passed_over.is_empty();
        if has_queued {
            queue_for_players(db, &begin, &passed_over).await?;
        }
        // The first of these is sent first, as it needs no preparing.
        let begin = async { if has_queued { Ok(()) } else { db.run(&begin).await } };
        let ((), head, busy) =
            try_join3(begin, self.follower.checked_head(db), lock.fetch_all(db)).await?;
        Ok((head, busy.iter().map(|row| row.integer(0).map(PlayerId)).collect::<Result<_, _>>()?))
    }

    /// Applies the group's intents, round by round. Returns what they changed, and for each whether it was applied.
    async fn apply(
        &self,
        db: &Connection,
        group: &mut [Entry],
    ) -> Result<(Vec<Change>, Vec<bool>), Failure> {
        let is_shared = self.database.is_shared();
        let rounds = if is_shared { rounds(group) } else { (0..group.len()).collect() };
        let mut is_applied: Vec<_> = group.iter().map(Entry::is_written).collect();
        let mut order: Vec<_> = rounds.into_iter().zip(group.iter_mut().enumerate()).collect();
        order.sort_by_key(|&(round, _)| round);

        let (began, mut changes, mut memo) = (Instant::now(), Vec::new(), ModeMemo::default());
        for round in order.chunk_by_mut(|a, b| a.0 == b.0) {
            let shared_memo = &memo;
            let apply = round.iter_mut().map(|(_, (_, entry))| async move {
                let mut transaction =
                    Transaction { db, changes: Vec::new(), growth: 0, memo: shared_memo };
                entry.apply(&mut transaction).await.map(|()| transaction.changes)
            });
            let results = self.database.with_timeout(async { Ok(join_all(apply).await) });
            let mut failures = Vec::new();
            for (result, &mut (_, (place, ref entry))) in
                results.await.map_err(Failure::Before)?.into_iter().zip(round)
            {
                match result {
                    Ok(more) => changes.extend(more),
                    Err(cause) => failures.push((place, cause)),
                }
                is_applied[place] = true;
                if entry.scope == Scope::Everything {
                    memo = ModeMemo::default();
                }
            }
            // On PostgreSQL, one statement that fails makes all the later ones fail too.
            let is_secondary =
                |cause: &StoreError| cause.state() == Some(&SqlState::IN_FAILED_SQL_TRANSACTION);
            match failures.into_iter().min_by_key(|(_, cause)| is_secondary(cause)) {
                Some((_, cause)) if cause.blame() == Blame::Machine => {
                    return Err(Failure::Before(cause));
                }
                Some((place, cause)) => return Err(Failure::Intent(place, cause)),
                None if is_shared && began.elapsed() > TURN => break,
                None => {}
            }
        }
        Ok((changes, is_applied))
    }

    /// Appends `changes` to the feed, and commits. `head` is the feed's position when the transaction began.
    async fn conclude(
        &self,
        db: &Connection,
        head: i64,
        changes: &[Change],
        is_probing: bool,
    ) -> Result<(), Failure> {
        let mut append = match changes {
            [] if is_probing => vec![sql!("UPDATE feed_head SET position = position")],
            [] => Vec::new(),
            _ => feed::append(head, changes).map_err(Failure::Before)?,
        };
        if let Some(file) = &self.file {
            db.execute_all(append).await.map_err(Failure::Before)?;
            file.stamp(db).await.map_err(Failure::Before)?;
            return db.run("COMMIT").await.map_err(Failure::InDoubt);
        }
        append.extend(
            (!changes.is_empty()).then(|| channels::announce_commit(&self.channel, self.server)),
        );
        // The feed's lock may have to wait for other servers' disks.
        let statements = [sql!("SET LOCAL lock_timeout = '4s'")]
            .into_iter()
            .chain(append)
            .chain([sql!("COMMIT")]);
        self.database.with_timeout(db.execute_all(statements)).await.map_err(|cause| {
            if cause.is_refusal() { Failure::Before(cause) } else { Failure::InDoubt(cause) }
        })
    }
}

/// Returns the ids of the entries' players, separated by commas.
fn player_ids<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let players: HashSet<_> = entries.flat_map(|entry| entry.scope.players()).collect();
    players.into_iter().map(|player| player.0.to_string()).collect::<Vec<_>>().join(",")
}

/// Runs `begin`, and waits briefly in line for the locks of the players with these `ids`. Merely trying again might
/// never find a player free, if another server writes for them without a pause.
async fn queue_for_players(db: &Connection, begin: &str, ids: &str) -> Result<(), StoreError> {
    db.run(&format!("{begin}; SAVEPOINT queue")).await?;
    match db
        .run(&format!(
            "SELECT 1 FROM players WHERE id IN ({ids}) ORDER BY id FOR NO KEY UPDATE; RELEASE queue"
        ))
        .await
    {
        Err(cause) if cause.blame() == Blame::Contention => {
            db.run("ROLLBACK TO queue; RELEASE queue").await
        }
        locked => locked,
    }
}

/// Returns the round in which each entry is applied on PostgreSQL. An entry comes after every earlier one that it
/// has a player in common with.
fn rounds(group: &[Entry]) -> Vec<usize> {
    let (mut first_free, mut latest) = (HashMap::new(), 0);
    let round = |entry: &Entry| {
        let round = match entry.scope {
            Scope::Players(_) if entry.is_written() => return 0,
            Scope::Players(_) => entry
                .scope
                .players()
                .filter_map(|player| first_free.get(&player).copied())
                .max()
                .unwrap_or(0),
            Scope::Everything => latest + 1,
            Scope::AfterAll => latest,
        };
        first_free.extend(entry.scope.players().map(|player| (player, round + 1)));
        latest = round.max(latest);
        round
    };
    group.iter().map(round).collect()
}

async fn check(file: &mut Option<DatabaseFile>) -> Result<(), StoreError> {
    OptionFuture::from(file.as_mut().map(DatabaseFile::check)).await.unwrap_or(Ok(()))
}
