//! The link between servers that share PostgreSQL.
//!
//! The link sends what is in the [`Presence`] outbox as signals, applies the signals of the other servers,
//! and keeps this server's heartbeat. Signals can be lost only when one of its two connections drops. So a
//! server asks for every roster when it begins to listen, and sends its own when it begins to send.

mod signal;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep, sleep_until};
use tracing::{error, info, warn};

use crate::catalog::{Catalog, Snapshot};
use crate::model::ServerId;
use crate::modes::Modes;
use crate::presence::{Presence, Relayed};
use crate::store::channels::Channels;
use crate::store::{About, HEARTBEAT, Heartbeat, LIFE, StoreError};
use crate::sync::lock;
use signal::Signal;

/// The pause between batches of signals. A notifying commit takes a lock that every server needs.
const PAUSE: Duration = Duration::from_millis(25);

const RETRY: Duration = Duration::from_millis(500);

/// What the log and `status` say of a server that does not hear its own notifications.
pub const DEAFNESS: &str = "gets no notifications from PostgreSQL, so its players do not see those of other \
    servers. Connect it to the primary directly, or through a pooler in session mode";

/// How this server's own heartbeats have gone.
struct Contact {
    last_beat: Instant,
    is_lost: bool,
    is_deaf: bool,
}

/// This server's view of the others. With SQLite there are none, and it is never run.
pub struct Cluster {
    presence: Presence,
    servers: Mutex<Vec<Heartbeat>>,
    reloads: Notify,
}

impl Cluster {
    pub fn new(presence: Presence) -> Self {
        Self { presence, servers: Mutex::default(), reloads: Notify::new() }
    }

    /// Runs until the last session has gone, and the other servers have been told so.
    pub async fn run(
        &self,
        channels: &Channels,
        catalog: &Catalog,
        modes: &Modes,
        about: impl Fn() -> About,
    ) {
        tokio::select! {
            () = self.listen(channels, catalog, modes) => {}
            () = self.send(channels, modes, &about) => {}
        }
    }

    /// Returns the servers that were alive at the last heartbeat, including this one.
    pub fn servers(&self) -> Vec<Heartbeat> {
        lock(&self.servers).clone()
    }

    /// Asks every other server to read its config folder again.
    pub fn ask_for_reloads(&self) {
        self.presence.relay(Relayed::Reload);
    }

    pub async fn asked_to_reload(&self) {
        self.reloads.notified().await;
    }

    async fn listen(&self, channels: &Channels, catalog: &Catalog, modes: &Modes) {
        loop {
            if let Ok(mut listener) = channels.listener().await {
                self.presence.relay(Relayed::Hello);
                while let Some((server, lines)) = listener.next().await {
                    let snapshot = catalog.snapshot();
                    for signal in lines.lines().flat_map(serde_json::from_str) {
                        self.hear(server, signal, &snapshot, modes);
                    }
                }
            }
            sleep(RETRY).await;
        }
    }

    /// Applies one signal from `server`.
    fn hear(&self, server: ServerId, signal: Signal, snapshot: &Snapshot, modes: &Modes) {
        let presence = &self.presence;
        match signal {
            Signal::Roster(players) => presence.set_remote_roster(server, players),
            Signal::Changed(player) => presence.set_remote_player(server, player),
            Signal::Left(id) => presence.remove_remote_player(server, id),
            Signal::Interests(interests) => presence.set_interests(server, interests),
            Signal::Board(id, board) => {
                if let Some(online) = presence.remote_player(server, id) {
                    online.show(|shown| board.view(shown, snapshot));
                }
            }
            Signal::Relayed(Relayed::Hello) => presence.update_outbox(|waiting| {
                waiting.owes_roster = true;
                waiting.owes_interests = true;
            }),
            Signal::Relayed(Relayed::Broadcast(notice, sender)) => {
                presence.receive_broadcast(notice, sender)
            }
            Signal::Relayed(Relayed::Tell(id, notice)) => {
                if let Some(online) = presence.local_player(id) {
                    online.mailbox.post(Arc::new(notice.into()));
                }
            }
            Signal::Relayed(Relayed::Dismiss(id, epoch, reason)) => {
                if let Some(online) =
                    presence.local_player(id).filter(|own| own.summary().epoch <= epoch)
                {
                    online.mailbox.dismiss(reason);
                }
            }
            Signal::Relayed(Relayed::DismissCookie(cookie)) => {
                drop(presence.dismiss_cookie_here(&cookie))
            }
            Signal::Relayed(Relayed::Reload) => self.reloads.notify_one(),
            Signal::Relayed(Relayed::Mode(signal)) => modes.hear(signal),
        }
    }

    async fn send(&self, channels: &Channels, modes: &Modes, about: &impl Fn() -> About) {
        let mut contact = Contact { last_beat: Instant::now(), is_lost: false, is_deaf: false };
        while let Err(cause) = self.send_until_lost(channels, modes, about, &mut contact).await {
            if !std::mem::replace(&mut contact.is_lost, true) {
                warn!(%cause, "the other servers cannot be reached; play goes on here");
            }
            if contact.last_beat.elapsed() > LIFE {
                lock(&self.servers).clear();
                self.presence.retain_servers(&[]);
            }
            if self.presence.closed().run_until_cancelled(sleep(RETRY)).await.is_none() {
                return;
            }
        }
    }

    async fn send_until_lost(
        &self,
        channels: &Channels,
        modes: &Modes,
        about: &impl Fn() -> About,
        contact: &mut Contact,
    ) -> Result<(), StoreError> {
        let sender = channels.sender().await?;
        // After an outage the others' heartbeats are as old as ours, so wait before declaring any dead.
        let judges_from =
            Instant::now() + if contact.is_lost { 2 * HEARTBEAT } else { Duration::ZERO };
        self.presence.update_outbox(|waiting| waiting.owes_roster = true);
        let mut next_beat = Instant::now();
        loop {
            if Instant::now() >= next_beat {
                let servers = sender.beat(about).await?;
                let is_deaf = channels.is_deaf();
                match (is_deaf, std::mem::replace(&mut contact.is_deaf, is_deaf)) {
                    (true, false) => error!("this server {DEAFNESS}"),
                    (false, true) => info!("this server hears notifications again"),
                    _ => {}
                }
                contact.last_beat = Instant::now();
                next_beat = contact.last_beat + HEARTBEAT;
                let alive: Vec<_> = servers.iter().map(|beat| beat.server).collect();
                *lock(&self.servers) = servers;
                if std::mem::take(&mut contact.is_lost) {
                    info!("the other servers can be reached again");
                }
                if contact.last_beat >= judges_from {
                    self.presence.retain_servers(&alive);
                    modes.note_live_servers(&alive);
                }
                self.presence.update_outbox(|waiting| {
                    waiting.changed.extend(waiting.moved.drain());
                    waiting.owes_interests = true;
                });
            }
            let is_last = self.presence.closed().is_cancelled();
            let mut signals = Signal::all_of(self.presence.take_outbox());
            signals.extend(is_last.then(|| Signal::Roster(Vec::new())));
            let lines: Vec<_> = signals.iter().flat_map(serde_json::to_string).collect();
            if !lines.is_empty() {
                sender.send(&lines.join("\n")).await?;
                sleep(PAUSE).await;
            }
            if is_last {
                return sender.leave().await;
            }
            tokio::select! {
                () = self.presence.outbox_changed() => {}
                () = sleep_until(next_beat) => {}
                () = self.presence.closed().cancelled() => {}
            }
        }
    }
}
