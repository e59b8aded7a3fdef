//! The messages under the board, and those that have scrolled away.

use std::collections::VecDeque;

const REMEMBERED_ROWS: usize = 100;

#[derive(Default)]
pub struct Log {
    shown: Vec<String>,
    remembered: VecDeque<String>,
}

impl Log {
    /// Adds a message. One that is longer than `rows` is cut short on screen, and ends in `more`.
    pub fn add(&mut self, lines: Vec<String>, more: String, rows: usize) {
        let is_cut = lines.len() > rows;
        self.shown.extend(lines.iter().take(rows - usize::from(is_cut)).cloned());
        self.shown.extend(is_cut.then_some(more));
        self.shown.drain(..self.shown.len().saturating_sub(rows));

        self.remembered.extend(lines);
        self.remembered.drain(..self.remembered.len().saturating_sub(REMEMBERED_ROWS));
    }

    /// Empties the rows on show.
    pub fn clear(&mut self) {
        self.shown.clear();
    }

    pub fn ends_with(&self, lines: &[String]) -> bool {
        self.shown.ends_with(lines)
    }

    pub fn shown(&self) -> &[String] {
        &self.shown
    }

    pub fn remembered(&self) -> Vec<String> {
        self.remembered.iter().cloned().collect()
    }
}
