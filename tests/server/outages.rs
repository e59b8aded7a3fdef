//! What holds while the database is locked, broken or taken away.

use std::fs;

use serde_json::json;

use crate::harness::*;
use crate::release::tunnel;

const TRUSTED: (&str, &str) = ("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']");

#[test]
fn a_solution_seen_during_an_outage_is_still_held_against_the_name() {
    let server = Server::start();
    let (mut ada, login) = server.named("Ada");
    let lock = server.lock_database();
    let moves = ada.ok("solve")["solution"].as_str().unwrap().to_owned();
    ada.ok("quit");
    ada.rest();
    let mut again = server.program();
    assert_eq!(again.refused(&login), "storage");
    drop(lock);
    again.ok(&login);
    again.ok("restart");
    assert_eq!(again.ok(&moves)["result"]["unranked"], "assisted");
}

#[test]
fn a_login_resumes_the_newest_game_and_a_refused_one_displaces_nobody() {
    let server = Server::start();
    let (mut first, login) = server.named("Ada");
    first.ok("6d");
    let mut second = server.program();
    second.ok(&login);
    let lock = server.lock_database();
    let mut third = server.program();
    assert_eq!(third.refused(&login), "storage");
    second.ok("9l 5d 2r 4r");
    second.ok("quit");
    second.rest();
    assert_eq!(third.refused(&login), "storage");
    drop(lock);
    assert_eq!(third.ok(&login)["game"]["moves"], 5);
}

#[test]
fn what_needs_an_answer_is_refused_and_never_happens() {
    let mut server = Server::start();
    let ((mut ada, login), mut guest) = (server.named("Ada"), server.program());
    let lock = server.lock_database();
    ada.ok("forget me");
    for line in ["yes", "key", "name Eve", "save"] {
        assert_eq!(ada.refused(line), "storage", "{line}");
    }
    assert_eq!([guest.refused("name Bo"), guest.refused("daily")], ["storage"; 2]);
    assert_eq!(server.try_admin("reset-key Ada").0, 1);
    assert_has(&server.admin("status"), "FAILING");
    drop(lock);
    eventually(|| server.admin("status").contains("storage: ok, 0 writes waiting"));
    server.stop("KILL");
    server.start_again();
    let mut program = server.program();
    program.ok("name Bo");
    program.ok(&login);
    assert_eq!(program.ok("saves")["rows"], json!([]));
}

#[test]
fn no_player_can_fill_the_queue_for_others() {
    let server = Server::with(&[TRUSTED]);
    let ((mut busy, _), (mut ada, login)) = (server.named("Busy"), server.named("Ada"));
    let lock = server.lock_database();
    for line in ["saves", "lang", "restart", "hint"].iter().cycle().take(2000) {
        busy.ask(line);
    }
    let status = server.admin("status");
    let waiting = status.split_once("FAILING, ").unwrap().1.split(' ').next().unwrap();
    assert!(waiting.parse::<u32>().unwrap() <= 64, "{status}");
    ada.ok("solve");
    assert_eq!(ada.win("first-lesson")["ranked"], true);
    drop(lock);
    let mut again = server.program();
    again.ok(&login);
    assert_eq!(column(&again.ok("top first-lesson"), "name"), json!(["Ada"]));
    assert_eq!(again.win("classic")["unranked"], "assisted");
}

#[test]
fn a_write_that_can_never_succeed_fails_alone() {
    let server = Server::on_sqlite(&[]);
    server.sql(
        "INSERT INTO players VALUES (1, 'Eve', 'eve', 'unknown');
         CREATE TRIGGER broken BEFORE INSERT ON results WHEN NEW.moves = 81
         BEGIN SELECT RAISE(ABORT, 'broken'); END",
    );
    let [mut before, mut doomed, mut after] = [(); 3].map(|()| server.program());
    assert_eq!(before.refused("name Eve"), "name_taken");
    // The lock puts all three in one group.
    let lock = server.lock_database();
    for (client, layout) in
        [(&mut before, "first-lesson"), (&mut doomed, "classic"), (&mut after, "first-lesson")]
    {
        assert_eq!(client.win(layout)["recorded"], false);
    }
    drop(lock);
    eventually(|| after.ok("top first-lesson")["players"] == 2);
    assert_eq!(doomed.win("classic")["unranked"], "storage");
    assert_eq!(after.win("seven-paces")["recorded"], true);
    assert_eq!(after.ok("top classic")["players"], 0);
    eventually(|| server.log().contains("unwritten win"));
}

#[test]
fn writes_that_meet_damage_wait_for_its_repair_and_hold_up_no_other() {
    let server = Server::on_sqlite(&[]);
    let (mut ada, _) = server.named("Ada");
    server.sql("ALTER TABLE results RENAME TO hidden");
    let result = ada.win("first-lesson");
    assert_eq!((&result["ranked"], &result["recorded"]), (&json!(true), &json!(false)));
    assert_has(&server.admin("status"), "cause: no such table");
    server.named("Bo");
    server.sql("ALTER TABLE hidden RENAME TO results");
    eventually(|| ada.ok("top first-lesson")["players"] == 1);
    assert_has(&server.admin("status"), "storage: ok");
}

