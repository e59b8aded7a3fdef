//! Names in every script, and name keys that were stored under other Unicode tables.

use crate::harness::*;

#[test]
fn any_script_may_be_used_but_no_reserved_word() {
    let mut server = Server::start();
    let logins = ["सुनील", "น้อง", "မြို့"].map(|name| (name, server.named(name).1));
    server.restart();
    let mut program = server.program();
    for (name, login) in logins {
        assert_eq!(program.ok(&login)["name"], name);
        assert_eq!(program.ok(&format!("save {name}"))["slot"], name);
        assert_eq!(column(&program.ok("saves"), "slot")[0], name);
    }
    let mut full_screen = server.player();
    full_screen.send("keys raw\n:name कृष्ण\r");
    eventually(|| program.ask("stats कृष्ण")["ok"] == true);
    for name in ["管理员", "管理員", "伺服器", "遊客1"] {
        assert_eq!(program.refused(&format!("name {name}")), "bad_name");
    }
}

#[test]
fn stale_name_keys_are_renewed_at_the_start() {
    let mut server = Server::start();
    let logins = ["吴", "正", "Ada"].map(|name| (name, server.named(name).1));
    server.stop("TERM");
    // The first two have each other's keys.
    server.sql(
        "CREATE TEMP TABLE old AS SELECT name, name_key FROM players;
         UPDATE players SET name_key = 'stale ' || name;
         UPDATE players SET name_key = (SELECT name_key FROM old WHERE old.name NOT IN (players.name, 'Ada'))
         WHERE name <> 'Ada'",
    );
    server.start_again();
    for (name, login) in logins {
        let mut program = server.program();
        assert_eq!(program.refused(&format!("name {name}")), "name_taken");
        assert_eq!(program.ok(&format!("stats {name}"))["stats"]["name"], name);
        assert_eq!(program.ok(&login)["name"], name);
    }
}

#[test]
fn two_names_that_have_come_to_look_alike_both_keep_working() {
    let mut server = Server::start();
    let ((_, alice), (_, other)) = (server.named("alice"), server.named("Bo"));
    server.stop("TERM");
    server.sql("UPDATE players SET name = 'a1ice' WHERE name = 'Bo'");
    server.start_again();
    for (name, login) in [("alice", alice), ("a1ice", other.replace("Bo", "a1ice"))] {
        let mut program = server.program();
        assert_eq!(program.refused(&format!("name {name}")), "name_taken");
        assert_eq!(program.ok(&format!("stats {name}"))["stats"]["name"], name);
        assert_eq!(program.ok(&login)["name"], name);
        assert_eq!(program.ok("key")["name"], name);
    }
    server.program().ok("name Bo");
}
