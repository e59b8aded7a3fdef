//! Line mode over SSH, relayed to a socket so that the usual client can play it.

use std::sync::{Arc, LazyLock};

use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{ChannelMsg, client};
use tokio::io::AsyncWriteExt;
use tokio::runtime::Runtime;

use crate::harness::*;

pub const SSH_ON: &str = "ssh = '127.0.0.1:0'";

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

/// Connects with the Ed25519 key whose seed is 32 bytes of `seed`.
pub fn connect(server: &Server, seed: u8) -> Client {
    let address = server.port("ssh");
    let key = Arc::new(PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32])));
    RUNTIME.block_on(async {
        let mut handle = client::connect(Arc::default(), address, Trusting).await.unwrap();
        let key = PrivateKeyWithHashAlg::new(key, None);
        assert!(handle.authenticate_publickey("me", key).await.unwrap().success());
        let (mut incoming, channel) = handle.channel_open_session().await.unwrap().split();
        channel.request_shell(true).await.unwrap();
        let relay = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = Client::connect(relay.local_addr().unwrap());
        let (mut typed, mut shown) = relay.accept().await.unwrap().0.into_split();
        let mut outgoing = Box::pin(channel.make_writer());
        tokio::spawn(async move {
            let _ = tokio::io::copy(&mut typed, &mut outgoing).await;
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
        client
    })
}
