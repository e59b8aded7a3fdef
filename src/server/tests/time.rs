//! Midnight, the limits of a race, expiry and the keeping of games.

use serde_json::json;

use super::harness::*;
use crate::clock::DAY;

const QUICK_RACES: &str = "[race]\ncountdown_seconds = 0";

#[test]
fn the_daily_turns_at_midnight_even_on_a_connection_that_holds_it() {
    let server = InProcess::start("");
    let ((mut early, _), (mut late, _)) = (server.named("Early"), server.named("Late"));
    early.ok("daily");
    let yesterdays = late.ok("daily")["game"].clone();
    late.ok("save");
    server.clock.advance(HOUR * 12 - SECOND);
    assert_eq!(early.finish()["ranked"], true);
    assert_eq!(late.refused("watch Early"), "hidden");

    server.clock.advance(SECOND);
    assert_eq!(
        (&yesterdays["ranked"], &late.ok("board")["game"]["ranked"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(late.finish()["unranked"], "daily_over");
    late.ok("restart");
    assert_eq!(late.finish()["unranked"], "daily_over");
    assert_eq!(column(&late.ok("top"), "name"), json!(["Early"]));
    assert_eq!(late.ok("watch Early")["game"]["ranked"], true);
    assert_eq!(late.ok("load")["game"]["kind"], "practice");

    let today = late.ok("top daily");
    assert_eq!((&today["day"], &today["players"]), (&json!("2024-10-05"), &json!(0)));
    early.win("daily");
    let streaks = [DAY, DAY].map(|day| {
        server.clock.advance(day);
        early.ok("stats")["stats"]["daily_streak"].clone()
    });
    assert_eq!(streaks, [2, 0]);
}

#[test]
fn a_shown_solution_is_held_against_a_name_for_a_day() {
    let server = InProcess::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok("solve");
    server.clock.advance(DAY - SECOND);
    let mut again = server.program();
    again.ok(&login);
    assert_eq!(again.ok("restart")["game"]["assisted"], true);
    server.clock.advance(SECOND);
    assert_eq!(again.finish()["unranked"], "assisted");
    assert_eq!(again.win("classic")["ranked"], true);
}

#[test]
fn a_race_that_is_never_started_is_off_after_ten_minutes() {
    let server = InProcess::start("");
    let (mut host, mut guest) = (server.program(), server.program());
    host.ok("race 3");
    server.clock.advance(MINUTE * 10 - SECOND);
    guest.ok("join");
    server.clock.advance(SECOND);
    assert_eq!(host.event("race_over")["rows"], json!([]));
    assert_eq!(host.refused("go"), "not_racing");
}

#[test]
fn a_race_counts_down_and_ends_at_its_limit() {
    let server = InProcess::start("");
    let mut racer = server.program();
    racer.ok("6d");
    racer.ok("race 20 solver 25");
    for seconds in [3, 2, 1] {
        assert_eq!(racer.event("countdown")["seconds"], seconds);
        server.clock.advance(SECOND);
    }
    assert_eq!(racer.event("race_start")["seconds"], 600);
    server.clock.advance(SECOND * 599);
    assert_eq!(racer.event("race_finish")["millis"], 500_000);
    assert_eq!(racer.refused("next"), "racing");
    server.clock.advance(SECOND);
    assert_eq!(column(&racer.event("race_over"), "rank"), json!([1, null]));
    assert_eq!(racer.event("returned")["game"]["moves"], 1);
}

#[test]
fn the_others_have_a_minute_after_the_winner() {
    let server = InProcess::start(QUICK_RACES);
    let mut racers = ["Ada", "Bo", "Cy"].map(|name| server.named(name).0);
    for (racer, line) in racers.iter_mut().zip(["race 12", "join", "join"]) {
        racer.ok(line);
    }
    racers[0].ok("go");
    for racer in &mut racers {
        racer.event("race_start");
    }
    let [ada, bo, cy] = &mut racers;
    server.clock.advance(SECOND * 30);
    assert_eq!(ada.finish()["place"], 1);
    server.clock.advance(SECOND * 59);
    assert_eq!(bo.finish()["place"], 2);
    let way = cy.outside_solution();
    cy.ok(way.rsplit_once(' ').unwrap().0);
    server.clock.advance(SECOND);
    let result = cy.event("race_over");
    assert_eq!(column(&result, "millis"), json!([30_000, 89_000, null]));
    assert_eq!(column(&result, "rating"), json!([1649, 1500, 1351]));
    assert_eq!(column(&ada.ok("top race"), "rating"), column(&result, "rating"));
}

#[test]
fn a_guests_results_lapse_one_by_one_unless_claimed() {
    let server = InProcess::start("guest_days = 2");
    let (mut guest, mut claimer) = (server.program(), server.program());
    guest.win("first-lesson");
    claimer.win("first-lesson");
    server.clock.advance(DAY);
    guest.win("seven-paces");
    claimer.ok("name Ada");
    server.clock.advance(DAY + MINUTE * 10);
    eventually(|| column(&guest.ok("top first-lesson"), "name") == json!(["Ada"]));
    assert_eq!(guest.ok("top seven-paces")["players"], 1);
    server.clock.advance(DAY);
    eventually(|| guest.ok("top seven-paces")["players"] == 0);
    assert_eq!(server.database().number("SELECT COUNT(*) FROM players"), 1);
}

#[test]
fn wins_are_recorded_in_the_midst_of_a_great_expiry() {
    let server = InProcess::start("");
    let (mut ada, mut database) = (server.program(), server.database());
    database.run(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
         INSERT INTO players SELECT i, 'guest-' || i, 'guest-' || i, NULL FROM n;
         CREATE TABLE witness AS SELECT 0 AS guests;
         CREATE TRIGGER witness AFTER INSERT ON results
         BEGIN UPDATE witness SET guests = (SELECT COUNT(*) FROM players WHERE key_hash IS NULL); END",
    );
    // With the writer held, the first of the expiry's writes is queued, and then the win.
    let hold = super::faults::Hold::writer(&server);
    server.clock.advance(MINUTE * 10);
    eventually(|| server.services.store.waiting_writes() == 2);
    let moves = ada.outside_solution();
    ada.send(moves + "\n");
    eventually(|| server.services.store.waiting_writes() == 3);
    drop(hold);
    assert_eq!(ada.reply()["result"]["recorded"], true);
    assert_eq!(database.number("SELECT guests FROM witness"), 900 + 1);
    eventually(|| database.number("SELECT COUNT(*) FROM players") == 1);
}

#[test]
fn a_forgotten_name_leaves_the_feed_too() {
    let server = InProcess::start("");
    let (mut ada, _) = server.named("Ada");
    ada.ok("forget me");
    ada.ok("yes");
    let mut database = server.database();
    assert_eq!(database.number("SELECT COUNT(*) FROM feed"), 2);
    eventually(|| {
        server.clock.advance(MINUTE * 10);
        database.number("SELECT COUNT(*) FROM feed") == 0
    });
}

#[test]
fn a_changed_game_is_kept_within_ten_seconds_and_an_idle_player_has_no_timer() {
    let server = InProcess::start("");
    let ((mut ada, login), mut guest) = (server.named("Ada"), server.program());
    let mut database = server.database();
    for (moves, line) in [(1, "6d"), (3, "9l 5d"), (2, "undo")] {
        ada.ok(line);
        guest.ok(line);
        server.clock.advance(SECOND * 9);
        eventually(|| database.number("SELECT COALESCE(MAX(moves), 0) FROM saves") == moves);
    }
    ada.ok("board");
    // Housekeeping's is the one that is left.
    eventually(|| server.clock.sleepers() == 1);
    let elsewhere = server.beside("");
    assert_eq!(elsewhere.program().ok(&login)["game"]["moves"], 2);
}

#[test]
fn setting_the_date_back_changes_no_rate_and_no_games_time() {
    let server = InProcess::start("");
    let mut player = server.program();
    for _ in 0..5 {
        player.ok("say hello");
    }
    player.ok("6d");
    *server.clock.setback.lock().unwrap() = 30 * MINUTE;
    server.clock.advance(MINUTE);
    player.ok("say still here");
    assert_eq!(player.finish()["millis"], 60_000);
}
