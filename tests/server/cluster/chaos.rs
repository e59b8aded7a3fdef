//! Three servers under random commands, kills, freezes and restarts of the database.
//!
//! `KLOTSKI_TEST_RESTART` is a command that restarts PostgreSQL, so no other test may run beside this.
//! `SEED` and `FAULTS` choose the run. The seed fixes what is done, though not how it interleaves.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const PLAYERS: u64 = 9;
const LAYOUTS: [&str; 3] = ["first-lesson", "pennant", "classic"];

/// What players have been told is so.
#[derive(Default)]
struct Told {
    /// How often each name was granted.
    names: HashMap<String, usize>,
    wins: Vec<(String, &'static str)>,
    /// The races of each name that it heard rated.
    rated: HashMap<String, Vec<Value>>,
}

/// A client that expects its server to fail it.
struct Line(BufReader<TcpStream>, Vec<Value>);

impl Line {
    fn open(address: SocketAddr) -> Option<Self> {
        let stream = TcpStream::connect(address).ok()?;
        stream.set_read_timeout(Some(Duration::from_secs(4))).ok()?;
        let mut line = Self(BufReader::new(stream), Vec::new());
        line.ask("mode json").map(|_| line)
    }

    fn ask(&mut self, command: &str) -> Option<Value> {
        self.0.get_mut().write_all(format!("{command}\n").as_bytes()).ok()?;
        loop {
            let mut line = String::new();
            self.0.read_line(&mut line).ok().filter(|&length| length > 0)?;
            match serde_json::from_str::<Value>(&line) {
                Ok(object) if object["event"].is_null() => return Some(object),
                Ok(event) => self.1.push(event),
                Err(_) => {}
            }
        }
    }
}

struct Player<'a> {
    random: StdRng,
    login: Option<(String, String)>,
    ways: &'a [String; 3],
    told: &'a Mutex<Told>,
}

