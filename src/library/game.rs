//! Games, and the steps that are played in them.

use std::fmt;
use std::sync::Arc;

use super::layout::{Layout, cell};
use crate::formats::grid;
use crate::formats::notation::{self, Focus, NotationError, Typed};
use crate::puzzle::{self, MAX_STEPS, StepError};

/// Which way a piece goes.
///
/// ```
/// use klotski_server::{Direction, Step};
///
/// assert_eq!(Step::new(6, Direction::Down).to_string(), "6d");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Toward column 0.
    Left,
    /// Away from column 0.
    Right,
}

/// One piece going one cell. An unbroken run of steps by one piece is a *move*.
///
/// ```
/// use klotski_server::{Game, Layout};
///
/// let steps = Game::new(&Layout::classic()).legal_steps();
/// assert_eq!(steps.iter().map(|step| step.piece).collect::<Vec<_>>(), [6, 7, 8, 9]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step {
    /// The piece's number, as in [`Layout::pieces`].
    pub piece: u8,
    /// The direction in which the piece goes.
    pub direction: Direction,
}

/// Why a game refused a step or a list of moves. The game is left unchanged.
///
/// ```
/// use klotski_server::{Direction, Game, Layout, MoveError, Step};
///
/// let mut game = Game::new(&Layout::classic());
/// let step = Step::new(0, Direction::Up);
/// assert_eq!(game.step(step), Err(MoveError::Blocked(step)));
/// assert_eq!(game.step(Step::new(42, Direction::Up)), Err(MoveError::NoSuchPiece(42)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The layout has no piece with this number.
    #[error("there is no piece {0}")]
    NoSuchPiece(u8),
    /// Something is in the piece's way, or the piece is bound to the other axis.
    #[error("the step {0} is blocked")]
    Blocked(Step),
    /// A solved game takes no more steps.
    #[error("the game is already solved")]
    Solved,
    /// The game has reached the limit of 10,000 steps.
    #[error("a game may have {MAX_STEPS} steps at most; undo some")]
    TooLong,
    /// The text cannot be read as moves of this layout's pieces.
    #[error(
        "these are not moves of this layout; write each as a piece and its directions, such as 6dr"
    )]
    Notation,
}

/// A layout, and the steps that have been played on it. Its position is always a legal one.
///
/// A game prints as a grid on one line, which parses as a [`Layout`] that starts there.
///
/// ```
/// use klotski_server::{Game, Layout};
///
/// let mut game = Game::new(&Layout::classic());
/// game.play("6dr 8r")?;
/// assert_eq!((game.moves(), game.steps().len()), (2, 3));
/// assert_eq!(game.to_string(), "1003/1003/4225/4.75/.869");
/// # Ok::<(), klotski_server::MoveError>(())
/// ```
#[derive(Clone)]
pub struct Game(pub(super) puzzle::Game);

impl Step {
    /// Creates a step. The piece's number is checked only when a [`Game`] plays the step.
    ///
    /// ```
    /// use klotski_server::{Direction, Step};
    ///
    /// assert_eq!(Step::new(9, Direction::Left).direction, Direction::Left);
    /// ```
    pub fn new(piece: u8, direction: Direction) -> Self {
        Self { piece, direction }
    }

    pub(super) fn of(layout: &puzzle::Layout, step: puzzle::Step) -> Self {
        let direction = match step.direction {
            puzzle::Direction::Up => Direction::Up,
            puzzle::Direction::Down => Direction::Down,
            puzzle::Direction::Left => Direction::Left,
            puzzle::Direction::Right => Direction::Right,
        };
        Self { piece: layout.piece(step.piece).label.number, direction }
    }
}

impl Direction {
    pub(super) fn inner(self) -> puzzle::Direction {
        match self {
            Direction::Up => puzzle::Direction::Up,
            Direction::Down => puzzle::Direction::Down,
            Direction::Left => puzzle::Direction::Left,
            Direction::Right => puzzle::Direction::Right,
        }
    }
}

impl Game {
    /// Starts a game of `layout`.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// assert_eq!(Game::new(&Layout::classic()).moves(), 0);
    /// ```
    pub fn new(layout: &Layout) -> Self {
        Self(puzzle::Game::new(Arc::clone(&layout.0)))
    }

    /// Returns the layout that the game started from.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// assert_eq!(Game::new(&Layout::classic()).layout().width(), 4);
    /// ```
    pub fn layout(&self) -> Layout {
        Layout(Arc::clone(self.0.layout()))
    }

