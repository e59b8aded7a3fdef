use crate::harness::*;

fn limited(limits: &str) -> Server {
    Server::with(&[("config/server.toml", &format!("[limits]\n{limits}"))])
}

fn is_let_in(server: &Server) -> bool {
    Client::connect(server.address).line().starts_with("Welcome")
}

#[test]
fn connections_past_a_limit_are_told_why_and_places_come_free() {
    for (limits, why) in [
        ("connections = 2\ntrusted = ['127.0.0.1']", "the server is full"),
        ("connections_per_ip = 2", "as many connections as this server allows one address"),
    ] {
        let server = limited(limits);
        let players = [server.player(), server.player()];
        assert_has(&Client::connect(server.address).rest(), why);
        let setting = format!("limits.{} ", limits.split(' ').next().unwrap());
        assert_has(&server.admin("status"), &format!("{setting}raises it"));
        eventually(|| server.log().contains(&setting));
        drop(players);
        eventually(|| is_let_in(&server));
    }
    let server = limited("connections_per_ip = 1\ntrusted = ['127.0.0.0/8']");
    let _first = server.player();
    assert!(is_let_in(&server));
}

#[test]
fn a_paste_over_the_rate_is_slowed_but_whole() {
    let server = limited("lines_per_second = 30\nsteps_per_second = 50");
    let mut program = server.program();
    let (moves, began) =
        (solution("classic", "moves").replace(' ', "\n"), std::time::Instant::now());
    program.send(moves + "\n");
    assert_eq!((0..81).map(|_| program.reply()).last().unwrap()["result"]["recorded"], true);
    // A lower bound, which a slow machine cannot break: 21 lines are past the burst.
    assert!(began.elapsed().as_millis() >= 600);
}

#[test]
fn an_idle_or_trickling_player_is_let_go() {
    let server = limited("idle_minutes = 0.02");
    let mut player = server.player();
    player.send("6");
    assert_has(&player.rest(), "idle");
}

#[test]
fn an_address_has_only_so_many_new_players_and_wins() {
    let server = limited("new_players_per_hour = 1\nwins_per_hour = 2");
    let (mut ada, _) = server.named("Ada");
    let mut other = server.program();
    assert_eq!(other.refused("name Bo"), "too_fast");
    assert_eq!(other.win("first-lesson")["ranked"], false);
    let levels = ["first-lesson", "first-lesson", "seven-paces", "classic"];
    assert_eq!(levels.map(|level| ada.win(level)["ranked"] == true), [true, true, true, false]);
}

#[cfg(target_os = "linux")]
#[test]
fn accepting_recovers_from_running_out_of_descriptors() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let server = Server::start();
    let pid = Pid::from_raw(server.process.id() as i32);
    let before =
        prlimit(pid, Resource::Nofile, Rlimit { current: Some(3), maximum: Some(256) }).unwrap();
    assert_eq!(before.current, before.maximum, "the limit is raised at start");
    let mut waiting = Client::connect(server.address);
    eventually(|| server.log().contains("cannot accept"));
    prlimit(pid, Resource::Nofile, Rlimit { current: Some(256), maximum: Some(256) }).unwrap();
    assert_has(&waiting.line(), "Welcome");
}

#[test]
fn metrics_health_and_json_logs() {
    let server =
        Server::with(&[("config/server.toml", "metrics = '127.0.0.1:0'\nlog_format = 'json'")]);
    let ask = |request: &str| {
        let mut scraper = Client::connect(server.port("metrics"));
        scraper.send(format!("{request} HTTP/1.1\r\nHost: x\r\n\r\n"));
        scraper.rest()
    };
    for line in server.log().lines() {
        assert!(
            serde_json::from_str::<serde_json::Value>(line).unwrap()["fields"]["message"]
                .is_string()
        );
    }
    let (mut ada, _) = server.named("Ada");
    ada.win("first-lesson");
    for (request, wanted) in [
        ("GET /metrics", "klotski_wins_total 1"),
        ("GET /metrics?all", "klotski_connected 1"),
        ("GET /metrics", "klotski_dropped_log_lines_total 0"),
        ("GET /health", "200 OK"),
        ("GET /healthz", "200 OK"),
        ("HEAD /health", "200 OK"),
        ("GET /", "404"),
    ] {
        assert_has(&ask(request), wanted);
    }
    assert!(ask("HEAD /metrics").ends_with("\r\n\r\n"));
    eventually(|| server.log().contains(r#""span":{"peer":"127.0.0.1:"#));
}

#[test]
fn races_that_are_opened_at_once_stay_within_their_limit() {
    let server = limited("trusted = ['127.0.0.1']");
    server.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 495) \
         INSERT INTO races (id, race) SELECT i, '{}' FROM n",
    );
    let mut players: Vec<_> = (0..20).map(|_| server.program()).collect();
    players.iter_mut().for_each(|player| player.send("race\n"));
    let opened = players.iter_mut().map(Client::reply).filter(|reply| reply["ok"] == true);
    assert_eq!(opened.count(), 5);
}
