//! `plan`, and the hints within a stage.

use crate::harness::*;

/// Follows hints to the end of the current stage, and returns the reply to the last move.
fn reach(player: &mut Client<Pipe>) -> Value {
    loop {
        let hint = player.ok("hint");
        let reply = player.ok(hint["solution"].as_str().unwrap());
        if reply["game"]["stage"]["state"] != "underway" {
            return reply;
        }
    }
}

#[test]
fn the_classic_is_solved_stage_by_stage() {
    let server = Harness::start("");
    let mut player = server.program();
    for number in 1.. {
        let stage = player.ok("plan")["stage"].clone();
        assert_eq!(stage["number"], number);
        let reply = reach(&mut player);
        let grid = &reply["game"]["grid"];
        for target in stage["targets"].as_array().unwrap() {
            let at = |cell: &Value| {
                &grid[cell[0].as_u64().unwrap() as usize][cell[1].as_u64().unwrap() as usize]
            };
            let cells = target["cells"].as_array().unwrap();
            assert!(
                cells.iter().all(|cell| at(cell) == at(&cells[0]))
                    && target["pieces"].as_array().unwrap().contains(at(&cells[0]))
            );
        }
        if reply["reply"] == "won" {
            assert_eq!(stage["of"], number);
            assert!(reply["game"]["moves"].as_u64().unwrap() <= 93);
            return;
        }
        assert_has(
            reply["message"].as_str().unwrap(),
            &format!("You have reached stage {number} of"),
        );
    }
}

#[test]
fn a_stage_costs_one_hint_and_outlasts_a_login() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    assert_eq!(ada.ok("cost plan")["loss"], true);
    let first = ada.ok("plan");
    assert_eq!(first["cost"], json!({"unranks": "game", "hints_left": 2}));
    let hint = ada.ok("hint");
    assert_eq!((&hint["cost"], &hint["purpose"]["kind"]), (&first["cost"], &json!("makes_room")));
    ada.ok(hint["solution"].as_str().unwrap());
    let server = server.restart();
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["game"]["stage"]["made"], 1);
    let again = ada.ok("plan");
    assert_eq!(again["cost"], first["cost"]);
    assert_eq!(
        column(&json!({"rows": again["stage"]["targets"]}), "cells"),
        column(&json!({"rows": first["stage"]["targets"]}), "cells")
    );
    assert_eq!(again["stage"]["moves"].as_u64().unwrap() + 1, first["stage"]["moves"]);
}

#[test]
fn a_wanderer_is_told_once_and_can_go_back_or_have_a_new_stage() {
    let server = Harness::start("");
    let mut player = server.program();
    player.ok("plan");
    let replies: Vec<_> =
        ["8r", "9l", "8l", "9r"].iter().cycle().take(20).map(|step| player.ok(step)).collect();
    let told: Vec<_> = replies.iter().filter_map(|reply| reply["message"].as_str()).collect();
    assert_eq!(told.len(), 1);
    assert_has(told[0], "wandered far off");
    assert_eq!(player.ok("undo 20")["game"]["stage"]["state"], "underway");
    player.ok("redo 20");
    let stage = player.ok("plan")["stage"].clone();
    assert_eq!(
        [&stage["number"], &stage["made"], &stage["state"]],
        [&json!(1), &json!(0), &json!("underway")]
    );
}

#[test]
fn a_plan_is_refused_wherever_a_hint_is() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    server.admin("contest open quiz --layouts classic --minutes 5");
    for opening in
        ["play classic", "play lessons/classic-in-stages", "play 1A9BF0C", "daily", "puzzle"]
    {
        ada.ok(opening);
        assert_eq!(ada.ask("plan")["error"], ada.ask("hint")["error"], "{opening}");
        assert_eq!(ada.ask("plan")["error"]["code"], "hints_off");
    }
}

#[test]
fn asking_for_advice_costs_nothing() {
    let server = Harness::start("");
    let mut player = server.program();
    for line in ["stuck", "why", "卡住了", "为什么？", "怎么办啊"] {
        assert_has(player.ok(line)["message"].as_str().unwrap(), "plan");
    }
    assert_eq!(player.ok("board")["game"]["assisted"], false);
    let hint = player.ok("hint");
    assert_eq!(player.ok("why"), hint);
}
