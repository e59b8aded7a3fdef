//! Rated puzzles, sprints and challenges.

use serde_json::{Value, json};

use crate::harness::*;

/// Tests move faster than any hand.
pub const ANY_PACE: (&str, &str) =
    ("config/server.toml", "[fair_play]\nfastest_move_ms = 0\n[race]\ncountdown_seconds = 0");

impl Client {
    pub fn grid(&mut self) -> String {
        self.ok("export grid")["text"].as_str().unwrap().to_owned()
    }

    /// Makes a move, and takes it back.
    pub fn waver(&mut self) {
        let first = self.way().remove(0);
        self.ok(&first);
        self.ok("undo");
    }
}

fn change(reply: &Value) -> i64 {
    let rating = reply.pointer("/result/rating").unwrap_or(&reply["rating"]);
    rating["after"].as_i64().unwrap() - rating["before"].as_i64().unwrap()
}

#[test]
fn a_puzzle_is_one_attempt_in_which_every_move_counts() {
    let server = Server::with(&[ANY_PACE]);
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
    let mut server = Server::with(&[ANY_PACE]);
    let (mut ada, login) = server.named("Ada");
    ada.ok("6d 9l");
    ada.ok("puzzle");
    ada.waver();
    let left = ada.ok("board")["game"].clone();
    server.restart();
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
    let mut server = Server::with(&[ANY_PACE]);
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
    server.restart();
    assert_eq!(server.program().ok("top puzzle")["players"], 2);
}

#[test]
fn programs_are_listed_apart() {
    let server = Server::with(&[("config/server.toml", "[fair_play]\nfastest_move_ms = 60000")]);
    let (mut ada, login) = server.named("Ada");
    ada.ok("puzzle");
    let won = ada.finish();
    assert_eq!(won["result"]["program"], true);
    assert_has(won["message"].as_str().unwrap(), "faster than any hand");
    ada.ok("sprint");
    ada.finish();
    ada.ok("leave");
    assert_eq!(ada.event("sprint_over")["program"], true);
    let (mut bo, _) = server.named("Bo");
    bo.ok("puzzle");
    bo.ok("leave");
    let mut listed = |table: &str| column(&ada.ok(&format!("top {table}")), "name");
    assert_eq!(
        [listed("puzzle"), listed("sprint"), listed("sprint bots")],
        [json!(["Bo"]), json!([]), json!(["Ada"])]
    );
    bo.ok("bot on");
    assert_eq!([listed("puzzle"), listed("puzzle bots")], [json!([]), json!(["Ada", "Bo"])]);
    server.admin("remove-score Ada puzzle");
    server.admin("remove-score Ada sprint");
    assert_eq!([listed("puzzle bots"), listed("sprint bots")], [json!(["Bo"]), json!([])]);
    assert_eq!(bo.refused("bot off"), "usage");
    bo.ok("name Cy");
    let mut again = server.program();
    again.ok(&login);
    assert_eq!(again.ok("stats Cy")["stats"]["bot"], true);
}

#[test]
fn a_sprint_climbs_one_ladder_and_keeps_the_best() {
    let mut server = Server::with(&[ANY_PACE]);
    let (mut ada, _) = server.named("Ada");
    for boards in [3, 1] {
        let dealt = ada.ok("sprint");
        assert_eq!(
            (&dealt["seconds"], &dealt["game"]["optimal"]["moves"]),
            (&json!(180), &json!(3))
        );
        assert_eq!(ada.refused("hint"), "hints_off");
        for solved in 1..=boards {
            let next = ada.finish()["next"].clone();
            assert_eq!(
                (&next["optimal"]["moves"], &next),
                (&json!(3 + solved), &ada.ok("board")["game"])
            );
        }
        ada.ok("leave");
        let over = ada.event("sprint_over");
        assert_eq!((&over["solved"], &over["week_best"]), (&json!(boards), &json!(3)));
    }
    server.restart();
    let table = server.program().ok("top sprint");
    assert_eq!(
        (column(&table, "solved"), &table["record"]),
        (json!([3]), &json!({"name": "Ada", "solved": 3}))
    );
}

#[test]
fn a_challenge_waits_for_its_rival_and_both_hear_the_result() {
    let mut server = Server::with(&[ANY_PACE]);
    let ((mut ada, ada_login), (mut bo, bo_login)) = (server.named("Ada"), server.named("Bo"));
    let board = ada.ok("challenge Bo")["game"]["grid"].clone();
    assert_eq!([bo.refused("accept"), bo.refused("watch Ada")], ["no_such_challenge", "hidden"]);
    ada.waver();
    let moves = ada.finish()["game"]["moves"].clone();
    assert_eq!(bo.event("challenge")["name"], "Ada");
    server.restart();

    let mut bo = server.program();
    assert_eq!(bo.ok(&bo_login)["news"][0]["event"], "challenge");
    let game = bo.ok("accept Ada")["game"].clone();
    assert_eq!(
        (&game["grid"], &game["moves"], &game["ghost"]["final_moves"]),
        (&board, &json!(0), &moves)
    );
    bo.finish();
    assert_eq!(bo.event("challenge_over")["winner"], "Bo");
    assert_eq!(bo.refused("accept"), "no_such_challenge");
    let mut ada = server.program();
    assert_eq!(ada.ok(&ada_login)["news"][0]["winner"], "Bo");

    // With equal moves the quicker wins, and giving up loses on either side.
    bo.ok("rematch");
    bo.finish();
    ada.ok("accept");
    ada.ok("leave");
    assert_eq!(bo.event("challenge_over")["winner"], "Bo");
    bo.ok("rematch");
    bo.ok("leave");
    assert_eq!([(); 2].map(|()| ada.event("challenge_over")["winner"].clone()), ["Bo", "Ada"]);
    assert_eq!(ada.ok("stats Bo")["stats"]["challenges"], json!({"wins": 1, "losses": 2}));
}

