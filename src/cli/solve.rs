//! `klotski solve`.

use std::cell::Cell;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::{ConfigFolder, diagnostic, exit_code, units};
use crate::catalog::folder::{self, Scan};
use crate::catalog::{self, Level, Rejection};
use crate::formats::{self, CLASSIC_ID, ReadError, notation, source};
use crate::puzzle::{Counts, Layout, Metric, Step};
use crate::solver::{self, Budget, Exhausted, Outcome, Progress, Report};
use crate::text::{self, Plain};
use crate::view;

#[derive(Args)]
pub struct Arguments {
    /// What to minimise
    #[arg(long, value_enum, default_value = "moves")]
    metric: MetricArgument,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    /// Print the solution board by board
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Give up rather than use more, such as 512M or 12GiB. A bare number is MiB
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = units::bytes)]
    max_memory: usize,
    /// Give up on a puzzle after this long, such as 500ms or 5m. A bare number is seconds
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    config: ConfigFolder,
    /// A layout id, a file, a one-line grid or a hex code; - reads one a line from stdin
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    puzzle: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricArgument {
    /// Runs of steps by one piece, as published records count
    Moves,
    /// One piece, one cell
    Steps,
}

/// A grid may begin with gates, but `--word` is a mistyped flag.
fn not_a_flag(argument: &str) -> Result<String, &'static str> {
    let is_flag: bool =
        argument.len() > 1 && argument.starts_with('-') && !argument.contains(['/', '.']);
    if is_flag { Err("there is no such option") } else { Ok(argument.to_owned()) }
}

/// Why a puzzle could not be read.
struct Invalid {
    origin: String,
    text: String,
    error: ReadError,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let scan: Scan = folder::scan(&arguments.config.path())?;
    let levels: Vec<Level> = scan
        .layouts
        .iter()
        .filter_map(|(file, content)| catalog::level_of(file, content).ok())
        .collect();
    let mut all_solved: bool = true;
    let mut attempt = |puzzle: &str| -> io::Result<()> {
        all_solved &= match find(puzzle, &levels, &scan) {
            Ok(layout) => solve(&layout, arguments)?,
            Err(invalid) => refuse(&invalid, arguments.json)?,
        };
        Ok(())
    };
    if arguments.puzzle != "-" {
        attempt(&arguments.puzzle)?;
        return Ok(exit_code(all_solved));
    }
    let mut stdin = io::stdin().lock();
    let mut line: Vec<u8> = Vec::new();
    while (&mut stdin).take(2 * source::MAX_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            stdin.skip_until(b'\n')?;
        }
        let text: String =
            source::decode(&line).unwrap_or_else(|_| String::from_utf8_lossy(&line).into_owned());
        if !text.trim().is_empty() {
            attempt(text.trim_end_matches('\n'))?;
        }
        line.clear();
    }
    Ok(exit_code(all_solved))
}

fn by_id(id: &str, levels: &[Level]) -> Option<Layout> {
    let listed: Option<&Level> = levels.iter().find(|level| level.id.as_str() == id);
    listed
        .map(|level| Layout::clone(level.layout()))
        .or_else(|| (id == CLASSIC_ID).then(|| formats::classic().layout))
}

/// Takes `puzzle` as a layout's id, else a file, else the layout itself.
fn find(puzzle: &str, levels: &[Level], scan: &Scan) -> Result<Layout, Box<Invalid>> {
    let folded = text::fold(puzzle.trim());
    let has_name = |level: &&Level| {
        level.name.iter().chain(&level.name_zh).any(|name| text::fold(name.as_str()) == folded)
    };
    if let Some(layout) = by_id(&folded, levels) {
        return Ok(layout);
    }
    let refused = scan.layouts.iter().find(|(file, _)| {
        Path::new(file).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&*folded))
    });
    let path: &Path = Path::new(puzzle);
    let looks_like_file: bool = folder::is_layout(path) || folded.ends_with(".json");
    let (origin, text) = match (refused, levels.iter().find(has_name)) {
        (Some((file, content)), _) => (file.as_str(), content.clone().map_err(|cause| Rejection::Unreadable(cause).to_string())),
        _ if (path.exists() && !path.is_dir()) || looks_like_file => (puzzle, source::load(path).map_err(|error| error.to_string())),
        (None, Some(level)) => return Ok(Layout::clone(level.layout())),
        (None, None) if puzzle.chars().count() < 20 && !puzzle.contains(['/', '\n', ':']) && !formats::code::is_code(&folded) => {
            (puzzle, Err("this is no layout id, file, grid or code; a grid looks like BAAC/BAAC/DEEF/DGHF/I..J".to_owned()))
        }
        (None, None) => ("<puzzle>", Ok(puzzle.to_owned())),
    };
    let invalid = |text: String, error: ReadError| {
        Box::new(Invalid { origin: origin.to_owned(), text, error })
    };
    let text: String = text.map_err(|cause| {
        invalid(String::new(), formats::Fault::Syntax(Plain::new(&cause, 400)).into())
    })?;
    let known = |id: &str| by_id(id, levels);
    formats::read_among(&text, &known)
        .and_then(formats::Document::settled)
        .map(|document| document.layout)
        .map_err(|error| invalid(text, error))
}

