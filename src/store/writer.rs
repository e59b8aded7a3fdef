//! The task that empties the queue: it hands groups of intents to its lanes, and deals with what becomes of them.
//!
//! After a temporary failure the whole group is tried again. Any other failure affects only its own intent, which
//! is held if it has met another transaction, dropped if its values are to blame, and set aside if the database
//! is. A commit is never abandoned halfway.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::sync::oneshot;
use tokio::task::{JoinError, JoinSet};
use tokio::time::{Instant, sleep_until};
use tokio_postgres::error::SqlState;
use tracing::{error, info, warn};

use super::Store;
use super::backlog::{Backlog, LaneKind};
use super::database::Database;
use super::entry::Entry;
use super::error::{Blame, StoreError, WriteError};
use super::feed::Follower;
use super::file::DatabaseFile;
use super::lane::{Lane, Report};
use super::queue::Inbox;
use super::readers::Readers;
use crate::sync::lock;

/// A server that is stopping gives up once it has committed nothing for this long.
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);

/// How long a lazy write may wait, or another server's go unnoticed if its notification is lost.
const POLL: Duration = Duration::from_millis(500);

/// How soon after a turn began another may be taken only to read the feed. A busy cluster commits far more often,
/// and its servers read the feed after their own commits anyway.
const NEWS_INTERVAL: Duration = Duration::from_millis(20);

const RETRY: Duration = Duration::from_millis(250);

/// How often an intent may collide with another's new row before its own values are blamed. After a collision it
/// sees that row, and so decides differently.
const COLLISIONS: u32 = 8;

#[derive(Debug, thiserror::Error)]
#[error("{0} writes could not be made before shutdown; any wins among them are in the log above")]
pub struct Unwritten(usize);

pub struct Writer {
    inbox: Inbox,
    backlog: Backlog,
    /// The entries that failed on a damaged database. They are tried again at `next_try`.
    set_aside: Vec<Entry>,
    next_try: Instant,
    /// SQLite has only the main lane. PostgreSQL has an express lane too.
    idle: Vec<Lane>,
    turns: JoinSet<(Lane, Report)>,
    /// When the feed is next read and lazy writes fall due, or during an outage when the next try is.
    next_poll: Instant,
    /// When the writer must look at the backlog again, even if nothing has happened.
    next_look: Instant,
    /// When the latest turn began.
    last_turn: Instant,
    /// Whether another server has added to the feed since then.
    has_news: bool,
    /// Whether a lane is to take a turn even if there is nothing to write.
    must_poll: bool,
    /// Whether the log says that writes are late.
    is_late: bool,
    database: Arc<Database>,
    /// The readers, which must be closed before the file.
    readers: Arc<Readers>,
}

impl Writer {
    pub(super) async fn new(
        store: &Store,
        inbox: Inbox,
        file: Option<DatabaseFile>,
        follower: Follower,
    ) -> Result<Self, StoreError> {
        let (follower, now) = (Arc::new(follower), Instant::now());
        let mut idle = vec![Lane::open(LaneKind::Main, store, file, Arc::clone(&follower)).await?];
        if store.is_shared() {
            idle.push(Lane::open(LaneKind::Express, store, None, follower).await?);
        }
        Ok(Self {
            inbox,
            backlog: Backlog::new(store.is_shared()),
            set_aside: Vec::new(),
            next_try: now,
            idle,
            turns: JoinSet::new(),
            next_poll: now + POLL,
            next_look: now + POLL,
            last_turn: now,
            has_news: false,
            must_poll: false,
            is_late: false,
            database: Arc::clone(&store.database),
            readers: Arc::clone(&store.readers),
        })
    }

    /// Commits writes until `stop` sends a deadline, then empties the queue. Each commit extends the
    /// deadline.
    pub async fn run(mut self, mut stop: oneshot::Receiver<Instant>) -> Result<(), Unwritten> {
        let deadline = loop {
            tokio::select! {
                biased;
                deadline = &mut stop => break deadline.unwrap_or_else(|_| Instant::now()),
                () = self.wait_for_work() => self.dispatch(),
            }
        };
        self.inbox.entries.close();
        (self.next_try, self.next_poll) = (Instant::now(), Instant::now());
        self.dispatch();
        loop {
            self.wait_for_work().await;
            let deadline = deadline.max(*lock(&self.inbox.shared.last_commit) + SHUTDOWN_GRACE);
            if (self.backlog.is_empty() && self.turns.is_empty()) || Instant::now() >= deadline {
                break;
            }
            self.dispatch();
        }
        while let Some(turn) = self.turns.join_next().await {
            self.settle(turn);
        }
        self.close().await
    }

    fn is_failing(&self) -> bool {
        self.inbox.shared.failure.borrow().is_some()
    }

    /// Waits until a lane may have something to do. This is cancel safe.
    async fn wait_for_work(&mut self) {
        loop {
            let is_failing = self.is_failing();
            tokio::select! {
                Some(turn) = self.turns.join_next() => return self.settle(turn),
                () = sleep_until(self.next_look) => return,
                () = self.inbox.shared.news.notified(), if !is_failing && !self.has_news => {
                    self.has_news = true;
                    return;
                }
                Some(entry) = self.inbox.entries.recv(), if !is_failing => {
                    let is_wanted_now = !entry.is_lazy() && !self.idle.is_empty();
                    self.backlog.push(entry);
                    if is_wanted_now {
                        return;
                    }
                }
            }
        }
    }

    fn take_inbox(&mut self) {
        while let Ok(entry) = self.inbox.entries.try_recv() {
            self.backlog.push(entry);
        }
    }

