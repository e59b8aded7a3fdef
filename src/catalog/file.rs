//! Reads one file of the config folder, or one named on the command line.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::formats::{Fault, source};
use crate::text::Plain;

/// A file's text, or why it has none.
pub type Content = Result<String, Plain>;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("it is not an ordinary file")]
    NotAFile,
    #[error(transparent)]
    Content(#[from] Fault),
}

/// This sets how large a file may be.
#[derive(Clone, Copy)]
pub enum Holds {
    /// One board, a manifest or a greeting.
    Little,
    Collection,
}

/// Where a file's text is. It compares equal for as long as the file is left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Disk(PathBuf, Option<Stamp>),
    Shipped(&'static [u8]),
}

/// The time of change is there because copying and unpacking set the time of modification back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    is_file: bool,
    inode: u64,
    bytes: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Source {
    pub fn at(path: PathBuf) -> Self {
        let stamp = path.metadata().ok().map(|metadata| Stamp::of(&metadata));
        Self::Disk(path, stamp)
    }

    pub fn read(&self, holds: Holds) -> Result<String, SourceError> {
        match self {
            Self::Shipped(bytes) => Ok(source::decode(bytes)?),
            // Opening a pipe would wait for ever.
            Self::Disk(_, Some(Stamp { is_file: false, .. })) => Err(SourceError::NotAFile),
            Self::Disk(path, _) => read(path, holds),
        }
    }

    pub fn content(&self, holds: Holds) -> Content {
        self.read(holds).map_err(|error| cause(&error))
    }
}

impl Stamp {
    pub(super) fn of(metadata: &fs::Metadata) -> Self {
        Self {
            is_file: metadata.is_file(),
            inode: metadata.ino(),
            bytes: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

pub(super) fn cause(error: &SourceError) -> Plain {
    Plain::new(&error.to_string(), 200)
}

/// Reads just past the limit, so that a huge or endless file is refused at once.
pub fn read(path: &Path, holds: Holds) -> Result<String, SourceError> {
    let head = |limit: usize| {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    Ok(match holds {
        Holds::Little => source::decode(&head(source::MAX_BYTES)?)?,
        Holds::Collection => source::decode_collection(&head(source::MAX_COLLECTION_BYTES)?)?,
    })
}

pub fn load(path: &Path) -> Content {
    Source::at(path.to_owned()).content(Holds::Little)
}
