//! The data folder's lock, and copies of its database.
//!
//! Those are made by the admin's own process. The server's may be in a sandbox, where a path means
//! another place or none.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};

use super::StartError;
use crate::store::backup;

pub(super) const DATABASE: &str = "klotski.db";
const LOCK: &str = "klotski.lock";

/// Keeps other servers out until it is dropped.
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

/// Copies the database as of one moment to the new `file`, whether or not a server is running.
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

/// Makes the backup `file` the database, and gives where the one before it has been kept.
pub fn restore(data: &Path, file: &Path) -> anyhow::Result<Option<PathBuf>> {
    backup::check(file).map_err(|cause| {
        anyhow!(
            "{} is not a backup that can be restored: {cause}. Nothing was changed",
            file.display()
        )
    })?;
    ensure!(data.is_dir(), "there is no folder {}; check --data, or create it", data.display());
    // The admin may be root, and the folder is the server's to fill.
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
