//! The first ten minutes.

use crate::harness::*;
use crate::terminal::Terminal;

const PHONE: &[u8] = b"\xff\xfa\x1f\0\x28\0\x14\xff\xf0";

#[test]
fn chinese_is_answered_in_chinese_unless_a_language_was_chosen() {
    let server = Server::start();
    for (line, answer) in [
        ("帮助", "滑动棋子"),
        ("规则", "滑动棋子"),
        ("中文", "已切换为中文"),
        ("你好！", "欢迎来到华容道"),
        ("玩 1", "初出茅庐"),
        ("横刀立马", "目标"),
        ("兵分三路", "目标"),
        ("上一关", "目标"),
        ("天气", "既不是走法"),
    ] {
        assert_has(&server.player().say(line), answer);
    }
    assert_has(&server.player().say("兵下"), "moves 1");
    let mut player = server.player();
    player.say("lang en");
    assert_has(&player.say("帮助"), "Slide the pieces");
    assert_has(server.program().ok("帮助")["message"].as_str().unwrap(), "Slide the pieces");
}

#[test]
fn line_mode_shows_empty_cells_goals_and_what_arrows_are_for() {
    let server = Server::start();
    let mut player = server.player();
    assert!(player.say("board").contains("|  .     .  |"));
    assert_has(&player.say("import A.B/... goal: .../B.A"), "where the small picture shows");
    let screen = player.say("board");
    assert!(screen.contains("|  .     .     .  |    1 . 0\r\n"), "{screen}");
    assert!(
        player
            .say(&format!("import {}", screen.replace("\r\n", "/")))
            .starts_with(screen.trim_end_matches("> "))
    );
    assert_has(&player.say("\x1b[A\x1b[B"), "Arrow keys work in the full screen");
    assert!(!player.say("").contains("Arrow"));
}

#[test]
fn line_mode_keeps_to_a_known_width() {
    let server = Server::start();
    for lang in ["en", "zh"] {
        let mut player = server.player();
        player.send(PHONE);
        for line in [
            &format!("lang {lang}"),
            "help",
            "layouts",
            "6d",
            "review",
            "play 1",
            "9u 8dr 0r",
            "top",
            "stats",
            "puzzle",
        ] {
            for row in player.say(line).lines() {
                assert!(
                    row.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<usize>() < 40,
                    "{row}"
                );
            }
        }
    }
}

#[test]
fn a_phone_shows_whole_messages_and_the_way_out() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    terminal.client.send(PHONE);
    terminal.redraw().press("", "? help q quit");
    terminal.press("", "New to the game? Press n for an easy");
    terminal.press(":xyzzy\r", "such as \"6d\"; \":help\" lists the commands.");
    terminal.press(":6d 9l 5d 2r 6u\rq", "Leave in the middle of this game? Press q again.");
}

#[test]
fn a_click_on_an_empty_cell_or_a_drag_moves_a_piece() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    // At 80x24 a cell is 8 by 3, from column 3 and row 3 as the mouse counts.
    let at = |(row, col): (u32, u32), end| format!("\x1b[<0;{};{}{end}", 6 + 8 * col, 4 + 3 * row);
    let drag = |from, to| at(from, 'M') + &at(to, 'm');
    let keys =
        [drag((4, 1), (4, 1)), drag((3, 1), (3, 1)), drag((4, 2), (4, 2)), drag((4, 0), (3, 1))];
    terminal.press(keys.concat() + ":history\r", "6dr 8ru");
}
