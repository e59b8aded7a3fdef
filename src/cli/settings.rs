//! Reads `server.toml`, and shows where it is wrong.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use super::diagnostic;
use crate::catalog::folder;
use crate::server::{SETTINGS_FILE, Settings};
use crate::text::Plain;

pub fn load(config: &Path) -> anyhow::Result<Settings> {
    let path = config.join(SETTINGS_FILE);
    if config.is_file() {
        bail!(
            "--config takes the folder that holds server.toml, but {} is a file",
            config.display()
        );
    }
    if !path.exists() {
        return Ok(Settings::default());
    }
    let text = folder::load(&path).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
    let settings: Settings = toml::from_str(&text.replace('\u{a0}', "  ")).map_err(|error| {
        let message = Plain::new(error.message(), 400);
        let report =
            diagnostic::render(&path.to_string_lossy(), &text, error.span(), message.as_str());
        anyhow!("{report}\nCorrect the setting, or remove it to use the default.")
    })?;
    if let Some(version) = settings.newer_version() {
        bail!("{} has format version {version}, which needs a newer klotski", path.display());
    }
    Ok(settings)
}

/// The data folder alone, so that a slip in another setting does not keep the admin from the server.
pub fn data_folder(config: &Path) -> anyhow::Result<PathBuf> {
    load(config).map(|settings| settings.data).or_else(|error| {
        let text = folder::load(&config.join(SETTINGS_FILE)).ok();
        let table = text.and_then(|text| text.parse::<toml::Table>().ok()).ok_or(error)?;
        Ok(table
            .get("data")
            .and_then(toml::Value::as_str)
            .map_or(Settings::default().data, PathBuf::from))
    })
}
