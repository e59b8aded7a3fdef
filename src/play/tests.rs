//! Free play: the course, saves, imports and resuming.

use crate::harness::*;

#[test]
fn the_first_levels_teach_without_spoiling() {
    let server = Harness::start("");
    let (mut player, mut program) = (server.player(), server.program());
    for number in 1..=8 {
        let started = player.say(&format!("play {number}"));
        assert_has(&started, "Tip: ");
        let example = started.split_once("Enter. \"").unwrap().1.split('"').next().unwrap();
        program.ok(&format!("play {number}"));
        let before = program.solution_moves().len();
        program.ok(example);
        assert!(number > 1 || program.solution_moves().len() >= before, "{started}");
    }
    player.say("play 1");
    assert_has(&player.say("9u 8dr 0r"), "1 of 55 levels solved. \"next\" goes on to A Side Step");
}

#[test]
fn resume_brings_back_what_another_game_pushed_aside() {
    let server = Harness::start("");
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
    let server = server.restart();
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
    let server = Harness::start("");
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

#[test]
fn every_export_imports_as_practice() {
    let server = Harness::start("");
    let mut program = server.program();
    for (layout, forms) in [
        ("classic", &["json", "txt", "grid", "code"][..]),
        ("pennant", &["json", "txt", "grid"]),
        ("gatehouse", &["json", "txt", "grid"]),
    ] {
        let moves = solution(layout, Metric::Moves);
        let opening = moves.split(' ').take(3).collect::<Vec<_>>().join(" ");
        for &form in forms {
            let optimum =
                program.ok(&format!("play {layout}"))["game"]["optimal"]["moves"].as_u64().unwrap();
            let before = program.ok(&opening)["game"].clone();
            let text = program.export(form);
            assert_eq!(text.starts_with(layout), form == "txt" && layout != "classic", "{text}");
            let after = program.ok(&format!("import {text}"))["game"].clone();
            assert!(form == "code" || after["grid"] == before["grid"], "{text}");
            assert_eq!(
                after["optimal"]["moves"].as_u64().unwrap() + 3,
                optimum + after["moves"].as_u64().unwrap(),
                "{text}"
            );
            if form == "json" {
                assert_eq!(program.ok("undo 9")["game"]["moves"], 0);
                assert_eq!(program.ok(&moves)["result"]["ranked"], false);
            }
        }
    }
    assert_eq!(program.refused("export code"), "no_code");
}

#[test]
fn a_long_export_is_pasted_in_several_lines() {
    let server = Harness::start("");
    let mut player = server.player();
    player.say(&"6d 7d 6u 7u ".repeat(200));
    let printed = player.say("export json");
    let parts: Vec<_> = printed.lines().skip(1).filter(|line| *line != "> ").collect();
    assert!(parts.len() > 2 && parts.iter().all(|part| part.len() < 990));
    for parts in [parts.clone(), parts.iter().map(|part| part.trim_end_matches('\\')).collect()] {
        player.say("restart");
        let replies: Vec<_> =
            format!("import {}", parts.join("\n")).lines().map(|line| player.say(line)).collect();
        assert_has(replies.last().unwrap(), "moves 800");
    }
    for line in ["import", "Mine", "BC.D", "BC.D", "EFAA", "EFAA", "GHIJ"] {
        player.say(line);
    }
    assert_has(&player.say(""), "(optimal 7)");
}

#[test]
fn a_bad_import_loses_nothing() {
    let server = Harness::start("");
    let mut program = server.program();
    program.ok("6d");
    for (text, code) in [
        ("BAAC/BAAC/DEEF/DGH/I..J", "bad_layout"),
        ("/etc/hostname", "bad_layout"),
        (r#"{"version":1,"layout":"1003/1003/4225/4675/8..9","history":"1ddd"}"#, "bad_layout"),
        ("BAAC/BAAC/DEFG/DEHG/I..J", "unsolvable"),
        ("BBCC/DDEF/G..F/HAAI/JAAI", "starts_solved"),
        (r#"{"version":"#, "incomplete"),
    ] {
        assert_eq!(program.refused(&format!("import {text}")), code, "{text}");
        assert_eq!(program.ok("history")["history"], "6d");
    }
}

#[test]
fn saves_keep_their_history_and_stay_ranked() {
    let server = Harness::start("");
    assert_eq!(server.program().refused("save"), "needs_name");
    let (mut ada, login) = server.named("Ada");
    ada.ok("6d 9l 5d");
    ada.ok("undo");
    (1..=20).for_each(|slot| drop(ada.ok(&format!("save {slot}"))));
    assert_eq!(
        [ada.refused("save 21"), ada.refused("save ../x"), ada.refused("load 21")],
        ["saves_full", "usage", "no_such_save"]
    );
    ada.ok("play pennant");
    ada.ok("save 20");
    let server = server.restart();
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["game"]["layout"], "pennant");
    assert_eq!(ada.ok("saves")["rows"].as_array().unwrap().len(), 20);
    ada.ok("load");
    assert_eq!(ada.ok("redo")["game"]["moves"], 3);
    ada.ok("undo 3");
    assert_eq!(ada.ok(&solution("classic", Metric::Moves))["result"]["ranked"], true);
}

#[test]
fn neither_loading_nor_reconnecting_clears_the_mark() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    for line in ["6d", "save", "hint", "play pennant"] {
        ada.ok(line);
    }
    assert_eq!(ada.ok("load")["game"]["assisted"], true);
    drop(ada);
    let mut ada = server.program();
    ada.ok("7d 8r");
    let welcome = ada.ok(&login);
    let (game, displaced) = (&welcome["game"], welcome["displaced"].as_str().unwrap());
    assert_eq!((&game["moves"], &game["assisted"]), (&json!(1), &json!(true)));
    assert_eq!(ada.ok(&format!("load {displaced}"))["game"]["moves"], 2);
}

#[test]
fn a_friend_can_play_a_random_boards_code() {
    let server = Harness::start("");
    let mut program = server.program();
    let dealt = program.ok("random 40");
    assert_eq!(dealt["game"]["optimal"]["moves"], 40);
    assert_eq!(
        server.program().ok(&format!("play {}", dealt["code"].as_str().unwrap()))["game"],
        dealt["game"]
    );
    assert!(program.ok("random hard")["game"]["optimal"]["moves"].as_u64() > Some(50));
    assert_eq!([program.refused("random 0"), program.refused("random 139")], ["usage", "usage"]);
}

#[test]
fn a_changed_game_is_kept_within_ten_seconds_and_an_idle_player_has_no_timer() {
    let server = Harness::on_sqlite("");
    let ((mut ada, login), mut guest) = (server.named("Ada"), server.program());
    let mut database = server.database();
    for (moves, line) in [(1, "6d"), (3, "9l 5d"), (2, "undo")] {
        ada.ok(line);
        guest.ok(line);
        server.clock.advance(SECOND * 9);
        eventually(|| database.number("SELECT COALESCE(MAX(moves), 0) FROM games") == moves);
    }
    ada.ok("board");
    // Housekeeping's is the one that is left.
    eventually(|| server.clock.sleepers() == 1);
    let elsewhere = server.beside();
    assert_eq!(elsewhere.program().ok(&login)["game"]["moves"], 2);
}

#[test]
fn setting_the_date_back_changes_no_rate_and_no_games_time() {
    let server = Harness::start("");
    let mut player = server.program();
    for _ in 0..5 {
        player.ok("say hello");
    }
    player.ok("6d");
    *server.clock.setback.lock().unwrap() = 30 * MINUTE;
    server.clock.advance(MINUTE);
    player.ok("say still here");
    assert_eq!(player.finish()["result"]["millis"], 60_000);
}
