//! A whole race through the real server.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_race_is_run_rated_and_survives_its_host() {
    let mut server = Server::with(&[("config/server.toml", "[race]\ncountdown_seconds = 0")]);
    let ((mut host, _), (mut ada, _), (mut bo, login)) =
        (server.named("Host"), server.named("Ada"), server.named("Bo"));
    ada.ok("6d");
    host.ok("race 6");
    assert_eq!(ada.event("race_opened")["name"], "Host");
    ada.ok("join host");
    bo.ok("join");
    assert_eq!(ada.refused("go"), "not_host");
    host.ok("quit");
    while ada.event("race_lineup")["racers"] != json!(["Ada", "Bo"]) {}
    ada.ok("go");
    let board = ada.event("race_start")["game"].clone();
    assert_eq!((&bo.event("race_start")["game"], &board["optimal"]["moves"]), (&board, &json!(6)));

    let grid = bo.ok("export grid")["text"].as_str().unwrap().to_owned();
    let mut outsider = server.program();
    outsider.ok(&format!("import {grid}"));
    assert_eq!(
        [outsider.refused("hint"), bo.refused("hint"), bo.refused("watch ada"), bo.refused("next")],
        ["hints_off", "hints_off", "racing", "racing"]
    );
    assert_eq!(outsider.refused("join ada"), "race_started");
    bo.ok(solution(&grid, "moves").split(' ').next().unwrap());
    assert_eq!(column(&ada.event("race_progress"), "moves"), json!([0, 1]));
    drop(bo);
    eventually(|| outsider.ask("watch ada")["error"]["code"] == "hidden");
    let mut bo = server.program();
    let back = bo.ok(&login);
    assert!(back["game"]["moves"] == 1 && back["seconds"].as_u64().is_some_and(|left| left < 600));

    assert_eq!(bo.finish()["result"]["place"], 1);
    assert_eq!(ada.event("race_finish")["name"], "Bo");
    ada.finish();
    let result = ada.event("race_over");
    assert_eq!(
        (column(&result, "name"), column(&result, "gap")),
        (json!(["Bo", "Ada"]), json!([0, 0]))
    );
    assert_eq!(ada.ok("history")["history"], "6d");
    server.restart();
    let ratings = column(&server.program().ok("top race"), "rating");
    assert!(
        ratings == column(&result, "rating")
            && ratings[0].as_i64() > Some(1500)
            && ratings[1].as_i64() < Some(1500)
    );
}
