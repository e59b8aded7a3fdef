//! Accepts connections.

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use russh::server::Config;
use socket2::{Domain, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, debug, info_span, warn};

use super::admission::{Admission, Purpose};
use super::connection::{Connection, Transport};
use super::socket::Socket;
use super::web::{self, Route, Site};
use super::{client_io, output, proxy_protocol, ssh, stray_http};
use crate::log::OnceForEach;
use crate::model::{Lang, Range};
use crate::presence::Dismissal;
use crate::session::Services;
use crate::throttle::AddressLimiter;

/// The listen backlog. The kernel caps it at its own limit.
const BACKLOG: i32 = 4096;
/// The most refused connections that may be closing gracefully at once. ssh shows the reason only if it
/// can still write.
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

/// What is spoken on a listener.
#[derive(Clone)]
pub enum Port {
    Game,
    Ssh(Arc<Config>),
    Web(Arc<Site>),
}

/// The addresses that are believed about their clients.
pub struct Proxies {
    /// The proxies that must begin each connection to the game and SSH ports with a PROXY header.
    pub tcp: Vec<Range>,
    /// The proxies whose `X-Forwarded-For` and `X-Forwarded-Proto` count on the web port.
    pub http: Vec<Range>,
}

/// Lets connections in, or turns them away.
struct Reception {
    services: Arc<Services>,
    admission: Arc<Admission>,
    proxies: Proxies,
    /// Warns of a listed proxy that sends no header.
    headerless: OnceForEach,
    connections: TaskTracker,
    wait_limiter: Arc<AddressLimiter>,
    lingerers: Arc<Semaphore>,
    shutdown: CancellationToken,
}

/// Serves players until `shutdown`, then waits for their connections to close.
pub async fn run(
    ports: Vec<(TcpListener, Port)>,
    proxies: Proxies,
    services: Arc<Services>,
    shutdown: CancellationToken,
) {
    let reception = Arc::new(Reception {
        admission: Admission::new(Arc::clone(&services), shutdown.clone()),
        connections: TaskTracker::new(),
        wait_limiter: stray_http::wait_limiter(),
        lingerers: Arc::new(Semaphore::new(LINGERERS)),
        services,
        proxies,
        headerless: OnceForEach::default(),
        shutdown,
    });
    let listening = ports.into_iter().map(|(listener, port)| reception.listen(listener, port));
    reception.shutdown.run_until_cancelled(join_all(listening)).await;
    close_all(&reception.services, &reception.connections).await;
}

/// Dismisses every player, and waits until their sessions and the modes have stored what they hold.
pub(super) async fn close_all(services: &Services, connections: &TaskTracker) {
    services.presence.dismiss_all().await;
    connections.close();
    connections.wait().await;
    services.presence.closed().cancel();
    services.modes.close().await;
}

impl Reception {
    async fn listen(self: &Arc<Self>, listener: TcpListener, port: Port) {
        loop {
            // Turning a crowd away is work too, and must not keep this thread from the players.
            tokio::task::yield_now().await;
            let ((stream, peer), port) = (accept(&listener).await, port.clone());
            let proxies =
                if let Port::Web(_) = port { &self.proxies.http } else { &self.proxies.tcp };
            if !proxies.iter().any(|range| range.0.contains(&peer.ip())) {
                self.receive(stream, peer, port, Route::Direct);
                continue;
            }
            let permit = match self.admission.admit(peer.ip(), Purpose::Forwarding) {
                Ok(permit) => permit,
                Err(reason) => {
                    self.turn_away(stream, peer, &port, reason);
                    continue;
                }
            };
            let reception = Arc::clone(self);
            self.connections.spawn(async move {
                let forwarded = reception.find_client(stream, peer, &port);
                if let Some(Some((stream, client))) =
                    reception.shutdown.run_until_cancelled(forwarded).await
                {
                    drop(permit);
                    reception.receive(stream, client, port, Route::Proxied);
                }
            });
        }
    }

