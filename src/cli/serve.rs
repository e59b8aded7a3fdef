//! `klotski serve`: wires the services together, runs them, and stops them in order.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use clap::Args;
use futures::FutureExt;
use futures::future::BoxFuture;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::settings::{Address, LogFormat, Settings};
use super::{ConfigFolder, admin};
use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies, Keeper};
use crate::clock::DAY;
use crate::leaderboard::{Actor, Leaderboard};
use crate::lobby::{Lobby, Sanctions};
use crate::metrics::Metrics;
use crate::net;
use crate::session::{Limits, Services};
use crate::store::{self, Journal, OpenError, Store, StoreError};

const BAD_HOST_KEY: &str = "the SSH host key in the data folder cannot be used; restore it, or remove it to make a new one";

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
    let mut settings = Settings::load(&config)?;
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
    const RESERVED: usize = 32;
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
    let listener = listen(settings.listen, "--listen")?;
    let monitor = settings.metrics.map(|address| listen(address, "--metrics")).transpose()?;
    let (store, journal, writer) = store::open(&settings.data).await?;
    let ssh = match settings.ssh {
        Some(address) => Some((
            listen(address, "--ssh")?,
            net::ssh::configure(&settings.data).context(BAD_HOST_KEY)?,
        )),
        None => None,
    };
    let (services, actor, keeper) = wire(config, &settings, store.clone(), journal).await?;
    let orders = admin::Socket::bind(&settings.data)
        .context("the admin socket cannot be made in the data folder")?;

    let shutdown = CancellationToken::new();
    let mut writer = tokio::spawn(writer.run(shutdown.clone()));
    // These end when told to, or when the last handle to them goes. An earlier end is a fault.
    let mut tasks = JoinSet::new();
    let until_shutdown =
        |task: BoxFuture<'static, ()>| shutdown.clone().run_until_cancelled_owned(task);
    tasks.spawn(actor.run().map(|()| "leaderboard"));
    tasks.spawn(until_shutdown(keeper.run().map(drop).boxed()).map(|_| "catalog"));
    tasks.spawn(
        until_shutdown(reload_on(hangup, services.catalog.clone()).boxed()).map(|_| "reloader"),
    );
    tasks
        .spawn(until_shutdown(orders.serve(Arc::clone(&services)).boxed()).map(|_| "admin socket"));
    if let Some(monitor) = monitor {
        info!("metrics on {}", monitor.local_addr()?);
        tasks.spawn(
            until_shutdown(net::serve_monitor(monitor, Arc::clone(&services)).boxed())
                .map(|_| "metrics endpoint"),
        );
    }
    if let Some((ssh, _)) = &ssh {
        info!("ssh on {}", ssh.local_addr()?);
    }
    info!("listening on {}", listener.local_addr()?);
    tasks.spawn(net::run(listener, ssh, services, shutdown.clone()).map(|()| "listener"));

    let fault = tokio::select! {
        _ = interrupt.recv() => None,
        _ = terminate.recv() => None,
        _ = &mut writer => bail!("the database writer stopped unexpectedly"),
        Some(ended) = tasks.join_next() => Some(match ended {
            Ok(task) => format!("the {task} stopped unexpectedly"),
            Err(panic) => panic.to_string(),
        }),
    };
    info!("shutting down");
    shutdown.cancel();
    // Sessions drop their handles, which ends the actor, which lets the writer finish.
    writer.await??;
    store.close().await;
    fault.map_or(Ok(()), |fault| Err(anyhow!(fault)))
}

/// Loads the services, and gives the two that need a task of their own.
async fn wire(
    config: PathBuf,
    settings: &Settings,
    store: Store,
    journal: Journal,
) -> anyhow::Result<(Arc<Services>, Actor, Keeper)> {
    let unreadable = |cause: StoreError| OpenError::unreadable(&settings.data, &cause);
    let guest_lifetime = (settings.guest_days > 0).then(|| DAY * settings.guest_days);
    let loading = Leaderboard::load(&store, journal.clone(), guest_lifetime);
    let ((), (leaderboard, mut actor)) =
        tokio::try_join!(store.verify(), loading).map_err(unreadable)?;
    let sanctions = Sanctions::load(&store, journal.clone()).await.map_err(unreadable)?;
    let analysis = Analysis::new(&settings.solver);
    let (keeper, catalog) =
        Keeper::load(config.clone(), settings.default_layout.clone(), analysis.clone())
            .with_context(|| {
                format!(
                    "the layouts in {} cannot be listed; check the folder and its permissions",
                    config.display()
                )
            })?;
    if catalog.snapshot().find(&settings.default_layout).is_none() {
        warn!(
            "default_layout {:?} is not a layout, so players start on the classic",
            settings.default_layout
        );
    }
    actor.prepare(&catalog.snapshot());
    let services = Services {
        dailies: Dailies::new(store.clone(), journal, analysis.clone()),
        lobby: Lobby::new(sanctions, leaderboard.clone(), settings.race.clone()),
        throttles: settings.limits.throttles(),
        limits: settings.limits.clone(),
        metrics: Metrics::default(),
        lang: settings.lang,
        guest_days: settings.guest_days,
        catalog,
        analysis,
        leaderboard,
        store,
    };
    Ok((Arc::new(services), actor, keeper))
}

async fn reload_on(mut hangup: Signal, catalog: Catalog) {
    while hangup.recv().await.is_some() {
        // The keeper logs the outcome.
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
