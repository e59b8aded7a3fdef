//! Resolves the PUZZLE argument of `klotski solve` to layouts.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::declarations::{Declarations, folder_at};
use crate::catalog::file::{self, Content, Source};
use crate::catalog::name::{self, FileName, Folder, MANIFEST};
use crate::catalog::{self, Index, Lineup, Manifests, Rejection, Scan, TextPosition};
use crate::formats::collection::{self, Board, Contents};
use crate::formats::manifest::Manifest;
use crate::formats::{self, CLASSIC_ID, Convention, Document, ReadError, code, source};
use crate::model::LevelId;
use crate::puzzle::Layout;
use crate::text::{self, Plain};

const NOT_A_PUZZLE: &str =
    "this is no layout id, file, grid or code; a grid looks like BAAC/BAAC/DEEF/DGHF/I..J";

/// A puzzle that could not be read.
pub struct Invalid {
    pub origin: String,
    pub content: Content,
    pub place: TextPosition,
    pub rejection: Rejection,
}

impl Invalid {
    fn new(origin: &str, content: Content, rejection: Rejection) -> Box<Self> {
        let place = rejection.place(&content);
        Box::new(Self { origin: origin.to_owned(), content, place, rejection })
    }
}

pub type Found = Result<Layout, Box<Invalid>>;

pub struct Finder<'a> {
    scan: Scan,
    manifests: Manifests,
    main: Index,
    pack_ids: HashSet<LevelId>,
    /// The index of the packs' levels. Packs may be large, so they are read only when one is named.
    packs: OnceCell<Index>,
    declarations: &'a Declarations,
}

impl<'a> Finder<'a> {
    pub fn new(config: &Path, declarations: &'a Declarations) -> io::Result<Self> {
        let scan = Scan::of_config(config)?;
        let folders = scan.files.keys().filter_map(|name| name.folder.pack.as_deref());
        let pack_ids = folders.flat_map(catalog::pack_id).collect();
        let manifests = Manifests::read(&scan);
        let main = index(&scan, &manifests, |folder| folder.pack.is_none());
        Ok(Self { scan, manifests, main, pack_ids, packs: OnceCell::new(), declarations })
    }

    /// Like [`Self::find`], for a line of standard input. A blank line holds no puzzle.
    pub fn find_in_line(&self, line: &[u8]) -> Vec<Found> {
        match source::decode(line, self.declarations.over(&Manifest::default()).encoding) {
            Ok(text) if text.trim().is_empty() => Vec::new(),
            Ok(text) => self.find(text.trim_end_matches('\n')),
            Err(fault) => vec![Err(Invalid::new(
                "<puzzle>",
                Ok(String::new()),
                ReadError::from(fault).into(),
            ))],
        }
    }

    /// Takes `puzzle` as a layout's id, else a file, else a layout's name, else the layout itself.
    /// Only a file can hold several.
    pub fn find(&self, puzzle: &str) -> Vec<Found> {
        let folded = text::fold(puzzle.trim());
        let has_id = |name: &FileName| {
            let stem = Path::new(&*name.file).file_stem();
            name.folder == Folder::MAIN
                && stem.is_some_and(|stem| stem.eq_ignore_ascii_case(&*folded))
        };
        let path = Path::new(puzzle);
        let is_id = folded == CLASSIC_ID || self.main.with_id(puzzle).is_some();
        let is_file =
            (path.exists() && !path.is_dir()) || name::is_layout(path) || folded.ends_with(".json");
        if let Some(layout) = self.listed(puzzle).filter(|_| is_id || !is_file) {
            return vec![Ok(layout)];
        } else if let Some((_, Source::Disk(path, _))) =
            self.scan.files.iter().find(|(name, _)| has_id(name))
        {
            // This is a file of several boards, or one that the server refuses.
            return self.read_file(path);
        } else if is_file {
            return self.read_file(path);
        }
        let is_word = puzzle.chars().count() < 20
            && !puzzle.contains(['/', '\n', ':'])
            && !code::is_code(&folded);
        let convention = self.declarations.over(&Manifest::default()).convention;
        let found = self.read("<puzzle>", Ok(puzzle.to_owned()), &convention);
        vec![found.or_else(|invalid| match invalid.rejection {
            Rejection::Malformed(ref error) if error.fault.is_ambiguous() => Err(invalid),
            _ if is_word => {
                self.read(puzzle, Err(Plain::new(NOT_A_PUZZLE, NOT_A_PUZZLE.len())), &convention)
            }
            _ => Err(invalid),
        })]
    }

