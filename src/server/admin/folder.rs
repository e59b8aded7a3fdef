//! What the admin is told of the config folder, by `reload` and by `status`.

use serde::Serialize;

use crate::catalog::{Change, ChangeKind, Findings, Report};
use crate::model::LevelId;
use crate::render::AdminReply;
use crate::server::reload::{Reload, Reloaded};

/// More files than this are counted and not listed, so that the summary stays in sight.
const MAX_CHANGES: usize = 15;
/// The ids that are listed for one file.
const MAX_IDS: usize = 3;
/// The faults of one file that `reload` prints. Its JSON has more.
const MAX_FAULTS: usize = 3;

/// All that is wrong in the config folder, `server.toml` included.
pub(super) struct Faults(Findings);

#[derive(Serialize)]
pub(super) struct FaultFields<'a> {
    refused: Vec<String>,
    passed_over: &'a [String],
    warnings: &'a [String],
}

#[derive(Serialize)]
struct ReloadFields<'a> {
    #[serde(flatten)]
    faults: FaultFields<'a>,
    layouts: usize,
    added: Vec<String>,
    changed: Vec<String>,
    removed: Vec<String>,
}

impl Faults {
    pub fn new(findings: &Findings, reload: &Reload) -> Self {
        let mut findings = findings.clone();
        findings.refused.extend(reload.settings_refusal().map(|refusal| vec![refusal]));
        Self(findings)
    }

    /// Returns the findings from the least serious to the most, with up to `most` faults of each file.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let Findings { refused, passed_over, warnings } = &self.0;
        let mut lines: Vec<_> = warnings.iter().map(|line| format!("warning: {line}")).collect();
        lines.extend(passed_over.iter().map(|line| format!("passed over: {line}")));
        for faults in refused {
            lines.extend(faults.iter().take(most).map(|fault| format!("refused: {fault}")));
            if faults.len() > most {
                lines.push("  That file has more faults, which `klotski check` lists.".to_owned());
            }
        }
        lines
    }

    pub fn fields(&self) -> FaultFields<'_> {
        let Findings { refused, passed_over, warnings } = &self.0;
        FaultFields { refused: refused.concat(), passed_over, warnings }
    }
}

/// Returns the reply to `reload`: the changes, then a summary, and last the faults, where they are seen.
pub(super) fn reloaded(Reloaded { layouts, settings }: &Reloaded, reload: &Reload) -> AdminReply {
    let Report { snapshot, built_in, changes, other_files } = layouts;
    let faults = Faults::new(&snapshot.findings, reload);
    let ids = |kind| {
        let of_kind = changes.iter().filter(move |change| change.kind == kind);
        of_kind.flat_map(|change| &change.ids).map(ToString::to_string).collect::<Vec<_>>()
    };

    let mut lines: Vec<_> =
        changes.iter().take(MAX_CHANGES).map(|change| describe(change, layouts)).collect();
    if let more @ 1.. = changes.len().saturating_sub(MAX_CHANGES) {
        lines.push(format!("... and changes in {more} more files"));
    }
    let others = other_files.iter().take(MAX_CHANGES);
    lines.extend(others.map(|(kind, file)| format!("{}: {file}", kind.word())));
    lines.extend(settings.iter().cloned());
    let counts = ChangeKind::ALL.map(|kind| format!("{} {}", ids(kind).len(), kind.word()));
    let offered = snapshot.levels.len();
    lines.push(format!("Layouts since the last reload or the start: {}.", counts.join(", ")));
    lines.push(format!(
        "On offer: {offered} ({built_in} built in, {} from the config folder). Files refused: {}.",
        offered - built_in,
        faults.0.refused.len()
    ));
    lines.extend(faults.lines(MAX_FAULTS));

    let outcome = AdminReply {
        is_success: faults.0.refused.is_empty(),
        ..AdminReply::done(lines.join("\n"))
    };
    let [added, changed, removed] = ChangeKind::ALL.map(ids);
    outcome.with_fields(ReloadFields {
        faults: faults.fields(),
        layouts: offered,
        added,
        changed,
        removed,
    })
}

fn describe(Change { kind, file, ids }: &Change, report: &Report) -> String {
    let named = |id: &LevelId| {
        let replacement = report.snapshot.replacements.iter().find(|one| one.built_in.id == *id);
        match replacement {
            Some(replacement) => {
                format!("{id} (replaced by {}, which has its position)", replacement.own.id)
            }
            None => id.to_string(),
        }
    };
    let mut listed = ids.iter().take(MAX_IDS).map(named).collect::<Vec<_>>().join(", ");
    if let more @ 1.. = ids.len().saturating_sub(MAX_IDS) {
        listed += &format!(" and {more} more");
    }
    match file {
        Some(file) => format!("{}: {listed} ({file})", kind.word()),
        None => format!("{}: built-in {listed}", kind.word()),
    }
}
