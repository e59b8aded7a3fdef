//! What real clients send, on the wire. The codec's own tests cover each byte sequence.

use std::net::Shutdown;

use crate::harness::*;

#[test]
fn telnet_is_answered_but_never_addressed_first() {
    let server = Server::start();
    let mut client = Client::connect(server.address);
    assert!(!client.until("\n> ").contains('\x1b'));
    client.send(b"\xff\xfb\x1f\xff\xf4\xff\xfd\x06history\r\0");
    assert_eq!(client.bytes_until(b"> "), b"\xff\xfe\x1f\xff\xfc\x06No moves yet.\r\n> ");
    client.send(b"\x04");
    assert_eq!(client.rest(), "\r\nGoodbye.\r\n");
}

#[test]
fn bad_lines_cost_one_error_and_the_game_goes_on() {
    let server = Server::start();
    let mut program = server.program();
    program.ok("6d");
    program.send([&vec![b'x'; 1 << 20][..], b"\n\xe6\x9b\xb9\xe6\x93\n"].concat());
    assert_eq!(program.reply()["error"]["code"], "line_too_long");
    assert_eq!(program.reply()["error"]["code"], "bad_encoding");
    assert_eq!(program.ok("board")["game"]["moves"], 1);
}

#[test]
fn a_last_line_without_enter_runs() {
    let server = Server::start();
    let mut player = server.player();
    player.send(solution("classic", "moves"));
    player.stream.get_ref().shutdown(Shutdown::Write).unwrap();
    assert_has(&player.rest(), "You solved it!");
}

#[test]
fn the_goodbye_arrives_despite_more_input() {
    let server = Server::start();
    for _ in 0..20 {
        let mut player = server.player();
        player.send(format!("quit\n{}", "board\n".repeat(2000)));
        assert_eq!(player.rest(), "Goodbye.\r\n");
    }
}

#[test]
fn hostile_text_is_never_echoed() {
    let server = Server::start();
    let mut player = server.player();
    for command in ["", "play ", "name ", "help ", "top ", "6d "] {
        let reply = player.say(&format!("{command}x\x1b[2Jy\x07\u{9b}\u{202e}z"));
        assert!(!reply.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{reply:?}");
    }
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_delays_nobody() {
    use std::io::Write;
    let server = Server::with(&[("config/server.toml", "[limits]\nlines_per_second = 0")]);
    let mut suspended = server.player();
    let flood = std::thread::spawn(move || {
        (0..100_000).any(|_| suspended.stream.get_mut().write_all(&[b'\n'; 4096]).is_err())
    });
    assert_eq!(server.program().win("classic")["recorded"], true);
    assert!(flood.join().unwrap());
}
