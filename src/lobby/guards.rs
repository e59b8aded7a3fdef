//! The groups in which someone is playing against the clock.

use std::net::IpAddr;

use super::Presence;
use crate::puzzle::Family;
use crate::solver::Group;
use crate::sync::lock;

/// Keeps solver help away from a group until it is dropped.
pub struct Guard {
    lobby: Presence,
    group: Group,
}

impl Presence {
    pub fn guard(&self, group: Group) -> Guard {
        *lock(&self.0.guards).entry(group).or_default() += 1;
        self.relay(|waiting| waiting.owes_interests = true);
        Guard { lobby: self.clone(), group }
    }

    /// Whether this position starts a race that someone at `address` could be cheating in.
    pub fn is_raced(&self, family: Family, address: IpAddr) -> bool {
        self.races().iter().any(|race| race.level.family == family && race.concerns(address))
    }

    /// Whether help in `group` could win a sprint, or a race for someone at `address`.
    pub fn is_guarded(&self, group: Group, address: IpAddr) -> bool {
        let is_sprinted = lock(&self.0.guards).get(&group).is_some_and(|&count| count > 0);
        let mut races = self.races().into_iter();
        let is_sprinted_elsewhere =
            lock(&self.0.roster).peers.values().any(|peer| peer.guarded.contains(&group));
        is_sprinted
            || is_sprinted_elsewhere
            || races.any(|race| race.level.known_group() == Some(group) && race.concerns(address))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // The deck has few groups, so their counts are left in place.
        lock(&self.lobby.0.guards).entry(self.group).and_modify(|count| *count -= 1);
    }
}
