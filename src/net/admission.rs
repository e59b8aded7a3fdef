//! Counts connections, in all and for each address, and decides who gets in.

use std::collections::HashMap;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tokio_util::sync::CancellationToken;

use super::scheduler::{CpuQuota, CpuScheduler, Processor};
use crate::model::SanctionKind;
use crate::presence::Dismissal;
use crate::session::{Limit, Limits, Services};
use crate::sync::lock;
use crate::throttle::Network;

/// A browser opens up to six connections for a page, so they have a larger limit, apart from the players'.
const PAGES_FOR_A_PLAYER: usize = 6;

/// The last one in this many of the server's connections is kept from the addresses that have [`CROWD`] or more, so
/// that a school cannot fill a small server by itself.
const RESERVED_SHARE: usize = 10;
const CROWD: usize = 200;

/// What a connection is for. Each purpose is counted separately.
#[derive(Clone, Copy)]
pub enum Purpose {
    Play,
    Pages,
    /// A connection from a proxy that has not yet named its client.
    Forwarding,
}

pub struct Admission {
    services: Arc<Services>,
    processor: Arc<Processor>,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: usize,
    /// An entry outlasts its connections, or reconnecting would reset the CPU quota.
    by_network: HashMap<Network, Visits>,
    /// The size of `by_network` at which unused entries are next removed.
    sweep_at: usize,
}

struct Visits {
    /// The open connections for each [`Purpose`].
    connections: [usize; 3],
    cpu_quota: Arc<CpuQuota>,
}

/// An admitted client's address, and what its connection needs to run.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    pub scheduler: Arc<CpuScheduler>,
    pub services: Arc<Services>,
}

/// One connection's place in the counts, released when dropped.
pub struct Permit {
    admission: Arc<Admission>,
    purpose: Mutex<Purpose>,
    pub peer: Peer,
}

impl Admission {
    pub fn new(services: Arc<Services>, shutdown: CancellationToken) -> Arc<Self> {
        Arc::new(Self { services, processor: Processor::new(shutdown), counts: Mutex::default() })
    }

    pub fn admit(
        self: &Arc<Self>,
        address: IpAddr,
        purpose: Purpose,
    ) -> Result<Arc<Permit>, Dismissal> {
        if !matches!(purpose, Purpose::Forwarding) {
            self.check_ban(address)?;
        }
        let (limits, mut counts) = (self.services.limits.borrow(), lock(&self.counts));
        let own: usize = counts
            .by_network
            .get(&address.into())
            .map_or(0, |visits| visits.connections.iter().sum());
        let is_crowd =
            own >= CROWD && !limits.trusts(address) && !matches!(purpose, Purpose::Forwarding);
        let reserved = if is_crowd { limits.connections / RESERVED_SHARE } else { 0 };
        if is_reached(counts.all, limits.connections - reserved) {
            return Err(Dismissal::Full);
        }
        counts.sweep();
        let first = || Visits {
            connections: [0; 3],
            cpu_quota: CpuQuota::new(Arc::clone(&self.processor)),
        };
        let visits = counts.by_network.entry(address.into()).or_insert_with(first);
        visits.add(purpose, address, &limits)?;
        let (scheduler, services) =
            (CpuScheduler::new(Arc::clone(&visits.cpu_quota)), Arc::clone(&self.services));
        counts.all += 1;
        let peer = Peer { address, scheduler, services };
        Ok(Arc::new(Permit { admission: Arc::clone(self), purpose: purpose.into(), peer }))
    }

    /// Counts a client that is not let in, and tells the admin if a limit is the `reason`.
    pub fn note_refusal(&self, address: IpAddr, reason: Dismissal) {
        let Services { metrics, pressure, clock, .. } = &*self.services;
        metrics.turned_away.inc();
        let limit = match reason {
            Dismissal::Full => Limit::Connections,
            Dismissal::Crowded => Limit::ConnectionsPerAddress,
            _ => return,
        };
        pressure.note(limit, address, clock.now().steady);
    }

