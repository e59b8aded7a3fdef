//! Distance tables, kept within a number of bytes.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Effort, Source};
use crate::puzzle::Fingerprint;
use crate::solver::DistanceTable;

/// What an entry is charged beyond its table, so that failures are bounded too.
const ENTRY_BYTES: usize = 4096;

/// What the cache knows of a layout's distance table.
#[derive(Clone)]
pub enum Known {
    Table(Arc<DistanceTable>),
    /// The table could not be built with this much effort.
    Beyond(Effort),
}

struct Entry {
    known: Known,
    source: Source,
    bytes: usize,
    last_use: u64,
}

pub struct Cache {
    entries: HashMap<Fingerprint, Entry>,
    bytes: usize,
    limit: usize,
    uses: u64,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self { entries: HashMap::new(), bytes: 0, limit, uses: 0 }
    }

    pub fn get(&mut self, layout: Fingerprint) -> Option<Known> {
        let entry = self.entries.get_mut(&layout)?;
        self.uses += 1;
        entry.last_use = self.uses;
        Some(entry.known.clone())
    }

    /// Adds an entry. Players' tables are evicted first, so that no import can push out a level of the
    /// server's.
    pub fn insert(&mut self, layout: Fingerprint, source: Source, known: Known) {
        let bytes = match &known {
            Known::Table(table) => ENTRY_BYTES + table.bytes(),
            Known::Beyond(_) => ENTRY_BYTES,
        };
        if bytes > self.limit {
            return;
        }
        self.remove(layout);
        self.uses += 1;
        self.bytes += bytes;
        self.entries.insert(layout, Entry { known, source, bytes, last_use: self.uses });
        while self.bytes > self.limit
            && let Some((&stalest, _)) = self
                .entries
                .iter()
                .min_by_key(|(_, entry)| (entry.source == Source::Server, entry.last_use))
        {
            self.remove(stalest);
        }
    }

    fn remove(&mut self, layout: Fingerprint) {
        self.bytes -= self.entries.remove(&layout).map_or(0, |entry| entry.bytes);
    }
}
