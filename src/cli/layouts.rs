//! The commands that write layout files: `init` and `generate`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, ValueEnum};
use include_dir::DirEntry;

use crate::catalog::folder::SHIPPED;
use crate::formats::{code, layout_file};
use crate::library::{GenerateError, Style};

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
    /// The optimum: up to 138 on the traditional board, 40 with cars and 60 with walls
    #[arg(long, value_name = "N")]
    moves: u32,
    /// The sort of board
    #[arg(long, value_enum, default_value = "traditional")]
    kind: Kind,
    /// The same seed gives the same layout [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Four by five, with one 2x2
    Traditional,
    /// Six by six, with pieces that slide only lengthwise
    Cars,
    /// A larger board, with walls and odd shapes
    Walls,
}

pub fn generate(
    &GenerateArguments { moves, kind, seed }: &GenerateArguments,
) -> anyhow::Result<ExitCode> {
    let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
    let (style, flag) = match kind {
        Kind::Traditional => (Style::Traditional, ""),
        Kind::Cars => (Style::Cars, " --kind cars"),
        Kind::Walls => (Style::Walls, " --kind walls"),
    };
    let layout = match crate::Layout::generate(style, moves, seed) {
        Err(error @ GenerateError::Length { .. }) => {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{error}\n")).exit()
        }
        generated => generated?.0,
    };
    let name = code::write(&layout, layout.start()).map(|code| format!("name = \"{code}\"\n"));
    write!(
        io::stdout(),
        "# klotski generate{flag} --moves {moves} --seed {seed}\n{}{}",
        name.unwrap_or_default(),
        layout_file::write(&layout)
    )?;
    Ok(ExitCode::SUCCESS)
}
