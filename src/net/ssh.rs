//! The same game over SSH. There is no shell, exec, SFTP or forwarding.
//!
//! A channel is bridged to a byte stream for an ordinary [`Connection`]. Window sizes cross the
//! bridge as telnet would send them, so that both ways in share one decoder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use russh::keys::ssh_key::LineEnding;
use russh::keys::{Algorithm, HashAlg, PrivateKey};
use russh::server::{
    Auth, ChannelOpenHandle, Config, Handler, Msg, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelMsg, ChannelReadHalf, MethodKind, Pty};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::debug;

use super::connection::Connection;
use super::door::Ticket;
use super::telnet;
use crate::session::Services;

const HOST_KEY: &str = "ssh_host_ed25519_key";
/// From connecting to asking for the game. It leaves a person time to accept the host key.
const HANDSHAKE: Duration = Duration::from_secs(30);
const BRIDGE_BYTES: usize = 8192;
/// How long the last output may take to reach the client.
const FAREWELL: Duration = Duration::from_secs(2);

/// The server's settings, with the host key from `data`, which is made on first use.
pub fn configure(data: &Path) -> io::Result<Arc<Config>> {
    let path: PathBuf = data.join(HOST_KEY);
    if !path.exists() {
        let key: PrivateKey =
            PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).map_err(io::Error::other)?;
        // Renamed into place, so that a crash cannot leave half a key.
        let draft: PathBuf = path.with_extension("new");
        let mut file: File =
            File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
        file.write_all(key.to_openssh(LineEnding::LF).map_err(io::Error::other)?.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, &path)?;
    }
    Ok(Arc::new(Config {
        keys: vec![PrivateKey::from_openssh(fs::read(path)?).map_err(io::Error::other)?],
        methods: [MethodKind::None, MethodKind::PublicKey, MethodKind::KeyboardInteractive][..]
            .into(),
        auth_rejection_time_initial: Some(Duration::ZERO),
        window_size: 64 * 1024,
        channel_buffer_size: 16,
        // The connection keeps its own idle time.
        inactivity_timeout: None,
        ..Config::default()
    }))
}

type Opened = (Channel<Msg>, Option<String>);

struct Doorman {
    /// The fingerprint of the key whose signature was verified.
    key: Option<String>,
    /// Taken by the one channel that a connection may have.
    opened: Option<oneshot::Sender<Opened>>,
}

impl Handler for Doorman {
    type Error = russh::Error;

    /// Clients try this first, so accepting it from everyone would mean never seeing a key.
    async fn auth_none(&mut self, user: &str) -> Result<Auth, Self::Error> {
        Ok(if user == "guest" { Auth::Accept } else { Auth::reject() })
    }

    async fn auth_publickey(
        &mut self,
        _: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Self::Error> {
        self.key = Some(key.public_key.fingerprint(HashAlg::Sha256).to_string());
        Ok(Auth::Accept)
    }

    /// What a client with no key falls back on. Nothing is asked.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        _: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Self::Error> {
        Ok(Auth::Accept)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        // Dropping `reply` refuses the channel.
        if let Some(opened) = self.opened.take() {
            reply.accept().await;
            let _ = opened.send((channel, self.key.take()));
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(channel)
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(channel)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(channel)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(channel)
    }
}

pub async fn serve(
    stream: TcpStream,
    config: Arc<Config>,
    ticket: Ticket,
    services: Arc<Services>,
    shutdown: CancellationToken,
) {
    let (sender, opened) = oneshot::channel();
    let mut protocol = Box::pin(async {
        let (_, session) = russh::server::start_stream(
            config,
            stream,
            Doorman { key: None, opened: Some(sender) },
        )
        .await?;
        session.await
    });
    let handshake = async {
        tokio::select! {
            ended = &mut protocol => {
                debug!(error = ended.err().map(|error| error.to_string()), "ssh ended early");
                None
            }
            asked = await_shell(opened) => asked,
        }
    };
    let Some(Ok(Some(((channel, key), size)))) =
        shutdown.run_until_cancelled(timeout(HANDSHAKE, handshake)).await
    else {
        return;
    };

    let (near, far) = tokio::io::duplex(BRIDGE_BYTES);
    let game = async {
        let mut connection = Connection::open(far, ticket, services);
        connection.arrive_by_ssh(key, size).await;
        connection.serve().await;
    };
    let finished: CancellationToken = CancellationToken::new();
    let bridge = async {
        let ((mut from_game, to_game), (input, output)) = (tokio::io::split(near), channel.split());
        let outward = async {
            let _ = tokio::io::copy(&mut from_game, &mut Box::pin(output.make_writer())).await;
            let _ = (output.exit_status(0).await, output.eof().await, output.close().await);
        };
        // However this ends, the game sees its stream close, and is kept as on any disconnect.
        tokio::select! {
            _ = protocol => {}
            () = async { tokio::join!(outward, inward(input, to_game)); sleep(FAREWELL).await } => {}
            () = async { finished.cancelled().await; sleep(FAREWELL).await } => {}
        }
    };
    tokio::join!(bridge, async {
        game.await;
        finished.cancel();
    });
}

fn window(columns: u32, rows: u32) -> (u16, u16) {
    (columns.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

/// The channel, once the client asks for the game, and its terminal's size if it has one.
async fn await_shell(opened: oneshot::Receiver<Opened>) -> Option<(Opened, Option<(u16, u16)>)> {
    let (mut channel, key) = opened.await.ok()?;
    let mut size: Option<(u16, u16)> = None;
    loop {
        match channel.wait().await? {
            ChannelMsg::RequestPty { col_width, row_height, .. } => {
                size = Some(window(col_width, row_height))
            }
            ChannelMsg::RequestShell { .. } => return Some(((channel, key), size)),
            _ => {}
        }
    }
}

async fn inward(mut input: ChannelReadHalf, mut to_game: impl AsyncWrite + Unpin) {
    while let Some(message) = input.wait().await {
        let bytes: Vec<u8> = match message {
            ChannelMsg::Data { data } => telnet::escaped(&data),
            ChannelMsg::WindowChange { col_width, row_height, .. } => {
                telnet::window_size(window(col_width, row_height))
            }
            ChannelMsg::Eof | ChannelMsg::Close => break,
            _ => continue,
        };
        if to_game.write_all(&bytes).await.is_err() {
            break;
        }
    }
    let _ = to_game.shutdown().await;
    // The protocol stalls if messages are left waiting.
    while input.wait().await.is_some() {}
}
