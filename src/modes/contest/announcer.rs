//! Tells everyone when a contest is set, starts, is extended and ends.
//!
//! This task decides nothing: a contest's phase follows from its stored times and the clock.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use tracing::info;

use super::record::{Contest, ContestSerial, Phase};
use super::reply::ContestEvent;
use crate::clock::Timestamp;
use crate::model::LevelId;
use crate::session::Services;

/// The longest sleep between checks. Contests go by the wall clock, which may be set during a sleep.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_secs(1);

/// The phase and the end that were last announced for each contest that has yet to end.
type Told = HashMap<ContestSerial, (LevelId, Phase, Timestamp)>;

/// Returns the task that announces contests. It runs until the store is gone.
pub fn run(services: Arc<Services>) -> impl Future<Output = ()> {
    let mut contests = services.store.mode_mirrors().contests.subscribe();
    // Contests that are already live need no announcement, as the greeting mentions them.
    let mut told = live(&contests.borrow_and_update(), services.clock.now().wall);
    async move {
        loop {
            let (all, now) = (Arc::clone(&contests.borrow_and_update()), services.clock.now());
            let before = std::mem::replace(&mut told, live(&all, now.wall));
            let undecided = announce(&services, &all, before, now.wall).await;
            let retry = (!undecided.is_empty()).then(|| tokio::time::sleep(RETRY));
            told.extend(undecided);
            let turns = all.iter().flat_map(|contest| [contest.starts, contest.ends]);
            let next_turn = turns.filter(|&turn| turn > now.wall).min().map(|turn| {
                services.clock.sleep_until(now.steady + turn.since(now.wall).min(LONGEST_SLEEP))
            });
            tokio::select! {
                Some(()) = OptionFuture::from(next_turn) => {}
                Some(()) = OptionFuture::from(retry) => {}
                changed = contests.changed() => if changed.is_err() { return },
            }
        }
    }
}

fn live(all: &[Arc<Contest>], now: Timestamp) -> Told {
    let live = all.iter().filter(|contest| now < contest.ends);
    live.map(|contest| (contest.serial, (contest.id.clone(), contest.phase(now), contest.ends)))
        .collect()
}

/// Announces each contest whose phase differs from `told`. Returns the ended contests whose winners are
/// not yet known, because the database could not be flushed.
async fn announce(
    services: &Services,
    all: &[Arc<Contest>],
    mut told: Told,
    now: Timestamp,
) -> Told {
    let mut undecided = Told::new();
    for contest in all {
        let (before, phase) = (told.remove(&contest.serial), contest.phase(now));
        let (_, told_phase, told_end) =
            before.unwrap_or((contest.id.clone(), Phase::Over, contest.ends));
        if told_phase == phase {
            if told_end < contest.ends {
                let (summary, more) =
                    (Box::new(contest.summary(now)), contest.ends.since(told_end));
                services.presence.broadcast_here(ContestEvent::Extended(summary, more), None);
            }
            continue;
        } else if phase == Phase::Over {
            // A last-second win may still be in a queue.
            if services.store.flush_everywhere().await.is_err() {
                undecided.insert(contest.serial, (contest.id.clone(), Phase::Open, contest.ends));
                continue;
            }
        }
        info!(contest = %contest.id, "a contest is {}", phase.word());
        if let Ok(notice) = super::status_event(services, contest, now).await {
            services.presence.broadcast_here(notice, None);
        }
    }
    for (id, ..) in told.into_values() {
        services.presence.broadcast_here(ContestEvent::CalledOff(id), None);
    }
    undecided
}
