//! What the admin is told about the config folder: its faults, and what has changed in it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::name::FileName;
use super::snapshot::Snapshot;
use crate::model::LevelId;

/// The answer to a request to read the config folder.
pub struct Report {
    pub snapshot: Arc<Snapshot>,
    /// How many of the snapshot's levels are built in.
    pub built_in: usize,
    /// What differs from the last report, or from the start. A change is usually live well before
    /// the admin asks.
    pub changes: Vec<Change>,
    /// The manifests and greeting files that have changed over the same time.
    pub other_files: Vec<(ChangeKind, String)>,
}

/// The levels of one file, or all the built-in ones, that have changed in one way.
pub struct Change {
    pub kind: ChangeKind,
    /// The file, or `None` for built-in levels.
    pub file: Option<FileName>,
    pub ids: Vec<LevelId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
}

/// A record of what is offered, for a later one to be compared with.
#[derive(Default)]
pub(super) struct Inventory {
    /// Each level's file unless it is built in, and a hash of all that players see of it.
    pub levels: HashMap<LevelId, (Option<FileName>, u64)>,
    /// A hash of each manifest and greeting file, by its name.
    pub other_files: BTreeMap<String, u64>,
}

impl ChangeKind {
    pub const ALL: [Self; 3] = [Self::Added, Self::Changed, Self::Removed];

    /// Compares an item's hashes, and returns `None` if it has not changed.
    fn between(before: Option<&u64>, now: &u64) -> Option<Self> {
        before.map_or(Some(Self::Added), |before| (before != now).then_some(Self::Changed))
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

impl Inventory {
    /// Describes `snapshot`, of which this is the inventory, by how it differs from `earlier`.
    pub fn report(&self, earlier: &Self, snapshot: Arc<Snapshot>) -> Report {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (id, (file, hash)) in &self.levels {
            if let Some(kind) =
                ChangeKind::between(earlier.levels.get(id).map(|(_, hash)| hash), hash)
            {
                groups.entry((kind, file)).or_default().push(id.clone());
            }
        }
        for (id, (file, _)) in
            earlier.levels.iter().filter(|(id, _)| !self.levels.contains_key(*id))
        {
            groups.entry((ChangeKind::Removed, file)).or_default().push(id.clone());
        }
        let change = |((kind, file), mut ids): ((_, &Option<FileName>), Vec<LevelId>)| {
            ids.sort_by(|a, b| (a.as_str().len(), a).cmp(&(b.as_str().len(), b)));
            Change { kind, file: file.clone(), ids }
        };
        let mut other_files = Vec::new();
        for (name, hash) in &self.other_files {
            let kind = ChangeKind::between(earlier.other_files.get(name), hash);
            other_files.extend(kind.map(|kind| (kind, name.clone())));
        }
        let gone = earlier.other_files.keys().filter(|name| !self.other_files.contains_key(*name));
        other_files.extend(gone.map(|name| (ChangeKind::Removed, name.clone())));
        Report {
            snapshot,
            built_in: self.levels.values().filter(|(file, _)| file.is_none()).count(),
            changes: groups.into_iter().map(change).collect(),
            other_files,
        }
    }
}
