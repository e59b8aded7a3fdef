//! Whichever server a player reaches, it is the same game.

use serde_json::json;

use super::*;
use crate::web::new_cookie;

#[test]
#[ignore = "needs PostgreSQL"]
fn names_wins_chat_and_letters_cross() {
    let [east, west] = &servers(SETTINGS);
    let ((mut ada, _), (mut bo, _)) = (east.named("Ada"), west.named("Bo"));
    assert_eq!(west.program().refused("name ADA"), "name_taken");
    eventually(|| is_listed(&mut bo, "Ada") && is_listed(&mut ada, "Bo"));
    ada.ok("say 你好");
    assert_eq!(bo.event("chat")["text"], "你好");
    assert_eq!(bo.ok("tell Ada psst")["ok"], true);
    assert_eq!(ada.event("tell")["text"], "psst");
    bo.win("first-lesson");
    eventually(|| column(&ada.ok("top first-lesson"), "name") == json!(["Bo"]));
    eventually(|| rows(&mut ada, "who")[1]["solved"] == true);
    bo.ok("quit");
    eventually(|| !is_listed(&mut ada, "Bo"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_newcomer_gets_a_roster_of_many_notifications() {
    let [east] = servers(SETTINGS);
    let _crowd: Vec<_> = (0..300).map(|_| east.program()).collect();
    let (postgres, url) = east.postgres.clone().unwrap();
    let west = Server::sharing(&postgres, &url, &[]);
    let mut newcomer = west.program();
    eventually(|| newcomer.ok("who")["players"] == 301);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_second_login_takes_over_with_every_move() {
    let [east, west] = &servers(SETTINGS);
    let ((mut first, login), mut second) = (east.named("Ada"), west.program());
    eventually(|| is_listed(&mut second, "Ada"));
    first.ok("6d 9l");
    assert_eq!(second.ok(&login)["game"]["moves"], 2);
    assert_has(&first.rest(), "taken_over");
    second.ok("5d");
    let mut third = east.program();
    eventually(|| is_listed(&mut third, "Ada"));
    assert_eq!(third.ok(&login)["game"]["moves"], 3);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_board_of_any_size_is_watched_from_another_server() {
    let [east, west] = &servers(SETTINGS);
    let ((mut ada, _), mut bo) = (east.named("Ada"), west.program());
    let played = ada.ok("6d")["game"].clone();
    eventually(|| is_listed(&mut bo, "Ada"));
    assert_eq!(bo.ok("watch Ada")["game"]["grid"], played["grid"]);
    assert_eq!(ada.ok("9l")["game"]["grid"], bo.event("watch")["game"]["grid"]);

    let floor = vec![".".repeat(32); 31].join("/");
    let (first, last) = (format!("A{}", ".".repeat(31)), format!("{}A", ".".repeat(31)));
    let imported = ada.ok(&format!("import {first}/{floor} goal: {floor}/{last}"));
    assert_eq!(bo.event("watch")["game"]["grid"], imported["game"]["grid"]);
    ada.ok("private on");
    bo.event("watch_ended");
    assert_eq!(bo.refused("watch Ada"), "hidden");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_race_and_its_rematch_span_servers_and_are_rated_once() {
    let [east, west] = &servers(SETTINGS);
    let ((mut ada, _), (mut bo, _)) = (east.named("Ada"), west.named("Bo"));
    let way = race(&mut ada, &mut bo);
    ada.ok(&way[0]);
    while bo.event("race_progress")["rows"][0]["moves"] != 1 {}
    assert_eq!(ada.ok(&way[1..].join(" "))["result"]["place"], 1);
    assert_eq!(bo.event("race_finish")["name"], "Ada");
    assert_eq!(bo.ok(&way.join(" "))["result"]["place"], 2);
    let over = ada.event("race_over");
    assert_eq!(
        (column(&over, "name"), &over["rows"]),
        (json!(["Ada", "Bo"]), &bo.event("race_over")["rows"])
    );
    assert_eq!(east.database().number("SELECT MAX(races) FROM race_ratings"), 1);

    bo.ok("rematch");
    ada.ok("rematch");
    assert_eq!(ada.event("race_start")["game"], bo.event("race_start")["game"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_admin_acts_on_all_and_is_warned_of_layouts_that_differ() {
    let [east, west] = &servers(SETTINGS);
    let ((mut ada, _), (mut bo, login)) = (west.named("Ada"), west.named("Bo"));
    eventually(|| east.admin("who").contains("Bo\t127.0.0.1"));
    east.admin("announce Hello");
    assert_eq!(ada.event("announcement")["text"], "Hello");
    east.admin("rename Ada Eve");
    ada.event("renamed");
    east.admin("ban Bo");
    assert_has(&bo.rest(), "banned");
    eventually(|| west.program().ask(&login)["error"]["code"] == "banned");
    east.admin("delete-player Eve");
    assert_has(&ada.rest(), "kicked");
    assert_has(&east.try_admin("backup copy.db").1, "pg_dump");

    eventually(|| east.admin("status").matches("server: ").count() == 2);
    assert!(!east.admin("status").contains("differ"));
    write(west.folder.path(), "config/packs/own/one.txt", "A./.. goal: ../.A");
    write(west.folder.path(), "config/server.toml", format!("{SETTINGS}\nconnections = 77"));
    east.admin("reload");
    eventually(|| east.admin("status").contains("layouts differ"));
    assert_has(&west.log(), "limits.connections");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn they_share_an_ssh_host_key() {
    let pair = servers::<2>("ssh = '127.0.0.1:0'");
    let keys = pair.each_ref().map(|server| {
        let port = server.port("ssh").port().to_string();
        let scan = std::process::Command::new("ssh-keyscan")
            .args(["-t", "ed25519", "-p", &port, "127.0.0.1"])
            .output();
        text(&scan.unwrap().stdout).split("ssh-ed25519 ").nth(1).unwrap().to_owned()
    });
    assert_eq!(keys[0], keys[1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_logout_at_one_server_closes_the_cookies_connection_at_another() {
    let [east, west] = servers("web = '127.0.0.1:0'");
    let cookie = new_cookie(east.port("web"));
    let mut tab = Tab::open(east.port("web"), &cookie);
    tab.ok("6d");
    eventually(|| {
        west.program().ok("who").to_string().contains(tab.welcome["name"].as_str().unwrap())
    });
    Client::connect(west.port("web")).request("POST /logout", &format!("Cookie: {cookie}\r\n"), "");
    tab.event("bye");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_club_spans_servers_and_hides_its_pupils_on_each() {
    let [east, west] = &servers(SETTINGS);
    let ((mut teacher, _), (mut eve, _), mut ada) =
        (east.named("Teacher"), east.named("Eve"), west.program());
    teacher.ok("club new 7B");
    teacher.ok("club chat on");
    let cards = teacher.ok("club add Ada");
    ada.ok(&format!("login Ada {}", cards["rows"][0]["key"].as_str().unwrap()));
    eventually(|| is_listed(&mut teacher, "Ada"));
    ada.ok("say hello");
    assert_eq!(teacher.event("chat")["club"], "7B");
    teacher.ok("club contest quiz --layouts first-lesson --minutes 5");
    ada.event("contest_open");
    ada.win("first-lesson");
    eventually(|| rows(&mut teacher, "club")[0]["progress"]["state"] == "finished");
    assert!(!is_listed(&mut eve, "Ada") && eve.events.is_empty());
    assert_eq!(eve.ok("top first-lesson")["players"], 0);
    teacher.ok("club key Ada");
    ada.event("kicked");
}