    pub fn check_ban(&self, address: IpAddr) -> Result<(), Dismissal> {
        let now = self.services.clock.now().wall;
        self.services
            .store
            .term(SanctionKind::Ban, None, address, now)
            .map(Dismissal::Banned)
            .map_or(Ok(()), Err)
    }
}

fn is_reached(count: usize, limit: usize) -> bool {
    limit > 0 && count >= limit
}

impl Visits {
    fn add(&mut self, purpose: Purpose, address: IpAddr, limits: &Limits) -> Result<(), Dismissal> {
        self.check_room(purpose, address, limits)?;
        self.connections[purpose as usize] += 1;
        Ok(())
    }

    fn check_room(
        &self,
        purpose: Purpose,
        address: IpAddr,
        limits: &Limits,
    ) -> Result<(), Dismissal> {
        let limit = match purpose {
            Purpose::Play => limits.connections_per_ip,
            Purpose::Forwarding => 0,
            Purpose::Pages => limits.connections_per_ip.saturating_mul(PAGES_FOR_A_PLAYER),
        };
        if is_reached(self.connections[purpose as usize], limit) && !limits.trusts(address) {
            return Err(Dismissal::Crowded);
        }

        Ok(())
    }
}

impl Counts {
    fn sweep(&mut self) {
        if self.by_network.len() >= self.sweep_at {
            let now = Instant::now();
            self.by_network.retain(|_, visits| {
                visits.connections != [0; 3] || !visits.cpu_quota.is_settled(now)
            });
            self.sweep_at = 2 * self.by_network.len() + 64;
        }
    }
}

impl Permit {
    /// Fails if the address is banned, which may have happened since it connected.
    pub fn check_ban(&self) -> Result<(), Dismissal> {
        self.admission.check_ban(self.peer.address)
    }

    /// Fails if the address has no room for another player.
    pub fn check_room_to_play(&self) -> Result<(), Dismissal> {
        let (limits, counts) = (self.peer.services.limits.borrow(), lock(&self.admission.counts));
        let visits = counts.by_network.get(&self.peer.address.into()).ok_or(Dismissal::Crowded)?;
        visits.check_room(Purpose::Play, self.peer.address, &limits)
    }

    /// Counts an HTTP connection as a player's from now on. Fails if the address has too many players.
    pub fn count_as_player(&self) -> Result<(), Dismissal> {
        let (limits, mut counts) =
            (self.peer.services.limits.borrow(), lock(&self.admission.counts));
        let visits =
            counts.by_network.get_mut(&self.peer.address.into()).ok_or(Dismissal::Crowded)?;
        let address = self.peer.address;
        visits
            .add(Purpose::Play, address, &limits)
            .inspect_err(|&reason| self.admission.note_refusal(address, reason))?;
        let before = std::mem::replace(&mut *lock(&self.purpose), Purpose::Play);
        visits.connections[before as usize] -= 1;
        Ok(())
    }

    /// Runs `connection` to its end under the CPU scheduler.
    pub async fn run(self: Arc<Self>, connection: Pin<Box<impl Future<Output = ()>>>) {
        let Peer { address, scheduler, services } = &self.peer;
        let (mut limits, mut rate) = (services.limits.subscribe(), None);
        limits.mark_changed();
        let rate = move || {
            if limits.has_changed().unwrap_or(false) {
                let limits = limits.borrow_and_update();
                rate = limits.processor().filter(|_| !limits.trusts(*address));
            }
            rate
        };
        let note_delay =
            || services.pressure.note(Limit::Processor, *address, services.clock.now().steady);
        scheduler.run(connection, rate, note_delay).await;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = lock(&self.admission.counts);
        counts.all -= 1;
        if let Some(visits) = counts.by_network.get_mut(&self.peer.address.into()) {
            visits.connections[*lock(&self.purpose) as usize] -= 1;
        }
    }
}
