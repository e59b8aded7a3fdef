//! Finds the client behind a load balancer that speaks the PROXY protocol, in version 1 or 2.

use std::net::SocketAddr;
use std::time::Duration;

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::peek;

/// How long to wait for the header. The specification asks for at least three seconds, which covers a lost packet.
const DEADLINE: Duration = Duration::from_secs(5);

/// What a connection is told if it comes from a listed address without a header.
pub const REFUSAL: &str = "This address is listed in the server's proxy_from, so it must send a PROXY header \
                           first. Connect through the proxy.\r\n";
/// The longest header, with room for the TLS details that a balancer may add.
const MAX_HEADER_BYTES: usize = 4096;
/// Consumes the header and returns the client's address, or `None` if no good header comes. If the header names
/// nobody, as in a health check, the client is `proxy` itself.
pub async fn client(stream: &mut TcpStream, proxy: SocketAddr) -> Option<SocketAddr> {
    let read = |seen: &[u8]| match ProxyHeader::parse(seen, ParseConfig::default()) {
        Ok((header, length)) => {
            Some(Ok((header.proxied_address().map_or(proxy, |address| address.source), length)))
        }
        Err(Error::BufferTooShort) => None,
        Err(error) => Some(Err(error)),
    };
    let (client, length) =
        timeout(DEADLINE, peek::until(stream, MAX_HEADER_BYTES, read)).await.ok()??.ok()?;
    stream.read_exact(&mut vec![0; length]).await.ok()?;
    Some(SocketAddr::new(client.ip().to_canonical(), client.port()))
}
