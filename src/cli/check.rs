//! `klotski check`: the server's verdict on layout files, and what a designer wants to know.

mod examine;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::Context;
use clap::Args;
use serde::Serialize;

use super::declarations::{Declarations, folder_at};
use super::{ConfigFolder, diagnostic, exit_code, settings};
use crate::analysis::SolverSettings;
use crate::catalog::file::{self, Content, Source};
use crate::catalog::name::{self, FileName, Folder, Home, LAYOUTS, MANIFEST, PACKS, SETTINGS};
use crate::catalog::{self, Candidate, GreetingFiles, Holders, Manifests, Scan};
use crate::formats::grid;
use crate::formats::manifest::Manifest;
use crate::modes::puzzle::Difficulty;
use crate::puzzle::Counts;
use crate::render::printed;
use crate::solver::Survey;
use crate::text::Plain;

/// How many boards are examined together, before any of them is printed.
const BATCH: usize = 256;

#[derive(Args)]
pub struct Arguments {
    /// Layout files, collections, packs or folders of layouts [default: those in the config folder]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each layout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    declarations: Declarations,
    #[command(flatten)]
    config: ConfigFolder,
}

/// A board that has been read, and the file that it is from.
struct Board<'a> {
    name: &'a FileName,
    file: Rc<(PathBuf, Content)>,
    candidate: Candidate,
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
            || path.join(SETTINGS).exists();
        let solver = settings::load(if is_config { path } else { &config })?.solver;
        let scan = if is_config { Scan::of_config(path) } else { scan_part(path) };
        let scan = scan.with_context(|| format!("{} cannot be listed", path.display()))?;
        report.check(path, &scan, &solver)?;
        let mut greetings = GreetingFiles::default();
        greetings.update(&scan.greetings, true);
        let passed_over = scan.strays.iter().filter_map(|(path, stray)| stray.advice(path));
        report.warnings.extend(passed_over.chain(greetings.faults()).chain(scan.warnings));
    }
    let Report { checked, refused, warnings, .. } = report;
    // Warnings come last, where they are seen after many boards.
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    if !arguments.json {
        writeln!(io::stdout(), "{checked} checked, {refused} refused")?;
    }
    Ok(exit_code(refused == 0))
}