    /// Gives each idle lane its next group.
    fn dispatch(&mut self) {
        self.take_inbox();
        let (now, is_failing) = (Instant::now(), self.is_failing());
        if now >= self.next_poll {
            (self.must_poll, self.backlog.due_by, self.next_poll) = (true, now, now + POLL);
        }
        let news_due = self.last_turn + NEWS_INTERVAL;
        self.must_poll |= self.has_news && !is_failing && now >= news_due;
        if !self.set_aside.is_empty() && now >= self.next_try {
            // Trying each costs a transaction, so the more there are, the longer the pause.
            self.next_try = now + POLL + Duration::from_millis(self.set_aside.len() as u64);
            self.set_aside.drain(..).for_each(|entry| self.backlog.put_back(entry));
        }
        // The express lane chooses first, so that its writes do not join a slow group.
        self.idle.sort_by_key(|lane| lane.kind == LaneKind::Main);
        for lane in std::mem::take(&mut self.idle) {
            let is_main = lane.kind == LaneKind::Main;
            if !is_failing || (is_main && self.must_poll) {
                let group = self.backlog.take(lane.kind, now);
                if !group.is_empty() || (is_main && self.must_poll) {
                    (self.must_poll, self.has_news, self.last_turn) = (false, false, now);
                    lane.spawn_turn(group, is_failing, &mut self.turns);
                    continue;
                }
                self.backlog.finish(lane.kind);
            }
            self.idle.push(lane);
        }
        let news_due = Some(news_due).filter(|&due| self.has_news && due > now);
        self.next_look = self
            .backlog
            .next_retry(now)
            .into_iter()
            .chain(news_due)
            .fold(self.next_poll, Instant::min);
        self.publish(now);
    }

    /// Shows the senders what is pending, and tells the log when writes become late or stop being so.
    fn publish(&mut self, now: Instant) {
        let pending = self.backlog.survey(now);
        let delay = pending.delay().filter(|_| !self.is_failing());
        *lock(&self.inbox.shared.pending) = pending;
        match (&delay, std::mem::replace(&mut self.is_late, delay.is_some())) {
            (Some(delay), false) => warn!("{delay}"),
            (None, true) if !self.is_failing() => info!("writes have caught up"),
            _ => {}
        }
    }

    /// Gives a group its outcomes, and puts back the entries that have none yet.
    fn settle(&mut self, turn: Result<(Lane, Report), JoinError>) {
        let (lane, report) = match turn.map_err(JoinError::try_into_panic) {
            Ok(turn) => turn,
            Err(Ok(panic)) => resume_unwind(panic),
            // The runtime is shutting down.
            Err(Err(_)) => return,
        };
        let Report { has_committed, committed, untried, busy, failed, outage } = report;
        self.backlog.finish(lane.kind);
        self.idle.push(lane);
        if !committed.is_empty() {
            *lock(&self.inbox.shared.last_commit) = Instant::now();
        }
        if has_committed
            && outage.is_none()
            && self.inbox.shared.failure.send_if_modified(|failure| failure.take().is_some())
        {
            info!("the database can be written again");
        }
        busy.into_iter().for_each(|entry| self.backlog.hold(entry, false));
        failed.into_iter().for_each(|(entry, cause)| self.reject(entry, &cause));
        for mut entry in untried {
            match outage {
                Some((_, error)) if entry.is_decision() => entry.fail(error),
                _ => self.backlog.put_back(entry),
            }
        }
        if has_committed && self.set_aside.is_empty() {
            *lock(&self.inbox.shared.damage) = None;
        }
        if let Some((cause, _)) = &outage {
            self.fail(cause);
        }
        committed.into_iter().for_each(Entry::succeed);
    }

    fn reject(&mut self, mut entry: Entry, cause: &StoreError) {
        let has_collided = cause.state() == Some(&SqlState::UNIQUE_VIOLATION)
            && entry.hold.is_none_or(|hold| hold.tries < COLLISIONS);
        if cause.blame() == Blame::Contention || has_collided {
            return self.backlog.hold(entry, true);
        } else if cause.blame() == Blame::Values || entry.is_decision() {
            error!(%cause, "the database rejected a write, which is dropped; others go on");
            entry.log_loss();
            return entry.fail(WriteError::Rejected);
        }
        if lock(&self.inbox.shared.damage).replace(cause.to_string()).is_none() {
            error!(%cause, "the database is damaged; the writes that meet this are kept and retried");
        }
        entry.fail(WriteError::Waiting);
        self.set_aside.push(entry);
    }

    /// Begins or prolongs an outage. The waiting decisions are refused, and the other entries kept for a retry.
    fn fail(&mut self, cause: &StoreError) {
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
        self.backlog.refuse_decisions(WriteError::Unavailable);
        if self.database.is_shared() {
            self.idle.iter_mut().for_each(Lane::disconnect);
        }
        (self.must_poll, self.next_poll) = (false, Instant::now() + RETRY);
    }

    async fn close(mut self) -> Result<(), Unwritten> {
        self.take_inbox();
        let mut unwritten = 0;
        for mut entry in self.set_aside.into_iter().chain(self.backlog.into_entries()) {
            if !(entry.is_decision() || entry.is_trivia()) {
                unwritten += 1;
                entry.log_loss();
            }
            entry.fail(WriteError::Unavailable);
        }
        let hang_up = async {
            self.readers.close().await;
            join_all(self.idle.into_iter().map(Lane::close)).await;
            Ok(())
        };
        let _ = self.database.with_timeout(hang_up).await;
        if unwritten == 0 { Ok(()) } else { Err(Unwritten(unwritten)) }
    }
}
