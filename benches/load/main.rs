//! Real games over loopback in text mode, beside a bare line server. Linux only.
//!
//! `cargo bench --bench load [-- busy idle browsers faces paced wins contests churn school cluster distant
//! bystander]`, or `logins` for the last part of `distant`, or one flood by its name.

mod bare;
mod bystander;
mod cluster;
mod distant;
mod floods;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/server/harness.rs"]
mod harness;
mod school;
mod ssh;

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use harness::{Server, solution};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, sleep_until};

const CROWD: usize = 10_000;
const TURNS: u32 = 10;

struct Player(TcpStream);

impl Player {
    async fn join(address: SocketAddr) -> Self {
        let mut player = Self(TcpStream::connect(address).await.unwrap());
        player.0.set_nodelay(true).unwrap();
        // Closing with a reset leaves no port waiting, of which a million would not fit.
        socket2::SockRef::from(&player.0).set_linger(Some(Duration::ZERO)).unwrap();
        player.board().await;
        player
    }

    /// Reads through any chat to the prompt after a board.
    async fn board(&mut self) -> Vec<u8> {
        let mut read = Vec::with_capacity(2048);
        while !(read.len() > 400 && read.ends_with(b"\n> ")) {
            assert!(self.0.read_buf(&mut read).await.unwrap() > 0, "the server closed");
        }
        read
    }

    async fn play(&mut self, line: &str) -> Vec<u8> {
        self.0.write_all(line.as_bytes()).await.unwrap();
        self.board().await
    }

    /// Sends a line whose reply may have no board, and reads up to the prompt.
    async fn ask(&mut self, line: &str) -> Vec<u8> {
        self.0.write_all(line.as_bytes()).await.unwrap();
        let mut read = Vec::new();
        while !read.ends_with(b"\n> ") {
            assert!(self.0.read_buf(&mut read).await.unwrap() > 0, "the server closed");
        }
        read
    }
}

async fn crowd(address: SocketAddr, size: usize) -> Vec<Player> {
    let mut players = Vec::new();
    for _ in 0..size {
        players.push(Player::join(address).await);
    }
    players
}

/// Runs `each` for every player at once, and gathers the results.
async fn all<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
    players: Vec<Player>,
    each: impl Fn(usize, Player) -> F,
) -> Vec<T> {
    let tasks =
        players.into_iter().enumerate().map(|(index, player)| tokio::spawn(each(index, player)));
    join_all(tasks).await.into_iter().map(Result::unwrap).collect()
}

/// Moves a second, from 100 players who never pause.
async fn busy(address: SocketAddr, script: &Arc<[String]>) -> f64 {
    let (players, time) = (crowd(address, 100).await, Duration::from_secs(1));
    let end = Instant::now() + time;
    let counts = all(players, |_, mut player| {
        let script = Arc::clone(script);
        async move {
            let mut count = 0;
            while Instant::now() < end {
                player.play(&script[count % script.len()]).await;
                count += 1;
            }
            count
        }
    });
    counts.await.iter().sum::<usize>() as f64 / time.as_secs_f64()
}

/// The median and 99th percentile when everyone moves once a second, with chat every five.
async fn paced(address: SocketAddr, script: &Arc<[String]>) -> [Duration; 2] {
    const SECONDS: u32 = 15;
    let (players, mut talker) = (crowd(address, CROWD).await, Player::join(address).await);
    let began = Instant::now() + Duration::from_millis(500);
    let talk = async {
        for second in (2..SECONDS).step_by(5) {
            sleep_until(began + Duration::from_secs(second.into())).await;
            talker.0.write_all(b"say good luck, everyone\n").await.unwrap();
        }
    };
    let times = all(players, |index, mut player| {
        let script = Arc::clone(script);
        async move {
            let mut times = Vec::new();
            for (second, line) in (0..SECONDS).zip(script.iter()) {
                sleep_until(
                    began
                        + Duration::from_secs_f64(f64::from(second) + index as f64 / CROWD as f64),
                )
                .await;
                let sent = Instant::now();
                player.play(line).await;
                times.push(sent.elapsed());
            }
            (times, player)
        }
    });
    let mut times: Vec<_> =
        tokio::join!(times, talk).0.into_iter().flat_map(|(times, _)| times).collect();
    times.sort_unstable();
    [50, 99].map(|percent| times[times.len() * percent / 100])
}

