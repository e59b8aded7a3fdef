//! The protocol's settings, and the host key.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use russh::keys::PrivateKey;
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::server::Config;
use russh::{MethodKind, SshId};

const HOST_KEY: &str = "ssh_host_ed25519_key";
pub const SERVER_ID: &str = "SSH-2.0-klotski";

/// The server's settings, with the host key from `data`, which is made on first use.
pub fn configure(data: &Path) -> io::Result<Arc<Config>> {
    let path = data.join(HOST_KEY);
    if !path.exists() {
        let key = PrivateKey::from(Ed25519Keypair::random(&mut rand::rng()));
        // Renamed into place, so that a crash cannot leave half a key.
        let draft = path.with_extension("new");
        let mut file =
            File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
        file.write_all(key.to_openssh(LineEnding::LF).map_err(io::Error::other)?.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, &path)?;
    }
    Ok(Arc::new(Config {
        server_id: SshId::Standard(SERVER_ID.into()),
        keys: vec![PrivateKey::from_openssh(fs::read(path)?).map_err(io::Error::other)?],
        methods: [MethodKind::None, MethodKind::PublicKey, MethodKind::KeyboardInteractive][..]
            .into(),
        auth_rejection_time_initial: Some(Duration::ZERO),
        window_size: 64 * 1024,
        channel_buffer_size: 2,
        // The connection keeps its own idle time.
        inactivity_timeout: None,
        ..Config::default()
    }))
}
