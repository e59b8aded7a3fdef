//! Lists the config folder as it is right now, without opening a file.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::built_in;
use super::file::Source;
use super::name::{
    self, FileName, Folder, GREETINGS, Home, LAYOUTS, MANIFEST, PACKS, SETTINGS, shown,
};
use super::stray::{Reason, Stray};
use super::verdict::pack_id;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// The layout files and manifests, the built-in ones included.
    pub files: BTreeMap<FileName, Source>,
    /// The source of each of [`GREETINGS`] that is there.
    pub greetings: [Option<Source>; 2],
    /// The files that are not read, by their paths from the config folder.
    pub strays: BTreeMap<PathBuf, Stray>,
    pub depth: Depth,
    /// Each folder that was listed, with its inode.
    pub folders: Vec<(PathBuf, u64)>,
    /// Warnings about what the admin is unlikely to have meant, each with how to fix it.
    pub warnings: Vec<String>,
}

/// How much of the path `config/layouts` exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    #[default]
    Nothing,
    Config,
    Layouts,
}

/// What is in one folder, but for hidden files, editors' backups, READMEs and pictures.
#[derive(Default)]
struct Listing {
    files: Vec<(PathBuf, Source)>,
    folders: Vec<PathBuf>,
}

impl Scan {
    pub fn of_config(config: &Path) -> io::Result<Self> {
        let mut scan = Self::default();
        scan.files.extend(built_in::levels().map(|(name, bytes)| (name, Source::BuiltIn(bytes))));
        scan.add_top_level(config);
        scan.depth = match scan.add_layouts(&config.join(LAYOUTS)) {
            Ok(()) => Depth::Layouts,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if config.exists() => Depth::Config,
            Err(_) => Depth::Nothing,
        };
        if config.join(PACKS).is_dir() {
            scan.add_packs(&config.join(PACKS))?;
        }
        Ok(scan)
    }

    /// Notes the greeting, and any file that may be a layout put beside `layouts` and not in it.
    fn add_top_level(&mut self, config: &Path) {
        let paths = GREETINGS.map(|file| config.join(file));
        self.greetings = paths.map(|path| path.exists().then(|| Source::at(path)));
        // The server needs no permission to list this folder.
        for (path, source) in self.list(config).unwrap_or_default().files {
            let file = name::last_part(&path);
            if name::is_layout(&path) && file != SETTINGS && !GREETINGS.contains(&&*file) {
                let reason =
                    if file == MANIFEST { Reason::Manifest } else { Reason::BesideLayouts };
                self.strays.insert(file.into(), Stray { source, reason });
            }
        }
    }

    /// Adds the main levels in `path`, and each folder in it as a pack.
    pub fn add_layouts(&mut self, path: &Path) -> io::Result<()> {
        let Listing { files, folders } = self.list(path)?;
        for (path, source) in files {
            let reason = (!name::is_layout(&path)).then_some(Reason::Extension);
            self.add_file(Folder::MAIN.name(&path), source, reason);
        }
        self.add_each_pack(Home::Layouts, &folders)
    }

    /// Adds each folder in `path` as a pack.
    pub fn add_packs(&mut self, path: &Path) -> io::Result<()> {
        let Listing { files, folders } = self.list(path)?;
        for (path, source) in files {
            let place = Path::new(PACKS).join(name::last_part(&path));
            self.strays.insert(place, Stray { source, reason: Reason::InNoPack });
        }
        self.add_each_pack(Home::Packs, &folders)
    }

    fn add_each_pack(&mut self, home: Home, paths: &[PathBuf]) -> io::Result<()> {
        for path in paths {
            match self.add_pack(home, path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    self.warnings.push(format!("{} cannot be listed: {error}", shown(path)));
                }
                added => added?,
            }
        }
        Ok(())
    }

    /// Adds the pack at `path`. One in `packs` takes the place of a built-in pack of its name.
    pub fn add_pack(&mut self, home: Home, path: &Path) -> io::Result<()> {
        let (Listing { files, folders }, pack) = (self.list(path)?, name::last_part(path));
        if let (Home::Packs, Ok(id)) = (home, pack_id(&pack)) {
            let is_replaced = |name: &FileName| name.folder.pack.as_deref() == Some(id.as_str());
            for (name, _) in built_in::levels().filter(|(name, _)| is_replaced(name)) {
                self.files.remove(&name);
            }
        }
        let folder = Folder::new(home, Some(&pack));
        for (path, source) in files {
            let reason = name::has_extension(&path, &["md"]).then_some(Reason::Markdown);
            self.add_file(folder.name(&path), source, reason);
        }
        self.warnings.extend(folders.iter().map(|inner| {
            let inner = shown(&folder.name(inner).path());
            format!("{inner} is a folder inside a pack, and is not read. Move it up, to be a pack of its own")
        }));
        Ok(())
    }

    /// Adds a file to be read, unless its name or `reason` says why it is not.
    fn add_file(&mut self, name: FileName, source: Source, reason: Option<Reason>) {
        match Reason::in_name(&name.file).or(reason) {
            Some(reason) => _ = self.strays.insert(name.path(), Stray { source, reason }),
            None => _ = self.files.insert(name, source),
        }
    }

    fn list(&mut self, folder: &Path) -> io::Result<Listing> {
        let mut listing = Listing::default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, is_link) =
                (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_symlink()));
            if name::is_clutter(&path) {
                continue;
            }
            match if is_link { path.metadata() } else { entry.metadata() } {
                Ok(metadata) if metadata.is_dir() => {
                    let is_turned_off = name::last_part(&path).starts_with(['#', '~']);
                    listing.folders.extend((!is_turned_off).then_some(path));
                }
                _ if name::is_companion(&path) => {}
                found => listing.files.push((path.clone(), Source::with(path, found.ok()))),
            }
        }
        listing.folders.sort_unstable();
        self.folders.extend(folder.metadata().map(|metadata| (folder.to_owned(), metadata.ino())));
        Ok(listing)
    }
}
