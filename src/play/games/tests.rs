//! Every game is kept, listed, and can be taken up again.

use crate::clock::Clock;
use crate::harness::*;
use crate::throttle::Payer;

/// Twenty moves that leave the classic as it began.
const TWENTY: &str = "6d 7d 6u 7u 6d 7d 6u 7u 6d 7d 6u 7u 6d 7d 6u 7u 6d 7d 6u 7u";

/// Each listed game as its layout, state and moves.
fn listed(player: &mut Client<Pipe>) -> Vec<String> {
    let row = |row: &Value| {
        format!("{} {} {}", row["layout"], row["state"], row["moves"]).replace('"', "")
    };
    player.ok("games")["rows"].as_array().unwrap().iter().map(row).collect()
}

fn id_of(reply: &Value) -> String {
    reply["own"]["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_game_outlasts_any_number_of_others_and_a_restart() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok(TWENTY);
    ada.ok("play first-lesson");
    for _ in 0..6 {
        ada.ok("9u");
        ada.ok("restart");
    }
    ada.ok("8d");
    assert_eq!(ada.ok("play classic")["game"]["resumable"]["moves"], 20);
    assert_eq!(ada.ok("resume")["game"]["moves"], 20);
    ada.ok("play side-step");

    let server = server.restart();
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["game"]["layout"], "side-step");
    let expected =
        [&["classic playing 20", "first-lesson playing 1"][..], &["first-lesson left 1"; 6]]
            .concat();
    assert_eq!(listed(&mut ada), expected);
    let resumed = ada.ok("resume classic");
    assert_eq!(
        (&resumed["game"]["moves"], &resumed["own"]["history"]),
        (&json!(20), &json!(TWENTY))
    );
    let oldest = ada.ok("games")["rows"][7]["id"].as_str().unwrap().to_owned();
    ada.ok(&format!("resume game {oldest}"));
    assert_eq!(ada.ok("8dr 0r")["result"]["ranked"], true);
    assert_eq!(
        listed(&mut ada)[..3],
        ["first-lesson solved 3", "classic playing 20", "first-lesson left 1"]
    );
}

#[test]
fn a_guest_has_games_too_but_stores_none_until_they_are_needed() {
    let server = Harness::start("");
    let mut guest = server.program();
    assert_eq!(guest.ok("games")["rows"], json!([]));
    for line in ["6d", "restart", "7d", "play side-step"] {
        guest.ok(line);
    }
    assert_eq!(server.database().number("SELECT COUNT(*) FROM players"), 0);
    assert_eq!(listed(&mut guest), ["classic playing 1", "classic left 1"]);
    guest.ok("name Ada");
    assert_eq!(guest.ok("games")["games"], 2);
}

#[test]
fn a_guests_move_does_not_push_aside_the_accounts_game() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok(TWENTY);
    ada.win("first-lesson");
    for (guests_layout, guests_move) in [("classic", "7d"), ("side-step", "4r")] {
        let mut guest = server.program();
        guest.ok("6d");
        guest.ok(&format!("play {guests_layout}"));
        guest.ok(guests_move);
        assert_eq!(guest.ok(&login)["game"]["moves"], 20);
        guest.ok("play pennant");
        let mut again = server.program();
        again.ok(&login);
        assert_eq!(again.ok("resume classic")["game"]["moves"], 20);
    }
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("resume side-step")["game"]["moves"], 1);
    assert_eq!(ada.ok("games")["games"], 6);
}

#[test]
fn a_guests_move_does_not_push_aside_a_game_that_the_account_has_parked() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    for line in [TWENTY, "play side-step", "4r"] {
        ada.ok(line);
    }
    for _ in 0..2 {
        ada = server.program();
        ada.ok("6d");
        assert_eq!(ada.ok(&login)["game"]["layout"], "side-step");
        assert_eq!(ada.ok("layouts classic")["rows"][0]["playing"], 20);
    }
    assert_eq!(ada.ok("resume classic")["game"]["moves"], 20);
}

