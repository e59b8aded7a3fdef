//! The solver help a player has had, which outlasts a restart of the game.

use crate::clock::{DAY, Timestamp};
use crate::puzzle::Family;
use crate::store::Spoiler;

/// Hints on one layout that still let a fresh game be ranked.
pub const FREE_HINTS: u32 = 3;
/// A whole solution counts as this many hints.
pub const WHOLE_SOLUTION: u32 = FREE_HINTS + 1;
/// Past this many, only help on ranked layouts is noted, of which there is a bounded number.
const MAX_UNRANKED: usize = 256;

#[derive(Default)]
pub struct Spoilers(Vec<Spoiler>);

impl Spoilers {
    pub fn all(&self) -> Vec<Spoiler> {
        self.0.clone()
    }

    pub fn hints(&self, family: Family, now: Timestamp) -> u32 {
        self.0
            .iter()
            .find(|spoiler| spoiler.family == family && spoiler.expires > now)
            .map_or(0, |spoiler| spoiler.hints)
    }

    pub fn is_spoiled(&self, family: Family, now: Timestamp) -> bool {
        self.hints(family, now) > FREE_HINTS
    }

    pub fn note(&mut self, family: Family, hints: u32, is_ranked: bool, now: Timestamp) {
        self.0.retain(|spoiler| spoiler.expires > now);
        let has_room = is_ranked || self.0.len() < MAX_UNRANKED;
        match self.0.iter_mut().find(|own| own.family == family) {
            Some(own) => {
                own.hints = own.hints.saturating_add(hints);
                // Free hints lapse a day after the first, but the mark lasts a day from the last.
                if own.hints > FREE_HINTS {
                    own.expires = now + DAY;
                }
            }
            None => {
                self.0.extend(has_room.then_some(Spoiler { family, hints, expires: now + DAY }))
            }
        }
    }

    /// Takes in the help had under a name. A guest's hints add to those. If the session `was_named`,
    /// its hints may be the same ones, carried there and back, so only the larger count stands.
    pub fn absorb(&mut self, others: Vec<Spoiler>, was_named: bool, now: Timestamp) {
        self.0.retain(|spoiler| spoiler.expires > now);
        for other in others.into_iter().filter(|other| other.expires > now) {
            match self.0.iter_mut().find(|own| own.family == other.family) {
                Some(own) => {
                    own.hints = if was_named {
                        own.hints.max(other.hints)
                    } else {
                        own.hints.saturating_add(other.hints)
                    };
                    own.expires = own.expires.max(other.expires);
                }
                None => self.0.push(other),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_hint_a_day_spoils_nothing() {
        let family = crate::formats::classic().layout.family();
        let mut spoilers = Spoilers::default();
        for now in (0..9).map(|day| Timestamp(0) + DAY * day * 23 / 24) {
            spoilers.note(family, 1, true, now);
            assert!(!spoilers.is_spoiled(family, now));
        }
    }

    #[test]
    fn a_fourth_hint_spoils_a_layout_for_a_day() {
        let (family, now) = (crate::formats::classic().layout.family(), Timestamp(5000));
        let mut spoilers = Spoilers::default();
        for _ in 0..3 {
            spoilers.note(family, 1, true, now);
        }
        assert!(!spoilers.is_spoiled(family, now));
        spoilers.note(family, 1, true, now);
        assert!(spoilers.is_spoiled(family, now + DAY - Duration::from_millis(1)));
        assert_eq!(spoilers.hints(family, now + DAY), 0);
    }
}