    fn listed(&self, typed: &str) -> Option<Layout> {
        let folded = text::fold(typed.trim());
        let in_pack = || {
            folded.split_once('/').filter(|(pack, _)| self.pack_ids.contains(*pack))?;
            let packs = || index(&self.scan, &self.manifests, |folder| folder.pack.is_some());
            self.packs.get_or_init(packs).with_id(typed)
        };
        let level = self.main.matches(typed).first().copied().or_else(in_pack);

        level.map(|level| Layout::clone(level.layout())).or_else(|| formats::built_in(&folded))
    }

    /// Reads a file as the server would where it lies, so under any `pack.toml` beside it.
    fn read_file(&self, path: &Path) -> Vec<Found> {
        let manifest = match manifest_beside(path) {
            Ok(manifest) => self.declarations.over(&manifest),
            Err(invalid) => return vec![Err(invalid)],
        };
        let expects_grid = path.parent().and_then(folder_at) == Some(Folder::MAIN);
        let (origin, convention) =
            (path.to_string_lossy(), Convention { expects_grid, ..manifest.convention });
        // A source with no stamp is read even if it is a pipe, as `<(command)` gives.
        let content = file::boards(&Source::Disk(path.to_owned(), None), manifest.encoding);
        let Ok(Contents::Several(boards)) =
            content.as_ref().map(|text| collection::read(text, &convention))
        else {
            return vec![self.read(&origin, content, &convention)];
        };
        let found = |Board { reading, place }| {
            let document = reading.map_err(ReadError::from).and_then(Document::at_saved_position);
            document.map(|document| document.layout).map_err(|error| {
                let (origin, content) = (origin.to_string(), Ok(String::new()));
                Box::new(Invalid { origin, content, place: Some(place), rejection: error.into() })
            })
        };
        boards.into_iter().map(found).collect()
    }

    fn read(&self, origin: &str, content: Content, convention: &Convention) -> Found {
        let document = match &content {
            Ok(text) => formats::read_as(text, convention, &|id| self.listed(id))
                .and_then(Document::at_saved_position)
                .map_err(Rejection::from),
            Err(cause) => Err(Rejection::Unreadable(cause.clone())),
        };
        document
            .map(|document| document.layout)
            .map_err(|rejection| Invalid::new(origin, content, rejection))
    }
}

/// Indexes the levels of the wanted folders. A level that is hidden from players can still be solved.
fn index(scan: &Scan, manifests: &Manifests, is_wanted: impl Fn(&Folder) -> bool) -> Index {
    let (mut own, mut built_in) = (Vec::new(), Vec::new());
    for (name, source) in &scan.files {
        if is_wanted(&name.folder) && !name.is_manifest() && manifests.admit(name) {
            let manifest = manifests.of(&name.folder);
            let content = file::boards(source, manifest.encoding);
            let candidates = catalog::candidates(name, &content, manifest).into_iter();
            let levels = candidates.flat_map(|candidate| candidate.level).map(Arc::new);
            if name.is_built_in() { &mut built_in } else { &mut own }.extend(levels);
        }
    }
    let Lineup { levels, replacements } = Lineup::new(own, built_in, &HashSet::new());
    Index::new(&levels, &replacements)
}

fn manifest_beside(path: &Path) -> Result<Manifest, Box<Invalid>> {
    let path = path.with_file_name(MANIFEST);
    if !path.exists() {
        return Ok(Manifest::default());
    }
    let content = file::utf8_text(&Source::at(path.clone()));
    catalog::manifest_of(&content)
        .map_err(|rejection| Invalid::new(&path.to_string_lossy(), content, rejection))
}