#[test]
fn practice_boards_do_not_crowd_out_a_level_in_progress() {
    let server = Harness::start("[limits]\ntrusted = ['127.0.0.1']");
    let (mut ada, login) = server.named("Ada");
    ada.ok("6d");
    for wall in 0..300 {
        let mut cells = vec!["."; 320];
        (cells[0], cells[wall + 10]) = ("A", "#");
        let grid =
            |cells: &[&str]| Vec::from_iter(cells.chunks(20).map(|row| row.concat())).join("/");
        let goal = [&["."; 2][..], &["A"], &["."; 317]].concat();
        ada.ok(&format!("import {} goal: {}", grid(&cells), grid(&goal)));
        ada.ok("0r");
    }
    assert_eq!(ada.ok("layouts classic")["rows"][0]["playing"], 1);
    let mut ada = server.program();
    ada.ok(&login);
    assert_eq!(ada.ok("layouts classic")["rows"][0]["playing"], 1);
}

#[test]
fn a_past_game_is_reviewed_without_leaving_the_current_one() {
    let server = Harness::start("");
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    ada.win("first-lesson");
    ada.ok("restart");
    let longer = id_of(&ada.ok("8d 9u 8u 9d 8d 9u 8r 0r"));
    ada.ok("play classic");
    ada.ok("6d");
    for line in ["review first-lesson".to_owned(), format!("review game {}", longer.to_uppercase())]
    {
        let review = ada.ok(&line);
        assert_eq!(
            json!([review["review"]["moves"], review["cost"]["unranks"]]),
            json!([8, "nothing"])
        );
    }
    assert_eq!(ada.ok("review 7")["game"]["layout"], "first-lesson");
    let game = ada.ok("7d")["game"].clone();
    assert_eq!(
        json!([game["layout"], game["moves"], game["assisted"]]),
        json!(["classic", 2, false])
    );
    assert_eq!(ada.ok("review 1")["game"]["layout"], "classic");

    let lines = [
        "review pennant",
        "resume pennant",
        "review nowhere",
        "resume game 1",
        &format!("resume game {longer}"),
    ];
    let codes =
        ["nothing_to_review", "nothing_to_resume", "no_such_layout", "no_such_game", "game_over"];
    assert_eq!(lines.map(|line| ada.refused(line)), codes);
    assert_eq!(bo.refused(&format!("review game {longer}")), "no_such_game");
}

#[test]
fn reviewing_an_unfinished_game_is_help_for_it_and_its_copies() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    let first = id_of(&ada.ok("6d"));
    ada.ok("save");
    let copy = id_of(&ada.ok("load"));
    ada.ok("7d");
    ada.ok("play pennant");
    assert_eq!(ada.ok(&format!("review game {first}"))["cost"]["unranks"], "game");
    assert_eq!(ada.ok("board")["game"]["assisted"], false);
    assert_eq!(ada.ok(&format!("resume game {copy}"))["game"]["assisted"], true);
    let mut again = server.program();
    again.ok(&login);
    for line in [format!("resume game {first}"), "load".to_owned()] {
        assert_eq!(again.ok(&line)["game"]["assisted"], true);
    }
}

#[test]
fn a_level_won_with_help_is_solved_but_not_ranked() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok("next");
    ada.ok("hint");
    assert_eq!(ada.finish()["result"]["levels_solved"], 1);
    let row = ada.ok("games")["rows"][0].clone();
    assert_eq!(
        json!([row["state"], row["assisted"], row["hints"], row["optimal"]]),
        json!(["solved", true, 1, 3])
    );

    let server = server.restart();
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["next_layout"], "side-step");
    let row = ada.ok("layouts first-lesson")["rows"][0].clone();
    assert_eq!(json!([row["solved"], row["best"]]), json!([true, null]));
    assert_eq!(ada.ok("top first-lesson")["players"], 0);
    assert_eq!(ada.ok("next")["game"]["layout"], "side-step");
}

