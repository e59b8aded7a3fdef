//! The rules of the daily puzzle.

use crate::harness::*;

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
fn the_daily_turns_at_midnight_even_on_a_connection_that_holds_it() {
    let server = Harness::start("");
    let ((mut early, _), (mut late, _)) = (server.named("Early"), server.named("Late"));
    early.ok("daily");
    let yesterdays = late.ok("daily")["game"].clone();
    late.ok("save");
    server.clock.advance(HOUR * 12 - SECOND);
    assert_eq!(early.finish()["result"]["ranked"], true);
    assert_eq!(late.refused("watch Early"), "hidden");

    server.clock.advance(SECOND);
    assert_eq!(
        (&yesterdays["ranked"], &late.ok("board")["game"]["ranked"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(late.finish()["result"]["unranked"], "daily_over");
    late.ok("restart");
    assert_eq!(late.finish()["result"]["unranked"], "daily_over");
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
