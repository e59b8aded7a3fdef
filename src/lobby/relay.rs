//! Carries the lobby's signals to and from the other servers, and keeps this one's heartbeat.
//!
//! Nothing is lost while both connections hold. So a server asks for every roster when it has begun to
//! listen, and gives its own when it has begun to send.

use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until};
use tracing::{info, warn};

use super::Presence;
use super::outbox::Outbox;
use super::signal::Signal;
use crate::catalog::Catalog;
use crate::store::StoreError;
use crate::store::cluster::{About, Cluster, HEARTBEAT, Heartbeat, LIFE};
use crate::sync::lock;

/// Between batches. A notifying commit takes a lock that every server needs.
const PAUSE: Duration = Duration::from_millis(25);
const RETRY: Duration = Duration::from_millis(500);

/// How this server's own heartbeats have gone.
struct Contact {
    last_beat: Instant,
    is_lost: bool,
}

impl Presence {
    /// Runs until the lobby has closed, and the other servers have been told so.
    pub async fn run_relay(self, cluster: Cluster, catalog: Catalog, about: impl Fn() -> About) {
        let Some(outbox) = &self.0.outbox else { return };
        tokio::select! {
            () = self.listen(&cluster, &catalog) => {}
            () = self.send(&cluster, outbox, &about) => {}
        }
    }

    /// Those that were alive at the last heartbeat, this one too.
    pub fn servers(&self) -> Vec<Heartbeat> {
        lock(&self.0.servers).clone()
    }

    /// Has every other server read its config folder again.
    pub fn ask_for_reloads(&self) {
        self.signal(Signal::Reload);
    }

    pub async fn asked_to_reload(&self) {
        self.0.reloads.notified().await;
    }

    async fn listen(&self, cluster: &Cluster, catalog: &Catalog) {
        loop {
            if let Ok(mut listener) = cluster.listener().await {
                self.signal(Signal::Hello);
                while let Some((server, lines)) = listener.next().await {
                    let snapshot = catalog.snapshot();
                    for signal in lines.lines().flat_map(serde_json::from_str) {
                        self.hear(server, signal, &snapshot);
                    }
                }
            }
            sleep(RETRY).await;
        }
    }

    async fn send(&self, cluster: &Cluster, outbox: &Outbox, about: &impl Fn() -> About) {
        let mut contact = Contact { last_beat: Instant::now(), is_lost: false };
        while let Err(cause) = self.send_until_lost(cluster, outbox, about, &mut contact).await {
            if !std::mem::replace(&mut contact.is_lost, true) {
                warn!(%cause, "the other servers cannot be reached; play goes on here");
            }
            if contact.last_beat.elapsed() > LIFE {
                lock(&self.0.servers).clear();
                self.keep_to(&[]);
            }
            if self.0.closed.run_until_cancelled(sleep(RETRY)).await.is_none() {
                return;
            }
        }
    }

    async fn send_until_lost(
        &self,
        cluster: &Cluster,
        outbox: &Outbox,
        about: &impl Fn() -> About,
        contact: &mut Contact,
    ) -> Result<(), StoreError> {
        let mut sender = cluster.sender().await?;
        // After an outage, the others' heartbeats are as old as ours.
        let judges_from =
            Instant::now() + if contact.is_lost { 2 * HEARTBEAT } else { Duration::ZERO };
        self.relay(|waiting| waiting.owes_roster = true);
        let mut next_beat = Instant::now();
        loop {
            if Instant::now() >= next_beat {
                let servers = sender.beat(&about()).await?;
                contact.last_beat = Instant::now();
                next_beat = contact.last_beat + HEARTBEAT;
                let alive: Vec<_> = servers.iter().map(|beat| beat.server).collect();
                *lock(&self.0.servers) = servers;
                if std::mem::take(&mut contact.is_lost) {
                    info!("the other servers can be reached again");
                }
                if contact.last_beat >= judges_from {
                    self.keep_to(&alive);
                    self.call_the_roll(&alive);
                }
                self.relay(|waiting| {
                    waiting.players.extend(waiting.moved.drain());
                    waiting.owes_interests = true;
                });
            }
            let is_last = self.0.closed.is_cancelled();
            let mut signals = self.take_signals(outbox);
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
                () = outbox.wake.notified() => {}
                () = sleep_until(next_beat) => {}
                () = self.0.closed.cancelled() => {}
            }
        }
    }
}
