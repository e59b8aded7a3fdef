//! The two leagues, in which people and programs are ranked separately.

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
