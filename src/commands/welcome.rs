//! The first message to a browser, which has all that its page needs to draw itself.

use serde::Serialize;

use super::reply::Reply;
use super::state::{State, StateTracker};
use crate::accounts::AccountReply;
use crate::chat::news::NewsJson;
use crate::coach::guidance;
use crate::model::{Credential, Lang, Preferences};
use crate::modes::ModeWelcome;
use crate::render::json::GameJson;
use crate::render::{GameView, Voice};
use crate::session::{OutputFormat, Reconnection, Session};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Welcome {
    pub name: String,
    guest: bool,
    /// Whether the cookie was known, or `null` if the database could not say.
    pub returned: Option<bool>,
    /// The player's language: `en` or `zh`.
    lang: &'static str,
    quiet: bool,
    private: bool,
    game: GameJson,
    #[serde(skip)]
    pub view: GameView,
    #[serde(flatten)]
    modes: ModeWelcome,
    /// The lines of the message of the day. `motd_zh` has them for a reader of Chinese.
    motd: Vec<String>,
    motd_zh: Vec<String>,
    /// The id of the layout to suggest to a newcomer.
    easiest: Option<String>,
    /// The id of the pack that teaches the game, if the server has it.
    lessons: Option<String>,
    #[serde(flatten)]
    news: NewsJson,
    state: State,
}

impl Welcome {
    /// Logs in the owner of `credential`, if it is known, and describes the session. `voice` picks the
    /// output settings for the player's preferences.
    pub async fn new(
        session: &mut Session,
        credential: Option<Credential>,
        reconnection: Reconnection,
        tracker: &mut StateTracker,
        voice: impl FnOnce(Preferences) -> Voice,
    ) -> Self {
        let reply = match credential {
            Some(credential) => {
                super::log_in_by_credential(session, credential, reconnection).await
            }
            None => None,
        };
        let (returned, game, news) = match reply {
            Some(Reply::Account(AccountReply::LoggedIn(game, login))) => {
                (Some(true), Some(game), login.news)
            }
            Some(_) => (None, None, None),
            None => (Some(false), None, None),
        };
        let voice = voice(session.preferences());
        let state = tracker.begin(session, returned == Some(true), voice).await;
        let call = session.call(OutputFormat::Json);
        let game = game.unwrap_or_else(|| {
            let mut game = call.view();
            call.activity.annotate(&mut game, call.cx);
            guidance::annotate(&call.activity.play, &mut game, Default::default(), false);
            game
        });
        let (preferences, snapshot) =
            (call.player.preferences, call.cx.services.catalog.snapshot());
        Self {
            name: call.player.account.name.to_string(),
            guest: !call.player.account.is_named,
            returned,
            lang: voice.lang.code(),
            quiet: preferences.is_quiet,
            private: preferences.is_private,
            game: GameJson::new(&game, voice),
            view: game,
            modes: ModeWelcome::new(call.cx, call.activity),
            motd: snapshot.motd.lines(Lang::En).to_vec(),
            motd_zh: snapshot.motd.lines(Lang::Zh).to_vec(),
            lessons: snapshot.lessons().map(|pack| pack.id.to_string()),
            easiest: snapshot.easiest().as_ref().map(ToString::to_string),
            news: news.map(|news| NewsJson::new(&news, voice)).unwrap_or_default(),
            state,
        }
    }
}
