//! A folder of layouts that is played and ranked by itself.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::level::Level;
use crate::formats::manifest::{Manifest, Order, Rule};
use crate::model::{LevelId, LevelKind, Title};

#[derive(Debug)]
pub struct Pack {
    pub id: LevelId,
    pub manifest: Manifest,
    /// Where the pack's levels are among the snapshot's.
    pub(super) range: Range<usize>,
}

impl Pack {
    pub fn title(&self) -> Title {
        let Manifest { name, name_zh, .. } = &self.manifest;
        let (id, name, name_zh) = (self.id.clone(), name.clone(), name_zh.clone());
        Title { id, kind: LevelKind::Listed, name, name_zh }
    }
}

/// Puts the levels of `pack`, or with none the main levels, in the order in which they are played.
pub(super) fn arrange(pack: Option<&LevelId>, manifest: &Manifest, levels: &mut [Arc<Level>]) {
    levels.sort_by_cached_key(|level| natural(level.id.split().1));
    if manifest.order != Some(Order::Rule(Rule::File)) {
        levels.sort_by_cached_key(|level| level.difficulty());
    }
    let Some(Order::Listed(entries)) = &manifest.order else { return };
    let ids = entries
        .iter()
        .enumerate()
        .rev()
        .flat_map(|(place, entry)| spellings(pack, entry).map(move |id| (id, place)));
    let places: HashMap<_, _> = ids.collect();
    levels.sort_by_cached_key(|level| {
        let own = places.get(&level.id).map(|&place| (place, 0));
        let in_collection = || {
            let (file, number) = level.id.collection()?;
            Some((*places.get(file)?, number))
        };
        own.or_else(in_collection).unwrap_or((usize::MAX, 0))
    });
}

/// Returns the ids that a file's name in a manifest may stand for, with its extension or without.
pub(super) fn spellings(pack: Option<&LevelId>, entry: &str) -> impl Iterator<Item = LevelId> {
    let names = [Path::new(entry).file_name(), Path::new(entry).file_stem()];
    names.into_iter().filter_map(move |name| {
        let name = name?.to_str()?;
        pack.map_or_else(|| LevelId::from_file_stem(name), |pack| pack.join(name)).ok()
    })
}

/// Returns a key that sorts `level-9` before `level-10`.
fn natural(stem: &str) -> String {
    let chars: Vec<_> = stem.chars().collect();
    let runs = chars.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[char]| {
        let text = String::from_iter(run);
        if run[0].is_ascii_digit() { format!("{text:0>10}") } else { text }
    };
    runs.map(padded).collect()
}
