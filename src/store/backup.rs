//! Copies of a database file, made outside the server. These block.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::error::StoreError;
use super::file::PRIVATE;
use super::open::{QUICK_CHECK, judge};
use super::schema;

/// Copies a consistent snapshot of the database `from` into a new file that only its owner can read. The
/// file is renamed to `to` only once it is complete.
pub fn copy(from: &Path, to: &Path) -> Result<(), StoreError> {
    if to.symlink_metadata().is_ok() {
        return Err(io::Error::from(io::ErrorKind::AlreadyExists).into());
    }
    let database = Connection::open_with_flags(from, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // SQLite would take a relative path that begins with `file:` for a URI.
    let to = std::path::absolute(to)?;
    let name = to.to_str().ok_or(io::Error::other("its name is not UTF-8"))?;
    let draft = format!("{name}.partial-{:08x}", rand::random::<u32>());
    let file = File::options().write(true).create_new(true).mode(PRIVATE).open(&draft)?;
    let fill = || {
        database.execute("VACUUM INTO ?1", [&draft])?;
        file.sync_all()?;
        fs::rename(&draft, &to)?;
        Ok(File::open(to.parent().unwrap_or(&to))?.sync_all()?)
    };
    fill().inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Fails unless `path` is a sound database of ours, from this version or an earlier one.
pub fn check(path: &Path) -> Result<(), StoreError> {
    fs::metadata(path)?;
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    judge(&database.query_row(QUICK_CHECK, [], |row| row.get::<_, String>(0))?)?;
    let found: i64 =
        database.query_row("SELECT version FROM schema_version", [], |row| row.get(0))?;
    if found > schema::KNOWN {
        return Err(StoreError::Newer(found));
    }
    database.prepare("SELECT name_key, board FROM players, results")?;
    Ok(())
}
