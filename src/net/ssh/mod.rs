//! Serves the game over SSH. There is no shell, exec, SFTP or forwarding.
//!
//! A channel is bridged to a byte stream for an ordinary [`Connection`]. Window sizes cross the bridge as
//! telnet would send them, so that SSH and telnet share one decoder.

mod config;
mod handler;

pub use config::{HOST_KEYS, HostKeyError, configure};

use std::sync::Arc;
use std::time::Duration;

use russh::server::{Config, Msg};
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf, Disconnect};
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::{debug, info};

use super::admission::Peer;
use super::connection::{Connection, Transport};
use super::socket::Socket;
use super::telnet;
use crate::presence::{Dismissal, Mailbox};
use crate::text::Plain;
use handler::{Arrival, ClientHandler};

/// The bytes of input that may be buffered. The protocol sends nothing while a message of its own waits
/// to be taken, so a client cannot be slowed by leaving its input unread, as on the game port.
const TYPE_AHEAD: usize = 512 * 1024;
/// A game that takes nothing from a full input buffer for this long is stuck behind its own output. This
/// is shorter than the wait after which a dismissed connection gives up writing.
const JAM: Duration = Duration::from_secs(1);
const OUTPUT_BYTES: usize = 8192;
/// How long the last output may take to reach the client.
const FAREWELL: Duration = Duration::from_secs(2);

pub async fn serve(socket: Socket, config: Arc<Config>, peer: Peer, shutdown: CancellationToken) {
    let (handler, arrival) = ClientHandler::new();
    let mut protocol = Box::pin(async {
        // Both futures are boxed, or this one would have room for both, and for two copies of the second.
        let session =
            Box::pin(Box::pin(russh::server::start_stream(config, socket, handler)).await?.1);
        session.await
    });
    let patience = peer.services.limits.borrow().ssh_handshake();
    let arrival = tokio::select! {
        biased;
        () = shutdown.cancelled() => None,
        ended = &mut protocol => return log_handshake(ended),
        arrival = arrival => arrival,
        () = sleep(patience) => return info!("ssh handshake failed: it took over {patience:?}"),
    };
    let Some(Arrival { channel, key, size }) = arrival else { return };

    let ((to_game, input), (output, from_game)) = (duplex(TYPE_AHEAD), duplex(OUTPUT_BYTES));
    let mut connection = Connection::open(tokio::io::join(input, output), Transport::Ssh, peer);
    let mailbox = Arc::clone(connection.session.mailbox());
    let finished = CancellationToken::new();
    let game = async {
        Box::pin(connection.arrive_by_ssh(key, size.map(window))).await;
        connection.serve().await;
        finished.cancel();
    };
    let (from_client, to_client) = channel.split();
    let bridge = async {
        let carry = async {
            tokio::join!(outward(from_game, to_client), inward(from_client, to_game, &mailbox));
            sleep(FAREWELL).await;
        };
        // However this ends, the game sees its stream close, and is kept as on any disconnect.
        tokio::select! {
            ended = protocol => debug!(error = ended.err().map(cause), "ssh ended"),
            () = carry => {}
            () = async { finished.cancelled().await; sleep(FAREWELL).await } => {}
        }
    };
    tokio::join!(bridge, game);
}

/// Logs a failed handshake. A hang-up, as from a port scanner or a health check, is logged only for
/// debugging.
fn log_handshake(ended: Result<(), russh::Error>) {
    match ended {
        Ok(()) | Err(russh::Error::IO(_) | russh::Error::Disconnect | russh::Error::HUP) => {
            debug!(error = ended.err().map(cause), "ssh ended in its handshake");
        }
        Err(error) => info!(cause = cause(error), "ssh handshake failed"),
    }
}

/// Returns the error's text, made safe to log, as it may quote the client.
fn cause(error: russh::Error) -> String {
    Plain::new(&error.to_string(), 1000).to_string()
}

fn window((columns, rows): (u32, u32)) -> (u16, u16) {
    (columns.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

async fn outward(mut from_game: DuplexStream, to_client: ChannelWriteHalf<Msg>) {
    let _ = tokio::io::copy(&mut from_game, &mut Box::pin(to_client.make_writer())).await;
    let _ = (to_client.exit_status(0).await, to_client.eof().await, to_client.close().await);
}

async fn inward(mut from_client: ChannelReadHalf, mut to_game: DuplexStream, mailbox: &Mailbox) {
    while let Some(message) = from_client.wait().await {
        let bytes = match message {
            ChannelMsg::Data { data } => telnet::escaped(&data),
            ChannelMsg::WindowChange { col_width, row_height, .. } => {
                telnet::window_size(window((col_width, row_height)))
            }
            ChannelMsg::Eof | ChannelMsg::Close => break,
            _ => continue,
        };
        match timeout(JAM, to_game.write_all(&bytes)).await {
            Ok(Ok(())) => continue,
            Ok(Err(_)) => {}
            Err(_) => mailbox.dismiss(Dismissal::Flooded),
        }
        break;
    }
    drop(to_game);
    while from_client.wait().await.is_some() {}
}

/// Returns the bytes that tell an SSH client `why` it is not let in. Packets are unencrypted before the
/// key exchange (RFC 4253, sections 6 and 11.1), so this costs no handshake.
pub fn refusal(why: &str) -> Vec<u8> {
    const DISCONNECT: u8 = 1;
    const BLOCK: usize = 8;
    let (code, length) = (Disconnect::ByApplication as u32, why.len() as u32);
    let no_language = [0; 4];
    let payload = [
        &[DISCONNECT][..],
        &code.to_be_bytes(),
        &length.to_be_bytes(),
        why.as_bytes(),
        &no_language,
    ]
    .concat();
    let padding = vec![0; 2 * BLOCK - (5 + payload.len()) % BLOCK];
    let size = (1 + payload.len() + padding.len()) as u32;
    [
        config::SERVER_ID.as_bytes(),
        b"\r\n",
        &size.to_be_bytes(),
        &[padding.len() as u8],
        &payload,
        &padding,
    ]
    .concat()
}
