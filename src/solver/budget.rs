//! How much a search may spend, and how it is stopped.

use std::time::{Duration, Instant};

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Memory,
    Time,
    Cancelled,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub depth: u32,
    pub positions: usize,
}

/// Told of progress every few thousand positions. Returns whether to go on.
type Observer = Box<dyn Fn(Progress) -> bool + Send>;

pub struct Budget {
    pub(super) bytes: usize,
    deadline: Option<Instant>,
    observer: Option<Observer>,
}

impl Budget {
    /// Allows `bytes` of memory and any amount of time.
    pub fn bytes(bytes: usize) -> Self {
        Self { bytes, deadline: None, observer: None }
    }

    /// Allows `time`, counted from now.
    pub fn within(self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self }
    }

    pub fn observed(self, observer: impl Fn(Progress) -> bool + Send + 'static) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    pub(super) fn check(&self, progress: Progress) -> Result<(), Exhausted> {
        if self.observer.as_ref().is_some_and(|observer| !observer(progress)) {
            Err(Exhausted::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }
}
