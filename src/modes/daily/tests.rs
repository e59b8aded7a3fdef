//! The rules of the daily puzzle.

use std::collections::HashSet;

use crate::calendar::Day;
use crate::harness::*;
use crate::model::Grade;

#[test]
fn the_daily_is_shared_stored_and_ranked() {
    let server = Harness::start("");
    let mut program = server.program();
    let dealt = program.ok("daily");
    assert_eq!(program.refused("hint"), "hints_off");
    assert_eq!(program.finish()["result"]["rank"], 1);
    let server = server.restart();
    let mut program = server.program();
    let (again, top) = (program.ok("play daily"), program.ok("top daily"));
    assert_eq!((&again["game"], &top["players"]), (&dealt["game"], &json!(1)));
}

#[test]
fn the_daily_has_a_sister_an_archive_and_a_share_text() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    assert_eq!(ada.refused("share"), "no_result");
    let easy = ada.ok("daily easy")["game"].clone();
    assert!(easy["optimal"]["moves"].as_u64().unwrap() <= 14);
    assert_eq!(server.program().ok("play daily easy")["game"], easy);
    assert_eq!(ada.finish()["result"]["rank"], 1);
    assert_eq!(
        [ada.ok("top daily easy")["players"].clone(), ada.ok("top daily")["players"].clone()],
        [1, 0]
    );
    assert_has(ada.ok("share")["text"].as_str().unwrap(), "(+0)");

    let past = ada.ok("daily yesterday")["game"].clone();
    let date = past["title"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(server.program().ok(&format!("daily {date}"))["game"], past);
    ada.ok("hint");
    assert_eq!(ada.finish()["result"]["unranked"], "practice");
    for (line, code) in [
        ("daily 9999-01-01", "no_such_layout"),
        ("daily 1999-01-01", "no_such_layout"),
        ("daily 2024-13-01", "usage"),
    ] {
        assert_eq!(ada.refused(line), code);
    }
}

#[test]
fn an_attempt_may_be_finished_in_the_hour_after_the_turn_while_solutions_stay_hidden() {
    let server = Harness::start("");
    let [mut early, mut late, mut later] =
        ["Early", "Late", "Later"].map(|name| server.named(name).0);
    for player in [&mut early, &mut late, &mut later] {
        player.ok("daily");
        player.waver();
    }
    later.ok("save");
    early.finish();
    server.clock.advance(HOUR * 13 - SECOND);
    assert_eq!(late.ok("daily")["game"]["day"], "2024-10-05");
    for line in ["replay Early daily yesterday", "watch Later"] {
        assert_eq!(early.refused(line), "hidden");
    }
    let mut outsider = server.program();
    assert_eq!(outsider.ok("daily yesterday")["game"]["ranked"], false);
    assert_eq!(outsider.refused("solve"), "hints_off");
    assert_eq!(late.ok("daily yesterday")["game"]["moves"], 1);
    assert_eq!(late.finish()["result"]["ranked"], true);

    server.clock.advance(SECOND);
    assert_eq!(later.ok("board")["game"]["ranked"], false);
    assert_eq!(later.finish()["result"]["unranked"], "daily_over");
    assert_eq!(column(&later.ok("top"), "name"), json!(["Late", "Early"]));
    assert_eq!(later.ok("load")["game"]["kind"], "practice");
    early.ok("replay Late daily yesterday");
    outsider.ok("solve");
}

#[test]
fn only_the_first_attempt_is_ranked_and_nothing_forgives_a_move() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    let dealt = ada.ok("daily");
    assert_has(dealt["message"].as_str().unwrap(), "first attempt");
    ada.ok("save");
    ada.ok("play classic");
    ada.ok("daily");
    ada.waver();
    let unmoved = format!("resume game {}", dealt["own"]["id"].as_str().unwrap());
    for way_back in ["restart", "load", "daily", "play daily", &unmoved] {
        assert_eq!(ada.ok(way_back)["game"]["moves"], 1, "{way_back}");
    }
    ada.ok("play classic");
    let server = server.restart();
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("daily")["game"]["moves"], 1);
    assert_eq!(ada.finish()["result"]["gap"]["moves"], 1);

    for again in ["restart", "daily", "load"] {
        assert_eq!(ada.ok(again)["game"]["ranked"], false, "{again}");
        assert_eq!(ada.refused("hint"), "hints_off");
        assert_eq!(server.program().refused("watch Ada"), "hidden");
        assert_eq!(ada.finish()["result"]["unranked"], "practice");
    }
    assert_eq!(column(&ada.ok("top daily"), "gap"), json!([1]));
    let shared = ada.ok("share")["text"].as_str().unwrap().to_owned();
    assert!(shared.contains("(+1)") && !shared.contains("0:00"), "{shared}");
    assert_eq!(
        ada.ok("stats")["stats"]["daily_results"][1],
        json!({"from": 1, "to": 2, "results": 1})
    );
}

