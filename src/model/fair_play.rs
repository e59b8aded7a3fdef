//! The rules of fair play: what may be helped, shown and ranked, and what help costs.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::daily::Daily;
use super::game::MoveTimes;
use super::level::LevelKey;
use crate::clock::{DAY, Now, Timestamp};
use crate::puzzle::Family;
use crate::throttle::Exhausted;

/// How many hints a player may take on one layout and still have a fresh game on it ranked.
const FREE_HINTS: u32 = 3;
/// Once a player has this many help records, new ones are added only for ranked layouts, whose number is
/// bounded.
const MAX_UNRANKED: usize = 256;

/// How many moves in a row are held against a hand's pace. Fewer may well arrive together, as one typed line or
/// after a hitch in the network.
const RUN: usize = 10;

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
    /// Returns whether `moves` in `time` is faster than a person could play.
    pub fn is_too_fast(&self, moves: u32, time: Duration) -> bool {
        time < Duration::from_millis(self.fastest_move_ms.into()) * moves
    }

    /// Returns whether a hand could have made every run of ten of the moves that arrived at `times`, or all of them
    /// if there are fewer.
    pub fn is_timed(&self, times: &MoveTimes) -> bool {
        let (times, run) = (times.as_millis(), times.as_millis().len().clamp(1, RUN));
        let span =
            |run: &[u32]| Duration::from_millis(run[run.len() - 1].saturating_sub(run[0]).into());
        times.first() < times.last()
            && times.windows(run).all(|moves| !self.is_too_fast(run as u32 - 1, span(moves)))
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
    /// A hint that the player has had already.
    SameHint,
    WholeSolution,
}

/// What help has cost the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// The help cost nothing, because the game is over or was never going to be ranked.
    Nothing,
    /// This game is assisted. A restart is still ranked after up to `hints_left` more hints.
    ThisGame { hints_left: u32 },
    /// Every game on the layout is assisted for a day.
    AllDay,
}

/// What help would cost, told before it is given.
#[derive(Clone, Copy, Debug)]
pub struct Quote {
    pub cost: Cost,
    /// Whether the help would take away a ranking that the player still has.
    pub is_loss: bool,
}

/// How much the solver may reveal about a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Full,
    /// The solver may say which moves were wasted but not show better ones, as this daily is still open.
    Verdicts(Daily),
    Nothing,
}

/// Why a win is not ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unranked {
    Assisted,
    Practice,
    /// The win was on an earlier day's daily, which anyone can now watch and replay.
    DailyOver,
    /// Too many wins or new players have come from this address.
    RateLimited(Exhausted),
    /// The write queue had no room for the win.
    QueueFull,
    /// The database refused the write.
    Rejected,
}

/// The facts about a game that the rules of fair play depend on.
#[derive(Clone, Copy, Debug)]
pub struct GameFacts {
    /// The level that a win would be ranked on, or `None` for practice.
    pub level: Option<LevelKey>,
    /// The daily that the game is on, whether it is ranked or practice.
    pub daily: Option<Daily>,
    pub family: Family,
    pub allows_hints: bool,
    /// Whether this very game has had help.
    pub is_assisted: bool,
    pub is_solved: bool,
}

/// One player's help records. They outlast a restart of the game.
#[derive(Clone, Debug, Default)]
pub struct FairPlay(Vec<HelpRecord>);

impl FairPlay {
    pub fn new(records: Vec<HelpRecord>) -> Self {
        Self(records)
    }

    pub fn records(&self) -> &[HelpRecord] {
        &self.0
    }

    /// Returns how much the solver may reveal about a game, ignoring any other boards that it may lead to.
    pub fn access(facts: GameFacts, now: Now) -> Access {
        match facts.daily.map(|daily| (daily, daily.is_open(now))) {
            Some((daily, true)) if facts.is_solved => Access::Verdicts(daily),
            Some((_, true)) => Access::Nothing,
            Some((_, false)) => Access::Full,
            None if facts.allows_hints => Access::Full,
            None => Access::Nothing,
        }
    }

