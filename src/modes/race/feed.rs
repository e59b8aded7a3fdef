//! How races reach every server through the feed.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::rating::Rating;
use super::record::{RaceId, RaceRecord};
use crate::model::{League, PlayerId};
use crate::modes::storage::ModeChange;
use crate::store::{Change, Connection, StoreError, Update, rows, sql};

/// A change to the races or their ratings, as it is stored in the feed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RaceChange {
    /// This race has to be read again.
    Race(RaceId),
    RaceOver(Box<RaceRecord>),
    RaceRating(PlayerId, League, Option<Rating>),
}

impl From<RaceChange> for Change {
    fn from(change: RaceChange) -> Self {
        Self::Mode(ModeChange::Race(change))
    }
}

/// A change to the races, as read from the feed.
pub enum RaceNews {
    Changed(Box<RaceRecord>),
    /// Every race that is stored. This replaces all earlier news.
    All(Vec<RaceRecord>),
}

/// The news of races that [`Races`](super::Races) has yet to take.
#[derive(Clone)]
pub struct RaceMirror(watch::Sender<Vec<RaceNews>>);

impl RaceMirror {
    pub async fn load(db: &Connection) -> Result<Self, StoreError> {
        Ok(Self(watch::Sender::new(vec![RaceNews::All(read_all(db).await?)])))
    }

    pub async fn follow(&self, db: &Connection, update: &Update) -> Result<(), StoreError> {
        let Update::Changes(changes) = update else {
            let all = RaceNews::All(read_all(db).await?);
            self.0.send_modify(|news| news.push(all));
            return Ok(());
        };
        let mut seen = HashSet::new();
        for change in changes {
            let Change::Mode(ModeChange::Race(change)) = change else { continue };
            let race = match change {
                RaceChange::Race(id) if seen.insert(id) => read(db, *id).await?.map(Box::new),
                RaceChange::RaceOver(race) => Some(race.clone()),
                RaceChange::Race(_) | RaceChange::RaceRating(..) => None,
            };
            if let Some(race) = race {
                self.0.send_modify(|news| news.push(RaceNews::Changed(race)));
            }
        }
        Ok(())
    }

    /// Returns a receiver that is woken when there is news.
    pub fn subscribe(&self) -> watch::Receiver<Vec<RaceNews>> {
        self.0.subscribe()
    }

    /// Takes the news that has come since the last call.
    pub fn take(&self) -> Vec<RaceNews> {
        let mut news = Vec::new();
        self.0.send_if_modified(|waiting| {
            news = std::mem::take(waiting);
            false
        });
        news
    }
}

/// Reads every race, oldest first. One that cannot be read is left out, so that the server still starts.
async fn read_all(db: &Connection) -> Result<Vec<RaceRecord>, StoreError> {
    let stored = sql!("SELECT race FROM races").fetch_all(db).await?;
    let mut races: Vec<RaceRecord> = stored.iter().flat_map(rows::json).collect();
    races.sort_by_key(|race| race.opened);
    Ok(races)
}

/// Reads one race, if it is stored.
pub async fn read(db: &Connection, id: RaceId) -> Result<Option<RaceRecord>, StoreError> {
    let stored = sql!("SELECT race FROM races WHERE id = $1").bind(id.0).fetch_all(db).await?;
    Ok(stored.iter().flat_map(rows::json).next())
}
