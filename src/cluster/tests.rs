//! What two servers on one database agree on.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::signal::Signal;
use crate::harness::*;
use crate::model::{Range, Sanction, SanctionKind, Target};
use crate::store::Change;

fn pair() -> [Harness; 2] {
    let first = Harness::on_sqlite("");
    let second = first.beside();
    [second, first]
}

#[test]
fn they_agree_on_names_bests_penalties_and_the_daily() {
    let [east, west] = &pair();
    let (mut here, mut there) = (east.program(), west.program());

    for name in (0..10).map(|number| format!("name Ada{}", "bcdefghijk".split_at(number).0)) {
        here.send(format!("{name}\n"));
        there.send(format!("{}\n", name.to_uppercase()));
        let mut codes =
            [here.reply(), there.reply()].map(|reply| reply["error"]["code"].to_string());
        codes.sort();
        assert_eq!(codes, [r#""name_taken""#, "null"]);
    }

    here.send("daily\n");
    there.send("daily\n");
    assert_eq!(here.reply()["game"], there.reply()["game"]);
    assert_eq!(
        [here.finish()["result"]["rank"].clone(), there.finish()["result"]["rank"].clone()],
        [1, 1]
    );
    eventually(|| here.ok("top daily")["players"] == 2);

    // Bo is on both at once, and the better game stands wherever it was played first.
    let (mut bo, login) = east.named("Bo");
    there.ok(&login);
    assert_eq!(bo.win("classic")["personal_best"], true);
    there.ok("play classic");
    there.ok("8r 9l 8l 9r");
    assert_eq!(there.finish()["result"]["personal_best"], false);
    for client in [&mut bo, &mut there] {
        let top = client.ok("top classic");
        assert_eq!((column(&top, "name"), column(&top, "moves")), (json!(["Bo"]), json!([81])));
    }

    for client in [&mut bo, &mut there] {
        client.ok("play pennant");
    }
    let costs = [0, 1, 0, 1].map(|turn| {
        let client = &mut *[&mut bo, &mut there][turn];
        let hint = client.ok("hint");
        client.ok(hint["solution"].as_str().unwrap());
        hint["cost"]["hints_left"].clone()
    });
    assert_eq!(costs, [json!(2), json!(1), json!(0), json!(null)]);
    assert_eq!(bo.win("pennant")["unranked"], "assisted");
    assert_eq!(here.ok("top pennant")["players"], 0);
}

#[test]
fn a_daily_dealt_on_one_is_guarded_on_the_other() {
    let [east, west] = &pair();
    let mut there = west.program();
    there.ok("hint");
    let code = east.program().ok("daily")["code"].as_str().unwrap().to_owned();
    there.ok(&format!("play {code}"));
    assert_eq!(there.refused("hint"), "hints_off");
}

#[test]
fn a_new_key_a_deletion_and_a_mute_hold_on_both() {
    let [east, west] = &pair();
    let (mut ada, old) = east.named("Ada");
    ada.win("first-lesson");
    let mut stale = west.program();
    stale.ok(&old);
    ada.ok(&old);
    ada.ok("key");
    assert_eq!(stale.refused(&old), "bad_login");
    stale.ok("forget me");
    stale.send("yes\n");
    assert_has(&stale.rest(), "taken_over");
    let mut stale = west.program();
    assert_eq!(stale.ok("top all")["players"], 1);
    ada.ok("forget me");
    ada.ok("yes");
    eventually(|| stale.ok("top all")["players"] == 0);

    let Range(range) = "127.0.0.1".to_owned().try_into().unwrap();
    let mute = Sanction {
        kind: SanctionKind::Mute,
        target: Target::Range(range),
        label: String::new(),
        ends: None,
    };
    east.block_on(
        east.services().store.impose(mute, east.services().clock.now().wall).unwrap().outcome(),
    )
    .unwrap();
    eventually(|| stale.ask("say hello")["error"]["code"] == "muted");
}

#[test]
fn a_server_that_has_missed_part_of_the_feed_reloads() {
    let [east, west] = &pair();
    east.named("Ada").0.win("first-lesson");
    west.database().run(
        "BEGIN; UPDATE players SET name = 'Eve'; UPDATE feed_head SET position = position + 5; COMMIT",
    );
    let mut programs = [east.program(), west.program()];
    for program in &mut programs {
        eventually(|| column(&program.ok("top all"), "name") == json!(["Eve"]));
    }
    for (program, players) in programs.iter_mut().zip([2, 3]) {
        assert_eq!(program.win("first-lesson")["recorded"], true);
        assert_eq!(program.ok("top all")["players"], players);
    }
}

#[test]
fn an_idle_session_does_not_overwrite_the_game_played_on_the_other() {
    let [east, west] = &pair();
    let (mut first, login) = east.named("Ada");
    first.ok("6d");
    let (mut idle, mut busy) = (east.program(), west.program());
    idle.ok(&login);
    busy.ok(&login);
    busy.ok("9l 5d");
    for mut client in [busy, idle] {
        client.ok("quit");
        client.rest();
    }
    assert_eq!(east.program().ok(&login)["game"]["moves"], 3);
}

/// Reads each line as a `T`, and checks that writing it again gives the same JSON.
fn assert_round_trips<T: Serialize + DeserializeOwned>(lines: &str) {
    for line in lines.lines() {
        let read: T = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
        assert_eq!(json!(read), serde_json::from_str::<Value>(line).unwrap());
    }
}

/// Signals and the feed come from any server that may run beside this one.
#[test]
fn signals_and_the_feed_keep_the_form_that_other_releases_use() {
    assert_round_trips::<Signal>(include_str!("../../tests/fixtures/signals-14.jsonl"));
    assert_round_trips::<Change>(include_str!("../../tests/fixtures/feed-14.jsonl"));
}
