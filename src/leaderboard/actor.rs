//! The task that owns the [`Rankings`].

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio::task::block_in_place;

use super::placing::{Placing, TimesToBeat};
use super::rankings::Rankings;
use super::scope::Scope;
use crate::catalog::Snapshot;
use crate::puzzle::Counts;
use crate::store::intents::RecordWin;
use crate::store::{Allowance, Charged, Contents, Quota, Receipt, Store, Update, WriteError};

/// The capacity of the request channel. Each session has at most one request out, so a full channel only
/// makes the next one wait.
const REQUEST_QUEUE: usize = 1024;

pub type Request = Box<dyn FnOnce(&mut Actor) + Send>;

/// An unassisted, finished game on a ranked level.
pub struct Win {
    pub intent: RecordWin,

    /// The allowance of the address that the win came from.
    pub allowance: Allowance,
    /// Whose results the win is compared with.
    pub scope: Scope,
}

pub struct Actor {
    pub(super) rankings: Rankings,
    store: Store,
    updates: mpsc::Receiver<Update>,
    requests: mpsc::Receiver<Request>,
}

impl Actor {
    /// Creates the actor and computes the standings, so that the first player to ask need not wait for them.
    pub fn new(
        store: Store,
        contents: Contents,
        updates: mpsc::Receiver<Update>,
        snapshot: &Arc<Snapshot>,
    ) -> (Self, mpsc::Sender<Request>) {
        let (sender, requests) = mpsc::channel(REQUEST_QUEUE);
        let mut rankings = Rankings::from(contents);
        rankings.score_by(snapshot);
        (Self { rankings, store, updates, requests }, sender)
    }

    /// Serves requests until every handle is dropped.
    pub async fn run(mut self) {
        loop {
            tokio::select! {
                Some(update) = self.updates.recv() => self.follow(update),
                request = self.requests.recv() => {
                    let Some(request) = request else { return };
                    while let Ok(update) = self.updates.try_recv() {
                        self.follow(update);
                    }
                    request(&mut self);
                }
            }
        }
    }

    fn follow(&mut self, update: Update) {
        match update {
            Update::Changes(changes) => {
                for change in changes {
                    self.rankings.apply(change);
                }
            }
            Update::Everything(contents) => block_in_place(|| self.rankings = contents.into()),
        }
    }

    /// Queues a win. Returns how it stands against the current rankings, and the receipt for the write.
    pub(super) fn take(
        &self,
        win: Win,
    ) -> (Counts<Placing>, TimesToBeat, Result<Receipt<Charged<RecordWin>>, WriteError>) {
        let Win { intent, allowance, scope } = win;
        let (player, level) = (intent.account.id, intent.game.summary.board);
        let placings = self.rankings.placings(player, level, intent.best, &scope);
        (
            placings,
            self.rankings.times_to_beat(player, level, &scope),
            self.store.submit(Quota::Wins, allowance.paying_for(intent)),
        )
    }
}
