//! What a player has chosen about their screen and their company. A name remembers it.

use serde::{Deserialize, Serialize};

use crate::charset::Charset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Zh,
}

/// Stored as JSON in which every key is optional, so it is versioned with the schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub lang: Lang,
    pub has_color: bool,
    pub charset: Charset,
    pub is_quiet: bool,
    pub is_private: bool,
}
