//! Start time, memory and latency with 100,000 players, before and after they have five million games.
//!
//! The data goes under `target`, on a real disk, and takes about 3 GB.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/server/harness.rs"]
mod harness;

use std::time::{Duration, Instant};

use harness::{Server, write};
use tempfile::TempDir;

const PLAYERS: usize = 100_000;
const GAMES_EACH: usize = 50;
/// How many players are timed, with the usual number of games and with the most that are kept.
const SAMPLES: usize = 100;

/// Gives each player who meets `condition` copies of the one real game, numbered `from` to `to`. A
/// player's rows end up far apart, as they do over time. They are on 55 boards, and a third are unfinished.
fn add_games(server: &Server, condition: &str, from: usize, to: usize) {
    server.sql(&format!(
        "PRAGMA cache_size = -2000000;
         WITH RECURSIVE n(i) AS (SELECT {from} UNION ALL SELECT i + 1 FROM n WHERE i < {to})
         INSERT INTO games SELECT players.id, i, kind, layout, printf('%032x', abs(random() % 55)),
             CASE i % 6 WHEN 0 THEN 'playing' WHEN 1 THEN 'left' ELSE 'solved' END, moves, steps, optimum,
             0, 0, played_at - 1000 * i, i, revision, 1, millis, begun_at, start, history, '', times, NULL, NULL, shown_at
         FROM (SELECT * FROM games ORDER BY rowid LIMIT 1) CROSS JOIN n CROSS JOIN players WHERE {condition}"
    ));
}

fn report_start(server: &mut Server) {
    let mut starts = [(); 5].map(|()| {
        let began = Instant::now();
        server.start_again();
        let time = began.elapsed();
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let memory =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim().to_owned();
        server.stop("TERM");
        (time, memory)
    });
    starts.sort_unstable();
    let games = server.database().number("SELECT COUNT(*) FROM games");
    println!(
        "{games} games: the median of five starts takes {:.2?}, and {}",
        starts[2].0, starts[2].1
    );
}

fn report_latency(server: &Server, who: &str, logins: &[String]) {
    let mut times = [Vec::new(), Vec::new(), Vec::new()];
    for login in logins {
        let mut player = server.program();
        for (times, line) in times.iter_mut().zip([login, "games", "games 99"]) {
            let began = Instant::now();
            player.ok(line);
            times.push(began.elapsed());
        }
    }
    for (what, mut times) in ["login", "games", "its last page"].into_iter().zip(times) {
        times.sort_unstable();
        let [median, worst]: [Duration; 2] = [times[SAMPLES / 2], times[SAMPLES - 1]];
        println!("  {who}: {what:<14} median {median:>8.2?}   worst {worst:>8.2?}");
    }
}

fn main() {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    write(folder.path(), "config/server.toml", "[limits]\ntrusted = ['127.0.0.1']");
    let mut server = Server::within(folder);
    server.named("first").0.win("classic");
    let names = |prefix: &str| {
        Vec::from_iter((0..SAMPLES).map(|number| server.named(&format!("{prefix}{number}")).1))
    };
    let (usual, keen) = (names("usual"), names("keen"));
    server.stop("TERM");
    server.sql(&format!(
        "DELETE FROM games WHERE moves = 0;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {PLAYERS})
         INSERT INTO players
         SELECT i, 'p' || i, 'p' || replace(replace(i, '0', 'o'), '1', 'l'), printf('%064d', i) FROM n"
    ));
    report_start(&mut server);
    add_games(&server, "true", 1, GAMES_EACH);
    add_games(&server, "name LIKE 'keen%'", GAMES_EACH + 1, 1000);
    report_start(&mut server);
    server.start_again();
    report_latency(&server, "50 games", &usual);
    report_latency(&server, "1,000 games", &keen);
}
