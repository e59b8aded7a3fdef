use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

#[test]
fn solve_takes_an_id_a_file_a_grid_or_a_code() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "mine.txt", "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n");
    let mut solver = klotski(folder.path())
        .args(["solve", "--json", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let puzzles = "classic\nmine.txt\nHAAIHAAIJBBKJNOKP@@Q\r\n1a9bf0c\nBAAC/BAAC/DEFG/DEHG/I..J\nnonsense\nBBCC/DDEF/G..F/HAAI/JAAI";
    solver.stdin.take().unwrap().write_all(puzzles.as_bytes()).unwrap();
    let output = solver.wait_with_output().unwrap();
    let verdict = |line: &str| {
        let report: Value = serde_json::from_str(line).unwrap();
        report.get("length").unwrap_or(&report["status"]).clone()
    };
    assert_eq!(
        text(&output.stdout).lines().map(verdict).collect::<Value>(),
        json!([81, 81, 81, 81, "unsolvable", "invalid", 0])
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn exit_codes_tell_done_from_bad_input_from_bad_usage() {
    for (arguments, code) in [
        (&["solve", "classic"][..], 0),
        (&["solve", "3"], 1),
        (&["solve"], 2),
        (&["solve", "--jsn"], 2),
        (&["--listen", "x"], 2),
    ] {
        assert_eq!(run(arguments).status.code(), Some(code), "{arguments:?}");
    }
}

#[test]
fn a_bad_setting_stops_the_start_and_shows_where() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "config/server.toml", "guest_days = 7\nlang = \"fr\"\n");
    let output = klotski(folder.path()).args(["--listen", "127.0.0.1:0"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&text(&output.stderr), "expected `en` or `zh` --> config/server.toml:2:8");
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    // Each start fails on the busy port that it was given, which shows which one that was.
    let busy = [(); 3].map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let [file, variable, flag] = busy.each_ref().map(|listener| listener.local_addr().unwrap());
    let folder = TempDir::new().unwrap();
    write(folder.path(), "config/server.toml", format!("listen = '{file}'"));
    let mut command = klotski(folder.path());
    let expect = |command: &mut std::process::Command, port: u16| {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_has(&text(&output.stderr), &format!("port {port} is already in use"));
        assert_has(&text(&output.stderr), "AirPlay");
    };
    expect(&mut command, file.port());
    expect(command.env("KLOTSKI_LISTEN", variable.to_string()), variable.port());
    expect(command.args(["--listen", &flag.to_string()]), flag.port());
}

#[test]
fn solve_shows_boards_and_reports_what_it_proved_over_budget() {
    assert_eq!(text(&run(&["solve", "--show", "first-lesson"]).stdout).matches("0曹").count(), 4);
    for limit in [["--max-memory", "64K"], ["--timeout", "0.001ms"]] {
        let output = run(&["solve", "--json", limit[0], limit[1], "classic"]);
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&report["status"], output.status.code()), (&json!("unknown"), Some(1)));
        assert!((2..=81).contains(&report["lower_bound"].as_u64().unwrap()));
    }
}

#[test]
fn check_warns_of_a_missing_config_folder_and_passes_over_pictures() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "packs/own/one.txt", "1A9BF0C00");
    write(folder.path(), "packs/own/cover.gif", b"GIF89a\0\xff");
    let checked =
        klotski(folder.path()).args(["check", "--config", "none", "packs/own"]).output().unwrap();
    assert_has(&text(&checked.stdout), "1 checked, 0 refused");
    assert_has(&text(&checked.stderr), "there is no config folder none");
}
