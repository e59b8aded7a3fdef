//! What the PUZZLE of `klotski solve` stands for.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::catalog::file::{self, Content, Holds};
use crate::catalog::folder::{self, FileName, MANIFEST, Scan};
use crate::catalog::{self, Index, Place, Rejection};
use crate::formats::collection::{self, Board, Contents};
use crate::formats::{self, CLASSIC_ID, Document, Form, ReadError, code};
use crate::model::LevelId;
use crate::puzzle::Layout;
use crate::text::{self, Plain};

const NOT_A_PUZZLE: &str =
    "this is no layout id, file, grid or code; a grid looks like BAAC/BAAC/DEEF/DGHF/I..J";

/// A puzzle that could not be read.
pub struct Invalid {
    pub origin: String,
    pub content: Content,
    pub place: Place,
    pub rejection: Rejection,
}

pub type Found = Result<Layout, Box<Invalid>>;

pub struct Finder {
    scan: Scan,
    main: Index,
    pack_ids: HashSet<LevelId>,
    /// Packs may be large, so they are read only when one is named.
    packs: OnceCell<Index>,
    form: Option<Form>,
}

impl Finder {
    pub fn new(config: &Path, form: Option<Form>) -> io::Result<Self> {
        let scan = Scan::of_config(config)?;
        let main = index(&scan, |name| name.pack.is_none());
        let folders = scan.files.keys().filter_map(|name| name.pack.as_deref());
        let pack_ids = folders.flat_map(catalog::pack_id).collect();
        Ok(Self { scan, main, pack_ids, packs: OnceCell::new(), form })
    }

    /// Takes `puzzle` as a layout's id, else a file, else a layout's name, else the layout itself.
    /// Only a file can hold several.
    pub fn find(&self, puzzle: &str) -> Vec<Found> {
        let folded = text::fold(puzzle.trim());
        let has_id = |name: &FileName| {
            let stem = Path::new(&*name.file).file_stem();
            name.pack.is_none() && stem.is_some_and(|stem| stem.eq_ignore_ascii_case(&*folded))
        };
        let path = Path::new(puzzle);
        let is_id = folded == CLASSIC_ID || self.main.with_id(puzzle).is_some();
        let is_file = (path.exists() && !path.is_dir())
            || folder::is_layout(path)
            || folded.ends_with(".json");
        let is_word = puzzle.chars().count() < 20
            && !puzzle.contains(['/', '\n', ':'])
            && !code::is_code(&folded);
        let found = if let Some(layout) = self.listed(puzzle).filter(|_| is_id || !is_file) {
            Ok(layout)
        } else if let Some((name, source)) = self.scan.files.iter().find(|(name, _)| has_id(name)) {
            // The id of a layout that the server would refuse.
            self.read(&name.file, source.content(Holds::Little))
        } else if is_file {
            return self.read_file(puzzle);
        } else if is_word {
            self.read(puzzle, Err(Plain::new(NOT_A_PUZZLE, NOT_A_PUZZLE.len())))
        } else {
            self.read("<puzzle>", Ok(puzzle.to_owned()))
        };
        vec![found]
    }

    fn listed(&self, typed: &str) -> Option<Layout> {
        let folded = text::fold(typed.trim());
        let in_pack = || {
            folded.split_once('/').filter(|(pack, _)| self.pack_ids.contains(*pack))?;
            self.packs.get_or_init(|| index(&self.scan, |name| name.pack.is_some())).with_id(typed)
        };
        let level = self.main.matches(typed).first().copied().or_else(in_pack);

        level.map(|level| Layout::clone(level.layout())).or_else(|| formats::built_in(&folded))
    }

    fn read_file(&self, path: &str) -> Vec<Found> {
        let content = file::read(Path::new(path), Holds::Collection);
        let content = content.map_err(|error| Plain::new(&error.to_string(), 400));
        let Ok(Contents::Several(boards)) =
            content.as_ref().map(|text| collection::read(text, self.form))
        else {
            return vec![self.read(path, content)];
        };
        let found = |Board { reading, place }| {
            let document = reading.map_err(ReadError::from).and_then(Document::settled);
            document.map(|document| document.layout).map_err(|error| {
                let (origin, content) = (path.to_owned(), Ok(String::new()));
                Box::new(Invalid { origin, content, place: Some(place), rejection: error.into() })
            })
        };
        boards.into_iter().map(found).collect()
    }

    fn read(&self, origin: &str, content: Content) -> Found {
        let document = match &content {
            Ok(text) => formats::read_as(text, self.form, &|id| self.listed(id))
                .and_then(Document::settled)
                .map_err(Rejection::from),
            Err(cause) => Err(Rejection::Unreadable(cause.clone())),
        };
        document.map(|document| document.layout).map_err(|rejection| {
            let place = rejection.place(&content);
            Box::new(Invalid { origin: origin.to_owned(), content, place, rejection })
        })
    }
}

fn index(scan: &Scan, is_wanted: impl Fn(&FileName) -> bool) -> Index {
    let mut levels = Vec::new();
    for (name, source) in
        scan.files.iter().filter(|(name, _)| is_wanted(name) && !name.is_manifest())
    {
        let manifest = scan.files.get(&FileName { file: MANIFEST.into(), ..name.clone() });
        let manifest =
            manifest.and_then(|file| catalog::manifest_of(&file.content(Holds::Little)).ok());
        let content = source.content(name.holds());
        let candidates = catalog::candidates(name, &content, &manifest.unwrap_or_default());
        levels.extend(candidates.into_iter().flat_map(|candidate| candidate.level).map(Arc::new));
    }
    Index::new(&levels)
}
