//! Turns scans of the config folder into snapshots, keeping the last good version of every file.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;

use tracing::{debug, warn};

use super::arrivals::Arrivals;
use super::file::{self, Content, Source, SourceError};
use super::greeting::GreetingFiles;
use super::level::Level;
use super::lineup::Lineup;
use super::manifests::Manifests;
use super::name::FileName;
use super::optima::Optima;
use super::report::Inventory;
use super::scan::Scan;
use super::snapshot::{Findings, Snapshot};
use super::stray::Stray;
use super::verdict::{self, Candidate, Holders, Rejection};
use crate::formats::manifest::Manifest;
use crate::formats::{self, CLASSIC_ID};
use crate::model::{LevelId, LevelKind};
use crate::text;

/// The most faults that are reported for one file. `klotski check` lists them all.
const MAX_FAULTS_TOLD: usize = 20;

/// Which files an update reads again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reread {
    Changed,
    /// Every file, for a change that has left no trace in a file's size or times.
    Everything,
}

/// A layout file or a manifest.
#[derive(Default)]
struct File {
    /// The source that was last read. `None` while the file cannot be read, so that it is tried again.
    source: Option<Source>,
    /// A hash of all that `boards` were made from.
    digest: u64,
    /// The file's boards, good and bad. A manifest has only its fault here, if it has one.
    boards: Vec<Candidate<Arc<Level>>>,
    /// An earlier version, for when none of `boards` is any good.
    last_good: Vec<Arc<Level>>,
    /// The number of the snapshot since which the file has had a level. The older of two files keeps an
    /// id.
    since: Option<u64>,
    /// Whether this is a manifest that has had a good version since the server started.
    has_good_manifest: bool,
}

impl File {
    fn in_play(&self) -> Vec<Arc<Level>> {
        let is_solvable = |level: &&Arc<Level>| !level.optimum.is_unsolvable();
        let mut newest = self.boards.iter().flat_map(|board| &board.level).filter(is_solvable);
        match newest.next() {
            Some(first) => [first].into_iter().chain(newest).cloned().collect(),
            None => self.last_good.iter().filter(is_solvable).cloned().collect(),
        }
    }

    /// Takes in the result of reading `source`. Returns the content if it, or anything in `context`
    /// that bears on its meaning, has changed.
    fn note_read(
        &mut self,
        source: &Source,
        text: Result<String, SourceError>,
        context: impl Hash,
    ) -> Option<Content> {
        self.source = (!matches!(text, Err(SourceError::Io(_)))).then(|| source.clone());
        let content = text.map_err(|error| file::cause(&error));
        let digest = hash((&content, context));
        (std::mem::replace(&mut self.digest, digest) != digest).then_some(content)
    }

    /// Returns the file's levels whose ids are free, and a line for each of its faults.
    fn offer(&self, name: &FileName, holders: &mut Holders) -> (Vec<Arc<Level>>, Vec<String>) {
        let mut faults = Vec::new();
        for Candidate { place, level } in &self.boards {
            match level {
                Err(rejection) => faults.push((*place, rejection.clone())),
                Ok(level) if level.optimum.is_unsolvable() => {
                    faults.push((*place, Rejection::Unsolvable))
                }
                Ok(_) => {}
            }
        }
        let mut levels = self.in_play();
        levels.retain(|level| {
            holders.claim(&level.id, name).map_err(|taken| faults.push((None, taken))).is_ok()
        });
        faults.dedup();
        let told = faults.iter().take(MAX_FAULTS_TOLD);
        let mut lines: Vec<_> =
            told.map(|(place, rejection)| rejection.located(&name.to_string(), *place)).collect();
        if let more @ 1.. = faults.len() - lines.len() {
            lines.push(format!("{name}: {more} more boards, which `klotski check` lists"));
        }
        let has_earlier = self.has_good_manifest || (self.boards.len() == 1 && !levels.is_empty());
        match &mut lines[..] {
            [only] if has_earlier => {
                only.push_str("\n  Its last good version stays until a restart.")
            }
            [only] if name.is_manifest() => {
                only.push_str("\n  None of its keys applies until it is mended.")
            }
            _ => {}
        }
        (levels, lines)
    }
}

pub struct LayoutFiles {
    files: BTreeMap<FileName, File>,
    /// The last good manifest of each folder.
    manifests: Manifests,
    greetings: GreetingFiles,
    /// Each file that is not read, with the advice on it if it looks like a layout.
    strays: BTreeMap<PathBuf, (Stray, Option<String>)>,
    warnings: Vec<String>,
    /// Why the folder could not be listed at the last attempt.
    pub listing_fault: Option<String>,
    /// The findings that have been logged.
    findings: Arc<Findings>,
    optima: Optima,
    arrivals: Arrivals,
    /// The level that is offered if there is no other.
    classic: Arc<Level>,
    default_layout: String,
    snapshots_made: u64,
}

