//! A game: the steps played from a layout's start, with undo, redo and both ways to count them.

use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Layout, Obstacle, PieceId, Position, Step};

/// The most steps a game may hold: far beyond any real game, and few enough to save on one line.
pub const MAX_STEPS: usize = 10_000;

/// One of the two ways to count a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Metric {
    /// Counts unbroken runs of steps by one piece. A run may turn corners.
    Moves,
    /// Counts every cell that a piece travels.
    Steps,
}

#[cfg(feature = "server")]
impl Metric {
    pub const BOTH: [Self; 2] = [Self::Moves, Self::Steps];

    pub fn word(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Steps => "steps",
        }
    }
}

/// A value for each [`Metric`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Counts<T = u32> {
    pub moves: T,
    pub steps: T,
}

#[cfg(feature = "server")]
impl<T> Counts<T> {
    pub fn from_fn(mut value: impl FnMut(Metric) -> T) -> Self {
        Self { moves: value(Metric::Moves), steps: value(Metric::Steps) }
    }
}

impl Counts {
    pub fn of(path: &[Step]) -> Self {
        Self { moves: Move::split(path).count() as u32, steps: path.len() as u32 }
    }
}

impl<T> Index<Metric> for Counts<T> {
    type Output = T;

    fn index(&self, metric: Metric) -> &T {
        match metric {
            Metric::Moves => &self.moves,
            Metric::Steps => &self.steps,
        }
    }
}

impl<T> std::ops::IndexMut<Metric> for Counts<T> {
    fn index_mut(&mut self, metric: Metric) -> &mut T {
        match metric {
            Metric::Moves => &mut self.moves,
            Metric::Steps => &mut self.steps,
        }
    }
}

/// An unbroken, non-empty run of steps by one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move<'a>(&'a [Step]);

impl<'a> Move<'a> {
    pub fn split(path: &'a [Step]) -> impl DoubleEndedIterator<Item = Self> {
        path.chunk_by(|a, b| a.piece == b.piece).map(Self)
    }

    pub fn piece(self) -> PieceId {
        self.0[0].piece
    }

    pub fn steps(self) -> &'a [Step] {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepError {
    Blocked(Obstacle),
    /// The game is already solved, and takes no more steps.
    Solved,
    /// The path already has [`MAX_STEPS`].
    TooLong,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    layout: Arc<Layout>,
    position: Position,
    path: Vec<Step>,
    moves: u32,
    /// Whether `position` meets the goal, which is asked many times for each step.
    is_solved: bool,
    /// The steps that were undone, as a stack: the last one is redone first.
    undone: Vec<Step>,
}

impl Game {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self {
            position: layout.start().clone(),
            is_solved: layout.start().is_solved(&layout),
            layout,
            path: Vec::new(),
            moves: 0,
            undone: Vec::new(),
        }
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn path(&self) -> &[Step] {
        &self.path
    }

    pub fn counts(&self) -> Counts {
        Counts { moves: self.moves, steps: self.path.len() as u32 }
    }

    pub fn is_solved(&self) -> bool {
        self.is_solved
    }

    /// Returns the piece that moved last. Moving it again continues the same move.
    pub fn last_piece(&self) -> Option<PieceId> {
        self.path.last().map(|step| step.piece)
    }

    /// Plays one step. A step that returns a piece to a cell of its current move erases the loop.
    pub fn step(&mut self, step: Step) -> Result<(), StepError> {
        if self.is_solved() {
            return Err(StepError::Solved);
        }
        let looped = self.loop_closed_by(step);
        if looped.is_none() && self.path.len() >= MAX_STEPS {
            return Err(StepError::TooLong);
        }
        self.position.step(&self.layout, step).map_err(StepError::Blocked)?;
        self.undone.clear();
        match looped {
            Some(length) => {
                self.path.truncate(length);
                self.moves -= u32::from(self.last_piece() != Some(step.piece));
            }
            None => self.record(step),
        }
        Ok(())
    }

    /// Adds a step that the position has just taken. Taking steps back never solves a game.
    fn record(&mut self, step: Step) {
        self.is_solved = self.position.is_solved(&self.layout);
        self.moves += u32::from(self.last_piece() != Some(step.piece));
        self.path.push(step);
    }

    /// Returns the length to cut the path back to, if `step` takes its piece to a cell that it has
    /// already visited during the current move.
    fn loop_closed_by(&self, step: Step) -> Option<usize> {
        let mut held = self.position.anchor(step.piece);
        let target = held.toward(step.direction);
        let mut current_move =
            self.path.iter().enumerate().rev().take_while(|(_, taken)| taken.piece == step.piece);
        current_move.find_map(|(length, taken)| {
            held = held.toward(taken.direction.opposite());
            (held == target).then_some(length)
        })
    }

    /// Takes back one whole move. Returns false if there is none, or the game is solved.
    pub fn undo(&mut self) -> bool {
        let Some(piece) = self.last_piece().filter(|_| !self.is_solved()) else {
            return false;
        };
        while let Some(step) = self.path.pop_if(|step| step.piece == piece) {
            self.position.slide(&self.layout, step.reversed());
            self.undone.push(step);
        }
        self.moves -= 1;
        true
    }
}

#[cfg(feature = "server")]
impl Game {
    /// Plays the last undone move again. Returns false if there is none.
    pub fn redo(&mut self) -> bool {
        let Some(piece) = self.undone.last().map(|step| step.piece) else {
            return false;
        };
        while let Some(step) = self.undone.pop_if(|step| step.piece == piece) {
            self.position.slide(&self.layout, step);
            self.record(step);
        }
        true
    }

    /// Returns the game as it stood after its first `moves` moves.
    pub fn after(&self, moves: usize) -> Self {
        let mut game = Self::new(Arc::clone(&self.layout));
        for &step in Move::split(&self.path).take(moves).flat_map(Move::steps) {
            game.position.slide(&self.layout, step);
            game.record(step);
        }
        game
    }

    /// Returns whether there is anything to undo or to redo.
    pub fn has_history(&self) -> bool {
        !(self.path.is_empty() && self.undone.is_empty())
    }

    /// Returns the steps that redoing everything would play, in order.
    pub fn redoable(&self) -> Vec<Step> {
        self.undone.iter().rev().copied().collect()
    }
}

#[cfg(all(test, feature = "server"))]
mod tests;
