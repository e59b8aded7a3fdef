//! The PROXY protocol.

use crate::harness::*;

const VERSION_2: &[u8] =
    b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x08\x7f\0\0\x01\x30\x39\x1b\x58";

fn through(server: &Server, port: std::net::SocketAddr, header: &[u8]) -> Client {
    let mut client = Client::connect(port);
    // The second part is the last byte, so that the server has to wait for it.
    let (most, last) = header.split_at(header.len() - 1);
    client.send(most);
    server.admin("status");
    client.send(last);
    client
}

#[test]
fn a_listed_proxy_names_the_player_and_a_ban_keeps_out_only_them() {
    let settings = "proxy_from = ['127.0.0.1']\nssh = '127.0.0.1:0'";
    let server = Server::with(&[("config/server.toml", settings)]);
    let version_1 = b"PROXY TCP6 2001:db8::7 ::1 12345 7000\r\n";
    let [mut first, mut second] =
        [&version_1[..], VERSION_2].map(|header| through(&server, server.address, header));
    for client in [&mut first, &mut second] {
        client.send("6d\n");
        client.until("moves 1");
    }
    // A health check names nobody.
    let mut direct = through(&server, server.address, b"PROXY UNKNOWN\r\n").greeted();
    for address in ["2001:db8::7", "192.0.2.8", "127.0.0.1"] {
        assert_has(&server.admin("who"), address);
    }
    server.admin("ban 192.0.2.8");
    assert_has(&second.rest(), "banned");
    for port in [server.address, server.port("ssh")] {
        assert_has(&through(&server, port, VERSION_2).rest(), "banned");
    }
    assert_has(&through(&server, server.port("ssh"), version_1).line(), "SSH-2.0");
    assert_has(&direct.say("6d"), "moves 1");
}

#[test]
fn a_listed_proxy_must_send_a_header_and_may_take_seconds_over_it() {
    let server = Server::with(&[("config/server.toml", "proxy_from = ['127.0.0.1']")]);
    let [mut late, mut silent] = [(); 2].map(|()| Client::connect(server.address));
    for opening in ["PROXY TCP4 no such 1 2\r\n", "6d\nPROXY TCP4 192.0.2.9 127.0.0.1 1 2\r\n"] {
        let mut client = Client::connect(server.address);
        client.send(opening);
        assert!(client.rest().starts_with("This address is listed in the server's proxy_from"));
    }
    std::thread::sleep(std::time::Duration::from_secs(3));
    late.send(VERSION_2);
    assert_has(&late.greeted().say("6d"), "moves 1");
    assert!(silent.rest().starts_with("This address is listed"));
    assert_eq!(server.log().matches("had no PROXY header").count(), 1);
}

#[test]
fn a_header_from_anyone_else_is_only_a_line() {
    let server = Server::with(&[("config/server.toml", "proxy_from = ['192.0.2.1']")]);
    let mut player = server.player();
    player.say("PROXY TCP4 192.0.2.8 127.0.0.1 12345 7000");
    assert_has(&server.admin("who"), "\t127.0.0.1\t");
}
