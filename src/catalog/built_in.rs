//! The files that are compiled in: the shipped levels and packs, and what `klotski init` writes.

use super::name::{FileName, Folder, Home};

/// Each layout file's pack, name and contents, as the build script found them in `config`.
const LEVELS: &[(Option<&str>, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// A `server.toml` that explains each setting and changes none.
pub const SETTINGS: &str = include_str!("defaults/server.toml");
pub const GREETING: &str = include_str!("defaults/motd.txt");
pub const GREETING_ZH: &str = include_str!("defaults/motd_zh.txt");
pub const EXAMPLE: &str = include_str!("defaults/example.toml");
/// A `layouts/pack.toml` that turns the built-in levels off.
pub const OWN_LEVELS_ONLY: &str = include_str!("defaults/pack.toml");

/// Returns the files of the shipped levels and packs.
pub fn levels() -> impl Iterator<Item = (FileName, &'static [u8])> {
    LEVELS.iter().map(|&(pack, file, bytes)| {
        (FileName { folder: Folder::new(Home::BuiltIn, pack), file: file.into() }, bytes)
    })
}
