//! The log. Lines go to stderr through a queue and a thread, so no reader can hold the server up.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::net::IpAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tracing::{error, warn};
use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::sync::lock;
use crate::text::Plain;

/// The most lines in the queue, which take some three megabytes.
const QUEUED_LINES: usize = 16_384;
/// How long to wait at exit for the queued lines to be written.
const LAST_LINES: Duration = Duration::from_millis(1500);

/// Lines that found the queue full, and lines that stderr refused.
static OVERFLOW: OnceLock<ErrorCounter> = OnceLock::new();
static REFUSED: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

pub fn dropped_lines() -> usize {
    OVERFLOW.get().map_or(0, ErrorCounter::dropped_lines) + REFUSED.load(Ordering::Relaxed)
}

pub struct Log {
    queue: NonBlocking,
    worker: WorkerGuard,
}

impl Log {
    /// Starts logging at the levels that `RUST_LOG` gives. Call it once.
    pub fn start(format: LogFormat) -> Self {
        let builder = NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES);
        let (queue, worker) = builder.thread_name("log").finish(Stderr { admitted: 0 });
        OVERFLOW.get_or_init(|| queue.error_counter());
        let (filter, ignored) = filter(&std::env::var("RUST_LOG").unwrap_or_default());
        let lines = tracing_subscriber::fmt::layer()
            .with_target(false)
            .with_writer(queue.clone())
            .log_internal_errors(false);
        let registry = tracing_subscriber::registry().with(filter);
        match format {
            LogFormat::Text => registry.with(lines).init(),
            LogFormat::Json => registry.with(lines.json()).init(),
        }
        // The default hook would write straight to stderr, past the queue.
        std::panic::set_hook(Box::new(|panic| {
            let backtrace = Backtrace::capture();
            let backtrace =
                (backtrace.status() == BacktraceStatus::Captured).then(|| backtrace.to_string());
            error!(backtrace, "{}", Plain::new(&panic.to_string(), 2000));
        }));
        for part in ignored {
            error!(
                "\"{part}\" in RUST_LOG is ignored; write error, warn, info, debug or trace, or \
                 target=level"
            );
        }
        Self { queue, worker }
    }

    /// Adds `last_words` as they are, and waits a moment for all that is queued to be written.
    pub fn finish(mut self, last_words: &str) {
        let _ = self.queue.write_all(last_words.as_bytes());
        // Dropping the worker prints to stdout if the queue is full, and stdout may be just as stuck.
        let (done, is_done) = mpsc::channel::<()>();
        let _ = std::thread::Builder::new().spawn(move || drop((self.worker, done)));
        let _ = is_done.recv_timeout(LAST_LINES);
    }
}

/// Returns the levels that `wanted` asks for, and the parts of it that mean nothing. What it does not
/// mention stays at `info`, so that no slip silences the log.
fn filter(wanted: &str) -> (Targets, Vec<Plain>) {
    let (mut filter, mut ignored) = (Targets::new().with_default(LevelFilter::INFO), Vec::new());
    for part in wanted.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let (target, word) = part.split_once('=').unwrap_or(("", part));
        match (target.trim(), level(word.trim())) {
            ("", Some(level)) => filter = filter.with_default(level),
            (target, Some(level)) => filter = filter.with_target(target, level),
            ("", None) if is_ours(word) => filter = filter.with_target(word, LevelFilter::TRACE),
            (_, None) => ignored.push(Plain::quote(part)),
        }
    }
    (filter, ignored)
}

/// Parses a log level. Other programs' names for levels are accepted too.
fn level(word: &str) -> Option<LevelFilter> {
    match word.to_ascii_lowercase().as_str() {
        "warning" => Some(LevelFilter::WARN),
        "err" | "critical" | "fatal" => Some(LevelFilter::ERROR),
        "" => None,
        word => word.parse().ok(),
    }
}

/// Returns whether `target` is one of ours, which may be named without a level to get all of its lines.
fn is_ours(target: &str) -> bool {
    target.starts_with("klotski")
}

/// Where the log's thread writes.
struct Stderr {
    /// How many dropped lines have been reported in the log so far.
    admitted: usize,
}

impl Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        io::stderr().write(line).inspect_err(|_| _ = REFUSED.fetch_add(1, Ordering::Relaxed))
    }

    /// Reports any newly dropped lines. The worker calls this when it has emptied the queue without a
    /// fault.
    fn flush(&mut self) -> io::Result<()> {
        let dropped = dropped_lines();
        if let lines @ 1.. = dropped - std::mem::replace(&mut self.admitted, dropped) {
            warn!(lines, "log lines were dropped, as stderr did not take them");
        }
        Ok(())
    }
}

/// Keeps a warning about an address from being logged again. Anyone can cause some such warnings, so after a few
/// addresses there are no more.
#[derive(Default)]
pub struct OnceForEach(Mutex<Vec<IpAddr>>);

impl OnceForEach {
    const MOST_ADDRESSES: usize = 8;

    /// Returns whether to warn of `address`, and notes that this has been done.
    pub fn is_first(&self, address: IpAddr) -> bool {
        let mut warned = lock(&self.0);
        let is_first = warned.len() < Self::MOST_ADDRESSES && !warned.contains(&address);
        warned.extend(is_first.then_some(address));
        is_first
    }
}

#[cfg(test)]
mod tests {
    use tracing::Level;

    use super::*;

    #[test]
    fn no_slip_in_rust_log_silences_the_log() {
        let most = |wanted| {
            let (filter, ignored) = filter(wanted);
            let levels = [Level::TRACE, Level::DEBUG, Level::INFO, Level::WARN, Level::ERROR];
            let most =
                levels.into_iter().find(|level| filter.would_enable("klotski_server::net", level));
            (most.map_or("off", |level| level.as_str()), ignored.len())
        };
        for (wanted, expected) in [
            ("", ("INFO", 0)),
            ("warning", ("WARN", 0)),
            (" WARN ", ("WARN", 0)),
            ("off", ("off", 0)),
            ("verbose", ("INFO", 1)),
            ("other_program=debug", ("INFO", 0)),
            ("klotski_server=loud", ("INFO", 1)),
            ("klotski_server=,=", ("INFO", 2)),
            ("error,klotski_server=debug,", ("DEBUG", 0)),
            ("klotski_server", ("TRACE", 0)),
        ] {
            assert_eq!(most(wanted), expected, "{wanted}");
        }
    }
}
