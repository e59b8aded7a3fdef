//! Line mode over SSH, relayed to a socket so that the usual client can play it.

use std::sync::{Arc, LazyLock};

use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use tokio::runtime::Runtime;

use crate::harness::*;
use crate::ssh_client;

pub const SSH_ON: &str = "ssh = '127.0.0.1:0'";

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// Connects with the Ed25519 key whose seed is 32 bytes of `seed`.
pub fn connect(server: &Server, seed: u8) -> Client {
    let key = Arc::new(PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32])));
    RUNTIME.block_on(async {
        ssh_client::shell(ssh_client::sign_in(server.port("ssh"), Some(&key)).await, None).await.0
    })
}
