//! Copies of a database file, made outside the server. These block.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::file::PRIVATE;
use super::open::MIGRATIONS;
use super::{OpenError, StoreError};

/// Copies the database `from`, as of one moment, into a new file that only its owner can read.
pub fn copy(from: &Path, to: &Path) -> Result<(), StoreError> {
    let database = Connection::open_with_flags(from, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let file = File::options().write(true).create_new(true).mode(PRIVATE).open(to)?;
    // SQLite would take a relative path that begins with `file:` for a URI.
    let to = std::path::absolute(to)?;
    let name = to.to_str().ok_or(std::io::Error::other("its name is not UTF-8"));
    let copied = name
        .map_err(StoreError::from)
        .and_then(|name| Ok(database.execute("VACUUM INTO ?1", [name])?));
    if let Err(cause) = copied.and_then(|_| Ok(file.sync_all()?)) {
        let _ = fs::remove_file(to);
        return Err(cause);
    }
    Ok(File::open(to.parent().unwrap_or(&to))?.sync_all()?)
}

/// Fails unless this version could serve from `path`.
pub fn check(path: &Path) -> Result<(), OpenError> {
    let read = || {
        fs::metadata(path)?;
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        match database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
            verdict if verdict == "ok" => {}
            verdict => return Err(StoreError::Damaged(verdict.replace('\n', " "))),
        }
        Ok(database.query_row("SELECT version FROM schema_version", [], |row| row.get(0))?)
    };
    let (found, known) = (read().map_err(|cause| OpenError::new(path, cause))?, MIGRATIONS.len());
    if found > known as i64 {
        return Err(OpenError::Newer { path: path.to_owned(), found, known });
    }
    Ok(())
}
