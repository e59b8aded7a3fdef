//! Standings, names, chat, watching and races, with several connections at once.

use serde_json::json;

use crate::harness::*;

const QUICK_RACES: (&str, &str) = ("config/server.toml", "[race]\ncountdown_seconds = 0");

#[test]
fn standings_sum_efficiency_and_records_are_announced() {
    let server = Server::start();
    let ((mut ada, _), (mut ming, _)) = (server.named("Ada"), server.named("小明"));
    ada.win("first-lesson");
    assert_eq!(ming.event("record")["layout"], "first-lesson");
    ada.win("seven-paces");
    ming.ok("8r 9l 8l 9r");
    let moves = ming.ok(&solution("classic", "steps"))["game"]["moves"].as_f64().unwrap();
    ming.ok("daily");
    ming.finish();
    assert_eq!(
        column(&ada.ok("top all"), "points"),
        json!([200.0, (81_000.0 / moves).round() / 10.0])
    );
    let stats = ada.ok("stats 小明")["stats"].clone();
    assert_eq!(
        (&stats["solves"], &stats["perfect"], &stats["daily_streak"]),
        (&json!(2), &json!(0), &json!(1))
    );
    let table = server.player().say("top all");
    let widths: Vec<_> =
        table.lines().skip(1).take(3).map(unicode_width::UnicodeWidthStr::width).collect();
    assert!(widths.iter().all(|&width| width == widths[0]), "{table}");

    assert_eq!(ada.refused("replay 小明 daily"), "hidden");
    assert_eq!(ada.ok("replay Ada first-lesson")["solution"], solution("first-lesson", "moves"));
    assert_eq!(ada.win("first-lesson")["ranked"], true);
    ming.ok("replay ada first-lesson");
    assert_eq!(ming.win("first-lesson")["ranked"], false);
}

#[test]
fn a_key_can_be_replaced_and_a_player_forgotten() {
    let mut server = Server::start();
    let (mut ada, old) = server.named("Ada");
    ada.win("first-lesson");
    let new = format!("login Ada {}", ada.ok("key")["key"].as_str().unwrap());
    let mut other = server.program();
    (0..4).for_each(|_| assert_eq!(other.refused(&old), "bad_login"));
    other.ok(&new);
    other.ok("forget me");
    other.ok("board");
    assert_eq!(other.refused("yes"), "unknown_command");
    other.ok("forget me");
    other.ok("yes");
    server.restart();
    let mut program = server.program();
    assert_eq!(
        (program.refused(&new), program.ok("top all")["players"].clone()),
        ("bad_login".to_owned(), json!(0))
    );
}

#[test]
fn chat_is_clean_limited_and_can_be_silenced() {
    let server = Server::start();
    let ((mut ada, _), (mut bo, _), mut reader) =
        (server.named("Ada"), server.named("Bo"), server.player());
    reader.say("lang zh");
    reader.send("6");
    ada.ok("say 你好\x07\u{9b}\u{202e} all");
    assert_eq!(bo.event("chat")["text"], "你好 all");
    assert_eq!(reader.until("\n> "), "\r\n<Ada> 你好 all\r\n> ");
    assert_has(&reader.say("d"), "步数 1");
    for (silence, restore) in [("ignore ada", "unignore ada"), ("quiet", "quiet off")] {
        bo.ok(silence);
        ada.ok("say unheard");
        bo.ok(restore);
    }
    ada.ok("say heard");
    assert_eq!(bo.event("chat")["text"], "heard");
    assert!((0..200).any(|_| ada.ask("say more")["error"]["code"] == "too_fast"));
    let who = bo.ok("who");
    assert_eq!(column(&who, "moves"), json!([0, 0, 1]));
    assert!(!who.to_string().contains("127.0.0.1"));
}

