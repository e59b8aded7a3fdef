//! Tables, statistics and replays.

use crate::harness::*;

#[test]
fn standings_sum_efficiency_and_records_are_announced() {
    let server = Harness::start("");
    let ((mut ada, _), (mut ming, _)) = (server.named("Ada"), server.named("小明"));
    ada.win("first-lesson");
    assert_eq!(ming.event("record")["layout"], "first-lesson");
    ada.win("seven-paces");
    ming.ok("8r 9l 8l 9r");
    let moves = ming.ok(&solution("classic", Metric::Steps))["game"]["moves"].as_f64().unwrap();
    ming.ok("daily");
    ming.finish();
    assert_eq!(
        column(&ada.ok("top all"), "points"),
        json!([200.0, (81_000.0 / moves).round() / 10.0])
    );
    let stats = ada.ok("stats 小明")["stats"].clone();
    assert_eq!(
        (&stats["solves"], &stats["perfect"], &stats["daily_streak"]),
        (&json!(2), &json!(0), &json!(1))
    );
    let table = server.player().say("top all");
    let widths: Vec<_> =
        table.lines().skip(1).take(3).map(unicode_width::UnicodeWidthStr::width).collect();
    assert!(widths.iter().all(|&width| width == widths[0]), "{table}");

    assert_eq!(ada.refused("replay 小明 daily"), "hidden");
    assert_eq!(
        ada.ok("replay Ada first-lesson")["solution"],
        solution("first-lesson", Metric::Moves)
    );
    assert_eq!(ada.win("first-lesson")["ranked"], true);
    ming.ok("replay ada first-lesson");
    assert_eq!(ming.win("first-lesson")["ranked"], false);
}

#[test]
fn your_own_row_shows_however_far_down() {
    let server = Harness::start("");
    for _ in 0..11 {
        server.program().win("seven-paces");
        server.clock.advance(SECOND);
    }
    let mut last = server.program();
    last.win("seven-paces");
    let top = last.ok("top");
    assert_eq!((column(&top, "you")[10].clone(), top["players"].clone()), (json!(true), json!(12)));
    assert_eq!(column(&last.ok("top page 2"), "you"), json!([false, true]));
}
