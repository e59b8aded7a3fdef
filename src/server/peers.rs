//! What this server tells the others of itself.

use std::sync::Arc;

use crate::session::Services;
use crate::store::About;
use crate::store::channels::Channels;

/// Keeps in touch with the other servers until the last session has gone.
pub async fn run(channels: Channels, services: Arc<Services>, game_port: u16) {
    let name = format!("{}:{game_port}", rustix::system::uname().nodename().to_string_lossy());
    let about = || {
        let snapshot = services.catalog.snapshot();
        About {
            name: name.clone(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            connected: services.presence.connected(),
            layouts: snapshot.levels.len(),
            digest: snapshot.digest().to_owned(),
            zone: services.zone.name().to_owned(),
            backlog_millis: services.store.backlog().as_millis().try_into().unwrap_or(u64::MAX),
            is_deaf: channels.is_deaf(),
            stuck_players: services.store.stuck_players(),
        }
    };
    services.cluster.run(&channels, &services.catalog, &services.modes, about).await;
}
