//! The players at other servers, as those tell of them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::signal::Signal;
use super::{Dismissal, Lobby, Notice, Occupant, Room, Visitor, WatchEnd};
use crate::catalog::Snapshot;
use crate::model::{PlayerId, ServerId};
use crate::solver::Group;
use crate::sync::lock;

/// What is known of one other server.
#[derive(Default)]
pub(super) struct Peer {
    pub occupants: HashMap<PlayerId, Arc<Occupant>>,
    /// The players whom its own are watching.
    watched: HashSet<PlayerId>,
    pub guarded: Vec<Group>,
    has_roster: bool,
}

impl Room {
    /// Shows a player who has no seat here at whichever server has them. For a moment two may.
    pub fn reseat(&mut self, id: PlayerId) {
        if self.seats.get(id).is_some_and(|seated| seated.home.is_none()) {
            return;
        }
        let claims = self.peers.values().filter_map(|peer| peer.occupants.get(&id));
        match claims.map(|claim| (claim.visitor(), claim)).max_by_key(|(visitor, _)| visitor.epoch)
        {
            Some((visitor, claim)) => self.seats.insert(&visitor.account, Arc::clone(claim)),
            None => self.seats.remove(id),
        };
    }

    fn seat_elsewhere(&mut self, server: ServerId, visitor: Visitor) {
        let id = visitor.account.id;
        if let Some(own) = self.seats.get(id).filter(|seated| seated.home.is_none())
            && own.visitor().epoch < visitor.epoch
        {
            own.mailbox.dismiss(Dismissal::TakenOver);
        }
        let occupants = &mut self.peers.entry(server).or_default().occupants;
        match occupants.get(&id) {
            Some(known) => known.relist(visitor),
            None => _ = occupants.insert(id, Occupant::elsewhere(server, visitor)),
        }
        self.reseat(id);
    }

    fn unseat_elsewhere(&mut self, server: ServerId, gone: Vec<PlayerId>, reason: WatchEnd) {
        for id in gone {
            if let Some(occupant) =
                self.peers.get_mut(&server).and_then(|peer| peer.occupants.remove(&id))
            {
                occupant.depart(reason);
                self.reseat(id);
            }
        }
    }

    fn ids_at(&self, server: ServerId) -> Vec<PlayerId> {
        self.peers
            .get(&server)
            .into_iter()
            .flat_map(|peer| peer.occupants.keys().copied())
            .collect()
    }

    pub fn is_watched_elsewhere(&self, id: PlayerId) -> bool {
        self.peers.values().any(|peer| peer.watched.contains(&id))
    }
}

impl Lobby {
    pub(super) fn hear(&self, server: ServerId, signal: Signal, snapshot: &Snapshot) {
        match signal {
            Signal::Hello => self.relay(|waiting| {
                waiting.owes_roster = true;
                waiting.owes_interests = true;
            }),
            Signal::Roster(visitors) => {
                let present: HashSet<_> =
                    visitors.iter().map(|visitor| visitor.account.id).collect();
                let mut gone = lock(&self.0.room).ids_at(server);
                gone.retain(|id| !present.contains(id));
                lock(&self.0.room).unseat_elsewhere(server, gone, WatchEnd::Left);
                // One at a time, so that nobody waits for the room throughout.
                for visitor in visitors {
                    lock(&self.0.room).seat_elsewhere(server, visitor);
                }
                lock(&self.0.room).peers.entry(server).or_default().has_roster = true;
            }
            Signal::Seated(visitor) => lock(&self.0.room).seat_elsewhere(server, visitor),
            Signal::Left(id) => {
                lock(&self.0.room).unseat_elsewhere(server, vec![id], WatchEnd::Left)
            }
            Signal::Interests { watched, guarded } => self.heed_interests(server, watched, guarded),
            Signal::Board(id, board) => {
                let occupant = lock(&self.0.room)
                    .peers
                    .get(&server)
                    .and_then(|peer| peer.occupants.get(&id).cloned());
                if let Some(occupant) = occupant {
                    occupant.show(board, snapshot);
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
                if let Some(occupant) = self.own_occupant(id) {
                    occupant.mailbox.post(Arc::new(notice.into()));
                }
            }
            Signal::Dismiss(id, epoch, reason) => {
                if let Some(occupant) =
                    self.own_occupant(id).filter(|own| own.visitor().epoch <= epoch)
                {
                    occupant.mailbox.dismiss(reason);
                }
            }
            Signal::Reload => self.0.reloads.notify_one(),
        }
    }

    /// Each board that is watched is sent afresh, in case the last was lost.
    fn heed_interests(&self, server: ServerId, watched: Vec<PlayerId>, guarded: Vec<Group>) {
        let mut room = lock(&self.0.room);
        let peer = room.peers.entry(server).or_default();
        peer.guarded = guarded;
        let before = std::mem::replace(&mut peer.watched, watched.iter().copied().collect());
        for &id in before.iter().chain(&watched) {
            if let Some(own) = room.seats.get(id).filter(|seated| seated.home.is_none()) {
                own.set_watched_elsewhere(room.is_watched_elsewhere(id));
            }
        }
        drop(room);
        if !watched.is_empty() {
            self.relay(|waiting| waiting.boards.extend(watched));
        }
    }

    pub(super) fn interests(&self) -> Signal {
        let mut watched = lock(&self.0.watched_elsewhere);
        watched.retain(|occupant| occupant.is_still_watched());
        let watched = watched.iter().map(|occupant| occupant.visitor().account.id).collect();
        let guarded = lock(&self.0.guards)
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(&group, _)| group)
            .collect();
        Signal::Interests { watched, guarded }
    }

    /// Forgets every server that is not `alive`, and asks for any roster that is missing.
    pub(super) fn keep_to(&self, alive: &[ServerId]) {
        let dead: Vec<_> = lock(&self.0.room)
            .peers
            .keys()
            .copied()
            .filter(|server| !alive.contains(server))
            .collect();
        for server in dead {
            self.heed_interests(server, Vec::new(), Vec::new());
            let mut room = lock(&self.0.room);
            let ids = room.ids_at(server);
            room.unseat_elsewhere(server, ids, WatchEnd::Unreachable);
            room.peers.remove(&server);
        }
        let has_roster = |server: &ServerId| {
            *server == self.0.store.server
                || lock(&self.0.room).peers.get(server).is_some_and(|peer| peer.has_roster)
        };
        if !alive.iter().all(has_roster) {
            self.signal(Signal::Hello);
        }
    }
}
