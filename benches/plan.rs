//! How long `plan` takes to answer on each built-in layout, once the layout's table has been built.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use harness::Server;

/// How often each layout is timed. The median is taken.
const RUNS: usize = 5;

fn main() {
    // A trusted address is not held to a number of lines a second.
    let server = Server::on_sqlite(&[("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")]);
    let mut program = server.program();
    let mut packs = BTreeMap::<String, Vec<(Duration, String)>>::new();
    for row in program.ok("layouts")["rows"].as_array().unwrap() {
        let id = row["id"].as_str().unwrap();
        program.ok(&format!("play {id}"));
        program.ok("plan");
        // The first stage is the slowest to give, as all the later ones are counted for it.
        let mut times = [(); RUNS].map(|()| {
            program.ok("restart");
            let began = Instant::now();
            program.ok("plan");
            began.elapsed()
        });
        times.sort_unstable();
        let pack = row["pack"].as_str().unwrap_or("main").to_owned();
        packs.entry(pack).or_default().push((times[RUNS / 2], id.to_owned()));
    }
    for (pack, mut times) in packs {
        times.sort_unstable();
        let ((median, _), (worst, slowest)) = (&times[times.len() / 2], &times[times.len() - 1]);
        println!("{pack}: median {median:.1?}, worst {worst:.1?} on {slowest}");
    }
}
