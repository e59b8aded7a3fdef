//! Tidies the database: what has lapsed, stale name keys and the old end of the feed.
//!
//! Housekeeping has only a few small writes in the queue at a time, so a player's write never waits behind more
//! than those. What fails is left for the next round.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::sync::oneshot;
use tracing::{info, warn};

use crate::clock::{DAY, Timestamp};
use crate::model::PlayerId;
use crate::modes::Modes;
use crate::session::Services;
use crate::store::intents::{ExpireGuest, RenewNameKeys, Trim};
use crate::store::{AccessError, Store};

const INTERVAL: Duration = Duration::from_secs(10 * 60);
const RETRY: Duration = Duration::from_secs(30);
/// How often the counts of games are written. A crash loses up to this much of them.
const PLAYS_INTERVAL: Duration = Duration::from_secs(10);
/// The players handled at a time, who take some ten milliseconds of the writer's time.
const PLAYERS_A_WRITE: usize = 100;

#[derive(Default)]
struct Done {
    /// Whether the name keys have been renewed. Once is enough, as Unicode's tables change only with the
    /// binary.
    has_renewed_keys: bool,
    /// The feed's position at the last round. Every running server has long since read that far.
    feed_position: i64,
}

/// Tidies the database at intervals, and tells `tidied` when the first round is over.
pub async fn run(services: Arc<Services>, tidied: oneshot::Sender<()>) {
    let (mut done, mut tidied) = (Done::default(), Some(tidied));
    loop {
        let now = services.clock.now();
        let pause = match round(&services, now.wall, &mut done).await {
            Ok(()) => INTERVAL,
            Err(cause) => {
                warn!(%cause, "housekeeping is put off");
                RETRY
            }
        };
        if let Some(tidied) = tidied.take() {
            let _ = tidied.send(());
        }
        services.clock.sleep_until(now.steady + pause).await;
    }
}

pub async fn count_plays(services: Arc<Services>) {
    loop {
        tokio::time::sleep(PLAYS_INTERVAL).await;
        services.store.write_plays(services.clock.now().wall);
    }
}

async fn round(services: &Services, now: Timestamp, done: &mut Done) -> Result<(), AccessError> {
    let store = &services.store;
    if !done.has_renewed_keys {
        renew_name_keys(store).await?;
        done.has_renewed_keys = true;
    }
    Modes::tidy(services, now).await?;
    if services.guest_days > 0 {
        let oldest = now - DAY * services.guest_days;
        for guests in store.lapsed_guests(oldest).await?.chunks(PLAYERS_A_WRITE) {
            let expiries = guests.iter().map(|&guest| store.decide(ExpireGuest { guest, oldest }));
            join_all(expiries).await.into_iter().collect::<Result<(), _>>()?;
        }
    }
    let latest = store.feed_position().await?;
    store.decide(Trim { feed_position: done.feed_position, now }).await?;
    done.feed_position = latest;
    Ok(())
}

async fn renew_name_keys(store: &Store) -> Result<(), AccessError> {
    let renew = async |players: &[PlayerId]| {
        let mut twins = Vec::new();
        for some in players.chunks(PLAYERS_A_WRITE) {
            twins.extend(store.decide(RenewNameKeys(some.to_vec())).await?);
        }
        Ok::<_, AccessError>(twins)
    };
    let (stale, keys): (Vec<_>, _) = store.players_with_stale_keys().await?.into_iter().unzip();
    store.set_unrenewed(keys);
    // The second pass retries keys that were held by a player whose own had yet to be renewed.
    let twins = renew(&renew(&stale).await?).await?;
    store.set_unrenewed(HashSet::new());
    if !stale.is_empty() {
        info!(players = stale.len(), look_alikes = twins.len(), "name keys renewed");
    }
    Ok(())
}
