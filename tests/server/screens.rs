//! Full-screen play through a terminal emulator, and the comforts of line mode.

use std::io::Read;

use crate::harness::*;

fn emulator(rows: u16, columns: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

struct Terminal {
    client: Client,
    emulator: vt100::Parser,
}

impl Terminal {
    /// Negotiates as a telnet client does.
    fn telnet(server: &Server) -> Self {
        let mut client = server.player();
        client.send("keys\r\n");
        client.bytes_until(b"\xff\xfd\x1f\r\x1b[2K");
        client.send(b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0");
        assert_eq!(client.bytes_until(b"\xff\xfb\x03"), b"\xff\xfb\x01\xff\xfb\x03");
        client.send(b"\xff\xfd\x01\xff\xfd\x03");
        let mut terminal = Self { client, emulator: emulator(24, 80) };
        terminal.press("", "q quit");
        terminal
    }

    /// Types `keys`, and reads until the screen shows `wanted`. Gives the bytes that took.
    #[track_caller]
    fn press(&mut self, keys: impl AsRef<[u8]>, wanted: &str) -> usize {
        self.client.send(keys);
        let (mut total, mut bytes) = (0, [0; 8192]);
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        while !squeezed(&self.emulator.screen().contents()).contains(&squeezed(wanted)) {
            let read = self.client.stream.read(&mut bytes);
            let Ok(length @ 1..) = read else {
                panic!("no {wanted:?} in:\n{}", self.emulator.screen().contents())
            };
            self.emulator.process(&bytes[..length]);
            total += length;
        }
        total
    }
}

#[test]
fn keys_pick_slide_and_undo() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    assert!(terminal.emulator.screen().alternate_screen());
    terminal.press("6\x1b[B", "moves 1 optimal 81");
    // Piece 6 cannot go left, and of the others 7 and 9 both can.
    terminal.press("a", "6兵 cannot go left");
    assert!(terminal.press("\t", "# 7 卒 #") < 1000, "only changed cells are sent");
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
    terminal.press("p", "> classic");
    terminal.press("aaaaaa\r", "1 Ada 3");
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
fn a_lone_escape_works_while_the_clock_is_stopped_and_a_key_stays_in_sight() {
    let server = Server::start();
    let mut terminal = Terminal::telnet(&server);
    terminal.press(":abc", ":abc");
    terminal.press("\x1b", "q quit");
    terminal.press(":name Ada\r", "Enter close");
    terminal.press("\x1b[B", "q quit");
    terminal.press("", "login Ada");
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
    let server = Server::start();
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
fn nc_is_told_the_way_and_stays_in_line_mode() {
    let server = Server::start();
    let mut player = server.player();
    player.send("keys\n");
    assert_has(&String::from_utf8_lossy(&player.bytes_until(b"\n> ")), "stty raw -echo");
    assert_has(&player.say("6d"), "moves 1");
    assert_eq!(server.program().refused("keys"), "wrong_screen");
    let mut terminal = Terminal { client: player, emulator: emulator(24, 80) };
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
        let replies: Vec<u8> = (0..4).flat_map(|_| player.bytes_until(b"\n> ")).collect();
        let replies = encoding.decode(&replies).0;
        assert!(replies.contains(wanted) && !replies.contains("??"), "{replies}");
    }
    let mut again = server.player();
    again.send(format!("{login}\n"));
    let welcome = again.bytes_until(b"\n> ");
    assert!(welcome.contains(&0x1b) && encoding_rs::GBK.decode(&welcome).0.contains("欢迎回来"));
    assert!(
        ["charset ascii", "layouts", "hint", "lang zh"]
            .iter()
            .all(|line| again.say(line).is_ascii())
    );
}
