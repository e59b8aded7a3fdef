//! What the server's surroundings can do to it: its log's reader, its limits, and its folders.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::harness::*;

const TRUSTED: &str = "[limits]\ntrusted = ['127.0.0.1']";

/// Each failed login is a line of the log. These are more than a pipe and the queue hold.
fn overfill_the_log(address: SocketAddr) {
    let mut program = Client::program(address);
    for _ in 0..40 {
        program.send("login Ada wrong\n".repeat(500));
        for _ in 0..500 {
            assert_eq!(program.reply()["error"]["code"], "bad_login");
        }
    }
}

#[test]
fn a_log_that_nobody_reads_stops_nothing_and_counts_what_it_drops() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "config/server.toml", TRUSTED);
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = klotski(folder.path());
    command.args(["--listen", "127.0.0.1:0"]).stdout(writer.try_clone().unwrap()).stderr(writer);
    let mut log = BufReader::new(reader).lines().map(Result::unwrap);
    let process = command.spawn().unwrap();
    let address = log.find_map(|line| line.split_once("listening on ")?.1.parse().ok()).unwrap();
    let mut server = Server::adopt(folder, process, address);

    overfill_the_log(address);
    assert_has(&server.admin("status"), "lines dropped");
    assert!(log.any(|line| line.contains("log lines were dropped")));
    overfill_the_log(address);
    assert_eq!(server.program().win("first-lesson")["recorded"], true);
    assert_eq!(server.stop("TERM"), Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_file_size_is_a_full_disk() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let mut server = Server::on_sqlite(&[]);
    let pid = Pid::from_raw(server.process.id() as i32);
    let limit = |current| prlimit(pid, Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    limit(Some(1));
    assert_eq!(server.program().win("first-lesson")["recorded"], false);
    assert_has(&server.admin("status"), "FAILING");
    limit(None);
    eventually(|| server.log().contains("can be written again"));
    server.restart();
    assert_eq!(server.program().ok("top all")["players"], 1);
}

#[test]
fn a_full_house_and_every_scraper_leave_descriptors_for_the_admin() {
    let folder = TempDir::new().unwrap();
    let settings = format!("metrics = '127.0.0.1:0'\nssh = '127.0.0.1:0'\n{TRUSTED}");
    write(folder.path(), "config/server.toml", settings);
    write(folder.path(), "config/layouts/good.txt", "1a9bf0c");
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -n 80; exec \"$0\" \"$@\""]).current_dir(folder.path()).env_clear();
    shell.arg(klotski(folder.path()).get_program());
    let server = Server::by(shell, folder);
    let mut clients: Vec<_> = (0..60).map(|_| Client::connect(server.address)).collect();
    assert_has(&clients.last_mut().unwrap().line(), "the server is full");
    clients.extend((0..30).map(|_| Client::connect(server.port("metrics"))));
    clients.extend((0..10).map(|_| Client::connect(server.address)));
    assert_has(&server.admin("reload"), "Files refused: 0");
    assert!(!server.log().contains("cannot"), "{}", server.log());
}

#[test]
fn a_config_folder_that_vanishes_changes_nothing() {
    let guarded = "grid = 'BAAC/BAAC/DEEF/DGHF/I..J'\nhints = false";
    for gone in ["config", "config/layouts"] {
        let server = Server::with(&[
            OWN_LEVELS_ONLY,
            ("config/layouts/classic.toml", guarded),
            ("config/motd.txt", "Exam today."),
        ]);
        fs::rename(server.path(gone), server.path("away")).unwrap();
        let (code, verdict) = server.try_admin("reload");
        assert!(code == 1 && verdict.contains(&format!("{gone} is gone")), "{verdict}");
        eventually(|| server.log().contains("is gone"));
        assert_has(&Client::connect(server.address).until("\n> "), "Exam today.");
        let mut program = server.program();
        assert_eq!(column(&program.ok("layouts"), "id"), json!(["classic"]));
        assert_eq!(program.refused("hint"), "hints_off");

        fs::rename(server.path("away"), server.path(gone)).unwrap();
        write(server.folder.path(), "config/layouts/more.txt", "4FEA134");
        server.admin("reload");
        program.ok("play more");
    }
}

