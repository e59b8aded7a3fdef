//! What this server tells the others of itself.

use std::sync::Arc;

use crate::session::Services;
use crate::store::cluster::{About, Cluster};

/// Keeps in touch with them until the lobby has closed.
pub async fn run(cluster: Cluster, services: Arc<Services>, game_port: u16) {
    let name = format!("{}:{game_port}", rustix::system::uname().nodename().to_string_lossy());
    let about = || {
        let snapshot = services.catalog.snapshot();
        About {
            name: name.clone(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            connected: services.lobby.connected(),
            layouts: snapshot.levels.len(),
            digest: snapshot.digest().to_owned(),
            backlog_millis: services.store.backlog().as_millis().try_into().unwrap_or(u64::MAX),
        }
    };
    services.lobby.clone().run_relay(cluster, services.catalog.clone(), about).await;
}
