//! Levels count as new from when they are first offered, by the server's clock.

use serde_json::json;

use super::harness::*;
use crate::clock::DAY;

const FIVE: &str = "A...../###### goal: .....A/......";

#[test]
fn a_level_is_news_until_it_is_solved_and_new_for_two_weeks() {
    let server = InProcess::start("");
    let (mut ada, login) = server.named("Ada");
    assert_eq!(ada.ok("news")["new_layouts"], 0);
    assert_has(&Client::player(server.address).say("layouts new"), "No level has been added");

    server.add_layout("mine.txt", FIVE);
    assert_has(&Client::player(server.address).say("news"), "There is a new level");
    let mut ada = server.program();
    assert_eq!(ada.ok(&login)["new_layouts"], 1);
    ada.win("mine");
    assert_eq!(ada.ok("news")["new_layouts"], 0);

    server.clock.advance(DAY * 14 - SECOND);
    assert_eq!(column(&server.program().ok("关卡 新"), "id"), json!(["mine"]));
    server.clock.advance(SECOND);
    assert_eq!(server.program().ok("layouts new")["rows"], json!([]));
}

#[test]
fn the_date_belongs_to_the_position_and_is_kept_in_the_database() {
    let first = InProcess::start("");
    first.add_layout("mine.txt", FIVE);
    first.runtime.block_on(first.services.store.flush()).unwrap();
    first.clock.advance(DAY * 13);

    let second = first.beside("");
    second.add_layout("renamed.txt", FIVE);
    assert_eq!(column(&second.program().ok("layouts new"), "id"), json!(["renamed"]));
    second.clock.advance(DAY);
    assert_eq!(second.program().ok("layouts new")["rows"], json!([]));
}