/// Lists a file or a folder, to be read as the server would where it lies.
fn scan_part(path: &Path) -> io::Result<Scan> {
    let mut scan = Scan::default();
    if path.is_dir() {
        let whole = path.canonicalize()?;
        match folder_at(path) {
            Some(Folder { home, pack: Some(_) }) => {
                scan.add_pack(home, if path.file_name().is_some() { path } else { &whole })?
            }
            _ if whole.ends_with(PACKS) => scan.add_packs(path)?,
            _ => scan.add_layouts(path)?,
        }
    } else {
        let folder = path.parent().and_then(folder_at).unwrap_or(Folder::MAIN);
        let manifest = Some(path.with_file_name(MANIFEST)).filter(|manifest| manifest.exists());
        for path in manifest.into_iter().chain([path.to_owned()]) {
            scan.files.insert(folder.name(&path), Source::at(path));
        }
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
    /// Checks the admin's own files or, if there are none, the built-in ones.
    fn check(&mut self, origin: &Path, scan: &Scan, solver: &SolverSettings) -> io::Result<()> {
        let path_of = |name: &FileName, source: &Source| match source {
            Source::Disk(path, _) => path.clone(),
            Source::BuiltIn(_) => origin.join(name.path()),
        };
        let (manifests, mut holders) = (Manifests::read(scan), Holders::default());
        let has_own = scan.files.keys().any(|name| !name.is_built_in() && !name.is_manifest());
        let is_checked = |name: &FileName| {
            !name.is_manifest() && name.is_built_in() != has_own && manifests.admit(name)
        };
        let arguments = self.arguments;
        let mut boards =
            scan.files.iter().filter(|(name, _)| is_checked(name)).flat_map(|(name, source)| {
                let mut manifest = manifests.of(&name.folder).clone();
                if has_own {
                    manifest = arguments.declarations.over(&manifest);
                }
                let file =
                    Rc::new((path_of(name, source), file::boards(source, manifest.encoding)));
                let candidates = candidates(name, &file.0, &file.1, &manifest).into_iter();
                candidates.map(move |candidate| Board { name, file: Rc::clone(&file), candidate })
            });
        while let batch = Vec::from_iter(boards.by_ref().take(BATCH))
            && !batch.is_empty()
        {
            let levels = batch.iter().flat_map(|board| &board.candidate.level);
            let mut surveys = examine::quickly(levels.collect()).into_iter();
            for Board { name, file, candidate: Candidate { place, level } } in batch {
                let survey = level.is_ok().then(|| surveys.next()).flatten().flatten();
                let level = level.and_then(|level| examine::thoroughly(level, solver));
                let level = level.and_then(|level| holders.claim(&level.id, name).map(|()| level));
                self.print(&file.0, &file.1, Candidate { place, level }, survey)?;
            }
        }
        drop(boards);
        for (name, source) in scan.files.iter().filter(|(name, _)| name.is_manifest()) {
            let content = file::utf8_text(source);
            if let Err(fault) = catalog::manifest_of(&content) {
                let refused = Candidate { place: fault.place(&content), level: Err(fault) };
                self.print(&path_of(name, source), &content, refused, None)?;
            }
        }
        // `order` and `hide` may list files outside the part that was given.
        let is_whole = |folder: &Folder| {
            !scan.folders.is_empty()
                && (folder.pack.is_some() || scan.files.keys().any(FileName::is_built_in))
        };
        let whole = manifests.0.into_iter().filter(|(folder, _)| is_whole(folder));
        self.warnings.extend(Manifests(whole.collect()).warnings(scan));
        Ok(())
    }

    fn print(
        &mut self,
        path: &Path,
        content: &Content,
        candidate: Candidate,
        survey: Option<Survey>,
    ) -> io::Result<()> {
        self.checked += 1;
        self.refused += usize::from(candidate.level.is_err());
        let file = Plain::new(&path.to_string_lossy(), 400);
        if self.arguments.json {
            print_json(file.as_str(), &candidate, survey)
        } else {
            print_text(file.as_str(), content, candidate, survey)
        }
    }
}

/// Returns the boards of a file. A collection that lies outside any config folder is read as if in a
/// pack.
fn candidates(
    name: &FileName,
    path: &Path,
    content: &Content,
    manifest: &Manifest,
) -> Vec<Candidate> {
    let is_main = name.folder == Folder::MAIN;
    if is_main && path.parent().and_then(folder_at).is_none() {
        let in_pack = Folder::new(Home::Packs, Some("pack")).name(path);
        let boards = catalog::candidates(&in_pack, content, manifest);
        if boards.len() > 1 {
            return boards;
        }
    }
    if is_main && !name::is_layout(path) && path.exists() {
        eprintln!("note: outside a pack, the server only reads files named ID.toml or ID.txt");
    }
    catalog::candidates(name, content, manifest)
}

fn print_text(
    file: &str,
    content: &Content,
    Candidate { place, level }: Candidate,
    survey: Option<Survey>,
) -> io::Result<()> {
    match level {
        Ok(level) => {
            let survey = match survey {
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
                printed::preview(level).trim_end()
            )
        }
        Err(rejection) => {
            writeln!(io::stderr(), "{}\n", diagnostic::of_layout(file, content, place, &rejection))
        }
    }
}

fn print_json(
    file: &str,
    Candidate { place, level }: &Candidate,
    survey: Option<Survey>,
) -> io::Result<()> {
    let line = place.map(|(line, _)| line);
    let object = match level {
        Ok(level) => {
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
