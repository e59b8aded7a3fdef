//! All that is on offer at one moment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::arrivals::{self, Arrivals};
use super::greeting::Motd;
use super::index::{Index, letters};
use super::level::Level;
use super::lineup::{Lineup, Replacement};
use super::manifests::Manifests;
use super::name::Folder;
use super::pack::{self, Pack};
use crate::clock::Timestamp;
use crate::formats::CLASSIC_ID;
use crate::formats::manifest::Order;
use crate::model::{LevelId, LevelKey};
use crate::puzzle::Family;
use crate::text::{self, Plain};

pub struct Snapshot {
    /// The main levels in their order, and then each pack's. There is always at least one.
    pub levels: Vec<Arc<Level>>,
    pub packs: Vec<Arc<Pack>>,
    /// The first board that a player sees.
    pub default: Arc<Level>,
    pub motd: Motd,
    pub findings: Arc<Findings>,
    pub replacements: Vec<Replacement>,
    /// When each of `levels` was first offered.
    arrivals: Vec<Timestamp>,
    /// The levels without hints.
    pub guarded: Vec<Arc<Level>>,
    pub index: Index,
    /// The first level with each key.
    keys: HashMap<LevelKey, Arc<Level>>,
    families: HashSet<Family>,
    /// See [`Self::is_repeat`].
    repeats: HashSet<LevelId>,
    /// The text that a search looks through, for each level.
    descriptions: OnceLock<Vec<String>>,
    digest: OnceLock<String>,
}

impl Snapshot {
    /// Builds a snapshot whose default level is `wanted`, or else the classic, or else the first.
    pub(super) fn new(
        Lineup { levels, replacements }: Lineup,
        manifests: &Manifests,
        wanted: &str,
        arrivals: &mut Arrivals,
        motd: Motd,
        findings: Arc<Findings>,
    ) -> Self {
        let (levels, packs) = arranged(&levels, manifests);
        let index = Index::new(&levels, &replacements);
        let chosen =
            [wanted, CLASSIC_ID].into_iter().find_map(|id| index.matches(id).first().copied());
        let default = Arc::clone(chosen.unwrap_or(&levels[0]));
        let pairs = packs.iter().flat_map(|pack| levels[pack.range.clone()].windows(2));
        let repeats = pairs
            .filter(|pair| pair[0].key() == pair[1].key())
            .map(|pair| pair[1].id.clone())
            .collect();
        let keyed = levels.iter().rev().filter_map(|level| Some((level.key()?, Arc::clone(level))));
        Self {
            repeats,
            guarded: levels.iter().filter(|level| !level.hints).cloned().collect(),
            families: levels.iter().map(|level| level.family).collect(),
            arrivals: arrivals.dates(&levels),
            keys: keyed.collect(),
            descriptions: OnceLock::new(),
            digest: OnceLock::new(),
            levels,
            packs,
            default,
            motd,
            findings,
            replacements,
            index,
        }
    }

    /// Returns whether `typed` is a level's id. An id takes precedence over a command's keywords.
    pub fn has_id(&self, typed: &str) -> bool {
        self.index.with_id(typed).is_some()
    }

    pub fn find(&self, typed: &str) -> Option<&Arc<Level>> {
        self.index.find(typed)
    }

    /// Returns a level whose results go to `key`, preferring the one called `id`.
    pub fn with_key(&self, key: LevelKey, id: &str) -> Option<&Arc<Level>> {
        self.index.with_id(id).filter(|level| level.key() == Some(key)).or(self.keys.get(&key))
    }

