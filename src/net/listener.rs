//! Accepts connections.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, debug, info_span, warn};

use super::connection;
use crate::session::Services;

/// The kernel caps this at its own limit.
const BACKLOG: i32 = 4096;
/// Sooner than home routers forget a quiet connection. A telnet NOP would show as junk in nc.
const KEEPALIVE: Duration = Duration::from_secs(120);
const ACCEPT_BACKOFF: (Duration, Duration) = (Duration::from_millis(10), Duration::from_secs(1));

/// Listens on `address`. `[::]` takes IPv4 too, whatever the system's default.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket: Socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// Serves players until `shutdown`, then waits for their connections to close.
pub async fn run(listener: TcpListener, services: Arc<Services>, shutdown: CancellationToken) {
    let connections: TaskTracker = TaskTracker::new();
    while let Some((stream, peer)) = shutdown.run_until_cancelled(accept(&listener)).await {
        let served = connection::serve(stream, Arc::clone(&services));
        let logged = futures::FutureExt::map(served, |ended| {
            debug!(error = ended.err().map(|error| error.to_string()), "closed")
        });
        connections.spawn(logged.instrument(info_span!("connection", %peer)));
    }
    drop(listener);
    services.lobby.close();
    connections.close();
    connections.wait().await;
}

/// The next connection. A failure, such as running out of descriptors, is waited out.
async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let (mut pause, longest) = ACCEPT_BACKOFF;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                // A socket that refuses these is already dead, as its first read will show.
                let _ = stream.set_nodelay(true);
                let _ = SockRef::from(&stream)
                    .set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE));
                return (stream, SocketAddr::new(peer.ip().to_canonical(), peer.port()));
            }
            Err(cause) => {
                warn!(%cause, "cannot accept a connection; trying again in {pause:?}");
                tokio::time::sleep(pause).await;
                pause = (pause * 2).min(longest);
            }
        }
    }
}
