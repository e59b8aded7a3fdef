//! A layout as it is offered: its id, names and optimum.

use std::sync::{Arc, OnceLock};

use super::optimum::Optimum;
use crate::analysis::{Analysis, QUICK_BYTES, Source, Subject, Unavailable};
use crate::formats::{self, Document, code, save};
use crate::model::{Daily, DealtBoard, Fewest, LevelId, LevelKey, LevelKind, Title};
use crate::modes::Dealer;
use crate::puzzle::{Counts, Family, Layout, Metric};
use crate::solver::{self, Budget, Deck, Group, Outcome};
use crate::text::Plain;

#[derive(Debug)]
pub struct Level {
    pub id: LevelId,
    pub name: Option<Plain>,
    pub name_zh: Option<Plain>,
    pub author: Option<Plain>,
    pub kind: LevelKind,
    /// The level's tip, in English and in Chinese.
    pub tips: [Option<Plain>; 2],
    /// What the player wrote each piece as, if they imported it in letters.
    pub letters: Vec<Option<char>>,
    pub hints: bool,
    pub subject: Subject,
    pub family: Family,
    pub optimum: Arc<Optimum>,
    /// The group, once it has been worked out. It holds `None` if the level has too many positions to go
    /// through.
    group: OnceLock<Option<Group>>,
    /// The start position as it is stored with each game, once a game has needed it.
    start: OnceLock<Arc<str>>,
}

impl Level {
    pub fn new(id: LevelId, kind: LevelKind, document: Document) -> Self {
        let Document { layout, name, name_zh, author, tips, mut letters, hints, .. } = document;
        if kind != LevelKind::Practice {
            letters = Vec::new();
        }
        let is_shared = matches!(kind, LevelKind::Listed | LevelKind::Daily(_));
        let source = if is_shared { Source::Server } else { Source::Player };
        let family = layout.family();
        let subject =
            Subject { fingerprint: layout.fingerprint(), layout: Arc::new(layout), source };
        let (optimum, group, start) = Default::default();
        Self {
            id,
            name,
            name_zh,
            author,
            kind,
            tips,
            letters,
            hints,
            subject,
            family,
            optimum,
            group,
            start,
        }
    }

    /// Returns a level for one attempt, with the optimum and group that the deck supplies.
    pub fn dealt(dealer: Dealer, layout: Layout, optimum: Counts, group: Group) -> Arc<Self> {
        let (id, kind) = (LevelId::known(dealer.rules().id), LevelKind::Dealt(dealer));
        Arc::new(Self {
            optimum: Arc::new(
                Fewest::Counts(Counts::from_fn(|metric| Some(optimum[metric]))).into(),
            ),
            group: Some(group).into(),
            ..Self::new(id, kind, Document { hints: false, ..layout.into() })
        })
    }

    /// Rebuilds a stored dealt board. Returns `None` if it cannot be read.
    pub fn of_dealt(dealer: Dealer, board: &DealtBoard) -> Option<Arc<Self>> {
        let layout = formats::read(&board.game).ok()?.layout;
        Some(Self::dealt(dealer, layout, board.optimum, board.group))
    }

    /// Returns a ranked level that comes from no file, and whose optimum is given.
    pub fn solved(
        id: LevelId,
        document: Document,
        optimum: Counts<Option<u32>>,
        group: Option<Group>,
    ) -> Self {
        Self {
            optimum: Arc::new(Fewest::Counts(optimum).into()),
            group: group.map(|group| Some(group).into()).unwrap_or_default(),
            ..Self::new(id, LevelKind::Listed, document)
        }
    }

    /// Returns a daily as practice.
    pub fn archived(daily: Daily, document: Document) -> Self {
        Self::new(LevelId::known(daily.grade.id()), LevelKind::Archive(daily), document)
    }

