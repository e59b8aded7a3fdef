//! Exports, saves, and dealt boards.

use serde_json::json;

use crate::harness::*;

fn export(program: &mut Client, form: &str) -> String {
    program.ok(&format!("export {form}"))["text"].as_str().unwrap().to_owned()
}

#[test]
fn every_export_imports_as_practice() {
    let server = Server::start();
    let mut program = server.program();
    for (layout, forms) in [
        ("classic", &["json", "txt", "grid", "code"][..]),
        ("pennant", &["json", "txt", "grid"]),
        ("gatehouse", &["json", "txt", "grid"]),
    ] {
        let moves = solution(layout, "moves");
        let opening = moves.split(' ').take(3).collect::<Vec<_>>().join(" ");
        for &form in forms {
            let optimum =
                program.ok(&format!("play {layout}"))["game"]["optimal"]["moves"].as_u64().unwrap();
            let before = program.ok(&opening)["game"].clone();
            let text = export(&mut program, form);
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
    let server = Server::start();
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
    let server = Server::start();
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
    let mut server = Server::start();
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
    server.restart();
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["game"]["layout"], "pennant");
    assert_eq!(ada.ok("saves")["rows"].as_array().unwrap().len(), 20);
    ada.ok("load");
    assert_eq!(ada.ok("redo")["game"]["moves"], 3);
    ada.ok("undo 3");
    assert_eq!(ada.ok(&solution("classic", "moves"))["result"]["ranked"], true);
}

#[test]
fn neither_loading_nor_reconnecting_clears_the_mark() {
    let server = Server::start();
    let (mut ada, login) = server.named("Ada");
    for line in ["6d", "save", "hint", "play pennant"] {
        ada.ok(line);
    }
    assert_eq!(ada.ok("load")["game"]["assisted"], true);
    drop(ada);
    let mut ada = server.program();
    ada.ok("7d 8r");
    let game = ada.ok(&login)["game"].clone();
    assert_eq!((&game["moves"], &game["assisted"]), (&json!(1), &json!(true)));
    assert_eq!(ada.ok("load before-login")["game"]["moves"], 2);
}

#[test]
fn a_friend_can_play_a_random_boards_code() {
    let server = Server::start();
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
fn the_daily_is_shared_stored_and_ranked() {
    let mut server = Server::start();
    let mut program = server.program();
    let day = |program: &mut Client| program.ok("top daily")["day"].clone();
    let (today, dealt) = (day(&mut program), program.ok("daily"));
    assert_eq!(program.refused("hint"), "hints_off");
    assert_eq!(
        program.ok(&solution(dealt["code"].as_str().unwrap(), "moves"))["result"]["rank"],
        1
    );
    server.restart();
    let mut program = server.program();
    let (again, top) = (program.ok("play daily"), program.ok("top daily"));
    // Unless midnight has passed meanwhile.
    if day(&mut program) == today {
        assert_eq!((&again["game"], &top["players"]), (&dealt["game"], &json!(1)));
    }
}
