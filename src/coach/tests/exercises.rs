//! Reviews that account for every move, `retry` and `drill`.

use crate::clock::DAY;
use crate::harness::*;

/// Wins the first lesson with a circle, and then a wrong turn.
const CLUMSY: &str = "7r 8d 7l 8u 7r 8d 7l 9u 8r 0r";

fn win_clumsily(player: &mut Client<Pipe>) {
    player.ok("play first-lesson");
    assert_eq!(player.ok(CLUMSY)["reply"], "won");
}

fn verdict(reply: &Value) -> &Value {
    &reply["game"]["exercise"]["verdict"]
}

#[test]
fn a_review_accounts_for_every_wasted_move() {
    let server = Harness::start("");
    let mut player = server.program();
    for _ in 0..7 {
        player.ok("8r 9l 8l 9r");
    }
    player.ok("6d 7d");
    player.finish();
    let (game, review) =
        (player.ok("board")["game"].clone(), player.ok("review")["review"].clone());
    let total = |list: &str, field: &str| {
        review[list].as_array().unwrap().iter().map(|row| row[field].as_u64().unwrap()).sum::<u64>()
    };
    let wasted = game["moves"].as_u64().unwrap() - 81;
    assert!(wasted >= 27);
    assert_eq!(
        [review["wasted"].as_u64().unwrap(), total("detours", "cost"), total("stages", "wasted")],
        [wasted; 3]
    );
    assert_eq!(total("stages", "length"), game["moves"]);
    assert_eq!(review["detours"][0]["kind"], "circle");
}

#[test]
fn retry_judges_each_mistake_in_turn() {
    let server = Harness::start("");
    let mut player = server.program();
    win_clumsily(&mut player);
    let detours = json!({"rows": player.ok("review")["review"]["detours"]});
    assert_eq!(column(&detours, "kind"), json!(["circle", "wrong_turn"]));
    let first = player.ok("retry")["game"].clone();
    assert_eq!(
        (&first["kind"], &first["moves"], &first["optimal"]["moves"]),
        (&json!("practice"), &json!(0), &json!(3))
    );
    assert_eq!(verdict(&player.ok("7r")), "missed");
    assert_eq!(player.ok("retry")["game"]["grid"], first["grid"]);
    assert_eq!(verdict(&player.ok("9u")), "found");
    assert_eq!(first["exercise"]["later"], 0);
    player.ok("play classic");
    player.ok("6d 7d 6u 7u 9l 8r 5d 8l 5u");
    player.finish();
    let first = player.ok("retry")["game"].clone();
    let second = player.ok("next")["game"].clone();
    assert!(second["exercise"]["after"].as_u64() > first["exercise"]["after"].as_u64());
    assert_eq!(second["exercise"]["later"], 0);
    assert_eq!(verdict(&player.ok("retry 6")), "asked");
    assert_eq!(player.ok("next")["game"]["layout"], "side-step");
    assert_eq!(player.ok("games")["games"], 2);
}

#[test]
fn a_move_of_two_steps_is_judged_when_it_is_whole() {
    let server = Harness::start("");
    let mut player = server.program();
    player.win("first-lesson");
    assert_eq!(player.ask("retry")["error"]["cause"], "no_mistakes");
    player.ok("retry 1");
    assert_eq!(verdict(&player.ok("8d")), "unfinished");
    assert_eq!(verdict(&player.ok("8r")), "found");
}

#[test]
fn retry_is_a_hint_in_an_unfinished_game_and_is_refused_on_todays_daily() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    ada.ok("8r 9l");
    assert_eq!(ada.ok("retry 1")["cost"]["unranks"], "game");
    assert_eq!(ada.ok("resume classic")["game"]["assisted"], true);
    ada.ok("daily easy");
    ada.finish();
    assert_eq!(ada.ask("retry 1")["error"]["cause"], "open_daily");
}

#[test]
fn a_missed_drill_comes_back_sooner_and_a_solved_one_later() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    assert_eq!(ada.ask("drill")["error"]["cause"], "nothing_due");
    ada.ok("play first-lesson");
    ada.ok("8d 9u 8r 0r");
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["due"], 1);
    let grids: std::collections::HashSet<_> =
        (0..40).map(|_| ada.ok("drill")["game"]["grid"].to_string()).collect();
    assert_eq!(grids.len(), 2);
    ada.ok("hint");
    assert_eq!(ada.ask("drill")["error"]["seconds"], 600);
    server.clock.advance(10 * MINUTE);
    for days in [1, 3, 7, 21, 60] {
        assert_eq!(ada.ok("drill")["due"], 1);
        let best = ada.solution_moves().remove(0);
        assert_eq!(verdict(&ada.ok(&best)), "found");
        assert_eq!(ada.ask("drill")["error"]["seconds"], (DAY * days).as_secs());
        ada.ok("quit");
        ada.rest();
        server.clock.advance(DAY * days);
        ada = server.program();
        assert_eq!(ada.ok(&login)["due"], 1);
    }
    ada.ok("drill");
    ada.finish();
    assert_eq!(ada.ask("drill")["error"]["seconds"], Value::Null);
}

#[test]
fn a_drill_never_comes_from_a_guarded_board_or_an_open_game() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    ada.ok("8r 9l 8l 9r");
    ada.ok("restart");
    win_clumsily(&mut ada);
    server.admin("contest open quiz --layouts first-lesson --minutes 5");
    assert_eq!(ada.ok("news")["due"], 0);
    assert_eq!(ada.ask("drill")["error"]["cause"], "nothing_due");
    server.admin("contest close quiz");
    assert_eq!(ada.ok("drill")["due"], 1);
}

#[test]
fn a_guests_drills_move_to_their_name() {
    let server = Harness::start("");
    let (login, mut guest) = (server.named("Ada").1, server.program());
    win_clumsily(&mut guest);
    guest.ok("drill");
    guest.ok("skip");
    assert_eq!(guest.ok(&login)["due"], 0);
    server.clock.advance(10 * MINUTE);
    assert_eq!(guest.ok("drill")["due"], 1);
}

#[test]
fn a_mistake_that_several_games_share_is_one_drill() {
    let server = Harness::start("");
    let mut player = server.program();
    for _ in 0..3 {
        win_clumsily(&mut player);
    }
    player.ok("puzzle");
    player.waver();
    player.ok("leave");
    assert_eq!(player.ok("drill")["due"], 3);
    player.finish();
    assert_eq!(player.ask("drill")["error"]["seconds"], DAY.as_secs());
}

#[test]
fn an_exercise_gives_no_help_once_its_level_is_guarded() {
    let server = Harness::start("");
    let mut player = server.program();
    win_clumsily(&mut player);
    player.ok("retry");
    server.admin("contest open quiz --layouts first-lesson --minutes 5");
    assert_eq!(player.refused("hint"), "hints_off");
    assert_eq!(verdict(&player.ok("9u")), &Value::Null);
}

#[test]
fn a_solution_in_a_retry_of_an_open_game_counts_against_its_level() {
    let server = Harness::start("");
    let mut player = server.program();
    player.ok("9l");
    player.ok("retry 1");
    assert_eq!(player.ok("solve")["cost"]["unranks"], "layout");
    assert_eq!(player.ok("play classic")["game"]["ranked"], false);
}
