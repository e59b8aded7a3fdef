//! A solution or a replay, played out step by step.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::catalog::Level;

use crate::puzzle::{Counts, PieceId, Position, Step};

const STEP_TIME: Duration = Duration::from_millis(300);

pub struct Playback {
    pub level: Arc<Level>,
    pub position: Position,
    pub is_paused: bool,
    path: Vec<Step>,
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
            played: 0,
            stepped: None,
        }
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
        let waited = now - *self.stepped.get_or_insert(now);
        if waited < STEP_TIME {
            return Some(STEP_TIME - waited);
        }
        self.step_forward();
        self.stepped = Some(now);
        Some(STEP_TIME)
    }
}
