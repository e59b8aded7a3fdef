//! The layouts on offer, as a snapshot that a reload replaces.

mod daily;
mod files;
pub mod folder;
mod level;
mod reloader;
mod verdict;

pub use daily::{Dailies, DailyError};
pub use level::{Level, Optimum};
pub use reloader::Reloader;
pub use verdict::{Holders, Rejection, Verdict, level_of};

use std::io;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot, watch};

use crate::model::LevelId;
use crate::text::{self, Plain};

pub struct Snapshot {
    /// From easy to hard, and those of unknown optimum last.
    pub levels: Vec<Arc<Level>>,
    /// The first board that a player sees.
    pub default: Arc<Level>,
    pub motd: Arc<[String]>,
}

impl Snapshot {
    /// If `wanted` is not among `levels`, the built-in `classic` is the default and joins them.
    fn new(
        mut levels: Vec<Arc<Level>>,
        wanted: &str,
        classic: &Arc<Level>,
        motd: Arc<[String]>,
    ) -> Self {
        let by_classic_id = || levels.iter().find(|level| level.id == classic.id);
        let default = Arc::clone(find(&levels, wanted).or_else(by_classic_id).unwrap_or(classic));
        if Arc::ptr_eq(&default, classic) {
            levels.push(Arc::clone(classic));
        }
        levels.sort_by_cached_key(|level| {
            (level.optimum.counts().moves.unwrap_or(u32::MAX), level.id.clone())
        });
        Self { levels, default, motd }
    }

    /// An id wins over a word that a command gives a meaning.
    pub fn has_id(&self, typed: &str) -> bool {
        let folded = text::fold(typed.trim());
        self.levels.iter().any(|level| level.id.as_str() == folded)
    }

    pub fn find(&self, typed: &str) -> Option<&Arc<Level>> {
        find(&self.levels, typed)
    }

    /// The id that `typed` most likely meant.
    pub fn nearest(&self, typed: &str) -> Option<LevelId> {
        text::nearest(&text::fold(typed), self.levels.iter().map(|level| level.id.as_str()))
            .map(LevelId::known)
    }
}

/// The one of `levels` with this id, English name or Chinese name.
pub fn find<'a>(levels: &'a [Arc<Level>], typed: &str) -> Option<&'a Arc<Level>> {
    let letters = |name: &str| -> String {
        text::keyword(name).chars().filter(|c| c.is_alphanumeric()).collect()
    };
    let folded = text::fold(typed.trim());
    levels.iter().find(|level| level.id.as_str() == folded).or_else(|| {
        let wanted = Some(letters(typed)).filter(|wanted| !wanted.is_empty())?;
        levels.iter().find(|level| {
            let names = level.name.iter().chain(&level.name_zh).map(Plain::as_str);
            names.chain([level.id.as_str()]).any(|name| letters(name) == wanted)
        })
    })
}

#[derive(Clone)]
pub struct Catalog {
    snapshots: watch::Receiver<Arc<Snapshot>>,
    reloads: mpsc::Sender<reloader::Reload>,
}

impl Catalog {
    /// Reads the config folder now, and gives the verdict on each layout file.
    pub async fn reload(&self) -> io::Result<Vec<Verdict>> {
        let (request, verdicts) = oneshot::channel();
        self.reloads.send(request).await.map_err(|_| io::ErrorKind::NotConnected)?;
        verdicts.await.map_err(|_| io::ErrorKind::NotConnected)?
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshots.borrow())
    }
}
