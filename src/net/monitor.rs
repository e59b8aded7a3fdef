//! `/metrics`, `/health` and `/ready`, over HTTP.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::listener::accept;
use crate::log;
use crate::session::Services;

/// The most connections to the monitor at once. Each has a descriptor reserved for it.
pub const MAX_SCRAPERS: usize = 16;
/// The smallest buffer that hyper accepts.
const MAX_REQUEST_BYTES: usize = 8192;
const DEADLINE: Duration = Duration::from_secs(5);

/// Serves the monitor's routes. `axum::serve` would limit neither the connections nor their lifetime.
pub async fn serve_monitor(listener: TcpListener, services: Arc<Services>) {
    let routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/health", get(health))
        .route("/healthz", get(health))
        .route("/ready", get(ready))
        .fallback(async || (StatusCode::NOT_FOUND, "GET /metrics, /health or /ready\n"))
        .with_state(services);
    let mut http = http1::Builder::new();
    http.keep_alive(false).half_close(true).max_buf_size(MAX_REQUEST_BYTES);
    let mut scrapers = JoinSet::new();
    loop {
        if scrapers.len() >= MAX_SCRAPERS {
            scrapers.join_next().await;
        }
        let (stream, _) = accept(&listener).await;
        let service = TowerToHyperService::new(routes.clone());
        scrapers.spawn(timeout(DEADLINE, http.serve_connection(TokioIo::new(stream), service)));
    }
}

async fn health(State(services): State<Arc<Services>>) -> (StatusCode, &'static str) {
    if services.leaderboard.census().await.is_err() {
        (StatusCode::SERVICE_UNAVAILABLE, "the leaderboard has stopped\n")
    } else if services.store.trouble().is_some() {
        (StatusCode::SERVICE_UNAVAILABLE, "the database cannot be written\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

/// Answers `/ready`. A server stays ready while the database is down, as play goes on and no other server
/// would do better.
async fn ready(State(services): State<Arc<Services>>) -> (StatusCode, &'static str) {
    if services.is_draining.load(Ordering::Relaxed) || services.presence.is_closing() {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn metrics(State(services): State<Arc<Services>>) -> impl IntoResponse {
    let Services { metrics, presence, catalog, store, .. } = &*services;
    metrics.connected.set(presence.connected() as i64);
    metrics.races.set(services.modes.races.races().len() as i64);
    metrics.layouts.set(catalog.snapshot().levels.len() as i64);
    metrics.waiting_writes.set(store.waiting_writes() as i64);
    metrics.storage_failing.set(store.trouble().is_some().into());
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], metrics.encode(log::dropped_lines() as u64))
}
