//! `klotski serve`: gives a server its settings, its ports, its log and the signals that stop it.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use clap::Args;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::{info, warn};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::{ConfigFolder, settings};
use crate::catalog::Catalog;
use crate::clock::SystemClock;
use crate::net;
use crate::server::{Address, Listeners, LogFormat, Server, Settings};
use crate::session::Limits;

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
    /// Also serve the game over SSH here, as in --ssh 7022 [default: off]
    #[arg(long, value_name = "ADDR", env = "KLOTSKI_SSH")]
    ssh: Option<Address>,
    /// Serve /metrics and /health over HTTP here [default: off]
    #[arg(long, value_name = "ADDR", env = "KLOTSKI_METRICS")]
    metrics: Option<Address>,
    /// How to write the log; RUST_LOG sets its level [default: text]
    #[arg(long, value_name = "FORMAT", env = "KLOTSKI_LOG_FORMAT")]
    log_format: Option<LogFormat>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let config = arguments.config.path();
    let mut settings = settings::load(&config)?;
    settings.listen = arguments.listen.unwrap_or(settings.listen);
    settings.data = arguments.data.unwrap_or(settings.data);
    settings.ssh = arguments.ssh.or(settings.ssh);
    settings.metrics = arguments.metrics.or(settings.metrics);
    start_logging(arguments.log_format.unwrap_or(settings.log_format));
    fit_to_descriptors(&mut settings.limits);
    if arguments.config.config.is_some() && !config.exists() {
        warn!("there is no config folder {}; the built-in one serves", config.display());
    }
    tokio::runtime::Runtime::new()?.block_on(serve(config, settings))?;
    Ok(ExitCode::SUCCESS)
}

fn start_logging(format: LogFormat) {
    let wanted = std::env::var("RUST_LOG").ok().filter(|text| !text.trim().is_empty());
    let parsed = wanted.map(|text| text.parse());
    let usual = || Targets::new().with_default(LevelFilter::INFO);
    let filter = parsed.iter().flatten().next().cloned().unwrap_or_else(usual);
    let log = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    let registry = tracing_subscriber::registry().with(filter);
    match format {
        LogFormat::Text => registry.with(log).init(),
        LogFormat::Json => registry.with(log.json()).init(),
    }
    if let Some(Err(cause)) = parsed {
        warn!(%cause, "RUST_LOG is ignored; write a level such as debug, or target=level");
    }
}

/// Raises the limit on open files, and keeps connections from taking those the database needs.
fn fit_to_descriptors(limits: &mut Limits) {
    const RESERVED: usize = 40;
    /// All that macOS grants, though it reports no ceiling.
    const MODEST: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let raise =
        |to: Option<u64>| setrlimit(Resource::Nofile, Rlimit { current: to, maximum }).is_ok();
    if !raise(maximum) && current.is_some_and(|current| current < MODEST) {
        raise(Some(MODEST));
    }
    let Some(descriptors) = getrlimit(Resource::Nofile).current else { return };
    let room = usize::try_from(descriptors).unwrap_or(usize::MAX).saturating_sub(RESERVED).max(1);
    if limits.connections == 0 || limits.connections > room {
        info!("the limit on open files leaves room for {room} connections");
        limits.connections = room;
    }
}

async fn serve(config: PathBuf, settings: Settings) -> anyhow::Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let hangup = signal(SignalKind::hangup())?;
    let listeners = Listeners {
        game: listen(settings.listen, "--listen")?,
        metrics: settings.metrics.map(|address| listen(address, "--metrics")).transpose()?,
        ssh: settings.ssh.map(|address| listen(address, "--ssh")).transpose()?,
    };
    let mut ports = Vec::new();
    let Listeners { game, ssh, metrics } = &listeners;
    for (what, listener) in
        [("metrics", metrics.as_ref()), ("ssh", ssh.as_ref()), ("listening", Some(game))]
    {
        if let Some(listener) = listener {
            ports.push(format!("{what} on {}", listener.local_addr()?));
        }
    }
    let server = Server::start(settings, config, listeners, Arc::new(SystemClock)).await?;
    for port in ports {
        info!("{port}");
    }
    tokio::spawn(reload_on(hangup, server.services.catalog.clone()));
    let stop = async {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    Ok(server.run(stop).await?)
}

async fn reload_on(mut hangup: Signal, catalog: Catalog) {
    while hangup.recv().await.is_some() {
        // The reloader logs the outcome.
        let _ = catalog.reload().await;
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