impl Player<'_> {
    /// Plays until the connection fails, or it is time for another.
    fn visit(&mut self, address: SocketAddr) -> Option<()> {
        let mut line = Line::open(address)?;
        if let Some((_, login)) = self.login.as_ref().filter(|_| self.random.random_ratio(4, 5)) {
            line.ask(login).filter(|reply| reply["ok"] == true)?;
        } else {
            // There are few enough for two players to want the same.
            let name: String =
                "P".chars().chain((0..2).map(|_| self.random.random_range('a'..='h'))).collect();
            let reply = line.ask(&format!("name {name}")).filter(|reply| reply["ok"] == true)?;
            *self.told.lock().unwrap().names.entry(name.clone()).or_default() += 1;
            self.login = Some((name.clone(), format!("login {name} {}", reply["key"].as_str()?)));
        }
        (0..self.random.random_range(5..30)).try_for_each(|_| self.act(&mut line))
    }

    fn act(&mut self, line: &mut Line) -> Option<()> {
        let name = self.login.clone()?.0;
        sleep(Duration::from_millis(self.random.random_range(20..200)));
        let board = line.ask("board")?;
        if board["game"]["layout"] == "race" {
            let save = line.ask("export json")?["text"].as_str()?.to_owned();
            line.ask(&solution(&save, "moves"))?;
        } else if self.random.random_ratio(1, 4) {
            let which = self.random.random_range(0..LAYOUTS.len());
            let is_begun = line.ask(&format!("play {}", LAYOUTS[which]))?["ok"] == true;
            let won = line.ask(&self.ways[which])?;
            if is_begun && won["result"]["recorded"] == true {
                self.told.lock().unwrap().wins.push((name.clone(), LAYOUTS[which]));
            }
        } else {
            line.ask(
                ["join", "join", "race 5", "go", "say hello", "who", "top all", "6d"]
                    .choose(&mut self.random)?,
            )?;
        }
        for event in line.1.drain(..).filter(|event| event["event"] == "race_over") {
            if event["rows"]
                .as_array()?
                .iter()
                .any(|row| row["name"] == name && row["rating"].is_number())
            {
                self.told
                    .lock()
                    .unwrap()
                    .rated
                    .entry(name.clone())
                    .or_default()
                    .push(event["race_id"].clone());
            }
        }
        Some(())
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn cause_a_fault(server: &mut Server, kind: u64, random: &mut StdRng) {
    match kind % 4 {
        0 => {
            server.stop("KILL");
            server.start_again();
        }
        1 => {
            server.signal("STOP");
            sleep(Duration::from_secs(random.random_range(1..12)));
            server.signal("CONT");
        }
        2 => server.restart(),
        _ => {
            let restart = std::env::var("KLOTSKI_TEST_RESTART").unwrap();
            assert!(
                std::process::Command::new("sh").args(["-c", &restart]).status().unwrap().success()
            );
        }
    }
}

#[test]
#[ignore = "needs a PostgreSQL that it may restart"]
fn nothing_that_was_announced_is_lost_or_doubled() {
    let (seed, settings) =
        (setting("SEED", 1), SETTINGS.replace("[race]", "[race]\nlimit_seconds = 8"));
    // One server is beside the database, and the others are 1 and 3 ms away.
    let postgres = postgres();
    let mut servers = [0, 1, 3].map(|millis| {
        let (_, url) = Cable::to(&postgres.url(), Duration::from_millis(millis));
        Server::sharing(&postgres, &url, &[("config/server.toml", &settings)])
    });
    let addresses = Mutex::new(servers.each_ref().map(|server| server.address));
    let (told, is_over) = (Mutex::default(), AtomicBool::new(false));
    let ways = LAYOUTS.map(|layout| solution(layout, "moves"));
    std::thread::scope(|scope| {
        for number in 1..=PLAYERS {
            let random = StdRng::seed_from_u64(seed * 1000 + number);
            let (mut player, addresses, is_over) =
                (Player { random, login: None, ways: &ways, told: &told }, &addresses, &is_over);
            scope.spawn(move || {
                while !is_over.load(Ordering::Relaxed) {
                    let address = *addresses.lock().unwrap().choose(&mut player.random).unwrap();
                    player.visit(address);
                    sleep(Duration::from_millis(100));
                }
            });
        }
        let faults = scope.spawn(|| {
            let mut random = StdRng::seed_from_u64(seed);
            for kind in 0..setting("FAULTS", 12) {
                sleep(Duration::from_millis(random.random_range(1500..4000)));
                let which = random.random_range(0..3);
                cause_a_fault(&mut servers[which], kind, &mut random);
                addresses.lock().unwrap()[which] = servers[which].address;
            }
        });
        let ended = faults.join();
        is_over.store(true, Ordering::Relaxed);
        ended.unwrap();
    });

    let mut database = servers[0].database();
    eventually(|| {
        servers.iter().all(|server| server.admin("status").contains("storage: ok, 0 writes"))
    });
    eventually(|| {
        database.number(
            "SELECT COUNT(*) FROM races WHERE ended_at IS NULL AND race NOT LIKE '%\"open\"%'",
        ) == 0
    });
    let Told { names, wins, rated } = told.into_inner().unwrap();
    println!(
        "{} names, {} wins, {} places in rated races",
        names.len(),
        wins.len(),
        rated.values().flatten().count()
    );
    assert!(names.len() > 5 && wins.len() > 20 && !rated.is_empty(), "too little was played");
    assert!(names.values().all(|&granted| granted == 1), "{names:?}");
    let export = servers[0].admin("export");
    for (name, layout) in wins {
        assert!(export.contains(&format!("{name},{layout},")), "{name} has lost a win on {layout}");
    }
    let miscounted = "SELECT COUNT(*) FROM (SELECT player, SUM(races) AS races FROM race_ratings GROUP BY player) r \
                      WHERE races <> (SELECT COUNT(*) FROM race_places p WHERE p.player = r.player)";
    assert_eq!(database.number(miscounted), 0);
    for (name, races) in rated {
        let stored = format!(
            "SELECT CAST(SUM(races) AS BIGINT) FROM race_ratings JOIN players ON id = player WHERE name = '{name}'"
        );
        assert!(database.number(&stored) >= races.len() as i64, "{name} has lost a rated race");
    }
    // One that has only now read the database says what the others' memory should hold.
    let fresh = Server::sharing(&postgres, &postgres.url(), &[]);
    let tables = |server: &Server| {
        let mut program = server.program();
        let tables = ["all", "race"]
            .into_iter()
            .chain(LAYOUTS)
            .flat_map(|table| (1..=7).map(move |page| (table, page)));
        tables
            .map(|(table, page)| rows(&mut program, &format!("top {table} page {page}")))
            .collect::<Vec<_>>()
    };
    for server in &servers {
        eventually(|| tables(server) == tables(&fresh));
        assert!(
            !server.log().contains("panicked") && !server.log().contains("rejected"),
            "{}",
            server.log()
        );
    }
}
