use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::harness::*;

#[test]
fn the_greeting_fits_one_screen_in_both_languages() {
    for (lang, goal) in [("en", "to the exit"), ("zh", "底边正中的出口")] {
        let server = Server::with(&[("config/server.toml", &format!("lang = '{lang}'"))]);
        let greeting = Client::connect(server.address).until("\n> ");
        assert!(
            greeting.lines().count() <= 24 && greeting.lines().all(|line| line.width() < 80),
            "{greeting}"
        );
        assert_eq!(greeting.matches('\n').count(), greeting.matches("\r\n").count());
        assert_has(&greeting, goal);
        assert_has(&greeting, "first-lesson");
        assert!(greeting.contains("| 1张 |    0曹    | 3赵 |"), "{greeting}");
    }
}

#[test]
fn every_command_has_help_that_fits_in_both_languages() {
    let server = Server::start();
    let mut player = server.player();
    for (lang, usage) in [("en", "Usage:"), ("zh", "用法：")] {
        player.say(&format!("lang {lang}"));
        let overview = player.say("help");
        assert!(overview.lines().count() <= 24, "{overview}");
        let all = player.say("help all");
        assert!(all.lines().count() <= 24, "{all}");
        let words: Vec<_> = all
            .split("\r\n\r\n")
            .next()
            .unwrap()
            .lines()
            .flat_map(|line| line.split_once(' ').unwrap().1.split_whitespace())
            .map(str::to_owned)
            .collect();
        assert!(words.len() >= 16);
        for word in words {
            let help = player.say(&format!("help {word}"));
            assert!(
                help.starts_with(&format!("{usage}{}{word}", if lang == "en" { " " } else { "" })),
                "{help}"
            );
            assert!(help.lines().all(|line| line.width() < 80), "{help}");
        }
    }
}

#[test]
fn the_console_games_habits_hold() {
    let server = Server::start();
    let mut player = server.player();
    player.say("lang zh");
    assert_has(&player.say("0 3"), "被包围了,不能移动");
    assert_has(&player.say("42 1"), "没有 42 这枚棋子");
    assert_has(&player.say("6"), "往哪边走");
    assert_has(&player.say("2"), "步数 1");
    player.say("重来");
    assert_has(&player.say(&solution("classic", "steps")), "恭喜你胜利了!");
    player.send("0 0\n");
    assert!(player.rest().ends_with("\n游戏退出.\r\n"));
}

#[test]
fn a_refusal_says_what_is_in_the_way() {
    let server =
        Server::with(&[("config/layouts/yard.toml", "grid = '#-./.10/...'\ngoal = '.0./.../...'")]);
    let mut player = server.player();
    assert_has(&player.say("2d"), "2关 cannot go down: 6兵 is in the way");
    assert_has(&player.say("8d"), "edge of the board");
    assert_has(&player.say("6d 9l 0d 5d"), "That was step 3 of your line");
    assert_has(&player.say("udno"), "Did you mean \"undo\"?");
    player.say("play yard");
    assert_has(&player.say("1u"), "only a goal piece may cross the gate");
    assert_has(&player.say("1lu"), "a wall is in the way");
}

#[test]
fn json_mode_answers_every_line_once() {
    let server = Server::start();
    let mut program = server.program();
    let game = program.ok("")["game"].clone();
    assert_eq!(game["grid"][4], json!([8, null, null, 9]));
    assert_eq!((&game["floor"][0], &game["goal"][4]), (&json!("...."), &json!(".00.")));
    assert_eq!(game["optimal"], json!({"moves": 81, "steps": 116}));

    let blocked = program.ask("6d 9l 0d");
    assert_eq!(
        (&blocked["ok"], &blocked["error"]["code"], &blocked["game"]["moves"]),
        (&json!(false), &json!("blocked"), &json!(2))
    );
    assert_eq!(program.refused("5d 9x"), "bad_move");
    assert_eq!(program.ok("history")["history"], "6d 9l");
    assert_eq!(program.ok("undo 5")["game"]["steps"], 0);
    assert_eq!(program.refused("undo"), "nothing_to_undo");
    assert_eq!(program.ok("redo")["game"]["moves"], 1);
    assert_eq!(program.ok("r")["game"]["steps"], 2);
}

#[test]
fn a_layout_is_chosen_by_id_or_either_name() {
    let server = Server::start();
    let mut program = server.program();
    for typed in ["SEVEN-PACES", "a poem in seven paces", "七步成诗"] {
        assert_eq!(program.ok(&format!("play {typed}"))["game"]["layout"], "seven-paces");
    }
    assert_has(
        program.ask("play clasic")["error"]["message"].as_str().unwrap(),
        "Did you mean \"classic\"?",
    );
}

#[test]
fn simultaneous_players_have_boards_of_their_own() {
    let server = Server::start();
    let moves = solution("classic", "moves");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let mut program = server.program();
                for (count, one) in (1..).zip(moves.split(' ')) {
                    assert_eq!(program.ok(one)["game"]["moves"], count);
                }
                assert_eq!(program.refused("6u"), "game_over");
            });
        }
    });
    assert_eq!(column(&server.program().ok("top"), "rank"), json!([1, 1, 1, 1, 1, 1, 1, 1]));
}
