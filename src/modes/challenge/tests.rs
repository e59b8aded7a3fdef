//! The rules of challenges.

use crate::harness::*;

#[test]
fn a_challenge_waits_for_its_rival_and_both_hear_the_result() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, ada_login), (mut bo, bo_login)) = (server.named("Ada"), server.named("Bo"));
    let board = ada.ok("challenge Bo")["game"]["grid"].clone();
    assert_eq!([bo.refused("accept"), bo.refused("watch Ada")], ["no_such_challenge", "hidden"]);
    ada.waver();
    let moves = ada.finish()["game"]["moves"].clone();
    assert_eq!(bo.event("challenge")["name"], "Ada");
    let server = server.restart();

    let mut bo = server.program();
    assert_eq!(bo.ok(&bo_login)["news"][0]["event"], "challenge");
    let game = bo.ok("accept Ada")["game"].clone();
    assert_eq!(
        (&game["grid"], &game["moves"], &game["ghost"]["final_moves"]),
        (&board, &json!(0), &moves)
    );
    bo.finish();
    assert_eq!(bo.event("challenge_over")["winner"], "Bo");
    assert_eq!(bo.refused("accept"), "no_such_challenge");
    let mut ada = server.program();
    assert_eq!(ada.ok(&ada_login)["news"][0]["winner"], "Bo");

    // With equal moves the quicker wins, and giving up loses on either side.
    bo.ok("rematch");
    bo.finish();
    ada.ok("accept");
    ada.ok("leave");
    assert_eq!(bo.event("challenge_over")["winner"], "Bo");
    bo.ok("rematch");
    bo.ok("leave");
    assert_eq!([(); 2].map(|()| ada.event("challenge_over")["winner"].clone()), ["Bo", "Ada"]);
    assert_eq!(ada.ok("stats Bo")["stats"]["challenges"], json!({"wins": 1, "losses": 2}));
}

#[test]
fn challenges_are_bounded_and_respect_ignore() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    assert_eq!(
        [ada.refused("challenge Ada"), server.program().refused("challenge Ada")],
        ["yourself", "needs_name"]
    );
    bo.ok("ignore Ada");
    ada.ok("challenge Bo");
    ada.finish();
    bo.ok("unignore Ada");
    assert_eq!((bo.ok("news")["news"].clone(), bo.events.len()), (json!([]), 0));
    for _ in 0..3 {
        ada.ok("challenge Bo");
        ada.finish();
    }
    assert_eq!(ada.refused("challenge Bo"), "too_many");
    ada.ok("forget me");
    ada.ok("yes");
    assert_eq!(bo.refused("accept"), "no_such_challenge");
}

#[test]
fn a_ghost_keeps_the_challengers_time_and_time_breaks_a_tie() {
    let server = Harness::start("");
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("challenge Bo");
    let way = ada.solution();
    for one in way.split(' ') {
        server.clock.advance(2 * SECOND);
        ada.ok(one);
    }
    assert_eq!(bo.ok("accept")["game"]["ghost"]["moves"], 0);
    server.clock.advance(13 * SECOND);
    let ghost = bo.ok("board")["game"]["ghost"].clone();
    assert!(
        ghost["moves"] == 6 && (1..4).contains(&ghost["progress"].as_u64().unwrap()),
        "{ghost}"
    );
    server.clock.advance(MINUTE);
    assert_eq!(bo.ok("board")["game"]["ghost"]["progress"], 4);
    bo.ok(&way);
    assert_eq!(
        [&mut ada, &mut bo].map(|one| one.event("challenge_over")["winner"].clone()),
        ["Ada"; 2]
    );
}

#[test]
fn a_program_that_beats_a_person_is_left_out_of_their_score() {
    let server = Harness::start("");
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("challenge Bo");
    ada.finish();
    bo.ok("accept");
    server.clock.advance(MINUTE);
    bo.finish();
    assert_eq!(column(&bo.event("challenge_over"), "program"), json!([true, false]));
    assert_eq!(bo.ok("stats Ada")["stats"]["challenges"], json!({"wins": 0, "losses": 0}));
}

#[test]
fn each_of_two_challenges_has_its_own_id_and_count_to_beat() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    let [first, second] = [(); 2].map(|()| {
        server.clock.advance(SECOND);
        let grid = ada.ok("challenge Bo")["game"]["grid"].clone();
        ada.waver();
        let won = ada.finish();
        let offer = bo.event("challenge");
        assert_eq!(offer["to_beat"], won["game"]["moves"]);
        (grid, offer, won["own"]["id"].clone())
    });
    let line = format!("accept Ada {}", second.1["id"].as_str().unwrap());
    assert_has(first.1["message"].as_str().unwrap(), "\"accept Ada\"");
    assert_has(second.1["message"].as_str().unwrap(), &line);
    let dealt = bo.ok(&line);
    assert_eq!(dealt["game"]["grid"], second.0);
    assert_has(
        dealt["message"].as_str().unwrap(),
        &format!("To beat: {} moves", second.1["to_beat"]),
    );
    bo.ok("leave");
    assert_eq!(
        column(&bo.event("challenge_over"), "game_id"),
        json!([second.2, dealt["own"]["id"]])
    );
    assert_eq!(bo.refused(&line), "no_such_challenge");
    assert_eq!(bo.ok("accept Ada")["game"]["grid"], first.0);
}

#[test]
fn a_rival_has_not_played_a_challenge_that_was_given_up() {
    let server = Harness::start("");
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("challenge Bo");
    ada.ok("leave");
    assert_eq!(column(&bo.event("challenge_over"), "played"), json!([true, false]));
}
