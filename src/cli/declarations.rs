//! What is declared about how a file is written: by flags, or by the `pack.toml` beside it.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::catalog::name::{self, Folder, Home, LAYOUTS, MANIFEST, PACKS};
use crate::formats::manifest::Manifest;
use crate::formats::source::Encoding;
use crate::formats::{Format, Legend};

#[derive(Args)]
pub struct Declarations {
    /// The format that layouts are written in [default: recognised from each board]
    #[arg(long = "format", value_name = "FORMAT", value_parser = format_parser())]
    format: Option<Format>,
    /// What symbols stand for, such as "big=1, wide=2, tall=3, single=4, empty=0" or "goal=R"
    #[arg(long, value_name = "LEGEND")]
    legend: Option<Legend>,
    /// The encoding of files, such as gbk, big5, shift_jis or windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

impl Declarations {
    /// Returns `manifest` with each flag that was given in place of its key.
    pub fn over(&self, manifest: &Manifest) -> Manifest {
        let mut manifest = manifest.clone();
        manifest.convention.format = self.format.or(manifest.convention.format);
        manifest.convention.legend = self.legend.clone().unwrap_or(manifest.convention.legend);
        manifest.encoding = self.encoding.unwrap_or(manifest.encoding);
        manifest
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let named = |word: String| {
        Format::ALL.into_iter().find(|format| format.word() == word).ok_or("no such form")
    };
    PossibleValuesParser::new(Format::ALL.map(Format::word)).try_map(named)
}

/// Returns what the server would take the directory at `path` for, or `None` if it is no part of a config
/// folder and has no `pack.toml`.
pub fn folder_at(path: &Path) -> Option<Folder> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let whole = path.canonicalize().ok()?;
    let is_in = |part: &str| whole.parent().is_some_and(|parent| parent.ends_with(part));
    let home = match () {
        () if is_in(PACKS) => Home::Packs,
        () if whole.ends_with(LAYOUTS) => return Some(Folder::MAIN),
        () if is_in(LAYOUTS) => Home::Layouts,
        () if whole.join(MANIFEST).exists() => Home::Packs,
        () => return None,
    };
    Some(Folder::new(home, Some(&name::last_part(&whole))))
}
