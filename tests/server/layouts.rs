//! Layout files: the shipped ones, live loading and the admin's tools.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

const SEVEN: &str = "BC.D/BC.D/EFAA/EFAA/GHIJ";
const THIRTEEN: &str = "BCCD/EAAF/EAAF/GHIJ/G..J";

/// A layout's optimum in moves, or null if it is not on offer.
fn optimum(program: &mut Client, id: &str) -> Value {
    let listing = program.ok("layouts");
    listing["rows"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["id"] == id)
        .map_or(Value::Null, |row| row["optimal"]["moves"].clone())
}

#[test]
fn every_solvable_known_layout_is_shipped_with_both_names() {
    let server = Server::start();
    let mut program = server.program();
    eventually(|| !program.ok("layouts")["rows"].to_string().contains("\"steps\":null"));
    let rows = program.ok("layouts")["rows"].as_array().unwrap().clone();
    assert!(rows.len() >= 54 && rows.iter().all(|row| row["name_zh"].is_string()));
    assert!(rows.is_sorted_by_key(|row| row["optimal"]["moves"].as_u64()));
    for known in include_str!("../data/known-answers.txt")
        .lines()
        .filter(|line| line.starts_with(char::is_numeric))
    {
        let [moves, steps, _, name, grid] = known.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{known}")
        };
        let wanted = program.ok(&format!("import {grid}"))["game"]["grid"].clone();
        let game =
            program.ok(&format!("play {}", name.split(" (").next().unwrap()))["game"].clone();
        assert_eq!(
            game["optimal"].to_string(),
            format!(r#"{{"moves":{moves},"steps":{steps}}}"#),
            "{name}"
        );
        assert!(game["grid"] == wanted || game["layout"] == "classic", "{name}");
    }
    assert!(server.player().say("layouts").lines().count() <= 24);
}

#[test]
fn next_goes_to_the_easiest_unsolved() {
    let server = Server::start();
    let mut program = server.program();
    let mut ids = column(&program.ok("layouts"), "id");
    ids.as_array_mut().unwrap().retain(|id| !id.as_str().unwrap().contains('/'));
    assert_eq!(program.ok("next")["game"]["optimal"]["moves"], 3);
    program.win("first-lesson");
    assert_eq!(program.ok("next")["game"]["layout"], ids[1]);
    let shown = program.ok("solve")["solution"].as_str().unwrap().to_owned();
    program.ok(&shown);
    assert_eq!(program.ok("next")["game"]["layout"], ids[2]);
}

#[test]
fn files_take_effect_while_games_go_on() {
    let server = Server::with(&[OWN_LEVELS_ONLY, ("config/layouts/keep.txt", THIRTEEN)]);
    let mut program = server.program();
    let put = |file: &str, content: &str| write(&server.path("config"), file, content);
    for ignored in [".hidden.txt", "mine.txt~", "#mine.txt", "mine.txt.swp"] {
        put(&format!("layouts/{ignored}"), SEVEN);
    }
    put("layouts/steps.txt", SEVEN);
    put("layouts/keep.TOML", &format!("grid = '{SEVEN}'"));
    put("motd.txt", "Tea at \x1b[5mfour.");
    put("layouts/Mine.txt", SEVEN);
    eventually(|| optimum(&mut program, "mine") == 7);
    assert_eq!(column(&program.ok("layouts"), "id"), json!(["mine", "keep"]));
    assert_has(&Client::connect(server.address).until("\n> "), "Tea at [5mfour.");

    for (bad, cause) in [
        ("BC.D\nBC.D\nEFA\nEFAA", "Mine.txt:3:1: row 3 is short"),
        ("BAAC/BAAC/DEFG/DEHG/I..J", "no solution"),
    ] {
        put("layouts/Mine.txt", bad);
        eventually(|| server.log().contains(cause));
        assert_eq!(optimum(&mut program, "mine"), 7);
    }

    program.ok("play mine");
    put("layouts/new", THIRTEEN);
    fs::rename(server.path("config/layouts/new"), server.path("config/layouts/Mine.txt")).unwrap();
    server.signal("HUP");
    eventually(|| optimum(&mut program, "mine") == 13);
    assert_eq!(program.ok(&solution(SEVEN, "moves"))["result"]["recorded"], true);
    assert_eq!(program.ok("top mine")["players"], 0);

    fs::remove_file(server.path("config/layouts/Mine.txt")).unwrap();
    put("layouts/relettered.txt", &SEVEN.to_lowercase());
    eventually(|| {
        optimum(&mut program, "mine").is_null() && optimum(&mut program, "relettered") == 7
    });
    assert_eq!(column(&program.ok("top relettered"), "moves"), json!([7]));
}