/// A field of `/proc/PID/status`, summed over the threads if it is theirs.
fn status(pid: u32, field: &str) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().filter_map(|thread| {
        let text = std::fs::read_to_string(thread.ok()?.path().join("status")).ok()?;
        text.lines().find_map(|line| {
            line.strip_prefix(field)?.split_whitespace().next()?.parse::<f64>().ok()
        })
    });
    threads.take(if field.starts_with("Vm") { 1 } else { usize::MAX }).sum()
}

async fn wakeups_a_second(pid: u32) -> f64 {
    let before = status(pid, "voluntary_ctxt_switches:");
    sleep(Duration::from_secs(3)).await;
    (status(pid, "voluntary_ctxt_switches:") - before) / 3.0
}

async fn idle(server: &Server) {
    let pid = server.process.id();
    let (wakeups, memory) = (wakeups_a_second(pid).await, status(pid, "VmRSS:"));
    let mut players = crowd(server.address, CROWD).await;
    for player in &mut players {
        player.play("6d\n").await;
    }
    let each = (status(pid, "VmRSS:") - memory) / CROWD as f64;
    println!(
        "idle: {each:.2} KiB a player; {:.0} wake-ups a second, and {wakeups:.0} with nobody",
        wakeups_a_second(pid).await
    );
}

/// Each has a cookie, has looked through the levels and has moved.
fn browsers(server: &Server) {
    let (pid, web) = (server.process.id(), server.port("web"));
    let arrive = |_| {
        let mut tab = harness::Tab::open(web, harness::get(web, "/", "").cookie());
        tab.ok("layouts pictures");
        tab.ok("6d");
        tab
    };
    let memory = status(pid, "VmRSS:");
    let tabs: Vec<_> = (0..CROWD).map(arrive).collect();
    // Their games are stored within this time.
    std::thread::sleep(Duration::from_secs(12));
    println!("browsers: {:.2} KiB a player", (status(pid, "VmRSS:") - memory) / tabs.len() as f64);
}

/// The memory of each of 1,000 players who are on SSH, in a full screen, or both.
async fn faces() {
    const PLAYERS: usize = 1000;
    let (small, large) = (Some((80, 24)), Some((160, 60)));
    for (is_ssh, size) in [(true, None), (true, small), (false, small), (false, large)] {
        let server = game_server();
        let (pid, by_ssh) = (server.process.id(), server.port("ssh"));
        let (memory, mut signed_in, mut plain) = (status(pid, "VmRSS:"), Vec::new(), Vec::new());
        for _ in 0..PLAYERS {
            match size {
                Some((columns, rows)) if !is_ssh => {
                    let mut player = Player::join(server.address).await;
                    let window = [255, 250, 31, 0, columns as u8, 0, rows as u8, 255, 240];
                    player.0.write_all(&[&window[..], b"keys raw\n6"].concat()).await.unwrap();
                    player.0.readable().await.unwrap();
                    plain.push(player);
                }
                _ => signed_in.push(
                    ssh::play(TcpStream::connect(by_ssh).await.unwrap(), size).await.unwrap(),
                ),
            }
        }
        sleep(Duration::from_secs(1)).await;
        let each = (status(pid, "VmRSS:") - memory) / PLAYERS as f64;
        let face = size.map_or("lines".to_owned(), |(columns, rows)| format!("{columns}x{rows}"));
        println!(
            "faces: {each:.1} KiB a player, {face} over {}",
            if is_ssh { "SSH" } else { "TCP" }
        );
    }
}

/// Returns the durable wins a second. Each is a new guest's first, so each is a write.
async fn wins(addresses: &[SocketAddr]) -> f64 {
    let (moves, time) = (format!("{}\n", solution("classic", "moves")), Duration::from_secs(5));
    let end = Instant::now() + time;
    let counts = join_all(addresses.iter().cycle().take(200).map(async |&address| {
        let mut count = 0;
        while Instant::now() < end {
            let victory = harness::text(&Player::join(address).await.play(&moves).await);
            assert!(victory.contains("personal best") && !victory.contains("not yet"), "{victory}");
            count += 1;
        }
        count
    }));
    let count: u32 = counts.await.iter().sum();
    f64::from(count) / (time + end.elapsed()).as_secs_f64()
}

