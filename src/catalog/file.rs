//! Reads one file of the config folder, or one named on the command line.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::formats::Fault;
use crate::formats::source::{self, Encoding};
use crate::text::Plain;

/// A file's text, or why it has none.
pub type Content = Result<String, Plain>;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("it is not an ordinary file")]
    NotAFile,
    #[error("line {0} is not UTF-8 text; save the file as UTF-8")]
    NotUtf8(usize),
    #[error(transparent)]
    Content(#[from] Fault),
}

/// Where a file's text is. It compares equal for as long as the file is left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Disk(PathBuf, Option<Stamp>),
    BuiltIn(&'static [u8]),
}

/// The metadata that shows whether a file has changed. It includes the ctime, as copying and unpacking
/// set the mtime back.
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
        let metadata = path.metadata().ok();
        Self::with(path, metadata)
    }

    pub(super) fn with(path: PathBuf, metadata: Option<fs::Metadata>) -> Self {
        Self::Disk(path, metadata.as_ref().map(Stamp::of))
    }

    /// Reads a file of one board or many.
    pub fn boards(&self, encoding: Encoding) -> Result<String, SourceError> {
        Ok(source::decode_collection(&self.head(source::MAX_COLLECTION_BYTES)?, encoding)?)
    }

    /// Reads settings, a manifest or a greeting, for which no encoding can be declared.
    pub fn utf8_text(&self) -> Result<String, SourceError> {
        source::decode(&self.head(source::MAX_BYTES)?, Encoding::default()).map_err(|fault| {
            match fault {
                Fault::NotUtf8(line) => SourceError::NotUtf8(line),
                other => other.into(),
            }
        })
    }

    /// Returns the start of the file as text, even if it is not UTF-8, to judge what sort of file it is.
    pub(super) fn sample(&self) -> String {
        encoding_rs::UTF_8.decode(&self.head(source::MAX_BYTES).unwrap_or_default()).0.into_owned()
    }

    /// Reads just past `limit`, so that a huge file is refused at once.
    fn head(&self, limit: usize) -> Result<Cow<'static, [u8]>, SourceError> {
        match self {
            Self::BuiltIn(bytes) => Ok(Cow::Borrowed(bytes)),
            // Opening a pipe would wait for ever.
            Self::Disk(_, Some(Stamp { is_file: false, .. })) => Err(SourceError::NotAFile),
            Self::Disk(path, _) => {
                let mut bytes = Vec::new();
                File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }
}

impl Stamp {
    fn of(metadata: &fs::Metadata) -> Self {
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
    Plain::new(&error.to_string(), 400)
}

/// Reads a file of boards, with any error as text.
pub fn boards(source: &Source, encoding: Encoding) -> Content {
    source.boards(encoding).map_err(|error| cause(&error))
}

/// Reads a file that must be UTF-8, with any error as text.
pub fn utf8_text(source: &Source) -> Content {
    source.utf8_text().map_err(|error| cause(&error))
}
