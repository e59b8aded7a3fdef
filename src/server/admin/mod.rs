//! The Unix socket on which the server hears `klotski admin`.
//!
//! One line of JSON goes each way, and then any attachment. That exchange is private to this binary.

mod commands;
mod export;
mod folder;
mod moderation;
mod plays;
mod status;

pub use commands::AdminCommand;

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use tokio::io::BufReader;
use tokio::net::{UnixListener, UnixStream};
use tokio::task::{JoinSet, block_in_place};
use tokio::time::{sleep, timeout};
use tokio_util::codec::{Framed, LinesCodec};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::reload::Reload;
use crate::render::AdminReply;
use crate::session::Services;

const COPY_BYTES: usize = 64 * 1024;
const SOCKET: &str = "admin.sock";
const MAX_COMMAND_BYTES: usize = 16 * 1024;
/// How long to wait for the admin command, which is sent as soon as the connection is made.
const COMMAND_PATIENCE: Duration = Duration::from_secs(5);

/// The parts of the server that admin commands act on.
pub struct Controls {
    services: Arc<Services>,
    reload: Arc<Reload>,
    /// The data folder, where an export waits to be sent.
    data: PathBuf,
    started: Instant,
}

impl Controls {
    pub fn new(services: Arc<Services>, reload: Arc<Reload>, data: PathBuf) -> Arc<Self> {
        let started = services.clock.now().steady;
        Arc::new(Self { services, reload, data, started })
    }

    /// Carries out an admin command, and logs it.
    pub async fn run(&self, command: &AdminCommand) -> AdminReply {
        let done = command.carry_out(self).await;
        info!(order = ?command, ok = done.as_ref().is_ok_and(|done| done.is_success), "admin");
        done.unwrap_or_else(|error| AdminReply::failed(&error))
    }
}

pub fn connect(data: &Path) -> io::Result<std::os::unix::net::UnixStream> {
    at_socket(data, |path| std::os::unix::net::UnixStream::connect(path))
}

/// Calls `open` with the socket's path. That may have only about 100 bytes, so on Linux a deep folder is
/// named by its descriptor.
fn at_socket<T>(data: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    match open(&data.join(SOCKET)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput && cfg!(target_os = "linux") => {
            let folder = File::open(data)?;
            open(Path::new(&format!("/proc/self/fd/{}/{SOCKET}", folder.as_raw_fd())))
        }
        opened => opened,
    }
}

/// The admin socket. Its file is removed when this is dropped.
pub struct Socket {
    listener: UnixListener,
    path: PathBuf,
}

impl Socket {
    /// Binds the socket in `data`. The caller holds the folder's lock, so any socket already there is
    /// stale.
    pub fn bind(data: &Path) -> io::Result<Self> {
        let path = data.join(SOCKET);
        let _ = fs::remove_file(&path);
        let listener = at_socket(data, |path| UnixListener::bind(path))?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        Ok(Self { listener, path })
    }

    /// Serves until `shutdown`, then finishes the admin commands that it has accepted.
    pub async fn serve(self, controls: Arc<Controls>, shutdown: CancellationToken) {
        let mut answering = JoinSet::new();
        loop {
            tokio::select! {
                () = shutdown.cancelled() => break,
                Some(_) = answering.join_next() => {}
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, _)) => {
                        answering.spawn(answer(stream, Arc::clone(&controls), shutdown.clone()));
                    }
                    Err(cause) => {
                        warn!(%cause, "cannot accept an admin connection");
                        sleep(Duration::from_secs(1)).await;
                    }
                },
            }
        }
        drop(self);
        while answering.join_next().await.is_some() {}
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

async fn answer(stream: UnixStream, controls: Arc<Controls>, shutdown: CancellationToken) {
    // This also covers the moment between binding the socket and restricting it.
    if !stream
        .peer_cred()
        .is_ok_and(|peer| [0, rustix::process::geteuid().as_raw()].contains(&peer.uid()))
    {
        return warn!("refused an admin connection from another user");
    }
    let mut lines = Framed::new(stream, LinesCodec::new_with_max_length(MAX_COMMAND_BYTES));
    let Ok(Some(Ok(line))) = timeout(COMMAND_PATIENCE, lines.next()).await else { return };
    let outcome = match serde_json::from_str::<AdminCommand>(&line) {
        Ok(command) => controls.run(&command).await,
        Err(_) => AdminReply::failed(&anyhow::anyhow!(
            "the server does not know that order; give it with the server's own version of klotski"
        )),
    };
    if let Ok(json) = block_in_place(|| serde_json::to_string(&outcome)) {
        let attachment = outcome.attachment;
        let send = async {
            lines.send(json).await.map_err(io::Error::other)?;
            let Some(file) = attachment else { return Ok(0) };
            tokio::io::copy_buf(
                &mut BufReader::with_capacity(COPY_BYTES, tokio::fs::File::from_std(file)),
                lines.get_mut(),
            )
            .await
        };
        // A reader may take as long as it likes, but not hold up a shutdown.
        tokio::select! {
            _ = send => {}
            () = async { shutdown.cancelled().await; sleep(COMMAND_PATIENCE).await } => {}
        }
    }
}
