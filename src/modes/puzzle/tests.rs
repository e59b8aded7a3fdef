//! The rules of rated puzzles.

use crate::harness::*;

fn change(reply: &Value) -> i64 {
    let rating = reply.pointer("/result/rating").unwrap_or(&reply["rating"]);
    rating["after"].as_i64().unwrap() - rating["before"].as_i64().unwrap()
}

#[test]
fn a_puzzle_is_one_attempt_in_which_every_move_counts() {
    let server = Harness::start(ANY_PACE);
    let (mut ada, _) = server.named("Ada");
    let dealt = ada.ok("puzzle");
    assert_eq!((&dealt["rating"], &dealt["game"]["kind"]), (&json!(1500), &json!("puzzle")));
    for help in ["hint", "hint piece", "solve", "review", "review 0"] {
        assert_eq!(ada.refused(help), "hints_off");
    }
    for way_out in [
        "play classic",
        "横刀立马",
        "skip",
        "resume",
        "save",
        "load",
        "sprint",
        "race",
        "forget me",
        "bot on",
    ] {
        assert_eq!(ada.refused(way_out), "in_contest");
    }
    assert_eq!(ada.ok("puzzle")["game"], dealt["game"]);
    ada.waver();
    ada.ok("redo");
    assert_eq!(ada.ok("restart")["game"]["moves"], 2);
    let won = ada.finish();
    assert_eq!(won["result"]["gap"]["moves"], 2);
    assert_eq!(ada.ok("review")["cost"]["unranks"], "nothing");
    assert_eq!(column(&ada.ok("top puzzle"), "rating"), json!([won["result"]["rating"]["after"]]));
    assert_eq!(ada.ok("puzzle")["rating"], won["result"]["rating"]["after"]);
    assert!(change(&ada.ok("leave")) < 0);
    let way = ada.ok("solve")["solution"].as_str().unwrap().to_owned();
    assert_eq!(ada.refused(&way), "game_over");
    ada.ok("restart");
    assert_eq!(ada.ok(&way)["result"]["rating"], Value::Null);
}

#[test]
fn a_puzzle_that_is_left_is_lost_until_its_player_comes_back() {
    let server = Harness::start(ANY_PACE);
    let (mut ada, login) = server.named("Ada");
    ada.ok("6d 9l");
    ada.ok("puzzle");
    ada.waver();
    let left = ada.ok("board")["game"].clone();
    let server = server.restart();
    let mut ada = server.program();
    assert!(ada.ok("top puzzle")["rows"][0]["rating"].as_i64().unwrap() < 1500);
    assert_eq!(ada.ok(&login)["game"], left);
    assert_eq!(ada.ok("top puzzle")["players"], 0);
    let result = ada.finish()["result"].clone();
    assert_eq!((&result["gap"]["moves"], &result["rating"]["before"]), (&json!(1), &json!(1500)));
    assert_eq!(ada.ok("resume")["game"]["moves"], 2);
}

#[test]
fn a_guests_rating_is_listed_once_they_have_a_name() {
    let server = Harness::start(ANY_PACE);
    let (_, login) = server.named("Bo");
    for (claim, names) in [("name Ada", 1), (&login, 2)] {
        let mut guest = server.program();
        guest.ok("puzzle");
        let won = guest.finish();
        assert!(change(&won) > 0);
        assert_eq!(guest.ok("top puzzle")["rows"].as_array().unwrap().len(), names - 1);
        guest.ok(claim);
        assert_eq!(guest.ok("stats")["stats"]["puzzle_rating"], won["result"]["rating"]["after"]);
    }
    let server = server.restart();
    assert_eq!(server.program().ok("top puzzle")["players"], 2);
}

#[test]
fn an_open_puzzle_does_not_bring_back_a_rating_that_the_admin_removed() {
    let server = Harness::start(ANY_PACE);
    let (mut ada, login) = server.named("Ada");
    ada.ok("puzzle");
    ada.finish();
    ada.ok("puzzle");
    server.admin("remove-score Ada puzzle");
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("stats")["stats"]["puzzle_rating"], Value::Null);
}

#[test]
fn a_guest_who_has_come_back_has_their_puzzle_kept_as_they_play() {
    let server = Harness::on_sqlite("");
    let mut guest = server.program();
    guest.ok("puzzle");
    let login = guest.ok("quit")["login"].as_str().unwrap().to_owned();
    guest.rest();
    let mut guest = server.program();
    guest.ok(&login);
    let way = guest.solution();
    guest.ok(way.split(' ').next().unwrap());
    assert_eq!(server.database().number("SELECT moves FROM games WHERE kind = 'puzzle'"), 1);
}

#[test]
fn idle_moves_pasted_in_are_no_way_out_of_a_loss() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    ada.ok("puzzle");
    server.clock.advance(MINUTE);
    let before = ada.finish()["result"]["rating"]["after"].as_i64().unwrap();
    ada.ok("puzzle");
    server.clock.advance(5 * SECOND);
    let first = ada.solution().split(' ').next().unwrap().to_owned();
    for _ in 0..40 {
        ada.ok(&first);
        ada.ok("undo");
    }
    assert_eq!(ada.finish()["result"]["program"], true);
    assert!(ada.ok("stats")["stats"]["puzzle_rating"].as_i64().unwrap() < before);
}

#[test]
fn boards_are_remembered_and_the_rating_has_a_history() {
    let server = Harness::start(ANY_PACE);
    let (_, login) = server.named("Ada");
    let (mut guest, mut ratings) = (server.program(), Vec::new());
    for _ in 0..3 {
        guest.ok("puzzle");
        ratings.push(guest.finish()["result"]["rating"]["after"].clone());
    }
    guest.ok(&login);
    guest.ok("puzzle");
    let server = server.restart();
    assert_eq!(server.database().number("SELECT COUNT(DISTINCT board) FROM puzzle_boards"), 4);
    let mut ada = server.program();
    // Leaving the fourth counts as a loss, until she is back.
    assert_eq!(ada.ok("stats Ada")["stats"]["puzzle_history"].as_array().unwrap().len(), 4);
    ada.ok(&login);
    assert_eq!(ada.ok("stats")["stats"]["puzzle_history"], json!(ratings));
    assert_has(&server.player().say("stats Ada"), &format!("{} |", ratings[2]));
}
