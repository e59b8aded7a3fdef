//! What waits to be told to the other servers.
//!
//! Of a seat or a board only the id waits, and it is told as it stands when its turn comes. So nothing
//! piles up while the database is away.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Mutex;

use tokio::sync::Notify;

use super::signal::Signal;
use super::{OnlinePlayer, Presence};
use crate::model::PlayerId;
use crate::sync::lock;

/// Beyond this many, the oldest are dropped.
const MAX_SIGNALS: usize = 4096;

#[derive(Default)]
pub(super) struct Outbox {
    waiting: Mutex<Waiting>,
    pub wake: Notify,
}

#[derive(Default)]
pub(super) struct Waiting {
    pub signals: VecDeque<Signal>,
    /// Who has come, gone, or taken a name.
    pub players: HashSet<PlayerId>,
    /// Who has only moved, which can wait for a heartbeat.
    pub moved: HashSet<PlayerId>,
    pub boards: HashSet<PlayerId>,
    pub owes_roster: bool,
    pub owes_interests: bool,
    /// Those who have gone, but whose games are not yet stored, with how many sessions that is.
    leaving: HashMap<PlayerId, usize>,
    /// Those of whom the other servers have been told.
    listed: HashSet<PlayerId>,
}

/// Until it is dropped, the other servers go on listing a player who has left. So a login at one of
/// them waits for their game.
pub struct Farewell {
    lobby: Presence,
    player: PlayerId,
}

impl Drop for Farewell {
    fn drop(&mut self) {
        self.lobby.relay(|waiting| {
            if let Some(others @ 1..) = waiting.leaving.remove(&self.player).map(|count| count - 1)
            {
                waiting.leaving.insert(self.player, others);
            }
            waiting.players.insert(self.player);
        });
    }
}

impl Presence {
    /// Adds to what waits, if there can be other servers.
    pub(super) fn relay<T>(&self, add: impl FnOnce(&mut Waiting) -> T) {
        if let Some(outbox) = &self.0.outbox {
            add(&mut lock(&outbox.waiting));
            outbox.wake.notify_one();
        }
    }

    pub(super) fn note_move(&self, player: PlayerId) {
        if let Some(outbox) = &self.0.outbox {
            lock(&outbox.waiting).moved.insert(player);
        }
    }

    pub(super) fn signal(&self, signal: Signal) {
        self.relay(|waiting| {
            if waiting.signals.len() == MAX_SIGNALS {
                waiting.signals.pop_front();
            }
            waiting.signals.push_back(signal);
        });
    }

    pub fn farewell(&self, player: PlayerId) -> Farewell {
        self.relay(|waiting| *waiting.leaving.entry(player).or_default() += 1);
        Farewell { lobby: self.clone(), player }
    }

    /// Empties the outbox.
    pub(super) fn take_signals(&self, outbox: &Outbox) -> Vec<Signal> {
        let mut waiting = lock(&outbox.waiting);
        let Waiting { signals, players, boards, owes_roster, owes_interests, .. } = &mut *waiting;
        let (queued, mut players, boards) =
            (std::mem::take(signals), std::mem::take(players), std::mem::take(boards));
        let (owes_roster, owes_interests) =
            (std::mem::take(owes_roster), std::mem::take(owes_interests));
        drop(waiting);

        let mut signals = Vec::new();
        if owes_roster {
            let roster: Vec<_> =
                self.local_players().iter().map(|online| online.report()).collect();
            lock(&outbox.waiting).listed =
                roster.iter().map(|summary| summary.account.id).collect();
            signals.push(Signal::Roster(roster));
        }
        for id in players.drain() {
            let summary = self.local_player(id).as_deref().map(OnlinePlayer::report);
            let mut waiting = lock(&outbox.waiting);
            if let Some(summary) = summary {
                waiting.listed.insert(id);
                signals.push(Signal::Seated(summary));
            } else if !waiting.leaving.contains_key(&id) && waiting.listed.remove(&id) {
                signals.push(Signal::Left(id));
            }
        }
        signals.extend(owes_interests.then(|| self.interests()));
        for id in boards {
            let board = self.local_player(id).and_then(|online| online.public_board());
            signals.extend(board.map(|game| Signal::Board(id, (&game).into())));
        }
        signals.extend(queued);
        signals
    }
}
