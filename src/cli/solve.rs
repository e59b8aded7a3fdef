//! `klotski solve`, which searches for the shortest solution of each puzzle and prints it.

use std::cell::Cell;
use std::io;
use std::io::{BufRead, IsTerminal, Read, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::declarations::Declarations;
use super::finder::{Finder, Found, Invalid};
use super::{ConfigFolder, diagnostic, exit_code};
use crate::formats::{notation, source};
use crate::puzzle::{Counts, Layout, Metric};
use crate::render::printed;
use crate::solver::{Budget, Exhausted, Outcome, Progress, Report};
use crate::{memory, solver, units};

/// The most memory that a search takes unless it is allowed more.
const MOST_DEFAULT_BYTES: usize = 4_usize.saturating_mul(1 << 30);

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
    /// The most memory that a search may use, such as 512M or 12GiB. A bare number is MiB [default: half the
    /// machine's or the container's, up to 4G]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    max_memory: Option<usize>,
    /// Give up on a puzzle after this long, such as 500ms or 5m. A bare number is seconds
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    timeout: Option<Duration>,
    /// How many threads a long search may use. The optimum is the same with any number
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    #[command(flatten)]
    declarations: Declarations,
    #[command(flatten)]
    config: ConfigFolder,
    /// A layout id, a file, a one-line grid or a hex code. Give - to read puzzles from stdin, one on each line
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

/// The object that `--json` prints for a puzzle that was searched.
#[derive(Serialize)]
struct Searched {
    #[serde(flatten)]
    verdict: Verdict,
    positions: usize,
    micros: u64,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Verdict {
    Solved {
        length: u32,
        solution: String,
    },
    Unsolvable,
    Unknown {
        lower_bound: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        upper_bound: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        solution: Option<String>,
    },
    /// The puzzle could not be read, so nothing was searched.
    Invalid {
        error: String,
    },
}

/// Rejects a mistyped flag such as `--word`, but allows a grid that begins with gates (`-`).
fn not_a_flag(argument: &str) -> Result<String, &'static str> {
    let is_flag = argument.len() > 1 && argument.starts_with('-') && !argument.contains(['/', '.']);
    if is_flag { Err("there is no such option") } else { Ok(argument.to_owned()) }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let finder = Finder::new(&arguments.config.path(), &arguments.declarations)?;
    let mut all_solved = true;
    let mut attempt = |puzzles: Vec<Found>| -> io::Result<()> {
        for found in puzzles {
            all_solved &= match found {
                Ok(layout) => solve(&layout, arguments)?,
                Err(invalid) => refuse(&invalid, arguments.json)?,
            };
        }
        Ok(())
    };
    if arguments.puzzle != "-" {
        attempt(finder.find(&arguments.puzzle))?;
        return Ok(exit_code(all_solved));
    }
    let mut stdin = io::stdin().lock();
    let mut line = Vec::new();
    while (&mut stdin).take(2 * source::MAX_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            stdin.skip_until(b'\n')?;
        }
        attempt(finder.find_in_line(&line))?;
        line.clear();
    }
    Ok(exit_code(all_solved))
}

fn refuse(
    Invalid { origin, content, place, rejection }: &Invalid,
    as_json: bool,
) -> io::Result<bool> {
    if as_json {
        let error = rejection.located(origin, *place);
        writeln!(io::stdout(), "{}", serde_json::to_string(&Verdict::Invalid { error })?)?;
    } else {
        eprintln!("{}", diagnostic::of_layout(origin, content, *place, rejection));
    }
    Ok(false)
}

/// Solves and prints one layout, and returns whether it was solved.
fn solve(layout: &Layout, arguments: &Arguments) -> io::Result<bool> {
    let metric = match arguments.metric {
        MetricArgument::Moves => Metric::Moves,
        MetricArgument::Steps => Metric::Steps,
    };
    let shows_progress = io::stderr().is_terminal();
    let bytes =
        arguments.max_memory.unwrap_or_else(|| (memory::limit() / 2).min(MOST_DEFAULT_BYTES));
    let began = Instant::now();
    let mut budget = Budget::bytes(bytes)
        .within(arguments.timeout.unwrap_or(Duration::MAX))
        .on_threads(arguments.threads);
    if shows_progress {
        budget = budget.observed(progress_line(began));
    }
    let report = solver::solve(layout, layout.start(), metric, &budget);
    let time = began.elapsed();
    if shows_progress && time >= PROGRESS_INTERVAL {
        eprint!("{ERASE_LINE}");
    }
    let printed = if arguments.json {
        serde_json::to_string(&searched(layout, metric, &report, time))?
    } else {
        as_text(layout, metric, &report, time, arguments.show)
    };
    writeln!(io::stdout(), "{printed}")?;
    Ok(matches!(report.outcome, Outcome::Solved(_)))
}

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

fn progress_line(began: Instant) -> impl Fn(Progress) -> bool {
    let shown = Cell::new(began);
    move |Progress { at_least, at_most, positions }| {
        if shown.get().elapsed() >= PROGRESS_INTERVAL {
            shown.set(Instant::now());
            let at_most = at_most.map(|most| format!(", at most {most}")).unwrap_or_default();
            eprint!(
                "{ERASE_LINE}at least {at_least}{at_most}; {positions} positions, {} s",
                began.elapsed().as_secs()
            );
        }
        true
    }
}

fn searched(layout: &Layout, metric: Metric, report: &Report, time: Duration) -> Searched {
    let verdict = match &report.outcome {
        Outcome::Solved(path) => Verdict::Solved {
            length: Counts::of(path)[metric],
            solution: notation::write(layout, path),
        },
        Outcome::Unsolvable => Verdict::Unsolvable,
        Outcome::Unknown { at_least, best, .. } => Verdict::Unknown {
            lower_bound: *at_least,
            upper_bound: best.as_ref().map(|path| Counts::of(path)[metric]),
            solution: best.as_ref().map(|path| notation::write(layout, path)),
        },
    };
    Searched { verdict, positions: report.positions, micros: time.as_micros() as u64 }
}

fn as_text(
    layout: &Layout,
    metric: Metric,
    report: &Report,
    time: Duration,
    shows_boards: bool,
) -> String {
    let drawn = report.outcome.way().filter(|_| shows_boards).unwrap_or_default();
    let (word, positions) = (metric.word(), report.positions);
    let verdict = match &report.outcome {
        Outcome::Solved(path) => {
            let Counts { moves, steps } = Counts::of(path);
            format!(
                "Solved in {moves} moves and {steps} steps, the fewest {word} possible:\n{}",
                printed::wrapped(&notation::write(layout, path))
            )
        }
        Outcome::Unsolvable => "There is no solution.".to_owned(),
        Outcome::Unknown { at_least, best, cause } => {
            let flag = if *cause == Exhausted::Memory { "--max-memory" } else { "--timeout" };
            let way_on = format!("Raise {flag} to search further.");
            match best {
                None if *at_least <= 1 => format!("Over budget before it could begin. {way_on}"),
                None => {
                    format!("Over budget: any solution takes at least {at_least} {word}. {way_on}")
                }
                Some(path) => {
                    let counts @ Counts { moves, steps } = Counts::of(path);
                    format!(
                        "Over budget: the shortest solution takes at least {at_least} and at most {} {word}.\n\
                         {way_on} The best found has {moves} moves and {steps} steps:\n{}",
                        counts[metric],
                        printed::wrapped(&notation::write(layout, path))
                    )
                }
            }
        }
    };
    format!(
        "{}{verdict}\nSearched {positions} positions in {time:.1?}.",
        printed::picture(layout, drawn)
    )
}
