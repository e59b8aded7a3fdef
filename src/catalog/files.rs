//! Turns scans of the config folder into snapshots, keeping the last good version of every file.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use tracing::{debug, warn};

use super::file::{self, Content, Source, SourceError};
use super::folder::{FileName, Scan};
use super::{
    Candidate, Holders, Level, Optima, Rejection, Snapshot, Verdict, order_warning, verdict,
};
use crate::formats::manifest::Manifest;
use crate::formats::{self, CLASSIC_ID};
use crate::model::{LevelId, LevelKind};
use crate::text::{self, Plain};

const MAX_MOTD_LINES: usize = 20;
/// Of one file's bad boards. `klotski check` gives them all.
const MAX_FAULTS_TOLD: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Changed,
    /// For a change that has left no trace in a file's size or times.
    Everything,
}

#[derive(Default)]
struct File {
    /// `None` while it cannot be read, so that it is tried again.
    source: Option<Source>,
    /// Of all that `boards` were made from.
    digest: u64,
    boards: Vec<Candidate<Arc<Level>>>,
    /// An earlier version, for when none of `boards` is any good.
    last_good: Vec<Arc<Level>>,
    /// The snapshot since which it has had a level. The older of two files keeps an id.
    since: Option<u64>,
    /// As last logged.
    faults: Option<Vec<String>>,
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

    /// Reads `source`, and gives its content if that or `manifest` has changed.
    fn reread(&mut self, name: &FileName, source: &Source, manifest: &Manifest) -> Option<Content> {
        let text = source.read(name.holds());
        self.source = (!matches!(text, Err(SourceError::Io(_)))).then(|| source.clone());
        let content = text.map_err(|error| file::cause(&error));
        let mut hasher = DefaultHasher::new();
        content.as_ref().map_err(Plain::as_str).hash(&mut hasher);
        (manifest.form, manifest.author.as_ref().map(Plain::as_str)).hash(&mut hasher);
        let digest = hasher.finish();
        (std::mem::replace(&mut self.digest, digest) != digest).then(|| {
            self.faults = None;
            content
        })
    }

    /// Gives its levels whose ids are free, and logs its faults if they are new.
    fn offer(&mut self, name: &FileName, holders: &mut Holders) -> Vec<Arc<Level>> {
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
        let logged = self.faults.take();
        if logged.is_none() && lines.is_empty() {
            debug!(file = %name, "layout loaded");
        }
        for line in lines.iter().filter(|&line| !logged.iter().flatten().any(|old| old == line)) {
            warn!("layout refused: {line}");
        }
        self.faults = Some(lines);
        levels
    }
}

pub struct LayoutFiles {
    files: BTreeMap<FileName, File>,
    /// The last good one of each pack, by its folder's name.
    manifests: HashMap<Arc<str>, Manifest>,
    optima: Optima,
    classic: Arc<Level>,
    default_layout: String,
    motd: (File, Arc<[String]>),
    /// As last logged.
    surprises: Vec<String>,
    snapshots_made: u64,
}

impl LayoutFiles {
    pub fn new(default_layout: String, mut optima: Optima) -> Self {
        let id = LevelId::known(CLASSIC_ID);
        let classic = optima.share(Level::new(id, LevelKind::Listed, formats::classic()));
        optima.quick_pass(vec![Arc::clone(&classic)]);
        let (files, manifests, motd, surprises, snapshots_made) = Default::default();
        Self { files, manifests, optima, classic, default_layout, motd, surprises, snapshots_made }
    }

    pub fn has_unread(&self) -> bool {
        self.files.values().any(|file| file.source.is_none())
    }

