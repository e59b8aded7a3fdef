//! The task that keeps the catalog current.
//!
//! Only a scan decides what has changed. An event merely brings one forward, so saving by rename, symlink
//! swaps and file systems that send no events are all handled alike.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::task::{JoinError, spawn_blocking};
use tokio::time::{Instant, sleep_until};
use tracing::info;

use super::Catalog;
use super::arrivals::Arrivals;
use super::files::{LayoutFiles, Reread};
use super::name::{self, LAYOUTS};
use super::optima::{Optima, Worker};
use super::report::{Inventory, Report};
use super::scan::{Depth, Scan};
use super::snapshot::Snapshot;
use super::watcher::Watcher;
use crate::analysis::Analysis;
use crate::store::Store;

/// A file counts as written once it has stayed the same for this long.
const SETTLE: Duration = Duration::from_millis(150);
/// Scans that nothing has asked for take at most a quarter of a percent of a core.
const POLLS: Pace = Pace { least: Duration::from_secs(1), factor: 400 };
const EVENTS: Pace = Pace { least: Duration::from_millis(250), factor: 4 };
/// The pace of snapshots that only add optima.
const PROGRESS: Pace = Pace { least: Duration::from_millis(100), factor: 10 };

/// The pause after some work: `factor` times as long as the work took, and no less than `least`.
struct Pace {
    least: Duration,
    factor: u32,
}

impl Pace {
    fn after(&self, work: Duration) -> Instant {
        Instant::now() + self.least.max(work * self.factor)
    }
}

pub type Reload = oneshot::Sender<Report>;

pub struct Reloader {
    reader: Reader,
    analysis: Analysis,
    store: Store,
    reloads: mpsc::Receiver<Reload>,
    changes: Arc<Notify>,
    progress: Arc<Notify>,
}

/// The part of the reloader that runs on a blocking thread.
struct Reader {
    config: PathBuf,
    files: LayoutFiles,
    applied: Scan,
    watcher: Watcher,
    /// What was offered at the last report to the admin, or at the start.
    reported: Inventory,
    snapshots: watch::Sender<Arc<Snapshot>>,
    /// How long the last scan and the last snapshot took.
    scan_time: Duration,
    snapshot_time: Duration,
}

enum Cause {
    Scan,
    Progress,
    Request(Reload),
}

impl Reloader {
    /// Reads the config folder. This blocks.
    pub fn load(
        config: PathBuf,
        default_layout: String,
        optima: Optima,
        arrivals: Arrivals,
        analysis: Analysis,
    ) -> io::Result<(Self, Catalog)> {
        let (applied, store) = (Scan::of_config(&config)?, optima.store().clone());
        let mut files = LayoutFiles::new(default_layout, optima, arrivals);
        files.update(&applied, Reread::Changed);
        let (publisher, snapshots) = watch::channel(Arc::new(files.snapshot()));
        let ((requests, reloads), changes) = (mpsc::channel(4), Arc::new(Notify::new()));
        let mut watcher = Watcher::new(Arc::clone(&changes));
        watcher.follow(&applied.folders);
        let reader = Reader {
            reported: files.inventory(&snapshots.borrow()),
            config,
            files,
            applied,
            watcher,
            snapshots: publisher,
            scan_time: Duration::ZERO,
            snapshot_time: Duration::ZERO,
        };
        let progress = Arc::new(Notify::new());
        let catalog = Catalog {
            snapshots,
            reloads: requests,
            progress: Arc::clone(&progress),
            store: store.clone(),
        };
        Ok((Self { reader, analysis, store, reloads, changes, progress }, catalog))
    }

    /// Runs until every [`Catalog`] is dropped.
    pub async fn run(self) -> Result<(), JoinError> {
        let progress = Arc::clone(&self.progress);
        let worker = || Worker {
            snapshots: self.reader.snapshots.subscribe(),
            analysis: self.analysis.clone(),
            store: self.store.clone(),
            progress: Arc::clone(&progress),
        };
        let (quick, hard, ways) =
            (worker().try_all(), worker().solve_hard(), worker().follow_ways());
        tokio::join!(self.follow(&progress), quick, hard, ways).0
    }

