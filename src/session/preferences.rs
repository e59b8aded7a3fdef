//! What a player has chosen about their screen and their company. A name remembers it.

use serde::{Deserialize, Serialize};

use super::{Answer, Body, Refusal, Session};
use crate::charset::Charset;
use crate::store::Change;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Zh,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Text,
    Json,
}

/// How `keys` was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Negotiated,
    /// The player has made their terminal raw themselves.
    Raw,
    Off,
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

/// A change to one of the [`Preferences`]. `None` switches it to its other value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Lang(Option<Lang>),
    Color(Option<bool>),
    Charset(Charset),
    Quiet(Option<bool>),
    Private(Option<bool>),
}

impl Session {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn preferences(&self) -> Preferences {
        self.preferences
    }

    pub(super) async fn prefer(&mut self, choice: Choice) -> Answer {
        let own = &mut self.preferences;
        let switch = |value: &mut bool, wanted: Option<bool>| {
            *value = wanted.unwrap_or(!*value);
            *value
        };
        let body = match choice {
            Choice::Lang(lang) => {
                own.lang = lang.unwrap_or(if own.lang == Lang::En { Lang::Zh } else { Lang::En });
                Body::Lang
            }
            Choice::Color(wanted) => Body::Color(switch(&mut own.has_color, wanted)),
            Choice::Charset(charset) => {
                own.charset = charset;
                Body::Charset(charset)
            }
            Choice::Quiet(wanted) => Body::Quiet(switch(&mut own.is_quiet, wanted)),
            Choice::Private(wanted) => Body::Private(switch(&mut own.is_private, wanted)),
        };
        self.seat.set_private(self.preferences.is_private);
        self.keep_preferences().await;
        Ok(if matches!(body, Body::Quiet(_) | Body::Private(_)) {
            body.into()
        } else {
            self.with_game(body)
        })
    }

    pub(super) async fn keep_preferences(&self) {
        if let (true, Ok(json)) = (self.account.is_named, serde_json::to_string(&self.preferences))
        {
            // If the disk is failing, the choice still holds for this session.
            let _ = self.keep(Change::Preferences(self.account.id, json)).await;
        }
    }

    pub(super) async fn recall_preferences(&mut self) -> Result<(), Refusal> {
        let stored = self.services.store.preferences(self.account.id).await?;
        self.preferences =
            stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or(self.preferences);
        self.seat.set_private(self.preferences.is_private);
        Ok(())
    }
}
