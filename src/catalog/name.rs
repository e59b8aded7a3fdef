//! Where a file is in the config folder, and what its name says about it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::text::Plain;

pub const LAYOUTS: &str = "layouts";
pub const PACKS: &str = "packs";
pub const MANIFEST: &str = "pack.toml";
pub const SETTINGS: &str = "server.toml";
/// The greeting's files: the general one, and the one for players who read Chinese.
pub const GREETINGS: [&str; 2] = ["motd.txt", "motd_zh.txt"];

/// The part of the config folder that a file belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Home {
    Layouts,
    Packs,
    /// The files that are compiled in.
    BuiltIn,
}

/// A folder of layout files, which may have a `pack.toml`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Folder {
    pub home: Home,
    /// The folder's own name if it is a pack, and `None` if it holds main levels.
    pub pack: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName {
    pub folder: Folder,
    pub file: Arc<str>,
}

impl Folder {
    /// `layouts` itself, whose `pack.toml` also decides what is offered.
    pub const MAIN: Self = Self { home: Home::Layouts, pack: None };

    pub fn new(home: Home, pack: Option<&str>) -> Self {
        Self { home, pack: pack.map(Arc::from) }
    }

    /// Returns the name of the file at `path`, taken to be in this folder.
    pub fn name(&self, path: &Path) -> FileName {
        FileName { folder: self.clone(), file: last_part(path).into() }
    }

    /// Returns the path from the config folder. For a built-in folder, it is where `init` would write it.
    pub fn path(&self) -> PathBuf {
        match (self.home, self.pack.as_deref()) {
            (_, None) => LAYOUTS.into(),
            (Home::Layouts, Some(pack)) => Path::new(LAYOUTS).join(pack),
            (Home::Packs | Home::BuiltIn, Some(pack)) => Path::new(PACKS).join(pack),
        }
    }
}

impl FileName {
    pub fn is_manifest(&self) -> bool {
        self.file.eq_ignore_ascii_case(MANIFEST)
    }

    pub fn is_built_in(&self) -> bool {
        self.folder.home == Home::BuiltIn
    }

    /// Returns the path from the config folder.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join(&*self.file)
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_built_in() { "built-in " } else { "" }, shown(&self.path()))
    }
}

/// Returns whether a file of this name is read when it is directly in `layouts`.
pub fn is_layout(path: &Path) -> bool {
    !is_clutter(path) && has_extension(path, &["toml", "txt"])
}

/// Returns whether editors, browsers or file managers leave such a file behind.
pub fn is_clutter(path: &Path) -> bool {
    let name = last_part(path);
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with('~')
        || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&&*name)
        || has_extension(path, &["bak", "swp", "tmp", "orig", "part", "crdownload"])
}

/// Returns whether this is a README, a licence or a picture, such as come with a collection.
pub fn is_companion(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    ["readme", "license", "licence", "copying"].iter().any(|word| stem.eq_ignore_ascii_case(word))
        || has_extension(path, &["pdf", "png", "jpg", "jpeg", "gif", "webp", "svg", "bmp"])
}

pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns `path` made safe to print.
pub fn shown(path: &Path) -> Plain {
    Plain::new(&path.to_string_lossy(), 400)
}
