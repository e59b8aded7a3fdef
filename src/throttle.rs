//! Rate limits, for one client and for each address.

use std::collections::HashMap;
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

/// A [`RateLimiter`] for each address.
#[derive(Default)]
pub struct AddressLimiter(Mutex<Limiters>);

#[derive(Default)]
struct Limiters {
    /// `None` allows everything.
    rate: Option<Rate>,
    by_network: HashMap<Network, RateLimiter>,
}

impl AddressLimiter {
    /// Sets the rate. If it differs, what every address has spent is forgotten.
    pub fn set_rate(&self, rate: Option<Rate>) {
        let mut meters = lock(&self.0);
        if meters.rate != rate {
            *meters = Limiters { rate, by_network: HashMap::new() };
        }
    }

    /// Spends one if `address` is within its rate, and returns whether it did.
    pub fn allows(&self, address: IpAddr, now: Instant) -> bool {
        lock(&self.0).of(address, now).is_none_or(|(rate, meter)| meter.try_spend(rate, now))
    }

    /// Spends `count`, even if that takes `address` over its rate.
    pub fn spend(&self, address: IpAddr, count: u32, now: Instant) {
        if let Some((rate, meter)) = lock(&self.0).of(address, now) {
            meter.spend(rate, count, now);
        }
    }

    pub fn is_overdrawn(&self, address: IpAddr, now: Instant) -> bool {
        lock(&self.0).of(address, now).is_some_and(|(rate, meter)| !meter.wait(rate, now).is_zero())
    }
}

impl Limiters {
    fn of(&mut self, address: IpAddr, now: Instant) -> Option<(Rate, &mut RateLimiter)> {
        const MAX_ADDRESSES: usize = 50_000;
        let (rate, meters) = (self.rate?, &mut self.by_network);
        if meters.len() >= MAX_ADDRESSES {
            meters.retain(|_, meter| !meter.debt(now).is_zero());
            // Forgetting every address is better than refusing newcomers when there are this many at
            // once.
            if meters.len() > MAX_ADDRESSES / 2 {
                meters.clear();
            }
        }
        Some((rate, meters.entry(address.into()).or_default()))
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
        let allows = |address: &str| throttle.allows(address.parse().unwrap(), now);
        let addresses =
            ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8::4", "2001:db8:0:1::1"];
        assert_eq!(addresses.map(allows), [true, true, true, false, true]);
    }
}
