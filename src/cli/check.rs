//! `klotski check`: the server's verdict on layout files, and what a designer wants to know.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use serde::Serialize;

use super::{ConfigFolder, Format, diagnostic, exit_code, settings};
use crate::analysis::SolverSettings;
use crate::catalog::file::{Content, Holds, Source};
use crate::catalog::folder::{self, FileName, LAYOUTS, MANIFEST, PACKS, Scan};
use crate::catalog::{self, Candidate, Holders, Level, Rejection};
use crate::formats::grid;
use crate::formats::manifest::Manifest;
use crate::model::Difficulty;
use crate::puzzle::{Counts, Metric};
use crate::server::SETTINGS_FILE;
use crate::solver::{self, Budget, DistanceTable};
use crate::text::Plain;
use crate::view;

/// Enough for about a million positions. Listing more would take far longer than solving.
const SURVEY_BYTES: usize = 32 << 20;

#[derive(Args)]
pub struct Arguments {
    /// Layout files, collections, packs or folders of layouts [default: the config folder]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each layout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    config: ConfigFolder,
}

/// What takes a look at every position.
struct Survey {
    positions: usize,
    hardness: f32,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Line<'a> {
    Ok {
        file: &'a str,
        line: Option<usize>,
        id: String,
        name: Option<&'a str>,
        name_zh: Option<&'a str>,
        author: Option<&'a str>,
        grid: String,
        optimal: Counts<Option<u32>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        best_known: Option<Counts<Option<u32>>>,
        positions: Option<usize>,
        hardness: Option<f32>,
        difficulty: Option<Difficulty>,
    },
    Refused {
        file: &'a str,
        line: Option<usize>,
        error: String,
    },
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let config = arguments.config.path();
    let paths =
        if arguments.paths.is_empty() { std::slice::from_ref(&config) } else { &arguments.paths };
    let mut report = Report { arguments, checked: 0, refused: 0, warnings: Vec::new() };
    report.warnings.extend(arguments.config.absence());
    for path in paths {
        let is_config = arguments.paths.is_empty()
            || [LAYOUTS, PACKS].iter().any(|part| path.join(part).is_dir())
            || path.join(SETTINGS_FILE).exists();
        let solver = settings::load(if is_config { path } else { &config })?.solver;
        let scan = if is_config { Scan::of_config(path) } else { scan_part(path) };
        let scan = scan.with_context(|| format!("{} cannot be listed", path.display()))?;
        report.check(path, &scan, &solver)?;
        report.warnings.extend(scan.surprises);
    }
    let Report { checked, refused, warnings, .. } = report;
    // Last, where they are seen after many boards.
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    if !arguments.json {
        writeln!(io::stdout(), "{checked} checked, {refused} refused")?;
    }
    Ok(exit_code(refused == 0))
}

/// A file or a folder, read as the server would where it lies. A collection that lies anywhere but
/// in `layouts` is read as if in a pack.
fn scan_part(path: &Path) -> io::Result<Scan> {
    let whole = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let is_called = |folder: Option<&Path>, name: &str| folder.is_some_and(|at| at.ends_with(name));
    let is_pack =
        |folder: &Path| folder.join(MANIFEST).exists() || is_called(folder.parent(), PACKS);
    let mut scan = Scan::default();
    if path.is_dir() {
        match whole.as_path() {
            pack if is_pack(pack) => {
                scan.add_pack(if path.file_name().is_some() { path } else { pack })?
            }
            packs if packs.ends_with(PACKS) => scan.add_packs(path)?,
            _ => scan.add_layouts(path)?,
        }
    } else if let Some(pack) = whole.parent().filter(|&folder| is_pack(folder)) {
        for path in [path.with_file_name(MANIFEST), path.to_owned()] {
            if path.exists() || !path.ends_with(MANIFEST) {
                let name = FileName::new(Some(&folder::file_name(pack)), &path);
                scan.files.insert(name, Source::at(path));
            }
        }
    } else {
        scan.files.insert(FileName::new(None, path), Source::at(path.to_owned()));
    }
    Ok(scan)
}

struct Report<'a> {
    arguments: &'a Arguments,
    checked: usize,
    refused: usize,
    warnings: Vec<String>,
}

