//! SQLite's file: keeps it private, and notices when it is no longer the one that we write to.
//!
//! SQLite goes on committing to a file that has been deleted, renamed or copied over, and all of
//! that is gone at the next start. The first two show in the inode. For the third, the file's
//! header carries a random identity and a count of commits, which only ever goes up.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::task::spawn_blocking;
use tracing::{error, warn};

use super::error::{StoreError, Tampering};
use super::{Connection, Query, sql};

/// The database file's mode. Only its owner may read it, as it holds the hashes of login keys.
pub(super) const PRIVATE: u32 = 0o600;
const OTHERS: u32 = 0o007;

/// Opens the file, or creates it for its owner alone. SQLite gives its side files the same mode.
pub fn create(path: &Path) -> io::Result<File> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            File::options().read(true).append(true).create(true).mode(PRIVATE).open(path)
        }
        opened => opened,
    }
}

/// Copies the database as of one moment into a new, private file.
async fn copy(db: &Connection, path: &Path) -> Result<(), StoreError> {
    let file = File::options().write(true).create_new(true).mode(PRIVATE).open(path)?;
    if let Err(cause) = sql!("VACUUM INTO $1", &*path.to_string_lossy()).execute(db).await {
        let _ = fs::remove_file(path);
        return Err(cause);
    }
    Ok(spawn_blocking(move || file.sync_all()).await.map_err(io::Error::other)??)
}

/// The fields that we need from the file's 100-byte header (<https://sqlite.org/fileformat.html>).
#[derive(Clone, Copy, PartialEq, Eq)]
struct Header {
    /// A backup is not in WAL mode, so this shows one that was copied over the file.
    is_in_wal_mode: bool,
    /// `PRAGMA user_version`. It wraps around.
    commits: i32,
    /// `PRAGMA application_id`.
    identity: i32,
}

/// Direct access to the file, bypassing SQLite.
struct Handle {
    /// Closing any descriptor of the file would drop SQLite's locks on it, so this one stays open.
    file: File,
    /// The database by the name that it was given, then its write-ahead log and that log's index.
    paths: [PathBuf; 3],
}

impl Handle {
    fn inodes(&self) -> io::Result<[(u64, u64); 3]> {
        let inode = |path| fs::metadata(path).map(|found: Metadata| (found.dev(), found.ino()));
        let [database, log, index] = &self.paths;
        Ok([inode(database)?, inode(log)?, inode(index)?])
    }

    fn header(&self) -> io::Result<Header> {
        let mut bytes = [0; 100];
        self.file.read_exact_at(&mut bytes, 0)?;
        let number = |at: usize| i32::from_be_bytes(std::array::from_fn(|index| bytes[at + index]));
        Ok(Header { is_in_wal_mode: bytes[18] == 2, commits: number(60), identity: number(68) })
    }
}

/// Watches the SQLite file for being moved, deleted or overwritten.
pub struct DatabaseFile {
    /// A connection that stays open, so that the log stays the same file and its contents can be rescued.
    connection: Connection,
    handle: Arc<Handle>,
    inodes: [(u64, u64); 3],
    identity: i32,
    /// The header as last read. It trails the commits, which reach the file only at a checkpoint.
    header: Header,
    tampering: Option<Tampering>,
}

impl DatabaseFile {
    /// Gives the file an identity if it has none, makes it private, and starts watching it.
    pub async fn guard(path: &Path, file: File, db: Connection) -> Result<Self, StoreError> {
        let mut identity = pragma(&db, "application_id").await?;
        if identity == 0 {
            db.run("BEGIN IMMEDIATE").await?;
            identity = match pragma(&db, "application_id").await? {
                0 => rand::random_range(1..i32::MAX),
                another_servers => another_servers,
            };
            set_pragma(&db, "application_id", identity).await?;
            db.run("COMMIT").await?;
        }
        sql!("PRAGMA wal_checkpoint(PASSIVE)").execute(&db).await?;
        let real = fs::canonicalize(path)?;
        let paths = [path.to_owned(), suffixed(&real, "-wal"), suffixed(&real, "-shm")];
        for path in &paths {
            if fs::metadata(path)?.mode() & OTHERS != 0
                && let Err(cause) = fs::set_permissions(path, Permissions::from_mode(PRIVATE))
            {
                warn!(%cause, "{} can be read by every user; chmod 600 it", path.display());
            }
        }
        let handle = Arc::new(Handle { file, paths });
        let (inodes, header) = (handle.inodes()?, handle.header()?);
        Ok(Self { connection: db, handle, inodes, identity, header, tampering: None })
    }

