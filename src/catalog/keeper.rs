//! The task that keeps the catalog current.

use std::io;
use std::path::Path;
use std::sync::Arc;

use tokio::sync::watch;
use tracing::info;

use super::shelf::Shelf;
use super::{Catalog, Level, Snapshot, folder};
use crate::analysis::Analysis;
use crate::puzzle::Metric;

pub struct Keeper {
    shelf: Shelf,
    analysis: Analysis,
    snapshots: watch::Sender<Arc<Snapshot>>,
}

impl Keeper {
    /// Reads the config folder. This blocks, though never for long.
    pub fn load(
        config: &Path,
        default_layout: String,
        analysis: Analysis,
    ) -> io::Result<(Self, Catalog)> {
        let mut shelf: Shelf = Shelf::new(default_layout);
        shelf.update(&folder::scan(config)?);
        let (sender, snapshots) = watch::channel(Arc::new(shelf.snapshot()));
        Ok((Self { shelf, analysis, snapshots: sender }, Catalog { snapshots }))
    }

    /// Works out the optima that were too slow for loading.
    pub async fn run(mut self) {
        while let Some((level, metric)) = self.next_open_optimum() {
            level.optimum.settle(metric, self.analysis.solve_level(&level.subject, metric).await);
            info!(layout = %level.id, metric = metric.word(), optimum = level.optimum.counts()[metric], "solver finished");
            self.snapshots.send_replace(Arc::new(self.shelf.snapshot()));
        }
        self.snapshots.closed().await;
    }

    fn next_open_optimum(&self) -> Option<(Arc<Level>, Metric)> {
        let snapshot = self.snapshots.borrow();
        Metric::BOTH.into_iter().find_map(|metric| {
            Some((
                Arc::clone(snapshot.levels.iter().find(|level| level.optimum.is_open(metric))?),
                metric,
            ))
        })
    }
}
