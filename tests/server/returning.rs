//! What waits for a player, and the ways back to it.

use serde_json::{Value, json};

use crate::harness::*;

fn kinds(reply: &Value) -> Vec<&str> {
    reply["news"].as_array().unwrap().iter().map(|event| event["event"].as_str().unwrap()).collect()
}

fn quit(mut client: Client) -> Value {
    let goodbye = client.ok("quit");
    client.rest();
    goodbye
}

#[test]
fn login_tells_what_was_missed_once_and_news_repeats_it() {
    let mut server = Server::start();
    let (mut ada, login) = server.named("Ada");
    ada.ok("play first-lesson");
    ada.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    ada.ok("daily easy");
    ada.finish();
    let (mut bo, _) = server.named("Bo");
    assert_eq!(bo.ok("tell Ada Heard at once")["here"], true);
    assert_eq!(ada.event("tell")["text"], "Heard at once");
    quit(ada);
    bo.win("first-lesson");
    assert_eq!(bo.ok("tell ada \u{202e}Good\u{7} luck")["here"], false);
    server.restart();

    let mut ada = server.program();
    let back = ada.ok(&login);
    assert_eq!(kinds(&back), ["record", "tell"]);
    assert_eq!(
        (&back["news"][1]["name"], &back["news"][1]["text"]),
        (&json!("Bo"), &json!("Good luck"))
    );
    assert_eq!((&back["daily_streak"], &back["next_layout"]), (&json!(1), &json!("side-step")));
    server.program().ok("say Anyone?");
    assert_eq!(kinds(&ada.ok("news")), ["tell", "record", "tell", "chat"]);
    assert!(kinds(&server.program().ok(&login)).is_empty());
}

#[test]
fn messages_are_bounded_and_ignore_lasts() {
    let mut server = Server::start();
    let ((mut ada, login), (_, bo_login)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("ignore Bo");
    server.restart();
    let mut bo = server.program();
    bo.ok(&bo_login);
    bo.ok("tell Ada Unheard");
    for _ in 0..5 {
        server.program().ok("tell Ada From a guest");
    }
    assert_eq!(server.program().refused("tell Ada One more"), "too_many");
    server.named("Cy").0.ok("tell Ada Guests have a share of their own");
    let mut ada = server.program();
    assert_eq!(kinds(&ada.ok(&login)), ["tell"; 6]);
    for line in ["say Hello", "tell Ada Hello", "race 5"] {
        bo.ok(line);
    }
    server.admin("announce The next thing heard");
    ada.event("announcement");
    assert_eq!(ada.events, [] as [Value; 0]);
}

#[test]
fn a_guest_comes_back_by_the_line_in_the_goodbye() {
    let mut server = Server::start();
    assert_eq!(quit(server.program())["login"], Value::Null);
    let mut guest = server.program();
    guest.win("first-lesson");
    for line in ["play side-step", "solve", "play classic", "6d 9l", "lang zh"] {
        guest.ok(line);
    }
    let login = quit(guest)["login"].as_str().unwrap().to_owned();
    server.restart();

    let mut guest = server.program();
    let back = guest.ok(&login);
    assert_has(back["message"].as_str().unwrap(), "欢迎回来");
    assert_eq!((&back["game"]["moves"], &back["resumed"]), (&json!(2), &json!(true)));
    assert_eq!(column(&guest.ok("top first-lesson"), "you"), json!([true]));
    assert_eq!(guest.win("side-step")["ranked"], false);
    guest.ok(&login);
    assert_eq!(guest.ok("stats")["stats"]["solves"], 1);
    assert_eq!(server.stop("TERM"), Some(0));
    assert_eq!(guest.event("shutdown")["login"], login);
    server.start_again();

    let mut guest = server.program();
    guest.ok(&login);
    guest.ok("name Ada");
    let key = login.rsplit(' ').next().unwrap();
    assert_eq!(server.program().refused(&format!("login Ada {key}")), "bad_login");
}

#[test]
fn the_daily_has_a_sister_an_archive_and_a_share_text() {
    let server = Server::start();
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
fn resume_brings_back_what_another_game_pushed_aside() {
    let mut server = Server::start();
    let (mut ada, login) = server.named("Ada");
    assert_eq!(ada.refused("resume"), "nothing_to_resume");
    ada.ok("6d 9l 5d");
    assert_has(
        ada.ok("restart")["message"].as_str().unwrap(),
        "\"resume\" brings back your 3 moves",
    );
    assert_eq!(ada.ok("resume")["game"]["moves"], 3);
    for line in ["play first-lesson", "9u", "daily"] {
        ada.ok(line);
    }
    let afresh = ada.ok("play classic");
    assert_eq!(afresh["game"]["moves"], 0);
    assert_has(afresh["message"].as_str().unwrap(), "3 moves on classic");
    assert_eq!(ada.ok("resume")["game"]["moves"], 3);
    ada.ok("play side-step");
    server.restart();
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("saves")["rows"], json!([]));
    assert_eq!(
        [(); 2].map(|()| ada.ok("resume")["game"]["layout"].clone()),
        ["classic", "first-lesson"]
    );
    assert_eq!(ada.ok("8dr 0r")["result"]["ranked"], true);
    assert_eq!(ada.ok("resume")["game"]["moves"], 3);
}

#[test]
fn a_skipped_level_comes_last() {
    let server = Server::start();
    let (mut ada, login) = server.named("Ada");
    let walk = ["next", "skip", "next", "skip", "previous", "play 1"]
        .map(|line| ada.ok(line)["game"]["layout"].clone());
    assert_eq!(
        walk,
        ["first-lesson", "side-step", "side-step", "seven-paces", "side-step", "first-lesson"]
    );
    assert_eq!(ada.refused("previous"), "no_such_layout");
    assert_eq!(server.program().ok(&login)["next_layout"], "seven-paces");
}
