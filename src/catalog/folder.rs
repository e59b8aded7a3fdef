//! Reads the config folder as it is right now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, include_dir};

use crate::formats::source;
use crate::text::Plain;

/// The config folder as shipped.
pub static SHIPPED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/config");

pub(super) const LAYOUTS: &str = "layouts";
const MOTD: &str = "motd.txt";

/// A file's text, or why it has none.
pub type Content = Result<String, Plain>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// By file name.
    pub layouts: BTreeMap<String, Content>,
    pub motd: Option<Content>,
    /// The innermost of the config folder and its `layouts` that is there.
    pub found: Found,
    /// The folders inside `layouts`, which are not read.
    pub subfolders: Vec<String>,
}

impl Scan {
    /// What an admin is unlikely to have meant, each with the way to mend it.
    pub fn surprises(&self) -> Vec<String> {
        let shipped: Vec<_> = shipped_layouts().map(|file| file_name(file.path())).collect();
        // Whoever has kept a few has seen them all, and chosen.
        let kept = shipped.iter().filter(|&name| self.layouts.contains_key(name)).count();
        let replaced = (kept <= 1).then(|| format!(
"the config folder has its own {LAYOUTS}, so the {} shipped levels are not offered. \
                 To keep them, run `klotski init` on the config folder; it overwrites nothing", shipped.len()));
        let ignored = |name: &String| {
            format!(
                "{LAYOUTS}/{} is a folder, and is not read. Move its files up into {LAYOUTS}",
                Plain::new(name, 200)
            )
        };
        replaced.into_iter().chain(self.subfolders.iter().map(ignored)).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    #[default]
    Nothing,
    Config,
    Layouts,
}

/// Each part that `config` lacks comes from the shipped folder.
pub fn scan(config: &Path) -> io::Result<Scan> {
    let mut found = Found::Layouts;
    let layouts = match layout_files(&config.join(LAYOUTS)) {
        Ok(paths) => paths.iter().map(|path| (file_name(path), load(path))).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            found = if config.exists() { Found::Config } else { Found::Nothing };
            shipped_layouts().map(|file| (file_name(file.path()), shipped(file))).collect()
        }
        Err(error) => return Err(error),
    };
    let motd = config.join(MOTD);
    let motd = if motd.exists() { Some(load(&motd)) } else { SHIPPED.get_file(MOTD).map(shipped) };
    Ok(Scan { layouts, motd, found, subfolders: subfolders(&config.join(LAYOUTS)) })
}

fn shipped_layouts() -> impl Iterator<Item = &'static include_dir::File<'static>> {
    SHIPPED.get_dir(LAYOUTS).into_iter().flat_map(Dir::files).filter(|file| is_layout(file.path()))
}

fn subfolders(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut names: Vec<_> = folders
        .map(|entry| file_name(&entry.path()))
        .filter(|name| !name.starts_with('.'))
        .collect();
    names.sort_unstable();
    names
}

/// The files in `folder` that are meant as layouts, in order.
pub fn layout_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| is_layout(path) && !path.is_dir());
    paths.sort();
    Ok(paths)
}

/// Backups such as `a.toml~` and `a.toml.swp` fail the extension; the rest begin with a mark.
pub fn is_layout(path: &Path) -> bool {
    !file_name(path).starts_with(['.', '#', '~'])
        && path.extension().is_some_and(|extension| {
            ["toml", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn load(path: &Path) -> Content {
    // Opening a pipe would wait for ever.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Plain::new("it is not an ordinary file", 200));
    }
    source::load(path).map_err(|error| Plain::new(&error.to_string(), 200))
}

fn shipped(file: &include_dir::File<'_>) -> Content {
    source::decode(file.contents()).map_err(|fault| Plain::new(&fault.to_string(), 200))
}
