//! Reads `server.toml`, and shows where it is wrong.

use std::path::Path;

use anyhow::{Context, anyhow, bail};

use super::diagnostic;
use crate::formats::source;
use crate::server::Settings;
use crate::text::Plain;

pub fn load(config: &Path) -> anyhow::Result<Settings> {
    let path = config.join("server.toml");
    if config.is_file() {
        bail!(
            "--config takes the folder that holds server.toml, but {} is a file",
            config.display()
        );
    }
    if !path.exists() {
        return Ok(Settings::default());
    }
    let text = source::load(&path).with_context(|| path.display().to_string())?;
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
