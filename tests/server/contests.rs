//! The admin's side of a contest, and what is taken away from it.

use serde_json::{Value, json};

use crate::harness::*;

/// Eight moves, where three will do.
const LONGER: &str = "8d 9u 8u 9d 8d 9u 8r 0r";

fn admin_json(server: &Server, order: &str) -> Value {
    serde_json::from_str(&server.admin(&format!("--json {order}"))).unwrap()
}

#[test]
fn a_contest_outlasts_a_restart_and_its_file_and_ends_in_a_spreadsheet() {
    let lesson = ("config/packs/p/lesson.txt", "CDB74E000");
    let mut server = Server::with(&[
        OWN_LEVELS_ONLY,
        lesson,
        ("config/server.toml", "[fair_play]\nfastest_move_ms = 0"),
        ("config/layouts/classic.txt", "1003/1003/4225/4675/8..9"),
    ]);
    server.named("Early").0.win("classic");
    server.admin("contest open Quiz --layouts p,classic --minutes 40");
    let ((mut ming, _), (mut odd, login)) = (server.named("小明"), server.named("-1"));
    ming.win("classic");
    ming.ok("play p/lesson");
    ming.ok(LONGER);
    odd.ok("play p/lesson");
    odd.ok("9u");

    std::fs::remove_file(server.path(lesson.0)).unwrap();
    server.restart();
    let mut odd = server.program();
    assert_eq!(odd.ok(&login)["news"][0]["event"], "contest_open");
    assert_eq!(column(&odd.ok("contest"), "id"), json!(["p/lesson", "classic"]));
    assert_eq!(odd.refused("hint"), "hints_off");
    let entry = odd.ok("8dr 0r")["result"]["contest"].clone();
    assert_eq!(entry, json!({"id": "quiz", "counted": true, "rank": 2, "points": 100.0}));

    assert_has(&server.admin("contest close quiz"), "小明 wins, of 2");
    assert_eq!(odd.event("contest_over")["winner"], "小明");
    server.restart();
    let csv = server.admin("export --contest quiz");
    let pick = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        [0, 1, 2, 4, 9, 10, 11].map(|column| cells[column]).join(" ")
    };
    let wanted = [
        "\u{feff}name layout moves optimal points rank total_points",
        "小明 p/lesson 8 3 37.5 1 137.5",
        "小明 classic 81 81 100.0 1 137.5",
        "'-1 p/lesson 3 3 100.0 2 100.0",
    ];
    assert_eq!(csv.lines().map(pick).collect::<Vec<_>>(), wanted);
    assert_eq!(column(&admin_json(&server, "export --contest quiz"), "name")[2], "-1");
    assert_eq!(column(&admin_json(&server, "contest list"), "players"), json!([2]));
    assert_has(&server.admin("export"), "小明,p/lesson,8,");
}

#[test]
fn a_bad_contest_is_refused_with_the_way_on() {
    let server = Server::start();
    server.admin("contest open quiz --fresh 5 --minutes 1");
    for (terms, code, advice) in [
        ("quiz --layouts classic --minutes 5", 1, "give another id"),
        ("a/b --layouts classic --minutes 5", 1, "give a short word"),
        ("b --layouts clasic --minutes 5", 1, "did you mean classic?"),
        ("b --layouts , --minutes 5", 1, "1 to 100 boards"),
        ("cars --fresh 5 --minutes 5", 1, "a pack is called"),
        (
            "b --fresh 5 --minutes 5 --starts 2001-01-01T08:00+08:00",
            1,
            "2001-01-01 00:00:00 UTC has passed",
        ),
        ("b --fresh 5 --minutes 5 --starts soon", 2, "such as 14:00"),
        ("b --fresh 139 --minutes 5", 2, "from 1 to 138"),
        ("b --fresh 5 --minutes 0", 2, "such as 40"),
        ("b --minutes 5", 2, "--layouts"),
        ("b --fresh 5 --layouts classic --minutes 5", 2, "cannot be used with"),
    ] {
        let (exit, output) = server.try_admin(&format!("contest open {terms}"));
        assert!(exit == code && output.contains(advice), "{terms}: {exit} {output}");
    }
    assert_eq!(column(&admin_json(&server, "contest list"), "id"), json!(["quiz"]));
    assert_has(&server.try_admin("export --contest b").1, "`contest list`");
}

#[test]
fn a_start_with_no_zone_is_in_the_admins_own() {
    let server = Server::start();
    let year = &admin_json(&server, "contest open a --fresh 5 --minutes 1 --starts 400d")["contest"]
        ["starts_utc"];
    let year = &year.as_str().unwrap()[..4];
    let order = format!("admin contest open b --fresh 5 --minutes 1 --starts {year}-06-01T14:00");
    let opened =
        klotski(server.folder.path()).env("TZ", "CST-8").args(order.split(' ')).output().unwrap();
    assert_has(&text(&opened.stdout), "-06-01 06:00:00 UTC to");
}

#[test]
fn the_admin_sees_how_many_began_finished_and_gave_up() {
    let mut server = Server::start();
    let [mut winner, mut leaver, mut stayer, mut looker] = [(); 4].map(|()| server.program());
    for player in [&mut winner, &mut leaver, &mut stayer, &mut looker] {
        player.ok("play first-lesson");
    }
    for line in ["9u", "restart", "9u 8dr 0r"] {
        winner.ok(line);
    }
    leaver.ok("9u");
    leaver.ok("play classic");
    stayer.ok("9u");
    let counts = |server: &Server| {
        let row = admin_json(server, "layouts")["rows"][0].clone();
        ["id", "began", "finished", "gave_up", "playing"].map(|key| row[key].to_string()).join(" ")
    };
    assert_eq!(counts(&server), r#""first-lesson" 3 1 1 1"#);
    server.restart();
    assert_eq!(counts(&server), r#""first-lesson" 3 1 2 0"#);
}

#[test]
fn a_start_is_in_the_servers_zone_if_that_is_set_and_never_moves_an_hour() {
    let server = Server::with(&[("config/server.toml", "time_zone = 'America/New_York'")]);
    let open = |starts: &str| {
        server.try_admin(&format!("contest open b --fresh 5 --minutes 1 --starts {starts}"))
    };
    assert_has(&open("2020-03-08T02:30").1, "daylight saving skips it");
    assert_has(&open("2020-11-01T01:30").1, "2020-11-01T01:30:00-05:00 for the second");
    assert_has(&open("2020-06-01T14:00").1, "2020-06-01 14:00:00 UTC-4 has passed");
}
