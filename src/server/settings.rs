//! The settings, as in `server.toml`. Every key is optional.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::address::Address;
use crate::analysis::SolverSettings;
use crate::calendar::Zone;
use crate::formats::CLASSIC_ID;
use crate::log::LogFormat;
use crate::model::{FairPlaySettings, Lang, Range};
use crate::modes::ModeSettings;
use crate::modes::race::RaceSettings;
use crate::modes::sprint::SprintSettings;
use crate::session::Limits;
use crate::store::{Database, PostgresUrl};

const VERSION: u32 = 1;
const TABLES: [&str; 5] = ["solver", "race", "sprint", "fair_play", "limits"];
const DEFAULT_PORT: u16 = 7000;
/// The default drain time, which spans three health checks in the HAProxy example.
const DRAIN_SECONDS: u8 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    pub listen: Address,
    pub data: PathBuf,
    pub database: Option<PostgresUrl>,
    drain_seconds: Option<u8>,
    pub lang: Lang,
    pub chat: bool,
    pub time_zone: Zone,
    pub default_layout: String,
    pub guest_days: u32,
    pub metrics: Option<Address>,
    pub ssh: Option<Address>,
    pub web: Option<Address>,
    pub proxy_from: Vec<Range>,
    pub forwarded_from: Vec<Range>,
    pub log_format: LogFormat,
    pub solver: SolverSettings,
    pub race: RaceSettings,
    pub sprint: SprintSettings,
    pub fair_play: FairPlaySettings,
    pub limits: Limits,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            listen: Address::Everywhere(DEFAULT_PORT),
            data: "data".into(),
            database: None,
            drain_seconds: None,
            lang: Lang::En,
            chat: true,
            time_zone: Zone::default(),
            default_layout: CLASSIC_ID.to_owned(),
            guest_days: 7,
            solver: SolverSettings::default(),
            race: RaceSettings::default(),
            sprint: SprintSettings::default(),
            fair_play: FairPlaySettings::default(),
            limits: Limits::default(),
            metrics: None,
            ssh: None,
            web: None,
            proxy_from: Vec::new(),
            forwarded_from: Vec::new(),
            log_format: LogFormat::Text,
        }
    }
}

impl Settings {
    pub(super) fn database(&self) -> Database {
        let file = || Database::Sqlite(self.data.join(super::data_folder::DATABASE));
        self.database.clone().map(Box::new).map_or_else(file, Database::Postgres)
    }

    /// Returns how long to go on serving after `/ready` starts to fail. The default is zero unless a load
    /// balancer may be polling it.
    pub(super) fn drain(&self) -> Duration {
        let usual =
            if self.database.is_some() && self.metrics.is_some() { DRAIN_SECONDS } else { 0 };
        Duration::from_secs(self.drain_seconds.unwrap_or(usual).into())
    }

    pub(super) fn modes(&self) -> ModeSettings {
        ModeSettings { race: self.race.clone(), sprint: self.sprint.clone() }
    }

    /// Returns the keys whose values differ, written like `limits.connections`.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] =
            [self, other].map(|settings| serde_json::to_value(settings).unwrap_or_default());
        let mut keys = Vec::new();
        for (key, value) in ours.as_object().into_iter().flatten() {
            match value.as_object().filter(|_| TABLES.contains(&key.as_str())) {
                Some(table) => {
                    let changed =
                        table.iter().filter(|&(inner, value)| *value != theirs[key][inner]);
                    keys.extend(changed.map(|(inner, _)| format!("{key}.{inner}")));
                }
                None => keys.extend((*value != theirs[key]).then(|| key.clone())),
            }
        }
        keys
    }

    /// Returns the file's format version, if this release is too old to read it.
    pub fn newer_version(&self) -> Option<u32> {
        Some(self.version).filter(|&version| version > VERSION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_file_shows_the_defaults() {
        let shipped = crate::catalog::built_in::SETTINGS;
        let is_setting =
            |line: &&str| line.split_once(" = ").is_some_and(|(key, _)| !key.contains(' '));
        let uncommented: Vec<_> = shipped
            .lines()
            .map(|line| line.strip_prefix('#').filter(is_setting).unwrap_or(line))
            .collect();
        assert!(uncommented.contains(&"guest_days = 7"));
        assert_eq!(
            toml::from_str::<Settings>(&uncommented.join("\n")).unwrap(),
            Settings::default()
        );
    }
}
