//! Several servers on one PostgreSQL database. `.ci/run` starts one, and runs these with `--ignored`.

mod chaos;
mod copying;
mod failures;
mod hosted;
mod locks;
mod network;
mod one_game;

use std::sync::Arc;

use serde_json::Value;

use crate::harness::*;

const SETTINGS: &str = "[race]\ncountdown_seconds = 0\n[limits]\ntrusted = ['127.0.0.1']";

fn postgres() -> Arc<Postgres> {
    Postgres::create().expect("KLOTSKI_TEST_POSTGRES must name a server")
}

/// They start at once, on an empty database.
fn servers<const N: usize>(settings: &str) -> [Server; N] {
    let postgres = postgres();
    let start = || Server::sharing(&postgres, &postgres.url(), &[("config/server.toml", settings)]);
    std::thread::scope(|scope| {
        [(); N].map(|()| scope.spawn(start)).map(|start| start.join().unwrap())
    })
}

fn is_listed(client: &mut Client, name: &str) -> bool {
    column(&client.ok("who"), "name").as_array().unwrap().contains(&name.into())
}

/// Starts a race between the two, and gives the moves that win it.
fn race(host: &mut Client, rival: &mut Client) -> Vec<String> {
    host.ok("race 10");
    rival.ok("join");
    host.ok("go");
    rival.event("race_start");
    host.event("race_start");
    host.way()
}

fn rows(client: &mut Client, table: &str) -> Value {
    client.ok(table)["rows"].clone()
}
