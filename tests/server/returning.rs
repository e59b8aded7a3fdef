//! A guest's way back after a goodbye or a shutdown.

use serde_json::{Value, json};

use crate::harness::*;

fn quit(mut client: Client) -> Value {
    let goodbye = client.ok("quit");
    client.rest();
    goodbye
}

#[test]
fn a_guest_comes_back_by_the_line_in_the_goodbye() {
    let mut server = Server::start();
    assert_eq!(quit(server.program())["login"], Value::Null);
    let mut guest = server.program();
    guest.win("first-lesson");
    for line in ["play side-step", "solve", "play classic", "6d 9l", "lang zh"] {
        guest.ok(line);
    }
    let login = quit(guest)["login"].as_str().unwrap().to_owned();
    server.restart();

    let mut guest = server.program();
    let back = guest.ok(&login);
    assert_has(back["message"].as_str().unwrap(), "欢迎回来");
    assert_eq!((&back["game"]["moves"], &back["resumed"]), (&json!(2), &json!(true)));
    assert_eq!(column(&guest.ok("top first-lesson"), "you"), json!([true]));
    assert_eq!(guest.win("side-step")["ranked"], false);
    guest.ok(&login);
    assert_eq!(guest.ok("stats")["stats"]["solves"], 1);
    assert_eq!(server.stop("TERM"), Some(0));
    assert_eq!(guest.event("shutdown")["login"], login);
    server.start_again();

    let mut guest = server.program();
    guest.ok(&login);
    guest.ok("name Ada");
    let key = login.rsplit(' ').next().unwrap();
    assert_eq!(server.program().refused(&format!("login Ada {key}")), "bad_login");
}
