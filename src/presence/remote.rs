//! Applies what the other servers report about their players.

use std::collections::HashSet;
use std::sync::Arc;

use super::Presence;
use super::mail::{Notice, WatchEnd};
use super::online::{OnlinePlayer, PlayerSummary};
use super::outbox::{Interests, Relayed};
use crate::model::{PlayerId, ServerId};
use crate::sync::lock;

impl Presence {
    /// Replaces all that is known of who is at `server`.
    pub fn set_remote_roster(&self, server: ServerId, players: Vec<PlayerSummary>) {
        let present: HashSet<_> = players.iter().map(|summary| summary.account.id).collect();
        let mut gone = lock(&self.0.roster).ids_at(server);
        gone.retain(|id| !present.contains(id));
        lock(&self.0.roster).remove_remote(server, gone, WatchEnd::Left);
        // Lock the roster for one player at a time, so that nobody waits for the whole list.
        for summary in players {
            lock(&self.0.roster).add_remote(server, summary);
        }
        lock(&self.0.roster).peers.entry(server).or_default().has_roster = true;
    }

    /// Adds a player at `server`, or brings what is known of them up to date.
    pub fn set_remote_player(&self, server: ServerId, player: PlayerSummary) {
        lock(&self.0.roster).add_remote(server, player);
    }

    pub fn remove_remote_player(&self, server: ServerId, id: PlayerId) {
        lock(&self.0.roster).remove_remote(server, vec![id], WatchEnd::Left);
    }

    /// Returns the player `id` at `server`, if that server has reported them.
    pub fn remote_player(&self, server: ServerId, id: PlayerId) -> Option<Arc<OnlinePlayer>> {
        lock(&self.0.roster).peers.get(&server)?.players.get(&id).cloned()
    }

    /// Passes on another server's notice to everyone here but its `sender`.
    pub fn receive_broadcast(&self, notice: Notice, sender: Option<PlayerId>) {
        if let Notice::Chat(line) = &notice {
            self.remember_chat(line.clone());
        }
        self.broadcast_here(notice, sender);
    }

    /// Records what `server` wants. Each board that it watches is sent again, in case the last was lost.
    pub fn set_interests(&self, server: ServerId, Interests { watched, guarded }: Interests) {
        let mut roster = lock(&self.0.roster);
        let peer = roster.peers.entry(server).or_default();
        peer.guarded = guarded;
        let before = std::mem::replace(&mut peer.watched, watched.iter().copied().collect());
        for &id in before.iter().chain(&watched) {
            if let Some(own) = roster.players.get(id).filter(|listed| listed.home.is_none()) {
                own.set_watched_elsewhere(roster.is_watched_elsewhere(id));
            }
        }
        drop(roster);
        if !watched.is_empty() {
            self.update_outbox(|waiting| waiting.boards.extend(watched));
        }
    }

    /// Forgets every server that is not `alive`, and asks for any roster that is missing.
    pub fn retain_servers(&self, alive: &[ServerId]) {
        let dead: Vec<_> = lock(&self.0.roster)
            .peers
            .keys()
            .copied()
            .filter(|server| !alive.contains(server))
            .collect();
        for server in dead {
            self.set_interests(server, Interests::default());
            let mut roster = lock(&self.0.roster);
            let ids = roster.ids_at(server);
            roster.remove_remote(server, ids, WatchEnd::Unreachable);
            roster.peers.remove(&server);
        }
        let has_roster = |server: &ServerId| {
            *server == self.0.store.server
                || lock(&self.0.roster).peers.get(server).is_some_and(|peer| peer.has_roster)
        };
        if !alive.iter().all(has_roster) {
            self.relay(Relayed::Hello);
        }
    }
}
