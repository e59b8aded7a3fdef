//! What keeps the web port safe in public.

use tungstenite::Message;

use crate::harness::*;
use crate::web::{new_cookie, renewed, start};

#[test]
fn another_sites_page_cannot_act_for_a_player() {
    let (_server, web) = start("", &[]);
    for origin in
        ["http://example.com", "null", "http://127.0.0.1", &format!("http://{web}.example.com")]
    {
        assert_eq!(Tab::try_open(web, &[("origin", origin)]).err(), Some(403), "{origin}");
        let response =
            Client::connect(web).request("POST /logout", &format!("Origin: {origin}\r\n"), "");
        assert_eq!((response.status, response.header("set-cookie")), (403, None));
    }
    assert!(Tab::try_open(web, &[("origin", &format!("http://{web}"))]).is_ok());
    assert_eq!(get(web, "/ws", "").status, 426);
    assert_has(get(web, "/", "").header("set-cookie").unwrap(), "HttpOnly; SameSite=Lax");
}

#[test]
fn heads_and_messages_are_bounded() {
    let (_server, web) = start("", &[]);
    assert_eq!(get(web, "/", &format!("X-Long: {}\r\n", "x".repeat(17_000))).status, 431);
    let mut tab = Tab::try_open(web, &[]).unwrap();
    let _ = tab.socket.send(Message::text("x".repeat(200_000)));
    assert!(!tab.socket.read().is_ok_and(|message| message.is_text()));
    for path in ["/top/%ff", "/player/%00", "/play/%E4", "/assets/x/../../Cargo.toml"] {
        assert!([400, 404].contains(&get(web, path, "").status), "{path}");
    }
}

#[test]
fn a_request_that_never_comes_is_not_waited_for() {
    let (_server, web) = start("", &[]);
    let mut client = Client::connect(web);
    client.send("GET / HTTP/1.1\r\nHost:");
    assert!(!client.rest().contains("200 OK"));
}

#[test]
fn players_share_a_limit_with_the_game_port_and_pages_have_their_own() {
    let (server, web) = start("metrics = '127.0.0.1:0'\n[limits]\nconnections_per_ip = 2", &[]);
    let (_nc, tab) = (server.program(), Tab::try_open(web, &[]).unwrap());
    assert_eq!(Tab::try_open(web, &[]).err(), Some(503));
    assert_has(&Client::connect(server.address).rest(), "as many connections");
    let metrics = get(server.port("metrics"), "/metrics", "");
    assert_has(&text(&metrics.body), "klotski_turned_away_total 2");
    let mut pages = Vec::new();
    eventually(|| {
        let mut client = Client::connect(web);
        let status = client.request("GET /top", "", "").status;
        pages.extend((status == 200).then_some(client));
        pages.len() == 12
    });
    assert_eq!(get(web, "/top", "").status, 503);
    drop((tab, pages));
    eventually(|| Tab::try_open(web, &[]).is_ok());
}

#[test]
fn bans_hold_for_names_and_addresses() {
    let (server, web) = start("", &[]);
    let cookie = renewed(web, &new_cookie(web));
    let mut tab = Tab::open(web, &cookie);
    tab.ok("name Ada");
    server.admin("ban Ada");
    tab.event("banned");
    assert_eq!(Tab::open(web, &cookie).welcome["event"], "banned");
    let mut kept_alive = Client::connect(web);
    assert_eq!(kept_alive.request("GET /top", "", "").status, 200);
    server.admin("ban 127.0.0.1");
    assert_eq!(kept_alive.request("GET /top", "", "").status, 403);
    assert_eq!(Tab::try_open(web, &[]).err(), Some(403));
}

#[test]
fn forwarded_addresses_are_believed_only_from_a_listed_proxy() {
    let hops = [("x-forwarded-for", "198.51.100.1, 192.0.2.7, 10.0.0.1")];
    for (settings, address, is_believed) in [
        ("proxy_from = ['127.0.0.1']", "127.0.0.1", false),
        ("forwarded_from = ['127.0.0.1', '10.0.0.0/8']", "192.0.2.7", true),
    ] {
        let (server, web) = start(settings, &[]);
        let _tab = Tab::try_open(web, &hops).unwrap();
        assert_has(&server.admin("--json who"), &format!(r#""address":"{address}""#));
        let cookie = get(web, "/", "X-Forwarded-Proto: https\r\n");
        assert_eq!(cookie.header("set-cookie").unwrap().ends_with("Secure"), is_believed);
        server.admin("ban 192.0.2.7");
        assert_eq!(Tab::try_open(web, &hops).is_err(), is_believed);
        assert_eq!(get(web, "/top", "X-Forwarded-For: 192.0.2.8\r\n").status, 200);
        eventually(|| {
            server.log().matches("add it to forwarded_from").count() == usize::from(!is_believed)
        });
    }
}

#[test]
fn a_proxys_silent_connections_count_towards_the_limit() {
    let (server, web) = start("forwarded_from = ['127.0.0.1']\n[limits]\nconnections = 2", &[]);
    let _silent = [Client::connect(web), Client::connect(web)];
    assert_has(&Client::connect(web).rest(), "the server is full");
    assert_has(&Client::connect(server.address).rest(), "the server is full");
}

#[test]
fn a_proxys_connection_serves_one_client() {
    let (_server, web) = start("forwarded_from = ['127.0.0.1']", &[]);
    let mut client = Client::connect(web);
    assert_eq!(client.request("GET /top", "X-Forwarded-For: 192.0.2.8\r\n", "").status, 200);
    assert!(client.is_closed());
}