fn refuse(Invalid { origin, text, error }: &Invalid, as_json: bool) -> io::Result<bool> {
    if as_json {
        writeln!(
            io::stdout(),
            "{}",
            json!({ "status": "invalid", "error": error.located(origin, text) })
        )?;
    } else {
        eprintln!("{}", diagnostic::render(origin, text, error.span.clone(), &error.to_string()));
    }
    Ok(false)
}

/// Solves and prints one layout, and says whether it was solved.
fn solve(layout: &Layout, arguments: &Arguments) -> io::Result<bool> {
    let metric: Metric = match arguments.metric {
        MetricArgument::Moves => Metric::Moves,
        MetricArgument::Steps => Metric::Steps,
    };
    let began: Instant = Instant::now();
    let mut budget: Budget =
        Budget::bytes(arguments.max_memory).within(arguments.timeout.unwrap_or(Duration::MAX));
    let shows_progress: bool = io::stderr().is_terminal();
    if shows_progress {
        budget = budget.observed(progress_line(began));
    }
    let report: Report = solver::solve(layout, layout.start(), metric, &budget);
    let time: Duration = began.elapsed();
    if shows_progress && time >= PROGRESS_INTERVAL {
        eprint!("{ERASE_LINE}");
    }
    let printed: String = if arguments.json {
        as_json(layout, metric, &report, time).to_string()
    } else {
        as_text(layout, metric, &report, time, arguments.show)
    };
    writeln!(io::stdout(), "{printed}")?;
    Ok(matches!(report.outcome, Outcome::Solved(_)))
}

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

fn progress_line(began: Instant) -> impl Fn(Progress) -> bool {
    let shown: Cell<Instant> = Cell::new(began);
    move |Progress { depth, positions }| {
        if shown.get().elapsed() >= PROGRESS_INTERVAL {
            shown.set(Instant::now());
            eprint!(
                "{ERASE_LINE}depth {depth}, {positions} positions, {} s",
                began.elapsed().as_secs()
            );
        }
        true
    }
}

fn as_json(layout: &Layout, metric: Metric, report: &Report, time: Duration) -> Value {
    let mut object: Value = match &report.outcome {
        Outcome::Solved(path) => {
            json!({ "status": "solved", "length": Counts::of(path)[metric], "solution": notation::write(layout, path) })
        }
        Outcome::Unsolvable => json!({ "status": "unsolvable" }),
        Outcome::Unknown { at_least, .. } => {
            json!({ "status": "unknown", "lower_bound": at_least })
        }
    };
    object["positions"] = report.positions.into();
    object["micros"] = (time.as_micros() as u64).into();
    object
}

fn as_text(
    layout: &Layout,
    metric: Metric,
    report: &Report,
    time: Duration,
    shows_boards: bool,
) -> String {
    let drawn: &[Step] = match &report.outcome {
        Outcome::Solved(path) if shows_boards => path,
        _ => &[],
    };
    let (word, positions) = (metric.word(), report.positions);
    let verdict: String = match &report.outcome {
        Outcome::Solved(path) => {
            let Counts { moves, steps } = Counts::of(path);
            format!(
                "Solved in {moves} moves and {steps} steps, the fewest {word} possible:\n{}",
                view::wrapped(&notation::write(layout, path))
            )
        }
        Outcome::Unsolvable => "There is no solution.".to_owned(),
        Outcome::Unknown { at_least, cause } => {
            let flag: &str = if *cause == Exhausted::Memory { "--max-memory" } else { "--timeout" };
            format!(
                "Over budget: any solution takes at least {at_least} {word}. Raise {flag} to search further."
            )
        }
    };
    format!(
        "{}{verdict}\nSearched {positions} positions in {time:.1?}.",
        view::picture(layout, drawn)
    )
}
