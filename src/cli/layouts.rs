//! The commands that write layout files: `init` and `generate`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Args;
use include_dir::DirEntry;

use crate::analysis::QUICK_BYTES;
use crate::catalog::folder::SHIPPED;
use crate::formats::{code, grid};
use crate::solver::{self, Budget, Length};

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
