//! Full-screen play through a terminal emulator, and the comforts of line mode.

use crate::harness::*;
use crate::terminal::Terminal;

#[test]
fn keys_pick_slide_and_undo() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    assert!(terminal.emulator.screen().alternate_screen());
    terminal.press("6\x1b[B", "moves 1 optimal 81");
    // Piece 6 cannot go left, and of the others 7 and 9 both can.
    terminal.press("a", "6兵 cannot go left");
    assert!(terminal.press("\t", "[ 7 卒 ]") < 1000, "only changed cells are sent");
    terminal.press("\x1b[<0;30;16Mh", "moves 2");
    // Only piece 5 can now go down, so it goes.
    terminal.press("j", "moves 3");
    terminal.press(":hisxtory\x1b[D\x1b[D\x1b[D\x1b[D\x7f\r\0", "6d 9l 5d");
    terminal.press("uu", "moves 1");
    terminal.press("r", "moves 2");
    terminal.press(":\x1b[A", ":history");
    terminal.press("\x1b", "q quit");
    terminal.press("q", "Goodbye.");
    assert!(
        !terminal.emulator.screen().alternate_screen() && !terminal.emulator.screen().hide_cursor()
    );
}

#[test]
fn the_picker_results_chat_and_animation() {
    let mut server = Server::start();
    let (mut ada, _) = server.named("Ada");
    ada.win("first-lesson");
    let mut terminal = Terminal::telnet(&server);
    terminal.press("p", "44 classic");
    terminal.press("\x1b[F", "> lessons");
    terminal.press("\x1b[H\x1b[6~", "> 11 escort");
    terminal.press("a\r", "1 Ada 3");
    ada.ok("say 加油");
    terminal.press("", "<Ada> 加油");
    terminal.press(":solve\r", "Move 3 of 3");
    terminal.press("\x1b[D", "Paused");
    terminal.press("q:lang zh\r", "q 退出");
    server.stop("TERM");
    terminal.press("", "服务器即将关闭");
    assert!(!terminal.emulator.screen().alternate_screen());
}

#[test]
fn a_lone_escape_works_while_the_clock_is_stopped() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    terminal.press(":abc", ":abc");
    terminal.redraw().press("", ":abc");
    terminal.press("\x1b", "q quit");
    terminal.press(":abc\x1b:xy", ":xy");
    terminal.press("\x15\x04", "Goodbye.");
}

#[test]
fn a_new_key_stays_in_sight_through_clicks_chat_and_a_race() {
    let server = Server::with(&[("config/server.toml", "[race]\ncountdown_seconds = 0")]);
    let (mut bo, mut terminal) = (server.program(), Terminal::telnet(&server));
    bo.ok("race 3");
    terminal.press(":join\r:name Ada\r", "Enter close");
    terminal.client.send("\x1b[<0;10;20M");
    (0..4).for_each(|_| drop(bo.ok("say hello")));
    bo.ok("go");
    terminal.press("", "left");
    terminal.redraw().press("", "Enter close");
    assert_has(&terminal.contents(), "login Ada");
    terminal.press("\r", "Go!");
    terminal.press("m", "login Ada");
}

#[test]
fn a_win_outlasts_a_held_key() {
    let server = Server::with(&[("config/server.toml", "[fair_play]\nfastest_move_ms = 0")]);
    let mut terminal = Terminal::telnet(&server);
    terminal.press(format!("n:{}\r", solution("first-lesson", "moves")), "You solved it!");
    terminal.client.send("\x1b[B\x1b[Bj");
    terminal.redraw().press("", "R restart");
    assert_has(&terminal.contents(), "first person");
    terminal.press("n", "moves 0");
}

#[test]
fn chat_keeps_its_repeats_and_its_start() {
    let server = Server::start();
    let ((mut bo, _), mut terminal) = (server.named("Bo"), Terminal::telnet(&server));
    for text in ["ok", "really?", "ok"] {
        bo.ok(&format!("say {text}"));
    }
    terminal.press("", "<Bo> ok <Bo> really? <Bo> ok");
    bo.ok(&format!("say 开{}完", "好".repeat(197)));
    terminal.press("", "m shows the rest");
    assert_has(&terminal.contents(), "<Bo> 开好");
    terminal.press("m", "好完");
}

