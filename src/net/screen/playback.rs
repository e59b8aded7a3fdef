//! A solution or a replay, played out step by step.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::catalog::Level;

use crate::puzzle::{Counts, Move, PieceId, Position, Step};

const STEP_TIME: Duration = Duration::from_millis(300);

pub struct Playback {
    pub level: Arc<Level>,
    pub position: Position,
    pub is_paused: bool,
    path: Vec<Step>,
    /// The wait before each step, if the game runs at the speed at which it was played.
    pauses: Vec<Duration>,
    played: usize,
    /// When the last step was shown.
    stepped: Option<Instant>,
}

impl Playback {
    pub fn new(level: &Arc<Level>, from: &Position, path: &[Step]) -> Self {
        Self {
            level: Arc::clone(level),
            position: from.clone(),
            is_paused: false,
            path: path.to_vec(),
            pauses: Vec::new(),
            played: 0,
            stepped: None,
        }
    }

    /// Sets the wait before each move, which its steps then share.
    pub fn with_pauses(mut self, pauses: Option<Vec<Duration>>) -> Self {
        for (one, pause) in Move::split(&self.path).zip(pauses.unwrap_or_default()) {
            let steps = one.steps().len();
            self.pauses.extend(std::iter::repeat_n(pause / steps as u32, steps));
        }
        self
    }

    fn pause(&self) -> Duration {
        self.pauses.get(self.played).copied().unwrap_or(STEP_TIME)
    }

    pub fn moving(&self) -> Option<PieceId> {
        self.path.get(self.played.saturating_sub(1)).map(|step| step.piece)
    }

    /// Returns the number of moves shown so far, and the total.
    pub fn progress(&self) -> [u32; 2] {
        [&self.path[..self.played], &self.path].map(|path| Counts::of(path).moves)
    }

    pub fn step_forward(&mut self) {
        if let Some(&step) = self.path.get(self.played) {
            self.position.slide(self.level.layout(), step);
            self.played += 1;
        }
    }

    pub fn step_back(&mut self) {
        if let Some(step) = self.path[..self.played].last() {
            self.position.slide(self.level.layout(), step.reversed());
            self.played -= 1;
        }
    }

    /// Takes a step if one is due, and returns the time until the next.
    pub fn advance(&mut self, now: Instant) -> Option<Duration> {
        if self.is_paused || self.played == self.path.len() {
            return None;
        }
        let mut due = *self.stepped.get_or_insert(now) + self.pause();
        // After a pause of the playback itself, the steps that were due are not made up for.
        if now > due + STEP_TIME {
            due = now;
        }
        while due <= now && self.played < self.path.len() {
            self.step_forward();
            self.stepped = Some(due);
            due += self.pause();
        }
        Some(due.saturating_duration_since(now))
    }
}
