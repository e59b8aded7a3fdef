//! Nothing announced is lost, and nothing stored is harmed.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, Write};
use std::sync::Mutex;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

/// Wins as a new guest, and gives the name if the win is announced as recorded.
fn announced_win(address: std::net::SocketAddr, moves: &str) -> Option<String> {
    let mut stream = std::net::TcpStream::connect(address).ok()?;
    stream.write_all(format!("mode json\nplay first-lesson\n{moves}\n").as_bytes()).ok()?;
    let mut lines = std::io::BufReader::new(stream).lines().map_while(Result::ok);
    let name = lines.next()?.rsplit(' ').next()?.trim_end_matches('.').to_owned();
    lines.find(|line| line.contains(r#""recorded":true"#)).map(|_| name)
}

fn survive_kills(rounds: usize) {
    let mut server = Server::with(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let (moves, winners) = (solution("first-lesson", "moves"), Mutex::new(HashSet::new()));
    for round in 0..rounds {
        let (address, before) = (server.address, winners.lock().unwrap().len());
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    std::iter::from_fn(|| announced_win(address, &moves))
                        .for_each(|name| winners.lock().unwrap().extend([name]))
                });
            }
            eventually(|| winners.lock().unwrap().len() > before + round % 10);
            server.stop("KILL");
        });
        server.start_again();
    }
    let (mut program, winners) = (server.program(), winners.into_inner().unwrap());
    for name in &winners {
        assert_eq!(program.ok(&format!("stats {name}"))["stats"]["perfect"], 1, "{name}");
    }
    println!("all {} announced wins survived {rounds} kills", winners.len());
}

#[test]
fn announced_wins_survive_a_few_kills() {
    survive_kills(3);
}

#[test]
#[ignore = "slow"]
fn announced_wins_survive_many_kills() {
    survive_kills(std::env::var("KILLS").map_or(100, |kills| kills.parse().unwrap()));
}

#[test]
fn with_the_database_locked_play_goes_on_and_the_win_is_retried() {
    let mut server = Server::start();
    let mut player = server.player();
    let lock = server.lock_database();
    assert_has(&player.say(&solution("classic", "moves")), "not yet recorded");
    let result = server.program().win("first-lesson");
    assert_eq!((&result["ranked"], &result["recorded"]), (&json!(true), &json!(false)));
    drop(lock);
    eventually(|| server.log().contains("can be written again"));
    server.restart();
    assert_eq!(server.program().ok("top all")["players"], 2);
}

