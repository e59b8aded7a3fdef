//! A player who comes by SSH.

use std::sync::Arc;

use russh::client::{self, Handle, Msg};
use russh::keys::{Algorithm, PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, ChannelMsg};
use tokio::net::TcpStream;

pub struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

/// Signs in with a new key, in a terminal of `size` if there is one, and makes a move.
pub async fn play(
    stream: TcpStream,
    size: Option<(u32, u32)>,
) -> Option<(Handle<Trusting>, Channel<Msg>)> {
    stream.set_nodelay(true).ok()?;
    let mut handle = client::connect_stream(Arc::default(), stream, Trusting).await.ok()?;
    let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).ok()?;
    handle.authenticate_publickey("me", PrivateKeyWithHashAlg::new(key.into(), None)).await.ok()?;
    let mut channel = handle.channel_open_session().await.ok()?;
    if let Some((columns, rows)) = size {
        channel.request_pty(false, "xterm", columns, rows, 0, 0, &[]).await.ok()?;
    }
    channel.request_shell(false).await.ok()?;
    for keys in ["", if size.is_some() { "6" } else { "6d\n" }] {
        channel.data(keys.as_bytes()).await.ok()?;
        while !matches!(channel.wait().await?, ChannelMsg::Data { .. }) {}
    }
    Some((handle, channel))
}
