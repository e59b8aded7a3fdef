//! What real clients send, on the wire. The codec's own tests cover each byte sequence.

use std::net::Shutdown;

use socket2::SockRef;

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

#[test]
fn the_line_after_a_synch_is_whole_however_it_arrives() {
    let server = Server::start();
    // Clients differ in which byte of the two is the urgent one.
    for (urgent, rest) in [(&b"\xff"[..], &b"\xf2history\r\n"[..]), (b"\xff\xf2", b"history\r\n")] {
        let mut player = server.player();
        // The server finds all of this waiting at once, and its read stops at the urgent byte.
        server.signal("STOP");
        player.send("6d\r\n");
        SockRef::from(player.stream.get_ref()).send_out_of_band(urgent).unwrap();
        player.send(rest);
        server.signal("CONT");
        player.until("\n> ");
        assert_has(&player.until("\n> "), "6d");
    }
}

#[test]
fn a_mud_client_that_declines_single_keys_stays_in_line_mode() {
    let server = Server::start();
    for (answers, taken_back) in [
        (b"\xff\xfe\x01\xff\xfd\x03", &b"\xff\xfc\x03"[..]),
        (b"\xff\xfd\x01\xff\xfe\x03", b"\xff\xfc\x01"),
        (b"\xff\xfe\x01\xff\xfe\x03", b""),
    ] {
        let mut client = server.player();
        client.send("keys\r\n");
        client.bytes_until(b"\x1b[2K");
        client.send(b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0");
        client.bytes_until(b"\xff\xfb\x03");
        client.send(answers);
        assert_eq!(client.bytes_until(b"\xff\xfe\x1f"), [taken_back, b"\xff\xfe\x1f"].concat());
        let told = client.until("\n> ");
        assert!(told.contains("declined to send single keys") && !told.contains('\x1b'), "{told}");
        assert_has(&client.say("6d"), "moves 1");
    }

    let mut late = crate::terminal::Terminal::telnet(&server);
    late.client.send(b"\xff\xfe\x01");
    late.client.bytes_until(b"\xff\xfc\x03\xff\xfe\x1f");
    assert_has(&late.client.until("\n> "), "declined to send single keys");
}

#[test]
fn a_browser_is_told_how_to_play_and_none_of_its_headers_runs() {
    let server = Server::start();
    let request = |method: &str, host: &str| {
        format!("{method} / HTTP/1.1\r\nname Mallory\r\nHost: {host}\r\n\r\nname Mallory\r\n")
    };
    let fetch = |request: String| {
        // A machine that is very busy may not get the request out before the greeting.
        let mut response = String::new();
        eventually(|| {
            let mut browser = Client::connect(server.address);
            browser.send(&request);
            response = browser.rest();
            response.starts_with("HTTP/1.1 200 OK\r\n")
        });
        response
    };
    let response = fetch("GET / HTTP/1.1\r\nAccept: */*\r\nhost: [::1]:7000\r\n\r\n".to_owned());
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    assert_has(head, &format!("Content-Length: {}", body.len()));
    assert!(body.contains("nc ::1 7000") && body.contains("华容道"), "{body}");
    assert_has(&fetch("GET / HTTP/1.1\r\nHost: x;reboot:7000\r\n\r\n".to_owned()), "nc HOST PORT");
    assert!(fetch(request("HEAD", "example.org:7000")).ends_with("close\r\n\r\n"));

    let mut slow = server.player();
    slow.send(request("POST", "example.org:7000"));
    assert_has(&slow.rest(), "HTTP/1.1 200 OK");
    assert_eq!(server.program().refused("stats Mallory"), "no_such_player");
}

#[test]
fn text_stays_aligned_where_quotation_marks_and_dashes_are_two_cells_wide() {
    let layout = "name = '“Odd” — one'\ngrid = 'BAAC/BAAC/DEEF/DGHF/I..J'";
    let server = Server::with(&[
        OWN_LEVELS_ONLY,
        ("config/layouts/classic.toml", layout),
        (
            "config/layouts/plain.toml",
            "name = 'A rather plain one'\ngrid = 'BAAC/BAAC/DEEF/GGHH/I..J'",
        ),
    ]);
    let mut talker = server.program();
    for charset in ["gbk", "big5"] {
        let mut player = server.player();
        let mut say = |line: &str| {
            player.send(line);
            let reply = player.bytes_until(b"\n> ");
            reply
                .split(|&byte| byte == b'\n')
                .map(|row| row.trim_ascii_end().to_vec())
                .collect::<Vec<_>>()
        };
        say(&format!("charset {charset}\n"));
        // On these terminals a byte is a cell.
        let table = say("layouts\n");
        let length = |id: &[u8]| {
            table.iter().find(|row| row.windows(id.len()).any(|word| word == id)).unwrap().len()
        };
        assert_eq!(length(b"classic"), length(b"rather"));
        talker.ok(&format!("say {}", "“a” — ".repeat(30)));
        let chat = say("");
        assert!(chat.len() > 4 && chat.iter().all(|row| row.len() < 80), "{chat:?}");

        player.send("keys raw\n");
        player.bytes_until(b"\x1b[2J");
        let title = player.bytes_until(b"guest-");
        let title = title.rsplit(|&byte| byte == 0x1b).next().unwrap();
        let name_width = "guest-1234567".len();
        assert_eq!(title.len() - "[0;7m".len() - "guest-".len(), 80 - name_width - 1);
    }
}
