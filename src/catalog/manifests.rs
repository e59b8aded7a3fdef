//! The `pack.toml` of each folder, and what they decide together.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use super::file::{self, Source};
use super::name::{FileName, Folder, Home, LAYOUTS, MANIFEST};
use super::pack::spellings;
use super::scan::Scan;
use super::verdict::{manifest_of, pack_id};
use crate::formats::manifest::{Manifest, Order};
use crate::model::LevelId;
use crate::text::{self, Plain};

/// The most entries of one list that are warned of.
const MAX_UNKNOWN: usize = 10;

#[derive(Clone, Default, PartialEq)]
pub struct Manifests(pub BTreeMap<Folder, Manifest>);

impl Manifests {
    pub fn read(scan: &Scan) -> Self {
        let read = |(name, source): (&FileName, &Source)| {
            let manifest = manifest_of(&file::utf8_text(source));
            (
                name.folder.clone(),
                manifest.unwrap_or_else(|_| Manifest::standing_in_for(&source.sample())),
            )
        };
        Self(scan.files.iter().filter(|(name, _)| name.is_manifest()).map(read).collect())
    }

    /// Returns the manifest of `folder`, or the default if it has none.
    pub fn of(&self, folder: &Folder) -> &Manifest {
        static NONE: LazyLock<Manifest> = LazyLock::new(Manifest::default);
        self.0.get(folder).unwrap_or(&NONE)
    }

    /// Returns whether the file is to be read. Built-in files are not if `shipped = false`.
    pub fn admit(&self, name: &FileName) -> bool {
        !name.is_built_in() || self.of(&Folder::MAIN).shipped != Some(false)
    }

    /// Returns the names, credit and order of each pack. Where several folders add to one pack, each key
    /// comes from the first of `layouts`, `packs` and the built-in pack that has it.
    pub fn by_pack(&self) -> BTreeMap<LevelId, Manifest> {
        let mut packs = BTreeMap::<_, Manifest>::new();
        for (folder, manifest) in &self.0 {
            let Some(id) = folder.pack.as_deref().and_then(|pack| pack_id(pack).ok()) else {
                continue;
            };
            let (merged, manifest) = (packs.entry(id).or_default(), manifest.clone());
            merged.name = merged.name.take().or(manifest.name);
            merged.name_zh = merged.name_zh.take().or(manifest.name_zh);
            merged.author = merged.author.take().or(manifest.author);
            merged.licence = merged.licence.take().or(manifest.licence);
            merged.order = merged.order.take().or(manifest.order);
        }
        packs
    }

    /// Returns the ids of the levels, files and packs that `hide` lists.
    pub fn hidden(&self) -> HashSet<LevelId> {
        self.of(&Folder::MAIN).hide.iter().flat_map(|entry| hidden_by(entry)).collect()
    }

    /// Returns a warning for each key that has no effect, or that lists something which is not in `scan`.
    pub fn warnings(&self, scan: &Scan) -> Vec<String> {
        let known = LazyCell::new(|| ids_in(scan));
        let is_known = |id: LevelId| {
            known.contains(&id) || id.collection().is_some_and(|(file, _)| known.contains(file))
        };
        let mut warnings = Vec::new();
        for (folder, manifest) in self.0.iter().filter(|(folder, _)| folder.home != Home::BuiltIn) {
            let file = folder.name(MANIFEST.as_ref());
            let Ok(pack) = folder.pack.as_deref().map(pack_id).transpose() else { continue };
            let unknown = |key: &str, entry: &String, wanted: &str| {
                format!(
                    "{file}: {key} lists '{}', which is {wanted}; correct it",
                    Plain::quote(entry)
                )
            };
            if let Some(Order::Listed(entries)) = &manifest.order {
                let stray =
                    entries.iter().filter(|entry| !spellings(pack.as_ref(), entry).any(is_known));
                warnings.extend(
                    stray
                        .take(MAX_UNKNOWN)
                        .map(|entry| unknown("order", entry, "not one of its files")),
                );
            }
            if pack.is_none() {
                let stray = manifest.hide.iter().filter(|entry| !hidden_by(entry).any(is_known));
                warnings.extend(
                    stray.take(MAX_UNKNOWN).map(|entry| unknown("hide", entry, "no level or pack")),
                );
            } else if manifest.shipped.is_some() || !manifest.hide.is_empty() {
                warnings.push(format!(
                    "{file}: shipped and hide have no effect here; move them to {LAYOUTS}/{MANIFEST}"
                ));
            }
        }
        warnings
    }
}

/// Returns the ids that an entry of `hide` may stand for.
fn hidden_by(entry: &str) -> impl Iterator<Item = LevelId> + use<> {
    let entry = text::fold(entry.trim().trim_end_matches('/'));
    let ids: Vec<_> = match entry.split_once('/') {
        Some((pack, stem)) => {
            pack_id(pack).iter().flat_map(|pack| spellings(Some(pack), stem)).collect()
        }
        None => spellings(None, &entry).collect(),
    };
    ids.into_iter()
}

/// Returns the id of each file and pack in `scan`, valid or not.
fn ids_in(scan: &Scan) -> HashSet<LevelId> {
    let mut ids = HashSet::new();
    for FileName { folder, file } in scan.files.keys().filter(|name| !name.is_manifest()) {
        if let Ok(pack) = folder.pack.as_deref().map(pack_id).transpose() {
            ids.extend(spellings(pack.as_ref(), file));
            ids.extend(pack);
        }
    }
    ids
}
