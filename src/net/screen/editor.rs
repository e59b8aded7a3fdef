//! The `:` line, with editing and history.

use crate::net::key::Key;
use crate::puzzle::Direction;
use crate::text;

const MAX_CHARS: usize = 16 * 1024;
const MAX_HISTORY: usize = 30;
/// The longest line that the history keeps. A longer one was pasted, and can be pasted again.
const MAX_REMEMBERED_BYTES: usize = 1024;

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
    pub chars: Vec<char>,
    pub cursor: usize,
    /// Earlier lines, oldest first.
    history: Vec<String>,
    /// How far back in the history the line is from, or 0 for a new one.
    recalled: usize,
}

impl Editor {
    pub fn open(&mut self, start: &str) {
        self.is_open = true;
        self.recalled = 0;
        self.replace(start.chars().collect());
    }

    fn replace(&mut self, chars: Vec<char>) {
        self.cursor = chars.len();
        self.chars = chars;
    }

    /// Handles a key, and returns the line once it is entered.
    pub fn press(&mut self, key: Key) -> Option<String> {
        match key {
            Key::Enter | Key::Pasted('\n') => return self.enter(),
            Key::Escape | Key::Control('c') => self.is_open = false,
            Key::Backspace if self.chars.is_empty() => self.is_open = false,
            Key::Backspace if self.cursor > 0 => {
                self.cursor -= 1;
                self.chars.remove(self.cursor);
            }
            Key::Delete | Key::Control('d') if self.cursor < self.chars.len() => {
                self.chars.remove(self.cursor);
            }
            Key::Arrow(Direction::Left) => self.cursor = self.cursor.saturating_sub(1),
            Key::Arrow(Direction::Right) => self.cursor = self.chars.len().min(self.cursor + 1),
            Key::Arrow(Direction::Up) => self.recall(self.history.len().min(self.recalled + 1)),
            Key::Arrow(Direction::Down) => self.recall(self.recalled.saturating_sub(1)),
            Key::Home | Key::Control('a') => self.cursor = 0,
            Key::End | Key::Control('e') => self.cursor = self.chars.len(),
            Key::Control('u') => self.replace(Vec::new()),
            Key::Char(c) | Key::Pasted(c)
                if (text::is_visible(c) || text::is_allowed_combining(c))
                    && self.chars.len() < MAX_CHARS =>
            {
                self.chars.insert(self.cursor, c);
                self.cursor += 1;
            }
            _ => {}
        }
        None
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back;
        self.replace(
            self.history
                .get(self.history.len() - back)
                .map(|line| line.chars().collect())
                .unwrap_or_default(),
        );
    }

    fn enter(&mut self) -> Option<String> {
        self.is_open = false;
        let line: String = std::mem::take(&mut self.chars).into_iter().collect();
        if (1..=MAX_REMEMBERED_BYTES).contains(&line.len()) && self.history.last() != Some(&line) {
            self.history.push(line.clone());
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        }
        Some(line)
    }
}
