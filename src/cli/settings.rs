//! Reads `server.toml`, and shows where it is wrong.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::diagnostic;
use crate::catalog::file::{self, Source};
use crate::catalog::name::SETTINGS;
use crate::server::Settings;
use crate::text::Plain;

pub fn load(config: &Path) -> anyhow::Result<Settings> {
    let path = config.join(SETTINGS);
    if config.is_file() {
        bail!(
            "--config takes the folder that holds server.toml, but {} is a file",
            config.display()
        );
    }
    if !path.exists() {
        return Ok(Settings::default());
    }
    let text = file::utf8_text(&Source::at(path.clone()))
        .map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
    let settings: Settings = toml::from_str(&text.replace('\u{a0}', "  ")).map_err(|error| {
        // Our own complaints show a sample URL, and serde's quote the value.
        let is_quoting = error.message().contains(['"', '`']);
        let message = if is_quoting {
            without_passwords(error.message())
        } else {
            error.message().to_owned()
        };
        let message = Plain::new(&message, 400);
        let report = diagnostic::render(
            &path.to_string_lossy(),
            &without_passwords(&text),
            error.span(),
            message.as_str(),
        );
        anyhow!("{report}\nCorrect the setting, or remove it to use the default.")
    })?;
    if let Some(version) = settings.newer_version() {
        bail!("{} has format version {version}, which needs a newer klotski", path.display());
    }
    Ok(settings)
}

/// Replaces the rest of each line after a URL's `://` with stars, keeping every byte offset.
pub fn without_passwords(text: &str) -> String {
    let starred = |line: &str| match line.split_once("://") {
        Some((start, rest)) => format!("{start}://{}", "*".repeat(rest.len())),
        None => line.to_owned(),
    };
    text.split('\n').map(starred).collect::<Vec<_>>().join("\n")
}

/// Returns the data folder that was `given`, or else the one in `server.toml`. That key is read even if
/// another is wrong, so that a slip does not keep the admin from the server.
pub fn data_folder(given: Option<PathBuf>, config: &Path) -> anyhow::Result<PathBuf> {
    let stored = || {
        load(config).map(|settings| settings.data).or_else(|error| {
            let text = file::utf8_text(&Source::at(config.join(SETTINGS))).ok();
            let table = text.and_then(|text| text.parse::<toml::Table>().ok()).ok_or(error)?;
            let data = table.get("data").and_then(toml::Value::as_str);
            Ok::<_, anyhow::Error>(data.map_or(Settings::default().data, PathBuf::from))
        })
    };
    refuse_url(given.map_or_else(stored, Ok)?)
}

pub fn refuse_url(data: PathBuf) -> anyhow::Result<PathBuf> {
    ensure!(
        !data.to_string_lossy().contains("://"),
        "--data takes a folder, and was given a URL. For PostgreSQL, give that to --database"
    );
    Ok(data)
}
