//! The state that a browser is sent, from which it draws its screens.

use std::net::SocketAddr;

use serde_json::{Value, json};

use crate::harness::{Tab, column, eventually, solution};
use crate::web::{new_cookie, renewed, start};

const AT_ONCE: &str = "[race]\ncountdown_seconds = 0\n[fair_play]\nfastest_move_ms = 0";

/// Opens a tab that has taken `name`, and returns it with its cookie.
fn named(web: SocketAddr, name: &str) -> (Tab, String) {
    let cookie = renewed(web, &new_cookie(web));
    let mut tab = Tab::open(web, &cookie);
    tab.ok(&format!("name {name}"));
    (tab, cookie)
}

fn finish(tab: &mut Tab) {
    let way = solution(tab.ok("export json")["text"].as_str().unwrap(), "moves");
    tab.ok(&way);
}

/// Waits for the tab to have a state that `is_wanted`.
fn state_where(tab: &mut Tab, is_wanted: impl Fn(&Value) -> bool) -> Value {
    loop {
        let state = tab.event("state")["state"].clone();
        if is_wanted(&state) {
            return state;
        }
    }
}

#[test]
fn the_first_finish_brings_the_end_forward_and_the_result_outlasts_a_reload() {
    let (_server, web) = start(AT_ONCE, &[]);
    let ((mut ada, _), (mut bo, cookie)) = (named(web, "Ada"), named(web, "Bo"));
    ada.ok("race 12");
    bo.ok("join");
    ada.ok("go");
    let time_allowed =
        |race: &Value| race["ends_at"].as_i64().unwrap() - race["starts_at"].as_i64().unwrap();
    let running = state_where(&mut bo, |state| state["race"]["phase"] == "running");
    assert_eq!(time_allowed(&running["race"]), 600_000);
    ada.event("race_start");
    finish(&mut ada);
    let race = state_where(&mut bo, |state| state["race"]["rows"][0]["rank"] == 1)["race"].clone();
    assert_eq!(time_allowed(&race), race["rows"][0]["millis"].as_i64().unwrap() + 60_000);
    bo.ok("leave");
    bo.event("race_over");
    let race = Tab::open(web, &cookie).welcome["state"]["race"].clone();
    assert_eq!((&race["phase"], &race["ended"]["game"]["kind"]), (&json!("over"), &json!("race")));
    assert_eq!(
        [column(&race, "rating_change"), column(&race, "you")],
        [json!([11, -105]), json!([false, true])]
    );
}

#[test]
fn a_racer_who_is_away_at_the_start_can_come_back_and_is_otherwise_left_out() {
    let (_server, web) = start(AT_ONCE, &[]);
    let [(mut ada, cookie), (mut bo, _), (mut cy, _), (mut di, _)] =
        ["Ada", "Bo", "Cy", "Di"].map(|name| named(web, name));
    ada.ok("race 3");
    for racer in [&mut bo, &mut cy, &mut di] {
        racer.ok("join");
    }
    drop((ada, di));
    let is_deserted = |state: &Value| {
        !state["race"].is_null()
            && column(&state["race"], "away") == json!([true, false, false, true])
    };
    assert_eq!(
        column(&state_where(&mut bo, is_deserted)["race"], "host"),
        json!([false, true, false, false])
    );
    bo.ok("go");
    bo.event("race_start");
    cy.event("race_start");
    let mut ada = Tab::open(web, &cookie);
    assert_eq!(ada.welcome["game"]["kind"], "race");
    for racer in [&mut ada, &mut bo, &mut cy] {
        finish(racer);
    }
    let result = bo.event("race_over");
    let rated: Vec<_> =
        column(&result, "rating").as_array().unwrap().iter().map(Value::is_i64).collect();
    assert_eq!(
        (column(&result, "rank"), rated),
        (json!([1, 2, 3, null]), vec![true, true, true, false])
    );
}

