//! What is waiting to be sent to the other servers.
//!
//! A changed player or board is queued only by id, and the latest state is read when it is sent. So
//! nothing piles up while the database is unreachable.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use super::Presence;
use super::mail::{Dismissal, Notice};
use super::online::{OnlinePlayer, PlayerSummary};
use crate::model::{Epoch, PlayerId};
use crate::modes::ModeSignal;
use crate::render::GameView;
use crate::solver::Group;
use crate::sync::lock;

/// Beyond this many waiting, the oldest relayed items are dropped.
const MAX_RELAYED: usize = 4096;

/// Something that is passed on to the other servers just as it was queued.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relayed {
    /// The sender may have missed something, and asks each server for its roster.
    Hello,
    /// A notice for everyone but the player who caused it.
    Broadcast(Notice, Option<PlayerId>),
    Tell(PlayerId, Notice),
    /// Closes a player's connection, unless they have logged in again since this epoch.
    Dismiss(PlayerId, Epoch, Dismissal),
    /// Closes the connection that has the cookie with this hash, which has been revoked.
    DismissCookie(Box<str>),
    /// The admin wants the config folder read again.
    Reload,
    Mode(ModeSignal),
}

/// What one server wants from the others. It is sent with every heartbeat, and whenever it grows.
#[derive(Default, Serialize, Deserialize)]
pub struct Interests {
    /// The players whose boards the server's own players are watching.
    pub watched: Vec<PlayerId>,
    /// The groups that the server keeps solver help away from.
    pub guarded: Vec<Group>,
}

/// Everything that was waiting in the outbox.
#[derive(Default)]
pub struct Outgoing {
    /// Every player at this server, if the others need the whole roster again.
    pub roster: Option<Vec<PlayerSummary>>,
    pub changed: Vec<PlayerSummary>,
    pub left: Vec<PlayerId>,
    pub interests: Option<Interests>,
    pub boards: Vec<(PlayerId, GameView)>,
    pub relayed: VecDeque<Relayed>,
}

#[derive(Default)]
pub struct Outbox {
    waiting: Mutex<Waiting>,
    wake: Notify,
}

#[derive(Default)]
pub struct Waiting {
    relayed: VecDeque<Relayed>,
    /// The players who have come, gone, or taken a name.
    pub changed: HashSet<PlayerId>,
    /// The players who have only made a move, which can wait for a heartbeat.
    pub moved: HashSet<PlayerId>,
    pub boards: HashSet<PlayerId>,
    pub owes_roster: bool,
    pub owes_interests: bool,
    /// The players who have gone but whose games are not yet stored, each with the number of such sessions.
    leaving: HashMap<PlayerId, usize>,
    /// The players whom the other servers have been told about.
    listed: HashSet<PlayerId>,
}

/// Keeps a departed player listed at the other servers until it is dropped, so that a login there waits
/// for their game to be stored.
pub struct Farewell {
    presence: Presence,
    player: PlayerId,
}

impl Drop for Farewell {
    fn drop(&mut self) {
        self.presence.update_outbox(|waiting| {
            if let Some(others @ 1..) = waiting.leaving.remove(&self.player).map(|count| count - 1)
            {
                waiting.leaving.insert(self.player, others);
            }
            waiting.changed.insert(self.player);
        });
    }
}

impl Presence {
    /// Changes what is waiting and wakes the sender, if there can be other servers.
    pub fn update_outbox<T>(&self, add: impl FnOnce(&mut Waiting) -> T) {
        if let Some(outbox) = &self.0.outbox {
            add(&mut lock(&outbox.waiting));
            outbox.wake.notify_one();
        }
    }

    pub fn note_move(&self, player: PlayerId) {
        if let Some(outbox) = &self.0.outbox {
            lock(&outbox.waiting).moved.insert(player);
        }
    }

    pub fn farewell(&self, player: PlayerId) -> Farewell {
        self.update_outbox(|waiting| *waiting.leaving.entry(player).or_default() += 1);
        Farewell { presence: self.clone(), player }
    }

    /// Queues `item` for the other servers.
    pub fn relay(&self, item: Relayed) {
        self.update_outbox(|waiting| {
            if waiting.relayed.len() == MAX_RELAYED {
                waiting.relayed.pop_front();
            }
            waiting.relayed.push_back(item);
        });
    }

    /// Waits until something has been added to the outbox.
    pub async fn outbox_changed(&self) {
        match &self.0.outbox {
            Some(outbox) => outbox.wake.notified().await,
            None => std::future::pending().await,
        }
    }

    /// Empties the outbox.
    pub fn take_outbox(&self) -> Outgoing {
        let mut outgoing = Outgoing::default();
        let Some(outbox) = &self.0.outbox else { return outgoing };
        let mut waiting = lock(&outbox.waiting);
        outgoing.relayed = mem::take(&mut waiting.relayed);
        let (changed, boards) = (mem::take(&mut waiting.changed), mem::take(&mut waiting.boards));
        let owes_roster = mem::take(&mut waiting.owes_roster);
        let owes_interests = mem::take(&mut waiting.owes_interests);
        drop(waiting);

        if owes_roster {
            let roster: Vec<_> =
                self.local_players().iter().map(|online| online.report()).collect();
            lock(&outbox.waiting).listed =
                roster.iter().map(|summary| summary.account.id).collect();
            outgoing.roster = Some(roster);
        }
        for id in changed {
            let summary = self.local_player(id).as_deref().map(OnlinePlayer::report);
            let mut waiting = lock(&outbox.waiting);
            if let Some(summary) = summary {
                waiting.listed.insert(id);
                outgoing.changed.push(summary);
            } else if !waiting.leaving.contains_key(&id) && waiting.listed.remove(&id) {
                outgoing.left.push(id);
            }
        }
        outgoing.interests = owes_interests.then(|| self.interests());
        let board = |id| Some((id, self.local_player(id)?.public_board()?));
        outgoing.boards = boards.into_iter().filter_map(board).collect();
        outgoing
    }

    fn interests(&self) -> Interests {
        let mut watched = lock(&self.0.watched_elsewhere);
        watched.retain(|online| online.is_still_watched());
        let watched = watched.iter().map(|online| online.summary().account.id).collect();
        let guarded = lock(&self.0.guards)
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(&group, _)| group)
            .collect();
        Interests { watched, guarded }
    }
}
