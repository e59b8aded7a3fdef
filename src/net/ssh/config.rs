//! The protocol's settings, and the host keys.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use russh::keys::ssh_key::LineEnding;
use russh::keys::{Algorithm, EcdsaCurve, PrivateKey};
use russh::server::Config;
use russh::{MethodKind, Preferred, SshId, kex};

use crate::store::Store;
use crate::store::intents::ProposeHostKey;

pub const SERVER_ID: &str = "SSH-2.0-klotski";
/// The host keys' file names and algorithms. ECDSA is for libraries that lack Ed25519.
pub const HOST_KEYS: [(&str, Algorithm); 2] = [
    ("ssh_host_ed25519_key", Algorithm::Ed25519),
    ("ssh_host_ecdsa_key", Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 }),
];

#[derive(Debug, thiserror::Error)]
#[error("the SSH host key {} cannot be used: {cause}. Restore it, or remove it to make a new one", .path.display())]
pub struct HostKeyError {
    path: PathBuf,
    cause: io::Error,
}

/// Returns the SSH settings, with the host keys from `data`, which are made on first use. Servers that
/// share a database all use the first server's keys.
pub async fn configure(data: &Path, store: &Store) -> Result<Arc<Config>, HostKeyError> {
    let mut keys = Vec::new();
    for (name, algorithm) in HOST_KEYS {
        let path = data.join(name);
        let agreed = async {
            let own = host_key(data, &path, algorithm)?;
            if !store.is_shared() {
                return Ok(own);
            }
            let key = own.to_openssh(LineEnding::LF).map_err(io::Error::other)?.to_string();
            let first =
                store.decide(ProposeHostKey { name, key }).await.map_err(io::Error::other)?;
            PrivateKey::from_openssh(first).map_err(io::Error::other)
        };
        keys.push(agreed.await.map_err(|cause| HostKeyError { path: path.clone(), cause })?);
    }
    let mut preferred = Preferred::DEFAULT;
    preferred.kex.to_mut().push(kex::ECDH_SHA2_NISTP256);
    // Nobody is prompted for a password, as clients try it last.
    let methods = [
        MethodKind::None,
        MethodKind::PublicKey,
        MethodKind::KeyboardInteractive,
        MethodKind::Password,
    ];
    Ok(Arc::new(Config {
        server_id: SshId::Standard(SERVER_ID.into()),
        keys,
        preferred,
        methods: methods[..].into(),
        auth_rejection_time_initial: Some(Duration::ZERO),
        window_size: 64 * 1024,
        channel_buffer_size: 2,
        // The connection keeps its own idle time.
        inactivity_timeout: None,
        ..Config::default()
    }))
}

fn host_key(data: &Path, path: &Path, algorithm: Algorithm) -> io::Result<PrivateKey> {
    // An empty file holds no key that a client could know.
    if !path.try_exists()? || fs::metadata(path)?.len() == 0 {
        let key = PrivateKey::random(&mut rand::rng(), algorithm).map_err(io::Error::other)?;
        // The rename is atomic, so a crash leaves the whole key or none, and a key never changes once it
        // is used.
        let draft = path.with_extension("new");
        let _ = fs::remove_file(&draft);
        let mut file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
        file.write_all(key.to_openssh(LineEnding::LF).map_err(io::Error::other)?.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        File::open(data)?.sync_all()?;
    }
    PrivateKey::from_openssh(fs::read(path)?).map_err(io::Error::other)
}
