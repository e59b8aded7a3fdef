//! The rules of fair play: what may be helped, shown and ranked, and what help costs.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::daily::Daily;
use super::level::LevelKey;
use crate::clock::{DAY, Day, Timestamp};
use crate::puzzle::Family;

/// Hints on one layout that still let a fresh game be ranked.
const FREE_HINTS: u32 = 3;
/// Past this many, only help on ranked layouts is noted, of which there is a bounded number.
const MAX_UNRANKED: usize = 256;

/// The `[fair_play]` table of `server.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FairPlaySettings {
    fastest_move_ms: u16,
}

impl Default for FairPlaySettings {
    fn default() -> Self {
        Self { fastest_move_ms: 150 }
    }
}

impl FairPlaySettings {
    /// Whether no hand could have made `moves` in `time`.
    pub fn is_too_fast(&self, moves: u32, time: Duration) -> bool {
        time < Duration::from_millis(self.fastest_move_ms.into()) * moves
    }
}

/// Solver help that a player has had on one family of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HelpRecord {
    pub family: Family,
    pub hints: u32,
    pub expires: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Help {
    Hint,
    /// One that the player has had already.
    SameHint,
    WholeSolution,
}

/// What help has cost the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// The game is over, or was never going to be ranked.
    Nothing,
    /// This game is assisted, and so many more hints leave a restart clean.
    ThisGame { hints_left: u32 },
    /// Every game on the layout is assisted for a day.
    AllDay,
}

/// What the solver may say of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Full,
    /// Which moves were wasted, but no better ones, as this daily is still being played for.
    Verdicts(Daily),
    Nothing,
}

/// Why a win is not ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unranked {
    Assisted,
    Practice,
    /// It was an earlier day's daily, which anyone can now watch and replay.
    DailyOver,
    /// Too many wins or new players have come from this address.
    Throttled,
    /// Too many wins were waiting for the disk to take this one.
    QueueFull,
    /// The database would not take it.
    Rejected,
}

/// A game, as far as the rules need to know it.
#[derive(Clone, Copy, Debug)]
pub struct GameFacts {
    /// Where its result would go.
    pub level: Option<LevelKey>,
    pub family: Family,
    pub allows_hints: bool,
    /// Whether this very game has had help.
    pub is_assisted: bool,
    pub is_solved: bool,
}

/// One player's standing under the rules: the help they have had, which outlasts a restart.
#[derive(Clone, Debug, Default)]
pub struct FairPlay(Vec<HelpRecord>);

impl FairPlay {
    pub fn new(records: Vec<HelpRecord>) -> Self {
        Self(records)
    }

    pub fn records(&self) -> &[HelpRecord] {
        &self.0
    }

    /// What the solver may say of a game, whatever other boards it may lead to.
    pub fn access(facts: GameFacts, today: Day) -> Access {
        match facts.level {
            _ if facts.allows_hints => Access::Full,
            Some(LevelKey::Daily(daily)) if facts.is_solved && daily.day < today => Access::Full,
            Some(LevelKey::Daily(daily)) if facts.is_solved => Access::Verdicts(daily),
            _ => Access::Nothing,
        }
    }

    /// A finished game keeps the mark that it had when it was won.
    pub fn is_assisted(&self, facts: GameFacts, now: Timestamp) -> bool {
        facts.is_assisted || (!facts.is_solved && self.is_spoiled(facts.family, now))
    }

    /// Where a win at `now` is ranked.
    pub fn verdict(&self, facts: GameFacts, now: Timestamp) -> Result<LevelKey, Unranked> {
        match facts.level {
            None => Err(Unranked::Practice),
            Some(LevelKey::Daily(daily)) if daily.day < now.day() => Err(Unranked::DailyOver),
            Some(_) if self.is_assisted(facts, now) => Err(Unranked::Assisted),
            Some(level) => Ok(level),
        }
    }

