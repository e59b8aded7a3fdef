//! A data folder that the release wrote, with rows in every table. Never change the fixture: every
//! later version must open it.
//!
//! Only the spoilers were edited afterwards, to expire in the year 3000.

use std::time::SystemTime;

use serde_json::json;

use tempfile::TempDir;

use super::tunnel;
use crate::harness::*;

/// The day of the fixture's daily, since the Unix epoch.
const DAY: u64 = 20812;

fn copy() -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "config/server.toml", format!("guest_days = 0\n{}", tunnel::SSH_ON));
    write(folder.path(), "data/klotski.db", include_bytes!("../../fixtures/release-1/klotski.db"));
    folder
}

fn open(folder: &TempDir) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.path().join("data/klotski.db")).unwrap()
}

fn login(name: &str) -> &'static str {
    let mut lines = include_str!("../../fixtures/release-1/logins.txt").lines();
    lines.find(|line| line.split(' ').nth(1) == Some(name)).unwrap()
}

fn logged_in(server: &Server, name: &str) -> Client {
    let mut client = server.program();
    assert_eq!(client.ok(login(name))["name"], name);
    client
}

#[test]
fn no_table_is_empty() {
    let folder = copy();
    let db = open(&folder);
    let mut names = db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").unwrap();
    let tables: Vec<String> = names.query_map([], |row| row.get(0)).unwrap().flatten().collect();
    assert_eq!(tables.len(), 11, "{tables:?}");
    for table in tables {
        let mut rows = db.prepare(&format!("SELECT * FROM {table}")).unwrap();
        assert!(rows.exists([]).unwrap(), "{table} is empty");
    }
}

#[test]
fn names_are_still_held_and_their_keys_work() {
    let server = Server::within(copy());
    let mut guest = server.program();
    for name in ["Ada", "吴", "正", "Bo"] {
        assert_eq!(guest.refused(&format!("name {name}")), "name_taken");
        assert_eq!(guest.ok(&format!("stats {name}"))["stats"]["name"], name);
        logged_in(&server, name);
    }
    assert_eq!(guest.ok("stats guest-gqsh0xa")["stats"]["solves"], 1);
    assert_has(&tunnel::connect(&server, 1).until("\n> "), "Welcome back, Ada");
    assert_has(&tunnel::connect(&server, 2).until("\n> "), "You are guest-");
}

#[test]
fn results_and_ratings_stand() {
    let server = Server::within(copy());
    let mut guest = server.program();
    let top = guest.ok("top first-lesson");
    assert_eq!(column(&top, "name"), json!(["Ada", "guest-gqsh0xa", "吴"]));
    assert_eq!([column(&top, "rank"), column(&top, "moves")], [json!([1, 1, 3]), json!([3, 3, 8])]);
    assert_eq!(top["rows"][0]["date"], "2026-12-25");
    for (line, moves, steps) in [("top classic", 81, 120), ("top classic steps", 102, 116)] {
        let best = &guest.ok(line)["rows"][0];
        assert_eq!([&best["moves"], &best["steps"]], [moves, steps]);
    }
    let all = guest.ok("top all");
    assert_eq!(column(&all, "name"), json!(["Ada", "guest-gqsh0xa", "正", "吴"]));
    assert_eq!(column(&all, "points"), json!([200.0, 100.0, 100.0, 37.5]));
    assert_eq!(guest.ok("replay 正 side-step")["solution"], "4r 6u 7l 8u 0r");
    let race = guest.ok("top race");
    assert_eq!(
        ["name", "rating", "races", "wins"].map(|field| column(&race, field)),
        [json!(["Ada", "吴"]), json!([1605, 1395]), json!([1, 1]), json!([1, 0])]
    );
}

