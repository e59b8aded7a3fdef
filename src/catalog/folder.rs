//! Lists the config folder as it is right now, without opening a file.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use include_dir::{Dir, include_dir};

use super::file::{Holds, Source, Stamp};
use crate::text::Plain;

/// The config folder as shipped.
pub static SHIPPED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/config");

pub const LAYOUTS: &str = "layouts";
pub const PACKS: &str = "packs";
pub const MANIFEST: &str = "pack.toml";
const MOTD: &str = "motd.txt";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName {
    /// The name of its pack's folder. With none, it is in `layouts`.
    pub pack: Option<Arc<str>>,
    pub file: Arc<str>,
}

impl FileName {
    pub fn new(pack: Option<&str>, path: &Path) -> Self {
        Self { pack: pack.map(Arc::from), file: file_name(path).into() }
    }

    pub fn is_manifest(&self) -> bool {
        self.pack.is_some() && self.file.eq_ignore_ascii_case(MANIFEST)
    }

    pub fn holds(&self) -> Holds {
        if self.pack.is_some() && !self.is_manifest() { Holds::Collection } else { Holds::Little }
    }

    pub fn within(&self, config: &Path) -> PathBuf {
        match &self.pack {
            Some(pack) => config.join(PACKS).join(&**pack).join(&*self.file),
            None => config.join(LAYOUTS).join(&*self.file),
        }
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pack) = &self.pack {
            write!(f, "{PACKS}/{}/", Plain::new(pack, 200))?;
        }
        Plain::new(&self.file, 200).fmt(f)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    pub files: BTreeMap<FileName, Source>,
    pub motd: Option<Source>,
    /// The innermost of the config folder and its `layouts` that is there.
    pub found: Present,
    /// Each that was listed, with its inode.
    pub folders: Vec<(PathBuf, u64)>,
    /// What an admin is unlikely to have meant, each with the way to mend it.
    pub surprises: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Present {
    #[default]
    Nothing,
    Config,
    Layouts,
}

/// What is in one folder, but for hidden files and editors' leavings.
#[derive(Default)]
struct Listing {
    files: Vec<(PathBuf, Option<Stamp>)>,
    folders: Vec<PathBuf>,
}

impl Scan {
    /// Each part that `config` lacks comes from the shipped folder, whose packs go with its layouts.
    pub fn of_config(config: &Path) -> io::Result<Self> {
        let mut scan = Self::default();
        scan.note_folder(config);
        match scan.add_layouts(&config.join(LAYOUTS)) {
            Ok(()) => scan.found = Present::Layouts,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                scan.found = if config.exists() { Present::Config } else { Present::Nothing };
                scan.files.extend(shipped());
            }
            Err(error) => return Err(error),
        }
        // Whoever has kept a few has seen them all, and chosen.
        let main = || shipped().filter(|(name, _)| name.pack.is_none());
        if main().filter(|(name, _)| scan.files.contains_key(name)).count() <= 1 {
            let warning = format!(
                "the config folder has its own {LAYOUTS}, so the {} shipped levels and the shipped \
                 packs are not offered. To keep them, run `klotski init` on the config folder; it \
                 overwrites nothing",
                main().count()
            );
            scan.surprises.insert(0, warning);
        }
        if config.join(PACKS).is_dir() {
            scan.add_packs(&config.join(PACKS))?;
        }
        let motd = config.join(MOTD);
        scan.motd = if motd.exists() {
            Some(Source::at(motd))
        } else {
            SHIPPED.get_file(MOTD).map(|file| Source::Shipped(file.contents()))
        };
        Ok(scan)
    }

    pub fn add_layouts(&mut self, folder: &Path) -> io::Result<()> {
        let Listing { files, folders } = self.list(folder)?;
        for (path, stamp) in files.into_iter().filter(|(path, _)| is_layout(path)) {
            self.files.insert(FileName::new(None, &path), Source::Disk(path, stamp));
        }
        self.surprises.extend(folders.iter().map(|inner| {
            format!(
                "{}/{} is a folder, and is not read. Move it into {PACKS}, beside {LAYOUTS}, or move \
                 its files up",
                shown(folder),
                shown(inner)
            )
        }));
        Ok(())
    }

