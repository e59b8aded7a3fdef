//! A browser's arrival.

use std::time::Duration;

use super::{Context, Event, GameReply, News, Reconnection, Reply, Session};
use crate::catalog::Motd;
use crate::lobby::{GameView, RaceSummary};
use crate::model::{Account, ContestSummary, Credential, LevelId, Preferences};

/// All that a page needs to draw itself.
#[derive(Debug)]
pub struct Welcome {
    pub account: Account,
    pub preferences: Preferences,
    pub game: GameView,
    /// Whether they were known, or `None` if the database could not say.
    pub has_returned: Option<bool>,
    pub news: Option<Box<News>>,
    pub race: Option<RaceSummary>,
    pub race_left: Option<Duration>,
    pub motd: Motd,
    pub easiest: Option<LevelId>,
    pub contest: Option<ContestSummary>,
}

impl Session {
    /// Logs in whoever holds `credential`, if it is known.
    pub async fn welcome(
        &mut self,
        credential: Option<Credential>,
        reconnection: Reconnection,
    ) -> Event {
        let reply = match credential {
            Some(credential) => self.present(credential, reconnection).await,
            None => None,
        };
        let (has_returned, news) = match reply {
            Some(Reply::Game(_, GameReply::LoggedIn { news, .. })) => (Some(true), news),
            Some(_) => (None, None),
            None => (Some(false), None),
        };
        let (cx, mut game) =
            (Context::new(&self.services, &self.mailbox, &self.player), self.game());
        self.activity.annotate(&mut game, cx);
        Event::Welcome(Box::new(Welcome {
            account: self.player.account.clone(),
            preferences: self.player.preferences,
            game,
            has_returned,
            news,
            race: self.activity.race().map(|race| race.summary()),
            race_left: self.activity.race_left(cx.now),
            motd: self.motd(),
            easiest: self.services.catalog.snapshot().easiest(),
            contest: self.services.contests.unended(cx.now.wall),
        }))
    }
}
