//! Reads the config folder again while serving: the layouts, and `server.toml`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tokio::task::spawn_blocking;
use tracing::{info, warn};

use super::settings::Settings;
use crate::catalog::Report;
use crate::catalog::name::SETTINGS;
use crate::session::Services;
use crate::sync::lock;

pub type ReadSettings = dyn Fn() -> anyhow::Result<Settings> + Send + Sync;

pub struct ConfigFolder {
    pub path: PathBuf,
    /// Reads the settings as a fresh start would. This blocks.
    pub read_settings: Box<ReadSettings>,
}

pub struct Reload {
    folder: ConfigFolder,
    services: Arc<Services>,
    in_force: Mutex<InForce>,
}

struct InForce {
    settings: Settings,
    has_file: bool,
    /// Why `server.toml` was refused when it was last read.
    refusal: Option<String>,
}

/// What a reload found.
pub struct Reloaded {
    pub layouts: Report,
    /// A line for the settings that are now in force, and one for those that wait for a restart.
    pub settings: Vec<String>,
}

impl Reload {
    pub fn new(folder: ConfigFolder, settings: Settings, services: Arc<Services>) -> Arc<Self> {
        let has_file = folder.path.join(SETTINGS).exists();
        Arc::new(Self {
            folder,
            services,
            in_force: InForce { settings, has_file, refusal: None }.into(),
        })
    }

    /// Reads the folder again. A file that is refused leaves its last good version in force.
    pub async fn run(self: &Arc<Self>) -> anyhow::Result<Reloaded> {
        let layouts = self.services.catalog.reload().await?;
        let reload = Arc::clone(self);
        let settings = spawn_blocking(move || reload.settings()).await?;
        lock(&self.in_force).refusal = settings.as_ref().err().map(|error| {
            let cause = format!("{error:#}");
            warn!(cause, "{SETTINGS} is refused; the settings stay");
            format!("{cause}\nThe settings in force stay as they are.")
        });
        Ok(Reloaded { layouts, settings: settings.unwrap_or_default() })
    }

    /// Returns why `server.toml` was refused at the last reload, if it was.
    pub fn settings_refusal(&self) -> Option<String> {
        lock(&self.in_force).refusal.clone()
    }

    /// Reloads whenever the admin runs `reload` on another server. Faults are logged.
    pub async fn run_when_asked(self: Arc<Self>) {
        loop {
            self.services.cluster.asked_to_reload().await;
            let _ = self.run().await;
        }
    }

    fn settings(&self) -> anyhow::Result<Vec<String>> {
        let (mut in_force, path) = (lock(&self.in_force), self.folder.path.join(SETTINGS));
        if !path.exists() {
            let advice = "is gone. Put it back, or leave it empty for the defaults.";
            anyhow::ensure!(!in_force.has_file, "{} {advice}", path.display());
            return Ok(Vec::new());
        }
        let wanted = (self.folder.read_settings)()?;
        let changes = wanted.differences(&in_force.settings);
        let (applied, waiting): (Vec<_>, _) =
            changes.into_iter().partition(|key| key.starts_with("limits."));
        self.services.set_limits(wanted.limits.clone());
        in_force.settings.limits = wanted.limits;
        in_force.has_file = true;

        let mut lines = Vec::new();
        if !applied.is_empty() {
            info!(settings = applied.join(", "), "now in force");
            lines.push(format!("Now in force: {}", applied.join(", ")));
        }
        if !waiting.is_empty() {
            warn!(settings = waiting.join(", "), "changed, but not in force until a restart");
            lines.push(format!("Not in force until a restart: {}", waiting.join(", ")));
        }
        Ok(lines)
    }
}
