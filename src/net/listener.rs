//! Accepts connections.

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::OptionFuture;
use russh::server::Config;
use socket2::{Domain, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, debug, info_span, warn};

use super::admission::Admission;
use super::connection::{Connection, Transport};
use super::socket::Socket;
use super::{browser, link, ssh};
use crate::model::Lang;
use crate::session::Services;
use crate::view;

/// The kernel caps this at its own limit.
const BACKLOG: i32 = 4096;
/// Those turned away whose close is waited for. ssh shows the reason only if it can still write.
const LINGERERS: usize = 4;
const ACCEPT_BACKOFF: (Duration, Duration) = (Duration::from_millis(10), Duration::from_secs(1));

/// Listens on `address`. `[::]` takes IPv4 too, whatever the system's default.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = socket2::Socket::new(Domain::for_address(address), Type::STREAM, None)?;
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
pub async fn run(
    listener: TcpListener,
    ssh: Option<(TcpListener, Arc<Config>)>,
    services: Arc<Services>,
    shutdown: CancellationToken,
) {
    let admission = Admission::new(Arc::clone(&services), shutdown.clone());
    let (connections, patience) = (TaskTracker::new(), browser::patience());
    let lingerers = Arc::new(Semaphore::new(LINGERERS));
    loop {
        // Turning a crowd away is work too, and must not keep this thread from the players.
        tokio::task::yield_now().await;
        let by_ssh = ssh
            .as_ref()
            .map(|(listener, config)| async move { (accept(listener).await, Arc::clone(config)) });
        let ((stream, peer), config) = tokio::select! {
            () = shutdown.cancelled() => break,
            accepted = accept(&listener) => (accepted, None),
            Some((accepted, config)) = OptionFuture::from(by_ssh) => (accepted, Some(config)),
        };
        let span = info_span!("connection", %peer);
        match admission.admit(peer.ip()) {
            Ok(permit) => {
                services.metrics.accepted.inc();
                let (socket, peer) =
                    (Socket::new(stream, &services.limits.borrow()), permit.peer.clone());
                if let Some(config) = config {
                    let serve = ssh::serve(socket, config, peer, shutdown.clone());
                    connections.spawn(permit.run(Box::pin(serve)).instrument(span));
                } else {
                    let (address, patience) = (peer.address, Arc::clone(&patience));
                    let serve = async move {
                        let mut connection = Connection::open(socket, Transport::Tcp, peer);
                        Box::pin(connection.look_for_a_browser(address, patience)).await;
                        connection.serve().await;
                    };
                    connections.spawn(permit.run(Box::pin(serve)).instrument(span));
                }
            }
            Err(reason) => {
                services.metrics.turned_away.inc();
                debug!(parent: &span, ?reason, "turned away");
                let message = match config {
                    // ssh would show Chinese here as escapes.
                    Some(_) => ssh::refusal(
                        view::turned_away(reason, Lang::En).replace("\r\n", " ").trim(),
                    ),
                    None => view::turned_away(reason, services.lang).into_bytes(),
                };
                let _ = turn_away(stream, &message, &lingerers);
            }
        }
    }
    drop((listener, ssh));
    services.lobby.close().await;
    connections.close();
    connections.wait().await;
}

/// The next connection. A failure, such as running out of descriptors, is waited out.
pub(super) async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let (mut pause, longest) = ACCEPT_BACKOFF;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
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

/// Says why and closes. A new socket always has room for that.
fn turn_away(stream: TcpStream, message: &[u8], lingerers: &Arc<Semaphore>) -> io::Result<()> {
    let mut stream = stream.into_std()?;
    // Input left unread would turn the close into a reset, which can lose the message.
    let _ = stream.read(&mut [0; 1024]);
    stream.write_all(message)?;
    if let Ok(permit) = Arc::clone(lingerers).try_acquire_owned() {
        tokio::spawn(link::hang_up(TcpStream::from_std(stream)?).map(|_| drop(permit)));
    }
    Ok(())
}
