//! `klotski serve`: gives a server its settings, its ports, its log and the signals that stop it.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail};
use clap::Args;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::{info, warn};

use super::{ConfigFolder, complaint, exit_code, settings};
use crate::clock::SystemClock;
use crate::log::{Log, LogFormat};
use crate::net;
use crate::server::{self, Address, Listeners, Reload, Server, Settings};

#[derive(Args)]
pub struct Arguments {
    /// A port, or a host and port [default: 7000 on every interface]
    #[arg(long, value_name = "ADDR", env = "KLOTSKI_LISTEN")]
    listen: Option<Address>,
    #[command(flatten)]
    config: ConfigFolder,
    /// The folder for the database [default: ./data]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_DATA")]
    data: Option<PathBuf>,
    /// Share this PostgreSQL database with other servers [default: SQLite in the data folder]
    #[arg(long, value_name = "URL", env = "KLOTSKI_DATABASE", hide_env_values = true)]
    database: Option<String>,
    /// Also serve the game over SSH here, as in --ssh 7022 [default: off]
    #[arg(long, value_name = "ADDR", env = "KLOTSKI_SSH")]
    ssh: Option<Address>,
    /// Also serve the game to browsers here, as in --web 7080 [default: off]
    #[arg(long, value_name = "ADDR", env = "KLOTSKI_WEB")]
    web: Option<Address>,
    /// Serve /metrics, /health and /ready over HTTP here [default: off]
    #[arg(long, value_name = "ADDR", env = "KLOTSKI_METRICS")]
    metrics: Option<Address>,
    /// How to write the log; RUST_LOG sets its level [default: text]
    #[arg(long, value_name = "FORMAT", env = "KLOTSKI_LOG_FORMAT")]
    log_format: Option<LogFormat>,
}

impl Arguments {
    /// Returns the settings in `server.toml`, overridden by these arguments.
    fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = settings::load(&self.config.path())?;
        settings.listen = self.listen.unwrap_or(settings.listen);
        settings.data = settings::refuse_url(self.data.clone().unwrap_or(settings.data))?;
        // The URL is parsed here, as clap's error would quote the password.
        settings.database =
            self.database.as_deref().map(str::parse).transpose()?.or(settings.database);
        settings.ssh = self.ssh.or(settings.ssh);
        settings.web = self.web.or(settings.web);
        settings.metrics = self.metrics.or(settings.metrics);
        settings.log_format = self.log_format.unwrap_or(settings.log_format);
        Ok(settings)
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let settings = arguments.settings()?;
    let runtime = tokio::runtime::Runtime::new()?;
    // Exceeding a limit on file size kills the process unless SIGXFSZ is handled, and then only the write
    // fails.
    let too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
    drop(runtime.block_on(async { signal(too_large) })?);
    let log = Log::start(settings.log_format);
    let outcome = runtime.block_on(serve(arguments, settings));
    // A thread may be stuck on a file system that has stopped answering.
    runtime.shutdown_timeout(Duration::from_secs(1));
    log.finish(&outcome.as_ref().err().map(complaint).unwrap_or_default());
    Ok(exit_code(outcome.is_ok()))
}

/// Raises the limit on open files, and keeps connections from taking those that others need.
fn fit_to_descriptors(mut settings: Settings, scrapers: usize) -> Settings {
    /// The descriptors that are kept from players. The runtime, the listeners and the database hold under
    /// 30. The rest are for refused connections, the config folder, the admin and SQLite's temporary
    /// files.
    const RESERVED: usize = 44;
    /// The most descriptors that macOS grants, though it reports no ceiling.
    const MODEST: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let raise =
        |to: Option<u64>| setrlimit(Resource::Nofile, Rlimit { current: to, maximum }).is_ok();
    if !raise(maximum) && current.is_some_and(|current| current < MODEST) {
        raise(Some(MODEST));
    }
    let Some(descriptors) = getrlimit(Resource::Nofile).current else { return settings };

    let limits = &mut settings.limits;
    let room = usize::try_from(descriptors)
        .unwrap_or(usize::MAX)
        .saturating_sub(RESERVED + scrapers)
        .max(1);
    if limits.connections == 0 || limits.connections > room {
        info!("the limit on open files leaves room for {room} connections");
        limits.connections = room;
    }
    settings
}

async fn serve(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let scrapers = settings.metrics.map_or(0, |_| net::MAX_SCRAPERS);
    let (settings, path) = (fit_to_descriptors(settings, scrapers), arguments.config.path());
    if let Some(absence) = arguments.config.absence() {
        warn!("{absence}");
    }
    let read_settings = Box::new(move || Ok(fit_to_descriptors(arguments.settings()?, scrapers)));
    let config = server::ConfigFolder { path, read_settings };
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let hangup = signal(SignalKind::hangup())?;
    let listeners = Listeners {
        game: listen(settings.listen, "--listen")?,
        metrics: settings.metrics.map(|address| listen(address, "--metrics")).transpose()?,
        ssh: settings.ssh.map(|address| listen(address, "--ssh")).transpose()?,
        web: settings.web.map(|address| listen(address, "--web")).transpose()?,
    };
    let mut ports = Vec::new();
    let Listeners { game, ssh, web, metrics } = &listeners;
    for (what, listener) in [
        ("metrics", metrics.as_ref()),
        ("ssh", ssh.as_ref()),
        ("web", web.as_ref()),
        ("listening", Some(game)),
    ] {
        if let Some(listener) = listener {
            ports.push(format!("{what} on {}", listener.local_addr()?));
        }
    }
    let clock = Arc::new(SystemClock(settings.time_zone));
    let server = Server::start(settings, config, listeners, clock).await?;
    for port in ports {
        info!("{port}");
    }
    tokio::spawn(reload_on(hangup, Arc::clone(&server.reload)));
    let stop = async {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    Ok(server.run(stop).await?)
}

async fn reload_on(mut hangup: Signal, reload: Arc<Reload>) {
    while hangup.recv().await.is_some() {
        // The faults are logged.
        let _ = reload.run().await;
    }
}

/// Binds `address`, or says how `flag` can get round the failure.
fn listen(address: Address, flag: &str) -> anyhow::Result<TcpListener> {
    let mut failure = anyhow!("no address to listen on");
    for candidate in address.candidates() {
        let cause = match net::bind(candidate) {
            Ok(listener) => return Ok(listener),
            Err(cause) => cause,
        };
        let port = candidate.port();
        failure = match cause.kind() {
            ErrorKind::AddrInUse => bail!(
                "port {port} is already in use. Stop the program that holds it, or choose another \
                 port, as in {flag} {}. On macOS, AirPlay Receiver holds port 7000; it can be \
                 turned off in System Settings",
                port.wrapping_add(1)
            ),
            ErrorKind::PermissionDenied => {
                anyhow!("port {port} needs privileges. Choose one above 1023 with {flag}")
            }
            _ => anyhow!(
                "cannot listen on {candidate}: {cause}. Give {flag} an address of this machine"
            ),
        };
    }
    Err(failure)
}