impl LayoutFiles {
    pub fn new(default_layout: String, mut optima: Optima, arrivals: Arrivals) -> Self {
        let id = LevelId::known(CLASSIC_ID);
        let classic = optima.share(Level::new(id, LevelKind::Listed, formats::classic()));
        optima.quick_pass(vec![Arc::clone(&classic)]);
        Self {
            files: BTreeMap::new(),
            manifests: Manifests::default(),
            greetings: GreetingFiles::default(),
            strays: BTreeMap::new(),
            warnings: Vec::new(),
            listing_fault: None,
            findings: Arc::default(),
            optima,
            arrivals,
            classic,
            default_layout,
            snapshots_made: 0,
        }
    }

    /// Returns whether some file could not be read, and should be tried again.
    pub fn has_unread(&self) -> bool {
        self.files.values().any(|file| file.source.is_none())
    }

    /// Applies whatever differs in `scan`, and returns whether anything did.
    pub fn update(&mut self, scan: &Scan, reread: Reread) -> bool {
        let before = self.manifests.clone();
        let manifests_differ = self.update_manifests(scan, reread);
        let layouts_differ = self.update_layouts(scan, reread, &before);
        let greeting_differs = self.greetings.update(&scan.greetings, reread == Reread::Everything);
        let strays_differ = self.update_strays(scan);
        let warnings = [scan.warnings.clone(), self.manifests.warnings(scan)].concat();
        let warnings_differ = std::mem::replace(&mut self.warnings, warnings) != self.warnings;
        manifests_differ || layouts_differ || greeting_differs || strays_differ || warnings_differ
    }

    fn update_manifests(&mut self, scan: &Scan, reread: Reread) -> bool {
        let is_gone =
            |name: &FileName, _: &mut File| name.is_manifest() && !scan.files.contains_key(name);
        let mut has_changed = false;
        for (name, _) in self.files.extract_if(.., is_gone) {
            self.manifests.0.remove(&name.folder);
            has_changed = true;
        }
        for (name, source) in scan.files.iter().filter(|(name, _)| name.is_manifest()) {
            let file = self.files.entry(name.clone()).or_default();
            if reread == Reread::Changed && file.source.as_ref() == Some(source) {
                continue;
            }
            let Some(content) = file.note_read(source, source.utf8_text(), ()) else { continue };
            has_changed = true;
            file.boards.clear();
            match verdict::manifest_of(&content) {
                Ok(manifest) => {
                    self.manifests.0.insert(name.folder.clone(), manifest);
                    file.has_good_manifest = true;
                }
                Err(fault) => {
                    file.boards.push(Candidate { place: fault.place(&content), level: Err(fault) });
                    if !file.has_good_manifest {
                        let stand_in = Manifest::standing_in_for(&source.sample());
                        self.manifests.0.insert(name.folder.clone(), stand_in);
                    }
                }
            }
        }
        has_changed
    }

    /// Reads the layout files that have changed, or whose manifest is not what it was `before`.
    fn update_layouts(&mut self, scan: &Scan, reread: Reread, before: &Manifests) -> bool {
        let (count, manifests) = (self.files.len(), &self.manifests);
        self.files.retain(|name, _| {
            name.is_manifest() || (scan.files.contains_key(name) && manifests.admit(name))
        });
        let (mut has_changed, mut fresh) = (self.files.len() != count, Vec::new());
        let is_wanted = |name: &FileName| !name.is_manifest() && manifests.admit(name);
        for (name, source) in scan.files.iter().filter(|(name, _)| is_wanted(name)) {
            let (file, manifest) =
                (self.files.entry(name.clone()).or_default(), manifests.of(&name.folder));
            let is_due = reread == Reread::Everything
                || file.source.as_ref() != Some(source)
                || keys_for_boards(manifest) != keys_for_boards(before.of(&name.folder));
            let read = || {
                file.note_read(source, source.boards(manifest.encoding), keys_for_boards(manifest))
            };
            let Some(content) = is_due.then(read).flatten() else { continue };
            has_changed = true;
            debug!(file = %name, "layout file read");
            let shared = |Candidate { place, level }| Candidate {
                place,
                level: level.map(|level| self.optima.share(level)),
            };
            file.last_good = file.in_play();
            file.boards =
                verdict::candidates(name, &content, manifest).into_iter().map(shared).collect();
            if file.boards.iter().flat_map(|board| &board.level).count() > 1 {
                // A collection could be large, and is unlikely to be unsolvable throughout.
                file.last_good = Vec::new();
            }
            fresh.extend(file.boards.iter().flat_map(|board| &board.level).cloned());
        }
        self.optima.quick_pass(fresh);
        if has_changed {
            self.optima.forget_unused();
        }
        has_changed
    }