    /// Returns the level as practice, if it is a daily, and otherwise as it is.
    pub fn as_practice(self: &Arc<Self>) -> Arc<Self> {
        let LevelKind::Daily(daily) = self.kind else { return Arc::clone(self) };
        let document = Document { hints: false, ..Layout::clone(self.layout()).into() };
        Arc::new(Self::archived(daily, document).with_optimum(Arc::clone(&self.optimum)))
    }

    pub fn known_group(&self) -> Option<Group> {
        *self.group.get()?
    }

    /// Returns the level's group, working it out if need be, or `None` if it has too many positions to go
    /// through.
    pub async fn group(&self, analysis: &Analysis) -> Result<Option<Group>, Unavailable> {
        if let Some(&known) = self.group.get() {
            return Ok(known);
        }
        // The deck may know a traditional layout's group without a search.
        let dealt = self.layout().is_traditional().then(|| Deck::get().groups_in(self.layout()));
        if let Some(&[group]) = dealt.as_deref() {
            return Ok(*self.group.get_or_init(|| Some(group)));
        }
        let found = match analysis.group(&self.subject).await {
            Err(Unavailable::TooHard) => None,
            found => Some(found?),
        };
        Ok(*self.group.get_or_init(|| found))
    }

    /// Returns an unranked level. Its id is the code that a friend can play, where it has one.
    pub fn practice(document: Document) -> Self {
        let code = code::write(&document.layout, document.layout.start());
        Self::new(
            LevelId::known(code.as_deref().unwrap_or("imported")),
            LevelKind::Practice,
            Document { hints: true, ..document },
        )
    }

    /// Finds the optima, as far as that is quick.
    pub async fn appraise(&self, analysis: &Analysis) {
        for metric in Metric::BOTH {
            let Ok(outcome) = analysis.appraise(&self.subject, metric).await else { return };
            self.optimum.learn(metric, &outcome);
            if !matches!(outcome, Outcome::Solved(_)) {
                return;
            }
        }
    }

    /// Looks for a shortest solution on this thread, for about a tenth of a second at most.
    pub fn search_quickly(&self, metric: Metric) -> Outcome {
        let (layout, budget) = (self.layout(), Budget::bytes(QUICK_BYTES));
        solver::solve_breadth_first(layout, layout.start(), metric, &budget).outcome
    }

    /// Returns this level with the optimum of another that has the same fingerprint.
    pub fn with_optimum(self, optimum: Arc<Optimum>) -> Self {
        Self { optimum, ..self }
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.subject.layout
    }

    /// Returns the key that the level's results are stored under, or `None` if it is not ranked.
    pub fn key(&self) -> Option<LevelKey> {
        match self.kind {
            LevelKind::Listed => Some(LevelKey::Layout(self.subject.fingerprint)),
            LevelKind::Daily(daily) => Some(LevelKey::Daily(daily)),
            LevelKind::Archive(_) | LevelKind::Practice | LevelKind::Dealt(_) => None,
        }
    }

    /// Returns the key that games on this level are stored under, whether or not it is ranked.
    pub fn board(&self) -> LevelKey {
        self.kind.daily().map_or(LevelKey::Layout(self.subject.fingerprint), LevelKey::Daily)
    }

    /// Returns the start position, in the format of a saved game.
    pub fn stored_start(&self) -> Arc<str> {
        Arc::clone(self.start.get_or_init(|| save::write_start(self.layout()).into()))
    }

    /// Returns the optimum in moves, for sorting. A level whose optimum is unknown sorts last.
    pub fn difficulty(&self) -> u32 {
        self.optimum.counts().moves.unwrap_or(u32::MAX)
    }

    pub fn title(&self) -> Title {
        let Self { id, kind, name, name_zh, .. } = self;
        Title { id: id.clone(), kind: *kind, name: name.clone(), name_zh: name_zh.clone() }
    }

    /// Returns the English name, or else the Chinese name, or else the id.
    pub fn english_name(&self) -> &str {
        self.name.as_ref().or(self.name_zh.as_ref()).map_or(self.id.as_str(), Plain::as_str)
    }
}