    pub fn add_packs(&mut self, folder: &Path) -> io::Result<()> {
        let Listing { files, folders } = self.list(folder)?;
        self.surprises.extend(files.iter().filter(|(path, _)| !is_prose(path)).map(|(path, _)| {
            let name = shown(path);
            format!("{PACKS}/{name} is not read, as a pack is a folder. Make one, and move it in")
        }));
        for pack in folders {
            match self.add_pack(&pack) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => self
                    .surprises
                    .push(format!("{PACKS}/{} cannot be listed: {error}", shown(&pack))),
                added => added?,
            }
        }
        Ok(())
    }

    /// It takes the place of a shipped pack of its name.
    pub fn add_pack(&mut self, folder: &Path) -> io::Result<()> {
        let (Listing { files, folders }, pack) = (self.list(folder)?, file_name(folder));
        if SHIPPED.get_dir(Path::new(PACKS).join(&pack)).is_some() {
            self.files.retain(|name, _| name.pack.as_deref() != Some(&pack));
        }
        for (path, stamp) in files.into_iter().filter(|(path, _)| !is_prose(path)) {
            self.files.insert(FileName::new(Some(&pack), &path), Source::Disk(path, stamp));
        }
        self.surprises.extend(folders.iter().map(|inner| {
            format!(
                "{PACKS}/{}/{} is a folder, and is not read. Move it up, to be a pack of its own",
                shown(folder),
                shown(inner)
            )
        }));
        Ok(())
    }

    fn list(&mut self, folder: &Path) -> io::Result<Listing> {
        let mut listing = Listing::default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, is_link) =
                (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_symlink()));
            if is_clutter(&file_name(&path)) {
                continue;
            }
            match if is_link { path.metadata() } else { entry.metadata() } {
                Ok(metadata) if metadata.is_dir() => listing.folders.push(path),
                found => listing.files.push((path, found.ok().as_ref().map(Stamp::of))),
            }
        }
        listing.folders.sort_unstable();
        self.note_folder(folder);
        Ok(listing)
    }

    fn note_folder(&mut self, folder: &Path) {
        self.folders.extend(folder.metadata().map(|metadata| (folder.to_owned(), metadata.ino())));
    }
}

fn shipped() -> impl Iterator<Item = (FileName, Source)> {
    let main = SHIPPED.get_dir(LAYOUTS).map(|folder| (None, folder));
    let packs = SHIPPED.get_dir(PACKS).into_iter().flat_map(Dir::dirs);
    let folders = main.into_iter().chain(packs.map(|pack| (Some(file_name(pack.path())), pack)));
    folders.flat_map(|(pack, folder)| {
        folder.files().filter(|file| is_layout(file.path())).map(move |file| {
            (FileName::new(pack.as_deref(), file.path()), Source::Shipped(file.contents()))
        })
    })
}

/// Whether it would be read in `layouts`.
pub fn is_layout(path: &Path) -> bool {
    !is_clutter(&file_name(path)) && has_extension(path, &["toml", "txt"])
}

/// What editors, browsers and file managers leave behind.
fn is_clutter(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
        || name.ends_with('~')
        || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&name)
        || has_extension(Path::new(name), &["bak", "swp", "tmp", "orig", "part", "crdownload"])
}

/// What comes with a collection, and is no board.
fn is_prose(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    ["readme", "license", "licence", "copying"].iter().any(|word| stem.eq_ignore_ascii_case(word))
        || has_extension(path, &["md", "pdf", "png", "jpg", "jpeg", "gif", "webp", "svg", "bmp"])
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn shown(path: &Path) -> Plain {
    Plain::new(&file_name(path), 200)
}
