//! The admin's tools for layout files: `check`, `init` and `generate`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Args;
use include_dir::DirEntry;

use super::{ConfigFolder, diagnostic, exit_code, settings};
use crate::analysis::{QUICK_BYTES, SolverSettings};
use crate::catalog::folder::{self, Content, SHIPPED};
use crate::catalog::{self, Holders, Level, Rejection};
use crate::formats::{code, grid};
use crate::puzzle::Metric;
use crate::solver::{self, Budget, Length};
use crate::text::Plain;
use crate::view;

#[derive(Args)]
pub struct CheckArguments {
    /// Layout files, or folders of them [default: the config folder]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    config: ConfigFolder,
}

pub fn check(arguments: &CheckArguments) -> anyhow::Result<ExitCode> {
    let config = arguments.config.path();
    let paths =
        if arguments.paths.is_empty() { std::slice::from_ref(&config) } else { &arguments.paths };
    let (mut checked, mut bad) = (0, 0);
    for path in paths {
        let is_config = arguments.paths.is_empty()
            || path.join("layouts").is_dir()
            || path.join("server.toml").exists();
        let solver = settings::load(if is_config { path } else { &config })?.solver;
        let load = |path: &Path| (path.to_owned(), folder::load(path));
        let listing = || format!("{} cannot be listed", path.display());
        let files = if is_config {
            let scanned = folder::scan(path).with_context(listing)?.layouts.into_iter();
            scanned.map(|(name, content)| (path.join("layouts").join(name), content)).collect()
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
            checked += 1;
            match judge(path, content, &solver, &mut holders) {
                Ok(level) => writeln!(
                    io::stdout(),
                    "{}: ok\n{}",
                    Plain::new(&path.to_string_lossy(), 400),
                    view::preview(level)
                )?,
                Err(rejection) => {
                    bad += 1;
                    eprintln!(
                        "{}\n",
                        diagnostic::of_layout(&path.to_string_lossy(), content, &rejection)
                    );
                }
            }
        }
    }
    writeln!(io::stdout(), "{checked} checked, {bad} refused")?;
    Ok(exit_code(bad == 0))
}

/// The server's verdict on a file, with the same budget for its optima.
fn judge(
    path: &Path,
    content: &Content,
    solver: &SolverSettings,
    holders: &mut Holders,
) -> Result<Level, Rejection> {
    let file = folder::file_name(path);
    let level = catalog::level_of(&file, content)?;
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

#[derive(Args)]
pub struct InitArguments {
    /// Where to write it
    #[arg(default_value = "config")]
    dir: PathBuf,
}

pub fn init(InitArguments { dir }: &InitArguments) -> anyhow::Result<ExitCode> {
    let (mut written, mut kept) = (0, 0);
    let mut pending = vec![&SHIPPED];
    while let Some(shipped) = pending.pop() {
        let folder = dir.join(shipped.path());
        fs::create_dir_all(&folder)
            .with_context(|| format!("{} cannot be created", folder.display()))?;
        pending.extend(shipped.dirs());
        for file in shipped.entries().iter().filter_map(DirEntry::as_file) {
            let path = dir.join(file.path());
            match File::create_new(&path).and_then(|mut created| created.write_all(file.contents()))
            {
                Ok(()) => written += 1,
                Err(error) if error.kind() == ErrorKind::AlreadyExists => kept += 1,
                Err(error) => {
                    return Err(error)
                        .with_context(|| format!("{} cannot be written", path.display()));
                }
            }
        }
    }
    writeln!(
        io::stdout(),
        "Wrote {written} files to {}, and kept {kept} that were already there.",
        dir.display()
    )?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Args)]
pub struct GenerateArguments {
    /// The optimum, from 1 to 138
    #[arg(long, value_name = "N", value_parser = length)]
    moves: Length,
    /// The same seed gives the same layout [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

fn length(text: &str) -> Result<Length, String> {
    text.parse()
        .ok()
        .and_then(Length::new)
        .ok_or_else(|| format!("a 4x5 layout takes from 1 to {} moves", Length::MAX))
}

pub fn generate(GenerateArguments { moves, seed }: &GenerateArguments) -> anyhow::Result<ExitCode> {
    let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
    let layout = solver::generate(*moves, seed, &Budget::bytes(QUICK_BYTES))
        .map_err(|cause| anyhow!("no layout was found: {cause:?}"))?;
    let spaced = |row: &String| row.chars().map(String::from).collect::<Vec<String>>().join(" ");
    let picture =
        grid::rows(&layout, layout.start()).iter().map(spaced).collect::<Vec<String>>().join("\n");
    let code = code::write(&layout, layout.start()).unwrap_or_default();
    let moves = moves.get();
    writeln!(
        io::stdout(),
        "# klotski generate --moves {moves} --seed {seed}\nname = \"{code}\"\ngrid = \"\"\"\n{picture}\n\"\"\""
    )?;
    Ok(ExitCode::SUCCESS)
}
