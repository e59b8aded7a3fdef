//! The players at other servers, as those tell of them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::signal::Signal;
use super::{Dismissal, Notice, OnlinePlayer, PlayerSummary, Presence, Roster, WatchEnd};
use crate::catalog::Snapshot;
use crate::model::{PlayerId, ServerId};
use crate::solver::Group;
use crate::sync::lock;

/// What is known of one other server.
#[derive(Default)]
pub(super) struct Peer {
    pub players: HashMap<PlayerId, Arc<OnlinePlayer>>,
    /// The players whom its own are watching.
    watched: HashSet<PlayerId>,
    pub guarded: Vec<Group>,
    has_roster: bool,
}

impl Roster {
    /// Shows a player who has no seat here at whichever server has them. For a moment two may.
    pub fn relist_remote(&mut self, id: PlayerId) {
        if self.players.get(id).is_some_and(|listed| listed.home.is_none()) {
            return;
        }
        let claims = self.peers.values().filter_map(|peer| peer.players.get(&id));
        match claims.map(|claim| (claim.summary(), claim)).max_by_key(|(summary, _)| summary.epoch)
        {
            Some((summary, claim)) => self.players.insert(&summary.account, Arc::clone(claim)),
            None => self.players.remove(id),
        };
    }

    fn add_remote(&mut self, server: ServerId, summary: PlayerSummary) {
        let id = summary.account.id;
        if let Some(own) = self.players.get(id).filter(|listed| listed.home.is_none())
            && own.summary().epoch < summary.epoch
        {
            own.mailbox.dismiss(Dismissal::TakenOver);
        }
        let players = &mut self.peers.entry(server).or_default().players;
        match players.get(&id) {
            Some(known) => known.relist(summary),
            None => _ = players.insert(id, OnlinePlayer::elsewhere(server, summary)),
        }
        self.relist_remote(id);
    }

    fn remove_remote(&mut self, server: ServerId, gone: Vec<PlayerId>, reason: WatchEnd) {
        for id in gone {
            if let Some(online) =
                self.peers.get_mut(&server).and_then(|peer| peer.players.remove(&id))
            {
                online.depart(reason);
                self.relist_remote(id);
            }
        }
    }

    fn ids_at(&self, server: ServerId) -> Vec<PlayerId> {
        self.peers.get(&server).into_iter().flat_map(|peer| peer.players.keys().copied()).collect()
    }

    pub fn is_watched_elsewhere(&self, id: PlayerId) -> bool {
        self.peers.values().any(|peer| peer.watched.contains(&id))
    }
}

impl Presence {
    pub(super) fn hear(&self, server: ServerId, signal: Signal, snapshot: &Snapshot) {
        match signal {
            Signal::Hello => self.relay(|waiting| {
                waiting.owes_roster = true;
                waiting.owes_interests = true;
            }),
            Signal::Roster(players) => {
                let present: HashSet<_> =
                    players.iter().map(|summary| summary.account.id).collect();
                let mut gone = lock(&self.0.roster).ids_at(server);
                gone.retain(|id| !present.contains(id));
                lock(&self.0.roster).remove_remote(server, gone, WatchEnd::Left);
                // One at a time, so that nobody waits for the room throughout.
                for summary in players {
                    lock(&self.0.roster).add_remote(server, summary);
                }
                lock(&self.0.roster).peers.entry(server).or_default().has_roster = true;
            }
            Signal::Seated(summary) => lock(&self.0.roster).add_remote(server, summary),
            Signal::Left(id) => {
                lock(&self.0.roster).remove_remote(server, vec![id], WatchEnd::Left)
            }
            Signal::Interests { watched, guarded } => self.heed_interests(server, watched, guarded),
            Signal::Board(id, board) => {
                let online = lock(&self.0.roster)
                    .peers
                    .get(&server)
                    .and_then(|peer| peer.players.get(&id).cloned());
                if let Some(online) = online {
                    online.show(board, snapshot);
                }
            }
            Signal::Count(race, count) => {
                if let Some(race) = lock(&self.0.races).iter().find(|known| known.id == race) {
                    race.change(|state| state.note(count));
                }
            }
            Signal::Broadcast(notice, sender) => {
                if let Notice::Chat { from, text } = &notice {
                    self.remember_chat(from, text);
                }
                self.broadcast_here(notice, sender);
            }
            Signal::Tell(id, notice) => {
                if let Some(online) = self.local_player(id) {
                    online.mailbox.post(Arc::new(notice.into()));
                }
            }
            Signal::Dismiss(id, epoch, reason) => {
                if let Some(online) =
                    self.local_player(id).filter(|own| own.summary().epoch <= epoch)
                {
                    online.mailbox.dismiss(reason);
                }
            }
            Signal::Reload => self.0.reloads.notify_one(),
        }
    }

    /// Each board that is watched is sent afresh, in case the last was lost.
    fn heed_interests(&self, server: ServerId, watched: Vec<PlayerId>, guarded: Vec<Group>) {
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
            self.relay(|waiting| waiting.boards.extend(watched));
        }
    }

    pub(super) fn interests(&self) -> Signal {
        let mut watched = lock(&self.0.watched_elsewhere);
        watched.retain(|online| online.is_still_watched());
        let watched = watched.iter().map(|online| online.summary().account.id).collect();
        let guarded = lock(&self.0.guards)
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(&group, _)| group)
            .collect();
        Signal::Interests { watched, guarded }
    }

    /// Forgets every server that is not `alive`, and asks for any roster that is missing.
    pub(super) fn keep_to(&self, alive: &[ServerId]) {
        let dead: Vec<_> = lock(&self.0.roster)
            .peers
            .keys()
            .copied()
            .filter(|server| !alive.contains(server))
            .collect();
        for server in dead {
            self.heed_interests(server, Vec::new(), Vec::new());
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
            self.signal(Signal::Hello);
        }
    }
}
