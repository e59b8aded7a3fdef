//! `klotski generate`.

use std::collections::HashSet;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::*;

fn generate(arguments: &str) -> String {
    let output = run(&["generate"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>());
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout)
}

/// What `check` says of each board of `file`.
fn checked(file: &str) -> Vec<Value> {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "config/layouts/dealt.toml", file);
    let output = klotski(folder.path()).args(["check", "--json"]).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stdout));
    text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn one_board_has_the_optimum_and_the_command_that_makes_it_again() {
    let file = generate("--moves 44");
    let [board] = &checked(&file)[..] else { panic!("{file}") };
    assert_eq!(
        (board["id"].as_str(), board["optimal"]["moves"].as_u64()),
        (Some("dealt"), Some(44))
    );
    let command = file.lines().next().unwrap().strip_prefix("# klotski generate ").unwrap();
    assert_eq!(generate(command), file);
}

#[test]
fn a_set_is_different_named_boards_that_the_server_offers_as_they_are() {
    let file =
        generate("--count 12 --seed 1") + &generate("--count 2 --kind cars --moves 5 --seed 1");
    let boards = checked(&file);
    for key in ["grid", "name", "name_zh"] {
        let different: HashSet<_> =
            boards.iter().map(|board| board[key].as_str().unwrap()).collect();
        assert_eq!(different.len(), 14, "{key}");
    }
    let server =
        Server::with(&[("config/layouts/pack.toml", "legend = 'big=1, single=4, empty=0'")]);
    write(server.folder.path(), "config/layouts/dealt.toml", &file);
    assert_has(&server.admin("reload"), "14 added, 0 changed, 0 removed");
    let name = boards[2]["name"].as_str().unwrap();
    assert_eq!(server.program().ok(&format!("play {name}"))["game"]["layout"], "dealt-3");
}

#[test]
fn a_hardness_is_met_within_a_tenth() {
    for bits in [12.0, 60.0] {
        for board in checked(&generate(&format!("--count 3 --hardness {bits} --seed 1"))) {
            assert!(
                (board["hardness"].as_f64().unwrap() - bits).abs() <= bits / 10.0 + 0.05,
                "{board}"
            );
        }
    }
}

#[test]
fn more_boards_than_there_are_is_an_error_that_prints_none() {
    let output = run(&["generate", "--count", "7", "--moves", "138"]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert_has(&text(&output.stderr), "different boards like that were found");
}
