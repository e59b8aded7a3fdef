//! The one queue of writes. They are committed in order and in groups, and retried until they hold.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::{error, info};

use super::{Change, ResultRow};

/// Room for every player of a full server to win, or to be saved at shutdown, at once.
const QUEUE: usize = 16_384;
/// Past this many entries, a larger group only delays its first.
const GROUP: usize = 256;
const RETRY: Duration = Duration::from_millis(500);
/// How long a player waits for the disk before being told that the write is still pending.
const PATIENCE: Duration = Duration::from_secs(5);
const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);

struct Pending {
    changes: Vec<Change>,
    done: Option<oneshot::Sender<()>>,
}

#[derive(Clone)]
pub struct Journal {
    queue: mpsc::Sender<Pending>,
    failing: Arc<AtomicBool>,
}

impl Journal {
    pub(super) fn new(options: SqliteConnectOptions, lock: File) -> (Self, Writer) {
        let (sender, queue) = mpsc::channel(QUEUE);
        let failing: Arc<AtomicBool> = Arc::default();
        let journal = Self { queue: sender, failing: Arc::clone(&failing) };
        (
            journal,
            Writer { queue, failing, options, connection: None, group: Vec::new(), _lock: lock },
        )
    }

    /// Whether the last attempt to write failed.
    pub fn is_failing(&self) -> bool {
        self.failing.load(Ordering::Relaxed)
    }

    pub fn waiting(&self) -> usize {
        QUEUE - self.queue.capacity()
    }

    /// A place in the queue, unless it is full. Take it before changing anything in memory.
    pub fn entry(&self) -> Option<Entry> {
        Some(Entry {
            permit: self.queue.clone().try_reserve_owned().ok()?,
            failing: Arc::clone(&self.failing),
        })
    }
}

pub struct Entry {
    permit: mpsc::OwnedPermit<Pending>,
    failing: Arc<AtomicBool>,
}

impl Entry {
    /// Queues `changes` to be applied together. With none, the receipt covers all earlier writes.
    pub fn write(self, changes: Vec<Change>) -> Receipt {
        let (done, receipt) = oneshot::channel();
        self.permit.send(Pending { changes, done: Some(done) });
        Receipt((!self.failing.load(Ordering::Relaxed)).then_some(receipt))
    }
}

pub struct Receipt(Option<oneshot::Receiver<()>>);

impl Receipt {
    /// Waits briefly, and says whether the write is on disk. If not, it is still being retried.
    pub async fn landed(self) -> bool {
        match self.0 {
            Some(done) => matches!(timeout(PATIENCE, done).await, Ok(Ok(()))),
            None => false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} writes could not be made before shutdown; any wins among them are in the log above")]
pub struct Unwritten(usize);

pub struct Writer {
    queue: mpsc::Receiver<Pending>,
    failing: Arc<AtomicBool>,
    options: SqliteConnectOptions,
    connection: Option<SqliteConnection>,
    /// Taken from the queue and not yet committed.
    group: Vec<Pending>,
    /// Keeps other servers out of the data folder until the last write.
    _lock: File,
}

impl Writer {
    /// Writes until every [`Journal`] is dropped, or until ten seconds after `shutdown`.
    pub async fn run(mut self, shutdown: CancellationToken) -> Result<(), Unwritten> {
        let deadline = async {
            shutdown.cancelled().await;
            sleep(SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            () = self.drain() => {}
            () = deadline => return self.give_up(),
        }
        if let Some(connection) = self.connection {
            // Closing only tidies the write-ahead log away; what was committed is already safe.
            let _ = connection.close().await;
        }
        Ok(())
    }

    async fn drain(&mut self) {
        while self.queue.recv_many(&mut self.group, GROUP).await > 0 {
            while let Err(cause) = self.commit().await {
                if !self.failing.swap(true, Ordering::Relaxed) {
                    error!(%cause, "the database cannot be written; play goes on and writes are retried");
                }
                // A fresh connection has no half-open transaction, and sees repaired permissions.
                self.connection = None;
                for pending in self.group.iter_mut() {
                    pending.done = None;
                }
                sleep(RETRY).await;
            }
            if self.failing.swap(false, Ordering::Relaxed) {
                info!("the database can be written again");
            }
            for done in self.group.drain(..).filter_map(|pending| pending.done) {
                let _ = done.send(());
            }
        }
    }

    async fn commit(&mut self) -> Result<(), sqlx::Error> {
        if self.group.iter().all(|pending| pending.changes.is_empty()) {
            return Ok(());
        }
        let connection = match &mut self.connection {
            Some(connection) => connection,
            none => none.insert(self.options.connect().await?),
        };
        let mut transaction = connection.begin().await?;
        for pending in &self.group {
            for change in &pending.changes {
                change.apply(&mut transaction).await?;
            }
        }
        transaction.commit().await
    }

    fn give_up(mut self) -> Result<(), Unwritten> {
        self.group.extend(std::iter::from_fn(|| self.queue.try_recv().ok()));
        self.group.retain(|pending| !pending.changes.is_empty());
        for change in self.group.iter().flat_map(|pending| &pending.changes) {
            match change {
                Change::Player(player) => {
                    error!(player = player.id.0, name = player.name, "unwritten player")
                }
                Change::Result { row: ResultRow { player, board, metric, best }, history } => {
                    error!(
                        player = player.0,
                        %board,
                        metric = metric.word(),
                        moves = best.counts.moves,
                        steps = best.counts.steps,
                        history,
                        "unwritten win"
                    )
                }
                _ => {}
            }
        }
        if self.group.is_empty() { Ok(()) } else { Err(Unwritten(self.group.len())) }
    }
}
