//! A database that is far away, or cut off.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::json;

use super::*;

/// The first reaches the database by the cable.
fn one_by_cable() -> ([Server; 2], Arc<Cable>) {
    let [west] = servers(SETTINGS);
    let (postgres, url) = west.postgres.clone().unwrap();
    let (cable, url) = Cable::to(&url, Duration::ZERO);
    ([Server::sharing(&postgres, &url, &[("config/server.toml", SETTINGS)]), west], cable)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_distant_server_stops_only_when_every_game_is_stored_and_a_guest_can_return_at_once() {
    let ([mut east, west], cable) = one_by_cable();
    let mut guests: Vec<_> = (0..300).map(|_| east.program()).collect();
    for guest in &mut guests {
        guest.ok("6d");
    }
    // Five statements for each make fifteen seconds, which is longer than the grace.
    cable.set_round_trip(Duration::from_millis(10));
    east.signal("TERM");
    std::thread::scope(|scope| {
        for (index, mut guest) in guests.into_iter().enumerate() {
            let west = &west;
            scope.spawn(move || {
                let login = guest.event("shutdown")["login"].as_str().unwrap().to_owned();
                if index % 10 == 0 {
                    assert_eq!(west.program().ok(&login)["game"]["moves"], 1);
                }
            });
        }
    });
    assert_eq!(east.process.wait().unwrap().code(), Some(0), "{}", east.log());
    assert_eq!(west.database().number("SELECT COUNT(*) FROM games"), 300);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn reads_come_back_when_their_connections_never_do() {
    let ([east, _west], cable) = one_by_cable();
    let mut readers = ["Ada", "Bo", "Cy"].map(|name| east.named(name).0);
    cable.set_round_trip(Duration::from_millis(10));
    std::thread::scope(|scope| {
        for reader in &mut readers {
            reader.ok("saves");
            scope.spawn(|| (0..20).all(|_| reader.ask("saves")["ok"] == true));
        }
        cable.generation.fetch_add(1, SeqCst);
    });
    eventually(|| readers[0].ask("saves")["ok"] == true);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_contests_winner_waits_for_a_win_that_is_queued_at_another_server() {
    let ([east, west], cable) = one_by_cable();
    let (mut ada, _) = east.named("Ada");
    eventually(|| west.admin("status").matches("server: ").count() == 2);
    west.admin("contest open quiz --layouts first-lesson --minutes 5");
    ada.event("contest_open");
    ada.ok("play first-lesson");
    let way = ada.way().join(" ");
    let outage = cable.cut.write().unwrap();
    ada.send(format!("{way}\n"));
    eventually(|| !east.admin("status").contains(" 0 writes waiting"));
    std::thread::scope(|scope| {
        let closing = scope.spawn(|| west.admin("contest close quiz"));
        eventually(|| west.program().ok("contest quiz")["state"] == "over");
        std::thread::sleep(Duration::from_millis(1500));
        drop(outage);
        assert_has(&closing.join().unwrap(), "Ada (a program) wins");
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_who_finish_together_are_told_the_places_that_stand() {
    let ([east, west], cable) = one_by_cable();
    let ((mut ada, _), (mut bo, _)) = (east.named("Ada"), west.named("Bo"));
    let way = race(&mut ada, &mut bo).join(" ");
    cable.set_round_trip(Duration::from_millis(100));
    ada.send(format!("{way}\n"));
    std::thread::sleep(Duration::from_millis(20));
    let told = [bo.ok(&way), ada.reply()].map(|reply| reply["result"]["place"].clone());
    let is_bo_first = bo.event("race_over")["rows"][0]["name"] == "Bo";
    assert_eq!(json!(told), if is_bo_first { json!([1, 2]) } else { json!([2, 1]) });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_racer_who_is_cut_off_is_placed_provisionally_and_not_rated_without_their_finish() {
    let ([east, west], cable) = one_by_cable();
    let [(mut ada, _), (mut bo, _), (mut cy, _)] =
        [east.named("Ada"), west.named("Bo"), west.named("Cy")];
    let mut watcher = west.program();
    ada.ok("race 10");
    bo.ok("join");
    cy.ok("join");
    ada.ok("go");
    for racer in [&mut ada, &mut bo, &mut cy] {
        racer.event("race_start");
    }
    eventually(|| watcher.ask("watch Ada")["ok"] == true);

    let outage = cable.cut.write().unwrap();
    let finish = &ada.finish()["result"];
    assert_eq!((&finish["place"], &finish["provisional"]), (&json!(1), &json!(true)));
    eventually(|| west.admin("status").contains("SILENT"));
    assert_eq!(watcher.event("watch_ended")["reason"], "unreachable");
    eventually(|| {
        west.database().number("SELECT COUNT(*) FROM races WHERE race LIKE '%\"is_cut_off\":true%'")
            == 1
    });
    assert_eq!(bo.finish()["result"]["provisional"], false);
    cy.finish();
    let over = bo.event("race_over");
    assert_eq!(
        (column(&over, "name"), &over["recorded"]),
        (json!(["Bo", "Cy", "Ada"]), &json!(true))
    );
    drop(outage);
    eventually(|| column(&ada.ok("top race"), "name") == json!(["Bo", "Cy"]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_the_database_is_cut_off_moves_go_on_and_wins_land_once_after() {
    let ([east, west], cable) = one_by_cable();
    let ((mut ada, _), (mut bo, _)) = (east.named("Ada"), west.named("Bo"));
    eventually(|| is_listed(&mut bo, "Ada"));

    let outage = cable.cut.write().unwrap();
    assert_eq!(ada.win("first-lesson")["recorded"], false);
    assert_eq!(bo.win("pennant")["recorded"], true);
    ada.ok("play classic");
    assert_eq!(
        (ada.ok("6d")["game"]["moves"].clone(), ada.refused("key")),
        (json!(1), "storage".into())
    );
    eventually(|| !is_listed(&mut bo, "Ada"));
    drop(outage);

    eventually(|| column(&bo.ok("top first-lesson"), "name") == json!(["Ada"]));
    eventually(|| column(&ada.ok("top pennant"), "name") == json!(["Bo"]));
    let _cy = west.named("Cy");
    eventually(|| is_listed(&mut bo, "Ada") && is_listed(&mut ada, "Cy"));
    bo.ok("say back");
    assert_eq!(ada.event("chat")["text"], "back");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_winner_is_provisional_while_a_server_is_cut_off() {
    let ([east, west], cable) = one_by_cable();
    let ((mut ada, _), (mut bo, _)) = (east.named("Ada"), west.named("Bo"));
    eventually(|| west.admin("status").matches("server: ").count() == 2);
    west.admin("contest open quiz --layouts first-lesson --minutes 5");
    ada.event("contest_open");
    ada.ok("play first-lesson");
    let outage = cable.cut.write().unwrap();
    ada.ok("9u 8dr 0r");
    bo.ok("play first-lesson");
    bo.ok("8d 9u 8r 0r");
    eventually(|| west.admin("status").matches("server: ").count() == 1);
    assert_has(&west.admin("contest close quiz"), "provisional");
    let mut result = || {
        let over = bo.event("contest_over");
        json!([over["winner"], over["provisional"]])
    };
    assert_eq!(result(), json!(["Bo", true]));
    drop(outage);
    assert_eq!(result(), json!(["Ada", false]));
}
