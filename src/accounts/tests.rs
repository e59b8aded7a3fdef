//! Names, keys, logging in, and what becomes of guests.

use crate::harness::*;

#[test]
fn a_key_can_be_replaced_and_a_player_forgotten() {
    let server = Harness::start("");
    let (mut ada, old) = server.named("Ada");
    ada.win("first-lesson");
    let new = format!("login Ada {}", ada.ok("key")["key"].as_str().unwrap());
    let mut other = server.program();
    (0..4).for_each(|_| assert_eq!(other.refused(&old), "bad_login"));
    other.ok(&new);
    other.ok("forget me");
    other.ok("board");
    assert_eq!(other.refused("yes"), "unknown_command");
    other.ok("forget me");
    other.ok("yes");
    let server = server.restart();
    let mut program = server.program();
    assert_eq!(
        (program.refused(&new), program.ok("top all")["players"].clone()),
        ("bad_login".to_owned(), json!(0))
    );
}

#[test]
fn a_line_that_cannot_be_read_is_no_to_being_forgotten() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    for (line, code) in [
        (b"\xc3(\n".to_vec(), "bad_encoding"),
        ([&[b'x'; 70_000][..], b"\n"].concat(), "line_too_long"),
    ] {
        ada.ok("forget me");
        ada.send(line);
        assert_eq!(ada.reply()["error"]["code"], code);
        assert_eq!(ada.refused("yes"), "unknown_command");
    }
}

#[test]
fn logging_in_keeps_what_a_guest_just_won() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok(&solution("classic", Metric::Steps));
    let mut guest = server.program();
    guest.win("classic");
    guest.ok(&login);
    let server = server.restart();
    let mut program = server.program();
    let (by_moves, by_steps) = (program.ok("top"), program.ok("top steps"));
    assert_eq!(column(&by_moves, "name"), json!(["Ada"]));
    assert_eq!(
        (column(&by_moves, "moves"), column(&by_steps, "steps")),
        (json!([81]), json!([116]))
    );
}

#[test]
fn a_guests_results_lapse_one_by_one_unless_claimed() {
    let server = Harness::start("guest_days = 2");
    let (mut guest, mut claimer) = (server.program(), server.program());
    guest.win("first-lesson");
    claimer.win("first-lesson");
    server.clock.advance(DAY);
    guest.win("seven-paces");
    claimer.ok("name Ada");
    server.clock.advance(DAY + MINUTE * 10);
    eventually(|| column(&guest.ok("top first-lesson"), "name") == json!(["Ada"]));
    assert_eq!(guest.ok("top seven-paces")["players"], 1);
    server.clock.advance(DAY);
    eventually(|| guest.ok("top seven-paces")["players"] == 0);
    assert_eq!(server.database().number("SELECT COUNT(*) FROM players"), 1);
}

#[test]
fn a_forgotten_name_leaves_the_feed_too() {
    let server = Harness::start("");
    let (mut ada, _) = server.named("Ada");
    ada.ok("forget me");
    ada.ok("yes");
    let mut database = server.database();
    assert_eq!(database.number("SELECT COUNT(*) FROM feed"), 2);
    eventually(|| {
        server.clock.advance(MINUTE * 10);
        database.number("SELECT COUNT(*) FROM feed") == 0
    });
}
