//! Finds the client behind an HTTP proxy.

use std::net::{IpAddr, SocketAddr};

use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{HEAD_DEADLINE, MAX_HEAD_BYTES};
use crate::model::Range;
use crate::net::peek;

/// The most headers in a request, which is hyper's limit too.
const MAX_HEADERS: usize = 100;

/// Returns the client for whom `proxy` forwards its first request, which is left unread. Returns `None`
/// if no valid request comes.
pub async fn forwarded(stream: &TcpStream, proxy: IpAddr, proxies: &[Range]) -> Option<IpAddr> {
    let read = |head: &[u8]| {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(head) {
            Ok(httparse::Status::Complete(_)) => Some(Ok(client(request.headers, proxy, proxies))),
            Ok(httparse::Status::Partial) => None,
            Err(error) => Some(Err(error)),
        }
    };
    timeout(HEAD_DEADLINE, peek::until(stream, MAX_HEAD_BYTES, read)).await.ok()??.ok()
}

/// Reads `X-Forwarded-For`. Each hop adds the address that it heard from, so only what a trusted proxy
/// has added is believed.
fn client(headers: &[httparse::Header<'_>], proxy: IpAddr, proxies: &[Range]) -> IpAddr {
    let lists = headers.iter().filter(|header| header.name.eq_ignore_ascii_case("x-forwarded-for"));
    let hops = lists.flat_map(|header| header.value.split(|&byte| byte == b',')).rev();
    let address = |hop: &[u8]| {
        let text = std::str::from_utf8(hop).ok()?.trim();
        text.trim_matches(['[', ']'])
            .parse()
            .or_else(|_| text.parse().map(|socket: SocketAddr| socket.ip()))
            .ok()
    };
    let mut client = proxy;
    for hop in hops.map_while(address) {
        client = hop.to_canonical();
        if !proxies.iter().any(|range| range.0.contains(&client)) {
            break;
        }
    }
    client
}
