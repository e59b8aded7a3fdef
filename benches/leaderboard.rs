//! Start time and latency with a million stored results.
//!
//! The data goes in `/dev/shm` where there is one, which leaves the disk sync out of the figures.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;

use std::time::{Duration, Instant};

use harness::{Client, Server, solution, write};
use tempfile::TempDir;

const SAMPLES: usize = 1000;

fn report(what: &str, mut sample: impl FnMut() -> Duration) {
    let mut times: Vec<_> = (0..SAMPLES).map(|_| sample()).collect();
    times.sort_unstable();
    println!(
        "  {what:<22} median {:>8.2?}   99th percentile {:>8.2?}",
        times[SAMPLES / 2],
        times[SAMPLES * 99 / 100]
    );
}

fn timed(client: &mut Client, line: &str) -> Duration {
    let began = Instant::now();
    client.ok(line);
    began.elapsed()
}

fn main() {
    let moves = solution("classic", "moves");
    for (layouts, players) in [(1, 500_000), (25, 20_000)] {
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        write(
            folder.path(),
            "config/server.toml",
            "web = '127.0.0.1:0'\n[fair_play]\nfastest_move_ms = 0\n[limits]\ntrusted = ['127.0.0.1']",
        );
        let mut server = Server::within(folder);
        let (mut first, _) = server.named("first");
        let ids = harness::column(&first.ok("layouts"), "id");
        for id in ids
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|id| id.as_str())
            .take(layouts - 1)
            .chain(["classic"])
        {
            first.ok(&format!("play {id}"));
            // Two lines give the game a time.
            let way = solution(id, "moves");
            let (opening, rest) = way.split_once(' ').unwrap();
            first.ok(opening);
            std::thread::sleep(Duration::from_millis(2));
            first.ok(rest);
        }
        server.stop("TERM");
        server.copy_results(players);
        let began = Instant::now();
        server.start_again();
        println!(
            "{players} players x {layouts} layouts x 3 measures: started in {:.2?}",
            began.elapsed()
        );

        let mut player = server.program();
        player.ok(&solution("classic", "steps"));
        for command in ["top", "top steps", "top time", "top time page 9999", "top all", "stats"] {
            report(command, || timed(&mut player, command));
        }
        for path in [
            "/top",
            "/top/classic",
            "/top/classic?page=9999",
            "/top/classic?by=time",
            "/player/first",
        ] {
            let mut browser = Client::connect(server.port("web"));
            let cookie = format!("Cookie: {}\r\n", browser.request("GET /", "", "").cookie());
            report(path, || {
                let began = Instant::now();
                assert_eq!(browser.request(&format!("GET {path}"), &cookie, "").status, 200);
                began.elapsed()
            });
        }
        report("a first win", || timed(&mut server.program(), &moves));
    }
}
