//! The web's pages, its objects and its WebSocket. `tests/web` has the game in a real browser.

use std::io::Read;
use std::net::SocketAddr;

use serde_json::json;

use crate::harness::*;

pub fn start(settings: &str, files: &[(&str, &str)]) -> (Server, SocketAddr) {
    let settings = format!("web = '127.0.0.1:0'\n{settings}");
    let server = Server::with(&[&[("config/server.toml", &*settings)], files].concat());
    let web = server.port("web");
    (server, web)
}

pub fn new_cookie(web: SocketAddr) -> String {
    get(web, "/", "").cookie().to_owned()
}

/// Asks for a new cookie, as the page does before `name` and `login`.
pub fn renewed(web: SocketAddr, cookie: &str) -> String {
    Client::connect(web)
        .request("POST /cookie", &format!("Cookie: {cookie}\r\n"), "")
        .cookie()
        .to_owned()
}

#[test]
fn it_is_off_until_asked_for() {
    assert!(!Server::start().log().contains("web on"));
}

#[test]
fn a_message_is_a_line_and_gets_one_object() {
    let (server, web) = start("", &[]);
    let (mut tab, (mut ada, _)) = (Tab::try_open(web, &[]).unwrap(), server.named("Ada"));
    let welcome = ["event", "guest", "returned", "easiest"].map(|field| tab.welcome[field].clone());
    assert_eq!(json!(welcome), json!(["welcome", true, false, "first-lesson"]));
    assert_eq!(tab.ask("GET / HTTP/1.1")["error"]["code"], "unknown_command");
    assert_eq!(tab.ok("6d\n9l\u{4}\r\n")["game"]["moves"], 2);
    assert_eq!(tab.ok("")["reply"], "board");
    for line in ["mode text", "keys", "keys raw"] {
        assert_eq!(tab.ask(line)["error"]["code"], "wrong_screen");
    }
    assert_eq!(tab.ask(&"x".repeat(70_000))["error"]["code"], "line_too_long");
    tab.ok("charset gbk");
    tab.ok("say 你好");
    assert_eq!(ada.event("chat")["text"], "你好");
    ada.ok("say 再见");
    assert_eq!(tab.event("chat")["text"], "再见");
    assert_has(tab.ok("quit")["login"].as_str().unwrap(), "login guest-");
    assert!(tab.socket.read().unwrap().is_close());
}

#[test]
fn a_cookie_brings_back_a_guest_whose_old_connection_still_stands() {
    let (mut server, web) = start("", &[]);
    let cookie = new_cookie(web);
    let mut first = Tab::open(web, &cookie);
    first.ok("6d");
    let second = Tab::open(web, &cookie);
    first.event("taken_over");
    assert_eq!(
        (&second.welcome["name"], &second.welcome["game"]["moves"]),
        (&first.welcome["name"], &json!(1))
    );
    assert_ne!(Tab::open(web, &new_cookie(web)).welcome["name"], first.welcome["name"]);

    let cookie = renewed(web, &cookie);
    let named = Tab::open(web, &cookie).ok("name Ada");
    assert!(!named["message"].to_string().contains("SSH"));
    server.restart();
    let (web, key) = (server.port("web"), named["key"].as_str().unwrap());
    assert_eq!(Tab::open(web, &cookie).welcome["name"], "Ada");
    let files = ["", "-wal"].iter().filter(|_| server.postgres.is_none());
    let stored =
        files.flat_map(|end| std::fs::read(server.path(&format!("data/klotski.db{end}"))).unwrap());
    let written = server.log() + &String::from_utf8_lossy(&stored.collect::<Vec<_>>());
    assert!(!written.contains(key) && !written.contains(&cookie["klotski=".len()..]));

    let mut elsewhere = server.program();
    elsewhere.ok(&format!("login Ada {key}"));
    elsewhere.ok("key");
    assert_eq!(Tab::open(web, &cookie).welcome["guest"], true);
}

#[test]
fn two_tabs_with_a_new_cookie_are_one_player() {
    let (_server, web) = start("", &[]);
    let cookie = new_cookie(web);
    let mut first = Tab::open(web, &cookie);
    Tab::open(web, &cookie).ok("6d");
    first.event("taken_over");
    assert_eq!(Tab::open(web, &cookie).welcome["game"]["moves"], 1);
}

