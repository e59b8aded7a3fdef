//! What the admin is told of the running server.

use serde_json::json;

use super::AdminReply;
use super::folder::Faults;
use super::orders::Controls;
use crate::lobby::{PlayerList, PlayerSummary};
use crate::log;
use crate::model::{Sanction, ServerId};
use crate::session::Services;
use crate::store::cluster::{About, HEARTBEAT, Heartbeat};

pub fn who(services: &Services) -> AdminReply {
    let PlayerList { rows, players, .. } = services.lobby.list(1, usize::MAX);
    let line = |PlayerSummary { account, address, level, moves, .. }: &PlayerSummary| {
        format!("{}\t{address}\t{}\t{moves} moves\n", account.name, level.id)
    };
    let object = |PlayerSummary { account, address, level, moves, .. }: &PlayerSummary| {
        let (name, layout) = (account.name.as_str(), level.id.as_str());
        json!({ "name": name, "address": address, "layout": layout, "moves": moves })
    };
    let text = rows.iter().map(line).chain([format!("{players} connected")]).collect();
    AdminReply::done(text).with("rows", rows.iter().map(object).collect::<Vec<_>>())
}

pub(super) async fn summary(
    Controls { services, reload, started }: &Controls,
) -> anyhow::Result<AdminReply> {
    let Services { clock, lobby, catalog, leaderboard, store, .. } = &**services;
    let (census, trouble) = (leaderboard.census().await?, store.trouble());
    let (version, uptime) = (env!("CARGO_PKG_VERSION"), (clock.now().steady - *started).as_secs());
    let counts = [
        ("connected", lobby.connected_anywhere()),
        ("races", lobby.races().len()),
        ("contests", services.contests.live(clock.now().wall).len()),
        ("layouts", catalog.snapshot().levels.len()),
        ("players", census.players),
        ("results", census.results),
    ];
    let (waiting, dropped, sanctions) =
        (store.waiting_writes(), log::dropped_lines(), store.sanctions(clock.now().wall));
    let storage = if trouble.is_some() { "FAILING" } else { "ok" };

    let mut lines = vec![format!("version: {version}"), format!("uptime: {uptime} s")];
    lines.extend(counts.map(|(what, count)| format!("{what}: {count}")));
    lines.push(format!("storage: {storage}, {waiting} writes waiting"));
    lines.extend(trouble.as_ref().map(|cause| format!("cause: {cause}")));
    let mut servers = lobby.servers();
    servers.sort_by(|a, b| a.about.name.cmp(&b.about.name));
    lines.extend(servers.iter().map(|beat| server_line(beat, store.server)));
    let layouts_differ =
        servers.windows(2).any(|pair| pair[0].about.digest != pair[1].about.digest);
    if layouts_differ {
        lines.push(
            "WARNING: the servers' layouts differ; give each the same config folder".to_owned(),
        );
    }
    lines.extend((dropped > 0).then(|| format!("log: {dropped} lines dropped")));
    for sanction in &sanctions {
        lines.push(format!("{}: {}{}", sanction.kind.word(), sanction.label, sanction.until()));
    }
    let faults = Faults::new(&catalog.snapshot().findings, reload);
    lines.extend(faults.lines(1));

    let sanction = |Sanction { kind, label, ends, .. }: &Sanction| {
        let ends = ends.map(|ends| ends.to_string());
        json!({ "penalty": kind.word(), "target": label, "ends_utc": ends })
    };
    let server = |Heartbeat { age, about, .. }: &Heartbeat| {
        let mut object = json!(about);
        object["silent_seconds"] = age.as_secs().into();
        object
    };
    let outcome = faults
        .add_fields(AdminReply::done(lines.join("\n")))
        .with("version", version)
        .with("uptime_seconds", uptime)
        .with("storage_trouble", trouble)
        .with("writes_waiting", waiting)
        .with("servers", servers.iter().map(server).collect::<Vec<_>>())
        .with("layouts_differ", layouts_differ)
        .with("log_lines_dropped", dropped)
        .with("sanctions", sanctions.iter().map(sanction).collect::<Vec<_>>());
    Ok(counts.into_iter().fold(outcome, |outcome, (what, count)| outcome.with(what, count)))
}

fn server_line(Heartbeat { server, age, about }: &Heartbeat, own: ServerId) -> String {
    let About { name, version, connected, layouts, digest, .. } = about;
    let remark = if *server == own {
        " (this one)".to_owned()
    } else if *age > HEARTBEAT + HEARTBEAT / 2 {
        format!(" (SILENT for {} s)", age.as_secs())
    } else {
        String::new()
    };
    format!(
        "server: {name}{remark}, version {version}, {connected} connected, {layouts} layouts ({digest})"
    )
}
