//! A game as it is shown, to its player or to others.

use std::sync::Arc;

use super::{Guidance, Scene};
use crate::catalog::Level;
use crate::model::{GameId, GameState, Revision, Title};
use crate::puzzle::{Counts, Game, Position, Step};

/// A snapshot of a game, with what is needed to draw it.
#[derive(Clone, Debug)]
pub struct GameView {
    pub level: Arc<Level>,
    pub position: Position,
    pub counts: Counts,
    pub is_solved: bool,
    pub is_assisted: bool,
    /// Whether fair play lets a win be ranked.
    pub is_ranked: bool,
    /// Which game this is, and how far it has come. Only the game's own player is told.
    pub revision: Option<Revision>,
    /// Extra facts that are shown only to the game's own player.
    pub annotations: Option<Box<Annotations>>,
}

/// What a player is told beside their own board.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub guidance: Option<Arc<dyn Guidance>>,
    pub scene: Option<Arc<dyn Scene>>,
    /// The parked game to offer, if this reply should mention one.
    pub resumable: Option<Resumable>,
    /// The steps played and the steps that can be redone, if the player has just taken the game up.
    pub moves: Option<[Vec<Step>; 2]>,
}

/// The game that `resume` would bring back.
#[derive(Clone, Debug)]
pub struct Resumable {
    pub id: GameId,
    pub state: GameState,
    pub title: Title,
    pub moves: u32,
    /// Whether the parked game is on the same layout as the current game.
    pub is_same_layout: bool,
}

impl GameView {
    /// Returns whether the game is neither ranked nor dealt by a mode.
    pub fn is_practice(&self) -> bool {
        !self.is_ranked && !self.level.kind.is_dealt()
    }

    pub fn scene(&self) -> Option<&dyn Scene> {
        self.annotations.as_ref()?.scene.as_deref()
    }

    pub fn guidance(&self) -> Option<&dyn Guidance> {
        self.annotations.as_ref()?.guidance.as_deref()
    }

    pub fn resumable(&self) -> Option<&Resumable> {
        self.annotations.as_ref()?.resumable.as_ref()
    }

    /// Returns whether the game is still being played for something: a dealt board that has a scene.
    pub fn is_competitive(&self) -> bool {
        self.scene().is_some() && self.level.kind.is_dealt()
    }

    pub fn at_start(level: Arc<Level>) -> Self {
        Self {
            position: level.layout().start().clone(),
            counts: Counts::default(),
            is_solved: false,
            is_assisted: false,
            is_ranked: level.key().is_some(),
            revision: None,
            annotations: None,
            level,
        }
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.level, &other.level)
            && (self.counts, self.is_assisted, &self.position)
                == (other.counts, other.is_assisted, &other.position)
    }

    /// Updates this view to match `game` without allocating, and returns whether anything changed.
    pub fn follow(
        &mut self,
        GameRef { level, game, counts, is_assisted, is_ranked }: GameRef<'_>,
    ) -> bool {
        if !Arc::ptr_eq(&self.level, level) {
            self.level = Arc::clone(level);
        } else if (self.counts, self.is_assisted) == (counts, is_assisted)
            && self.position == *game.position()
        {
            return false;
        }
        self.position.clone_from(game.position());
        self.counts = counts;
        self.is_solved = game.is_solved();
        self.is_assisted = is_assisted;
        self.is_ranked = is_ranked;
        true
    }
}

/// A borrowed [`GameView`], without the annotations.
#[derive(Clone, Copy)]
pub struct GameRef<'a> {
    pub level: &'a Arc<Level>,
    pub game: &'a Game,
    /// The moves and steps made, including undone ones on levels where every move counts.
    pub counts: Counts,
    pub is_assisted: bool,
    pub is_ranked: bool,
}

impl From<GameRef<'_>> for GameView {
    fn from(GameRef { level, game, counts, is_assisted, is_ranked }: GameRef<'_>) -> Self {
        Self {
            level: Arc::clone(level),
            position: game.position().clone(),
            counts,
            revision: None,
            annotations: None,
            is_solved: game.is_solved(),
            is_assisted,
            is_ranked,
        }
    }
}
