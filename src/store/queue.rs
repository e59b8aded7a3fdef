//! The one queue of writes, and the two ways to join it.
//!
//! A [submitted](Store::submit) intent is retried until it is committed, while its sender goes on. A
//! [decided](Store::decide) intent is of no use without its answer, so it gets one try: its sender either
//! has the outcome or knows that there is none.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Store;
use super::entry::{Entry, Outcome, Urgency};
use super::error::{StoreError, WriteError};
use super::quota::{Quota, Quotas};
use super::scope::Scope;
use super::transaction::{Intent, Transaction};
use crate::model::PlayerId;
use crate::sync::lock;

/// How long a player waits for the disk before being told that it is not keeping up.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// The longest that a decision waits for its turn while the writer keeps committing.
const LONGEST_TURN: Duration = Duration::from_secs(30);

/// Writes are falling behind once one has waited this long.
pub const BEHIND: Duration = Duration::from_secs(2);

/// The state that the senders and the writer share.
pub(super) struct Shared {
    quotas: Arc<Quotas>,
    /// Why the last commit failed, if it did.
    pub failure: watch::Sender<Option<String>>,
    /// What the writer has yet to commit.
    pub pending: Mutex<Pending>,
    pub last_commit: Mutex<Instant>,
    /// Why some writes are set aside, while others go on.
    pub damage: Mutex<Option<String>>,
    /// Wakes the writer when another server has added to the feed.
    pub news: Notify,
}

#[derive(Clone)]
pub(super) struct Queue {
    /// The channel is unbounded, as the quotas bound the queue.
    entries: mpsc::UnboundedSender<Entry>,
    shared: Arc<Shared>,
}

/// The writer's end of the queue.
pub(super) struct Inbox {
    pub entries: mpsc::UnboundedReceiver<Entry>,
    pub shared: Arc<Shared>,
}

pub(super) fn new() -> (Queue, Inbox) {
    let shared = Arc::new(Shared {
        quotas: Arc::default(),
        failure: watch::Sender::new(None),
        pending: Mutex::default(),
        last_commit: Instant::now().into(),
        damage: Mutex::default(),
        news: Notify::new(),
    });
    let (sender, entries) = mpsc::unbounded_channel();
    (Queue { entries: sender, shared: Arc::clone(&shared) }, Inbox { entries, shared })
}

impl Store {
    /// Queues `intent`, to be retried until it is committed.
    pub fn submit<I: Intent>(&self, quota: Quota, intent: I) -> Result<Receipt<I>, WriteError> {
        let outcome = self.queue.push(quota, intent, Urgency::Prompt)?;
        Ok(Receipt { outcome, failure: self.queue.shared.failure.subscribe() })
    }

    /// Queues an intent that nobody waits for, to be committed with the next group.
    pub fn submit_lazily<I: Intent>(&self, quota: Quota, intent: I) -> Result<(), WriteError> {
        self.queue.push(quota, intent, Urgency::Lazy).map(drop)
    }

    /// Applies `intent` once, after the writes within its scope that were queued before it, and returns its outcome.
    /// Once the writer has begun on it this waits however slow the disk is, so never drop the future.
    pub async fn decide<I: Intent>(&self, intent: I) -> Outcome<I> {
        let is_claimed = Arc::new(AtomicBool::new(false));
        let urgency = Urgency::Decision(Arc::clone(&is_claimed));
        let mut outcome = self.queue.push(Quota::Decisions, intent, urgency)?;
        let outcome = tokio::select! {
            biased;
            outcome = &mut outcome => outcome,
            _ = timeout(LONGEST_TURN, self.stall(PATIENCE)) => {
                if !is_claimed.swap(true, Ordering::AcqRel) {
                    return Err(WriteError::Unavailable);
                }
                outcome.await
            }
        };
        outcome.unwrap_or(Err(WriteError::InDoubt))
    }

    /// Waits until everything queued on this server is committed, and the feed has been read up to there. It does not
    /// wait for writes that are stuck behind another transaction's lock.
    pub async fn flush(&self) -> Result<(), WriteError> {
        self.decide(Barrier(Scope::AfterAll)).await
    }

    /// Waits until everything queued for `player` is committed, even what is stuck behind a lock.
    pub async fn flush_player(&self, player: PlayerId) -> Result<(), WriteError> {
        self.decide(Barrier(Scope::of(player))).await
    }

    /// Queues a write of nothing, whose receipt says when all that was queued for `player` has been committed.
    pub fn barrier(&self, player: PlayerId) -> Result<Receipt<Barrier>, WriteError> {
        self.submit(Quota::Departures, Barrier(Scope::of(player)))
    }

    /// Waits until the writes that are waiting in `quota`, if there are any, have been committed.
    pub async fn flush_quota(&self, quota: Quota) -> Result<(), WriteError> {
        match quota {
            _ if !self.queue.shared.quotas.is_in_use(quota) => Ok(()),
            Quota::Player(player) | Quota::Games(player) => self.flush_player(player).await,
            _ => self.flush().await,
        }
    }

    /// Returns whether other servers may be using the database.
    pub fn is_shared(&self) -> bool {
        self.database.is_shared()
    }

    pub(super) fn wake_follower(&self) {
        self.queue.shared.news.notify_one();
    }

    pub fn waiting_writes(&self) -> usize {
        self.queue.shared.quotas.waiting_writes()
    }

