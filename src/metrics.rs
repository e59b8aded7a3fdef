//! What the server counts, for Prometheus.

use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

#[derive(Default)]
pub struct Metrics {
    pub accepted: Counter,
    pub turned_away: Counter,
    pub lines: Counter,
    pub wins: Counter,
    pub connected: Gauge,
    pub races: Gauge,
    pub layouts: Gauge,
    pub waiting_writes: Gauge,
    pub storage_failing: Gauge,
}

impl Metrics {
    /// Returns the metrics in the OpenMetrics text format.
    pub fn encode(&self, dropped_log_lines: u64) -> String {
        let mut registry = Registry::with_prefix("klotski");
        registry.register("connections", "Connections let in", self.accepted.clone());
        registry.register(
            "turned_away",
            "Connections refused by a limit or a ban",
            self.turned_away.clone(),
        );
        registry.register("lines", "Lines answered", self.lines.clone());
        registry.register("wins", "Ranked wins", self.wins.clone());
        registry.register("connected", "Players connected", self.connected.clone());
        registry.register("races", "Races open or under way", self.races.clone());
        registry.register("layouts", "Layouts on offer", self.layouts.clone());
        registry.register(
            "waiting_writes",
            "Writes queued for the database",
            self.waiting_writes.clone(),
        );
        registry.register(
            "storage_failing",
            "1 if the last write failed, or one has waited five seconds",
            self.storage_failing.clone(),
        );
        registry.register(
            "dropped_log_lines",
            "Log lines that could not be written",
            ConstCounter::new(dropped_log_lines),
        );
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
        text
    }
}
