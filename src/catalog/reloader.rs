//! The task that keeps the catalog current.
//!
//! It compares the folder's contents once a second instead of asking for events. That one way
//! covers saving by rename, symlink swaps and file systems that send no events.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, OptionFuture};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{JoinError, spawn_blocking};
use tokio::time::MissedTickBehavior;
use tracing::{info, warn};

use super::files::LayoutFiles;
use super::folder::{self, Found, Scan};
use super::{Catalog, Level, Snapshot, Verdict};
use crate::analysis::Analysis;
use crate::puzzle::Metric;

const POLL: Duration = Duration::from_secs(1);
/// A file counts as written once it has stayed the same for this long.
const SETTLE: Duration = Duration::from_millis(150);

pub type Reload = oneshot::Sender<io::Result<Vec<Verdict>>>;

pub struct Reloader {
    reader: Reader,
    analysis: Analysis,
    reloads: mpsc::Receiver<Reload>,
}

/// The part that works on a blocking thread.
struct Reader {
    config: PathBuf,
    files: LayoutFiles,
    applied: Scan,
    is_failing: bool,
    snapshots: watch::Sender<Arc<Snapshot>>,
}

/// The search for one optimum that was too slow for loading.
struct Job {
    level: Arc<Level>,
    search: BoxFuture<'static, ()>,
}

impl Reloader {
    /// Reads the config folder. This blocks, though never for long.
    pub fn load(
        config: PathBuf,
        default_layout: String,
        analysis: Analysis,
    ) -> io::Result<(Self, Catalog)> {
        let applied = folder::scan(&config)?;
        let mut files = LayoutFiles::new(default_layout);
        files.update(&applied);
        let (publisher, snapshots) = watch::channel(Arc::new(files.snapshot()));
        let (requests, reloads) = mpsc::channel(4);
        let reader = Reader { config, files, applied, is_failing: false, snapshots: publisher };
        Ok((Self { reader, analysis, reloads }, Catalog { snapshots, reloads: requests }))
    }

    /// Runs until every [`Catalog`] is dropped.
    pub async fn run(self) -> Result<(), JoinError> {
        let Self { mut reader, analysis, mut reloads } = self;
        let mut polls = tokio::time::interval(POLL);
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut job = None;
        loop {
            let snapshot = Arc::clone(&reader.snapshots.borrow());
            // A search stops when its layout goes, so that it holds up no other.
            let is_wanted = |job: &Job| {
                snapshot.levels.iter().any(|level| Arc::ptr_eq(&level.optimum, &job.level.optimum))
            };
            job = job.filter(is_wanted).or_else(|| Job::next(&snapshot, &analysis));
            let (request, is_solved) = tokio::select! {
                _ = polls.tick() => (None, false),
                request = reloads.recv() => match request {
                    Some(request) => (Some(request), false),
                    None => return Ok(()),
                },
                Some(()) = OptionFuture::from(job.as_mut().map(|job| &mut job.search)) => (None, true),
            };
            job = job.filter(|_| !is_solved);
            let work = move || {
                let changed = reader.refresh();
                if is_solved || matches!(changed, Ok(true)) {
                    reader.snapshots.send_replace(Arc::new(reader.files.snapshot()));
                }
                if matches!(changed, Ok(true)) || (changed.is_ok() && request.is_some()) {
                    let layouts = reader.snapshots.borrow().levels.len();
                    info!(layouts, "config folder reloaded");
                }
                if let Some(request) = request {
                    let _ = request.send(changed.map(|_| reader.files.verdicts()));
                }
                reader
            };
            reader = spawn_blocking(work).await?;
        }
    }
}

impl Reader {
    /// Takes in the files that have changed and settled, and says whether there were any.
    fn refresh(&mut self) -> io::Result<bool> {
        let changed = self.settled_changes();
        if let (Err(cause), false) = (&changed, self.is_failing) {
            warn!(%cause, "the layouts folder cannot be listed; the layouts in play stay");
        }
        self.is_failing = changed.is_err();
        let Some(scan) = changed? else { return Ok(false) };
        self.files.update(&scan);
        self.applied = scan;
        Ok(true)
    }

    /// The shipped layouts stand in only for a folder that was never there. One that has gone may
    /// be back in a moment, and until then its `hints = false` must hold.
    fn scan(&self) -> io::Result<Scan> {
        let scan = folder::scan(&self.config)?;
        if scan.found < self.applied.found {
            let gone = match scan.found {
                Found::Nothing => self.config.clone(),
                Found::Config | Found::Layouts => self.config.join(folder::LAYOUTS),
            };
            return Err(io::Error::other(format!(
                "{} is gone. Put it back, or restart to serve the shipped layouts",
                gone.display()
            )));
        }
        Ok(scan)
    }

    fn settled_changes(&self) -> io::Result<Option<Scan>> {
        let first = self.scan()?;
        if first == self.applied {
            return Ok(None);
        }
        std::thread::sleep(SETTLE);
        let second = self.scan()?;
        let mut settled =
            Scan { found: second.found, subfolders: second.subfolders, ..self.applied.clone() };
        settled.layouts.retain(|name, _| {
            first.layouts.contains_key(name) || second.layouts.contains_key(name)
        });
        settled.layouts.extend(
            second
                .layouts
                .into_iter()
                .filter(|(name, content)| first.layouts.get(name) == Some(content)),
        );
        if first.motd == second.motd {
            settled.motd = second.motd;
        }
        Ok(Some(settled))
    }
}

impl Job {
    fn next(snapshot: &Snapshot, analysis: &Analysis) -> Option<Self> {
        // Small boards first, as they are soonest done.
        let open =
            snapshot.levels.iter().flat_map(|level| Metric::BOTH.map(|metric| (level, metric)));
        let (level, metric) = open
            .filter(|(level, metric)| level.optimum.is_open(*metric))
            .min_by_key(|(level, _)| level.layout().pieces().count())?;
        let (analysis, searched) = (analysis.clone(), Arc::clone(level));
        let search = async move {
            searched.optimum.settle(metric, analysis.solve_level(&searched.subject, metric).await);
            let optimum = searched.optimum.counts()[metric];
            info!(layout = %searched.id, metric = metric.word(), optimum, "solver finished");
        };
        Some(Self { level: Arc::clone(level), search: search.boxed() })
    }
}