    /// Takes in whatever differs in `scan`, and says whether anything did.
    pub fn update(&mut self, scan: &Scan, reading: Reading) -> bool {
        let (files_before, manifests_before) = (self.files.len(), self.manifests.clone());
        self.files.retain(|name, _| {
            let is_there = scan.files.contains_key(name);
            if let Some(pack) = name.pack.as_ref().filter(|_| !is_there && name.is_manifest()) {
                self.manifests.remove(pack);
            }
            is_there
        });
        let mut has_changed = self.files.len() != files_before;
        let (manifests, layouts) =
            scan.files.iter().partition::<Vec<_>, _>(|(name, _)| name.is_manifest());
        let (none, mut fresh) = (Manifest::default(), Vec::new());
        for (name, source) in manifests.into_iter().chain(layouts) {
            let file = self.files.entry(name.clone()).or_default();
            let pack = name.pack.as_ref().filter(|_| !name.is_manifest());
            let manifest = pack.and_then(|pack| self.manifests.get(pack));
            let is_due = reading == Reading::Everything
                || file.source.as_ref() != Some(source)
                || manifest != pack.and_then(|pack| manifests_before.get(pack));
            let manifest = manifest.unwrap_or(&none);
            let Some(content) = is_due.then(|| file.reread(name, source, manifest)).flatten()
            else {
                continue;
            };
            has_changed = true;
            if let Some(pack) = name.pack.as_ref().filter(|_| name.is_manifest()) {
                file.boards.clear();
                match verdict::manifest_of(&content) {
                    Ok(manifest) => _ = self.manifests.insert(Arc::clone(pack), manifest),
                    Err(fault) => file
                        .boards
                        .push(Candidate { place: fault.place(&content), level: Err(fault) }),
                }
                continue;
            }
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
        self.warn(scan);
        self.optima.quick_pass(fresh);
        if has_changed {
            self.optima.forget_unused();
        }
        self.update_motd(scan.motd.as_ref()) || has_changed
    }

    /// Logs the surprises that are new.
    fn warn(&mut self, scan: &Scan) {
        let orders = self
            .manifests
            .iter()
            .filter_map(|(pack, manifest)| order_warning(scan, pack, manifest));
        let surprises = scan.surprises.iter().cloned().chain(orders).collect();
        let logged = std::mem::replace(&mut self.surprises, surprises);
        for surprise in self.surprises.iter().filter(|&surprise| !logged.contains(surprise)) {
            warn!("{surprise}");
        }
    }

    fn update_motd(&mut self, source: Option<&Source>) -> bool {
        let ((file, lines), name) = (&mut self.motd, FileName { pack: None, file: Arc::default() });
        match source.and_then(|source| file.reread(&name, source, &Manifest::default())) {
            None => return false,
            Some(Err(cause)) => warn!("motd.txt: {cause}"),
            Some(Ok(motd)) => {
                *lines = motd.trim_end().lines().take(MAX_MOTD_LINES).map(text::printable).collect()
            }
        }
        true
    }

    /// As of the last snapshot.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for (name, file) in &self.files {
            let faults = file.faults.as_deref().unwrap_or_default();
            if file.boards.len() > 1 {
                verdicts.push(Ok(format!("{name}: {} boards ok", file.in_play().len())));
            } else if faults.is_empty() {
                verdicts.push(Ok(format!("{name}: ok")));
            }
            verdicts.extend(faults.iter().cloned().map(Err));
        }
        verdicts
    }

    /// The levels now on offer. Logs each verdict that is new.
    pub fn snapshot(&mut self) -> Snapshot {
        self.snapshots_made += 1;
        let mut files: Vec<_> = self.files.iter_mut().collect();
        for (_, file) in &mut files {
            let since = file.since.unwrap_or(self.snapshots_made);
            file.since = (!file.in_play().is_empty()).then_some(since);
        }
        files.sort_by_key(|(_, file)| file.since);
        let mut holders = Holders::default();
        let levels = files.into_iter().flat_map(|(name, file)| file.offer(name, &mut holders));
        let by_id = self
            .manifests
            .iter()
            .filter_map(|(folder, manifest)| Some((verdict::pack_id(folder).ok()?, manifest)));
        let motd = Arc::clone(&self.motd.1);
        Snapshot::new(levels.collect(), &by_id.collect(), &self.default_layout, &self.classic, motd)
    }
}
