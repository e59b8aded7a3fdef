use serde_json::json;

use crate::harness::*;

#[test]
fn a_review_finds_the_detour_and_is_free_after_the_win() {
    let server = Server::start();
    let mut program = server.program();
    assert_eq!(program.refused("review"), "nothing_to_review");
    // Four moves that lead back to the start.
    program.ok("9l 8r 9r 8l");
    program.ok(&solution("classic", "moves"));
    let reply = program.ok("review");
    let review = &reply["review"];
    assert_eq!(
        (&review["moves"], &review["distances"][4], &reply["game"]["assisted"]),
        (&json!(85), &json!(81), &json!(false))
    );
    assert_eq!(
        review["detours"]
            .as_array()
            .unwrap()
            .iter()
            .map(|detour| detour["cost"].as_u64().unwrap())
            .sum::<u64>(),
        4
    );
    assert_eq!(program.ok("review 1")["game"]["grid"][4], json!([8, null, 9, null]));
    assert_eq!(program.refused("review 86"), "nothing_to_review");
    assert_eq!(program.win("classic")["ranked"], true);
}

#[test]
fn the_coach_fits_the_screen_and_says_what_it_costs() {
    let server = Server::start();
    let mut player = server.player();
    player.say("6d 7d 6u 7u");
    let review = player.say("review");
    assert_has(&review, "This game is now assisted");
    assert!(review.contains("|*") || review.contains("*\r\n"), "{review}");
    let shown = player.say("solve show");
    assert_eq!(shown.matches("0曹").count(), 81);
    assert!(shown.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) < 80));
    for command in ["hint", "solve", "review"] {
        assert_has(&player.say(&format!("help {command}")), "Cost:");
    }
}

#[test]
fn guarded_positions_get_no_help_however_they_arrive() {
    let server = Server::with(&[(
        "config/layouts/exam.toml",
        "grid = 'BC.D/BC.D/EFAA/EFAA/GHIJ'\nhints = false",
    )]);
    let mut program = server.program();
    program.ok("daily");
    let daily = program.ok("export grid")["text"].as_str().unwrap().to_owned();
    let mirrored: Vec<String> = daily.split('/').map(|row| row.chars().rev().collect()).collect();
    for start in
        [&format!("import {}", mirrored.join("/")), "play exam", "import D.CB/D.CB/AAFE/AAFE/JIHG"]
    {
        program.ok(start);
        assert_eq!(
            ["hint", "solve", "review 0"].map(|line| program.refused(line)),
            ["hints_off"; 3],
            "{start}"
        );
    }
    // Nor in a game that passes through it.
    program.ok("import B.CD/B.CD/EFAA/EFAA/GHIJ");
    program.ok("2l 3l");
    assert_eq!(["review", "review 1"].map(|line| program.refused(line)), ["hints_off"; 2]);
    // Even where the best move leads away, and only the one played reaches it.
    assert_eq!(program.refused("review 0"), "hints_off");
    program.ok("play classic");
    program.ok("hint");
}

#[test]
fn solving_a_mirrored_import_marks_the_layout() {
    let server = Server::start();
    let mut program = server.program();
    program.ok("import D.CB/D.CB/AAFE/AAFE/JIHG");
    program.ok("solve");
    assert_eq!(program.win("seven-paces")["ranked"], false);
}

#[test]
fn a_solution_that_leads_through_a_layouts_start_marks_it() {
    let server = Server::start();
    let mut program = server.program();
    program.ok("import 1003/1003/4225/4675/.8.9");
    program.ok("8l");
    program.ok("solve");
    assert_eq!(program.ok("play classic")["game"]["assisted"], true);
}
