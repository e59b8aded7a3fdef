//! `klotski serve`: wires the services together, runs them, and stops them in order.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use clap::Args;
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::ConfigFolder;
use super::settings::{Address, Settings};
use crate::analysis::Analysis;
use crate::catalog::{Catalog, Dailies, Keeper};
use crate::clock::DAY;
use crate::leaderboard::Leaderboard;
use crate::lobby::Lobby;
use crate::net;
use crate::session::Services;
use crate::store::{self, OpenError};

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
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let config: PathBuf = arguments.config.path();
    let mut settings: Settings = Settings::load(&config)?;
    settings.listen = arguments.listen.unwrap_or(settings.listen);
    settings.data = arguments.data.unwrap_or(settings.data);
    let filter: EnvFilter =
        EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(io::stderr)
        .init();
    if arguments.config.config.is_some() && !config.exists() {
        warn!("there is no config folder {}; the built-in one serves", config.display());
    }
    tokio::runtime::Runtime::new()?.block_on(serve(config, settings))?;
    Ok(ExitCode::SUCCESS)
}

async fn serve(config: PathBuf, settings: Settings) -> anyhow::Result<()> {
    let mut interrupt: Signal = signal(SignalKind::interrupt())?;
    let mut terminate: Signal = signal(SignalKind::terminate())?;
    let hangup: Signal = signal(SignalKind::hangup())?;
    let listener: TcpListener = listen(settings.listen, "--listen")?;
    let (store, journal, writer) = store::open(&settings.data).await?;
    let guest_lifetime = (settings.guest_days > 0).then(|| DAY * settings.guest_days);
    let (leaderboard, actor) = Leaderboard::load(&store, journal.clone(), guest_lifetime)
        .await
        .map_err(|cause| OpenError::unreadable(&settings.data, &cause))?;
    let analysis: Analysis = Analysis::new(&settings.solver);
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
    tokio::spawn(reload_on(hangup, catalog.clone()));
    let services: Services = Services {
        dailies: Dailies::new(store.clone(), journal, analysis.clone()),
        catalog,
        analysis,
        leaderboard,
        lobby: Lobby::default(),
        store: store.clone(),
        lang: settings.lang,
        guest_days: settings.guest_days,
    };

    let shutdown: CancellationToken = CancellationToken::new();
    let mut writer = tokio::spawn(writer.run(shutdown.clone()));
    let mut actor: JoinHandle<()> = tokio::spawn(actor.run());
    let mut keeper = tokio::spawn(keeper.run());
    info!("listening on {}", listener.local_addr()?);
    let mut players: JoinHandle<()> =
        tokio::spawn(net::run(listener, Arc::new(services), shutdown.clone()));

    let fallen: Option<&str> = tokio::select! {
        _ = interrupt.recv() => None,
        _ = terminate.recv() => None,
        _ = &mut writer => bail!("the database writer stopped unexpectedly"),
        _ = &mut actor => Some("leaderboard"),
        _ = &mut keeper => Some("catalog"),
        _ = &mut players => Some("listener"),
    };
    info!("shutting down");
    shutdown.cancel();
    keeper.abort();
    // Sessions drop their handles, which ends the actor, which lets the writer finish.
    writer.await??;
    store.close().await;
    fallen.map_or(Ok(()), |task| Err(anyhow!("the {task} stopped unexpectedly")))
}

async fn reload_on(mut hangup: Signal, catalog: Catalog) {
    while hangup.recv().await.is_some() {
        // The keeper logs the outcome.
        let _ = catalog.reload().await;
    }
}

/// Binds `address`, or says how `flag` can get round the failure.
fn listen(address: Address, flag: &str) -> anyhow::Result<TcpListener> {
    let mut failure: anyhow::Error = anyhow!("no address to listen on");
    for candidate in address.candidates() {
        let cause: io::Error = match net::bind(candidate) {
            Ok(listener) => return Ok(listener),
            Err(cause) => cause,
        };
        let port: u16 = candidate.port();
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
