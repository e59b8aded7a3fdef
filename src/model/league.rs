//! People and programs are listed apart.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum League {
    #[default]
    People,
    Programs,
}

impl League {
    pub const BOTH: [Self; 2] = [Self::People, Self::Programs];

    pub fn word(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Programs => "programs",
        }
    }
}

/// The `[fair_play]` table of `server.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FairPlaySettings {
    fastest_move_ms: u16,
}

impl Default for FairPlaySettings {
    fn default() -> Self {
        Self { fastest_move_ms: 150 }
    }
}

impl FairPlaySettings {
    /// Whether no hand could have made `moves` in `time`.
    pub fn is_too_fast(&self, moves: u32, time: Duration) -> bool {
        time < Duration::from_millis(self.fastest_move_ms.into()) * moves
    }
}