#[test]
fn a_game_is_in_progress_until_it_is_restarted_or_followed_by_another() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    let in_progress = |player: &mut Client<Pipe>| {
        let rows = player.ok("layouts")["rows"].as_array().unwrap().clone();
        let playing = rows.iter().filter(|row| row["playing"].is_number());
        Vec::from_iter(playing.map(|row| row["id"].as_str().unwrap().to_owned()))
    };
    for line in ["6d", "restart", "play side-step", "4r", "play first-lesson", "9u"] {
        ada.ok(line);
    }
    assert_eq!(in_progress(&mut ada), ["first-lesson", "side-step"]);
    ada.win("first-lesson");
    assert_eq!(in_progress(&mut ada), ["side-step"]);
    let mut again = server.program();
    again.ok(&login);
    assert_eq!(in_progress(&mut again), ["side-step"]);
    assert_eq!(again.ok("play first-lesson")["game"]["resumable"]["state"], "left");
}

#[test]
fn every_modes_games_are_listed_and_reviewed() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, _), _bo) = (server.named("Ada"), server.named("Bo"));
    for line in ["daily easy", "random 5", "puzzle", "challenge Bo", "sprint"] {
        ada.ok(line);
        ada.finish();
    }
    let first = ada.solution_moves().remove(0);
    ada.ok(&first);
    ada.ok("leave");
    ada.ok("race 4 solver slow");
    ada.event("race_start");
    ada.finish();
    ada.event("race_over");
    let games = ada.ok("games");
    assert_eq!(
        column(&games, "kind"),
        json!(["race", "sprint", "sprint", "challenge", "puzzle", "practice", "daily"])
    );
    for (place, row) in games["rows"].as_array().unwrap().iter().enumerate() {
        assert_eq!(row["state"], if place == 1 { "left" } else { "solved" });
        // Help on a practice board is refused while it may lead to today's daily.
        if row["kind"] != "practice" {
            let review = ada.ok(&format!("review game {}", row["id"].as_str().unwrap()));
            assert_eq!(
                json!([review["review"]["moves"], review["cost"]["unranks"]]),
                json!([row["moves"], "nothing"])
            );
        }
    }
    let practice = ada.ok(&format!("resume game {}", games["rows"][1]["id"].as_str().unwrap()));
    assert_eq!(
        json!([practice["game"]["kind"], practice["game"]["moves"]]),
        json!(["practice", 1])
    );
}

#[test]
fn a_race_cannot_be_reviewed_by_its_id_while_others_are_racing() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("race 4");
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    let review = format!("review game {}", id_of(&ada.finish()));
    assert_eq!(ada.refused(&review), ada.refused("review"));
    bo.event("race_start");
    bo.finish();
    ada.event("race_over");
    ada.ok(&review);
}

#[test]
fn the_latest_thousand_are_kept_with_the_bests_the_saves_and_the_unfinished() {
    let server = Harness::start("[limits]\ntrusted = ['127.0.0.1']");
    let (mut ada, login) = server.named("Ada");
    for line in ["6d", "save", "restart", TWENTY, "play side-step", "hint"] {
        ada.ok(line);
    }
    ada.finish();
    ada.win("first-lesson");
    ada.ok("restart");
    ada.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    for _ in 0..1100 {
        ada.ok("restart");
        ada.ok("9u");
    }
    let mut ada = server.program();
    ada.ok(&login);
    let games = ada.ok("games 999");
    assert!((1003..1030).contains(&games["games"].as_u64().unwrap()), "{}", games["games"]);
    let layouts = column(&games, "layout").as_array().unwrap().clone();
    assert_eq!(layouts[layouts.len() - 3..], ["first-lesson", "side-step", "classic"]);
    assert_eq!(games["solved"], 2);
    assert_eq!(ada.ok("review first-lesson")["review"]["moves"], 3);
    assert_eq!(
        [ada.ok("resume classic"), ada.ok("load")].map(|reply| reply["game"]["moves"].clone()),
        [20, 1]
    );
}

