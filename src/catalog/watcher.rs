//! Hears from the operating system that something in a folder has changed.

use std::path::PathBuf;
use std::sync::Arc;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;
use tracing::info;

pub struct Watcher {
    changes: Arc<Notify>,
    /// The watched folders with their inodes, as a watch stays with a folder that has been replaced.
    folders: Vec<(PathBuf, u64)>,
    events: Option<RecommendedWatcher>,
}

impl Watcher {
    pub fn new(changes: Arc<Notify>) -> Self {
        Self { changes, folders: Vec::new(), events: None }
    }

    /// Watches `folders`, and no others.
    pub fn follow(&mut self, folders: &[(PathBuf, u64)]) {
        if self.folders == folders {
            return;
        }
        self.folders = folders.to_vec();
        let failed = |cause: &_| info!(%cause, "the config folder sends no events, and is polled");
        self.events = self.start().inspect_err(failed).ok();
        // Something may have changed before the watches were set.
        self.changes.notify_one();
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let changes = Arc::clone(&self.changes);
        // Without the mask, our own reading would be an event.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut events = RecommendedWatcher::new(move |_| changes.notify_one(), config)?;
        for (folder, _) in &self.folders {
            events.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(events)
    }
}
