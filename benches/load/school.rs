//! A school behind one address, on the default limits.

use std::net::SocketAddr;
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::{Client, Server, Tab};

const PUPILS: usize = 600;

/// One pupil in this many uses a browser, which holds this many connections for its pages.
const BROWSER_EVERY: usize = 3;
const PAGE_CONNECTIONS: usize = 6;

/// Connects a pupil, and returns the function by which they send a line that must be carried out.
fn arrive(number: usize, game: SocketAddr, web: SocketAddr) -> Box<dyn FnMut(&str) -> Value> {
    if !number.is_multiple_of(BROWSER_EVERY) {
        let mut client = Client::program(game);
        return Box::new(move |line| client.ok(line));
    }
    let mut pages: Vec<_> = (0..PAGE_CONNECTIONS).map(|_| Client::connect(web)).collect();
    for page in &mut pages {
        assert_eq!(page.request("GET /", "", "").status, 200);
    }
    let mut tab = Tab::open(web, pages[0].request("POST /cookie", "", "").cookie());
    Box::new(move |line| {
        let _held = &pages;
        tab.ok(line)
    })
}

/// Has all the pupils arrive at once, take names, join a club, say hello and win its contest. Meanwhile one
/// more replays a level as fast as the server lets them.
pub fn measure() {
    let server = Server::on_sqlite(&[("config/server.toml", "web = '127.0.0.1:0'")]);
    let (game, web, (mut teacher, _)) =
        (server.address, server.port("web"), server.named("Teacher"));
    let join =
        format!("club join {}", teacher.ok("club new School")["club"]["code"].as_str().unwrap());
    teacher.ok("club contest quiz --layouts first-lesson --minutes 40");
    let (mut pest, _) = server.named("Pest");
    let (stage, began) = (Barrier::new(PUPILS), Instant::now());
    let pupil = |number| {
        let mut ok = arrive(number, game, web);
        let stages: [&[&str]; 3] = [
            &[&format!("name Pupil{number}"), &join],
            &["say hello"],
            &["play contest", "9u", "8dr", "0r"],
        ];
        let mut last = Value::Null;
        let times = stages.map(|lines| {
            lines.iter().for_each(|line| last = ok(line));
            stage.wait();
            began.elapsed()
        });
        (times, last["result"]["contest"]["counted"] == true && last["result"]["recorded"] == true)
    };
    let (results, replays) = thread::scope(|scope| {
        let pupils: Vec<_> = (0..PUPILS).map(|number| scope.spawn(move || pupil(number))).collect();
        let mut replays = 0;
        while !pupils.iter().any(|pupil| pupil.is_finished()) {
            pest.ok("play first-lesson");
            replays += usize::from(pest.ok("9u 8dr 0r")["result"]["ranked"] == true);
        }
        (pupils.into_iter().map(|pupil| pupil.join().unwrap()).collect::<Vec<_>>(), replays)
    });
    let ([named, greeted, won], _): ([Duration; 3], _) = results[0];
    let (ranked, asked) =
        (results.iter().filter(|(_, is_ranked)| *is_ranked).count(), Instant::now());
    teacher.ok("club");
    let roster = asked.elapsed();
    println!(
        "school: {PUPILS} pupils have names and are in the club after {named:.1?}, have all said hello after \
         {greeted:.1?} and have won after {won:.1?}; {ranked} wins are ranked and {} are in the table, beside \
         {replays} replays; the roster takes {roster:.1?}",
        teacher.ok("top contest")["players"]
    );
}