#[test]
fn the_daily_and_its_result_stand() {
    // Only today's daily can be asked for, so the copy's is moved to today, and to tomorrow in case
    // midnight passes.
    let (folder, today) = (copy(), SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / 86_400);

    for day in [today, today + 1] {
        let (old, new) = (format!("'daily:{DAY}'"), format!("'daily:{day}'"));
        let copies = format!(
            "INSERT OR IGNORE INTO dailies SELECT {day}, layout FROM dailies WHERE day = {DAY};
                 INSERT OR IGNORE INTO boards SELECT {new}, layout FROM boards WHERE id = {old};
                 INSERT OR IGNORE INTO results
                 SELECT player, {new}, metric, moves, steps, millis, achieved_at, history
                 FROM results WHERE board = {old}"
        );
        open(&folder).execute_batch(&copies).unwrap();
    }
    let server = Server::within(folder);
    let mut ada = logged_in(&server, "Ada");
    assert_eq!(ada.ok("daily")["game"]["optimal"], json!({ "moves": 50, "steps": 67 }));
    assert_eq!(ada.ok("export grid")["text"], ".AAB/CAAD/EEFD/GHII/JK.L");
    let best = &ada.ok("top daily")["rows"][0];
    assert_eq!([&best["name"], &best["moves"]], [&json!("Ada"), &json!(50)]);
    assert_ne!(ada.ok("stats")["stats"]["daily_streak"], 0);
}

#[test]
fn games_resume_with_their_history_and_marks() {
    let server = Server::within(copy());
    let mut ada = server.program();
    let welcome = ada.ok(login("Ada"));
    assert!(welcome["resumed"] == true && welcome["game"]["layout"] == "pennant", "{welcome}");
    assert_eq!(ada.ok("history")["history"], "4rr");
    let saves = ada.ok("saves");
    assert_eq!(
        ["slot", "layout", "assisted"].map(|field| column(&saves, field)),
        [json!(["helped", "opening"]), json!(["side-step", "classic"]), json!([true, false])]
    );
    assert_eq!(ada.ok("load opening")["game"]["assisted"], false);
    ada.ok("redo");
    assert_eq!(ada.ok("history")["history"], "6d 9l 5d");
    assert_eq!(ada.ok("load helped")["game"]["assisted"], true);
    assert_eq!(ada.ok("6u 7l 8u 0r")["result"]["ranked"], false);
}

#[test]
fn solver_help_still_counts() {
    let server = Server::within(copy());
    let mut ada = logged_in(&server, "Ada");
    assert_eq!(ada.ok("play make-way")["game"]["assisted"], true);
    // One hint is stored, so the third from now is the fourth.
    ada.ok("play side-step");
    for (moves, is_spoiled) in [("board", false), ("4r", false), ("4r 6u", true)] {
        ada.ok(moves);
        ada.ok("hint");
        assert_eq!(ada.ok("restart")["game"]["assisted"], is_spoiled);
    }
}

#[test]
fn preferences_return() {
    let server = Server::within(copy());
    let mut wu = server.player();
    let welcome = wu.say(login("吴"));
    assert!(welcome.contains("欢迎回来，吴") && welcome.contains('\x1b'), "{welcome}");
    let mut guest = server.program();
    assert_eq!(guest.refused("watch 吴"), "hidden");
    guest.ok("say Psst");
    server.admin("announce Hear this");
    assert!(!wu.until("Hear this").contains("Psst"));

    let mut zheng = server.player();
    zheng.send(format!("{}\n", login("正")));
    assert_has(&encoding_rs::GBK.decode(&zheng.bytes_until(b"\n> ")).0, "欢迎回来，正");
}

#[test]
fn sanctions_hold_and_can_be_lifted() {
    let server = Server::within(copy());
    let mut bo = logged_in(&server, "Bo");
    assert_eq!(bo.refused("say Hello"), "muted");
    assert_eq!(server.program().refused(login("Cy")), "banned");
    for (penalty, target) in
        [("mute", "Bo"), ("ban", "Cy"), ("ban", "192.0.2.0/25"), ("mute", "192.0.2.128/25")]
    {
        let listed = || server.admin("status").contains(&format!("{penalty}: {target}"));
        assert!(listed(), "{penalty} {target}");
        server.admin(&format!("un{penalty} {target}"));
        assert!(!listed(), "{penalty} {target}");
    }
    bo.ok("say Hello");
    logged_in(&server, "Cy");
}