    /// Increments the file's count of commits. Call this inside the transaction.
    pub async fn stamp(&self, db: &Connection) -> Result<(), StoreError> {
        let stored = pragma(db, "user_version").await?;
        let latest =
            if is_behind(stored, self.header.commits) { self.header.commits } else { stored };
        set_pragma(db, "user_version", latest.wrapping_add(1)).await
    }

    /// Fails unless what is committed will be there at the next start.
    pub async fn check(&mut self) -> Result<(), StoreError> {
        if self.tampering == Some(Tampering::Overwritten) {
            return Err(Tampering::Overwritten.into());
        }
        let handle = Arc::clone(&self.handle);
        let seen = spawn_blocking(move || (handle.header(), handle.inodes()));
        let found = match seen.await.map_err(io::Error::other)? {
            (Ok(header), _) if !self.may_follow(header) => Tampering::Overwritten,
            (Err(error), _) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Tampering::Overwritten
            }
            (_, Ok(inodes)) if inodes != self.inodes => Tampering::Moved,
            (_, Err(error)) if error.kind() == io::ErrorKind::NotFound => Tampering::Moved,
            (Err(error), _) | (_, Err(error)) => return Err(error.into()),
            (Ok(header), Ok(_)) => {
                self.header = header;
                self.tampering = None;
                return Ok(());
            }
        };
        if self.tampering.replace(found) != Some(found)
            && let Err(cause) = self.contain(found).await
        {
            error!(%cause, "the database could not be rescued; restore a backup");
        }
        Err(found.into())
    }

    fn may_follow(&self, header: Header) -> bool {
        let is_ours = header.is_in_wal_mode && header.identity == self.identity;
        header == self.header || (is_ours && !is_behind(header.commits, self.header.commits))
    }

    /// Keeps our log from being applied to a file that it does not belong to, which would corrupt
    /// that file, and saves what only this process can still read.
    async fn contain(&mut self, tampering: Tampering) -> Result<(), StoreError> {
        let [database, side_files @ ..] = &self.handle.paths;
        if tampering == Tampering::Overwritten {
            return Ok(side_files
                .iter()
                .try_for_each(|path| fs::rename(path, suffixed(path, ".stale")))?);
        }
        sql!("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.connection).await?;
        if self.handle.file.metadata()?.nlink() == 0 {
            let rescued = suffixed(database, &format!(".rescued-{:04x}", rand::random::<u16>()));
            copy(&self.connection, &rescued).await?;
            warn!("all that was recorded until now is in {}", rescued.display());
        }
        Ok(())
    }

    /// Closes the file. Call this last, as the last connection to close moves the log into the file.
    pub async fn close(mut self) {
        if matches!(self.check().await, Err(StoreError::Tampered(Tampering::Overwritten))) {
            // Moving our log into the file that has replaced ours would corrupt it.
            return std::mem::forget(self);
        }
        self.connection.close().await;
    }
}

fn is_behind(commits: i32, other: i32) -> bool {
    commits.wrapping_sub(other) < 0
}

fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

async fn pragma(db: &Connection, name: &'static str) -> Result<i32, StoreError> {
    let value = Query::new(format!("PRAGMA {name}")).integer(db).await?;
    value.try_into().map_err(|_| StoreError::Malformed(name))
}

/// Sets a pragma. The value is formatted into the SQL, as a pragma takes no parameters.
async fn set_pragma(db: &Connection, name: &'static str, value: i32) -> Result<(), StoreError> {
    db.run(&format!("PRAGMA {name} = {value}")).await
}
