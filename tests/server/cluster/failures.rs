//! Servers that die, freeze and restart, and a database that changes under them.

use serde_json::json;

use super::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn a_killed_servers_players_leave_who_and_resume_their_race_elsewhere() {
    let [mut east, west] = servers(SETTINGS);
    let ((mut ada, login), (mut bo, _)) = (east.named("Ada"), west.named("Bo"));
    let (mut cy, _) = east.named("Cy");
    assert_eq!(cy.win("first-lesson")["recorded"], true);
    let way = race(&mut ada, &mut bo);
    ada.ok(&way[..2].join(" "));
    eventually(|| {
        west.database().number("SELECT COUNT(DISTINCT history) FROM games WHERE kind = 'race'") == 2
    });
    east.stop("KILL");

    let mut ada = west.program();
    let game = &ada.ok(&login)["game"];
    assert_eq!((&game["layout"], &game["moves"]), (&json!("race"), &json!(2)));
    assert_eq!(ada.ok(&way[2..].join(" "))["result"]["place"], 1);
    bo.ok("leave");
    assert!(ada.event("race_over")["rows"][0]["rating"].is_number());
    eventually(|| !is_listed(&mut bo, "Cy"));
    assert_eq!(column(&bo.ok("top first-lesson"), "name"), json!(["Cy"]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_frozen_server_overwrites_nothing_newer() {
    let [east, west] = &servers(SETTINGS);
    let (mut stale, login) = east.named("Ada");
    stale.ok("6d");
    east.signal("STOP");
    let mut ada = west.program();
    ada.ok(&login);
    ada.ok("play pennant");
    ada.ok(&solution("pennant", "moves").split(' ').take(3).collect::<Vec<_>>().join(" "));
    ada.ok("quit");
    ada.rest();
    east.signal("CONT");
    stale.send("name Eve\nquit\n");
    stale.rest();
    let game = &east.program().ok(&login)["game"];
    assert_eq!((&game["layout"], &game["moves"]), (&json!("pennant"), &json!(3)));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_rolling_restart_keeps_guests_sprints_and_races() {
    let [mut east, west] = servers(&format!("metrics = '127.0.0.1:0'\n{SETTINGS}"));
    let (mut guest, (mut bo, _), (mut cy, login)) =
        (east.program(), west.named("Bo"), east.named("Cy"));
    let way = race(&mut guest, &mut bo);
    guest.ok(&way[0]);
    let sprinted = cy.ok("sprint")["game"]["grid"].clone();
    let ready = || {
        let mut monitor = Client::connect(east.port("metrics"));
        monitor.send("GET /ready HTTP/1.0\r\n\r\n");
        monitor.rest()
    };
    assert_has(&ready(), " 200 ");
    east.signal("TERM");
    eventually(|| ready().contains(" 503 "));
    guest.ok(&way[1]);
    let way_back = guest.event("shutdown")["login"].as_str().unwrap().to_owned();
    guest.rest();
    cy.rest();
    assert_eq!(east.process.wait().unwrap().code(), Some(0), "{}", east.log());

    let mut guest = west.program();
    assert_eq!(guest.ok(&way_back)["game"]["moves"], 2);
    assert_eq!(guest.ok(&way[2..].join(" "))["result"]["place"], 1);
    assert_eq!(west.program().ok(&login)["game"]["grid"], sprinted);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_newer_schema_is_served_only_if_it_says_that_this_one_may_run_beside_it() {
    let [mut server] = servers("");
    server.sql(
        "UPDATE schema_version SET version = 99; INSERT INTO schema_compatibility VALUES (99, 8)",
    );
    server.restart();
    assert_eq!(server.program().win("first-lesson")["recorded"], true);
    server.sql("UPDATE schema_compatibility SET oldest = 99");
    let refused =
        run(&["--listen", "127.0.0.1:0", "--database", &server.postgres.as_ref().unwrap().1]);
    assert_has(&text(&refused.stderr), "newer klotski");
    server.stop("TERM");
    let forgetful = klotski(server.folder.path()).args(["--listen", "127.0.0.1:0"]).output();
    assert_has(&text(&forgetful.unwrap().stderr), "give --database");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_rewound_database_stays_refused_when_the_feed_has_grown_again() {
    let [server] = servers(SETTINGS);
    let mut program = server.program();
    program.win("first-lesson");
    server.sql("UPDATE feed_head SET position = position - 1");
    eventually(|| server.admin("status").contains("earlier state"));
    server.sql("UPDATE feed_head SET position = position + 1");
    assert_eq!(program.refused("name Ada"), "storage");
}
