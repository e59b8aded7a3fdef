//! Finds the client behind a load balancer that speaks the PROXY protocol, in version 1 or 2.

use std::net::SocketAddr;
use std::time::Duration;

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::peek;

/// How long to wait for a header. A balancer sends it at once, but a player at the balancer's address
/// waits this long to be greeted.
const SILENCE: Duration = Duration::from_secs(1);
/// How long to wait for the rest of a header that has begun.
const DEADLINE: Duration = Duration::from_secs(5);
/// The longest header, with room for the TLS details that a balancer may add.
const MAX_HEADER_BYTES: usize = 4096;
const SIGNATURES: [&[u8]; 2] = [b"PROXY ", b"\r\n\r\n\0\r\nQUIT\n"];

/// Consumes the header and returns the client's address, or `None` if the header is bad. If there is no
/// header, or it names nobody, the client is `proxy` itself.
pub async fn client(stream: &mut TcpStream, proxy: SocketAddr) -> Option<SocketAddr> {
    let has_header = |seen: &[u8]| {
        let is_signed = SIGNATURES.iter().any(|signature| seen.starts_with(signature));
        let may_be = SIGNATURES.iter().any(|signature| signature.starts_with(seen));
        (is_signed || !may_be).then_some(is_signed)
    };
    if !timeout(SILENCE, peek::until(stream, MAX_HEADER_BYTES, has_header))
        .await
        .unwrap_or(Some(false))?
    {
        return Some(proxy);
    }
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
