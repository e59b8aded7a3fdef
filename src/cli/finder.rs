//! What the PUZZLE of `klotski solve` stands for.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::catalog::folder::{self, Content, Scan};
use crate::catalog::{self, Level, Rejection};
use crate::formats::{self, CLASSIC_ID, Document, Form, code, source};
use crate::puzzle::Layout;
use crate::text::{self, Plain};

const NOT_A_PUZZLE: &str =
    "this is no layout id, file, grid or code; a grid looks like BAAC/BAAC/DEEF/DGHF/I..J";

/// A puzzle that could not be read.
pub struct Invalid {
    pub origin: String,
    pub content: Content,
    pub rejection: Rejection,
}

pub struct Finder {
    scan: Scan,
    levels: Vec<Arc<Level>>,
    form: Option<Form>,
}

impl Finder {
    pub fn new(config: &Path, form: Option<Form>) -> io::Result<Self> {
        let scan = folder::scan(config)?;
        let level = |(file, content): (&String, &Content)| {
            catalog::level_of(file, content, None).ok().map(Arc::new)
        };
        Ok(Self { levels: scan.layouts.iter().filter_map(level).collect(), scan, form })
    }

    /// Takes `puzzle` as a layout's id, else a file, else a layout's name, else the layout itself.
    pub fn find(&self, puzzle: &str) -> Result<Layout, Box<Invalid>> {
        let folded = text::fold(puzzle.trim());
        let has_id = |file: &&String| {
            Path::new(file).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&*folded))
        };
        let path = Path::new(puzzle);
        let is_id =
            folded == CLASSIC_ID || self.levels.iter().any(|level| level.id.as_str() == folded);
        let is_file = (path.exists() && !path.is_dir())
            || folder::is_layout(path)
            || folded.ends_with(".json");
        let is_word = puzzle.chars().count() < 20
            && !puzzle.contains(['/', '\n', ':'])
            && !code::is_code(&folded);
        if let Some(layout) = self.listed(puzzle).filter(|_| is_id || !is_file) {
            Ok(layout)
        } else if let Some((file, content)) =
            self.scan.layouts.iter().find(|(file, _)| has_id(file))
        {
            // The id of a layout that the server would refuse.
            self.read(file, content.clone())
        } else if is_file {
            self.read(
                puzzle,
                source::load(path).map_err(|error| Plain::new(&error.to_string(), 400)),
            )
        } else if is_word {
            self.read(puzzle, Err(Plain::new(NOT_A_PUZZLE, NOT_A_PUZZLE.len())))
        } else {
            self.read("<puzzle>", Ok(puzzle.to_owned()))
        }
    }

    fn listed(&self, typed: &str) -> Option<Layout> {
        let level = catalog::find(&self.levels, typed);
        let classic =
            || (text::fold(typed.trim()) == CLASSIC_ID).then(|| formats::classic().layout);
        level.map(|level| Layout::clone(level.layout())).or_else(classic)
    }

    fn read(&self, origin: &str, content: Content) -> Result<Layout, Box<Invalid>> {
        let document = match &content {
            Ok(text) => formats::read_as(text, self.form, &|id| self.listed(id))
                .and_then(Document::settled)
                .map_err(Rejection::from),
            Err(cause) => Err(Rejection::Unreadable(cause.clone())),
        };
        document.map(|document| document.layout).map_err(|rejection| {
            Box::new(Invalid { origin: origin.to_owned(), content, rejection })
        })
    }
}
