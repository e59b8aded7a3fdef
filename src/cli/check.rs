//! `klotski check`: the server's verdict on layout files, and what a designer wants to know.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use serde::Serialize;

use super::{ConfigFolder, Format, diagnostic, exit_code, settings};
use crate::analysis::SolverSettings;
use crate::catalog::folder::{self, Content};
use crate::catalog::{self, Holders, Level, Rejection};
use crate::formats::{Form, grid};
use crate::model::Difficulty;
use crate::puzzle::{Counts, Metric};
use crate::solver::{Budget, DistanceTable};
use crate::text::Plain;
use crate::view;

/// Enough for about a million positions. Listing more would take far longer than solving.
const SURVEY_BYTES: usize = 32 << 20;

#[derive(Args)]
pub struct Arguments {
    /// Layout files, or folders of them [default: the config folder]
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
        id: String,
        name: Option<&'a str>,
        name_zh: Option<&'a str>,
        grid: String,
        optimal: Counts<Option<u32>>,
        positions: Option<usize>,
        hardness: Option<f32>,
        difficulty: Option<Difficulty>,
    },
    Refused {
        file: &'a str,
        error: String,
    },
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let config = arguments.config.path();
    let paths =
        if arguments.paths.is_empty() { std::slice::from_ref(&config) } else { &arguments.paths };
    let (mut checked, mut bad, mut warnings) = (0, 0, Vec::new());
    for path in paths {
        let is_config = arguments.paths.is_empty()
            || path.join("layouts").is_dir()
            || path.join("server.toml").exists();
        let solver = settings::load(if is_config { path } else { &config })?.solver;
        let load = |path: &Path| (path.to_owned(), folder::load(path));
        let listing = || format!("{} cannot be listed", path.display());
        let files = if is_config {
            let scan = folder::scan(path).with_context(listing)?;
            warnings.extend(scan.surprises());
            let placed = |(name, content)| (path.join("layouts").join(name), content);
            scan.layouts.into_iter().map(placed).collect()
        } else if path.is_dir() {
            folder::layout_files(path)
                .with_context(listing)?
                .iter()
                .map(|path| load(path))
                .collect()
        } else {
            vec![load(path)]
        };
        let mut holders = Holders::default();
        for (path, content) in &files {
            let file = Plain::new(&path.to_string_lossy(), 400);
            let verdict = judge(path, content, arguments.format.form, &solver, &mut holders);
            checked += 1;
            bad += usize::from(verdict.is_err());
            let print = if arguments.json { print_json } else { print_text };
            print(file.as_str(), content, verdict)?;
        }
    }
    // Last, where they are seen after many boards.
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    if !arguments.json {
        writeln!(io::stdout(), "{checked} checked, {bad} refused")?;
    }
    Ok(exit_code(bad == 0))
}

/// The server's verdict on a file, with the same budget for its optima.
fn judge(
    path: &Path,
    content: &Content,
    form: Option<Form>,
    solver: &SolverSettings,
    holders: &mut Holders,
) -> Result<Level, Rejection> {
    let file = folder::file_name(path);
    let level = catalog::level_of(&file, content, form)?;
    if !folder::is_layout(path) {
        eprintln!("note: the server only reads files named ID.toml or ID.txt");
    }
    let (bytes, time) = solver.layout_allowance();
    for metric in Metric::BOTH {
        level.optimum.settle(metric, level.search(metric, &Budget::bytes(bytes).within(time)));
        if level.optimum.is_unsolvable() {
            return Err(Rejection::Unsolvable);
        }
    }
    holders.claim(&level.id, &file).map(|()| level)
}

impl Survey {
    fn of(level: &Level) -> Option<Self> {
        let layout = Arc::clone(&level.subject.layout);
        let table = DistanceTable::build(layout, &Budget::bytes(SURVEY_BYTES)).ok()?;
        Some(Self { positions: table.positions(), hardness: table.hardness()? })
    }
}

fn print_text(file: &str, content: &Content, verdict: Result<Level, Rejection>) -> io::Result<()> {
    match verdict {
        Ok(level) => {
            let survey = match Survey::of(&level) {
                Some(Survey { positions, hardness }) => format!(
                    "{positions} positions; hardness {hardness:.1} bits, a puzzle rated {}",
                    Difficulty::of(hardness).0
                ),
                None => "Too many positions to count, or to judge its hardness".to_owned(),
            };
            writeln!(io::stdout(), "{file}: ok\n{}\n{survey}.\n", view::preview(level).trim_end())
        }
        Err(rejection) => {
            writeln!(io::stderr(), "{}\n", diagnostic::of_layout(file, content, &rejection))
        }
    }
}

fn print_json(file: &str, content: &Content, verdict: Result<Level, Rejection>) -> io::Result<()> {
    let line = match &verdict {
        Ok(level) => {
            let survey = Survey::of(level);
            let hardness = survey.as_ref().map(|survey| survey.hardness);
            Line::Ok {
                file,
                id: level.id.to_string(),
                name: level.name.as_ref().map(Plain::as_str),
                name_zh: level.name_zh.as_ref().map(Plain::as_str),
                grid: grid::write(level.layout(), level.layout().start()),
                optimal: level.optimum.counts(),
                positions: survey.map(|survey| survey.positions),
                hardness: hardness.map(|bits| (bits * 10.0).round() / 10.0),
                difficulty: hardness.map(Difficulty::of),
            }
        }
        Err(rejection) => Line::Refused { file, error: rejection.located(file, content) },
    };
    writeln!(io::stdout(), "{}", serde_json::to_string(&line)?)
}
