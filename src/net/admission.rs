//! Counts connections, in all and for each address, and decides who gets in.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use crate::lobby::Dismissal;
use crate::model::Penalty;
use crate::session::Services;
use crate::sync::lock;
use crate::throttle::Network;

#[derive(Clone, Default)]
pub struct Admission(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    all: usize,
    by_network: HashMap<Network, usize>,
}

/// One connection's share of the counts, released when dropped.
pub struct Permit {
    admission: Admission,
    pub address: IpAddr,
}

impl Admission {
    pub fn admit(&self, address: IpAddr, services: &Services) -> Result<Permit, Dismissal> {
        let is_reached = |count: usize, limit: usize| limit > 0 && count >= limit;
        let mut counts = lock(&self.0);
        let here = counts.by_network.get(&address.into()).copied().unwrap_or(0);
        if services.store.is_under(Penalty::Ban, None, address) {
            return Err(Dismissal::Banned);
        } else if is_reached(counts.all, services.limits.connections) {
            return Err(Dismissal::Full);
        } else if is_reached(here, services.limits.connections_per_ip)
            && !services.limits.trusts(address)
        {
            return Err(Dismissal::Crowded);
        }
        counts.all += 1;
        counts.by_network.insert(address.into(), here + 1);
        Ok(Permit { admission: self.clone(), address })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = lock(&self.admission.0);
        counts.all -= 1;
        if let Some(others @ 1..) =
            counts.by_network.remove(&self.address.into()).map(|here| here - 1)
        {
            counts.by_network.insert(self.address.into(), others);
        }
    }
}
