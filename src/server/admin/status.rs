//! What the admin is told of the running server.

use std::net::IpAddr;
use std::time::Duration;

use serde::Serialize;
use tokio::time::timeout;

use super::Controls;
use super::folder::{FaultFields, Faults};
use crate::calendar::Day;
use crate::cluster::DEAFNESS;
use crate::log;
use crate::model::{LevelId, Name, Sanction, ServerId};
use crate::presence::{PlayerList, PlayerSummary};
use crate::render::AdminReply;
use crate::session::{Reached, Services};
use crate::store::{About, BEHIND, HEARTBEAT, Heartbeat, Turnout};

#[derive(Serialize)]
struct PlayerRow {
    name: Name,
    address: IpAddr,
    layout: LevelId,
    moves: u32,
}

#[derive(Serialize)]
struct StatusFields<'a> {
    #[serde(flatten)]
    faults: FaultFields<'a>,
    version: &'static str,
    uptime_seconds: u64,
    storage_trouble: Option<String>,
    storage_delay: Option<String>,
    writes_waiting: usize,
    servers: Vec<ServerRow>,
    layouts_differ: bool,
    log_lines_dropped: usize,
    sanctions: Vec<SanctionRow>,
    limits_reached: Vec<Reached>,
    connected: usize,
    races: usize,
    contests: usize,
    layouts: usize,
    players: usize,
    results: usize,
    /// The last two weeks, ending today. It is `null` if the database cannot be read.
    days: Option<Vec<DayRow>>,
}

#[derive(Serialize)]
struct DayRow {
    date: String,
    players: u32,
    wins: u32,
}

/// How many days' turnout is shown.
const DAYS: i64 = 14;

/// `status` must answer while the database does not.
const TURNOUT_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Serialize)]
struct ServerRow {
    #[serde(flatten)]
    about: About,
    silent_seconds: u64,
}

#[derive(Serialize)]
struct SanctionRow {
    penalty: &'static str,
    target: String,
    ends_utc: Option<String>,
}

pub fn who(services: &Services) -> AdminReply {
    let PlayerList { rows, players, .. } = services.presence.list(1, usize::MAX, |_| true);
    let line = |PlayerSummary { account, address, level, moves, .. }: &PlayerSummary| {
        format!("{}\t{address}\t{}\t{moves} moves\n", account.name, level.id)
    };
    let row = |PlayerSummary { account, address, level, moves, .. }| PlayerRow {
        name: account.name,
        address,
        layout: level.id,
        moves,
    };
    let text = rows.iter().map(line).chain([format!("{players} connected")]).collect();
    AdminReply::done(text).with_rows(rows.into_iter().map(row).collect())
}

