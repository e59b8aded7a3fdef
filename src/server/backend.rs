//! The services that sessions share, and the tasks behind them. Nothing here has a socket.

use std::path::Path;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;
use tracing::warn;

use super::settings::Settings;
use super::{StartError, data_folder, housekeeping};
use crate::analysis::Analysis;
use crate::catalog::{Arrivals, Optima, Reloader};
use crate::clock::Clock;
use crate::cluster::Cluster;
use crate::leaderboard::Leaderboard;
use crate::metrics::Metrics;
use crate::modes::Modes;
use crate::presence::Presence;
use crate::session::{Pressure, RateLimits, Services};
use crate::solver::Deck;
use crate::store::{Opened, Unwritten};

pub struct Backend {
    pub services: Arc<Services>,
    /// The tasks that run until they are dropped. One that ends sooner is a fault, and returns its name.
    pub tasks: JoinSet<&'static str>,
    pub writer: AbortOnDropHandle<Result<(), Unwritten>>,
    /// Takes the deadline by which the writer has to empty its queue.
    pub stop_writer: oneshot::Sender<Instant>,
}

impl Backend {
    /// Opens the database, reads the `config` folder and starts the tasks. The receiver is told when the
    /// first round of housekeeping is over.
    pub async fn start(
        settings: &Settings,
        config: &Path,
        clock: Arc<dyn Clock>,
    ) -> Result<(Self, oneshot::Receiver<()>), StartError> {
        // The deck is built now, so that no player has to wait for it.
        tokio::task::spawn_blocking(Deck::get);
        let Opened { store, writer, contents, optima, ways, arrivals, updates } =
            data_folder::open(&settings.data, settings.database()).await?;
        let (stop_writer, deadline) = oneshot::channel();
        let writer = AbortOnDropHandle::new(tokio::spawn(writer.run(deadline)));
        let analysis = Analysis::new(&settings.solver);
        let optima = Optima::new(optima, ways, store.clone());
        let (reloader, catalog) = Reloader::load(
            config.to_owned(),
            settings.default_layout.clone(),
            optima,
            Arrivals::new(arrivals, store.clone(), Arc::clone(&clock)),
            analysis.clone(),
        )
        .map_err(|cause| StartError::Layouts(config.to_owned(), cause))?;
        if catalog.snapshot().index.matches(&settings.default_layout).is_empty() {
            warn!(
                "default_layout {:?} is not on offer, so players start on {}",
                settings.default_layout,
                catalog.snapshot().default.id
            );
        }
        let (leaderboard, actor) =
            Leaderboard::new(store.clone(), contents, updates, &catalog.snapshot());
        let (presence, broadcasts) = Presence::new(store.clone());
        let services = Arc::new(Services {
            modes: Modes::new(settings.modes(), &store, &clock, &catalog, &analysis, &presence),
            cluster: Cluster::new(presence.clone()),
            presence,
            is_draining: false.into(),
            rate_limits: RateLimits::default(),
            limits: watch::Sender::new(settings.limits.clone()),
            metrics: Metrics::default(),
            lang: settings.lang,
            has_chat: settings.chat,
            pressure: Pressure::default(),
            zone: settings.time_zone,
            guest_days: settings.guest_days,
            fair_play: settings.fair_play.clone(),
            clock,
            catalog,
            analysis,
            leaderboard,
            store,
        });

        services.set_limits(settings.limits.clone());
        let (mut tasks, (tidied, is_tidy)) = (JoinSet::new(), oneshot::channel());
        tasks.spawn(named("leaderboard", actor));
        tasks.spawn(named("broadcaster", broadcasts));
        tasks.spawn(named("catalog", reloader.run()));
        tasks.spawn(named("housekeeping", housekeeping::run(Arc::clone(&services), tidied)));
        tasks.spawn(named("play counter", housekeeping::count_plays(Arc::clone(&services))));
        tasks.spawn(named("modes", Modes::start(Arc::clone(&services))));
        Ok((Self { services, tasks, writer, stop_writer }, is_tidy))
    }
}

/// Makes `task` return `name` when it ends. The future is boxed, so that the runtime's code for a task is
/// compiled once for all of them.
pub fn named(
    name: &'static str,
    task: impl Future + Send + 'static,
) -> BoxFuture<'static, &'static str> {
    task.map(move |_| name).boxed()
}