#[test]
fn big5_leaves_names_as_they_are_and_finds_simplified_ones() {
    let server = Server::start();
    let (logins, _ma) = (["張飛", "小马"].map(|name| server.named(name).1), server.named("马超"));
    let mut player = server.program();
    player.ok("charset big5");
    let mut ask = |line: &str| {
        player.send([&encoding_rs::BIG5.encode(line).0[..], b"\n"].concat());
        player.reply()
    };
    assert_eq!(ask("觀戰 馬超")["name"], "马超");
    assert_eq!(ask("玩 橫刀立馬")["game"]["layout"], "classic");
    assert_eq!(ask(&logins[1].replace('马', "馬"))["name"], "小马");
    ask("charset big5");
    assert_eq!(ask(&logins[0])["name"], "張飛");
}

#[test]
fn any_window_is_followed_and_a_large_board_scrolls() {
    let grid = format!(
        "A{}/{}{}B",
        ".".repeat(31),
        format!("{}/", ".".repeat(32)).repeat(30),
        ".".repeat(31)
    );
    let goal = grid.replace('B', ".").replacen("A.", ".A", 1);
    // Drawing the largest window uses up many seconds of the usual limits.
    let server = Server::with(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let mut terminal = Terminal::telnet(&server);
    terminal.press(format!(":import {grid} goal: {goal}\r"), "vvvv");
    terminal.press("1", "^^^^");
    for (columns, rows) in [(1, 1), (3, 2), (12, 7), (254, 254), (100, 30)] {
        terminal.client.send([
            0xff, 0xfa, 0x1f, 0, columns, 0, rows, 0xff, 0xf0, b'?', b'p', b'q', b':', b'x', 3,
        ]);
    }
    terminal.emulator.screen_mut().set_size(30.try_into().unwrap(), 100.try_into().unwrap());
    terminal.press(":keys off\r", "> ");
    terminal.press("help undo\r\n", "Takes back");
    assert!(!terminal.emulator.screen().alternate_screen());
}

#[test]
fn a_stray_key_does_not_end_a_game_under_way() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    terminal.press(":6d 9l 5d 2r 4r\r", "moves 5");
    for (key, question) in [
        ("q", "Press q again"),
        ("R", "Press R again"),
        ("n", "Press n again"),
        ("i", "Press i again"),
    ] {
        terminal.press(key, question);
    }
    assert!(terminal.contents().contains("classic") && !terminal.contents().contains("assisted"));
    terminal.press("p\r", "Press Enter again");
    // The hint would be for the player's own game, whatever is on show.
    let (mut bo, _) = server.named("Bo");
    bo.ok("random 5");
    terminal.press("q:watch Bo\ri", "Press i again");
    terminal.press("i", "\":restart\" clears that");
    terminal.press("RR", "moves 0");
}

#[test]
fn pastes_and_old_mouse_reports_are_not_taken_for_keys() {
    let server = Server::start();
    let (_, login) = server.named("Ada");
    let mut terminal = Terminal::telnet(&server);
    terminal.press(format!("\x1b[200~  {login}\x1b[201~\r"), "Welcome back, Ada");
    // Column 81 is sent as a q.
    terminal.press("\x1b[M q0\x1b[M#q0\x1b[M 0-", "[ 6 兵 ]");
    terminal
        .press("\x1b[200~import\rBAAC\r\nBAAC\rDEEF\rDG.F\rIH.J\r\r\x1b[201~", "This is practice");
    // A paste that never ends, then GBK.
    terminal.press(b"\x1b[200~abc\x03\xb2\xdc", "q quit");
    terminal.press("6", "charset gbk");
}

#[test]
fn a_long_export_can_be_copied_from_the_screen() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    let moves = solution("classic", "moves");
    terminal.press(format!(":{}\r:export\r", moves.rsplit_once(' ').unwrap().0), "Enter close");
    let contents = terminal.contents();
    let rows = contents.lines().skip_while(|row| !row.starts_with('{')).map(str::trim_end);
    let copied: Vec<_> = rows.take_while(|row| !row.contains("Enter close")).collect();
    terminal.press("qRR", "moves 0");
    terminal.press(format!("\x1b[200~import {}\r\x1b[201~", copied.join("\r")), "moves 80");
}

