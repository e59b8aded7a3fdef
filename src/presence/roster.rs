//! Everyone who is online: the players at this server, and those that other servers have reported.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::directory::Directory;
use super::mail::{Dismissal, WatchEnd};
use super::online::{OnlinePlayer, PlayerSummary};
use crate::model::{PlayerId, ServerId};
use crate::solver::Group;

#[derive(Default)]
pub struct Roster {
    pub players: Directory,
    /// The connections by cookie, for the browsers that the database did not know when they connected.
    pub by_cookie: HashMap<Arc<str>, Arc<OnlinePlayer>>,
    pub peers: HashMap<ServerId, Peer>,
    pub is_closed: bool,
}

/// What is known of one other server.
#[derive(Default)]
pub struct Peer {
    pub players: HashMap<PlayerId, Arc<OnlinePlayer>>,
    /// The players whom that server's players are watching.
    pub watched: HashSet<PlayerId>,
    pub guarded: Vec<Group>,
    pub has_roster: bool,
}

impl Roster {
    /// Lists a player who is not connected here under the server that has them, or unlists them if none
    /// does. If two servers briefly claim them, the later login wins.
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

    pub fn add_remote(&mut self, server: ServerId, summary: PlayerSummary) {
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

    pub fn remove_remote(&mut self, server: ServerId, gone: Vec<PlayerId>, reason: WatchEnd) {
        for id in gone {
            if let Some(online) =
                self.peers.get_mut(&server).and_then(|peer| peer.players.remove(&id))
            {
                online.depart(reason);
                self.relist_remote(id);
            }
        }
    }

    pub fn ids_at(&self, server: ServerId) -> Vec<PlayerId> {
        self.peers.get(&server).into_iter().flat_map(|peer| peer.players.keys().copied()).collect()
    }

    pub fn is_watched_elsewhere(&self, id: PlayerId) -> bool {
        self.peers.values().any(|peer| peer.watched.contains(&id))
    }
}