    /// Plays one step. A step that returns a piece to a cell of its current move erases the loop.
    ///
    /// ```
    /// use klotski_server::{Direction, Game, Layout, Step};
    ///
    /// let mut game = Game::new(&Layout::classic());
    /// game.step(Step::new(6, Direction::Down))?;
    /// game.step(Step::new(6, Direction::Up))?;
    /// assert_eq!(game.moves(), 0);
    /// # Ok::<(), klotski_server::MoveError>(())
    /// ```
    pub fn step(&mut self, step: Step) -> Result<(), MoveError> {
        let piece = self
            .0
            .layout()
            .numbered(step.piece.into())
            .ok_or(MoveError::NoSuchPiece(step.piece))?;
        self.0.step(puzzle::Step { piece, direction: step.direction.inner() }).map_err(|error| {
            match error {
                StepError::Blocked(_) => MoveError::Blocked(step),
                StepError::Solved => MoveError::Solved,
                StepError::TooLong => MoveError::TooLong,
            }
        })
    }

    /// Plays moves written as a player types them. If any of them fails, none is played.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// let mut game = Game::new(&Layout::classic());
    /// assert!(game.play("6d 0u").is_err());
    /// assert_eq!(game.play("42d"), Err(klotski_server::MoveError::NoSuchPiece(42)));
    /// game.play("6 down, 7 down")?;
    /// assert_eq!(game.moves(), 2);
    /// # Ok::<(), klotski_server::MoveError>(())
    /// ```
    pub fn play(&mut self, moves: &str) -> Result<(), MoveError> {
        let (layout, mut after) = (self.0.layout(), self.clone());
        let steps = match notation::read(moves, layout, &[], Focus::default()) {
            Ok(Typed::Steps { steps, picked: None }) => steps,
            Err(NotationError::NoSuchPiece(piece)) => {
                return Err(piece
                    .as_str()
                    .parse()
                    .map_or(MoveError::Notation, MoveError::NoSuchPiece));
            }
            Ok(_) | Err(_) => return Err(MoveError::Notation),
        };
        for step in steps {
            after.step(Step::of(layout, step))?;
        }
        *self = after;
        Ok(())
    }

    /// Takes back one whole move. Returns false if there is none, or the game is solved.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// let mut game = Game::new(&Layout::classic());
    /// game.play("6dr")?;
    /// assert!(game.undo() && !game.undo());
    /// # Ok::<(), klotski_server::MoveError>(())
    /// ```
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    /// Returns every legal step, ordered by piece. A solved game has none.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// assert_eq!(Game::new(&Layout::classic()).legal_steps()[0].to_string(), "6d");
    /// ```
    pub fn legal_steps(&self) -> Vec<Step> {
        let (layout, position, is_solved) = (self.0.layout(), self.0.position(), self.is_solved());
        let steps = layout.pieces_by_number().filter(|_| !is_solved).flat_map(|(piece, _)| {
            position.openings(layout, piece).map(move |direction| puzzle::Step { piece, direction })
        });
        steps.map(|step| Step::of(layout, step)).collect()
    }

    /// Returns the number of the piece on a cell, if there is one.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// let game = Game::new(&Layout::classic());
    /// assert_eq!([game.piece_at(0, 1), game.piece_at(4, 1), game.piece_at(9, 9)], [Some(0), None, None]);
    /// ```
    pub fn piece_at(&self, row: usize, column: usize) -> Option<u8> {
        let layout = self.0.layout();
        Some(layout.piece(self.0.position().occupant(layout, cell(row, column)?)?).label.number)
    }

    /// Returns whether every piece that has a goal is on it.
    ///
    /// ```
    /// use klotski_server::Game;
    ///
    /// let mut game = Game::new(&"1. goal: .1".parse()?);
    /// game.play("1r")?;
    /// assert!(game.is_solved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    /// Returns the number of moves played and not undone, counted as in published records.
    ///
    /// ```
    /// use klotski_server::{Game, Layout};
    ///
    /// let mut game = Game::new(&Layout::classic());
    /// game.play("6d 6r")?;
    /// assert_eq!(game.moves(), 1);
    /// # Ok::<(), klotski_server::MoveError>(())
    /// ```
    pub fn moves(&self) -> u32 {
        self.0.counts().moves
    }

    /// Returns the steps played and not undone, in order.
    ///
    /// ```
    /// use klotski_server::{Direction, Game, Layout, Step};
    ///
    /// let mut game = Game::new(&Layout::classic());
    /// game.play("9l")?;
    /// assert!(game.steps().eq([Step::new(9, Direction::Left)]));
    /// # Ok::<(), klotski_server::MoveError>(())
    /// ```
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step> {
        self.0.path().iter().map(|&step| Step::of(self.0.layout(), step))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.piece, self.direction.inner().letter()))
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&grid::write(self.0.layout(), self.0.position()))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let played = notation::write(self.0.layout(), self.0.path());
        f.debug_struct("Game").field("layout", &self.layout()).field("played", &played).finish()
    }
}