    /// Returns whether a game counts as assisted. A penalty does not affect a game that is already won.
    pub fn is_assisted(&self, facts: GameFacts, now: Timestamp) -> bool {
        facts.is_assisted || (!facts.is_solved && self.has_penalty(facts.family, now))
    }

    /// Returns the level on which a win at `now` is ranked, or the reason why it is not.
    pub fn verdict(&self, facts: GameFacts, now: Now) -> Result<LevelKey, Unranked> {
        match facts.level {
            None => Err(Unranked::Practice),
            Some(LevelKey::Daily(daily)) if !daily.is_open(now) => Err(Unranked::DailyOver),
            Some(_) if self.is_assisted(facts, now.wall) => Err(Unranked::Assisted),
            Some(level) => Ok(level),
        }
    }

    /// Returns whether the player has a penalty on `family`, which makes every game on it assisted.
    pub fn has_penalty(&self, family: Family, now: Timestamp) -> bool {
        self.cost(family, now) == Cost::AllDay
    }

    /// Returns whether the penalty on `family` had already begun when a game was won at `at`.
    pub fn had_penalty_at(&self, family: Family, at: Timestamp) -> bool {
        let is_earlier = |own: &HelpRecord| own.family == family && own.expires - DAY <= at;
        self.has_penalty(family, at) && self.0.iter().any(is_earlier)
    }

    /// Returns whether the player has an unexpired help record for `family`.
    pub fn has_had_help(&self, family: Family, now: Timestamp) -> bool {
        self.cost(family, now) != Cost::ThisGame { hints_left: FREE_HINTS }
    }

    /// Returns what the help so far costs the player on a ranked layout of `family`.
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
        // Free hints lapse a day after the first one, but a penalty lasts a day from the latest.
        if own.hints > FREE_HINTS {
            own.expires = own.expires.max(now + DAY);
        }
    }

    /// Records help on a start that is not ranked today, unless there are too many records already.
    pub fn note_unranked(&mut self, family: Family, help: Help, now: Timestamp) {
        self.0.retain(|record| record.expires > now);
        if self.0.len() < MAX_UNRANKED || self.0.iter().any(|own| own.family == family) {
            self.note(family, help, now);
        }
    }

    /// Adds help that was counted separately, such as a guest's. The hints are summed.
    pub fn add(&mut self, other: &Self, now: Timestamp) {
        self.absorb(other, u32::saturating_add, now);
    }

    /// Merges another copy of what may be the same help. The larger count of hints stands.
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
    fn a_game_is_timed_unless_ten_moves_came_faster_than_a_hand() {
        let is_timed = |text, moves| {
            FairPlaySettings::default().is_timed(&MoveTimes::parse(text, moves).unwrap())
        };
        assert!(is_timed("0+8,1350+8,1350", 19) && is_timed("0,150,150", 3));
        for (text, moves) in
            [("0+8,1349", 10), ("0,9000+9,9000", 12), ("0+4", 5), ("0,299+1", 3), ("0", 1), ("", 0)]
        {
            assert!(!is_timed(text, moves), "{text}");
        }
    }

    #[test]
    fn a_hint_a_day_brings_no_penalty() {
        let family = crate::formats::classic().layout.family();
        let mut fair_play = FairPlay::default();
        for now in (0..9).map(|day| Timestamp(0) + DAY * day * 23 / 24) {
            fair_play.note(family, Help::Hint, now);
            assert!(!fair_play.has_penalty(family, now));
        }
    }

    #[test]
    fn a_fourth_hint_brings_a_penalty_for_a_day() {
        let (family, now) = (crate::formats::classic().layout.family(), Timestamp(5000));
        let mut fair_play = FairPlay::default();
        for _ in 0..3 {
            fair_play.note(family, Help::Hint, now);
        }
        assert_eq!(fair_play.cost(family, now), Cost::ThisGame { hints_left: 0 });
        fair_play.note(family, Help::Hint, now);
        assert!(fair_play.has_penalty(family, now + DAY - Duration::from_millis(1)));
        assert_eq!(fair_play.cost(family, now + DAY), Cost::ThisGame { hints_left: 3 });
    }
}
