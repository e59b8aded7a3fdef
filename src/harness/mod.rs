//! The whole game without sockets, for testing a feature's rules.
//!
//! A [`Harness`] has the real sessions, services and database. Its players are connected by in-memory
//! streams, and its clock moves only when the test advances it.

#[allow(dead_code, reason = "the tests of the binary use the rest")]
#[path = "../../tests/server/client.rs"]
mod client;
mod clock;
#[path = "../../tests/server/database.rs"]
mod database;
mod pipe;
mod player;
#[path = "../../tests/server/postgres.rs"]
mod postgres;

pub use client::{Client, PATIENCE, assert_has, column, eventually};
pub use clock::{HOUR, MINUTE, SECOND, TestClock};
pub use database::Database;
pub use pipe::Pipe;
pub use player::solution;
pub use serde_json::{Value, json};

pub use crate::clock::DAY;
pub use crate::puzzle::Metric;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use clap::{FromArgMatches, Subcommand};
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::catalog::Level;
use crate::clock::{Clock, Timestamp};
use crate::net::in_memory::InMemory;
use crate::server::admin::{AdminCommand, Controls};
use crate::server::backend::Backend;
use crate::server::data_folder::{self, DATABASE};
use crate::server::{ConfigFolder, Reload, Settings, peers};
use crate::session::Services;
use crate::store::SHUTDOWN_GRACE;
use postgres::Postgres;

/// Settings under which no game is too fast for a person, and races have no countdown.
pub const ANY_PACE: &str = "[fair_play]\nfastest_move_ms = 0\n[race]\ncountdown_seconds = 0";

/// A database that knows the optima of the built-in levels, so that each test need not find them.
static SOLVED_DATABASE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let Harness { running, folder, .. } =
        Harness::new("", TempDir::new().unwrap(), None, TestClock::new());
    running.stop();
    let copy = folder.path().join("copy.db");
    data_folder::back_up(folder.path(), &copy).unwrap();
    std::fs::read(copy).unwrap()
});

/// One server's game, in a folder of its own.
pub struct Harness {
    pub clock: Arc<TestClock>,
    running: Running,
    settings: Settings,
    postgres: Option<Arc<Postgres>>,
    folder: TempDir,
}

/// The parts of a [`Harness`] that a restart replaces.
struct Running {
    connections: InMemory,
    controls: Arc<Controls>,
    backend: Backend,
    /// The task that keeps the server's heartbeat on PostgreSQL, and removes it at the end.
    relay: Option<JoinHandle<()>>,
    runtime: Runtime,
}

impl Harness {
    /// Starts with `settings` as its `server.toml`, on PostgreSQL if the tests have one.
    pub fn start(settings: &str) -> Self {
        match Postgres::create() {
            None => Self::on_sqlite(settings),
            postgres => Self::new(settings, TempDir::new().unwrap(), postgres, TestClock::new()),
        }
    }

