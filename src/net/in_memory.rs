//! Connections that have no socket, for the test harness.

use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::io::{DuplexStream, duplex};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::admission::Peer;
use super::connection::{Connection, Transport};
use super::listener;
use super::scheduler::{CpuQuota, CpuScheduler, Processor};
use crate::session::Services;

/// More than any test leaves unread.
const BUFFER: usize = 1 << 20;

/// Stands in for the listener. Every connection comes from the loopback address.
pub struct InMemory {
    services: Arc<Services>,
    cpu_quota: Arc<CpuQuota>,
    connections: TaskTracker,
}

impl InMemory {
    pub fn new(services: Arc<Services>) -> Self {
        let cpu_quota = CpuQuota::new(Processor::new(CancellationToken::new()));
        Self { services, cpu_quota, connections: TaskTracker::new() }
    }

    /// Starts a session as for `nc`, and returns the client's end of its stream.
    pub fn connect(&self) -> DuplexStream {
        let (client, server) = duplex(BUFFER);
        let peer = Peer {
            address: Ipv4Addr::LOCALHOST.into(),
            scheduler: CpuScheduler::new(Arc::clone(&self.cpu_quota)),
            services: Arc::clone(&self.services),
        };
        self.connections.spawn(Connection::open(server, Transport::Tcp, peer).serve());
        client
    }

    pub async fn close(&self) {
        listener::close_all(&self.services, &self.connections).await;
    }
}