    async fn follow(self, progress: &Notify) -> Result<(), JoinError> {
        let Self { mut reader, mut reloads, changes, .. } = self;
        let paced = async |earliest: Instant, signal: &Notify| {
            sleep_until(earliest).await;
            signal.notified().await;
        };
        let [mut poll, mut event, mut snapshot] =
            [POLLS, EVENTS, PROGRESS].map(|pace| pace.after(Duration::ZERO));
        loop {
            let cause = tokio::select! {
                () = sleep_until(poll) => Cause::Scan,
                () = paced(event, &changes) => Cause::Scan,
                () = paced(snapshot, progress) => Cause::Progress,
                request = reloads.recv() => match request {
                    Some(request) => Cause::Request(request),
                    None => return Ok(()),
                },
            };
            let is_progress = matches!(cause, Cause::Progress);
            reader = spawn_blocking(move || reader.answer(cause)).await?;
            if is_progress {
                snapshot = PROGRESS.after(reader.snapshot_time);
            } else {
                [poll, event] = [POLLS, EVENTS].map(|pace| pace.after(reader.scan_time));
            }
        }
    }
}

impl Reader {
    fn answer(mut self, cause: Cause) -> Self {
        match cause {
            Cause::Progress => self.publish(),
            Cause::Scan => self.refresh(Reread::Changed),
            Cause::Request(request) => {
                self.refresh(Reread::Everything);
                let snapshot = Arc::clone(&self.snapshots.borrow());
                let earlier =
                    std::mem::replace(&mut self.reported, self.files.inventory(&snapshot));
                let _ = request.send(self.reported.report(&earlier, snapshot));
            }
        }
        self
    }

    fn publish(&mut self) {
        let began = Instant::now();
        self.snapshots.send_replace(Arc::new(self.files.snapshot()));
        self.snapshot_time = began.elapsed();
    }

    /// Takes in the files that have changed and settled.
    fn refresh(&mut self, reread: Reread) {
        let changed = self.settled_changes();
        let fault = changed
            .as_ref()
            .err()
            .map(|cause| format!("the layouts cannot be listed, so those in play stay: {cause}"));
        if std::mem::replace(&mut self.files.listing_fault, fault) != self.files.listing_fault {
            self.publish();
        }
        match changed {
            Ok(Some(scan)) => self.applied = scan,
            Ok(None) if reread == Reread::Everything || self.files.has_unread() => {}
            Ok(None) | Err(_) => return,
        }
        self.watcher.follow(&self.applied.folders);
        if self.files.update(&self.applied, reread) {
            self.publish();
            info!(layouts = self.snapshots.borrow().levels.len(), "config folder reloaded");
        }
    }

    /// Scans the config folder. A folder that has gone is an error, and does not count as empty: it may
    /// be back in a moment, and until then its `hints = false` must hold.
    fn scan(&mut self) -> io::Result<Scan> {
        let began = Instant::now();
        let scan = Scan::of_config(&self.config)?;
        self.scan_time = began.elapsed();
        if scan.depth < self.applied.depth {
            let gone = match scan.depth {
                Depth::Nothing => self.config.clone(),
                Depth::Config | Depth::Layouts => self.config.join(LAYOUTS),
            };
            return Err(io::Error::other(format!(
                "{} is gone. Put it back, or restart to serve without it",
                name::shown(&gone)
            )));
        }
        Ok(scan)
    }

    /// Returns a new scan if the folder has changed. A file that is still being written keeps its old
    /// entry.
    fn settled_changes(&mut self) -> io::Result<Option<Scan>> {
        let first = self.scan()?;
        if first == self.applied {
            return Ok(None);
        }
        std::thread::sleep(SETTLE);
        let mut scan = self.scan()?;
        let names = first.files.keys().chain(scan.files.keys());
        let changing = names.filter(|&name| first.files.get(name) != scan.files.get(name));
        for name in changing.cloned().collect::<Vec<_>>() {
            match self.applied.files.get(&name) {
                Some(old) => scan.files.insert(name, old.clone()),
                None => scan.files.remove(&name),
            };
        }
        if first.greetings != scan.greetings {
            scan.greetings.clone_from(&self.applied.greetings);
        }
        Ok(Some(scan))
    }
}