#[test]
fn the_full_screen_speaks_each_charset() {
    let server = Server::start();
    for (charset, encoding, wanted) in
        [("gbk", encoding_rs::GBK, "输"), ("big5", encoding_rs::BIG5, "輸")]
    {
        let (mut listener, mut terminal) = (server.program(), Terminal::telnet(&server));
        terminal.client.send(format!(":charset {charset}\r:lang zh\r"));
        terminal.client.bytes_until(&encoding.encode("退出").0);
        // The second byte of 功 in Big5 is a backslash.
        terminal
            .client
            .send([b"c", &encoding.encode(&format!("成功{wanted}了")).0[..], b"\x7f\r"].concat());
        assert_eq!(listener.event("chat")["text"], format!("成功{wanted}"));
    }
    let mut terminal = Terminal::telnet(&server);
    terminal.press(":charset ascii\r0s", "0 cannot go down: 2 is in the way");
    let board = terminal.contents();
    assert!(board.is_ascii() && board.lines().take(18).all(|row| !row.contains('?')), "{board}");
}

#[test]
fn nc_is_told_the_way_and_stays_in_line_mode() {
    let server = Server::start();
    let mut player = server.player();
    player.send("keys\n");
    assert_has(&String::from_utf8_lossy(&player.bytes_until(b"\n> ")), "stty raw -echo");
    assert_has(&player.say("6d"), "moves 1");
    assert_eq!(server.program().refused("keys"), "wrong_screen");
    let mut terminal = Terminal::on(player);
    terminal.press("keys raw\r6w", "moves 0");
}

#[test]
fn colour_and_charset_are_chosen_and_remembered() {
    let server = Server::start();
    let (_, login) = server.named("Ada");
    let mut player = server.player();
    player.send(b"\xb1\xf8\xcf\xc2\n");
    let advice = player.until("\n> ");
    assert!(advice.is_ascii() && advice.contains("charset gbk"));
    assert!(
        !player.say(&login).contains('\x1b')
            && player.say("color on").contains("\x1b[38;5;16;48;5;")
    );
    for (charset, encoding, typed, wanted) in
        [("big5", encoding_rs::BIG5, "兵下", "步數 1"), ("gbk", encoding_rs::GBK, "士左", "步数 2")]
    {
        player.send(format!("charset {charset}\nlang zh\n"));
        player.send(
            [&encoding.encode(typed).0[..], &encoding.encode("曹").0[..], b"\x7f\nhelp\n"].concat(),
        );
        let replies: Vec<_> = (0..4).flat_map(|_| player.bytes_until(b"\n> ")).collect();
        let replies = encoding.decode(&replies).0;
        assert!(replies.contains(wanted) && !replies.contains("??"), "{replies}");
    }
    let mut again = server.player();
    again.send(format!("{login}\n"));
    let welcome = again.bytes_until(b"\n> ");
    assert!(welcome.contains(&0x1b) && encoding_rs::GBK.decode(&welcome).0.contains("欢迎回来"));
    for line in ["charset ascii", "layouts", "hint", "0d", "who", "help who", "lang zh"] {
        let reply = again.say(line);
        assert!(reply.is_ascii() && !reply.contains('?'), "{reply}");
    }
}

#[test]
fn glyphs_of_any_length_keep_a_board_in_line() {
    let server = Server::start();
    let mut player = server.player();
    let plain = player.say("import 𠀀曹曹甲/𠀀曹曹𠀁/乙..丙");
    assert_has(&plain, "| 1𠀀 |    0曹    +-----+");
    let mut terminal = Terminal::on(player);
    terminal.press("color on\n", "Colour in line mode is on");
    let board = |text: &str| -> Vec<String> {
        text.lines()
            .filter(|row| row.starts_with(['+', '|']))
            .map(|row| row.trim_end().into())
            .collect()
    };
    assert_eq!(board(&terminal.contents()), board(&plain));
}
