//! Which cookies log a browser in, and how they are replaced and revoked.

use std::net::SocketAddr;

use serde_json::json;

use crate::harness::*;
use crate::web::{new_cookie, renewed, start};

fn name_with(web: SocketAddr, cookie: &str) -> Option<String> {
    let welcome = Tab::open(web, cookie).welcome;
    (welcome["returned"] == true).then(|| welcome["name"].as_str().unwrap().to_owned())
}

fn log_out(web: SocketAddr, cookie: &str) -> Response {
    Client::connect(web).request("POST /logout", &format!("Cookie: {cookie}\r\n"), "")
}

#[test]
fn a_cookie_from_before_a_name_or_a_login_does_not_get_the_name() {
    let (_server, web) = start("", &[]);
    let old = new_cookie(web);
    Tab::open(web, &old).ok("6d");
    let (unused, new) = (renewed(web, &old), renewed(web, &old));
    // The browser may never have received the new cookie.
    assert!(name_with(web, &old).is_some());
    let mut tab = Tab::open(web, &new);
    assert_eq!(tab.welcome["game"]["moves"], 1);
    let login = format!("login Ada {}", tab.ok("name Ada")["key"].as_str().unwrap());
    assert_eq!(
        [&old, &unused, &new].map(|cookie| name_with(web, cookie)),
        [None, None, Some("Ada".into())]
    );

    let planted = new_cookie(web);
    let mut tab = Tab::open(web, &planted);
    for line in ["7d", &login, "board", "quit"] {
        tab.ok(line);
    }
    assert_eq!(name_with(web, &planted), None);
}

#[test]
fn a_cookie_that_we_did_not_issue_is_never_adopted() {
    let (_server, web) = start("", &[]);

    let issued = new_cookie(web);
    let forged = format!("klotski=0000-0000-0000-0000.{}", issued.split_once('.').unwrap().1);

    for cookie in ["klotski=0000-0000-0000-0000", &forged] {
        assert_ne!(get(web, "/", &format!("Cookie: {cookie}\r\n")).cookie(), cookie);
        let mut tab = Tab::open(web, cookie);
        for line in ["6d", "quit"] {
            tab.ok(line);
        }
        assert_eq!(name_with(web, cookie), None);
    }
    assert_eq!(get(web, "/", &format!("Cookie: {issued}\r\n")).cookie(), issued);
}

#[test]
fn logging_out_or_being_forgotten_revokes_the_cookie() {
    let (_server, web) = start("", &[]);
    for script in
        [&["6d", "logout"][..], &["name Ada", "logout"], &["name Bo", "6d", "forget me", "yes"]]
    {
        let cookie = renewed(web, &new_cookie(web));
        let mut tab = Tab::open(web, &cookie);
        for line in script.iter().chain(&["7d", "quit"]) {
            tab.ok(line);
        }
        assert_eq!(name_with(web, &cookie), None, "{script:?}");
    }
    for line in ["6d", "name Cy"] {
        let cookie = renewed(web, &new_cookie(web));
        let mut tab = Tab::open(web, &cookie);
        tab.ok(line);
        assert_ne!(log_out(web, &cookie).cookie(), cookie);
        tab.event("bye");
        assert_eq!(name_with(web, &cookie), None, "{line}");
    }
}

#[test]
fn a_logout_that_cannot_be_stored_says_so_and_changes_nothing() {
    let (server, web) = start("", &[]);
    let cookie = renewed(web, &new_cookie(web));
    let mut tab = Tab::open(web, &cookie);
    tab.ok("name Ada");
    let lock = server.lock_database();
    assert_eq!(tab.ask("logout")["error"]["code"], "storage");
    let response = log_out(web, &cookie);
    assert_eq!((response.status, response.header("set-cookie")), (503, None));
    drop(lock);
    eventually(|| name_with(web, &cookie) == Some("Ada".into()));
}

#[test]
fn under_tls_only_the_prefixed_cookie_counts_but_one_from_the_last_release_is_moved_to_it() {
    let logins: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/release-2/logins.json")).unwrap();
    let folder = tempfile::TempDir::new().unwrap();
    write(
        folder.path(),
        "config/server.toml",
        "web = '127.0.0.1:0'\nforwarded_from = ['127.0.0.1']",
    );
    write(folder.path(), "data/klotski.db", include_bytes!("../fixtures/release-2/klotski.db"));
    let server = Server::within(folder);
    let web = server.port("web");
    let visit = |cookie: &str| {
        get(web, "/", &format!("X-Forwarded-Proto: https\r\nCookie: {cookie}\r\n"))
            .cookie()
            .to_owned()
    };
    let issued = visit("other=1");
    let value = issued.strip_prefix("__Host-klotski=").unwrap();
    assert_eq!(visit(&issued), issued);
    assert_ne!(visit(&format!("klotski={value}")), issued);

    let old = logins["sqlite"]["cookies"]["Wendy"].as_str().unwrap();
    let moved = visit(&format!("klotski={old}"));
    assert_eq!(moved, format!("__Host-klotski={old}"));
    let tab = Tab::try_open(web, &[("x-forwarded-proto", "https"), ("cookie", &moved)]).unwrap();
    assert_eq!(json!([tab.welcome["name"], tab.welcome["game"]["solved"]]), json!(["Wendy", true]));
}

#[test]
fn a_level_that_a_browser_has_opened_outlasts_a_kill() {
    let (mut server, web) = start("", &[]);
    let cookie = new_cookie(web);
    let mut tab = Tab::open(web, &cookie);
    tab.ok("6d");
    tab.ok("7d");
    let opened = tab.ok("play side-step")["own"].clone();
    server.stop("KILL");
    server.start_again();
    let mut tab = Tab::open(server.port("web"), &cookie);
    assert_eq!(tab.welcome["own"], opened);
    assert_eq!(tab.ok("resume classic")["game"]["moves"], 2);
}
