//! The object that a WebSocket begins with.

use serde::Serialize;

use super::contests::Contest;
use super::fields::News;
use super::game::Game;
use super::rows::Race;
use crate::model::Lang;
use crate::session;
use crate::view::voice::Voice;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Welcome {
    name: String,
    guest: bool,
    /// Whether the cookie was known, or `null` if the database could not say.
    returned: Option<bool>,
    /// `en` or `zh`.
    lang: &'static str,
    quiet: bool,
    private: bool,
    game: Game,
    /// The race that the player is in.
    race: Option<Race>,
    /// Left in it, once it has begun.
    seconds: Option<u64>,
    /// One that is open or coming.
    contest: Option<Contest>,
    /// The message of the day, and the same for a reader of Chinese.
    motd: Vec<String>,
    motd_zh: Vec<String>,
    /// The layout to suggest to a newcomer.
    easiest: Option<String>,
    #[serde(flatten)]
    news: News,
}

impl Welcome {
    pub fn new(welcome: &session::Welcome, voice: Voice) -> Self {
        Self {
            name: welcome.account.name.to_string(),
            guest: !welcome.account.is_named,
            returned: welcome.has_returned,
            lang: voice.lang.code(),
            quiet: welcome.preferences.is_quiet,
            private: welcome.preferences.is_private,
            game: Game::new(&welcome.game, voice),
            race: welcome.race.as_ref().map(Into::into),
            seconds: welcome.race_left.map(|left| left.as_secs()),
            contest: welcome.contest.as_ref().map(Into::into),
            motd: welcome.motd.lines(Lang::En).to_vec(),
            motd_zh: welcome.motd.lines(Lang::Zh).to_vec(),
            easiest: welcome.easiest.as_ref().map(ToString::to_string),
            news: welcome.news.as_ref().map(|news| News::new(news, voice)).unwrap_or_default(),
        }
    }
}
