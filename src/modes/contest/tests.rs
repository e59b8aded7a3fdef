//! What counts in a contest, and what is kept from its players, as its time passes.

use crate::harness::*;

#[test]
fn only_a_game_begun_and_finished_within_it_counts() {
    let server = Harness::start("");
    server.admin("contest open quiz --layouts first-lesson --minutes 40 --starts 5m");
    let [(mut early, _), (mut saver, _), (mut within, _), (mut late, _)] =
        ["Early", "Saver", "Within", "Late"].map(|name| server.named(name));
    for player in [&mut early, &mut saver, &mut within, &mut late] {
        player.ok("play first-lesson");
    }
    early.ok("9u");
    saver.ok("9u");
    saver.ok("save");
    server.clock.advance(5 * MINUTE);
    assert_eq!(within.event("contest_open")["seconds"], 2400);
    saver.ok("load");
    for player in [&mut early, &mut saver] {
        let result = player.finish()["result"].clone();
        assert_eq!([&result["ranked"], &result["contest"]["counted"]], [true, false]);
    }
    within.ok("9u");
    late.ok("9u");
    server.clock.advance(40 * MINUTE - SECOND);
    assert_eq!(within.ok("contest")["seconds"], 1);
    assert_eq!(within.finish()["result"]["contest"]["counted"], true);
    server.clock.advance(SECOND);
    assert_eq!(late.finish()["result"]["contest"]["counted"], false);
    assert_eq!(column(&late.event("contest_over"), "name"), json!(["Within"]));
    assert_eq!(column(&late.ok("top contest"), "name"), json!(["Within"]));
}

#[test]
fn points_come_first_and_then_time() {
    let server = Harness::start("");
    server.admin("contest open quiz --layouts first-lesson --minutes 40");
    let play = |player: &mut Client<Pipe>, seconds, rest| {
        player.ok("play first-lesson");
        player.ok("9u");
        server.clock.advance(SECOND * seconds);
        player.ok(rest);
    };
    let [mut slow, mut quick, mut hasty] =
        ["Slow", "Quick", "Hasty"].map(|name| server.named(name).0);
    play(&mut hasty, 1, "8d 9d 8u 9u 8dr 0r");
    play(&mut quick, 20, "8dr 0r");
    // Neither a game worked out and then typed afresh, nor one typed again, is a quicker solve.
    server.clock.advance(SECOND * 30);
    play(&mut slow, 0, "8dr 0r");
    play(&mut quick, 1, "8dr 0r");
    let table = slow.ok("top contest");
    assert_eq!(column(&table, "name"), json!(["Quick", "Slow", "Hasty"]));
    assert_eq!(column(&table, "millis"), json!([21_000, 51_000, 1000]));
    assert_eq!(column(&table, "rank"), json!([1, 2, 3]));
}

#[test]
fn the_winner_is_not_announced_while_wins_wait() {
    let server = Harness::on_sqlite("");
    server.admin("contest open quiz --layouts first-lesson,side-step --minutes 1");
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.named(name).0);
    ada.win("first-lesson");
    let mut lock = server.database();
    lock.run("BEGIN IMMEDIATE");
    for layout in ["first-lesson", "side-step"] {
        assert_eq!(bo.win(layout)["recorded"], false);
    }
    server.clock.advance(MINUTE);
    assert_eq!(bo.refused("save"), "storage");
    drop(lock);
    assert_eq!(ada.event("contest_over")["winner"], "Bo");
}

