//! A layout as it is offered: its id, names and optimum.

use std::fmt;
use std::sync::{Arc, OnceLock};

use unicode_normalization::UnicodeNormalization;

use crate::analysis::{self, Analysis, Source, Subject, Unavailable};
use crate::clock::Day;
use crate::formats::{Document, code};
use crate::puzzle::{Counts, Family, Layout, Metric, Step};
use crate::solver::Budget;
use crate::store::BoardId;
use crate::text::{self, Plain};

const MAX_ID_CHARS: usize = 40;
/// Words that `top` and `play` give another meaning.
const RESERVED: [&str; 6] = ["all", "daily", "race", "steps", "moves", "page"];

/// What players type to choose a layout: lower-case letters, digits, `-`, `_` and `.`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LevelId(Box<str>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IdError {
    #[error("'{0}' is a word of the top and play commands, so it cannot be an id; rename the file")]
    Reserved(&'static str),
    #[error(
        "the file's name is the layout's id, so it must be 1 to {MAX_ID_CHARS} letters, digits, - or _; rename the file"
    )]
    Malformed,
}

impl LevelId {
    pub fn from_file_stem(stem: &str) -> Result<Self, IdError> {
        let composed: String = stem.nfc().collect();
        let words: Vec<_> = text::fold(&composed)
            .split([' ', '(', ')', '\''])
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        let id = words.join("-");
        let is_allowed = |c: char| text::is_word_character(c, "-_.");
        if let Some(word) = RESERVED.into_iter().find(|word| *word == id) {
            Err(IdError::Reserved(word))
        } else if id.chars().all(is_allowed) && (1..=MAX_ID_CHARS).contains(&id.chars().count()) {
            Ok(Self(id.into()))
        } else {
            Err(IdError::Malformed)
        }
    }

    /// An id that the server makes up itself.
    pub fn known(id: &str) -> Self {
        Self(id.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for LevelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What the solver has found out about a start position. It fills in while games are under way.
#[derive(Debug, Default)]
pub struct Optimum(Counts<OnceLock<Result<u32, Unavailable>>>);

impl Optimum {
    pub fn counts(&self) -> Counts<Option<u32>> {
        Counts::from_fn(|metric| self.0[metric].get()?.ok())
    }

    pub fn is_unsolvable(&self) -> bool {
        Metric::BOTH
            .iter()
            .any(|&metric| self.0[metric].get() == Some(&Err(Unavailable::Unsolvable)))
    }

    /// Whether the solver has yet to give its last word.
    pub fn is_open(&self, metric: Metric) -> bool {
        self.0[metric].get().is_none() && !self.is_unsolvable()
    }

    pub fn settle(&self, metric: Metric, solution: Result<Vec<Step>, Unavailable>) {
        let _ = self.0[metric].set(solution.map(|path| Counts::of(&path)[metric]));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// From a layout file.
    Listed,
    Daily(Day),
    Race,
    /// Random, imported or from a shared code.
    Practice,
}

#[derive(Debug)]
pub struct Level {
    pub id: LevelId,
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
    pub kind: Kind,
    pub hints: bool,
    pub subject: Subject,
    pub family: Family,
    pub optimum: Arc<Optimum>,
}

impl Level {
    pub fn new(id: LevelId, kind: Kind, document: Document) -> Self {
        let Document { layout, name, name_zh, hints, .. } = document;
        let source = if kind == Kind::Practice { Source::Player } else { Source::Server };
        let family = layout.family();
        let subject =
            Subject { fingerprint: layout.fingerprint(), layout: Arc::new(layout), source };
        Self { id, name, name_zh, kind, hints, subject, family, optimum: Arc::default() }
    }

    /// An unranked level. Its id is the code that a friend can play, where it has one.
    pub fn practice(document: Document) -> Self {
        let code = code::write(&document.layout, document.layout.start());
        Self::new(
            LevelId::known(code.as_deref().unwrap_or("imported")),
            Kind::Practice,
            Document { hints: true, ..document },
        )
    }

    /// Finds the optima, as far as that is quick.
    pub async fn appraise(&self, analysis: &Analysis) {
        for metric in Metric::BOTH {
            match analysis.appraise(&self.subject, metric).await {
                Ok(path) => self.optimum.settle(metric, Ok(path)),
                Err(Unavailable::Unsolvable) => {
                    return self.optimum.settle(metric, Err(Unavailable::Unsolvable));
                }
                Err(Unavailable::Busy | Unavailable::TooHard) => return,
            }
        }
    }

    /// Looks for a shortest solution on this thread.
    pub fn search(&self, metric: Metric, budget: &Budget) -> Result<Vec<Step>, Unavailable> {
        analysis::shortest(self.layout(), self.layout().start(), metric, budget)
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.subject.layout
    }

    /// Where its results go, if it is ranked.
    pub fn board(&self) -> Option<BoardId> {
        match self.kind {
            Kind::Listed => Some(BoardId::Layout(self.subject.fingerprint)),
            Kind::Daily(day) => Some(BoardId::Daily(day)),
            Kind::Race | Kind::Practice => None,
        }
    }

    /// Its English name, or the next best thing.
    pub fn title(&self) -> &str {
        self.name.as_ref().or(self.name_zh.as_ref()).map_or(self.id.as_str(), Plain::as_str)
    }
}
