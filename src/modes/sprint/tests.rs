//! The rules of sprints.

use crate::harness::*;

#[test]
fn a_sprint_climbs_one_ladder_and_keeps_the_best() {
    let server = Harness::start(ANY_PACE);
    let (mut ada, _) = server.named("Ada");
    for boards in [3, 1] {
        let dealt = ada.ok("sprint");
        assert_eq!(
            (&dealt["seconds"], &dealt["game"]["optimal"]["moves"]),
            (&json!(180), &json!(3))
        );
        assert_eq!(ada.refused("hint"), "hints_off");
        for solved in 1..=boards {
            let next = ada.finish()["next"].clone();
            assert_eq!(
                (&next["optimal"]["moves"], &next),
                (&json!(3 + solved), &ada.ok("board")["game"])
            );
        }
        ada.ok("leave");
        let over = ada.event("sprint_over");
        assert_eq!((&over["solved"], &over["week_best"]), (&json!(boards), &json!(3)));
    }
    let server = server.restart();
    let table = server.program().ok("top sprint");
    assert_eq!(
        (column(&table, "solved"), &table["record"]),
        (json!([3]), &json!({"name": "Ada", "solved": 3}))
    );
}

#[test]
fn a_sprint_ends_on_time_and_its_week_ends_too() {
    let server = Harness::start("[limits]\nidle_minutes = 0");
    let (mut ada, _) = server.named("Ada");
    ada.ok("6d");
    ada.ok("sprint");
    server.clock.advance(179 * SECOND);
    ada.finish();
    let late = ada.solution();
    server.clock.advance(SECOND);
    assert_eq!(ada.refused(&late), "game_over");
    assert_eq!(ada.event("sprint_over")["solved"], 1);
    assert_eq!(column(&ada.ok("top sprint"), "name"), json!(["Ada"]));
    assert_eq!(ada.ok("resume")["game"]["moves"], 1);

    server.clock.advance(3 * DAY);
    let table = ada.ok("top sprint");
    assert_eq!((&table["rows"], &table["record"]["solved"]), (&json!([]), &json!(1)));
    assert_eq!(ada.ok("top sprint all")["players"], 1);
    ada.ok("sprint");
    server.clock.advance(180 * SECOND);
    assert_eq!(ada.event("sprint_over")["solved"], 0);
}
