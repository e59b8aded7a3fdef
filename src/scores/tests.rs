//! Tables, statistics and replays.

use crate::harness::*;

#[test]
fn standings_sum_efficiency() {
    let server = Harness::start("");
    let ((mut ada, _), (mut ming, _)) = (server.named("Ada"), server.named("小明"));
    ada.win("first-lesson");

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

#[test]
fn a_pasted_game_comes_after_people_and_displaces_no_hand() {
    let server = Harness::start("");
    server.admin("contest open quiz --layouts first-lesson,seven-paces --minutes 40");
    let ((mut ada, _), (mut paste, _)) = (server.named("Ada"), server.named("Paste"));
    for layout in ["first-lesson", "seven-paces"] {
        let won = paste.win(layout);
        assert_eq!([&won["ranked"], &won["program"], &won["record"]], [true, true, false]);
    }
    ada.ok("play first-lesson");
    server.clock.advance(MINUTE);
    let won = ada.ok("8d 9u 8u 9d 8d 9u 8r 0r")["result"].clone();
    assert_eq!(json!([won["rank"], won["program"], won["record"]]), json!([1, false, true]));
    assert_eq!(ada.win("first-lesson")["personal_best"], false);
    ada.win("seven-paces");

    let server = server.restart();
    let mut viewer = server.program();
    for table in ["first-lesson", "first-lesson steps", "all", "contest quiz"] {
        let top = viewer.ok(&format!("top {table}"));
        let columns = ["name", "rank", "program"].map(|field| column(&top, field));
        assert_eq!(json!(columns), json!([["Ada", "Paste"], [1, 2], [false, true]]), "{table}");
    }
    assert_eq!(column(&viewer.ok("top first-lesson"), "moves"), json!([8, 3]));
    assert_eq!(column(&viewer.ok("top all"), "points"), json!([37.5, 200.0]));
    assert_has(&server.player().say("top all"), "Paste *");
}

#[test]
fn a_hand_played_game_replaces_a_better_pasted_one_even_through_a_login() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.win("first-lesson");
    let mut guest = server.program();
    guest.ok("play first-lesson");
    server.clock.advance(MINUTE);
    guest.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    guest.ok(&login);
    let top = guest.ok("top first-lesson");
    assert_eq!([column(&top, "moves"), column(&top, "program")], [json!([8]), json!([false])]);
}

#[test]
fn thinking_counts_from_when_the_board_was_shown_across_a_restart() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok("play seven-paces");
    server.clock.advance(MINUTE);
    let server = server.restart();
    let mut ada = server.program();
    ada.ok(&login);
    let won = ada.finish()["result"].clone();
    assert_eq!([&won["program"], &won["time"]], [&json!(false), &Value::Null]);
}

#[test]
fn bot_on_marks_every_result_until_the_admin_undoes_it() {
    let server = Harness::start("");
    server.admin("contest open quiz --layouts first-lesson --minutes 40");
    let (mut ada, _) = server.named("Ada");
    ada.ok("play first-lesson");
    ada.finish_by_hand(&server.clock, SECOND);
    ada.win("seven-paces");
    let mut viewer = server.program();
    let mut marks = || {
        ["first-lesson", "first-lesson time", "contest", "all", "seven-paces"]
            .map(|table| viewer.ok(&format!("top {table}"))["rows"][0]["program"] == true)
    };
    ada.ok("bot on");
    assert_eq!(marks(), [true; 5]);
    ada.ok("play first-lesson");
    assert_eq!(ada.finish_by_hand(&server.clock, SECOND)["program"], true);
    server.admin("bot-off Ada");
    assert_eq!(marks(), [false, false, false, false, true]);
}

#[test]
fn only_a_person_who_beats_another_has_a_record_announced() {
    let server = Harness::start("");
    let [mut ada, mut bo, mut cy] = ["Ada", "Bo", "Cy"].map(|name| server.named(name).0);
    ada.ok("play first-lesson");
    server.clock.advance(MINUTE);
    ada.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    cy.win("first-lesson");
    bo.ok("play first-lesson");
    assert_eq!(bo.finish_by_hand(&server.clock, SECOND)["record"], true);
    assert_eq!(cy.event("record")["name"], "Bo");
}

#[test]
fn times_are_ranked_compared_and_replayed() {
    let server = Harness::start("");
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.named(name).0);
    let run = |player: &mut Client<Pipe>, pause| {
        player.ok("play first-lesson");
        player.finish_by_hand(&server.clock, pause)["time"].clone()
    };
    run(&mut ada, 2 * SECOND);
    assert_eq!(
        run(&mut bo, 3 * SECOND),
        json!({"millis": 6000, "best": null, "record": 4000, "holder": "Ada"})
    );
    assert_eq!(run(&mut bo, SECOND)["best"], 6000);
    ada.ok("play first-lesson");
    server.clock.advance(MINUTE);
    assert_eq!(ada.finish()["result"]["time"], Value::Null);
    // A break between two moves is part of the time.
    ada.ok("play first-lesson");
    ada.ok("9u");
    ada.ok("play classic");
    server.clock.advance(MINUTE);
    ada.ok("resume first-lesson");
    assert_eq!(ada.finish_by_hand(&server.clock, SECOND / 2)["time"]["millis"], 61_000);

    let top = ada.ok("top first-lesson time");
    assert_eq!(
        [column(&top, "name"), column(&top, "millis")],
        [json!(["Bo", "Ada"]), json!([2000, 4000])]
    );
    assert_eq!(ada.ok("replay Bo first-lesson")["times"], json!([0, 3000, 6000]));
    assert_eq!(ada.ok("replay Bo first-lesson time")["times"], json!([0, 1000, 2000]));
    assert_eq!(ada.refused("top all time"), "not_ranked");

    let mut watcher = server.player();
    watcher.say("replay Bo first-lesson time");
    for told in ["Replay at 0:00.000", "Replay at 0:01.000", "ends at 0:02.000"] {
        server.clock.advance(SECOND);
        watcher.until(told);
    }
}

#[test]
fn a_player_is_told_where_their_moves_went() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    assert_eq!(ada.ok("stats")["stats"]["insight"], Value::Null);
    ada.win("seven-paces");
    assert_eq!(ada.ok("stats")["stats"]["insight"], Value::Null);
    ada.ok("restart");
    ada.finish_by_hand(&server.clock, SECOND);
    assert_eq!(ada.ok("stats")["stats"]["insight"]["wasted"], 0);
    ada.ok("play first-lesson");
    server.clock.advance(MINUTE);
    ada.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    let insight = ada.ok("stats")["stats"]["insight"].clone();
    assert_eq!(
        json!([insight["wins"], insight["wasted"], insight["kind"]]),
        json!([2, 5, "circles"])
    );
    assert_eq!(server.program().ok("stats Ada")["stats"]["insight"], Value::Null);
}
