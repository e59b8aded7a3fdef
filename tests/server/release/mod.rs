//! What the last release said and stored, which later versions are held to.
//!
//! Each scenario in [`topics`] runs in text and JSON, English and Chinese, and its transcripts are
//! kept in `tests/snapshots`. To accept a change, run the tests with `INSTA_UPDATE=always` and read
//! the diff. That cannot accept a JSON field that has gone or changed: see [`only_gains`].
//! [`coverage`] reads the stored files, so it sees a new step only on the run after that.

mod coverage;
mod data_folder;
mod mask;
mod only_gains;
mod player;
mod stage;
mod topics;
pub mod tunnel;
mod words;

use std::path::Path;

use stage::Stage;

const SNAPSHOTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots");

#[derive(Clone, Copy)]
struct Variant {
    is_json: bool,
    lang: &'static str,
}

const VARIANTS: [Variant; 4] = [
    Variant { is_json: false, lang: "en" },
    Variant { is_json: false, lang: "zh" },
    Variant { is_json: true, lang: "en" },
    Variant { is_json: true, lang: "zh" },
];

/// Plays `scenario` in every variant, on servers that have `settings` in their `server.toml`.
fn pin(topic: &str, settings: &str, scenario: fn(&mut Stage)) {
    pin_variants(&VARIANTS, topic, settings, scenario);
}

/// For what a client in JSON mode cannot meet.
fn pin_text(topic: &str, settings: &str, scenario: fn(&mut Stage)) {
    pin_variants(&VARIANTS[..2], topic, settings, scenario);
}

fn pin_variants(variants: &[Variant], topic: &str, settings: &str, scenario: fn(&mut Stage)) {
    let play = |variant| {
        let mut stage = Stage::new(variant, settings);
        scenario(&mut stage);
        stage.transcript
    };
    // Side by side, so that their waits for the server's timers overlap.
    std::thread::scope(|scope| {
        let runs: Vec<_> =
            variants.iter().map(|&variant| (variant, scope.spawn(move || play(variant)))).collect();
        for (variant, run) in runs {
            compare(topic, variant, &run.join().unwrap());
        }
    });
}

fn compare(topic: &str, Variant { is_json, lang }: Variant, transcript: &str) {
    let name = format!("{topic}-{}-{lang}", if is_json { "json" } else { "text" });
    let file = Path::new(SNAPSHOTS).join(format!("{name}.snap"));
    if is_json && file.exists() {
        let losses = only_gains::losses(&std::fs::read_to_string(file).unwrap(), transcript);
        assert!(
            losses.is_empty(),
            "{name}: programs rely on this JSON, so it may only gain fields. \
             Mend the server, not the snapshot.\n{}",
            losses.join("\n")
        );
    }
    insta::with_settings!({
        snapshot_path => SNAPSHOTS,
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, transcript);
    });
}
