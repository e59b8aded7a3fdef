//! Lists the layout files that are compiled in, for `catalog::built_in`.
//!
//! Nothing else in the config folder may be compiled in, because `server.toml` can hold a password.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=web");
    let mut folders = vec![(None, PathBuf::from("config/layouts"))];
    for pack in entries(Path::new("config/packs"))? {
        folders.push((name(&pack).map(str::to_owned), pack));
    }
    let mut list = String::new();
    for (pack, folder) in folders {
        for path in entries(&folder)? {
            let Some(file) = name(&path).filter(|file| file.ends_with(".toml")) else { continue };
            // `layouts/pack.toml` turns the built-in levels off, so it is not one of them.
            if path.is_file() && (pack.is_some() || file != "pack.toml") {
                // An absolute path would go stale when `target` is moved, or shared by two checkouts.
                let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
                let _ = writeln!(list, "({pack:?}, {file:?}, include_bytes!({path})),");
            }
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("built_in.rs"), format!("&[\n{list}]"))
}

/// The paths in `folder` in order, and none if an admin has deleted it.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| name(path).is_some());
    paths.sort_unstable();
    Ok(paths)
}

/// The last part of `path`, unless it is hidden.
fn name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str().filter(|name| !name.starts_with('.'))
}
