//! Parked games: the unfinished games that the player has left for another, which `resume` brings back.

use super::Playthrough;
use crate::catalog::Level;
use crate::clock::Timestamp;
use crate::model::{GameId, GameKind, GameState, GameSummary};

/// The games that a session knows of without asking the database, with the newest last. They are the
/// latest few that the player has left, and before those the game in progress on each layout.
#[derive(Default)]
pub struct ParkedGames(Vec<Parked>);

pub struct Parked {
    pub summary: GameSummary,
    /// The game itself, if this session has left it lately. Otherwise it is in the database.
    pub play: Option<Box<Playthrough>>,
}

impl ParkedGames {
    /// How many of the latest games are parked even if they are no longer in progress. The session keeps
    /// these whole, so that they can be resumed while the database is failing.
    pub const RECENT: usize = 4;
    /// The most parked games, which bounds a session's memory. Older ones are still in `games`.
    pub const MOST: usize = 256;

    /// Parks stored games: those `in_progress`, and the `recent` ones that are unfinished.
    pub fn new(mut in_progress: Vec<GameSummary>, mut recent: Vec<GameSummary>) -> Self {
        recent.retain(|game| in_progress.iter().all(|other| other.id != game.id));
        in_progress
            .extend(recent.into_iter().map(|game| GameSummary { state: GameState::Left, ..game }));
        in_progress.sort_by_key(|game| game.played);
        Self(in_progress.into_iter().map(|summary| Parked { summary, play: None }).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Parks `play` as the newest game.
    pub(super) fn push(&mut self, play: Playthrough, played: Timestamp) {
        self.0.push(Parked { summary: play.summary(played), play: Some(Box::new(play)) });
        let mut newer = self.0.len();
        self.0.retain_mut(|parked| {
            newer -= 1;
            if newer >= Self::RECENT {
                parked.play = None;
            }
            newer < Self::RECENT || parked.summary.state == GameState::Playing
        });
        if self.0.len() > Self::MOST {
            // There is no end of practice boards, so those make way first.
            let older = &self.0[..self.0.len() - Self::RECENT];
            let practice =
                older.iter().position(|parked| parked.summary.kind == GameKind::Practice);
            self.0.remove(practice.unwrap_or(0));
        }
    }

    /// Makes the game with this id the oldest, so that repeating `resume` goes through all the games.
    pub fn send_to_back(&mut self, id: GameId) {
        if let Some(index) = self.0.iter().position(|parked| parked.summary.id == id) {
            self.0[..=index].rotate_right(1);
        }
    }

    pub fn get(&self, id: GameId) -> Option<&Parked> {
        self.0.iter().find(|parked| parked.summary.id == id)
    }

    /// Takes the game with this id off the list, and returns it if the session has it whole.
    pub fn take(&mut self, id: GameId) -> Option<Playthrough> {
        let index = self.0.iter().position(|parked| parked.summary.id == id)?;
        self.0.remove(index).play.map(|play| *play)
    }

    /// Returns the game in progress on `level`, or else the last that was left there.
    pub fn on(&self, level: &Level) -> Option<&Parked> {
        let (board, kind) = (level.board(), level.kind.into());
        let there = self.0.iter().filter(|parked| parked.summary.is_on(board, kind));
        there.max_by_key(|parked| parked.summary.state == GameState::Playing)
    }

    /// Returns what [`Self::on`] does, or else a game on a copy of `level`, such as an imported one.
    pub(super) fn on_same_layout(&self, level: &Level) -> Option<&Parked> {
        self.on(level)
            .or_else(|| self.0.iter().rfind(|parked| parked.summary.board == level.board()))
    }

    /// Returns the game that `resume` would bring back: the newest, unless the player has just returned to
    /// a layout on which they have one.
    pub fn next(&self, current: &Playthrough) -> Option<&Parked> {
        self.on_same_layout(&current.level).filter(|_| !current.is_under_way()).or(self.0.last())
    }

    pub(super) fn in_progress(&self) -> impl Iterator<Item = &GameSummary> {
        self.0.iter().map(|parked| &parked.summary).filter(|game| game.state == GameState::Playing)
    }

    /// Notes that the player has moved in `play`, so that no earlier game on its layout is in progress.
    pub(super) fn supersede(&mut self, play: &Playthrough) {
        let (board, kind) = (play.level.board(), play.level.kind.into());
        for parked in self.0.iter_mut().filter(|parked| parked.summary.is_on(board, kind)) {
            parked.summary.state = GameState::Left;
        }
    }

    /// Flags as assisted the games that have this `origin`. The database flags those that only it has.
    pub(super) fn mark_assisted(&mut self, origin: GameId) {
        let whole = self.0.iter_mut().filter_map(|parked| parked.play.as_mut());
        for play in whole.filter(|play| play.origin == origin) {
            play.mark_assisted();
        }
    }
}
