//! Decides whether a file's boards can be offered as levels, for the server and `klotski check` alike.

use std::collections::HashMap;
use std::path::Path;

use super::file::Content;
use super::level::Level;
use super::name::FileName;
use crate::formats::collection::{self, Board, Contents};
use crate::formats::manifest::{self, Manifest};
use crate::formats::{Convention, Document, Fault, ReadError, source};
use crate::model::{IdError, LevelId, LevelKind};
use crate::text::Plain;

/// A line and a column, both from 1.
pub type TextPosition = Option<(usize, usize)>;

/// Why a file, or one of its boards, is not offered as a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("{0}")]
    Unreadable(Plain),
    #[error(transparent)]
    Id(#[from] IdError),
    #[error(
        "the folder's name is the pack's id, so it must be up to 40 letters, digits, - or _, and no \
         word of the top or layouts command; rename the folder"
    )]
    PackId,
    #[error("its id is taken by {1}, which also has '{0}'; rename one of the two")]
    Taken(LevelId, FileName),
    #[error("it waits until the pack.toml beside it is mended, as that says how it is written")]
    AwaitsManifest,
    #[error(transparent)]
    Malformed(#[from] ReadError),
    #[error("it starts solved; move a goal piece away from its goal")]
    StartsSolved,
    #[error("it has no solution; change a piece or the goal")]
    Unsolvable,
}

impl Rejection {
    /// Returns where in `content` the fault is, if that is known.
    pub fn place(&self, content: &Content) -> TextPosition {
        let (Self::Malformed(error), Ok(text)) = (self, content) else { return None };
        error.place(text)
    }

    /// Returns the message as `file:line:column: cause`.
    pub fn located(&self, file: &str, place: TextPosition) -> String {
        let file = Plain::new(file, 400);
        match place {
            Some((line, column)) => format!("{file}:{line}:{column}: {self}"),
            None => format!("{file}: {self}"),
        }
    }
}

/// One board of a file, as far as can be told without solving it.
pub struct Candidate<L = Level> {
    /// The position of the fault, or of a board among several.
    pub place: TextPosition,
    pub level: Result<L, Rejection>,
}

/// Reads a file's boards, and returns at least one candidate. A collection's boards are numbered with the
/// bad ones counted, so that fixing one renumbers no other.
pub fn candidates(name: &FileName, content: &Content, manifest: &Manifest) -> Vec<Candidate> {
    read(name, content, manifest).unwrap_or_else(|rejection| {
        vec![Candidate { place: rejection.place(content), level: Err(rejection) }]
    })
}

fn read(
    name: &FileName,
    content: &Content,
    manifest: &Manifest,
) -> Result<Vec<Candidate>, Rejection> {
    let stem = Path::new(&*name.file).file_stem().unwrap_or_default().to_string_lossy();
    let id = match &name.folder.pack {
        Some(folder) => pack_id(folder)?.join(&stem)?,
        None => LevelId::from_file_stem(&stem)?,
    };
    if manifest.is_unreadable {
        return Err(Rejection::AwaitsManifest);
    }
    let text = content.as_ref().map_err(|cause| Rejection::Unreadable(cause.clone()))?;
    let is_main = name.folder.pack.is_none();
    let convention = Convention { expects_grid: is_main, ..manifest.convention.clone() };
    let document = match collection::read(text, &convention) {
        Contents::One(_) if is_main && text.chars().count() > source::MAX_BYTES => {
            return Err(ReadError::from(Fault::TooBig).into());
        }
        Contents::One(document) => *document?,
        Contents::Several(boards) => {
            let candidate = |(number, Board { reading, place })| {
                let id = LevelId::known(&format!("{id}-{number}"));
                let document = reading.map_err(|fault| ReadError::from(fault).into());
                let level = document.and_then(|document| level(id, document, manifest));
                Candidate { place: Some(place), level }
            };
            return Ok((1_usize..).zip(boards).map(candidate).collect());
        }
    };
    Ok(vec![Candidate { place: None, level: Ok(level(id, document, manifest)?) }])
}

fn level(id: LevelId, mut document: Document, manifest: &Manifest) -> Result<Level, Rejection> {
    document.author = document.author.or_else(|| manifest.author.clone());
    let level = Level::new(id, LevelKind::Listed, document.at_saved_position()?);
    if level.layout().start().is_solved(level.layout()) {
        Err(Rejection::StartsSolved)
    } else {
        Ok(level)
    }
}

pub fn pack_id(folder: &str) -> Result<LevelId, Rejection> {
    let is_free = |id: &LevelId| !["contest", "packs", "puzzle", "sprint"].contains(&id.as_str());
    LevelId::from_file_stem(folder).ok().filter(is_free).ok_or(Rejection::PackId)
}

pub fn manifest_of(content: &Content) -> Result<Manifest, Rejection> {
    Ok(manifest::read(content.as_ref().map_err(|cause| Rejection::Unreadable(cause.clone()))?)?)
}

/// The admin's file that has each id. The first to claim one keeps it.
#[derive(Default)]
pub struct Holders(HashMap<LevelId, FileName>);

impl Holders {
    pub fn claim(&mut self, id: &LevelId, file: &FileName) -> Result<(), Rejection> {
        if file.is_built_in() {
            return Ok(());
        }
        match self.0.entry(id.clone()).or_insert_with(|| file.clone()) {
            holder if holder == file => Ok(()),
            holder => Err(Rejection::Taken(id.clone(), holder.clone())),
        }
    }
}
