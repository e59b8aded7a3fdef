use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn only_the_owners_socket_takes_orders() {
    let server = Server::with(&[("config/layouts/classic.txt", "1a9bf0c")]);
    assert_eq!(
        server.path("data/admin.sock").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    let (mut ada, _) = server.named("Ada");
    assert_eq!([ada.refused("kick Ada"), ada.refused("admin status")], ["unknown_command"; 2]);
    assert_has(&server.admin("status"), "connected: 1");
    assert_has(&server.admin("who"), "Ada 127.0.0.1 classic");
    assert_has(&server.admin("reload"), "Files refused: 0");
    write(&server.path("config/layouts"), "bad.txt", "3");
    let (code, verdicts) = server.try_admin("reload");
    assert!(
        code == 1 && verdicts.contains("bad.txt:1:1") && verdicts.contains("Files refused: 1"),
        "{verdicts}"
    );
    server.admin("announce back at ten");
    assert_eq!(ada.event("announcement")["text"], "back at ten");
    server.admin("kick ada");
    ada.event("kicked");
    eventually(|| server.log().contains("Kick"));
    assert_has(&text(&run(&["admin", "status"]).stderr), "no server answers");
}

#[test]
fn bans_and_mutes_outlast_a_restart() {
    let mut server = Server::start();
    let ((mut ada, as_ada), (_, as_bo)) = (server.named("Ada"), server.named("Bo"));
    server.admin("ban Ada");
    ada.event("banned");
    server.admin("mute Bo");
    server.admin("ban 127.0.0.0/8");
    server.restart();
    assert_has(&Client::connect(server.address).rest(), "banned");
    server.admin("unban 127.0.0.0/8");
    let mut program = server.program();
    assert_eq!(program.refused(&as_ada), "banned");
    program.ok(&as_bo);
    assert_eq!(program.refused("say hi"), "muted");
    server.admin("unban ada");
    assert_eq!(server.try_admin("unban ada").0, 1);
    program.ok(&as_ada);
}

#[test]
fn a_backup_restores_what_was_removed() {
    let mut server = Server::on_sqlite(&[]);
    let (mut ada, old) = server.named("Ada");
    ada.win("first-lesson");
    ada.win("classic");
    server.admin("backup copy.db");
    assert_eq!(server.try_admin("backup copy.db").0, 1);
    server.admin("remove-score Ada classic");
    assert_eq!(column(&ada.ok("top all"), "points"), json!([100.0]));
    let new = server.admin("reset-key Ada");
    assert_eq!(server.program().refused(&old), "bad_login");
    server.program().ok(new.trim());
    assert!(!server.log().contains(new.trim().rsplit(' ').next().unwrap()));

    server.stop("TERM");
    std::fs::remove_dir_all(server.path("data")).unwrap();
    write(server.folder.path(), "data/klotski.db", std::fs::read(server.path("copy.db")).unwrap());
    server.start_again();
    let mut program = server.program();
    program.ok(&old);
    assert_eq!(column(&program.ok("top all"), "points"), json!([200.0]));
}

#[test]
fn results_go_to_a_spreadsheet_as_text() {
    let server = Server::start();
    let header = "\u{feff}name,layout,moves,steps,optimal,optimal_steps,seconds,finished_utc,guest,program\r\n";
    let export = || klotski(&server.path("")).args(["admin", "export"]).output().unwrap().stdout;
    assert_eq!(export(), header.as_bytes());
    let [(mut chinese, _), (mut minus, _)] = ["小明", "-A1"].map(|name| server.named(name));
    chinese.win("classic");
    minus.ok("daily easy");
    minus.finish();
    let sheet = String::from_utf8(export()).unwrap();
    let rows: Vec<_> = sheet.strip_prefix(header).unwrap().lines().collect();
    assert!(rows.len() == 2 && rows[0].starts_with("'-A1,daily-easy-2"), "{sheet}");
    assert!(rows[1].starts_with("小明,classic,81,") && rows[1].contains(",81,116,"), "{sheet}");

    let exported: Value = serde_json::from_str(&server.admin("export --json")).unwrap();
    assert_eq!(column(&exported, "name"), json!(["-A1", "小明"]));
    assert_eq!(column(&exported, "moves"), column(&exported, "optimal"));
}

#[test]
fn every_order_can_answer_in_json() {
    let server = Server::on_sqlite(&[]);
    let _ada = server.named("Ada");
    let ask = |order: &str| {
        let (code, output) = server.try_admin(&format!("--json {order}"));
        let object: Value = serde_json::from_str(&output).unwrap();
        assert!(object["ok"] == (code == 0) && object["message"].is_string(), "{object}");
        object
    };
    assert_eq!(column(&ask("who"), "name"), json!(["Ada"]));
    assert_eq!(ask("mute Ada")["ok"], true);
    assert_eq!(
        ask("status")["sanctions"],
        json!([{"penalty": "mute", "target": "Ada", "ends_utc": null}])
    );
    assert_eq!(ask("reload")["refused"], json!([]));
    assert_eq!([&ask("backup copy.db")["ok"], &ask("backup copy.db")["ok"]], [true, false]);
    assert_eq!(ask("kick nobody")["ok"], false);
    let key = ask("reset-key Ada")["key"].clone();
    server.program().ok(&format!("login Ada {}", key.as_str().unwrap()));
}

#[test]
fn a_ban_or_mute_can_end_by_itself() {
    let mut server = Server::start();
    let ((_, as_ada), (_, as_bo)) = (server.named("Ada"), server.named("Bo"));
    assert_has(&server.admin("mute Ada --for 2d"), "in force until 2");
    server.admin("ban Bo --for 200ms");
    server.restart();
    let mut program = server.program();
    eventually(|| program.ask(&as_bo)["ok"] == true);
    let status = server.admin("status");
    assert!(status.contains("mute: Ada until") && !status.contains("ban:"), "{status}");
    program.ok(&as_ada);
    assert_has(
        &program.ask("say hi")["error"]["message"].to_string(),
        "muted you for another 47:5",
    );
    server.admin("ban 127.0.0.1 --for 10d");
    assert_has(&Client::connect(server.address).rest(), "for another 9 days");
}

#[test]
fn unmute_means_whoever_has_the_name_now() {
    let server = Server::start();
    let ((mut tom, _), (mut sue, _)) = (server.named("Tom"), server.named("Sue"));
    for order in ["mute Tom", "rename Tom Thomas", "rename Sue Tom", "mute Tom", "unmute Tom"] {
        server.admin(order);
    }
    eventually(|| sue.ask("say hi")["ok"] == true);
    assert_eq!(tom.refused("say hi"), "muted");
    assert_has(&server.try_admin("mute Tom --for 30").1, "give a unit");
}

#[test]
fn a_player_who_is_deleted_amid_wins_stays_deleted() {
    let server = Server::with(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let (mut bo, _) = server.named("Bo");
    bo.send("play first-lesson\n9u 8dr 0r\n".repeat(2000));
    bo.reply();
    let reader = std::thread::spawn(move || std::io::copy(&mut bo.stream, &mut std::io::sink()));
    server.admin("delete-player Bo");
    drop(reader.join().unwrap());
    assert_eq!(server.admin("export").lines().count(), 1);
}

#[test]
fn being_forgotten_sheds_no_mute() {
    let server = Server::start();
    let (mut ada, _) = server.named("Ada");
    server.admin("mute Ada");
    for line in ["forget me", "yes", "name Eve"] {
        ada.ok(line);
    }
    assert_eq!(ada.refused("say hi"), "muted");
    server.admin("unmute Ada");
    eventually(|| ada.ask("say hi")["ok"] == true);
}

#[test]
fn a_player_can_be_renamed_in_play_and_deleted() {
    let server = Server::start();
    let ((mut ada, login), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    ada.win("first-lesson");
    assert_eq!(["rename Ada bo", "rename Ada =1+1"].map(|order| server.try_admin(order).0), [1, 1]);
    server.admin("rename ada 小明");
    assert_eq!(ada.event("renamed")["name"], "小明");
    assert_has(&server.admin("who"), "小明");
    eventually(|| column(&bo.ok("top first-lesson"), "name") == json!(["小明"]));
    eventually(|| server.log().contains("name=小明 old=Ada"));
    let (mut again, login) = (server.program(), login.replace("Ada", "小明"));
    again.ok(&login);

    server.admin("delete-player 小明");
    again.event("kicked");
    eventually(|| bo.ok("top first-lesson")["players"] == 0);
    assert_eq!(bo.refused(&login), "bad_login");
}

#[test]
fn a_report_reaches_the_admin_with_what_was_said() {
    let mut server = Server::start();
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    bo.ok("say in public");
    bo.ok("tell Ada in private");
    ada.event("tell");
    ada.ok("report Bo first words");
    ada.ok("report bo: is rude");
    server.restart();
    let listed = server.admin("reports");
    assert_has(&listed, "Ada about Bo: is rude <Bo> in public Bo to Ada: in private 1 reports");
    let listed: Value = serde_json::from_str(&server.admin("reports --json")).unwrap();
    assert_eq!(column(&listed, "chat"), json!([[{"name": "Bo", "text": "in public"}]]));
}

#[test]
fn a_new_key_keeps_a_name_that_the_session_has_not_heard_of() {
    let server = Server::start();
    let (mut ada, _) = server.named("Ada");
    server.sql("UPDATE players SET name = 'Eve', name_key = 'eve'");
    assert_eq!(ada.ok("key")["name"], "Eve");
}

#[test]
fn status_counts_each_player_once_a_day_and_every_win() {
    let mut server = Server::start();
    let (mut ada, login) = server.named("Ada");
    ada.win("first-lesson");
    server.program().ok("board");
    server.program().ok("6d");
    server.restart();
    let mut ada = server.program();
    ada.ok(&login);
    ada.win("seven-paces");
    let status: serde_json::Value = serde_json::from_str(&server.admin("status --json")).unwrap();
    let days = status["days"].as_array().unwrap();
    let total = |field| days.iter().map(|day| day[field].as_u64().unwrap()).sum::<u64>();
    assert_eq!((days.len(), total("wins")), (14, 2));
    // Midnight may have come between Ada's visits.
    assert_eq!(total("players"), if days[12]["wins"] == 1 { 3 } else { 2 });
}

#[test]
fn a_long_export_is_whole_and_in_order() {
    let server = Server::on_sqlite(&[]);
    let (mut ada, _) = server.named("Ada");
    for layout in ["first-lesson", "classic"] {
        ada.win(layout);
    }
    server.copy_results(1500);
    let export = server.admin("export");
    let rows: Vec<Vec<_>> =
        export.lines().skip(1).map(|row| row.split(',').take(2).collect()).collect();
    assert_eq!(rows.len(), 3002);
    assert!(rows.is_sorted_by(|a, b| a < b));
}
