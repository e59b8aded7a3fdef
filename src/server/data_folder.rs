//! The data folder's lock, and copies of its database.
//!
//! The admin's own process makes the copies. The server may be in a sandbox, where a path means another
//! place or none.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};

use super::StartError;
use crate::net::ssh::HOST_KEYS;
use crate::store::{self, Database, Opened, PostgresUrl, backup};

pub const DATABASE: &str = "klotski.db";
const LOCK: &str = "klotski.lock";
const POSTGRES_MARKER: &str = "uses-postgres";

/// Locks the data folder against other servers until the returned file is dropped.
pub(super) fn lock(data: &Path) -> Result<File, StartError> {
    let unusable = |cause: io::Error| StartError::Folder { path: data.to_owned(), cause };
    fs::create_dir_all(data).map_err(unusable)?;
    let file = File::options().create(true).append(true).open(data.join(LOCK)).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StartError::InUse(data.to_owned())),
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}

/// Opens the database. Fails if `--database` was forgotten after a move to PostgreSQL, or given before
/// the copy, as either would serve the wrong data.
pub(super) async fn open(data: &Path, database: Database) -> Result<Opened, StartError> {
    let (marker, has_moved) = (data.join(POSTGRES_MARKER), is_served_from_postgres(data));
    let Database::Postgres(url) = &database else {
        return if has_moved {
            Err(StartError::Moved(marker))
        } else {
            Ok(store::open(database).await?)
        };
    };
    if !has_moved && data.join(DATABASE).exists() && store::is_empty(&database).await? {
        return Err(StartError::NotCopied(data.join(DATABASE)));
    }
    let place = format!("{url}\n");
    let opened = store::open(database).await?;
    fs::write(marker, place)
        .map_err(|cause| StartError::Folder { path: data.to_owned(), cause })?;
    Ok(opened)
}

pub fn is_served_from_postgres(data: &Path) -> bool {
    data.join(POSTGRES_MARKER).exists()
}

/// Copies a consistent snapshot of the database to the new `file`, whether or not a server is running.
pub fn back_up(data: &Path, file: &Path) -> anyhow::Result<()> {
    let database = data.join(DATABASE);

    fs::metadata(&database).with_context(|| {
        format!("{} cannot be read; give its folder with --data, and run this as the server's user or root", database.display())
    })?;
    backup::copy(&database, file).with_context(|| {
        format!(
            "{} cannot be copied to {}; name a new file that you may create",
            database.display(),
            file.display()
        )
    })
}

/// Copies the database and the SSH host keys into PostgreSQL, and returns each table's row count. Nothing
/// in `data` is written: SQLite itself sees only a copy, in the folder for temporary files.
pub async fn copy_to(data: &Path, to: &PostgresUrl) -> anyhow::Result<Vec<u64>> {
    let held = File::open(data.join(LOCK)).ok();
    if held.as_ref().is_some_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
        bail!(
            "a server is using {}; stop it first, or what it records next will be left behind",
            data.display()
        );
    }
    let scratch = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
    for name in [DATABASE.to_owned(), format!("{DATABASE}-wal")] {
        let (from, draft) = (data.join(&name), scratch.path().join(&name));
        if name == DATABASE || from.exists() {
            File::open(&from)
                .and_then(|mut file| io::copy(&mut file, &mut File::create(&draft)?))
                .with_context(|| {
                    format!(
                        "{} cannot be copied to {}; check --data, and the room in TMPDIR",
                        from.display(),
                        draft.display()
                    )
                })?;
        }
    }
    let host_key = |(name, _)| {
        Some((name, fs::read_to_string(data.join(name)).ok().filter(|key| !key.is_empty())?))
    };
    let host_keys: Vec<_> = HOST_KEYS.into_iter().filter_map(host_key).collect();
    Ok(store::copy(&scratch.path().join(DATABASE), &host_keys, to).await?)
}

/// Replaces the database with the backup `file`, and returns where the old one was moved, if there was
/// one.
pub fn restore(data: &Path, file: &Path) -> anyhow::Result<Option<PathBuf>> {
    backup::check(file).map_err(|cause| {
        anyhow!(
            "{} is not a backup that can be restored: {cause}. Nothing was changed",
            file.display()
        )
    })?;
    ensure!(data.is_dir(), "there is no folder {}; check --data, or create it", data.display());
    // The admin may be root, and must not follow a link that the server's user put in the folder.
    ensure!(!data.join(LOCK).is_symlink(), "{LOCK} in {} is a link; remove it", data.display());
    let _lock = match lock(data) {
        Err(StartError::InUse(_)) => bail!("a server is using {}; stop it first", data.display()),
        locked => locked?,
    };
    let (database, draft) = (data.join(DATABASE), data.join(format!("{DATABASE}.restoring")));
    let _ = fs::remove_file(&draft);
    backup::copy(file, &draft).with_context(|| format!("{} cannot be written", draft.display()))?;

    if rustix::process::geteuid().is_root() {
        let folder = fs::metadata(data)?;
        for path in [&draft, &data.join(LOCK)] {
            lchown(path, Some(folder.uid()), Some(folder.gid()))?;
        }
    }
    let kept = format!("{DATABASE}.replaced-{:08x}", rand::random::<u32>());
    let had_one = database.exists();
    // SQLite's side files go with their database, or they would corrupt the new one.
    for suffix in ["", "-wal", "-shm"] {
        let old = data.join(format!("{DATABASE}{suffix}"));
        if old.exists() {
            fs::rename(old, data.join(format!("{kept}{suffix}")))?;
        }
    }
    fs::rename(draft, database)?;
    File::open(data)?.sync_all()?;
    Ok(had_one.then(|| data.join(kept)))
}