#[test]
fn a_symlink_swap_is_noticed() {
    use std::os::unix::fs::symlink;
    let folder = TempDir::new().unwrap();
    write(folder.path(), "config/layouts/..one/map.txt", SEVEN);
    write(folder.path(), "config/layouts/..two/map.txt", THIRTEEN);
    let layouts = folder.path().join("config/layouts");
    symlink("..one", layouts.join("..data")).unwrap();
    symlink("..data/map.txt", layouts.join("map.txt")).unwrap();
    let server = Server::within(folder);
    let mut program = server.program();
    eventually(|| optimum(&mut program, "map") == 7);
    symlink("..two", layouts.join("..next")).unwrap();
    fs::rename(layouts.join("..next"), layouts.join("..data")).unwrap();
    eventually(|| optimum(&mut program, "map") == 13);
}

#[test]
fn check_shows_the_board_or_points_at_the_fault() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "good.txt", SEVEN);
    write(
        folder.path(),
        "bad.toml",
        "name = \"\\u001b[2J\"\ngrid = \"\"\"\nBAAC\nBAAC\nDEEF\nDGHF\nI..G\n\"\"\"\n",
    );
    write(folder.path(), "done.txt", "BBCC/DDEF/G..F/HAAI/JAAI");
    let output = klotski(folder.path()).args(["check", "."]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&text(&output.stdout), "(optimal 7) steps 0 (optimal 11) +-----+");
    assert_has(&text(&output.stderr), "bad.toml:7:4 | 7 | I..G | ^");
    assert_has(&text(&output.stderr), "it starts solved");
}

#[test]
fn check_gives_a_designer_positions_and_hardness() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "a-corridor.txt", "A../### goal: ..A/...");
    write(folder.path(), "b-classic.txt", "横刀立马\nBAAC\nBAAC\nDEEF\nDGHF\nI..J");
    write(folder.path(), "c-short.txt", "BAAC/BAAC/DEEF/DGH/I..J");
    let run = |flags: &[&str]| klotski(folder.path()).args(["check", "."]).args(flags).output();
    let output = run(&["--json"]).unwrap();
    assert_eq!(output.status.code(), Some(1));
    let lines: Vec<Value> =
        text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [corridor, classic, short] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&corridor["positions"], &corridor["hardness"]), (&json!(3), &json!(0.0)));
    assert_eq!(classic["optimal"], json!({"moves": 81, "steps": 116}));
    assert_eq!((&classic["positions"], &classic["name_zh"]), (&json!(13011), &json!("横刀立马")));
    assert!(classic["difficulty"].as_u64() > Some(2000));
    assert_eq!(short["status"], "refused");
    assert_has(short["error"].as_str().unwrap(), "c-short.txt:1:16: row 4 is short");
    assert_has(&text(&run(&[]).unwrap().stdout), "13011 positions; hardness");
}

#[test]
fn a_form_can_be_named_where_two_fit() {
    let folder = TempDir::new().unwrap();
    let solve = |flags: &[&str]| {
        klotski(folder.path()).args(["solve", "1220/1220/1100/0000/0000"]).args(flags).output()
    };
    assert_has(&text(&solve(&[]).unwrap().stderr), "format = \"grid\"");
    assert!(solve(&["--format", "shapes"]).unwrap().stdout.starts_with(b"+--"));
    assert_has(&text(&solve(&["--format", "gnome"]).unwrap().stderr), "not in the form 'gnome'");
}

#[test]
fn cars_keep_to_their_axes_through_a_save_and_an_export() {
    let server = Server::start();
    let (mut program, _) = server.named("Ada");
    let game = program.ok("import oooBoooooBooAAoBooooCCCooooooooooooo")["game"].clone();
    assert_eq!(game["optimal"]["moves"], 3);
    let axes = |game: &Value| column(&json!({"rows": game["pieces"]}), "axis");
    assert_eq!(axes(&game), json!(["horizontal", "vertical", "horizontal"]));
    assert_has(
        program.ask("0u")["error"]["message"].as_str().unwrap(),
        "slides only left and right",
    );
    program.ok("2ll");
    program.ok("save");
    program.ok("play classic");
    assert_eq!(axes(&program.ok("load")["game"]), axes(&game));
    let grid = program.export("grid");
    assert_has(&grid, "horizontal: 02 vertical: 1");
    assert_eq!(axes(&program.ok(&format!("import {grid}"))["game"]), axes(&game));
    let way = program.ok("solve")["solution"].as_str().unwrap().to_owned();
    assert_eq!(program.ok(&way)["game"]["solved"], true);
}
