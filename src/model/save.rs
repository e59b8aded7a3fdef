//! The names of saves. A save is a copy of a game that its player has named.

use crate::text;

pub const MAX_SAVES: usize = 20;

const MAX_SLOT_CHARS: usize = 20;

/// The name of a save. It is only ever a value in the database, never a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot(String);

impl Slot {
    pub fn new(typed: &str) -> Option<Self> {
        let name = text::fold(typed.trim()).into_owned();
        let fits = (1..=MAX_SLOT_CHARS).contains(&name.chars().count());
        (fits && text::is_word(&name, "-_")).then_some(Self(name))
    }

    /// Wraps a slot name from the database, which is kept even if the rules have since changed.
    pub fn stored(name: String) -> Self {
        Self(name)
    }

    /// Returns the slot that `save` and `load` use when none is named.
    pub fn usual() -> Self {
        Self("1".to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