#[test]
fn a_line_that_names_a_revision_is_played_once() {
    let server = Harness::start("");
    let mut ada = server.program();
    let id = id_of(&ada.ok("board"));
    assert_eq!(ada.ok(&format!("@{id}.0 6d 7d"))["own"]["revision"], 1);
    ada.ok(&format!("@{id}.1 undo"));
    for line in [format!("@{id}.1 undo"), format!("@{id}.3 undo"), "@00000001.2 undo".to_owned()] {
        let reply = ada.ask(&line);
        assert_eq!(json!([reply["error"]["code"], reply["game"]["moves"]]), json!(["stale", 1]));
    }
    ada.ok("hint");
    assert_eq!(ada.ask("0d")["own"]["revision"], 2);
}

#[test]
fn a_save_can_be_deleted() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    for line in ["6d", "save one", "save two", "saves delete ONE"] {
        ada.ok(line);
    }
    assert_eq!(column(&ada.ok("saves"), "slot"), json!(["two"]));
    assert_eq!(
        [ada.refused("saves delete one"), ada.refused("saves delete")],
        ["no_such_save", "usage"]
    );
    assert_eq!(listed(&mut ada), ["classic playing 1"]);
}

#[test]
fn moves_are_stored_with_their_times_and_a_parked_games_clock_stands() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    for line in ["play first-lesson", "9u", "play classic", "resume", "8d", "8r", "0r"] {
        ada.ok(line);
        server.clock.advance(SECOND);
    }
    assert_eq!(
        server.database().number("SELECT millis FROM games WHERE times = '0,2000,2000'"),
        4000
    );
}

#[test]
fn a_move_in_a_rated_puzzle_is_on_disk_when_it_is_answered() {
    let server = Harness::on_sqlite("");
    let (mut ada, login) = server.named("Ada");
    ada.ok("puzzle");
    ada.waver();
    ada.waver();
    ada.ok("restart");
    // The other server sees only the database, as one that starts after a crash does.
    let elsewhere = server.beside();
    assert_eq!(elsewhere.program().ok(&login)["game"]["moves"], 2);
}

#[test]
fn a_saved_attempt_loads_as_practice() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    for line in ["puzzle", "leave", "save"] {
        ada.ok(line);
    }
    assert_eq!(ada.ok("load")["game"]["kind"], "practice");
    ada.ok("hint");
}

#[test]
fn a_spent_allowance_loses_no_current_game_and_forgives_no_move() {
    let server = Harness::start("");
    let ((mut ada, as_ada), (mut bo, as_bo)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("puzzle");
    let address = Some(Payer { player: 0, address: [127, 0, 0, 1].into() });
    server.services().store.allowance(address, server.clock.now().steady).charge(60_000_000);
    ada.waver();
    for line in ["6d", "restart", "7d", "restart", "6d 7d"] {
        bo.ok(line);
    }
    for (login, moves) in [(&as_ada, 1), (&as_bo, 2), (&as_bo, 2)] {
        bo = server.program();
        assert_eq!(bo.ok(login)["game"]["moves"], moves);
    }
    for line in ["6u", "play side-step"] {
        bo.ok(line);
    }
    assert_eq!(bo.ok("games")["games"], 0);
    server.clock.advance(HOUR);
    assert_eq!(listed(&mut bo), ["classic playing 3"]);
}

#[test]
fn a_guest_whose_only_win_had_help_can_come_back_to_it() {
    let server = Harness::start("");
    let mut guest = server.program();
    guest.ok("next");
    guest.ok("hint");
    guest.finish();
    let login = guest.ok("logout")["login"].as_str().unwrap().to_owned();
    assert_eq!(guest.ok(&login)["next_layout"], "side-step");
}
