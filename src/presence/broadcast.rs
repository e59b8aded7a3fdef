//! Delivers mail to everyone at this server, a few players at a time.
//!
//! Waking ten thousand connections at once would put every move in a queue behind them.

use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::mpsc;

use super::mail::{Mail, Notice};
use super::mailbox::Mailbox;
use super::outbox::Relayed;
use super::{Presence, Shared};
use crate::model::PlayerId;
use crate::sync::lock;

/// The most broadcasts that may wait. More are dropped, as nobody could read them anyway.
pub const QUEUE: usize = 1024;
const AT_ONCE: usize = 32;
/// Waking a connection and writing to it costs about as much as rendering this many broadcasts.
const WAKING_COST: usize = 8;
const BREATH: Duration = Duration::from_millis(1);

/// Mail, and the test of whether it is for a player.
pub type Broadcast = (Arc<Mail>, Box<dyn Fn(PlayerId) -> bool + Send + Sync>);

impl Presence {
    /// Sends `notice` to every player on every server, except `sender`. A club's notice goes only to its members.
    pub fn broadcast(&self, notice: Notice, sender: Option<PlayerId>) {
        self.relay(Relayed::Broadcast(notice.clone(), sender));
        self.broadcast_here(notice, sender);
    }

    pub fn broadcast_here(&self, mail: impl Into<Mail>, sender: Option<PlayerId>) {
        let mail = mail.into();
        let club = mail.club().map(|id| self.0.store.clubs().get(id));
        let is_member = move |id| {
            club.as_ref().is_none_or(|club| club.as_ref().is_some_and(|club| club.has(id)))
        };
        self.broadcast_among(mail, move |id| Some(id) != sender && is_member(id));
    }

    /// Sends `mail` to the players at this server for whom `is_for` holds.
    pub fn broadcast_among(
        &self,
        mail: impl Into<Mail>,
        is_for: impl Fn(PlayerId) -> bool + Send + Sync + 'static,
    ) {
        let news: Broadcast = (Arc::new(mail.into()), Box::new(is_for));
        if self.connected() <= AT_ONCE {
            deliver(&[news], &self.0.audience());
        } else {
            let _ = self.0.news.try_send(news);
        }
    }
}

impl Shared {
    fn audience(&self) -> Vec<(PlayerId, Arc<Mailbox>)> {
        let roster = lock(&self.roster);
        let own = roster.players.iter().filter(|(_, online)| online.home.is_none());
        own.map(|(id, online)| (id, Arc::clone(&online.mailbox))).collect()
    }
}

fn deliver(news: &[Broadcast], audience: &[(PlayerId, Arc<Mailbox>)]) {
    for (id, mailbox) in audience {
        for (mail, _) in news.iter().filter(|(_, is_for)| is_for(*id)) {
            mailbox.post(Arc::clone(mail));
        }
    }
}

/// Delivers queued broadcasts until the presence is dropped.
pub(super) async fn run(presence: Weak<Shared>, mut queue: mpsc::Receiver<Broadcast>) {
    let mut news = Vec::new();
    while queue.recv_many(&mut news, Mailbox::CAPACITY).await > 0 {
        let audience = presence.upgrade().map(|presence| presence.audience()).unwrap_or_default();
        let at_once = AT_ONCE * (WAKING_COST + 1) / (WAKING_COST + news.len());
        for some in audience.chunks(at_once.max(1)) {
            deliver(&news, some);
            tokio::time::sleep(BREATH).await;
        }
        news.clear();
    }
}
