//! Sizes and times as they are written in flags.

use std::time::Duration;

/// Parses a positive number, and multiplies it by the factor that its suffix has in `units`.
fn scaled(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units
        .iter()
        .find(|(names, _)| names.iter().any(|name| name.eq_ignore_ascii_case(suffix)))?;
    Some(number.trim().parse::<f64>().ok()? * factor).filter(|&value| value > 0.0)
}

pub fn bytes(text: &str) -> Result<usize, &'static str> {
    const KIB: f64 = 1024.0;
    let units: [(&[&str], f64); 4] = [
        (&["b"], 1.0),
        (&["k", "kb", "kib"], KIB),
        (&["", "m", "mb", "mib"], KIB * KIB),
        (&["g", "gb", "gib"], KIB * KIB * KIB),
    ];
    scaled(text, &units).map(|bytes| bytes as usize).ok_or("give a size such as 512M or 12G")
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let units: [(&[&str], f64); 5] = [
        (&["ms"], 0.001),
        (&["", "s"], 1.0),
        (&["m", "min"], 60.0),
        (&["h"], 3600.0),
        (&["d"], 86_400.0),
    ];
    scaled(text, &units)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a time such as 30s, 5m, 2h or 7d")
}

/// Parses a duration that must have a unit, for flags where a bare number could mean minutes or seconds.
pub fn duration_with_unit(text: &str) -> Result<Duration, &'static str> {
    match text.ends_with(char::is_alphabetic) {
        true => duration(text),
        false => Err("give a unit too, as in 30m, 2h or 7d"),
    }
}