    /// Reads whom `proxy` is forwarding. Returns `None`, and closes the connection, if it does not say.
    async fn find_client(
        &self,
        mut stream: TcpStream,
        proxy: SocketAddr,
        port: &Port,
    ) -> Option<(TcpStream, SocketAddr)> {
        if let Port::Web(_) = port {
            let client = web::forwarded(&stream, proxy.ip(), &self.proxies.http).await?;
            return Some((stream, SocketAddr::new(client, 0)));
        } else if let Some(client) = proxy_protocol::client(&mut stream, proxy).await {
            return Some((stream, client));
        }
        if self.headerless.is_first(proxy.ip()) {
            warn!(
                address = %proxy.ip(),
                "a connection from an address in proxy_from had no PROXY header, and was closed. Make the proxy \
                 send one. A proxy for the web port belongs in forwarded_from instead"
            );
        }
        let _ = say_and_close(stream, proxy_protocol::REFUSAL.as_bytes(), &self.lingerers);
        None
    }

    fn receive(&self, stream: TcpStream, peer: SocketAddr, port: Port, route: Route) {
        let span = info_span!("connection", %peer);
        let purpose = if let Port::Web(_) = port { Purpose::Pages } else { Purpose::Play };
        let permit = match self.admission.admit(peer.ip(), purpose) {
            Ok(permit) => permit,
            Err(reason) => {
                debug!(parent: &span, ?reason, "turned away");
                return self.turn_away(stream, peer, &port, reason);
            }
        };
        self.services.metrics.accepted.inc();
        let (socket, peer) =
            (Socket::new(stream, &self.services.limits.borrow()), permit.peer.clone());
        let (connections, shutdown) = (&self.connections, self.shutdown.clone());
        match port {
            Port::Game => {
                let (address, wait_limiter) = (peer.address, Arc::clone(&self.wait_limiter));
                let serve = async move {
                    let mut connection = Connection::open(socket, Transport::Tcp, peer);
                    Box::pin(connection.look_for_a_browser(address, wait_limiter)).await;
                    connection.serve().await;
                };
                connections.spawn(permit.run(Box::pin(serve)).instrument(span));
            }
            Port::Ssh(config) => {
                let serve = ssh::serve(socket, config, peer, shutdown);
                connections.spawn(permit.run(Box::pin(serve)).instrument(span));
            }
            Port::Web(site) => {
                let serve = web::serve(socket, site, route, Arc::clone(&permit), shutdown);
                connections.spawn(permit.run(Box::pin(serve)).instrument(span));
            }
        }
    }

    fn turn_away(&self, stream: TcpStream, peer: SocketAddr, port: &Port, reason: Dismissal) {
        self.admission.note_refusal(peer.ip(), reason);
        let words = |lang| output::turned_away(reason, lang);
        let message = match port {
            Port::Game => words(self.services.lang).into_bytes(),
            // ssh would show Chinese here as escapes.
            Port::Ssh(_) => ssh::refusal(words(Lang::En).replace("\r\n", " ").trim()),
            Port::Web(_) => {
                let is_banned = matches!(reason, Dismissal::Banned(_));
                let status = if is_banned { "403 Forbidden" } else { "503 Service Unavailable" };
                let body = web::refusal(reason);
                let cause = format!("{}: {}\r\n", web::REFUSAL, web::refusal_word(reason));
                (stray_http::head(status, &cause, &body) + &body).into_bytes()
            }
        };
        let _ = say_and_close(stream, &message, &self.lingerers);
    }
}

/// Returns the next connection. After a failure, such as running out of descriptors, it backs off and
/// retries.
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

/// Writes `message` and closes the socket. A new socket always has room for it, so this never waits.
fn say_and_close(stream: TcpStream, message: &[u8], lingerers: &Arc<Semaphore>) -> io::Result<()> {
    let mut stream = stream.into_std()?;
    // Input left unread would turn the close into a reset, which can lose the message.
    let _ = stream.read(&mut [0; 1024]);
    stream.write_all(message)?;
    if let Ok(permit) = Arc::clone(lingerers).try_acquire_owned() {
        tokio::spawn(client_io::hang_up(TcpStream::from_std(stream)?).map(|_| drop(permit)));
    }
    Ok(())
}
