//! Decides which levels are offered: the admin's own, and the built-in ones that they do not replace.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::level::Level;
use crate::model::LevelId;

/// A built-in level, and the admin's level with the same position that is offered in its place.
pub struct Replacement {
    pub built_in: Arc<Level>,
    pub own: Arc<Level>,
}

pub struct Lineup {
    pub levels: Vec<Arc<Level>>,
    pub replacements: Vec<Replacement>,
}

impl Lineup {
    /// An own level replaces a built-in one that has its id. It also replaces one that has its position,
    /// unless it is in another pack: a collection that includes the classic must not empty the main list.
    pub fn new(own: Vec<Arc<Level>>, built_in: Vec<Arc<Level>>, hidden: &HashSet<LevelId>) -> Self {
        let is_shown = |level: &Arc<Level>| {
            let file = level.id.collection().map(|(file, _)| file);
            let ids = [Some(level.id.as_str()), level.id.split().0, file];
            hidden.is_empty() || !ids.into_iter().flatten().any(|id| hidden.contains(id))
        };
        let mut levels: Vec<_> = own.into_iter().filter(is_shown).collect();
        let mut remaining: HashMap<_, _> =
            built_in.into_iter().filter(is_shown).map(|level| (level.id.clone(), level)).collect();
        // The lessons repeat the classic, so several levels may have one position. The main one is replaced first.
        let mut positions = HashMap::<_, Vec<_>>::new();
        for level in remaining.values() {
            positions.entry(level.subject.fingerprint).or_default().push(Arc::clone(level));
        }
        for level in &levels {
            remaining.remove(&level.id);
        }
        let mut replacements = Vec::new();
        for own in &levels {
            let pack = own.id.split().0;
            let same = positions.get(&own.subject.fingerprint).into_iter().flatten();
            let same = same
                .filter(|built_in| pack.is_none() || pack == built_in.id.split().0)
                .min_by_key(|built_in| built_in.id.split());
            if let Some(built_in) = same.and_then(|built_in| remaining.remove(&built_in.id)) {
                replacements.push(Replacement { built_in, own: Arc::clone(own) });
            }
        }
        levels.extend(remaining.into_values());
        Self { levels, replacements }
    }
}
