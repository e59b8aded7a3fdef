//! Tells everyone something, a few at a time.
//!
//! Waking ten thousand connections at once would put every move in a queue behind them.

use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::mpsc;

use super::{Lobby, Mailbox, Message, Notice, Shared};
use crate::model::PlayerId;
use crate::sync::lock;

/// News beyond this much is dropped, as nobody could read it anyway.
pub const QUEUE: usize = 1024;
const AT_ONCE: usize = 32;
const BREATH: Duration = Duration::from_millis(1);

/// A message, and who need not be told because they caused it.
pub type News = (Arc<Message>, Option<PlayerId>);

impl Lobby {
    pub fn broadcast(&self, notice: Notice, sender: Option<PlayerId>) {
        let news = (Arc::new(notice.into()), sender);
        if self.connected() <= AT_ONCE {
            deliver(&[news], &self.0.audience());
        } else {
            let _ = self.0.news.try_send(news);
        }
    }
}

impl Shared {
    fn audience(&self) -> Vec<(PlayerId, Arc<Mailbox>)> {
        lock(&self.room).seats.iter().map(|(&id, seat)| (id, Arc::clone(&seat.mailbox))).collect()
    }
}

fn deliver(news: &[News], audience: &[(PlayerId, Arc<Mailbox>)]) {
    for (id, mailbox) in audience {
        for (message, _) in news.iter().filter(|(_, sender)| *sender != Some(*id)) {
            mailbox.post(Arc::clone(message));
        }
    }
}

/// Runs until the lobby is dropped.
pub(super) async fn run(lobby: Weak<Shared>, mut queue: mpsc::Receiver<News>) {
    let mut news = Vec::new();
    while queue.recv_many(&mut news, super::mailbox::CAPACITY).await > 0 {
        let audience = lobby.upgrade().map(|lobby| lobby.audience()).unwrap_or_default();
        for some in audience.chunks(AT_ONCE) {
            deliver(&news, some);
            tokio::time::sleep(BREATH).await;
        }
        news.clear();
    }
}
