//! The solver against the plain search that the tests keep, on one thread and from cold.
//!
//! It drives `klotski solve`, so it measures the binary that users run.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;
#[path = "../tests/reference/plain_search.rs"]
mod plain_search;

use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use harness::Server;

const USUAL_GOAL: &str = "..../..../..../.AA./.AA.";
const DIRTY_DOZEN_12: (&str, &str) =
    (".bbcdd/.bccde/fgAAhe/ijAAhk/lmnnkk", "....../....../....../....AA/....AA");

/// With the fewest moves, as Michael Fogleman's `rush` gives them.
const RUSH_HOUR: [(&str, u64); 3] = [
    ("BB.C...D.CEE.DAAFGH.IIFGH.JKK.LLJ...", 15),
    ("BCDDE.BCF.EGB.FAAGHHHI.G..JIKKLLJMM.", 51),
    ("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", 60),
];

/// The median of `runs` solves in microseconds, and the optimum.
fn ours(puzzle: &str, runs: usize) -> (f64, Option<u64>) {
    let mut solver = harness::klotski(".".as_ref())
        .args(["solve", "--json", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    solver.stdin.take().unwrap().write_all(format!("{puzzle}\n").repeat(runs).as_bytes()).unwrap();
    let output = solver.wait_with_output().unwrap().stdout;
    let mut reports: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect();
    reports.sort_by_key(|report| report["micros"].as_u64());
    (reports[runs / 2]["micros"].as_f64().unwrap(), reports[0]["length"].as_u64())
}

/// Our time and the plain search's, having checked that they agree.
fn both(grid: &str, goal: &str, runs: usize) -> [f64; 2] {
    let (micros, optimum) = ours(&format!("{grid} goal: {goal}"), runs);
    let began = Instant::now();
    assert_eq!(
        plain_search::fewest(grid, goal, Default::default(), true).map(u64::from),
        optimum,
        "{grid}"
    );
    [micros, began.elapsed().as_secs_f64() * 1e6]
}

fn report(work: &str, [ours, plain]: [f64; 2]) {
    println!("{work:<40} {:>10.3} ms {:>10.1} ms {:>6.0}x", ours / 1e3, plain / 1e3, plain / ours);
}

/// The median round trips of a move and of a hint, along the classic's solution.
fn move_and_hint() -> [Duration; 2] {
    let server = Server::on_sqlite(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let (mut player, moves) = (server.program(), harness::solution("classic", "moves"));
    let mut times = [Vec::new(), Vec::new()];
    for one in moves.split(' ').take(80).chain(["restart"]).cycle().take(4000) {
        for (line, times) in [one, "hint"].into_iter().zip(&mut times) {
            let began = Instant::now();
            player.ok(line);
            times.push(began.elapsed());
        }
    }
    times.map(|mut times| *times.select_nth_unstable(2000).1)
}

fn main() {
    println!("{:<40} {:>13} {:>13}", "", "klotski", "plain search");
    report("The classic", both("BAAC/BAAC/DEEF/DGHF/I..J", USUAL_GOAL, 101));
    report("Seven moves on the classic board", both("BC.D/BC.D/EFAA/EFAA/GHIJ", USUAL_GOAL, 101));
    let grids = include_str!("../tests/data/known-answers.txt")
        .lines()
        .skip(1)
        .filter_map(|row| row.rsplit(" | ").next());
    let times: Vec<_> = grids
        .filter(|grid| !grid.contains("goal"))
        .map(|grid| both(grid, USUAL_GOAL, 21))
        .collect();
    let mean = |side: usize| {
        (times.iter().map(|pair| pair[side].ln()).sum::<f64>() / times.len() as f64).exp()
    };
    report(&format!("{} traditional layouts, geometric mean", times.len()), [mean(0), mean(1)]);
    report("Dirty Dozen 12", both(DIRTY_DOZEN_12.0, DIRTY_DOZEN_12.1, 5));
    for (board, moves) in RUSH_HOUR {
        let (micros, optimum) = ours(board, 101);
        assert_eq!(optimum, Some(moves), "{board}");
        println!("{:<40} {:>10.3} ms", format!("Rush Hour, {moves} moves"), micros / 1e3);
    }
    let [slide, hint] = move_and_hint();
    println!("Round trips over loopback: a hint {hint:.1?}, a move {slide:.1?}");
}