/// One player's wait for a rated puzzle, which is stored before it is shown, and for a sprint's
/// next board.
fn contests(server: &Server) {
    let (mut player, _) = server.named("Ada");
    let (mut puzzles, mut boards) = (Vec::new(), Vec::new());
    let time = |player: &mut harness::Client, line: &str, times: &mut Vec<Duration>| {
        let sent = Instant::now();
        player.ok(line);
        times.push(sent.elapsed());
    };
    let way = |player: &mut harness::Client| {
        solution(player.ok("export grid")["text"].as_str().unwrap(), "moves")
    };
    player.ok("bot on");
    for _ in 0..500 {
        time(&mut player, "puzzle", &mut puzzles);
        let moves = way(&mut player);
        player.ok(&moves);
    }
    player.ok("sprint");
    for _ in 0..500 {
        let moves = way(&mut player);
        time(&mut player, &moves, &mut boards);
    }
    for (name, mut times) in [("puzzle", puzzles), ("sprint's next board", boards)] {
        times.sort_unstable();
        println!(
            "{name}: median and 99th percentile {:.2?}",
            [50, 99].map(|percent| times[times.len() * percent / 100])
        );
    }
}

async fn churn(server: &Server) {
    let pid = server.process.id();
    for done in (200_000..=1_000_000).step_by(200_000) {
        join_all((0..50).map(async |_| {
            for _ in 0..4000 {
                Player::join(server.address).await;
            }
        }))
        .await;
        sleep(Duration::from_millis(200)).await;
        let descriptors = std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count();
        println!(
            "churn: after {done}, {} KiB and {descriptors} descriptors",
            status(pid, "VmRSS:")
        );
    }
}

/// Its data is under `target`, on a real disk.
fn game_server() -> Server {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    harness::write(
        folder.path(),
        "config/server.toml",
        "ssh = '127.0.0.1:0'\nweb = '127.0.0.1:0'\n[limits]\ntrusted = ['127.0.0.1']",
    );
    Server::within(folder)
}

struct Bare(Child, SocketAddr);

impl Bare {
    fn start(reply: &str) -> Self {
        let mut process = Command::new(std::env::current_exe().unwrap())
            .env("BARE_REPLY", reply)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(process, address.parse().unwrap())
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

async fn measure() {
    let chosen: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wants = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    // The classic up to its last move, over and over.
    let moves = solution("classic", "moves");
    let script: Arc<[String]> =
        moves.split(' ').take(80).chain(["restart"]).map(|line| format!("{line}\n")).collect();
    let server = game_server();
    let bare =
        Bare::start(&harness::text(&Player::join(server.address).await.play(&script[0]).await));
    if wants("busy") {
        let (mut ours, mut ceiling) = (0.0, 0.0);
        // Many short turns, so that both meet the same changes in the machine's speed.
        for _ in 0..TURNS {
            ours += busy(server.address, &script).await / f64::from(TURNS);
            ceiling += busy(bare.1, &script).await / f64::from(TURNS);
        }
        println!(
            "busy: {ours:.0} moves a second, {:.0}% of the bare server's {ceiling:.0}",
            100.0 * ours / ceiling
        );
    }
    if wants("idle") {
        idle(&game_server()).await;
    }
    if wants("browsers") {
        browsers(&game_server());
    }
    if wants("faces") {
        faces().await;
    }
    if wants("paced") {
        let (ours, ceiling) = (paced(server.address, &script).await, paced(bare.1, &script).await);
        println!("paced: median and 99th percentile {ours:.2?}; the bare server's {ceiling:.2?}");
    }
    if wants("wins") {
        println!("wins: {:.0} durable a second", wins(&[server.address]).await);
    }
    if wants("contests") {
        contests(&game_server());
    }
    if wants("churn") {
        churn(&game_server()).await;
    }
    if wants("school") {
        school::measure();
    }
    if wants("cluster") {
        cluster::measure(&script).await;
    }
    if wants("distant") {
        distant::measure().await;
    } else if wants("logins") {
        distant::everyone_returns().await;
    }
    for flood in floods::all().into_iter().filter(|flood| wants("bystander") || wants(flood.name)) {
        bystander::measure(flood).await;
    }
}

fn main() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
    match std::env::var("BARE_REPLY") {
        Ok(reply) => tokio::runtime::Runtime::new().unwrap().block_on(bare::serve(reply)),
        Err(_) => tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
            .block_on(measure()),
    }
}