impl Report<'_> {
    fn check(&mut self, origin: &Path, scan: &Scan, solver: &SolverSettings) -> io::Result<()> {
        let path_of = |name: &FileName, source: &Source| match source {
            Source::Disk(path, _) => path.clone(),
            Source::Shipped(_) => name.within(origin),
        };
        let (mut manifests, mut holders) = (HashMap::new(), Holders::default());
        for (name, source) in scan.files.iter().filter(|(name, _)| name.is_manifest()) {
            let content = source.content(Holds::Little);
            match catalog::manifest_of(&content) {
                Ok(manifest) => {
                    let whole_pack = name.pack.as_deref().filter(|_| !scan.folders.is_empty());
                    self.warnings.extend(
                        whole_pack.and_then(|pack| catalog::order_warning(scan, pack, &manifest)),
                    );
                    manifests.insert(&name.pack, manifest);
                }
                Err(fault) => {
                    let refused = Candidate { place: fault.place(&content), level: Err(fault) };
                    self.print(&path_of(name, source), &content, refused)?;
                }
            }
        }
        for (name, source) in scan.files.iter().filter(|(name, _)| !name.is_manifest()) {
            let mut manifest = manifests.get(&name.pack).cloned().unwrap_or_default();
            manifest.form = self.arguments.format.form.or(manifest.form);
            let path = path_of(name, source);
            let (content, candidates) = read(name, source, &path, &manifest);
            for Candidate { place, level } in candidates {
                let level = level.and_then(|level| solved(level, solver));
                let level = level.and_then(|level| holders.claim(&level.id, name).map(|()| level));
                self.print(&path, &content, Candidate { place, level })?;
            }
        }
        Ok(())
    }

    fn print(&mut self, path: &Path, content: &Content, candidate: Candidate) -> io::Result<()> {
        self.checked += 1;
        self.refused += usize::from(candidate.level.is_err());
        let file = Plain::new(&path.to_string_lossy(), 400);
        if self.arguments.json {
            print_json(file.as_str(), &candidate)
        } else {
            print_text(file.as_str(), content, candidate)
        }
    }
}

fn read(
    name: &FileName,
    source: &Source,
    path: &Path,
    manifest: &Manifest,
) -> (Content, Vec<Candidate>) {
    let read_as = |name: &FileName| {
        let content = source.content(name.holds());
        let candidates = catalog::candidates(name, &content, manifest);
        (content, candidates)
    };
    let folder = std::path::absolute(path).ok();
    let is_in_layouts =
        folder.as_deref().and_then(Path::parent).is_some_and(|at| at.ends_with(LAYOUTS));
    if name.pack.is_none() && !is_in_layouts {
        let collection = read_as(&FileName::new(Some("pack"), path));
        if collection.1.len() > 1 {
            eprintln!("note: the server reads a file of several boards from a folder in {PACKS}");
            return collection;
        }
    }
    if name.pack.is_none() && !folder::is_layout(path) && path.exists() {
        eprintln!("note: outside a pack, the server only reads files named ID.toml or ID.txt");
    }
    read_as(name)
}

/// With the budget that the server has for its optima.
fn solved(level: Level, settings: &SolverSettings) -> Result<Level, Rejection> {
    let (bytes, time) = settings.layout_allowance();
    for metric in Metric::BOTH {
        let (layout, known) = (level.layout(), level.optimum.best_way(metric));
        let budget = Budget::bytes(bytes).within(time);
        let report = solver::improve(layout, layout.start(), metric, known.as_deref(), &budget);
        level.optimum.learn(metric, &report.outcome);
        if level.optimum.is_unsolvable() {
            return Err(Rejection::Unsolvable);
        }
    }
    Ok(level)
}

impl Survey {
    fn of(level: &Level) -> Option<Self> {
        let layout = Arc::clone(&level.subject.layout);
        let table = DistanceTable::build(layout, &Budget::bytes(SURVEY_BYTES)).ok()?;
        Some(Self { positions: table.positions(), hardness: table.hardness()? })
    }
}

fn print_text(
    file: &str,
    content: &Content,
    Candidate { place, level }: Candidate,
) -> io::Result<()> {
    match level {
        Ok(level) => {
            let survey = match Survey::of(&level) {
                Some(Survey { positions, hardness }) => format!(
                    "{positions} positions; hardness {hardness:.1} bits, a puzzle rated {}",
                    Difficulty::of(hardness).0
                ),
                None => "Too many positions to count, or to judge its hardness".to_owned(),
            };
            let line = place.map(|(line, _)| format!(":{line}")).unwrap_or_default();
            writeln!(
                io::stdout(),
                "{file}{line}: ok\n{}\n{survey}.\n",
                view::preview(level).trim_end()
            )
        }
        Err(rejection) => {
            writeln!(io::stderr(), "{}\n", diagnostic::of_layout(file, content, place, &rejection))
        }
    }
}

fn print_json(file: &str, Candidate { place, level }: &Candidate) -> io::Result<()> {
    let line = place.map(|(line, _)| line);
    let object = match level {
        Ok(level) => {
            let survey = Survey::of(level);
            let hardness = survey.as_ref().map(|survey| survey.hardness);
            Line::Ok {
                file,
                line,
                id: level.id.to_string(),
                name: level.name.as_ref().map(Plain::as_str),
                name_zh: level.name_zh.as_ref().map(Plain::as_str),
                author: level.author.as_ref().map(Plain::as_str),
                grid: grid::write(level.layout(), level.layout().start()),
                optimal: level.optimum.counts(),
                best_known: level.optimum.best_known(),
                positions: survey.map(|survey| survey.positions),
                hardness: hardness.map(|bits| (bits * 10.0).round() / 10.0),
                difficulty: hardness.map(Difficulty::of),
            }
        }
        Err(rejection) => Line::Refused { file, line, error: rejection.located(file, *place) },
    };
    writeln!(io::stdout(), "{}", serde_json::to_string(&object)?)
}