    pub fn is_spoiled(&self, family: Family, now: Timestamp) -> bool {
        self.cost(family, now) == Cost::AllDay
    }

    /// Whether a game won at `at` came after the help that now spoils its layout.
    pub fn was_spoiled_before(&self, family: Family, at: Timestamp) -> bool {
        let is_earlier = |own: &HelpRecord| own.family == family && own.expires - DAY <= at;
        self.is_spoiled(family, at) && self.0.iter().any(is_earlier)
    }

    /// Whether any help with a layout has yet to lapse.
    pub fn has_had_help(&self, family: Family, now: Timestamp) -> bool {
        self.cost(family, now) != Cost::ThisGame { hints_left: FREE_HINTS }
    }

    /// What the help so far means for a ranked layout.
    pub fn cost(&self, family: Family, now: Timestamp) -> Cost {
        let record = self.0.iter().find(|own| own.family == family && own.expires > now);
        match FREE_HINTS.checked_sub(record.map_or(0, |record| record.hints)) {
            Some(hints_left) => Cost::ThisGame { hints_left },
            None => Cost::AllDay,
        }
    }

    pub fn note(&mut self, family: Family, help: Help, now: Timestamp) {
        let hints = match help {
            Help::Hint => 1,
            Help::SameHint => return,
            Help::WholeSolution => FREE_HINTS + 1,
        };
        self.0.retain(|record| record.expires > now);
        let Some(own) = self.0.iter_mut().find(|own| own.family == family) else {
            return self.0.push(HelpRecord { family, hints, expires: now + DAY });
        };
        own.hints = own.hints.saturating_add(hints);
        // Free hints lapse a day after the first, but the mark lasts a day from the last.
        if own.hints > FREE_HINTS {
            own.expires = own.expires.max(now + DAY);
        }
    }

    /// Notes help on a start that is not ranked today, while there is room.
    pub fn note_unranked(&mut self, family: Family, help: Help, now: Timestamp) {
        self.0.retain(|record| record.expires > now);
        if self.0.len() < MAX_UNRANKED || self.0.iter().any(|own| own.family == family) {
            self.note(family, help, now);
        }
    }

    /// Takes in help that was had apart from this, as a guest's was.
    pub fn add(&mut self, other: &Self, now: Timestamp) {
        self.absorb(other, u32::saturating_add, now);
    }

    /// Takes in what may be the same help, counted elsewhere.
    pub fn merge(&mut self, other: &Self, now: Timestamp) {
        self.absorb(other, u32::max, now);
    }

    fn absorb(&mut self, other: &Self, combine: fn(u32, u32) -> u32, now: Timestamp) {
        self.0.retain(|record| record.expires > now);
        for other in other.0.iter().filter(|other| other.expires > now) {
            match self.0.iter_mut().find(|own| own.family == other.family) {
                Some(own) => {
                    own.hints = combine(own.hints, other.hints);
                    own.expires = own.expires.max(other.expires);
                }
                None => self.0.push(*other),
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
        let mut fair_play = FairPlay::default();
        for now in (0..9).map(|day| Timestamp(0) + DAY * day * 23 / 24) {
            fair_play.note(family, Help::Hint, now);
            assert!(!fair_play.is_spoiled(family, now));
        }
    }

    #[test]
    fn a_fourth_hint_spoils_a_layout_for_a_day() {
        let (family, now) = (crate::formats::classic().layout.family(), Timestamp(5000));
        let mut fair_play = FairPlay::default();
        for _ in 0..3 {
            fair_play.note(family, Help::Hint, now);
        }
        assert_eq!(fair_play.cost(family, now), Cost::ThisGame { hints_left: 0 });
        fair_play.note(family, Help::Hint, now);
        assert!(fair_play.is_spoiled(family, now + DAY - Duration::from_millis(1)));
        assert_eq!(fair_play.cost(family, now + DAY), Cost::ThisGame { hints_left: 3 });
    }
}
