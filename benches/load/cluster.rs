//! Three servers on the PostgreSQL that `KLOTSKI_TEST_POSTGRES` names, which must be on this machine.

use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until};

use crate::harness::{Postgres, Server, solution};
use crate::{Player, TURNS, all, busy, crowd, game_server};

pub const SETTINGS: [(&str, &str); 1] =
    [("config/server.toml", "[limits]\ntrusted = ['127.0.0.1']")];
const EACH: usize = 1000;

pub async fn measure(script: &Arc<[String]>) {
    // The database is made and dropped by blocking, on a runtime of its own.
    let Some(postgres) = spawn_blocking(Postgres::create).await.unwrap() else {
        return println!("cluster: skipped, as KLOTSKI_TEST_POSTGRES is not set");
    };
    let servers =
        Arc::new([(); 3].map(|()| Server::sharing(&postgres, &postgres.url(), &SETTINGS)));
    let (lone, mut on_postgres, mut on_sqlite) = (game_server(), 0.0, 0.0);
    for _ in 0..TURNS {
        on_postgres += busy(servers[0].address, script).await / f64::from(TURNS);
        on_sqlite += busy(lone.address, script).await / f64::from(TURNS);
    }
    println!(
        "cluster: {on_postgres:.0} moves a second, {:.0}% of {on_sqlite:.0} on SQLite",
        100.0 * on_postgres / on_sqlite
    );

    println!(
        "cluster: nobody costs the database {}",
        work(&servers, sleep(Duration::from_secs(10))).await
    );
    let mut players = Vec::new();
    for server in servers.iter() {
        players.extend(crowd(server.address, EACH).await);
    }
    let began = Instant::now();
    let players: Vec<_> =
        all(players, take_a_name).await.into_iter().map(|(player, _)| player).collect();
    let rate = players.len() as f64 / began.elapsed().as_secs_f64();
    println!("cluster: {rate:.0} names are taken a second");
    sleep(Duration::from_secs(12)).await;
    let idle = work(&servers, sleep(Duration::from_secs(10))).await;
    println!("cluster: {} idle names cost it {idle}", players.len());
    let moving = work(&servers, keep_moving(players, script, 27)).await;
    println!("cluster: the same, each moving once a second, cost it {moving}");

    let (mut guests, timed) = (Vec::new(), Arc::clone(&servers));
    for server in servers.iter() {
        guests.extend(crowd(server.address, EACH).await);
    }
    let delays = spawn_blocking(move || delays(&timed));
    let [win, chat] = tokio::join!(delays, keep_moving(guests, script, 25)).0.unwrap();
    println!(
        "cluster: median and 99th percentile to another server: a win {win:.1?}, chat {chat:.1?}"
    );

    stop_with_a_full_house(&postgres, script).await;
    spawn_blocking(move || drop((servers, postgres))).await.unwrap();
}

/// A guest's game costs the most to store.
async fn stop_with_a_full_house(postgres: &Arc<Postgres>, script: &Arc<[String]>) {
    const GUESTS: usize = 10_000;
    let mut server = Server::sharing(postgres, &postgres.url(), &SETTINGS);
    let guests = all(crowd(server.address, GUESTS).await, |_, mut guest| {
        let script = Arc::clone(script);
        async move {
            guest.play(&script[0]).await;
            guest
        }
    });
    drop(tokio::spawn(all(guests.await, async |_, mut guest: Player| {
        guest.0.read_to_end(&mut Vec::new()).await.unwrap();
    })));
    let stop = move || {
        let games = |server: &Server| server.database().number("SELECT COUNT(*) FROM games");
        let (before, began) = (games(&server), Instant::now());
        assert_eq!(server.stop("TERM"), Some(0));
        (began.elapsed(), games(&server) - before)
    };
    let (time, kept) = spawn_blocking(stop).await.unwrap();
    println!("cluster: a server with {GUESTS} guests' games stops in {time:.1?}, and keeps {kept}");
}

/// Returns the player, and the line that logs them in.
pub async fn take_a_name(index: usize, mut player: Player) -> (Player, String) {
    // In digits that look like no letter.
    let digits = format!("{index:o}").replace('0', "8").replace('1', "9");
    let reply = crate::harness::text(&player.ask(&format!("name P{digits}\n")).await);
    let login = reply[reply.find("login P").expect(&reply)..].lines().next().unwrap();
    (player, format!("{login}\n"))
}

async fn keep_moving(players: Vec<Player>, script: &Arc<[String]>, seconds: u32) {
    let (began, count) = (Instant::now(), players.len() as f64);
    all(players, |index, mut player| {
        let script = Arc::clone(script);
        async move {
            for (second, line) in (0..seconds).zip(script.iter()) {
                sleep_until(
                    began + Duration::from_secs_f64(f64::from(second) + index as f64 / count),
                )
                .await;
                player.play(line).await;
            }
        }
    })
    .await;
}

/// The processor time of the servers' connections to the database, while `during` runs.
async fn work(servers: &Arc<[Server; 3]>, during: impl Future<Output = ()>) -> String {
    let nanoseconds = async || {
        let servers = Arc::clone(servers);
        let spent = move || {
            let mut database = servers[0].database();
            let others = "FROM pg_stat_activity WHERE datname = current_database() \
                          AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
            let pids = (0..database.number(&format!("SELECT COUNT(*) {others}"))).map(|place| {
                database.number(&format!("SELECT pid {others} ORDER BY pid LIMIT 1 OFFSET {place}"))
            });
            let times = pids
                .filter_map(|pid| std::fs::read_to_string(format!("/proc/{pid}/schedstat")).ok());
            times.map(|times| times.split(' ').next().unwrap().parse::<f64>().unwrap()).sum::<f64>()
        };
        spawn_blocking(spent).await.unwrap()
    };
    let (before, began) = (nanoseconds().await, Instant::now());
    during.await;
    format!(
        "{:.2}% of a core",
        (nanoseconds().await - before) / began.elapsed().as_secs_f64() / 1e7
    )
}

/// From sending a winning move, and a line of chat, until a player at another server can see it.
fn delays(servers: &[Server; 3]) -> [[Duration; 2]; 2] {
    let (moves, mut reader) = (solution("first-lesson", "moves"), servers[1].program());
    let mut times = [Vec::new(), Vec::new()];
    for winners in 1..=200 {
        let mut player = servers[0].program();
        player.ok("play first-lesson");
        let sent = Instant::now();
        player.ok(&moves);
        while reader.ok("top first-lesson")["players"] != winners {
            std::thread::sleep(Duration::from_millis(1));
        }
        times[0].push(sent.elapsed());
        let sent = Instant::now();
        player.ok("say hello");
        reader.event("chat");
        times[1].push(sent.elapsed());
    }
    times.map(|mut times| {
        times.sort_unstable();
        [50, 99].map(|percent| times[times.len() * percent / 100])
    })
}
