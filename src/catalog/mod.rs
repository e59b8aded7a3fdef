//! What is on offer: the layouts, as a snapshot that a reload replaces.

mod arrivals;
pub mod built_in;
pub mod file;
mod files;
mod greeting;
mod index;
mod level;
mod lineup;
mod manifests;
pub mod name;
mod optima;
mod optimum;
mod pack;
mod reloader;
mod report;
mod scan;
mod snapshot;
mod stray;
mod verdict;
mod watcher;

pub use arrivals::{Arrivals, NEW_FOR_DAYS};
pub use greeting::{GreetingFiles, Motd};
pub use index::{Index, letters};
pub use level::Level;
pub use lineup::Lineup;
pub use manifests::Manifests;
pub use optima::Optima;
pub use pack::Pack;
pub use reloader::Reloader;
pub use report::{Change, ChangeKind, Report};
pub use scan::Scan;
pub use snapshot::{Findings, Snapshot};
pub use verdict::{Candidate, Holders, Rejection, TextPosition, candidates, manifest_of, pack_id};

use std::io;
use std::sync::Arc;

use tokio::sync::{Notify, mpsc, oneshot, watch};

use crate::model::LevelKind;
use crate::puzzle::{Counts, Metric, Step};
use crate::store::Store;

/// A handle to the levels on offer.
#[derive(Clone)]
pub struct Catalog {
    snapshots: watch::Receiver<Arc<Snapshot>>,
    reloads: mpsc::Sender<reloader::Reload>,
    /// Asks for a new snapshot, which wakes the solver.
    progress: Arc<Notify>,
    store: Store,
}

impl Catalog {
    /// Reads the config folder now, and reports what has changed since the last such call.
    pub async fn reload(&self) -> io::Result<Report> {
        let (request, report) = oneshot::channel();
        self.reloads.send(request).await.map_err(|_| io::ErrorKind::NotConnected)?;
        Ok(report.await.map_err(|_| io::ErrorKind::NotConnected)?)
    }

    /// Keeps a solution of `level` if it is the best known, and has the solver go on from there. Returns
    /// the lengths that it beat, if the level is a listed one.
    pub fn offer(&self, level: &Level, way: &[Step]) -> Counts<Option<u32>> {
        let counts = Counts::of(way);
        let is_news =
            |metric| level.optimum.par(metric).is_none_or(|par| counts[metric] < par.length());
        if !Metric::BOTH.into_iter().any(is_news) {
            return Counts::default();
        }
        let beaten = level.optimum.offer(way);
        if level.kind != LevelKind::Listed {
            return Counts::default();
        }
        optima::keep_ways(&self.store, level);
        self.progress.notify_one();
        beaten
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshots.borrow())
    }
}
