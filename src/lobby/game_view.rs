//! A game as it is shown, to its player or to others.

use std::sync::Arc;

use crate::catalog::Level;
use crate::puzzle::{Counts, Game, Position};

/// A game as it stands.
#[derive(Clone, Debug)]
pub struct GameView {
    pub level: Arc<Level>,
    pub position: Position,
    pub counts: Counts,
    pub is_solved: bool,
    pub is_assisted: bool,
    /// Whether fair play lets a win be ranked.
    pub is_ranked: bool,
}

impl GameView {
    pub fn at_start(level: Arc<Level>) -> Self {
        Self {
            position: level.layout().start().clone(),
            counts: Counts::default(),
            is_solved: false,
            is_assisted: false,
            is_ranked: level.key().is_some(),
            level,
        }
    }

    /// Catches up with `game` without allocating, and says whether anything had changed.
    pub(super) fn follow(
        &mut self,
        GameRef { level, game, is_assisted, is_ranked }: GameRef<'_>,
    ) -> bool {
        if !Arc::ptr_eq(&self.level, level) {
            self.level = Arc::clone(level);
        } else if (self.counts, self.is_assisted) == (game.counts(), is_assisted)
            && self.position == *game.position()
        {
            return false;
        }
        self.position.clone_from(game.position());
        self.counts = game.counts();
        self.is_solved = game.is_solved();
        self.is_assisted = is_assisted;
        self.is_ranked = is_ranked;
        true
    }
}

/// What a [`GameView`] is a copy of.
#[derive(Clone, Copy)]
pub struct GameRef<'a> {
    pub level: &'a Arc<Level>,
    pub game: &'a Game,
    pub is_assisted: bool,
    pub is_ranked: bool,
}

impl From<GameRef<'_>> for GameView {
    fn from(GameRef { level, game, is_assisted, is_ranked }: GameRef<'_>) -> Self {
        Self {
            level: Arc::clone(level),
            position: game.position().clone(),
            counts: game.counts(),
            is_solved: game.is_solved(),
            is_assisted,
            is_ranked,
        }
    }
}