#[test]
fn a_full_queue_says_so_and_a_failed_shutdown_logs_the_wins() {
    let mut server = Server::with(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let (mut program, moves) = (server.program(), solution("first-lesson", "moves"));
    let _lock = server.lock_database();
    let mut win = || -> Value {
        program.ok("play first-lesson");
        program.ok(&moves)
    };
    let refused =
        (0..20_000).map(|_| win()).find(|reply| reply["result"]["ranked"] == false).unwrap();
    assert_has(refused["message"].as_str().unwrap(), "queue of waiting results is full");
    assert_eq!(server.stop("TERM"), Some(1));
    eventually(|| server.log().contains("unwritten win"));
}

/// Every named player has a game under way when the server is told to stop.
fn keep_games_at_shutdown(players: usize) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
    let mut server = Server::with(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let mut clients: Vec<_> = (0..players).map(|_| server.program()).collect();
    for (index, batch) in clients.chunks_mut(500).enumerate() {
        for (place, client) in batch.iter_mut().enumerate() {
            client.send(format!("name p{index}-{place}\n"));
        }
        for client in batch {
            assert_eq!(client.reply()["ok"], true);
        }
    }
    for client in &mut clients {
        client.ok("6d");
    }
    assert_eq!(server.stop("TERM"), Some(0), "{}", server.log().lines().last().unwrap());
    let mut database = server.database();
    assert_eq!(database.number("SELECT COUNT(*) FROM games WHERE moves = 1"), players as i64);
}

#[test]
fn a_shutdown_keeps_every_game() {
    keep_games_at_shutdown(100);
}

#[test]
#[ignore = "needs 20,000 descriptors"]
fn a_shutdown_keeps_the_games_of_a_full_house() {
    keep_games_at_shutdown(19_000);
}

fn refused_start(folder: &std::path::Path) -> String {
    let output = klotski(folder).args(["--listen", "127.0.0.1:0"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    text(&output.stderr)
}

#[test]
fn a_database_in_use_damaged_or_too_new_stops_the_start_untouched() {
    let mut server = Server::on_sqlite(&[]);
    server.program().win("classic");
    assert_has(&refused_start(server.folder.path()), "another klotski server");
    server.stop("TERM");
    server.sql("SELECT 1 FROM players");
    let sound = fs::read(server.path("data/klotski.db")).unwrap();
    server.sql("UPDATE schema_version SET version = 999");
    let newer = fs::read(server.path("data/klotski.db")).unwrap();
    let scribbled = [&sound[..8192], &vec![0x55; sound.len() - 8192]].concat();
    for (bytes, why) in [
        (newer, "newer klotski"),
        (scribbled, "damaged"),
        (sound[..9000].to_vec(), "damaged"),
        (b"not a database".repeat(99), "damaged"),
    ] {
        fs::write(server.path("data/klotski.db"), &bytes).unwrap();
        assert_has(&refused_start(server.folder.path()), why);
        assert!(fs::read(server.path("data/klotski.db")).unwrap() == bytes, "{why}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_descriptors_is_not_called_damage() {
    let mut server = Server::start();
    server.stop("TERM");
    let refusals = (8..32).map_while(|limit| {
        let serve = format!("ulimit -n {limit}; exec \"$0\" --listen 127.0.0.1:0");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &serve]).arg(klotski(server.folder.path()).get_program());
        shell.current_dir(server.folder.path()).env_clear().stderr(std::process::Stdio::piped());
        let mut process = shell.spawn().unwrap();
        let log = std::io::BufReader::new(process.stderr.take().unwrap()).lines();
        let last = log
            .map_while(Result::ok)
            .find(|line| line.contains("error:") || line.contains("listening on"));
        process.kill().unwrap();
        process.wait().unwrap();
        Some(last.unwrap_or_default()).filter(|line| !line.contains("listening on"))
    });
    let refusals = refusals.collect::<Vec<_>>().join("\n");
    assert_has(&refusals, "the limit on open files");
    assert!(!refusals.contains("backup"), "{refusals}");
}

#[test]
fn the_database_is_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let released = TempDir::new().unwrap();
    write(released.path(), "data/klotski.db", include_bytes!("../fixtures/schema-2.db"));
    fs::set_permissions(released.path().join("data/klotski.db"), PermissionsExt::from_mode(0o644))
        .unwrap();
    for server in [Server::on_sqlite(&[]), Server::within(released)] {
        for file in ["data/klotski.db", "data/klotski.db-wal", "data/klotski.db-shm"] {
            assert_eq!(
                server.path(file).metadata().unwrap().permissions().mode() & 0o777,
                0o600,
                "{file}"
            );
        }
    }
}

/// Never change these fixtures: every later version must open them.
#[test]
fn what_version_1_stored_still_opens() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "data/klotski.db", include_bytes!("../fixtures/schema-1.db"));
    let server = Server::within(folder);
    let mut ada = server.program();
    let resumed = ada.ok(include_str!("../fixtures/schema-1.login").trim())["game"].clone();
    assert_eq!((&resumed["layout"], &resumed["moves"]), (&json!("pennant"), &json!(1)));
    assert_eq!(column(&ada.ok("top classic"), "name"), json!(["Ada", "小明"]));
    assert_eq!(column(&ada.ok("top race"), "wins"), json!([1, 0]));
    assert_eq!(ada.ok("replay Ada classic")["solution"].as_str().unwrap().split(' ').count(), 81);
    assert_eq!(ada.ok("stats")["stats"]["solves"], 2);
    assert_eq!(server.program().refused("watch Ada"), "hidden");
    for line in
        ["load opening", &format!("import {}", include_str!("../fixtures/save-1.json").trim())]
    {
        ada.ok(line);
        ada.ok("redo");
        assert_eq!(ada.ok("history")["history"], "6d 9l 5d");
    }
    assert_eq!(
        ada.ok(&format!("import {}", include_str!("../fixtures/save-1.txt").trim()))["game"]["optimal"]
            ["moves"],
        79
    );
}
