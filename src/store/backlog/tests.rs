use std::sync::Arc;

use super::LaneKind::{Express, Main};
use super::*;
use crate::store::entry::Urgency;
use crate::store::queue::Barrier;
use crate::store::quota::{Quota, Quotas};

/// Queues a write for each word. Its letter makes it a win, a decision or a submitted write. The rest is its scope:
/// players' digits, `*` for everything, or `|` for after all.
fn backlog(writes: &str) -> Backlog {
    let (mut backlog, quotas) = (Backlog::new(true), Arc::<Quotas>::default());
    for word in writes.split(' ') {
        let mut players =
            word.chars().filter_map(|digit| Some(PlayerId(digit.to_digit(10)?.into())));
        let scope = match &word[1..] {
            "*" => Scope::Everything,
            "|" => Scope::AfterAll,
            _ => Scope::Players([players.next(), players.next()]),
        };
        let (quota, urgency) = match &word[..1] {
            "w" => (Quota::Wins, Urgency::Prompt),
            "d" => (Quota::Decisions, Urgency::Decision(Arc::default())),
            _ => (Quota::Departures, Urgency::Prompt),
        };
        backlog.push(Entry::new(Barrier(scope), urgency, quotas.take(quota).unwrap()).0);
    }
    backlog
}

/// Takes a lane's next group, as if its last had been committed, and returns the places that its writes had.
fn next(backlog: &mut Backlog, lane: LaneKind, after: Duration) -> Vec<u64> {
    backlog.finish(lane);
    backlog.take(lane, Instant::now() + after).iter().map(|entry| entry.number).collect()
}

const NOW: Duration = Duration::ZERO;

#[test]
fn a_win_overtakes_logins_with_its_own_players_earlier_writes() {
    let mut backlog = backlog("d1 s2 d3 d* w2 d24");
    assert_eq!(next(&mut backlog, Express, NOW), [1, 4, 5]);
    assert_eq!(next(&mut backlog, Main, NOW), [0, 2]);
    assert!(next(&mut backlog, Main, NOW).is_empty());
    backlog.finish(Express);
    assert_eq!(next(&mut backlog, Main, NOW), [3]);
}

#[test]
fn a_players_write_waits_for_one_that_the_other_lane_has() {
    let mut backlog = backlog("d12 w2 s3");
    let win = backlog.waiting.remove(1).unwrap();
    assert_eq!(next(&mut backlog, Main, NOW), [0, 2]);
    backlog.put_back(win);
    assert!(next(&mut backlog, Express, NOW).is_empty());
    backlog.finish(Main);
    assert_eq!(next(&mut backlog, Express, NOW), [1]);
}

#[test]
fn nothing_overtakes_a_submitted_write_to_everything() {
    let mut backlog = backlog("s1 s* s* w2");
    assert!(next(&mut backlog, Express, NOW).is_empty());
    assert_eq!(next(&mut backlog, Main, NOW), [0]);
    assert_eq!(next(&mut backlog, Main, NOW), [1, 2]);
    assert!(next(&mut backlog, Express, NOW).is_empty());
    backlog.finish(Main);
    assert_eq!(next(&mut backlog, Express, NOW), [3]);
}

#[test]
fn decisions_of_two_kinds_are_gathered_and_a_flush_comes_after_both() {
    let mut backlog = backlog("d1 d* d2 d* d|");
    assert_eq!(next(&mut backlog, Main, NOW), [0, 2]);
    assert_eq!(next(&mut backlog, Main, NOW), [1, 3, 4]);
}

#[test]
fn a_stuck_write_holds_up_only_its_own_player_and_is_tried_alone() {
    let mut backlog = backlog("s1 d1 d| s* s2");
    let first = backlog.waiting.pop_front().unwrap();
    backlog.hold(first, true);
    assert!(next(&mut backlog, Main, NOW).is_empty());
    let later = 2 * STUCK_AFTER;
    backlog.waiting[0].hold.as_mut().unwrap().until += 2 * later;
    assert_eq!(next(&mut backlog, Main, later), [2, 3]);
    assert_eq!(next(&mut backlog, Main, later), [4]);
    assert_eq!(backlog.survey(Instant::now() + later).stuck, 2);
    assert_eq!(backlog.survey(Instant::now() + 2 * PATIENCE).stuck, 1);
    assert_eq!(next(&mut backlog, Main, 2 * PATIENCE), [0]);
}