    fn update_strays(&mut self, scan: &Scan) -> bool {
        let before = std::mem::take(&mut self.strays);
        for (path, stray) in &scan.strays {
            let unchanged = before.get(path).filter(|(earlier, _)| earlier == stray);
            let advice = unchanged.map_or_else(|| stray.advice(path), |(_, advice)| advice.clone());
            self.strays.insert(path.clone(), (stray.clone(), advice));
        }
        !self.passed_over().eq(self.findings.passed_over.iter().cloned())
    }

    fn passed_over(&self) -> impl Iterator<Item = String> {
        self.strays.values().filter_map(|(_, advice)| advice.clone())
    }

    /// Returns a snapshot of the levels now on offer, and logs each finding that is new.
    pub fn snapshot(&mut self) -> Snapshot {
        self.snapshots_made += 1;
        let mut files: Vec<_> = self.files.iter_mut().collect();
        for (_, file) in &mut files {
            let since = file.since.unwrap_or(self.snapshots_made);
            file.since = (!file.in_play().is_empty()).then_some(since);
        }
        files.sort_by_key(|(_, file)| file.since);
        let (mut own, mut built_in, mut refused) = (Vec::new(), Vec::new(), Vec::new());
        let mut holders = Holders::default();
        for (name, file) in files {
            let (levels, faults) = file.offer(name, &mut holders);
            if name.is_built_in() { &mut built_in } else { &mut own }.extend(levels);
            refused.extend((!faults.is_empty()).then_some(faults));
        }
        refused.sort_unstable();
        refused.extend(
            self.greetings.faults().chain(self.listing_fault.clone()).map(|line| vec![line]),
        );
        let warnings = self.warnings.clone();
        self.log_new(Findings { refused, passed_over: self.passed_over().collect(), warnings });

        let mut lineup = Lineup::new(own, built_in, &self.manifests.hidden());
        if lineup.levels.is_empty() {
            lineup.levels.push(Arc::clone(&self.classic));
        }
        let (motd, findings) = (self.greetings.motd(), Arc::clone(&self.findings));
        let (manifests, wanted) = (&self.manifests, &self.default_layout);
        Snapshot::new(lineup, manifests, wanted, &mut self.arrivals, motd, findings)
    }

    fn log_new(&mut self, findings: Findings) {
        fn lines(findings: &Findings) -> impl Iterator<Item = (&str, &String)> {
            let refused = findings.refused.iter().flatten().map(|line| ("refused: ", line));
            let passed_over = findings.passed_over.iter().map(|line| ("passed over: ", line));
            refused.chain(passed_over).chain(findings.warnings.iter().map(|line| ("", line)))
        }
        let logged: HashSet<_> = lines(&self.findings).collect();
        for (label, line) in lines(&findings).filter(|line| !logged.contains(line)) {
            warn!("{label}{}", text::printable(line));
        }
        self.findings = Arc::new(findings);
    }

    /// Records what `snapshot`, which must be the latest, offers and from which files.
    pub fn inventory(&self, snapshot: &Snapshot) -> Inventory {
        let entry = |level: &Level, file: Option<FileName>| {
            let Level { id, name, name_zh, author, tips, hints, subject, .. } = level;
            (id.clone(), (file, hash((subject.fingerprint, name, name_zh, author, tips, hints))))
        };
        let mut inventory = Inventory::default();
        inventory.levels.extend(snapshot.levels.iter().map(|level| entry(level, None)));
        for (name, file) in self.files.iter().filter(|(name, _)| !name.is_built_in()) {
            if file.has_good_manifest {
                inventory
                    .other_files
                    .insert(name.to_string(), hash(self.manifests.of(&name.folder)));
            }
            let is_offered = |level: &&Arc<Level>| {
                snapshot.index.with_id(level.id.as_str()).is_some_and(|own| Arc::ptr_eq(own, level))
            };
            let levels = file.in_play();
            let offered = levels.iter().filter(is_offered);
            inventory.levels.extend(offered.map(|level| entry(level, Some(name.clone()))));
        }
        inventory.other_files.insert("the greeting".to_owned(), hash(&snapshot.motd));
        inventory
    }
}

/// Returns the keys of `manifest` that affect how the files in its folder are read.
fn keys_for_boards(manifest: &Manifest) -> impl Hash + PartialEq {
    (&manifest.convention, manifest.encoding, &manifest.author, manifest.is_unreadable)
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