#[test]
fn a_browser_comes_back_to_its_win_and_to_an_earlier_daily() {
    let (server, web) = start("", &[]);
    let cookie = renewed(web, &new_cookie(web));
    let mut tab = Tab::open(web, &cookie);
    let key = tab.ok("name Ada")["key"].as_str().unwrap().to_owned();
    let day = tab.ok("daily easy yesterday")["game"]["day"].clone();
    let mut tab = Tab::open(web, &cookie);
    assert!(day.is_string() && tab.welcome["game"]["day"] == day);
    tab.ok("play first-lesson");
    tab.ok("9u 8dr 0r");
    let mut tab = Tab::open(web, &cookie);
    assert_eq!(tab.ok("review")["history"], "9u 8dr 0r");
    assert_eq!(tab.ask("undo")["error"]["code"], "game_over");
    assert_eq!(server.program().ok(&format!("login Ada {key}"))["resumed"], false);
}

#[test]
fn a_visit_that_does_nothing_stores_nothing() {
    let (mut server, web) = start("", &[]);
    let mut tab = Tab::open(web, &new_cookie(web));
    for line in ["lang zh", "board", "layouts pictures"] {
        tab.ok(line);
    }
    server.restart();
    assert_has(&server.admin("--json status"), r#""players":0"#);
}

#[test]
fn in_an_outage_a_known_browser_is_told_that_it_is_a_guest() {
    let (server, web) = start("", &[]);
    let cookie = renewed(web, &new_cookie(web));
    Tab::open(web, &cookie).ok("name Ada");
    let lock = server.lock_database();
    let mut tab = Tab::open(web, &cookie);
    assert_eq!(json!([tab.welcome["guest"], tab.welcome["returned"]]), json!([true, null]));
    tab.ok("6d");
    drop(lock);
    eventually(|| Tab::open(web, &cookie).welcome["name"] == "Ada");
}

#[test]
fn a_race_waits_for_a_browser_that_has_gone_to_send_its_link() {
    let (server, web) = start("[race]\ncountdown_seconds = 0", &[]);
    let cookie = new_cookie(web);
    let mut host = Tab::open(web, &cookie);
    host.ok("race 5");
    let name = host.welcome["name"].as_str().unwrap().to_owned();
    drop(host);
    let (mut ada, _) = server.named("Ada");
    eventually(|| ada.ok("who")["players"] == 1);
    assert_eq!(ada.ok(&format!("join {name}"))["race"]["host"], "Ada");
    let mut host = Tab::open(web, &cookie);
    assert_eq!(host.welcome["race"]["racers"], json!([name, "Ada"]));
    assert_eq!(ada.refused("go"), "not_host");
    host.ok("go");
    assert_eq!(ada.event("race_start")["game"]["kind"], "race");
}

#[test]
fn a_race_is_rated_once_after_a_restart() {
    let (mut server, _) =
        start("[race]\ncountdown_seconds = 0\n[fair_play]\nfastest_move_ms = 0", &[]);
    let ((mut ada, as_ada), (mut bo, as_bo)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("race 12");
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    let way = solution(ada.ok("export json")["text"].as_str().unwrap(), "moves");
    let (first, rest) = way.split_once(' ').unwrap();
    assert_eq!(ada.ok(&way)["result"]["place"], 1);
    bo.ok(first);
    server.restart();
    let mut bo = server.program();
    assert_eq!(bo.ok("top race")["players"], 0);
    assert_eq!(bo.ok(&as_bo)["game"]["moves"], 1);
    assert_eq!(bo.ok(rest)["result"]["place"], 2);
    assert_eq!(column(&bo.event("race_over"), "name"), json!(["Ada", "Bo"]));
    server.restart();
    let mut ada = server.program();
    assert_eq!(ada.ok(&as_ada)["seconds"], json!(null));
    assert_eq!(column(&ada.ok("top race"), "races"), json!([1, 1]));
}

#[test]
fn the_objects_are_those_of_json_mode() {
    let (server, web) = start("", &[]);
    server.admin("contest open quiz --layouts first-lesson --minutes 1");
    server.named("小明").0.win("first-lesson");
    server.admin("contest close quiz");
    let mut program = server.program();
    eventually(|| {
        column(&program.ok("layouts"), "optimal")
            .as_array()
            .unwrap()
            .iter()
            .all(|optimal| optimal["steps"].is_u64())
    });
    for (path, line) in [
        ("/api/top/first-lesson", "top first-lesson"),
        ("/api/top/first-lesson?by=steps&page=2", "top first-lesson steps page 2"),
        ("/api/top/cars/green-light", "top cars/green-light"),
        ("/api/top/all", "top all"),
        ("/api/top/quiz", "top contest quiz"),
        ("/api/top/sprint/all", "top sprint all"),
        ("/api/top/daily/easy", "top daily easy"),
        ("/api/top/nothing", "top nothing"),
        ("/api/layouts", "layouts"),
        ("/api/player/%E5%B0%8F%E6%98%8E", "stats 小明"),
        ("/api/player/nobody", "stats nobody"),
    ] {
        let (response, wanted) = (get(web, path, ""), program.ask(line));
        assert_eq!(response.status, if wanted["ok"] == true { 200 } else { 404 }, "{path}");
        assert_eq!(response.json(), wanted, "{path}");
    }
}

#[test]
fn a_layouts_page_has_the_optimum_a_histogram_and_the_nc_line_and_no_script() {
    let layout = "name = '<script>alert(1)</script>'\ngrid = '1223/4553/677./0089/00.9'";
    let (server, web) = start("", &[("config/packs/p/x.toml", layout)]);
    let cookie = new_cookie(web);
    let mut tab = Tab::open(web, &cookie);
    tab.ok("play p/x");
    tab.ok("8d 9u 8u 9d 8d 9u 8r 0r");
    for name in ["Ada", "Bo"] {
        let (mut player, _) = server.named(name);
        player.ok("play p/x");
        player.ok("9u 8dr 0r");
    }
    let response = get(web, "/top/p/x", &format!("Cookie: {cookie}\r\n"));
    assert_has(response.header("content-security-policy").unwrap(), "default-src 'self'");
    let page = response.text();
    assert_has(&page, "The optimum</th><td>3</td>");
    assert_has(&page, "3: 2. 4: 0. 5: 0. 6: 0. 7: 0. 8: 1.");
    assert_has(&page, r#"<tr class="you"><td>3</td>"#);
    assert_has(&page, &format!("nc 127.0.0.1 {}", server.address.port()));
    for path in ["/top/p/x", "/top/p", "/top", "/player/Ada"] {
        let page = get(web, path, "").text();
        assert!(page.contains("Ada") && !page.contains("<script"), "{path}: {page}");
    }
}

#[test]
fn a_contests_page_refreshes_until_its_end_and_keeps_its_secret() {
    let (server, web) = start("", &[]);
    server.admin("contest open later --fresh 5 --minutes 5 --starts 1h");
    let page = get(web, "/top/later", "");
    assert!(page.header("refresh").is_some() && !page.text().contains("later/1"));
    assert_has(&page.text(), &format!("{web}<span>/contest/later"));
    for path in ["/top/later/1", "/api/top/later/1"] {
        assert_eq!(get(web, path, "").status, 404);
    }
    server.admin("contest open now --fresh 5 --minutes 5");
    assert_has(&get(web, "/top/contest/now", "").text(), "The optimum is 5 moves");
    assert_eq!(get(web, "/top/now?still=1", "").header("refresh"), None);
    assert_has(&get(web, "/top/now?lang=en&still=1", "").text(), "\"?still=1&#38;lang=zh\"");
    server.admin("contest close now");
    assert_eq!(get(web, "/top/now", "").header("refresh"), None);
}

#[test]
fn the_language_is_the_choice_or_the_browsers_or_the_servers() {
    let (_server, web) = start("lang = 'zh'", &[]);
    let is_english = |path, headers: &str| get(web, path, headers).text().contains("Leaderboard");
    let browsers =
        ["", "Accept-Language: fr,EN-gb;q=0.8,zh;q=0.5\r\n", "Accept-Language: zh-TW,en\r\n"];
    assert_eq!(browsers.map(|headers| is_english("/top", headers)), [false, true, false]);
    let choice = get(web, "/top?lang=en", browsers[2]);
    assert!(is_english(
        "/top",
        &format!("Cookie: other=é; {}\r\n{}", choice.cookie(), browsers[2])
    ));
}

#[test]
fn a_page_passes_over_what_it_cannot_read_in_a_query() {
    let (_server, web) = start("", &[]);
    for path in ["/", "/top", "/top/classic", "/me"] {
        for query in
            ["lang=fr", "lang=", "page=x&by=%ff", "page=0&page=-1", "%", "from=singlemessage&&="]
        {
            let page = get(web, &format!("{path}?{query}"), "");
            assert!(page.status == 200 && page.text().contains("lang=\"en\""), "{path}?{query}");
        }
        assert_has(&get(web, &format!("{path}?lang=zh-CN"), "").text(), "<html lang=\"zh-Hans\"");
    }
    for path in ["/play/%ff", "/top/%ff", "/player/%ff"] {
        assert_has(&get(web, path, "").text(), "There is no such page");
    }
    let refused = get(web, "/api/top/classic?by=luck", "");
    assert_eq!((refused.status, &refused.json()["error"]["code"]), (400, &json!("usage")));
}

#[test]
fn a_projected_contest_shows_the_whole_class_and_a_qr_code_that_phones_can_use() {
    let (server, web) = start("", &[]);
    server.admin("contest open class --layouts first-lesson --minutes 5");
    for pupil in 0..25 {
        let (mut pupil, _) = server.named(&format!("Pupil{pupil}"));
        pupil.ok("play first-lesson");
        pupil.ok("9u 8dr 0r");
    }
    let page = get(web, "/top/contest/class", "").text();
    assert_eq!(page.matches(">Pupil").count(), 25);
    assert!(page.contains("works only on this computer") && !page.contains("viewBox=\"-3 -3"));
    let mut browser = Client::connect(web);
    browser.send("GET /top/contest/class HTTP/1.1\r\nHost: school.example\r\n\r\n");
    let page = browser.until("</html>");
    assert!(!page.contains("works only on this computer") && page.contains("viewBox=\"-3 -3"));
    assert_has(&get(web, "/top/first-lesson?page=2", "").text(), "Page 2 of 3 · 25 players");
}

#[test]
fn pages_agree_on_solves_and_link_only_to_replays_that_are_shown() {
    let (server, web) = start("", &[]);
    let (mut ada, _) = server.named("Ada");
    ada.win("first-lesson");
    ada.ok("daily easy");
    let way = solution(ada.ok("export json")["text"].as_str().unwrap(), "moves");
    ada.ok(&way);
    assert_eq!(ada.ok("top all")["rows"][0]["solves"], 1);
    assert_has(&get(web, "/player/Ada", "").text(), "<b>1</b> <span>layouts solved");
    assert_has(&get(web, "/top/first-lesson", "").text(), "/replay/Ada/first-lesson\">Replay");
    let daily = get(web, "/top/daily-easy", "").text();
    assert!(daily.contains("held by") && !daily.contains("/replay/"), "{daily}");
}

#[test]
fn the_editors_check_gives_an_optimum_unless_it_would_help_with_a_guarded_board() {
    let (server, web) = start("", &[]);
    let check = |text: &str| Client::connect(web).request("POST /api/check", "", text);
    let near = "1223/4553/6779/0089/00..";
    assert_eq!(check(near).json()["game"]["optimal"]["moves"], 2);
    assert_eq!(check(".AA./.AA./BBBB/..../....").json()["error"]["code"], "unsolvable");
    assert_eq!(check(&".".repeat(70_000)).status, 400);
    let error = check("A../..# goal: .../..A").json()["error"].clone();
    assert_eq!(json!([error["cause"], error["cell"]]), json!(["goal_on_wall", [1, 2]]));
    server.admin("contest open quiz --layouts first-lesson --minutes 5");
    assert_eq!(check(near).json()["game"]["optimal"]["moves"], json!(null));
}

#[test]
fn layouts_with_pictures_come_a_page_at_a_time() {
    let boards: Vec<_> = (1..=61)
        .map(|width| format!("A.{0}/..{0} goal: ..{0}/.A{0}", ".".repeat(width % 30)))
        .collect();
    let (server, _) = start("", &[("config/packs/p/c.txt", &boards.join("\n"))]);
    let mut program = server.program();
    assert_eq!(program.ok("layouts pictures")["layouts"], 55);
    assert!(!program.ask("layouts picturesclassic").to_string().contains("横刀立马"));
    let last = program.ok("layouts pictures p page 2");
    assert_eq!(
        json!([last["pages"], last["layouts"], last["rows"].as_array().unwrap().len()]),
        json!([2, 61, 1])
    );
    assert_eq!(last["rows"][0]["picture"]["grid"][0][0], 0);
}

#[test]
fn a_first_visit_is_under_100_kb_and_all_from_here() {
    let (_server, web) = start("", &[]);
    let page = get(web, "/", "").text();
    let mut paths: Vec<_> = page
        .split('"')
        .filter(|part| part.starts_with("/assets/"))
        .filter_map(|path| path.split('#').next())
        .collect();
    paths.sort_unstable();
    paths.dedup();
    let mut bytes = page.len();
    for path in &paths {
        let (packed, mut text) = (get(web, path, "Accept-Encoding: gzip\r\n"), String::new());
        flate2::read::GzDecoder::new(&packed.body[..]).read_to_string(&mut text).unwrap();
        assert_eq!(text, get(web, path, "").text());
        assert!(!text.replace("http://www.w3.org/2000/svg", "").contains("://"), "{path}");
        bytes += packed.head.len() + packed.body.len();
    }
    assert!(paths.len() == 4 && bytes < 100_000 && !page.contains("://"), "{bytes}");
}
