//! The task that commits the queue, in order and in groups, and then reads the feed.
//!
//! After a temporary failure the whole group is tried again. Any other failure affects only its own
//! intent, which is dropped if its values are to blame, and set aside if the database is. A commit is
//! never abandoned halfway.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use sqlx::Connection as _;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, sleep_until};
use tracing::{error, info, warn};

use super::database::Database;
use super::entry::Entry;
use super::error::{Blame, StoreError, WriteError};
use super::feed::{self, Follower};
use super::file::DatabaseFile;
use super::queue::Inbox;
use super::readers::Readers;
use super::transaction::Transaction;
use super::{Connection, Store, batch, channels};
use crate::model::ServerId;
use crate::sync::lock;

/// The most intents in one commit: about a tenth of a second's work, and few enough syncs to save a full
/// server's games on a slow disk.
const GROUP: usize = 1024;
/// A group on a shared database ends after this long, as every other server's writes wait for it.
const SHARED_TURN: Duration = Duration::from_millis(100);
/// A server that is stopping gives up once it has committed nothing for this long.
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);
/// How long a lazy write may wait, or another server's go unnoticed if its notification is lost.
const POLL: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
#[error("{0} writes could not be made before shutdown; any wins among them are in the log above")]
pub struct Unwritten(usize);

enum Failure {
    /// The intent at this place in the group cannot be applied, though others may.
    Intent(usize, StoreError),
    /// Nothing was committed.
    Before(StoreError),
    /// The commit failed, but may have reached the disk.
    InDoubt(StoreError),
}

pub struct Writer {
    inbox: Inbox,
    /// The entries that have been taken from the inbox, and are not yet committed.
    backlog: VecDeque<Entry>,
    /// The entries that failed on a damaged database. They are tried again at `next_try`.
    set_aside: VecDeque<Entry>,
    next_try: Instant,
    database: Arc<Database>,
    server: ServerId,
    connection: Option<Connection>,
    /// The readers, which must be closed before the file.
    readers: Arc<Readers>,
    file: Option<DatabaseFile>,
    follower: Follower,
}

impl Writer {
    pub(super) async fn new(
        store: &Store,
        inbox: Inbox,
        file: Option<DatabaseFile>,
        mut follower: Follower,
    ) -> Result<Self, StoreError> {
        let mut connection = store.database.connect().await?;
        follower.catch_up(&mut connection).await?;
        let connection = Some(connection);
        Ok(Self {
            inbox,
            backlog: VecDeque::new(),
            set_aside: VecDeque::new(),
            next_try: Instant::now(),
            database: Arc::clone(&store.database),
            server: store.server,
            connection,
            readers: Arc::clone(&store.readers),
            file,
            follower,
        })
    }

    /// Commits writes until `stop` sends a deadline, then empties the queue. Each commit extends the
    /// deadline.
    pub async fn run(mut self, mut stop: oneshot::Receiver<Instant>) -> Result<(), Unwritten> {
        let deadline = loop {
            tokio::select! {
                biased;
                deadline = &mut stop => break deadline.unwrap_or_else(|_| Instant::now()),
                () = self.pause() => {}
            }
            self.turn().await;
        };
        self.inbox.entries.close();
        self.take_back();
        while !(self.backlog.is_empty() && self.inbox.entries.is_empty()) {
            self.turn().await;
            if Instant::now()
                >= deadline.max(*lock(&self.inbox.shared.last_commit) + SHUTDOWN_GRACE)
            {
                break;
            } else if self.is_failing() {
                sleep(RETRY).await;
            }
        }
        self.close().await
    }

    fn is_failing(&self) -> bool {
        self.inbox.shared.failure.borrow().is_some()
    }

    /// Waits until there is something to do.
    async fn pause(&mut self) {
        if self.is_failing() {
            return sleep(RETRY).await;
        }
        let poll = Instant::now() + POLL;
        let mut is_due = !self.backlog.is_empty();
        while !is_due {
            is_due = tokio::select! {
                () = sleep_until(poll) => true,
                () = self.inbox.shared.news.notified() => true,
                Some(entry) = self.inbox.entries.recv() => {
                    let is_due = !entry.is_lazy() || self.backlog.len() >= GROUP;
                    self.backlog.push_back(entry);
                    is_due
                }
            };
        }
    }

