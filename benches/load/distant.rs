//! Servers whose PostgreSQL is a millisecond away, beside the same database on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::Instant;

use crate::cluster::{SETTINGS, take_a_name};
use crate::harness::{Cable, Postgres, Server, eventually, solution, text};
use crate::{Player, all, crowd, wins};

const ROUND_TRIP: Duration = Duration::from_millis(1);
const TURNS: u32 = 3;
const STORMS: u32 = 5;
const RETURNING: usize = 3000;

pub async fn measure() {
    if std::env::var_os("KLOTSKI_TEST_POSTGRES").is_none() {
        return println!("distant: skipped, as KLOTSKI_TEST_POSTGRES is not set");
    }
    // Short turns, so that all meet the same changes in the machine's speed.
    let mut rates = [(1, false), (1, true), (3, false), (3, true)].map(|setup| (setup, 0.0));
    for _ in 0..TURNS {
        for ((count, is_distant), rate) in &mut rates {
            let servers = start(*count, *is_distant).await;
            let addresses: Vec<_> = servers.iter().map(|server| server.address).collect();
            *rate += wins(&addresses).await / f64::from(TURNS);
            spawn_blocking(move || drop(servers)).await.unwrap();
        }
    }
    let [near, far, three_near, three_far] = rates.map(|(_, rate)| rate);
    println!(
        "distant: durable wins a second at one server: {near:.0} on loopback, {far:.0} ({:.0}%) from afar",
        100.0 * far / near
    );
    println!(
        "distant: at three: {three_near:.0} on loopback ({:.0}% of one's), {three_far:.0} ({:.0}%) from afar",
        100.0 * three_near / near,
        100.0 * three_far / three_near
    );
    everyone_returns().await;
}

/// Starts servers on a new database, and waits until they know their levels' optima.
async fn start(count: usize, is_distant: bool) -> Vec<Server> {
    let start = move || {
        let postgres = Postgres::create().unwrap();
        let url =
            if is_distant { Cable::to(&postgres.url(), ROUND_TRIP).1 } else { postgres.url() };
        let start = |_| {
            let server = Server::sharing(&postgres, &url, &SETTINGS);
            let mut program = server.program();
            eventually(|| program.are_all_optima_known());
            server
        };
        (0..count).map(start).collect()
    };
    spawn_blocking(start).await.unwrap()
}

/// Has names with a game in progress log in all at once at two servers, while a player who is online keeps winning.
pub async fn everyone_returns() {
    let servers = start(2, true).await;
    let addresses = [servers[0].address, servers[1].address];
    let connect = async || {
        let mut players = crowd(addresses[0], RETURNING / 2).await;
        players.extend(crowd(addresses[1], RETURNING / 2).await);
        players
    };
    let register = async |index, player| {
        let (mut player, login): (Player, _) = take_a_name(index, player).await;
        player.play("6d\n").await;
        login
    };
    let logins = Arc::new(all(connect().await, register).await);
    let mut times = Vec::new();
    let mut winner = servers[0].named("Winner").0;
    for _ in 0..STORMS {
        eventually(|| winner.ok("who")["players"] == 1);
        let players = connect().await;

        let is_over = Arc::new(AtomicBool::new(false));
        let keep_winning = {
            let (is_over, moves) = (Arc::clone(&is_over), solution("first-lesson", "moves"));
            spawn_blocking(move || {
                let mut times = Vec::new();
                while !is_over.load(Ordering::Relaxed) {
                    winner.ok("play first-lesson");
                    let sent = Instant::now();
                    assert_eq!(winner.ok(&moves)["result"]["recorded"], true);
                    times.push(sent.elapsed());
                }

                (winner, times)
            })
        };
        let began = Instant::now();
        let refusals = all(players, |index, mut player| {
            let logins = Arc::clone(&logins);
            async move {
                let mut refusals = 0;
                while !text(&player.ask(&logins[index]).await).contains("moves 1") {
                    refusals += 1;
                }
                (refusals, player)
            }
        });
        let players = refusals.await;
        let (time, refusals) =
            (began.elapsed(), players.iter().map(|(count, _)| count).sum::<u32>());
        is_over.store(true, Ordering::Relaxed);
        let more;
        (winner, more) = keep_winning.await.unwrap();
        times.extend(more);
        println!(
            "distant: {RETURNING} names log in at two servers in {time:.1?}, with {refusals} refusals"
        );
    }
    times.sort_unstable();
    println!(
        "distant: {} wins meanwhile: median, 99th percentile and worst {:.0?}",
        times.len(),
        [times.len() / 2, times.len() * 99 / 100, times.len() - 1].map(|place| times[place])
    );
    spawn_blocking(move || drop(servers)).await.unwrap();
}
