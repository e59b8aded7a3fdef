//! Names, keys, logging in, and what becomes of guests.

use crate::harness::*;

#[test]
fn a_key_can_be_replaced_and_a_player_forgotten() {
    let server = Harness::start("");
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
    let server = server.restart();
    let mut program = server.program();
    assert_eq!(
        (program.refused(&new), program.ok("top all")["players"].clone()),
        ("bad_login".to_owned(), json!(0))
    );
}

#[test]
fn a_line_that_cannot_be_read_is_no_to_being_forgotten() {
    let server = Harness::start("");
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

#[test]
fn logging_in_keeps_what_a_guest_just_won() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok(&solution("classic", Metric::Steps));
    let mut guest = server.program();
    guest.win("classic");
    guest.ok(&login);
    let server = server.restart();
    let mut program = server.program();
    let (by_moves, by_steps) = (program.ok("top"), program.ok("top steps"));
    assert_eq!(column(&by_moves, "name"), json!(["Ada"]));
    assert_eq!(
        (column(&by_moves, "moves"), column(&by_steps, "steps")),
        (json!([81]), json!([116]))
    );
}

#[test]
fn a_guests_results_lapse_one_by_one_unless_claimed() {
    let server = Harness::start("guest_days = 2");
    let (mut guest, mut claimer) = (server.program(), server.program());
    guest.win("first-lesson");
    claimer.win("first-lesson");
    server.clock.advance(DAY);
    guest.win("seven-paces");
    claimer.ok("name Ada");
    server.clock.advance(DAY + MINUTE * 10);
    eventually(|| column(&guest.ok("top first-lesson"), "name") == json!(["Ada"]));
    assert_eq!(guest.ok("top seven-paces")["players"], 1);
    server.clock.advance(DAY);
    eventually(|| guest.ok("top seven-paces")["players"] == 0);
    assert_eq!(server.database().number("SELECT COUNT(*) FROM players"), 1);
}

#[test]
fn a_forgotten_name_leaves_the_feed_too() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    ada.ok("forget me");
    ada.ok("yes");
    let mut database = server.database();
    assert_eq!(database.number("SELECT COUNT(*) FROM feed"), 2);
    eventually(|| {
        server.clock.advance(MINUTE * 10);
        database.number("SELECT COUNT(*) FROM feed") == 0
    });
}

#[test]
fn logging_out_keeps_the_games_and_leaves_a_new_guest_nothing() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    for line in ["private on", "play first-lesson", "solve", "play classic", "6d", "puzzle"] {
        ada.ok(line);
    }
    ada.waver();
    let reply = ada.ok("logout");
    assert_eq!(
        json!([reply["game"]["layout"], reply["game"]["moves"], reply["login"]]),
        json!(["classic", 0, null])
    );
    assert_eq!(ada.ok("stats")["stats"]["name"], reply["name"]);
    assert_eq!(
        (ada.ok("games")["games"].clone(), ada.refused("resume")),
        (json!(0), "nothing_to_resume".into())
    );
    assert_eq!(ada.win("first-lesson")["ranked"], true);

    let as_guest = ada.ok("logout")["login"].as_str().unwrap().to_owned();
    let game = ada.ok(&login)["game"].clone();
    assert_eq!(json!([game["kind"], game["moves"]]), json!(["puzzle", 1]));
    assert_eq!(column(&ada.ok("games"), "state"), json!(["playing", "playing"]));
    let mut guest = server.program();
    guest.ok(&as_guest);
    assert_eq!(guest.ok("games")["solved"], 1);
}

#[test]
fn a_forgotten_player_leaves_no_game_to_be_stored_again() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    for line in ["6d", "save", "play side-step", "4r", "forget me"] {
        ada.ok(line);
    }
    assert_eq!(ada.ok("yes")["game"]["moves"], 0);
    assert_eq!(ada.ok("quit")["login"], Value::Null);
    let server = server.restart();
    let rows = |table| server.database().number(&format!("SELECT COUNT(*) FROM {table}"));
    assert_eq!(["players", "games"].map(rows), [0, 0]);
}

#[test]
fn a_person_is_asked_before_a_rename_a_login_that_takes_wins_and_bot_on() {
    let server = Harness::start("");
    let ((_, as_bo), mut shared, mut program) =
        (server.named("Bo"), server.player(), server.program());
    let mut winners = || column(&program.ok("top first-lesson"), "name")[0].clone();
    shared.say("play first-lesson");
    shared.say("9u 8dr 0r");
    let (question, guest) = (shared.say(&as_bo), winners());
    assert_has(&question, &format!("Not {}? Type \"logout\" first", guest.as_str().unwrap()));
    shared.say("board");
    assert_has(&shared.say("yes"), "is neither a move");
    assert_eq!(winners(), guest);
    shared.say(&as_bo);
    assert_has(&shared.say("YES"), "Welcome back, Bo");
    assert_eq!(winners(), "Bo");

    shared.say("name Cy");
    assert_has(&shared.say("no"), "Nothing has changed");
    assert_has(&shared.say("name Cy"), "This renames Bo to Cy");
    assert_eq!(winners(), "Bo");
    assert_has(&shared.say("y"), "You are now Cy");
    assert_has(&shared.say("bot on"), "Not Cy?");
    assert_has(&shared.say("forget me"), "This deletes Cy");
    shared.say("bot on");
    shared.say("确认");
    assert_eq!(server.program().ok("stats Cy")["stats"]["bot"], true);
}

#[test]
fn the_admin_undoes_bot_on() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    for line in ["puzzle", "leave", "bot on"] {
        ada.ok(line);
    }
    server.admin("bot-off Ada");
    ada.event("bot_off");
    assert_eq!(ada.ok("stats")["stats"]["bot"], false);
    assert_eq!(
        ["top puzzle", "top puzzle bots"].map(|line| ada.ok(line)["players"].clone()),
        [1, 0]
    );
}

#[test]
fn a_chinese_sentence_that_begins_with_a_command_word_does_not_run_it() {
    let server = Harness::start("");
    let ((mut ada, login), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    for line in [
        "名字怎么改",
        "起名好难",
        "说话",
        "說不清",
        "保存不了",
        "存档在哪",
        "举报Bo 在哪",
        "留言Bo 在哪",
    ] {
        assert_eq!(ada.refused(line), "usage", "{line}");
    }
    assert_eq!(ada.ok("说明")["reply"], "help");
    for line in ["说 你好", "说：你好", "说　你好"] {
        ada.ok(line);
        assert_eq!(bo.event("chat")["text"], "你好");
    }
    assert_eq!(ada.ok("玩初出茅庐")["game"]["layout"], "first-lesson");
    assert_eq!(ada.ok(&login)["name"], "Ada");
}

#[test]
fn logging_out_sheds_no_mute() {
    let server = Harness::start("");
    let (mut troll, _) = server.named("Troll");
    server.admin("mute Troll");
    for _ in 0..2 {
        troll.ok("logout");
        assert_eq!(troll.refused("say again"), "muted");
    }
    server.admin("unmute Troll");
    troll.ok("say sorry");
}