#[test]
fn a_board_can_be_watched_unless_it_is_private_or_the_daily() {
    let server = Server::start();
    let ((mut ada, _), mut watcher) = (server.named("Ada"), server.program());
    watcher.ok("watch ada");
    ada.ok("6d 9l");
    assert_eq!(watcher.event("watch")["game"]["moves"], 2);
    ada.ok("daily");
    watcher.event("watch_ended");
    assert!(watcher.events.is_empty());
    assert_eq!(watcher.refused("watch ada"), "hidden");
    ada.ok("play classic");
    watcher.ok("watch ada");
    ada.ok("private on");
    watcher.event("watch_ended");
    assert_eq!(watcher.refused("watch ada"), "hidden");
}

#[test]
fn a_race_is_run_rated_and_survives_its_host() {
    let mut server = Server::with(&[QUICK_RACES]);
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

#[test]
fn a_race_against_the_solver_ends_on_time_and_is_unrated() {
    let server = Server::with(&[(
        "config/server.toml",
        "lang = 'zh'\n[race]\ncountdown_seconds = 1\nlimit_seconds = 1",
    )]);
    let mut player = server.player();
    player.say("起名 小明");
    player.say("6下");
    player.send("比赛 3 求解器 0.1\n");
    let transcript = player.until("已回到你原来的对局");
    for words in ["倒计时 1", "求解器 赢得比赛", "未完成", "classic 横刀立马 步数 1"]
    {
        assert_has(&transcript, words);
    }
    assert_eq!(server.program().ok("top race")["players"], 0);
}

#[test]
fn a_race_call_is_chat_to_those_who_ignore_or_mute() {
    let server = Server::start();
    let ((mut ada, _), (mut bo, _), mut listener) =
        (server.named("Ada"), server.named("Bo"), server.program());
    listener.ok("ignore Ada");
    ada.ok("race 3");
    assert!(!bo.ok("race 3")["message"].as_str().unwrap().contains("not announced"));
    assert_eq!(listener.event("race_opened")["name"], "Bo");
    server.admin("mute Bo");
    bo.ok("leave");
    assert_has(bo.ok("race 3")["message"].as_str().unwrap(), "not announced");
}

#[test]
fn join_passes_over_a_race_that_the_player_has_left() {
    let server = Server::with(&[QUICK_RACES]);
    let [mut ada, mut bo, mut cy] = ["Ada", "Bo", "Cy"].map(|name| server.named(name).0);
    let open = bo.ok("race 3")["race"].clone();
    cy.ok("race 4");
    ada.ok("join Cy");
    cy.ok("go");
    ada.event("race_start");
    ada.ok("leave");
    assert_eq!(server.program().refused("join Ada"), "no_such_race");
    ada.ok("join Bo");
    let joined = server.named("Di").0.ok("join Ada")["race"].clone();
    assert_eq!((&joined["id"], &joined["racers"]), (&open["id"], &json!(["Bo", "Ada", "Di"])));
}

#[test]
fn a_watcher_sees_a_game_become_assisted() {
    let server = Server::start();
    server.named("Bo").0.win("classic");
    for (name, help) in [("Ada", "hint"), ("Cy", "replay Bo")] {
        let ((mut player, _), mut watcher) = (server.named(name), server.program());
        assert_eq!(watcher.ok(&format!("watch {name}"))["game"]["assisted"], false);
        player.ok(help);
        assert_eq!(watcher.event("watch")["game"]["assisted"], true);
    }
}

#[test]
fn a_line_that_cannot_be_read_is_no_to_being_forgotten() {
    let server = Server::start();
    let (mut ada, _) = server.named("Ada");
    for (line, code) in [
        (b"\xc3(\n".to_vec(), "bad_encoding"),
        ([&[b'x'; 70_000][..], b"\n"].concat(), "line_too_long"),
    ] {
        ada.ok("forget me");
        ada.send(line);
        assert_eq!(ada.reply()["error"]["code"], code);
        assert_eq!(ada.refused("yes"), "unknown_command");
    }
}