    /// Returns a hash that is equal for snapshots that offer the same layouts under the same ids and
    /// rules.
    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| {
            let line = |level: &Arc<Level>| {
                format!("{} {} {}", level.id, level.subject.fingerprint, level.hints)
            };
            let mut lines: Vec<_> = self.levels.iter().map(line).collect();
            lines.sort_unstable();
            Sha256::digest(lines.join("\n"))[..4].iter().map(|byte| format!("{byte:02x}")).collect()
        })
    }

    /// Returns the level to suggest to a newcomer, or `None` if they start on it anyway.
    pub fn easiest(&self) -> Option<LevelId> {
        self.levels.first().map(|level| level.id.clone()).filter(|id| *id != self.default.id)
    }

    /// Returns whether the level at `place` was first offered recently enough to be called new.
    pub fn is_new(&self, place: usize, now: Timestamp) -> bool {
        now.since(self.arrivals[place]) < arrivals::NEW_FOR
    }

    /// Returns the pack that `tutorial` goes through, unless the admin has hidden it.
    pub fn lessons(&self) -> Option<&Arc<Pack>> {
        self.packs.iter().find(|pack| pack.id.as_str() == "lessons")
    }

    /// Returns whether `level` has the same position as the one before it in its pack. It is there to be played
    /// again without help, so only a ranked win solves it.
    pub fn is_repeat(&self, level: &Level) -> bool {
        self.repeats.contains(&level.id)
    }

    pub fn has_family(&self, family: Family) -> bool {
        self.families.contains(&family)
    }

    /// Returns the pack with this id or name.
    pub fn pack(&self, typed: &str) -> Option<&Arc<Pack>> {
        let folded = text::fold(typed.trim());
        let id = folded.trim_end_matches('/');
        self.packs.iter().find(|pack| pack.id.as_str() == id).or_else(|| {
            let wanted = Some(letters(typed)).filter(|name| name.contains(char::is_alphabetic))?;
            self.packs.iter().find(|pack| {
                let names = pack.manifest.name.iter().chain(&pack.manifest.name_zh);
                let mut names = names.map(Plain::as_str).chain([pack.id.as_str()]);
                names.any(|name| letters(name) == wanted)
            })
        })
    }

    pub fn pack_of(&self, level: &Level) -> Option<&Arc<Pack>> {
        let id = level.id.split().0?;
        self.packs.iter().find(|pack| pack.id.as_str() == id)
    }

    /// Returns the range in `levels` of a pack's levels, or of the main levels if `pack` is `None`.
    pub fn range_of(&self, pack: Option<&Pack>) -> Range<usize> {
        let main = self.packs.first().map_or(self.levels.len(), |first| first.range.start);
        pack.map_or(0..main, |pack| pack.range.clone())
    }

    pub fn levels_of(&self, pack: Option<&Pack>) -> &[Arc<Level>] {
        &self.levels[self.range_of(pack)]
    }

    /// Returns whether the level at `place` has `word`, as [`letters`], in its id, names or author.
    pub fn mentions(&self, place: usize, word: &str) -> bool {
        let describe = |level: &Arc<Level>| {
            let texts = level.name.iter().chain(&level.name_zh).chain(&level.author);
            let texts = texts.map(Plain::as_str).chain([level.id.as_str()]);
            texts.map(letters).collect::<Vec<_>>().join(" ")
        };
        self.descriptions.get_or_init(|| self.levels.iter().map(describe).collect())[place]
            .contains(word)
    }

    /// Returns the id that `typed` most likely meant.
    pub fn nearest(&self, typed: &str) -> Option<LevelId> {
        /// The most ids that are compared. In a larger pack the ids differ only by a number.
        const CANDIDATES: usize = 1000;
        let pack = typed.split_once('/').and_then(|(pack, _)| self.pack(pack));
        let levels = self.levels_of(pack.map(|pack| &**pack)).iter().map(|level| &level.id);
        let ids = self.packs.iter().map(|pack| &pack.id).chain(levels).take(CANDIDATES);
        text::nearest(&text::fold(typed), ids.map(LevelId::as_str)).map(LevelId::known)
    }
}

fn arranged(offered: &[Arc<Level>], manifests: &Manifests) -> (Vec<Arc<Level>>, Vec<Arc<Pack>>) {
    let (mut levels, mut by_pack) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for level in offered {
        match level.id.split().0 {
            Some(pack) => by_pack.entry(pack).or_default().push(Arc::clone(level)),
            None => levels.push(Arc::clone(level)),
        }
    }
    pack::arrange(None, manifests.of(&Folder::MAIN), &mut levels);
    let (mut by_pack, manifests) = (Vec::from_iter(by_pack), manifests.by_pack());
    by_pack.sort_by_key(|(id, _)| match manifests.get(*id).and_then(|own| own.order.as_ref()) {
        Some(&Order::PackRank(place)) => place,
        _ => i64::MAX,
    });
    let mut packs = Vec::new();
    for (id, mut own) in by_pack {
        let manifest = manifests.get(id).cloned().unwrap_or_default();
        let (id, range) = (LevelId::known(id), levels.len()..levels.len() + own.len());
        pack::arrange(Some(&id), &manifest, &mut own);
        levels.append(&mut own);
        packs.push(Arc::new(Pack { id, manifest, range }));
    }
    (levels, packs)
}

/// What is wrong in the config folder. Each line names a file, the cause and the fix.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// The faults of each file that is refused, wholly or in part.
    pub refused: Vec<Vec<String>>,
    /// The files that look like layouts and are not read.
    pub passed_over: Vec<String>,
    pub warnings: Vec<String>,
}