#[test]
fn a_mute_a_load_and_the_last_choice_all_work_through_an_outage() {
    let server = Server::start();
    let (mut ada, login) = server.named("Ada");
    ada.ok("save");
    let lock = server.lock_database();
    ada.ok("load");
    assert_has(&server.admin("mute Ada"), "not stored yet");
    assert_eq!(ada.refused("say hello"), "muted");
    for line in ["color"; 70].into_iter().chain(["private on", "quit"]) {
        ada.ok(line);
    }
    ada.rest();
    drop(lock);
    let mut again = server.program();
    again.ok(&login);
    assert_eq!(server.program().refused("watch Ada"), "hidden");
}

#[test]
fn a_database_that_is_put_back_in_time_records_nothing() {
    let server = with_a_backup();
    server.sql("UPDATE feed_head SET position = position - 1");
    assert_eq!(server.program().win("classic")["recorded"], false);
    eventually(|| server.admin("status").contains("written over"));
}

#[test]
fn an_ssh_key_that_could_not_log_in_says_so_and_stays_with_its_name() {
    let server = Server::with(&[("config/server.toml", tunnel::SSH_ON)]);
    let mut eve = tunnel::connect(&server, 1);
    eve.until("\n> ");
    eve.say("name Eve");
    let lock = server.lock_database();
    let mut guest = tunnel::connect(&server, 1);
    assert_has(&guest.until("\n> "), "has not logged you in");
    drop(lock);
    guest.say("name Other");
    assert_has(&tunnel::connect(&server, 1).until("\n> "), "Welcome back, Eve");
}

/// A server with Ada's win, then a backup, then Bo's.
fn with_a_backup() -> Server {
    let server = Server::on_sqlite(&[]);
    server.named("Ada").0.win("first-lesson");
    server.admin("backup copy.db");
    server.named("Bo").0.win("first-lesson");
    eventually(|| {
        let status = server.admin("status");
        status.contains("connected: 0") && status.contains(" 0 writes waiting")
    });
    server
}

fn winners(server: &Server) -> serde_json::Value {
    column(&server.program().ok("top first-lesson"), "name")
}

#[test]
fn a_deleted_database_records_nothing_and_is_rescued() {
    let mut server = with_a_backup();
    for file in ["data/klotski.db", "data/klotski.db-wal", "data/klotski.db-shm"] {
        fs::remove_file(server.path(file)).unwrap();
    }
    assert_eq!(server.program().win("classic")["recorded"], false);
    assert_has(&server.admin("status"), "deleted, moved or replaced");
    server.stop("KILL");
    let mut files = fs::read_dir(server.path("data")).unwrap().map(|entry| entry.unwrap().path());
    let rescued = files.find(|path| path.to_str().unwrap().contains("klotski.db.rescued")).unwrap();
    fs::rename(rescued, server.path("data/klotski.db")).unwrap();
    server.start_again();
    assert_eq!(winners(&server), json!(["Ada", "Bo"]));
}

#[test]
fn a_swapped_database_records_nothing_and_is_left_as_it_was_put() {
    let renamed = |from: &_, to: &_| fs::rename::<&std::path::Path, &std::path::Path>(from, to);
    let copied =
        |from: &_, to: &_| fs::copy::<&std::path::Path, &std::path::Path>(from, to).map(drop);
    for (swap, signal) in [
        (&renamed as &dyn Fn(&_, &_) -> _, "KILL"),
        (&copied, "KILL"),
        (&renamed, "TERM"),
        (&copied, "TERM"),
    ] {
        let mut server = with_a_backup();
        swap(&server.path("copy.db"), &server.path("data/klotski.db")).unwrap();
        assert_eq!(server.program().refused("name Cy"), "storage");
        // A win that waits would hold up a gentle stop for ten seconds.
        if signal == "KILL" {
            assert_eq!(server.program().win("first-lesson")["recorded"], false);
        }
        server.stop(signal);
        server.start_again();
        assert_eq!(winners(&server), json!(["Ada"]));
    }
}

#[test]
fn a_database_that_is_moved_back_takes_the_waiting_wins() {
    let mut server = with_a_backup();
    let (mut cy, _) = server.named("Cy");
    fs::rename(server.path("data/klotski.db"), server.path("aside.db")).unwrap();
    assert_eq!(cy.win("first-lesson")["recorded"], false);
    fs::rename(server.path("aside.db"), server.path("data/klotski.db")).unwrap();
    server.restart();
    assert_eq!(winners(&server), json!(["Ada", "Bo", "Cy"]));
}

#[test]
fn nothing_rated_begins_while_the_database_is_locked_and_an_ending_waits() {
    let server = Server::with(&[("config/server.toml", "[fair_play]\nfastest_move_ms = 0")]);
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