    fn take_inbox(&mut self) {
        self.backlog.extend(std::iter::from_fn(|| self.inbox.entries.try_recv().ok()));
        *lock(&self.inbox.shared.oldest) = self.backlog.front().map(|entry| entry.queued);
    }

    fn take_back(&mut self) {
        // Trying each costs a transaction, so the more there are, the longer the pause.
        self.next_try = Instant::now() + POLL + Duration::from_millis(self.set_aside.len() as u64);
        self.set_aside.append(&mut self.backlog);
        std::mem::swap(&mut self.set_aside, &mut self.backlog);
    }

    /// Commits a group, follows the feed, and gives the group its outcomes.
    async fn turn(&mut self) {
        if !self.set_aside.is_empty() && Instant::now() >= self.next_try {
            self.take_back();
        }
        self.take_inbox();
        let mut size = self.backlog.len().min(GROUP);
        let committed = loop {
            match self.commit(size).await {
                Ok(committed) => {
                    self.recover();
                    break committed;
                }
                Err(Failure::Intent(index, cause)) => {
                    self.reject(index, &cause);
                    // The entries before it are good. Committing them now keeps any from being applied
                    // more than twice.
                    size = if index == 0 { size - 1 } else { index };
                }
                Err(Failure::Before(cause)) => {
                    self.fail(&cause, WriteError::Unavailable).await;
                    break 0;
                }
                Err(Failure::InDoubt(cause)) => {
                    self.fail(&cause, WriteError::InDoubt).await;
                    break 0;
                }
            }
        };
        if self.set_aside.is_empty() {
            *lock(&self.inbox.shared.damage) = None;
        }
        let mut failure = None;
        if let Some(db) = &mut self.connection {
            match self.follower.catch_up(db).await {
                Ok(()) => {}
                Err(cause @ StoreError::Tampered(_)) => failure = Some(cause),
                // The connection may be lost, and an idle server would not otherwise find that out.
                Err(cause) if self.database.is_shared() && cause.is_transient() => {
                    self.connection = None;
                    failure = Some(cause);
                }
                Err(cause) => warn!(%cause, "the feed cannot be read; the rankings will catch up"),
            }
        }
        if committed > 0 {
            *lock(&self.inbox.shared.last_commit) = Instant::now();
        }
        for entry in self.backlog.drain(..committed) {
            entry.succeed();
        }
        if let Some(cause) = failure.filter(|_| !self.is_failing()) {
            self.fail(&cause, WriteError::Unavailable).await;
        }
        self.take_inbox();
    }