#[test]
fn challenges_are_bounded_and_respect_ignore() {
    let server = Server::with(&[ANY_PACE]);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    assert_eq!(
        [ada.refused("challenge Ada"), server.program().refused("challenge Ada")],
        ["yourself", "needs_name"]
    );
    bo.ok("ignore Ada");
    ada.ok("challenge Bo");
    ada.finish();
    bo.ok("unignore Ada");
    assert_eq!((bo.ok("news")["news"].clone(), bo.events.len()), (json!([]), 0));
    for _ in 0..3 {
        ada.ok("challenge Bo");
        ada.finish();
    }
    assert_eq!(ada.refused("challenge Bo"), "too_many");
    ada.ok("forget me");
    ada.ok("yes");
    assert_eq!(bo.refused("accept"), "no_such_challenge");
}

#[test]
fn nothing_rated_begins_while_the_database_is_locked_and_an_ending_waits() {
    let server = Server::with(&[ANY_PACE]);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    let ((mut cy, _), mut guest) = (server.named("Cy"), server.program());
    ada.ok("puzzle");
    cy.ok("challenge Bo");
    guest.ok("6d");
    let lock = server.lock_database();
    for line in ["puzzle", "sprint", "challenge Ada", "tell Ada hello"] {
        assert_eq!(bo.refused(line), "storage");
    }
    assert_eq!(cy.finish()["result"]["recorded"], false);
    ada.ok("leave");
    assert_eq!(ada.refused("solve"), "storage");
    let goodbye = guest.ok("quit");
    assert_has(goodbye["message"].as_str().unwrap(), "not yet recorded");
    let login = goodbye["login"].as_str().unwrap();
    assert_eq!(server.program().refused(login), "storage");

    drop(lock);
    assert_eq!(bo.event("challenge")["name"], "Cy");
    assert_eq!(bo.ok("top puzzle")["rows"][0]["puzzles"], 1);
    ada.ok("solve");
    assert_eq!(server.program().ok(login)["game"]["moves"], 1);
}

/// Races Ada against Bo, who finishes too if `is_contested`, and gives Ada's rating.
fn race(ada: &mut Client, bo: &mut Client, moves: u32, is_contested: bool) -> i64 {
    ada.ok(&format!("race {moves}"));
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    ada.finish();
    if is_contested {
        bo.finish()
    } else {
        bo.ok("leave")
    };
    ada.event("race_over")["rows"][0]["rating"].as_i64().unwrap()
}

#[test]
fn short_races_walkovers_and_repeats_give_little() {
    let server = Server::with(&[ANY_PACE]);
    let mut pairs = (0..)
        .map(|nth| [format!("Ada{nth}"), format!("Bo{nth}")].map(|name| server.named(&name).0));
    for (moves, is_contested, ratings) in [
        (1, false, [1501; 4]),
        (12, false, [1511, 1514, 1515, 1515]),
        (12, true, [1605, 1632, 1641, 1643]),
    ] {
        let [mut ada, mut bo] = pairs.next().unwrap();
        assert_eq!([(); 4].map(|()| race(&mut ada, &mut bo, moves, is_contested)), ratings);
    }
}

#[test]
fn racers_see_who_is_ahead_then_review_and_race_again() {
    let server = Server::with(&[ANY_PACE]);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    assert_eq!(ada.refused("rematch"), "no_such_race");
    ada.ok("race 12");
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    let way = bo.way();
    bo.ok(&way[..7].join(" "));
    let rows = ada.event("race_progress");
    assert_eq!(
        (column(&rows, "ahead"), column(&rows, "progress")),
        (json!([false, true]), json!([0, 2]))
    );
    bo.finish();
    assert_eq!(bo.refused("review"), "hints_off");
    ada.finish();
    assert_eq!(bo.ok("review")["review"]["optimal_moves"], 12);
    assert_eq!(bo.ok("review 3")["remaining"], 9);
    bo.ok("6d");
    assert_eq!(bo.ok("review")["review"]["moves"], 1);

    ada.ok("rematch");
    bo.event("race_opened");
    assert_eq!(bo.event("race_opened")["rematch"], true);
    bo.ok("rematch");
    assert_eq!(ada.event("race_start")["game"]["optimal"]["moves"], 12);
}

#[test]
fn rematches_asked_for_at_once_are_one_race() {
    let server = Server::with(&[ANY_PACE]);
    let mut racers = [server.program(), server.program()];
    racers[0].ok("race 3");
    racers[1].ok("join");
    racers[0].ok("go");
    for _ in 0..50 {
        let [first, second] =
            racers.each_mut().map(|racer| racer.event("race_start")["race_id"].clone());
        assert_eq!(first, second);
        racers.iter_mut().for_each(|racer| drop(racer.ok("leave")));
        racers.iter_mut().for_each(|racer| racer.send("rematch\n"));
        racers.iter_mut().for_each(|racer| drop(racer.reply()));
    }
}

#[test]
fn an_open_puzzle_does_not_bring_back_a_rating_that_the_admin_removed() {
    let server = Server::with(&[ANY_PACE]);
    let (mut ada, login) = server.named("Ada");
    ada.ok("puzzle");
    ada.finish();
    ada.ok("puzzle");
    server.admin("remove-score Ada puzzle");
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("stats")["stats"]["puzzle_rating"], Value::Null);
}
