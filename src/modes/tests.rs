//! Rules that span several modes.

use crate::harness::*;

#[test]
fn programs_are_listed_apart() {
    let server = Harness::start("[fair_play]\nfastest_move_ms = 60000");
    let (mut ada, login) = server.named("Ada");
    ada.ok("puzzle");
    let won = ada.finish();
    assert_eq!(won["result"]["program"], true);
    assert_has(won["message"].as_str().unwrap(), "faster than any hand");
    ada.ok("sprint");
    ada.finish();
    ada.ok("leave");
    assert_eq!(ada.event("sprint_over")["program"], true);
    let (mut bo, _) = server.named("Bo");
    bo.ok("puzzle");
    bo.ok("leave");
    let mut listed = |table: &str| column(&ada.ok(&format!("top {table}")), "name");
    assert_eq!(
        [listed("puzzle"), listed("sprint"), listed("sprint bots")],
        [json!(["Bo"]), json!([]), json!(["Ada"])]
    );
    bo.ok("bot on");
    assert_eq!([listed("puzzle"), listed("puzzle bots")], [json!([]), json!(["Ada", "Bo"])]);
    server.admin("remove-score Ada puzzle");
    server.admin("remove-score Ada sprint");
    assert_eq!([listed("puzzle bots"), listed("sprint bots")], [json!(["Bo"]), json!([])]);
    assert_eq!(bo.refused("bot off"), "usage");
    bo.ok("name Cy");
    let mut again = server.program();
    again.ok(&login);
    assert_eq!(again.ok("stats Cy")["stats"]["bot"], true);
}

#[test]
fn no_import_gets_help_with_a_board_that_is_played_for() {
    for start in ["daily", "daily easy", "puzzle", "sprint", "challenge Bo", "race 20 solver"] {
        let server = Harness::start(ANY_PACE);
        let ((mut ada, _), (mut second, _)) = (server.named("Ada"), server.named("Bo"));
        ada.ok(start);
        if start.starts_with("race") {
            ada.event("race_start");
        }
        let first = ada.solution_moves().remove(0);
        ada.ok(&first);
        let grid = ada.export("grid");
        let mirrored: Vec<String> =
            grid.split('/').map(|row| row.chars().rev().collect()).collect();
        let doubled = |grid: &str| {
            let rows = grid
                .split('/')
                .map(|row| row.chars().flat_map(|cell| [cell; 2]).collect::<String>());
            rows.flat_map(|row| [row.clone(), row]).collect::<Vec<_>>().join("/")
        };
        let enlarged = format!("{} goal: {}", doubled(&grid), doubled("..../..../..../.AA./.AA."));
        for board in [enlarged, format!("ZZZZ/{grid}"), grid, mirrored.join("/")] {
            assert_eq!(
                second.ok(&format!("import {board}"))["game"]["optimal"]["moves"],
                json!(null)
            );
            for help in ["hint", "solve", "review 0"] {
                assert_eq!(second.refused(help), "hints_off", "{start}");
            }
        }
        second.ok("save");
        assert_eq!(second.ok("load")["game"]["optimal"]["moves"], json!(null));
        second.finish();
        assert_eq!(second.refused("review"), "hints_off", "{start}");
        if !start.starts_with("daily") {
            ada.ok("leave");
            eventually(|| second.ask("review")["ok"] == true);
        }
        for other in ["random 20", "import 1A9BF0C00"] {
            second.ok(other);
            second.ok("hint");
        }
    }
}

#[test]
fn what_is_left_lapses() {
    let server = Harness::start("");
    let ((mut ada, ada_login), (bo, bo_login)) = (server.named("Ada"), server.named("Bo"));
    drop(bo);
    let mut guest = server.program();
    guest.ok("puzzle");
    let guest_login = guest.ok("quit")["login"].as_str().unwrap().to_owned();
    guest.rest();
    for line in ["tell Bo Hello", "challenge Bo"] {
        ada.ok(line);
    }
    ada.finish();
    ada.ok("puzzle");
    ada.ok("quit");
    ada.rest();
    let rows = |table: &str| server.database().number(&format!("SELECT COUNT(*) FROM {table}"));
    assert_eq!(["attempts", "challenges", "messages", "guests"].map(rows), [2, 1, 1, 1]);
    eventually(|| {
        server.clock.advance(DAY);
        ["attempts", "challenges", "messages", "guests"].map(rows) == [0; 4]
    });

    let mut back = server.program();
    assert_eq!(back.refused(&guest_login), "bad_login");
    assert_eq!(back.ok(&bo_login)["news"], json!([]));
    back.ok(&ada_login);
    assert!(back.ok("puzzle")["rating"].as_i64().unwrap() < 1500);
    assert_eq!(
        (rows("puzzle_ratings"), &back.ok("top puzzle")["rows"][0]["puzzles"]),
        (1, &json!(1))
    );
}

#[test]
fn help_with_an_enlarged_level_counts_against_the_level() {
    let server = Harness::start("");
    let mut ada = server.program();
    ada.ok("import 11222233/44555533/667777../00008899/0000..99 goal: ......../......../......../..0000../..0000..");
    ada.ok("solve");
    assert_eq!(ada.win("first-lesson")["unranked"], "assisted");
}