    /// Returns how long the oldest queued write has waited. Of those that are stuck behind a lock, only wins count.
    pub fn backlog(&self) -> Duration {
        let Pending { oldest, oldest_stuck_win, .. } = *lock(&self.queue.shared.pending);
        oldest.into_iter().chain(oldest_stuck_win).min().map(|at| at.elapsed()).unwrap_or_default()
    }

    /// Returns the players who have a write that is stuck behind another transaction's lock.
    pub fn stuck_players(&self) -> Vec<PlayerId> {
        lock(&self.queue.shared.pending).stuck_players.iter().copied().collect()
    }

    /// Returns why writes are late, if they are though the database works.
    pub fn delay(&self) -> Option<String> {
        lock(&self.queue.shared.pending).delay()
    }

    /// Waits until nothing has been committed for `patience`, counting from now.
    pub async fn stall(&self, patience: Duration) {
        let mut since = Instant::now();
        loop {
            sleep_until(since + patience).await;
            let last_commit = *lock(&self.queue.shared.last_commit);
            if std::mem::replace(&mut since, last_commit) >= last_commit {
                return;
            }
        }
    }

    /// Returns why writes are failing or stalled, if they are.
    pub fn trouble(&self) -> Option<String> {
        let Shared { failure, damage, pending, last_commit, .. } = &*self.queue.shared;
        let is_stalled = lock(last_commit).elapsed() > PATIENCE;
        let wait = lock(pending).oldest.map(|oldest| oldest.elapsed());
        let wait = wait.filter(|&wait| is_stalled && wait > PATIENCE);
        let stall =
            wait.map(|wait| format!("a write has waited {} s for the database", wait.as_secs()));
        failure.borrow().clone().or(stall).or_else(|| lock(damage).clone())
    }
}

/// A summary of the writes that have not been committed.
#[derive(Default)]
pub(super) struct Pending {
    /// When the oldest write that is not stuck was queued.
    pub oldest: Option<Instant>,
    /// How many writes are stuck behind rows that another transaction has locked.
    pub stuck: usize,
    pub oldest_stuck_win: Option<Instant>,
    /// The players whom the stuck writes are for.
    pub stuck_players: HashSet<PlayerId>,
}

impl Pending {
    pub fn delay(&self) -> Option<String> {
        match (self.oldest.map(|oldest| oldest.elapsed()), self.stuck) {
            (Some(wait), _) if wait > BEHIND => Some(format!(
                "writes are falling behind, and the oldest has waited {} s. The database is slow, busy or far away",
                wait.as_secs()
            )),
            (_, 0) => None,
            (_, stuck) => Some(format!(
                "{stuck} writes wait for rows that another transaction has locked. If that lasts, look in \
                 pg_stat_activity for one that was left open"
            )),
        }
    }
}

/// An intent that changes nothing, and so marks a place among the writes within its scope.
pub struct Barrier(pub(super) Scope);

impl Intent for Barrier {
    type Outcome = ();

    fn scope(&self) -> Scope {
        self.0
    }

    async fn apply(&self, _: &mut Transaction<'_>) -> Result<(), StoreError> {
        Ok(())
    }
}

impl Queue {
    fn push<I: Intent>(
        &self,
        quota: Quota,
        intent: I,
        urgency: Urgency,
    ) -> Result<oneshot::Receiver<Outcome<I>>, WriteError> {
        let permit = self.shared.quotas.take(quota).ok_or(WriteError::Full)?;
        let (entry, outcome) = Entry::new(intent, urgency, permit);
        self.entries.send(entry).map_err(|_| WriteError::Unavailable)?;
        Ok(outcome)
    }
}

/// A handle on the outcome of a submitted intent.
pub struct Receipt<I: Intent> {
    outcome: oneshot::Receiver<Outcome<I>>,
    failure: watch::Receiver<Option<String>>,
}

impl<I: Intent> Receipt<I> {
    /// Waits a few seconds at most for the outcome. `Ok` means that the write is on disk.
    pub async fn outcome(mut self) -> Outcome<I> {
        self.wait(sleep(PATIENCE)).await
    }

    /// Waits for the outcome for as long as the writer keeps committing.
    pub async fn outcome_in_turn(mut self, store: &Store) -> Outcome<I> {
        self.wait(store.stall(PATIENCE)).await
    }

    /// Returns the outcome if the write has been committed or given up by now. It is returned only once.
    pub fn settled(&mut self) -> Option<Outcome<I>> {
        match self.outcome.try_recv() {
            Err(oneshot::error::TryRecvError::Empty) => None,
            outcome => Some(outcome.unwrap_or(Err(WriteError::Unavailable))),
        }
    }

    /// Waits like [`Self::outcome`], and passes an outcome that comes after the wait to `late`.
    pub async fn outcome_or(
        mut self,
        late: impl FnOnce(I::Outcome) + Send + 'static,
    ) -> Outcome<I> {
        let outcome = self.wait(sleep(PATIENCE)).await;
        if !self.outcome.is_terminated() {
            tokio::spawn(async move {
                if let Ok(Ok(outcome)) = self.outcome.await {
                    late(outcome);
                }
            });
        }
        outcome
    }

    async fn wait(&mut self, patience: impl Future<Output = ()>) -> Outcome<I> {
        tokio::select! {
            biased;
            outcome = &mut self.outcome => outcome.unwrap_or(Err(WriteError::Unavailable)),
            _ = self.failure.wait_for(Option::is_some) => Err(WriteError::Waiting),
            () = patience => Err(WriteError::Waiting),
        }
    }
}
