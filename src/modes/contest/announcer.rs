//! Tells a contest's players when it is set, starts, is extended and ends.
//!
//! This task decides nothing: a contest's phase follows from its stored times and the clock.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use tracing::info;

use super::record::{Contest, ContestSerial, Phase};
use super::reply::ContestEvent;
use crate::clock::{DAY, Timestamp};
use crate::model::PlayerId;
use crate::session::Services;

/// The longest sleep between checks. Contests go by the wall clock, which may be set during a sleep.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

/// How often to check whether a contest's winners have become known, or final.
const RETRY: Duration = Duration::from_secs(1);

/// A contest as its players have it, or as one member has it who was given more time.
type Sitting = (ContestSerial, Option<PlayerId>);

/// How each sitting stood when it was last announced, until its final result has been.
type Told = HashMap<Sitting, (Arc<Contest>, Phase)>;

/// Returns the task that announces contests. It runs until the store is gone.
pub fn run(services: Arc<Services>) -> impl Future<Output = ()> {
    let mut changes = services.store.mode_mirrors().contests.subscribe();
    // Contests that are already live need no announcement, as the greeting mentions them.
    let now = services.clock.now().wall;
    let mut told: Told = sittings(&services)
        .filter(|(_, contest)| now < contest.ends)
        .map(|(sitting, contest)| (sitting, (Arc::clone(&contest), contest.phase(now))))
        .collect();
    async move {
        loop {
            changes.mark_unchanged();
            let now = services.clock.now();
            told = announce(&services, told, now.wall).await;
            let turns = told.values().flat_map(|(contest, _)| [contest.starts, contest.ends]);
            let next_turn = turns.filter(|&turn| turn > now.wall).min().map(|turn| {
                services.clock.sleep_until(now.steady + turn.since(now.wall).min(LONGEST_SLEEP))
            });
            let is_undecided = told.values().any(|(contest, _)| contest.ends <= now.wall);
            tokio::select! {
                Some(()) = OptionFuture::from(next_turn) => {}
                () = tokio::time::sleep(RETRY), if is_undecided => {}
                changed = changes.changed() => if changed.is_err() { return },
            }
        }
    }
}

fn sittings(services: &Services) -> impl Iterator<Item = (Sitting, Arc<Contest>)> {
    services.modes.contests.everyones().into_iter().flat_map(|contest| {
        let own = |&player| ((contest.serial, Some(player)), contest.for_player(player));
        let mut sittings: Vec<_> = contest.extra_time.keys().map(own).collect();
        sittings.push(((contest.serial, None), contest));
        sittings
    })
}

/// Announces whatever has changed since it was `told`, and returns what has been told now.
async fn announce(services: &Services, mut told: Told, now: Timestamp) -> Told {
    let mut unfinished = Told::new();
    for (sitting, contest) in sittings(services) {
        let (before, phase) = (told.remove(&sitting), contest.phase(now));
        let tell = |event| broadcast(services, sitting, &contest, event);
        match before {
            None if contest.last_end() <= now => continue,
            // Someone has been given time since the winners were announced, so they will be again.
            None if phase == Phase::Over => {}
            Some((_, told_phase)) if phase == Phase::Over => {
                if let Some(phase) = conclude(services, &contest, told_phase, now, tell).await {
                    unfinished.insert(sitting, (contest, phase));
                }
                continue;
            }
            Some((earlier, told_phase)) if told_phase == phase => {
                if earlier.ends < contest.ends {
                    tell(ContestEvent::Extended(
                        Box::new(contest.summary(now)),
                        contest.ends.since(earlier.ends),
                    ));
                }
            }
            _ => {
                info!(contest = %contest.id, "a contest is {}", phase.word());
                super::status_event(services, &contest, now).await.into_iter().for_each(tell);
            }
        }
        unfinished.insert(sitting, (contest, phase));
    }
    for (sitting, (contest, _)) in told {
        broadcast(services, sitting, &contest, ContestEvent::CalledOff(contest.id.clone()));
    }
    unfinished
}

/// Announces the winners of a contest that has ended: once as provisional if they may change, and once as
/// final. Returns the phase that has now been told, or `None` if nothing more will be.
async fn conclude(
    services: &Services,
    contest: &Contest,
    told: Phase,
    now: Timestamp,
    tell: impl Fn(ContestEvent),
) -> Option<Phase> {
    if told == Phase::Over && super::is_provisional(services, contest, now).await {
        // A server that has crashed never comes back to settle it.
        return (now < contest.last_end() + DAY).then_some(told);
    }
    // A last-second win may still be in a queue.
    if services.store.flush_everywhere().await.is_err() {
        return Some(told);
    }
    info!(contest = %contest.id, "a contest is over");
    let event = super::status_event(services, contest, now).await.ok()?;
    let is_provisional = matches!(event, ContestEvent::Standing { is_provisional: true, .. });
    tell(event);
    is_provisional.then_some(Phase::Over)
}

/// Sends `event` to the players of a sitting who are at this server. Each server announces to its own.
fn broadcast(services: &Services, (_, player): Sitting, contest: &Contest, event: ContestEvent) {
    let (club, extra_time) =
        (contest.club.map(|id| services.store.clubs().get(id)), Arc::clone(&contest.extra_time));
    services.presence.broadcast_among(event, move |id| {
        let is_admitted =
            club.as_ref().is_none_or(|club| club.as_ref().is_some_and(|club| club.has(id)));
        is_admitted && player.map_or(!extra_time.contains_key(&id), |player| player == id)
    });
}