#[test]
fn an_empty_variable_is_unset_and_another_commands_is_not_read() {
    let folder = TempDir::new().unwrap();
    let command = || {
        let mut command = klotski(folder.path());
        for name in ["SSH", "METRICS", "LISTEN", "DATA", "CONFIG", "LOG_FORMAT"] {
            command.env(format!("KLOTSKI_{name}"), "");
        }
        command
    };
    for ssh in ["", " ", "no such port"] {
        let mut solve = command();
        solve.env("KLOTSKI_SSH", ssh).args(["solve", "classic"]).stdout(Stdio::null());
        assert!(solve.status().unwrap().success(), "{ssh:?}");
    }
    assert_eq!(
        command().env("KLOTSKI_SSH", "no such port").output().unwrap().status.code(),
        Some(2)
    );
    let (serve, mut status) = (command(), command());
    let server = Server::by(serve, folder);
    assert!(server.path("data/klotski.db").exists() && !server.log().contains("ssh on"));
    assert_has(&text(&status.args(["admin", "status"]).output().unwrap().stdout), "storage: ok");
}

#[test]
fn a_reload_applies_limits_names_the_rest_and_refuses_a_broken_file() {
    let server = Server::with(&[("config/server.toml", "[limits]\nnew_players_per_hour = 1")]);
    let set = |settings| write(server.folder.path(), "config/server.toml", settings);
    let ((mut ada, _), mut bo) = (server.named("Ada"), server.program());
    assert_eq!(bo.refused("name Bo"), "too_fast");

    set("lang = 'zh'\nlisten = 1\n[race]\nlimit_seconds = 9\n[limits]\nconnections_per_ip = 2");
    let verdict = server.admin("reload");
    assert_has(&verdict, "Now in force: limits.connections_per_ip, limits.new_players_per_hour");
    // The flag still beats the file's `listen`.
    assert_has(&verdict, "Not in force until a restart: lang, race.limit_seconds");
    bo.ok("name Bo");

    for (broken, why) in
        [("[limits]\nconections = 9", "server.toml:2:1"), ("[limits", "server.toml:1:")]
    {
        set(broken);
        let (code, verdict) = server.try_admin("--data data reload");
        assert!(code == 1 && verdict.contains(why), "{verdict}");
        assert_has(&Client::connect(server.address).rest(), "as many connections");
    }
    set("[limits]\nconections = 9");
    assert_has(&server.admin("status"), "connected: 2");
    fs::remove_file(server.path("config/server.toml")).unwrap();
    assert_has(&server.try_admin("reload").1, "server.toml is gone");

    set("[limits]\nidle_minutes = 0.002");
    server.signal("HUP");
    ada.event("idle");
}

#[test]
fn a_restore_checks_the_backup_and_keeps_what_it_replaces() {
    let mut server = Server::on_sqlite(&[]);
    let (mut ada, as_ada) = server.named("Ada");
    ada.win("first-lesson");
    server.admin("backup copy.db");
    assert_eq!(server.path("copy.db").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    ada.win("classic");
    assert_has(&server.try_admin("restore copy.db").1, "stop it first");
    // This leaves the last win in SQLite's side file.
    server.stop("KILL");
    write(server.folder.path(), "junk.db", "not a database".repeat(99));
    write(server.folder.path(), "other.db", "");
    Database::open(&server.path("other.db"))
        .run("CREATE TABLE schema_version AS SELECT 1 AS version");
    for (file, why) in [
        ("junk.db", "not a database"),
        ("other.db", "no such table"),
        ("none.db", "No such file"),
        ("copy.db --data dtaa", "no folder dtaa"),
    ] {
        let (code, complaint) = server.try_admin(&format!("restore {file}"));
        assert!(code == 1 && complaint.contains(why), "{complaint}");
    }

    let mut backup = "copy.db".to_owned();
    for points in [100.0, 200.0] {
        let said = server.admin(&format!("restore {backup}"));
        backup = said.trim_end().trim_end_matches('.').rsplit(' ').next().unwrap().to_owned();
        server.start_again();
        let mut program = server.program();
        program.ok(&as_ada);
        assert_eq!(column(&program.ok("top all"), "points"), json!([points]));
        server.stop("TERM");
    }
}
