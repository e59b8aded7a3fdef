//! Layouts whose optimum is beyond the solver.

use serde_json::{Value, json};

use crate::harness::*;

/// The fewest are 31 moves, but a mebibyte is too little to prove it.
const WIDE: &str = "grid = 'AABCDE/AAFGHI/JJKLMV/NOOPQ./RSTU..'\n\
                    goal = '....../....../....../....AA/....AA'";

fn server() -> Server {
    let settings = "[solver]\nlayout_memory_mib = 1\nmemory_mib = 1";
    Server::with(&[("config/layouts/wide.toml", WIDE), ("config/server.toml", settings)])
}

fn best_known(server: &Server) -> Value {
    server.program().ok("top wide")["best_known"]["moves"].clone()
}

#[test]
fn hints_reach_the_goal_even_after_a_detour() {
    let server = server();
    let mut program = server.program();
    program.ok("play wide");
    let whole = program.ok("solve");
    let moves = whole["solution"].as_str().unwrap().split(' ').count();
    assert_eq!((&whole["remaining"], &whole["at_most"]), (&Value::Null, &json!(moves)));
    program.ok("13d");
    let mut left = u64::MAX;
    loop {
        let hint = program.ok("hint");
        let now = hint["at_most"].as_u64().or(hint["remaining"].as_u64()).unwrap();
        assert!(now < left, "{now} after {left}");
        left = now;
        let reply = program.ok(hint["solution"].as_str().unwrap());
        if reply["game"]["solved"] == true {
            break assert_eq!((left, &reply["result"]["beaten"]), (1, &Value::Null));
        }
    }
}

#[test]
fn the_best_known_is_found_in_the_background_and_outlives_a_restart() {
    let mut server = server();
    eventually(|| server.log().matches("solver finished").count() >= 4);
    let found = best_known(&server).as_u64().unwrap();
    assert!(found >= 31, "{found}");
    server.stop("TERM");
    // A way that is no solution is not believed, whatever length it claims.
    server.sql("UPDATE ways SET length = 1, way = '11d' WHERE metric = 'steps'");
    server.start_again();
    let top = server.program().ok("top wide");
    assert!((31..=found).contains(&top["best_known"]["moves"].as_u64().unwrap()), "{top}");
    assert!(top["best_known"]["steps"].as_u64().unwrap() > 31 && top["optimal"]["moves"].is_null());
}

#[test]
fn solve_over_budget_prints_both_bounds_and_a_way() {
    let server = server();
    let file = server.path("config/layouts/wide.toml");
    let solve = |flags: &[&str]| run(&[&["solve", file.to_str().unwrap()], flags].concat());
    let output = solve(&["--json", "--max-memory", "1M"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&report["status"], output.status.code()), (&json!("unknown"), Some(1)));
    let [low, high] = ["lower_bound", "upper_bound"].map(|bound| report[bound].as_u64().unwrap());
    assert!(low <= 31 && 31 <= high, "{report}");
    let mut program = server.program();
    program.ok("play wide");
    let game = &program.ok(report["solution"].as_str().unwrap())["game"];
    assert_eq!((&game["solved"], &game["moves"]), (&json!(true), &json!(high)));
    assert_has(
        &text(&solve(&["--max-memory", "1M"]).stdout),
        &format!("at least {low} and at most {high} moves"),
    );
    assert_has(&text(&solve(&["--threads", "3"]).stdout), "Solved in 31 moves");
}

#[test]
fn a_stored_win_is_the_best_known_though_its_way_was_never_kept() {
    let mut server = server();
    let way = solution(server.path("config/layouts/wide.toml").to_str().unwrap(), "moves");
    let mut program = server.program();
    program.ok("play wide");
    program.ok(&way);
    server.stop("KILL");
    server.sql("DELETE FROM ways");
    server.start_again();
    assert_eq!(best_known(&server), 31);
}
