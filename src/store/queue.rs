//! The one queue of writes, and the two ways to join it.
//!
//! A [submitted](Store::submit) intent is retried until it is committed, while its sender goes on. A
//! [decided](Store::decide) intent is of no use without its answer, so it gets one try: its sender either
//! has the outcome or knows that there is none.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Store;
use super::entry::{Entry, Outcome, Urgency};
use super::error::{StoreError, WriteError};
use super::quota::{Quota, Quotas};
use super::transaction::{Intent, Transaction};
use crate::sync::lock;

/// How long a player waits for the disk before being told that it is not keeping up.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// The state that the senders and the writer share.
pub(super) struct Shared {
    quotas: Arc<Quotas>,
    /// Why the last commit failed, if it did.
    pub failure: watch::Sender<Option<String>>,
    /// When the oldest write in the writer's backlog was queued.
    pub oldest: Mutex<Option<Instant>>,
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
        oldest: Mutex::default(),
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

    /// Applies `intent` once, after everything queued before it, and returns its outcome. Once the writer
    /// has begun on it this waits however slow the disk is, so never drop the future.
    pub async fn decide<I: Intent>(&self, intent: I) -> Outcome<I> {
        let is_claimed = Arc::new(AtomicBool::new(false));
        let urgency = Urgency::Decision(Arc::clone(&is_claimed));
        let mut outcome = self.queue.push(Quota::Decisions, intent, urgency)?;
        let outcome = match timeout(PATIENCE, &mut outcome).await {
            Ok(outcome) => outcome,
            Err(_) if is_claimed.swap(true, Ordering::AcqRel) => outcome.await,
            Err(_) => return Err(WriteError::Unavailable),
        };
        outcome.unwrap_or(Err(WriteError::InDoubt))
    }

    /// Waits until everything queued on this server is committed, and the feed has been read up to there.
    pub async fn flush(&self) -> Result<(), WriteError> {
        self.decide(Barrier).await
    }

    /// Queues a write of nothing, whose receipt says when all that was queued before it has been committed.
    pub fn barrier(&self) -> Result<Receipt<Barrier>, WriteError> {
        self.submit(Quota::Departures, Barrier)
    }

    /// Calls [`Self::flush`] if any write in `quota` is waiting.
    pub async fn flush_quota(&self, quota: Quota) -> Result<(), WriteError> {
        if self.queue.shared.quotas.is_in_use(quota) { self.flush().await } else { Ok(()) }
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

    /// Returns how long the oldest queued write has waited.
    pub fn backlog(&self) -> Duration {
        lock(&self.queue.shared.oldest).map(|oldest| oldest.elapsed()).unwrap_or_default()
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
        let Shared { failure, damage, .. } = &*self.queue.shared;
        let wait = Some(self.backlog()).filter(|&wait| wait > PATIENCE);
        let stall =
            wait.map(|wait| format!("a write has waited {} s for the database", wait.as_secs()));
        failure.borrow().clone().or(stall).or_else(|| lock(damage).clone())
    }
}

/// An intent that changes nothing.
pub struct Barrier;

impl Intent for Barrier {
    type Outcome = ();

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