pub(super) async fn summary(
    Controls { services, reload, started, .. }: &Controls,
) -> anyhow::Result<AdminReply> {
    let Services { clock, presence, cluster, modes, catalog, leaderboard, store, .. } = &**services;
    let (census, trouble) = (leaderboard.census().await?, store.trouble());
    let (version, uptime) = (env!("CARGO_PKG_VERSION"), (clock.now().steady - *started).as_secs());
    let counts = [
        ("connected", presence.connected_anywhere()),
        ("races", modes.races.races().len()),
        (
            "contests",
            modes
                .contests
                .everyones()
                .iter()
                .filter(|contest| clock.now().wall < contest.ends)
                .count(),
        ),
        ("layouts", catalog.snapshot().levels.len()),
        ("players", census.players),
        ("results", census.results),
    ];
    let (waiting, dropped, sanctions) =
        (store.waiting_writes(), log::dropped_lines(), store.sanctions(clock.now().wall));
    let delay = store.delay().filter(|_| trouble.is_none());
    let storage = match (&trouble, &delay) {
        (Some(_), _) => "FAILING",
        (None, Some(_)) => "LATE",
        (None, None) => "ok",
    };

    let mut lines = vec![format!("version: {version}"), format!("uptime: {uptime} s")];
    lines.extend(counts.map(|(what, count)| format!("{what}: {count}")));
    lines.push(format!("storage: {storage}, {waiting} writes waiting"));
    lines.extend(trouble.iter().chain(&delay).map(|cause| format!("cause: {cause}")));
    let mut servers = cluster.servers();
    servers.sort_by(|a, b| a.about.name.cmp(&b.about.name));
    lines.extend(servers.iter().map(|beat| server_line(beat, store.server)));
    let deaf = servers.iter().filter(|beat| beat.about.is_deaf);
    lines.extend(deaf.map(|beat| format!("WARNING: {} {DEAFNESS}", beat.about.name)));
    let layouts_differ =
        servers.windows(2).any(|pair| pair[0].about.digest != pair[1].about.digest);
    if layouts_differ {
        lines.push(
            "WARNING: the servers' layouts differ; give each the same config folder".to_owned(),
        );
    }
    if servers.windows(2).any(|pair| pair[0].about.zone != pair[1].about.zone) {
        lines.push(
            "WARNING: the servers' days turn at different times; give each the same time_zone"
                .to_owned(),
        );
    }
    lines.extend((dropped > 0).then(|| format!("log: {dropped} lines dropped")));
    let limits_reached = services.pressure.reached(clock.now().steady);
    lines.extend(limits_reached.iter().map(limit_line));
    for sanction in &sanctions {
        lines.push(format!(
            "{}: {}{}",
            sanction.kind.word(),
            sanction.label,
            sanction.until(services.zone)
        ));
    }
    let days = turnout(services).await;
    lines.extend(days.as_deref().map(turnout_lines).into_iter().flatten());
    let faults = Faults::new(&catalog.snapshot().findings, reload);
    lines.extend(faults.lines(1));

    let sanction = |Sanction { kind, label, ends, .. }| SanctionRow {
        penalty: kind.word(),
        target: label,
        ends_utc: ends.map(|ends| ends.to_string()),
    };
    let server = |Heartbeat { age, about, .. }| ServerRow { about, silent_seconds: age.as_secs() };
    let [connected, races, contests, layouts, players, results] = counts.map(|(_, count)| count);
    Ok(AdminReply::done(lines.join("\n")).with_fields(StatusFields {
        faults: faults.fields(),
        version,
        uptime_seconds: uptime,
        storage_trouble: trouble,
        storage_delay: delay,
        writes_waiting: waiting,
        servers: servers.into_iter().map(server).collect(),
        layouts_differ,
        log_lines_dropped: dropped,
        limits_reached,
        sanctions: sanctions.into_iter().map(sanction).collect(),
        connected,
        races,
        contests,
        layouts,
        players,
        results,
        days,
    }))
}

async fn turnout(services: &Services) -> Option<Vec<DayRow>> {
    let Day(today) = services.clock.now().day();
    let first = today + 1 - DAYS;
    let known = timeout(TURNOUT_PATIENCE, services.store.turnout(Day(first))).await.ok()?.ok()?;
    let row = |day| {
        let Turnout { players, wins } = known.get(&day).copied().unwrap_or_default();
        DayRow { date: day.to_string(), players, wins }
    };
    Some((first..=today).map(Day).map(row).collect())
}

fn turnout_lines(days: &[DayRow]) -> Vec<String> {
    let line =
        |DayRow { date, players, wins }: &DayRow| format!("  {date}  {players:>7}  {wins:>7}");
    let heading = format!("{:<12}  {:>7}  {:>7}", "by day:", "players", "wins");
    [heading].into_iter().chain(days.iter().map(line)).collect()
}

fn limit_line(Reached { what, setting, times, address, seconds_ago }: &Reached) -> String {
    format!(
        "LIMIT: {what} ({times} times, last {address} {seconds_ago} s ago); {setting} raises it"
    )
}

fn server_line(Heartbeat { server, age, about }: &Heartbeat, own: ServerId) -> String {
    let About { name, version, connected, layouts, digest, .. } = about;
    let remark = if *server == own {
        " (this one)".to_owned()
    } else if *age > HEARTBEAT + HEARTBEAT / 2 {
        format!(" (SILENT for {} s)", age.as_secs())
    } else if Duration::from_millis(about.backlog_millis) > BEHIND {
        format!(" (its writes are {} s LATE)", about.backlog_millis / 1000)
    } else {
        String::new()
    };
    format!(
        "server: {name}{remark}, version {version}, {connected} connected, {layouts} layouts ({digest})"
    )
}