#[test]
fn a_guests_game_is_no_second_attempt_for_the_name_that_they_log_in_to() {
    for is_finished_first in [true, false] {
        let server = Harness::start("");
        let (mut ada, login) = server.named("Ada");
        ada.ok("daily easy");
        ada.waver();
        ada.waver();
        let mut guest = server.program();
        guest.ok("daily easy");
        let first = guest.solution_moves().remove(0);
        if is_finished_first {
            guest.finish()
        } else {
            guest.ok(&first)
        };
        assert_eq!(guest.ok(&login)["game"]["moves"], 2);
        assert_eq!(guest.ok("top daily easy")["players"], 0);
        if !is_finished_first {
            assert_eq!(guest.ok("resume")["game"]["ranked"], false);
        }
        guest.ok("daily easy");
        guest.finish();
        assert_eq!(column(&guest.ok("top daily easy"), "gap"), json!([2]));
    }
}

fn streaks(player: &mut Client<Pipe>) -> Value {
    let stats = player.ok("stats")["stats"].clone();
    json!([stats["daily_streak"], stats["best_streak"]])
}

#[test]
fn a_streak_follows_the_players_own_days() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    // At 23:00 UTC, then at 01:00 after a day without play, at 23:00 on the same board, and 26 hours later.
    for (hours, streak) in [(11, 1), (26, 2), (22, 2), (26, 3)] {
        server.clock.advance(hours * HOUR);
        ada.win("daily easy");
        assert_eq!(streaks(&mut ada), json!([streak, streak]));
    }
    server.clock.advance(47 * HOUR - SECOND);
    assert_eq!(streaks(&mut ada), json!([3, 3]));
    server.clock.advance(SECOND);
    assert_eq!(streaks(&mut ada), json!([0, 3]));
    ada.win("daily");
    assert_eq!(streaks(&mut ada), json!([1, 3]));
}

#[test]
fn the_day_turns_in_the_servers_zone() {
    let server = Harness::start("time_zone = 'Asia/Shanghai'");
    let mut ada = server.player();
    assert_has(&ada.say("daily"), "4:00:00 left");
    server.clock.advance(4 * HOUR);
    assert_has(&ada.say("board"), "1:00:00 to finish");
    assert_has(&ada.say("daily"), "daily 2024-10-05");
}

#[test]
fn a_change_of_zone_loses_no_result_and_no_streak() {
    let server = Harness::start("time_zone = 'Pacific/Kiritimati'");
    let (mut ada, login) = server.named("Ada");
    ada.win("daily");
    let board = ada.ok("daily")["game"].clone();
    assert_eq!(board["day"], "2024-10-05");
    let grid = ada.export("grid");

    let server = server.restart_in("Pacific/Pago_Pago");
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(
        (ada.ok("top daily 2024-10-05")["players"].clone(), streaks(&mut ada)),
        (json!(1), json!([1, 1]))
    );
    ada.ok(&format!("import {grid}"));
    eventually(|| ada.ask("hint")["ok"] == false);

    // It is still the day after the win here, but two days after it in the next zone.
    server.clock.advance(60 * HOUR);
    let server = server.restart_in("Pacific/Kiritimati");
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("daily")["game"]["day"], "2024-10-07");
    ada.finish();
    assert_eq!(streaks(&mut ada), json!([2, 2]));
}

#[test]
fn a_year_of_dailies_has_no_repeat() {
    let server = Harness::start("");
    let (dailies, mut families) = (&server.services().modes.dailies, HashSet::new());
    for day in 0..366 {
        let document = server.block_on(dailies.deal_past(Grade::Easy.on(Day(day)))).unwrap();
        assert!(families.insert(document.layout.family()), "{day}");
    }
}

#[test]
fn a_dailys_better_moves_wait_until_tomorrow() {
    let server = Harness::on_sqlite("");
    server
        .database()
        .run("INSERT INTO dailies VALUES (20000, 'daily', '1123/4553/677./0089/00.9')");
    let (mut ada, _) = server.named("Ada");
    ada.ok("daily");
    ada.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    let better = |reply: Value| reply["review"]["detours"][0]["better"].clone();
    assert_eq!(
        [better(ada.ok("review")), better(ada.ok("review daily"))],
        [Value::Null, Value::Null]
    );
    assert_eq!(ada.refused("review 2"), "hints_off");
    server.clock.advance(DAY);
    ada.ok("daily");
    assert!(better(ada.ok("review 2024-10-04")).is_string());
    assert!(ada.ok("review 2")["solution"].is_string());
    ada.ok("daily yesterday");
    assert!(better(ada.ok("review")).is_string());
    assert_eq!(ada.ok("top")["players"], 1);
}

#[test]
fn a_daily_that_a_name_has_only_looked_at_forgives_no_move_of_a_guest() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    for line in ["daily", "logout", "daily"] {
        ada.ok(line);
    }
    ada.waver();
    ada.ok("restart");
    let moves = ada.ok("board")["game"]["moves"].clone();
    assert_ne!(moves, 0);
    ada.ok(&login);
    assert_eq!(ada.ok("daily")["game"]["moves"], moves);
}

#[test]
fn a_guests_second_attempt_is_struck_but_keeps_the_streak_and_practice_has_a_review() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok("daily easy");
    ada.waver();
    ada.ok("logout");
    ada.ok("daily easy");
    ada.finish();
    ada.ok("restart");
    ada.finish();
    assert_eq!(ada.ok("review")["review"]["wasted"], 0);
    let back = ada.ok(&login);
    assert_eq!([&back["struck"], &back["daily_streak"]], [1, 1]);
}
