//! An intent in the write queue, with its type erased.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::backlog::Hold;
use super::error::{StoreError, WriteError};
use super::games::GameRow;
use super::intents::{Fenced, KeepGame};
use super::quota::{Quota, QuotaPermit};
use super::scope::Scope;
use super::transaction::{Intent, Transaction};

pub type Outcome<I> = Result<<I as Intent>::Outcome, WriteError>;

/// How soon an intent is committed, and whether it can be withdrawn.
pub enum Urgency {
    Lazy,
    Prompt,
    /// An intent that gets one try. Whoever sets the flag first owns the entry: the writer to apply it,
    /// or the sender to withdraw it.
    Decision(Arc<AtomicBool>),
}

pub struct Entry {
    job: Box<dyn Job>,
    urgency: Urgency,
    pub scope: Scope,
    /// Whether the writer has claimed this entry.
    is_ours: bool,
    /// Whether the entry is a game that has been written together with others.
    is_written: bool,
    /// The entry's place in the order of arrival, which the backlog sets.
    pub number: u64,
    /// Set once the entry has had to wait for another transaction.
    pub hold: Option<Hold>,
    pub queued: Instant,
    permit: QuotaPermit,
}

impl Entry {
    pub fn new<I: Intent>(
        intent: I,
        urgency: Urgency,
        permit: QuotaPermit,
    ) -> (Self, oneshot::Receiver<Outcome<I>>) {
        let (sender, outcome) = oneshot::channel();
        let scope = intent.scope();
        let job = Box::new(Typed { intent, outcome: None, sender: Some(sender) });
        (
            Self {
                job,
                urgency,
                scope,
                is_ours: false,
                is_written: false,
                number: 0,
                hold: None,
                queued: Instant::now(),
                permit,
            },
            outcome,
        )
    }

    pub fn is_lazy(&self) -> bool {
        matches!(self.urgency, Urgency::Lazy)
    }

    pub fn is_trivia(&self) -> bool {
        self.permit.quota == Quota::Trivia
    }

    pub fn is_win(&self) -> bool {
        self.permit.quota == Quota::Wins
    }

    /// Returns whether a player who is in a game waits for this write, which is therefore not left behind a crowd
    /// of logins.
    pub fn is_pressing(&self) -> bool {
        let is_in_play =
            matches!(self.permit.quota, Quota::Wins | Quota::Games(_) | Quota::Player(_));
        is_in_play && !self.is_lazy()
    }

    pub fn is_decision(&self) -> bool {
        matches!(self.urgency, Urgency::Decision(_))
    }

    /// Returns the game that this entry stores, if that is all that it does.
    pub fn game(&self) -> Option<GameRow<'_>> {
        let Typed { intent, .. } =
            (&*self.job as &dyn Any).downcast_ref::<Typed<Fenced<KeepGame>>>()?;
        Some(intent.intent.row(intent.epoch))
    }

    /// Notes whether the entry's [`game`](Self::game) has been written together with others.
    pub fn set_written(&mut self, is_written: bool) {
        if let Some(job) =
            (&mut *self.job as &mut dyn Any).downcast_mut::<Typed<Fenced<KeepGame>>>()
        {
            self.is_written = is_written;
            job.outcome = is_written.then_some(Some(()));
        }
    }

    pub fn is_written(&self) -> bool {
        self.is_written
    }

    /// Applies the intent, unless it has been withdrawn or written already.
    pub async fn apply(&mut self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        self.is_ours = match &self.urgency {
            Urgency::Decision(is_claimed) => {
                self.is_ours || !is_claimed.swap(true, Ordering::AcqRel)
            }
            Urgency::Lazy | Urgency::Prompt => true,
        };
        if self.is_ours && !self.is_written { self.job.apply(transaction).await } else { Ok(()) }
    }

    /// Gives the sender the outcome of the last [`Self::apply`], which has been committed.
    pub fn succeed(self) {
        let Self { mut job, permit, .. } = self;
        // The permit is released first, so that the sender finds its quota free.
        drop(permit);
        job.answer(None);
    }

    /// Sends `error` to the sender, unless it has had an answer already.
    pub fn fail(&mut self, error: WriteError) {
        self.job.answer(Some(error));
    }

    pub fn log_loss(&self) {
        self.job.log_loss();
    }
}

/// An intent of any type, and the channel for its outcome.
trait Job: Any + Send + Sync {
    fn apply<'a>(
        &'a mut self,
        transaction: &'a mut Transaction<'_>,
    ) -> BoxFuture<'a, Result<(), StoreError>>;

    fn answer(&mut self, error: Option<WriteError>);

    fn log_loss(&self);
}

struct Typed<I: Intent> {
    intent: I,
    outcome: Option<I::Outcome>,
    sender: Option<oneshot::Sender<Outcome<I>>>,
}

impl<I: Intent> Job for Typed<I> {
    fn apply<'a>(
        &'a mut self,
        transaction: &'a mut Transaction<'_>,
    ) -> BoxFuture<'a, Result<(), StoreError>> {
        async move {
            self.outcome = Some(self.intent.apply(transaction).await?);
            Ok(())
        }
        .boxed()
    }

    fn answer(&mut self, error: Option<WriteError>) {
        let outcome = error.map_or(self.outcome.take().ok_or(WriteError::Unavailable), Err);
        if let Some(sender) = self.sender.take() {
            // The sender may have stopped waiting.
            let _ = sender.send(outcome);
        }
    }

    fn log_loss(&self) {
        self.intent.log_loss();
    }
}