    /// Starts on SQLite, for a test that runs SQL of its own.
    pub fn on_sqlite(settings: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join(DATABASE), &*SOLVED_DATABASE).unwrap();
        Self::new(settings, folder, None, TestClock::new())
    }

    /// Starts on a database that an earlier release wrote, with the clock where that release left it. It is
    /// the dump `postgres` if the tests have PostgreSQL, and otherwise the file `sqlite`.
    pub fn upgrading(sqlite: &[u8], postgres: &str, at: impl FnOnce(bool) -> Timestamp) -> Self {
        let (folder, shared, clock) =
            (TempDir::new().unwrap(), Postgres::create(), TestClock::new());
        match &shared {
            Some(shared) => Database::at(&shared.url()).run(postgres),
            None => std::fs::write(folder.path().join(DATABASE), sqlite).unwrap(),
        }
        clock.advance(at(shared.is_some()).since(clock.now().wall));
        Self::new("", folder, shared, clock)
    }

    /// Starts another server on the same clock and the same SQLite file.
    pub fn beside(&self) -> Self {
        Self::sharing(&self.folder.path().join(DATABASE), &self.clock)
    }

    /// Starts on the SQLite file and the clock of some other server.
    pub fn sharing(database: &Path, clock: &Arc<TestClock>) -> Self {
        let folder = TempDir::new().unwrap();
        std::os::unix::fs::symlink(database, folder.path().join(DATABASE)).unwrap();
        Self::new("", folder, None, Arc::clone(clock))
    }

    fn new(
        settings: &str,
        folder: TempDir,
        postgres: Option<Arc<Postgres>>,
        clock: Arc<TestClock>,
    ) -> Self {
        let database = postgres.iter().map(|postgres| format!("database = '{}'\n", postgres.url()));
        let mut settings: Settings =
            toml::from_str(&(database.collect::<String>() + settings)).unwrap();
        settings.data = folder.path().to_owned();
        let running = Running::start(&settings, folder.path(), &clock);
        Self { clock, running, settings, postgres, folder }
    }

    /// Shuts down cleanly, which closes every connection, and starts again on the same database.
    pub fn restart(self) -> Self {
        self.running.stop();
        let running = Running::start(&self.settings, self.folder.path(), &self.clock);
        Self { running, ..self }
    }

    /// Restarts with `time_zone` set to `name`.
    pub fn restart_in(mut self, name: &str) -> Self {
        self.settings.time_zone = name.to_owned().try_into().unwrap();
        self.restart()
    }

    pub fn services(&self) -> &Arc<Services> {
        &self.running.backend.services
    }

    pub fn block_on<F: Future>(&self, future: F) -> F::Output {
        self.running.runtime.block_on(future)
    }

    pub fn database(&self) -> Database {
        match &self.postgres {
            Some(postgres) => Database::at(&postgres.url()),
            None => Database::open(&self.folder.path().join(DATABASE)),
        }
    }

    /// Runs an admin command, which must succeed.
    #[track_caller]
    pub fn admin(&self, line: &str) {
        let parser =
            AdminCommand::augment_subcommands(clap::Command::new("admin").no_binary_name(true));
        let command =
            AdminCommand::from_arg_matches(&parser.get_matches_from(line.split(' '))).unwrap();
        let reply = self.block_on(self.running.controls.run(&command));
        assert!(reply.is_success, "{}", reply.text);
    }

    /// Writes a file in `layouts`, and waits until it is offered.
    pub fn add_layout(&self, file: &str, layout: &str) {
        let layouts = self.folder.path().join("config/layouts");
        std::fs::create_dir_all(&layouts).unwrap();
        std::fs::write(layouts.join(file), layout).unwrap();
        self.admin("reload");
    }

    /// Connects a guest in text mode, and reads the greeting.
    pub fn player(&self) -> Client<Pipe> {
        self.connect().greeted()
    }

    /// Connects a guest in JSON mode.
    pub fn program(&self) -> Client<Pipe> {
        self.connect().in_json()
    }

    /// Connects a player in JSON mode who takes `name`. Also returns the line that logs in to it.
    pub fn named(&self, name: &str) -> (Client<Pipe>, String) {
        self.program().with_name(name)
    }

    fn connect(&self) -> Client<Pipe> {
        let runtime = self.running.runtime.handle().clone();
        let stream = runtime.block_on(async { self.running.connections.connect() });
        Client::new(Pipe { stream, runtime })
    }
}

impl Running {
    fn start(settings: &Settings, folder: &Path, clock: &Arc<TestClock>) -> Self {
        *clock.zone.lock().unwrap() = settings.time_zone;
        let (runtime, path) = (Runtime::new().unwrap(), folder.join("config"));
        let (backend, is_tidy) =
            runtime.block_on(Backend::start(settings, &path, clock.clone())).unwrap();
        runtime.block_on(is_tidy).unwrap();
        let services = &backend.services;
        // The order of the course depends on the optima.
        eventually(|| {
            let snapshot = services.catalog.snapshot();
            let is_open =
                |level: &Level| Metric::BOTH.iter().any(|&metric| level.optimum.is_open(metric));
            let course = &snapshot.levels[snapshot.range_of(None)];
            !snapshot.levels.iter().any(|level| is_open(level))
                && course.is_sorted_by_key(|level| level.difficulty())
        });
        let relay = |channels| runtime.spawn(peers::run(channels, Arc::clone(services), 0));
        let relay = services.store.channels().map(relay);
        let unchanged = settings.clone();
        let config = ConfigFolder { path, read_settings: Box::new(move || Ok(unchanged.clone())) };
        let reload = Reload::new(config, settings.clone(), Arc::clone(services));
        Self {
            connections: InMemory::new(Arc::clone(services)),
            controls: Controls::new(Arc::clone(services), reload, std::env::temp_dir()),
            backend,
            relay,
            runtime,
        }
    }

    fn stop(self) {
        let Backend { writer, stop_writer, .. } = self.backend;
        self.runtime.block_on(async {
            self.connections.close().await;
            if let Some(relay) = self.relay {
                relay.await.unwrap();
            }
            stop_writer.send(Instant::now() + SHUTDOWN_GRACE).unwrap();
            writer.await.unwrap().unwrap();
        });
    }
}