    /// Commits up to `size` entries, and returns how many. After a failure it commits even an empty
    /// group, as that is how a recovery is noticed.
    async fn commit(&mut self, size: usize) -> Result<usize, Failure> {
        check(&mut self.file).await.map_err(Failure::Before)?;
        let is_failing = self.is_failing();
        if size == 0 && !is_failing {
            return Ok(0);
        }
        let database = &*self.database;
        let connection = match &mut self.connection {
            Some(connection) => connection,
            none => none.insert(database.connect().await.map_err(Failure::Before)?),
        };
        let group = &mut self.backlog.make_contiguous()[..size];
        if database.is_shared() {
            batch::write_games(database, connection, group).await.map_err(Failure::Before)?;
            if !is_failing && group.iter().all(Entry::is_written) {
                return Ok(size);
            }
        }
        let mut db = database.with_timeout(connection.begin()).await.map_err(Failure::Before)?;
        let head =
            database.with_timeout(feed::lock_head(&mut db)).await.map_err(Failure::Before)?;
        self.follower.check(head).map_err(|tampering| Failure::Before(tampering.into()))?;
        // No other server waits for SQLite's lock, and one transaction needs only one sync.
        if !database.is_shared() {
            batch::write_games(database, &mut db, group).await.map_err(Failure::Before)?;
        }
        let mut transaction =
            Transaction { db: &mut db, changes: Vec::new(), growth: 0, memo: Default::default() };
        let (began, mut applied) = (Instant::now(), 0);
        for entry in group {
            match database.with_timeout(entry.apply(&mut transaction)).await {
                Ok(()) => applied += 1,
                Err(cause) if cause.is_transient() => return Err(Failure::Before(cause)),
                Err(cause) => return Err(Failure::Intent(applied, cause)),
            }
            if database.is_shared() && began.elapsed() > SHARED_TURN {
                break;
            }
        }
        let Transaction { changes, .. } = transaction;
        let conclude = async {
            feed::append(&mut db, head, &changes).await?;
            if let Some(file) = &mut self.file {
                file.stamp(&mut db).await?;
            } else if !changes.is_empty() {
                channels::announce_commit(&mut db, self.server).await?;
            }
            Ok::<_, StoreError>(())
        };
        database.with_timeout(conclude).await.map_err(Failure::Before)?;
        database.with_timeout(db.commit()).await.map_err(Failure::InDoubt)?;
        check(&mut self.file).await.map_err(Failure::InDoubt)?;
        Ok(applied)
    }

    fn recover(&mut self) {
        if self.inbox.shared.failure.send_if_modified(|failure| failure.take().is_some()) {
            info!("the database can be written again");
        }
    }

    fn reject(&mut self, index: usize, cause: &StoreError) {
        let Some(mut entry) = self.backlog.remove(index) else { return };
        if cause.blame() == Blame::Values || entry.is_decision() {
            error!(%cause, "the database rejected a write, which is dropped; others go on");
            entry.log_loss();
            return entry.fail(WriteError::Rejected);
        }
        if lock(&self.inbox.shared.damage).replace(cause.to_string()).is_none() {
            error!(%cause, "the database is damaged; the writes that meet this are kept and retried");
        }
        entry.fail(WriteError::Waiting);
        self.set_aside.push_back(entry);
    }

    /// Handles a failed commit: answers the decisions with `error`, and keeps the other entries for a
    /// retry.
    async fn fail(&mut self, cause: &StoreError, error: WriteError) {
        let failure = Some(cause.to_string());
        let before = self.inbox.shared.failure.send_replace(failure.clone());
        // A network outage gives many different errors, and is logged only once.
        let is_same_outage = before.is_some()
            && self.database.is_shared()
            && !matches!(cause, StoreError::Tampered(_));
        if before != failure && !is_same_outage {
            error!(%cause, "the database cannot be written; play goes on and writes are retried");
        }
        self.take_inbox();
        for mut entry in std::mem::take(&mut self.backlog) {
            if entry.is_decision() {
                entry.fail(error);
            } else {
                self.backlog.push_back(entry);
            }
        }
        // A fresh connection has no half-open transaction, and sees repaired permissions.
        if !matches!(cause, StoreError::Tampered(_)) {
            self.connection = self.database.connect().await.ok();
        }
    }

    async fn close(mut self) -> Result<(), Unwritten> {
        self.take_inbox();
        let mut unwritten = 0;
        for mut entry in self.set_aside.into_iter().chain(self.backlog) {
            if !(entry.is_decision() || entry.is_trivia()) {
                unwritten += 1;
                entry.log_loss();
            }
            entry.fail(WriteError::Unavailable);
        }
        let hang_up = async {
            self.readers.close().await;
            OptionFuture::from(self.connection.map(Connection::close)).await.transpose()
        };
        let _ = self.database.with_timeout(hang_up).await;
        if let Some(file) = self.file {
            file.close().await;
        }
        if unwritten == 0 { Ok(()) } else { Err(Unwritten(unwritten)) }
    }
}

async fn check(file: &mut Option<DatabaseFile>) -> Result<(), StoreError> {
    OptionFuture::from(file.as_mut().map(DatabaseFile::check)).await.unwrap_or(Ok(()))
}
