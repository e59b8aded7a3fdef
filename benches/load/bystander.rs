//! What a flood from one address does to a player at another, with a crowd online.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::AsyncReadExt;
use tokio::task::{JoinSet, spawn_blocking};

use super::floods::Flood;
use super::harness::{self, Client, Server};
use super::{CROWD, crowd, game_server};

const SOURCE: [u8; 4] = [127, 0, 0, 3];
const LENGTH: Duration = Duration::from_secs(25);
/// Within the default rate of lines.
const PACE: Duration = Duration::from_micros(12_500);

/// Each move is timed from when it was due, so that a stall counts for all that it held up.
fn moves(mut client: Client, began: Instant) -> Vec<Duration> {
    let dues = (0..).map(|count| began + PACE * count).take_while(|&due| due < began + LENGTH);
    let timed = dues.zip(["6d", "6u"].into_iter().cycle()).map(|(due, line)| {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        client.ok(line);
        client.events.clear();
        due.elapsed()
    });
    timed.collect()
}

/// How many of `hint`, `random` and `race` were asked, the codes of those refused, and the longest that one took.
fn requests(mut client: Client, began: Instant) -> (usize, Vec<String>, Duration) {
    let (mut asked, mut refusals, mut longest) = (0, Vec::new(), Duration::ZERO);
    while began.elapsed() < LENGTH {
        thread::sleep(Duration::from_millis(500));
        for line in ["random 40", "hint", "race 20 solver"] {
            let sent = Instant::now();
            refusals.extend(client.ask(line)["error"]["code"].as_str().map(str::to_owned));
            asked += 1;
            longest = longest.max(sent.elapsed());
        }
        client.ask("leave");
    }
    (asked, refusals, longest)
}

/// 1.6 million results: 32,000 players on 25 layouts, in both counts.
fn filled(mut server: Server) -> Server {
    let (mut first, _) = server.named("first");
    let ids = harness::column(&first.ok("layouts"), "id");
    let ids = ids.as_array().unwrap().iter().filter_map(|id| id.as_str());
    for id in ids.take(24).chain(["classic"]) {
        first.win(id);
    }
    server.stop("TERM");
    server.copy_results(32_000);
    server.start_again();
    server
}

/// Each new layout has all the points worked out again.
fn reload_often(server: &Server, began: Instant) {
    for count in 10.. {
        thread::sleep(Duration::from_secs(4));
        if began.elapsed() > LENGTH {
            return;
        }
        let layout = harness::run(&["generate", "--moves", &count.to_string()]).stdout;
        harness::write(server.folder.path(), &format!("config/layouts/new-{count}.toml"), layout);
        server.admin("reload");
    }
}

fn database_size(server: &Server) -> u64 {
    server.path("data/klotski.db").metadata().unwrap().len()
}

pub async fn measure(flood: Flood) {
    let (mut server, has_reloads) = (game_server(), flood.name == "top");
    if has_reloads {
        assert!(
            harness::klotski(server.folder.path()).arg("init").output().unwrap().status.success()
        );
        server = spawn_blocking(|| filled(server)).await.unwrap();
    }
    for import in flood.imports() {
        server.program().ok(&import);
    }
    let mut tasks = JoinSet::new();
    for mut player in crowd(server.address, CROWD).await {
        tasks.spawn(async move { while let Ok(1..) = player.0.read(&mut [0; 4096]).await {} });
    }
    let [mover, asker] = [(); 2].map(|()| Client::program_at(SOURCE, server.address));
    let (flood, size, began) = (Arc::new(flood), database_size(&server), Instant::now());
    let busy_before = server.processor_seconds();
    for _ in 0..flood.connections {
        tasks.spawn(Arc::clone(&flood).run(server.address, server.port("ssh")));
    }
    let watch = move || {
        thread::scope(|scope| {
            let times = scope.spawn(move || moves(mover, began));
            let requests = scope.spawn(move || requests(asker, began));
            if has_reloads {
                reload_often(&server, began);
            }
            let (times, requests) = (times.join().unwrap(), requests.join().unwrap());
            (
                times,
                requests,
                database_size(&server) - size,
                server.processor_seconds() - busy_before,
            )
        })
    };
    let (mut times, (asked, refusals, longest), growth, busy) =
        spawn_blocking(watch).await.unwrap();
    tasks.shutdown().await;
    times.sort_unstable();
    let [median, high, worst] =
        [500, 990, 1000].map(|share| times[(times.len() - 1) * share / 1000]);
    println!(
        "{:<9} move: median {median:>8.2?}, 99th percentile {high:>8.2?}, worst {worst:>8.2?}; \
         {} of {asked} requests refused {:?}, slowest {longest:.0?}; database +{} MB; \
         {}% of a core",
        flood.name,
        refusals.len(),
        BTreeSet::from_iter(&refusals),
        growth / 1_000_000,
        (100.0 * busy / LENGTH.as_secs_f64()).round()
    );
}
