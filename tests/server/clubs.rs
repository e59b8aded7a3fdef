//! Clubs through the web port and the admin's socket. `src/clubs/tests.rs` has their rules.

use serde_json::{Value, json};

use crate::harness::*;
use crate::web::{new_cookie, renewed, start};

#[test]
fn pages_and_the_api_show_a_pupil_only_to_their_club() {
    let (server, web) = start("", &[]);
    let cookie = renewed(web, &new_cookie(web));
    let mut teacher = Tab::open(web, &cookie);
    teacher.ok("name Teacher");
    let club = teacher.ok("club new <7B>")["club"]["id"].as_str().unwrap().to_owned();
    let key = teacher.ok("club add Xiaoming")["rows"][0]["key"].as_str().unwrap().to_owned();
    teacher.ok("club contest quiz --layouts first-lesson --minutes 5");
    let mut pupil = server.program();
    pupil.ok(&format!("login Xiaoming {key}"));
    pupil.win("first-lesson");

    let shows_pupil = |path: &str, headers: &str| {
        let response = get(web, path, headers);
        response.status == 200 && text(&response.body).contains("Xiaoming")
    };
    let narrowed = format!("/top/first-lesson?club={club}");
    let for_members = ["/player/Xiaoming", "/top/contest/quiz", &narrowed];
    let as_teacher = format!("Cookie: {cookie}\r\n");
    for path in for_members {
        assert_eq!(
            [shows_pupil(path, &as_teacher), shows_pupil(path, "")],
            [true, false],
            "{path}"
        );
        assert!(!shows_pupil(&format!("/api{path}"), &as_teacher), "{path}");
    }
    for path in ["/top", "/top/first-lesson", "/api/top", "/api/top/first-lesson"] {
        assert!(!shows_pupil(path, &as_teacher), "{path}");
    }
    assert!(!text(&get(web, "/top", "").body).contains("quiz"));
    assert!(!text(&get(web, &narrowed, &as_teacher).body).contains("<7B>"));
    assert!(!server.log().contains(&key));
    assert_has(&server.admin("export"), "Xiaoming,first-lesson");
}

#[test]
fn the_admin_lists_clubs_and_tells_namesakes_apart_by_their_ids() {
    let server = Server::start();
    for name in ["Ada", "Bo"] {
        server.named(name).0.ok("club new 7B");
    }
    let (code, said) = server.try_admin("club close 7B");
    assert_eq!(code, 1);
    assert_has(&said, "several clubs");
    let list: Value = serde_json::from_str(&server.admin("--json club list")).unwrap();
    assert_eq!(column(&list, "members"), json!([1, 1]));
    let (id, owner) =
        (list["rows"][0]["id"].as_str().unwrap(), list["rows"][1]["owner"].as_str().unwrap());
    server.admin(&format!("club close {id}"));
    assert_has(&server.admin("club members 7B"), owner);
}

#[test]
fn qr_codes_are_made_in_small_batches() {
    let (_server, web) = start("", &[]);
    let post =
        |lines| Client::connect(web).request("POST /qr", "", &"http://a/card#b\n".repeat(lines));
    let codes: Value = serde_json::from_slice(&post(2).body).unwrap();
    assert_eq!((&codes[1][0], post(51).status), (&json!(21), 413));
}
