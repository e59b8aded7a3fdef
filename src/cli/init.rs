//! `klotski init`, which writes a config folder to start from.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use crate::catalog::name::{Folder, GREETINGS, LAYOUTS, MANIFEST, SETTINGS};
use crate::catalog::{Manifests, Scan, built_in};

const EXAMPLE: &str = "example.toml";

#[derive(Args)]
pub struct Arguments {
    /// Where to write it
    #[arg(default_value = "config")]
    dir: PathBuf,
    /// Also write out the built-in levels and packs, to edit or delete
    #[arg(long)]
    levels: bool,
}

pub fn run(Arguments { dir, levels }: &Arguments) -> anyhow::Result<ExitCode> {
    let layouts = Path::new(LAYOUTS);
    let mut files = vec![
        (SETTINGS.into(), built_in::SETTINGS.as_bytes()),
        (GREETINGS[0].into(), built_in::GREETING.as_bytes()),
        (GREETINGS[1].into(), built_in::GREETING_ZH.as_bytes()),
        (layouts.join(EXAMPLE), built_in::EXAMPLE.as_bytes()),
    ];
    if *levels {
        files.extend(built_in::levels().map(|(name, bytes)| (name.path(), bytes)));
        // The manifest is written last, so that a running server is never without the levels.
        files.push((layouts.join(MANIFEST), built_in::OWN_LEVELS_ONLY.as_bytes()));
    }
    let mut written = 0;
    for (file, bytes) in &files {
        let path = dir.join(file);
        let is_new = write_if_absent(&path, bytes)
            .with_context(|| format!("{} cannot be written", path.display()))?;
        written += usize::from(is_new);
    }
    let (mut out, kept, layouts) = (io::stdout(), files.len() - written, dir.join(layouts));
    write!(out, "Wrote {written} files to {}", dir.display())?;
    match kept {
        0 => writeln!(out, ".")?,
        _ => writeln!(out, ", and kept {kept} that were already there.")?,
    }
    let (example, manifest) = (layouts.join(EXAMPLE), layouts.join(MANIFEST));
    writeln!(
        out,
        "{} is offered as a level. Copy it to add your own, or delete it.",
        example.display()
    )?;
    if *levels && Manifests::read(&Scan::of_config(dir)?).of(&Folder::MAIN).shipped != Some(false) {
        writeln!(
            out,
            "Put shipped = false in {}, or a level whose file you delete will come back.",
            manifest.display()
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes a new file and the folders above it. Returns `false` if the file is already there.
fn write_if_absent(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    path.parent().map(fs::create_dir_all).transpose()?;
    match File::create_new(path) {
        Ok(mut file) => file.write_all(bytes).map(|()| true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
