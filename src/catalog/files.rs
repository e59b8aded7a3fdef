//! Turns scans of the config folder into snapshots, keeping the last good version of every file.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::{debug, warn};

use super::folder::{Content, Scan};
use super::{Holders, Level, Optimum, Rejection, Snapshot, Verdict, level_of};
use crate::analysis::{QUICK_BYTES, Unavailable};
use crate::formats::{self, CLASSIC_ID};
use crate::model::{LevelId, LevelKind};
use crate::puzzle::{Fingerprint, Metric};
use crate::solver::Budget;
use crate::text::{self, Plain};

/// How long new layouts may hold up a snapshot so that it shows their optima from the first.
const QUICK_PASS: Duration = Duration::from_millis(500);
/// Optima kept for positions that no file holds any more, in case one comes back.
const SPARE_OPTIMA: usize = 4096;
const MAX_MOTD_LINES: usize = 20;

struct File {
    content: Content,
    parsed: Result<Arc<Level>, Rejection>,
    /// An earlier version, for when `parsed` is no good.
    last_good: Option<Arc<Level>>,
    /// As last logged.
    verdict: Option<Result<(), Rejection>>,
}

impl File {
    fn newest(&self) -> Result<&Arc<Level>, Rejection> {
        let level = self.parsed.as_ref().map_err(Rejection::clone)?;
        if level.optimum.is_unsolvable() { Err(Rejection::Unsolvable) } else { Ok(level) }
    }

    fn in_play(&self) -> Option<&Arc<Level>> {
        self.newest()
            .ok()
            .or(self.last_good.as_ref().filter(|level| !level.optimum.is_unsolvable()))
    }
}

pub struct LayoutFiles {
    files: BTreeMap<String, File>,
    holders: Holders,
    optima: HashMap<Fingerprint, Arc<Optimum>>,
    classic: Arc<Level>,
    default_layout: String,
    motd: Arc<[String]>,
    /// As last logged.
    surprises: Vec<String>,
}

impl LayoutFiles {
    pub fn new(default_layout: String) -> Self {
        let classic =
            Arc::new(Level::new(LevelId::known(CLASSIC_ID), LevelKind::Listed, formats::classic()));
        solve_quickly(&classic, Duration::MAX);
        Self {
            files: BTreeMap::new(),
            holders: Holders::default(),
            optima: HashMap::from([(classic.subject.fingerprint, Arc::clone(&classic.optimum))]),
            classic,
            default_layout,
            motd: Arc::default(),
            surprises: Vec::new(),
        }
    }

    /// Takes in whatever differs in `scan`. Blocks for little more than [`QUICK_PASS`].
    pub fn update(&mut self, scan: &Scan) {
        let logged = std::mem::replace(&mut self.surprises, scan.surprises());
        for surprise in self.surprises.iter().filter(|&surprise| !logged.contains(surprise)) {
            warn!("{surprise}");
        }
        let mut before = std::mem::take(&mut self.files);
        let mut fresh = Vec::new();
        for (name, content) in &scan.layouts {
            let file = match before.remove(name) {
                Some(file) if file.content == *content => file,
                earlier => {
                    let parsed = level_of(name, content, None).map(|level| self.remember(level));
                    fresh.extend(parsed.clone());
                    let last_good = earlier.as_ref().and_then(File::in_play).cloned();
                    File { content: content.clone(), parsed, last_good, verdict: None }
                }
            };
            self.files.insert(name.clone(), file);
        }
        if self.optima.len() > self.files.len() + SPARE_OPTIMA {
            self.optima.retain(|_, optimum| Arc::strong_count(optimum) > 1);
        }
        fresh.sort_by_key(|level| level.layout().cells().count());
        let began = Instant::now();
        for level in &fresh {
            solve_quickly(level, QUICK_PASS.saturating_sub(began.elapsed()));
        }
        match &scan.motd {
            Some(Err(cause)) => warn!("motd.txt: {cause}"),
            motd => {
                let lines = motd
                    .iter()
                    .flatten()
                    .flat_map(|text| text.trim_end().lines())
                    .take(MAX_MOTD_LINES);
                self.motd = lines.map(text::printable).collect();
            }
        }
    }

    /// Gives `level` the optimum of any earlier level with the same position.
    fn remember(&mut self, level: Level) -> Arc<Level> {
        let optimum = Arc::clone(self.optima.entry(level.subject.fingerprint).or_default());
        Arc::new(level.with_optimum(optimum))
    }

    /// As of the last snapshot.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let verdict = |(name, file): (&String, &File)| match &file.verdict {
            Some(Err(rejection)) => Err(rejection.located(name, &file.content)),
            _ => Ok(format!("{}: ok", Plain::new(name, 200))),
        };
        self.files.iter().map(verdict).collect()
    }

    /// The levels now on offer. Logs each verdict that is new.
    pub fn snapshot(&mut self) -> Snapshot {
        self.holders.retain(|name| self.files.get(name).and_then(File::in_play).is_some());
        let mut levels = Vec::new();
        for (name, file) in &mut self.files {
            let mut verdict = file.newest().map(drop);
            if let Some(level) = file.in_play() {
                match self.holders.claim(&level.id, name) {
                    Ok(()) => levels.push(Arc::clone(level)),
                    taken => verdict = taken,
                }
            }
            if file.verdict.replace(verdict.clone()).as_ref() != Some(&verdict) {
                match verdict {
                    Ok(()) => debug!(file = %Plain::new(name, 200), "layout loaded"),
                    Err(rejection) => {
                        warn!("layout refused: {}", rejection.located(name, &file.content))
                    }
                }
            }
        }
        Snapshot::new(levels, &self.default_layout, &self.classic, Arc::clone(&self.motd))
    }
}

fn solve_quickly(level: &Level, time: Duration) {
    let budget = Budget::bytes(QUICK_BYTES).within(time);
    for metric in
        Metric::BOTH.into_iter().filter(|&metric| level.optimum.is_open(metric) && !time.is_zero())
    {
        match level.search(metric, &budget) {
            Err(Unavailable::TooHard) => return,
            solution => level.optimum.settle(metric, solution),
        }
    }
}