#[test]
fn a_rematch_waits_for_a_browser_that_is_between_connections() {
    let (server, web) = start(AT_ONCE, &[]);
    let [(mut ada, _), (mut bo, _), (mut cy, cookie)] =
        ["Ada", "Bo", "Cy"].map(|name| named(web, name));
    ada.ok("race 3");
    bo.ok("join");
    cy.ok("join");
    ada.ok("go");
    for racer in [&mut ada, &mut bo, &mut cy] {
        racer.event("race_start");
        finish(racer);
    }
    drop(cy);
    eventually(|| !server.admin("who").contains("Cy"));
    let id = ada.ok("rematch")["race"]["id"].clone();
    bo.ok("rematch");
    let mut cy = Tab::open(web, &cookie);
    assert_eq!(cy.welcome["state"]["race"]["rematch_by"], "Ada");
    assert_eq!(cy.ok("rematch")["race"]["id"], id);
    let race = state_where(&mut ada, |state| {
        state["race"]["id"] == id && state["race"]["phase"] == "running"
    });
    assert_eq!(column(&race["race"], "name"), json!(["Ada", "Bo", "Cy"]));
}

#[test]
fn a_message_is_unread_until_its_conversation_is_opened() {
    let (server, web) = start("", &[]);
    let ((mut ada, cookie), (mut bo, _)) = (named(web, "Ada"), server.named("Bo"));
    bo.ok("tell Ada Hello");
    assert_eq!(
        state_where(&mut ada, |state| state.get("inbox").is_some())["inbox"][0]["unread"],
        1
    );
    ada.ok("news");
    let mut ada = Tab::open(web, &cookie);
    // A program on the WebSocket is still told each message only once.
    assert_eq!(
        json!([ada.welcome["news"], ada.welcome["state"]["inbox"][0]["unread"]]),
        json!([[], 1])
    );
    ada.ok("inbox bo");
    assert_eq!(ada.event("state")["state"]["inbox"][0]["unread"], 0);
}

#[test]
fn the_state_is_sent_only_when_it_has_changed() {
    let (server, web) = start("", &[]);
    let mut tab = Tab::open(web, &new_cookie(web));
    for line in ["6d", "undo", "who", "play first-lesson"] {
        tab.ok(line);
    }
    server.admin("contest open quiz --layouts side-step --minutes 5");
    let state = tab.event("state")["state"].clone();
    assert_eq!(
        json!([state["contests"][0]["id"], state["player"]["newcomer"]]),
        json!(["quiz", true])
    );
    finish(&mut tab);
    assert_eq!(tab.event("state")["state"]["player"]["newcomer"], false);
    server.admin("contest close quiz");
    assert_eq!(tab.event("state")["state"]["contests"], json!([]));
}

#[test]
fn one_sender_cannot_push_out_anothers_unread_message() {
    let (server, web) = start("", &[]);
    let ((mut ada, _), (mut bo, _)) = (named(web, "Ada"), named(web, "Bo"));
    bo.ok("tell Ada Hello");
    let taken = (0..60).filter(|_| {
        ada.ok("board");
        server.program().ask("tell Ada Again")["ok"] == true
    });
    assert!((5..=20).contains(&taken.count()));
    assert_eq!(ada.ok("inbox Bo")["unread"], 1);
}

#[test]
fn a_rematch_is_one_race_though_the_solver_stood_in_and_its_offer_can_be_withdrawn() {
    let (_server, web) = start(AT_ONCE, &[]);
    let ((mut ada, cookie), (mut bo, _)) = (named(web, "Ada"), named(web, "Bo"));
    ada.ok("race 3");
    bo.ok("join");
    drop(ada);
    state_where(&mut bo, |state| state["race"]["rows"][0]["away"] == true);
    bo.ok("go");
    bo.event("race_start");
    let mut ada = Tab::open(web, &cookie);
    finish(&mut ada);
    finish(&mut bo);
    bo.event("race_over");
    ada.ok("rematch");
    state_where(&mut bo, |state| state["race"]["rematch_by"] == "Ada");
    ada.ok("leave");
    state_where(&mut bo, |state| state["race"]["rematch_by"].is_null());
    assert_eq!(ada.ok("rematch")["race"]["id"], bo.ok("rematch")["race"]["id"]);
}
