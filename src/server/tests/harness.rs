pub use super::client::*;
pub use super::database::Database;

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::{FromArgMatches, Subcommand};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::clock::{Clock, DAY, Now, Sleep, Timestamp};
use crate::formats::{self, notation};
use crate::puzzle::Metric;
use crate::render::AdminReply;
use crate::server::admin::{self, AdminCommand};
use crate::server::data_folder::DATABASE;
use crate::server::reload::ConfigFolder;
use crate::server::settings::Settings;
use crate::server::{Fault, Listeners, Server};
use crate::session::Services;
use crate::solver::Budget;

pub const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);

/// It stands at noon on 2024-10-04 until it is advanced.
pub struct TestClock {
    began: Instant,
    elapsed: watch::Sender<Duration>,
    /// How far the date has been set back.
    pub setback: Mutex<Duration>,
    /// Makes the next reading panic, in whichever task takes it.
    pub is_broken: AtomicBool,
}

impl TestClock {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            began: Instant::now(),
            elapsed: watch::Sender::default(),
            setback: Mutex::default(),
            is_broken: false.into(),
        })
    }

    pub fn advance(&self, time: Duration) {
        self.elapsed.send_modify(|elapsed| *elapsed += time);
    }

    pub fn sleepers(&self) -> usize {
        self.elapsed.receiver_count()
    }
}

impl Clock for TestClock {
    fn now(&self) -> Now {
        assert!(!self.is_broken.swap(false, Ordering::SeqCst), "a panic that the test asked for");
        let elapsed = *self.elapsed.borrow();
        Now {
            wall: Timestamp(0) + DAY * 20_000 + HOUR * 12 + elapsed - *self.setback.lock().unwrap(),
            steady: self.began + elapsed,
        }
    }

    fn sleep_until(&self, deadline: Instant) -> Sleep {
        let (mut elapsed, wanted) = (self.elapsed.subscribe(), deadline - self.began);
        Box::pin(async move { _ = elapsed.wait_for(|&elapsed| elapsed >= wanted).await.is_ok() })
    }
}

pub struct InProcess {
    pub clock: Arc<TestClock>,
    pub services: Arc<Services>,
    pub address: SocketAddr,
    pub stop: CancellationToken,
    running: JoinHandle<Result<(), Fault>>,
    pub runtime: Runtime,
    folder: TempDir,
}

impl InProcess {
    pub fn start(settings: &str) -> Self {
        Self::within(TempDir::new().unwrap(), settings, TestClock::new())
    }

    /// Another server, with a data folder of its own, on the same database file and clock.
    pub fn beside(&self, settings: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::os::unix::fs::symlink(self.database_path(), folder.path().join(DATABASE)).unwrap();
        Self::within(folder, settings, Arc::clone(&self.clock))
    }

    fn within(folder: TempDir, settings: &str, clock: Arc<TestClock>) -> Self {
        let (runtime, stop) = (Runtime::new().unwrap(), CancellationToken::new());
        let mut settings: Settings = toml::from_str(settings).unwrap();
        settings.data = folder.path().to_owned();
        let game = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = game.local_addr().unwrap();
        let listeners = Listeners { game, ssh: None, web: None, metrics: None };
        let unchanged = settings.clone();
        let read_settings = Box::new(move || Ok(unchanged.clone()));
        let config = ConfigFolder { path: folder.path().join("config"), read_settings };
        let start = Server::start(settings, config, listeners, clock.clone());
        let server = runtime.block_on(start).unwrap();
        let services = Arc::clone(&server.services);
        let running = runtime.spawn(server.run(stop.clone().cancelled_owned()));
        Self { clock, services, address, stop, running, runtime, folder }
    }

    /// Waits for the server to end.
    pub fn outcome(&mut self) -> Result<(), Fault> {
        self.runtime.block_on(&mut self.running).unwrap()
    }

    fn database_path(&self) -> PathBuf {
        self.folder.path().join(DATABASE)
    }

    pub fn database(&self) -> Database {
        Database::open(&self.database_path())
    }

    /// Gives an admin's order, which must succeed.
    pub fn admin(&self, line: &str) {
        let parser =
            AdminCommand::augment_subcommands(clap::Command::new("admin").no_binary_name(true));
        let command =
            AdminCommand::from_arg_matches(&parser.get_matches_from(line.split(' '))).unwrap();
        let mut stream = admin::connect(self.folder.path()).unwrap();
        writeln!(stream, "{}", serde_json::to_string(&command).unwrap()).unwrap();
        let outcome: AdminReply = serde_json::from_reader(stream).unwrap();
        assert!(outcome.is_success, "{}", outcome.text);
    }

    /// Writes a file in `layouts`, and waits until it is offered.
    pub fn add_layout(&self, file: &str, layout: &str) {
        let layouts = self.folder.path().join("config/layouts");
        std::fs::create_dir_all(&layouts).unwrap();
        std::fs::write(layouts.join(file), layout).unwrap();
        self.admin("reload");
    }

    pub fn program(&self) -> Client {
        Client::program(self.address)
    }

    pub fn named(&self, name: &str) -> (Client, String) {
        Client::named(self.address, name)
    }
}

impl Client {
    /// The shortest way from the board in hand, found outside the server.
    pub fn outside_solution(&mut self) -> String {
        let save = self.ok("export json")["text"].as_str().unwrap().to_owned();
        let game = formats::read(&save).unwrap().game.unwrap();
        let budget = Budget::bytes(crate::analysis::QUICK_BYTES);
        let report = crate::solver::solve(game.layout(), game.position(), Metric::Moves, &budget);
        notation::write(game.layout(), report.outcome.way().unwrap())
    }

    /// Wins the game in hand, and gives the `result`.
    pub fn finish(&mut self) -> Value {
        let moves = self.outside_solution();
        self.ok(&moves)["result"].clone()
    }

    pub fn win(&mut self, layout: &str) -> Value {
        self.ok(&format!("play {layout}"));
        self.finish()
    }
}