#[test]
fn its_boards_get_no_help_and_no_onlookers_until_it_ends() {
    let server = Harness::start("[limits]\nidle_minutes = 0");
    let [(mut ada, _), (mut bo, _), (mut copyist, _)] =
        ["Ada", "Bo", "Cy"].map(|name| server.named(name));
    ada.win("side-step");
    ada.ok("restart");
    bo.ok("watch Ada");
    server.admin("contest open term --layouts side-step --minutes 129600");
    let way = ada.solution();
    ada.ok(way.split(' ').next().unwrap());
    bo.event("watch_ended");
    copyist.ok(&format!("import {}", ada.ok("export grid")["text"].as_str().unwrap()));
    server.clock.advance(89 * DAY);
    for line in ["hint", "hint piece", "solve", "review", "review 0"] {
        assert_eq!(
            [ada.refused(line), copyist.refused(line.replace("review 0", "hint").as_str())],
            ["hints_off"; 2],
            "{line}"
        );
    }
    for line in ["watch Ada", "replay Ada side-step"] {
        assert_eq!(bo.refused(line), "hidden", "{line}");
    }
    server.clock.advance(DAY);
    ada.ok("hint");
    bo.ok("watch Ada");
    bo.ok("replay Ada side-step");
}

#[test]
fn fresh_boards_are_secret_until_the_start_and_next_goes_through_them() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    server.admin("contest open cup --fresh 4,6,6 --minutes 10 --starts 1m");
    assert_eq!(ada.event("contest_announced")["starts_in"], 60);
    assert_eq!(ada.ok("contest")["rows"], json!([]));
    for line in ["play cup/1", "play cup", "top cup/1"] {
        assert_eq!(ada.refused(line), "contest_shut", "{line}");
    }
    server.clock.advance(MINUTE);
    assert_eq!(column(&ada.ok("contest"), "id"), json!(["cup/1", "cup/2", "cup/3"]));
    for (line, id, optimum) in
        [("play cup/2", "cup/2", 6), ("next", "cup/1", 4), ("next", "cup/3", 6)]
    {
        let game = ada.ok(line)["game"].clone();
        assert_eq!((&game["layout"], &game["optimal"]["moves"]), (&json!(id), &json!(optimum)));
        ada.finish();
    }
    assert_eq!(column(&ada.ok("top contest cup"), "points"), json!([300.0]));
    server.clock.advance(10 * MINUTE);
    ada.ok("play cup/1");
    assert_eq!(ada.ok("hint")["remaining"], 4);
}

#[test]
fn two_servers_on_one_database_hold_one_contest() {
    let first = Harness::on_sqlite("");
    let second = first.beside();
    let (mut ada, _) = second.named("Ada");
    first.admin("contest open cup --fresh 5 --minutes 10");
    ada.event("contest_open");
    ada.win("cup/1");
    let mut viewer = first.program();
    eventually(|| column(&viewer.ok("top contest"), "name") == json!(["Ada"]));
}

#[test]
fn a_contests_rows_follow_their_player() {
    let server = Harness::start("");
    server.admin("contest open quiz --layouts first-lesson,side-step --minutes 40");
    let (mut ada, login) = server.named("Ada");
    ada.win("first-lesson");
    let mut guest = server.program();
    guest.win("side-step");
    guest.ok(&login);
    server.admin("rename Ada Eve");
    let table = guest.ok("top contest");
    assert_eq!([column(&table, "name"), column(&table, "solves")], [json!(["Eve"]), json!([2])]);
    server.admin("remove-score Eve side-step");
    assert_eq!(column(&guest.ok("top contest quiz"), "solves"), json!([1]));
    server.admin("delete-player Eve");
    assert_eq!(server.program().ok("top quiz")["rows"], json!([]));
}

#[test]
fn an_extension_is_announced_and_lets_later_games_count() {
    let server = Harness::start("");
    server.admin("contest open quiz --layouts first-lesson --minutes 40");
    let (mut ada, _) = server.named("Ada");
    ada.win("seven-paces");
    server.clock.advance(39 * MINUTE);
    server.admin("contest extend quiz --minutes 10");
    assert_eq!(ada.event("contest_extended")["seconds"], 660);
    server.clock.advance(11 * MINUTE - SECOND);
    assert_eq!(ada.win("first-lesson")["contest"]["counted"], true);
    server.clock.advance(SECOND);
    assert_eq!(ada.event("contest_over")["winner"], "Ada");
}
