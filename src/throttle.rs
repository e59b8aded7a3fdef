//! Rate limits, for one client and for each address.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::sync::lock;

/// One thing every `interval` in the long run, and `burst` at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub interval: Duration,
    pub burst: u32,
}

/// Tracks how far ahead of a [`Rate`] one client has spent.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimiter {
    /// When all that has been spent is paid off.
    clear_at: Option<Instant>,
}

impl RateLimiter {
    /// Spends `count`, and returns how long to wait to stay within `rate`.
    pub fn spend(&mut self, rate: Rate, count: u32, now: Instant) -> Duration {
        self.clear_at = Some(now + self.debt(now) + rate.interval * count);
        self.wait(rate, now)
    }

    /// Returns how long to wait until what has been spent is within `rate`.
    pub fn wait(self, rate: Rate, now: Instant) -> Duration {
        self.debt(now).saturating_sub(rate.interval * rate.burst)
    }

    pub fn debt(self, now: Instant) -> Duration {
        self.clear_at.map_or(Duration::ZERO, |clear_at| clear_at.saturating_duration_since(now))
    }

    /// Spends one if that needs no wait, and returns whether it did.
    pub fn try_spend(&mut self, rate: Rate, now: Instant) -> bool {
        let mut after = *self;
        let is_allowed = after.spend(rate, 1, now).is_zero();
        if is_allowed {
            *self = after;
        }
        is_allowed
    }
}

/// What counts as one address: an IPv4 address or an IPv6 /64, which one home is given whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Network(IpAddr);

impl From<IpAddr> for Network {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

/// A [`RateLimiter`] for each key, such as a player.
pub struct KeyedLimiter<K>(Mutex<Limiters<K>>);

/// A [`RateLimiter`] for each address.
pub type AddressLimiter = KeyedLimiter<Network>;

struct Limiters<K> {
    /// `None` allows everything.
    rate: Option<Rate>,
    by_key: HashMap<K, RateLimiter>,
}

impl<K> Default for KeyedLimiter<K> {
    fn default() -> Self {
        Self(Mutex::new(Limiters { rate: None, by_key: HashMap::new() }))
    }
}

impl<K: Eq + Hash> KeyedLimiter<K> {
    /// Sets the rate. If it differs, what every key has spent is forgotten.
    pub fn set_rate(&self, rate: Option<Rate>) {
        let mut limiters = lock(&self.0);
        if limiters.rate != rate {
            *limiters = Limiters { rate, by_key: HashMap::new() };
        }
    }

    /// Spends one if `key` is within its rate, and returns whether it did.
    pub fn allows(&self, key: impl Into<K>, now: Instant) -> bool {
        lock(&self.0).of(key.into(), now).is_none_or(|(rate, limiter)| limiter.try_spend(rate, now))
    }

    /// Spends `count`, even if that takes `key` over its rate.
    pub fn spend(&self, key: impl Into<K>, count: u32, now: Instant) {
        if let Some((rate, limiter)) = lock(&self.0).of(key.into(), now) {
            limiter.spend(rate, count, now);
        }
    }

    /// Returns whether `key` could spend one more.
    pub fn has_room(&self, key: impl Into<K>, now: Instant) -> bool {
        let Limiters { rate, by_key } = &*lock(&self.0);
        let mut limiter = by_key.get(&key.into()).copied().unwrap_or_default();
        rate.is_none_or(|rate| limiter.try_spend(rate, now))
    }
}

impl<K: Eq + Hash> Limiters<K> {
    fn of(&mut self, key: K, now: Instant) -> Option<(Rate, &mut RateLimiter)> {
        const MAX_KEYS: usize = 50_000;
        let (rate, limiters) = (self.rate?, &mut self.by_key);
        if limiters.len() >= MAX_KEYS {
            limiters.retain(|_, limiter| !limiter.debt(now).is_zero());
            // Forgetting every key is better than refusing newcomers when there are this many at once.
            if limiters.len() > MAX_KEYS / 2 {
                limiters.clear();
            }
        }
        Some((rate, limiters.entry(key).or_default()))
    }
}

/// A limit on each player, with a wider one on each address as the outer bound. So one player cannot use up what a
/// whole school shares, and one address cannot get round the limit with new players.
#[derive(Default)]
pub struct SharedLimiter {
    players: KeyedLimiter<i64>,
    addresses: AddressLimiter,
}

/// Who is charged by a [`SharedLimiter`].
#[derive(Clone, Copy)]
pub struct Payer {
    /// The player's id.
    pub player: i64,
    pub address: IpAddr,
}

/// Which side of a [`SharedLimiter`] has run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Player,
    Address,
}

impl SharedLimiter {
    pub fn set_rates(&self, player: Option<Rate>, address: Option<Rate>) {
        self.players.set_rate(player);
        self.addresses.set_rate(address);
    }

    /// Fails unless both the player and their address could spend one more.
    pub fn check(&self, payer: Payer, now: Instant) -> Result<(), Exhausted> {
        self.players.has_room(payer.player, now).then_some(()).ok_or(Exhausted::Player)?;
        self.addresses.has_room(payer.address, now).then_some(()).ok_or(Exhausted::Address)
    }

    /// Spends `count`, even if that goes over a rate.
    pub fn spend(&self, payer: Payer, count: u32, now: Instant) {
        self.players.spend(payer.player, count, now);
        self.addresses.spend(payer.address, count, now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: Rate = Rate { interval: Duration::from_millis(100), burst: 3 };

    #[test]
    fn excess_waits_its_turn() {
        let (mut meter, now) = (RateLimiter::default(), Instant::now());
        let waits = [3, 1, 2].map(|count| meter.spend(RATE, count, now).as_millis());
        assert_eq!(waits, [0, 100, 300]);
        assert_eq!(meter.spend(RATE, 3, now + RATE.interval * 6), Duration::ZERO);
    }

    #[test]
    fn one_ipv6_network_is_one_address() {
        let (throttle, now) = (AddressLimiter::default(), Instant::now());
        throttle.set_rate(Some(RATE));
        let allows = |address: &str| throttle.allows(address.parse::<IpAddr>().unwrap(), now);
        let addresses =
            ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8::4", "2001:db8:0:1::1"];
        assert_eq!(addresses.map(allows), [true, true, true, false, true]);
    }
}
