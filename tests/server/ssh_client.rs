//! An SSH client, whose shell is relayed to a socket so that the usual client can play it.

use std::net::SocketAddr;
use std::sync::Arc;

use russh::client::{self, Handle, KeyboardInteractiveAuthResponse, Msg};
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{ChannelMsg, ChannelWriteHalf};
use tokio::io::AsyncWriteExt;

use crate::harness::Client;

pub struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

pub async fn sign_in(address: SocketAddr, key: Option<&Arc<PrivateKey>>) -> Handle<Trusting> {
    let mut handle = client::connect(Arc::default(), address, Trusting).await.unwrap();
    if let Some(key) = key {
        let key = PrivateKeyWithHashAlg::new(key.clone(), None);
        assert!(handle.authenticate_publickey("me", key).await.unwrap().success());
    } else {
        let answer = handle.authenticate_keyboard_interactive_start("me", None).await;
        assert!(matches!(answer, Ok(KeyboardInteractiveAuthResponse::Success)));
    }
    handle
}

/// `terminal` is its columns and rows, if it has one.
pub async fn shell(
    handle: Handle<Trusting>,
    terminal: Option<(u32, u32)>,
) -> (Client, Arc<ChannelWriteHalf<Msg>>) {
    let (mut incoming, channel) = handle.channel_open_session().await.unwrap().split();
    if let Some((columns, rows)) = terminal {
        channel.request_pty(true, "xterm", columns, rows, 0, 0, &[]).await.unwrap();
    }
    channel.request_shell(true).await.unwrap();
    let relay = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::connect(relay.local_addr().unwrap());
    let (mut typed, mut shown) = relay.accept().await.unwrap().0.into_split();
    let mut outgoing = Box::pin(channel.make_writer());
    tokio::spawn(async move {
        let _ = tokio::io::copy(&mut typed, &mut outgoing).await;
        let _ = outgoing.shutdown().await;
        // Input left unread would reset the socket, and lose the goodbye.
        let _ = tokio::io::copy(&mut typed, &mut tokio::io::sink()).await;
    });
    tokio::spawn(async move {
        let _connection = handle;
        while let Some(message) = incoming.wait().await {
            if let ChannelMsg::Data { data } = message {
                let _ = shown.write_all(&data).await;
            }
        }
    });
    (client, Arc::new(channel))
}
