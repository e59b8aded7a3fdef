//! Nothing that `help` or the protocol's page lists may be missing from the snapshots.

use std::collections::HashSet;

use super::{SNAPSHOTS, VARIANTS, only_gains};
use crate::harness::*;

/// All the snapshots of one variant.
fn stored(mode: &str, lang: &str) -> String {
    let files = std::fs::read_dir(SNAPSHOTS).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|file| file.to_str().unwrap().ends_with(&format!("-{mode}-{lang}.snap")))
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect()
}

/// The words that `help all` lists.
fn commands(lang: &str) -> Vec<String> {
    let server = Server::with(&[("config/server.toml", &format!("lang = '{lang}'"))]);
    let help = server.player().say("help all");
    let rows = help.split("\r\n\r\n").next().unwrap().lines();
    let words = rows.flat_map(|row| row.split_once("  ").unwrap().1.split_whitespace());
    words.map(str::to_owned).collect()
}

/// The names in the first column of the table whose first heading is `heading`.
fn documented(heading: &str) -> Vec<&'static str> {
    let lines = include_str!("../../../docs/protocol.md").lines();
    let rows = lines.skip_while(|line| !line.starts_with(&format!("| {heading} |"))).skip(2);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

#[test]
fn every_command_error_and_event_is_pinned() {
    let (errors, events) = (documented("Error codes"), documented("`event`"));
    assert!(errors.contains(&"storage") && events.contains(&"returned"), "a table was misread");
    for variant in VARIANTS {
        let (mode, lang) = (if variant.is_json { "json" } else { "text" }, variant.lang);
        let (transcripts, commands) = (stored(mode, lang), commands(lang));
        assert!(commands.len() > 40, "help was misread: {commands:?}");
        let typed: HashSet<_> = transcripts
            .lines()
            .filter_map(|line| line.strip_prefix("> ")?.split(' ').nth(1))
            .collect();
        let mut missing: Vec<_> =
            commands.iter().map(String::as_str).filter(|word| !typed.contains(word)).collect();
        if variant.is_json {
            let objects = only_gains::objects(&transcripts);
            for (names, pointer) in [(&errors, "/error/code"), (&events, "/event")] {
                let seen: HashSet<_> = objects
                    .iter()
                    .filter_map(|(_, object)| object.pointer(pointer)?.as_str())
                    .collect();
                missing.extend(names.iter().filter(|name| !seen.contains(*name)));
            }
        }
        assert!(missing.is_empty(), "no {mode}-{lang} snapshot has {missing:?}");
    }
}
