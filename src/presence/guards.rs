//! The guarded groups: those in which someone, on any server, is playing against the clock.

use super::Presence;
use crate::solver::Group;
use crate::sync::lock;

/// Keeps solver help away from a group until it is dropped.
pub struct Guard {
    presence: Presence,
    group: Group,
}

impl Drop for Guard {
    fn drop(&mut self) {
        // The deck has few groups, so their counts are left in place.
        lock(&self.presence.0.guards).entry(self.group).and_modify(|count| *count -= 1);
    }
}

impl Presence {
    pub fn guard(&self, group: Group) -> Guard {
        *lock(&self.0.guards).entry(group).or_default() += 1;
        self.update_outbox(|waiting| waiting.owes_interests = true);
        Guard { presence: self.clone(), group }
    }

    /// Returns whether any server holds a [`Guard`] on `group`.
    pub fn has_guard(&self, group: Group) -> bool {
        let is_guarded_here = lock(&self.0.guards).get(&group).is_some_and(|&count| count > 0);
        is_guarded_here
            || lock(&self.0.roster).peers.values().any(|peer| peer.guarded.contains(&group))
    }
}
