//! Just enough HTTP for `/metrics` and `/health`.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::listener::accept;

use crate::session::Services;

const MAX_SCRAPERS: usize = 16;
const MAX_REQUEST_BYTES: u64 = 8192;
const DEADLINE: Duration = Duration::from_secs(5);

pub async fn serve_monitor(listener: TcpListener, services: Arc<Services>) {
    let mut scrapers = JoinSet::new();
    loop {
        if scrapers.len() >= MAX_SCRAPERS {
            scrapers.join_next().await;
        }
        let (stream, _) = accept(&listener).await;
        scrapers.spawn(timeout(DEADLINE, answer(stream, Arc::clone(&services))));
    }
}

async fn answer(mut stream: TcpStream, services: Arc<Services>) -> io::Result<()> {
    let mut head = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    let request = head.next_line().await?.unwrap_or_default();
    while head.next_line().await?.is_some_and(|header| !header.is_empty()) {}
    let path = request.strip_prefix("GET ").and_then(|rest| rest.split([' ', '?']).next());
    // Going through the leaderboard shows that its actor is answering.
    services.leaderboard.census().await.map_err(io::Error::other)?;
    let (status, kind, body) = match path {
        Some("/metrics") => {
            ("200 OK", "application/openmetrics-text; version=1.0.0", scrape(&services))
        }
        Some("/health" | "/healthz") if services.store.trouble().is_some() => {
            ("503 Service Unavailable", "text/plain", "the database cannot be written\n".to_owned())
        }
        Some("/health" | "/healthz") => ("200 OK", "text/plain", "ok\n".to_owned()),
        _ => ("404 Not Found", "text/plain", "GET /metrics or /health\n".to_owned()),
    };
    let length = body.len();
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    );
    stream.write_all(response.as_bytes()).await?;
    stream.shutdown().await
}

fn scrape(Services { metrics, lobby, catalog, store, .. }: &Services) -> String {
    metrics.connected.set(lobby.connected() as i64);
    metrics.races.set(lobby.races().len() as i64);
    metrics.layouts.set(catalog.snapshot().levels.len() as i64);
    metrics.waiting_writes.set(store.waiting_writes() as i64);
    metrics.storage_failing.set(store.trouble().is_some().into());
    metrics.encode()
}
