//! What the files of the config folder add to the built-in levels, and what the admin is told of them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

/// Boards of 7 and 13 moves that are not built in.
const SEVEN: &str = "BC.D/BC.D/EFAA/EFAA/GHIJ";
const THIRTEEN: &str = "BCCD/EAAF/EAAF/GHIJ/G..J";
const FIVE: &str = "A...../###### goal: .....A/......";
const CLASSIC: &str = "BAAC/BAAC/DEEF/DGHF/I..J";

fn ids(player: &mut Client, line: &str) -> Vec<String> {
    serde_json::from_value(column(&player.ok(line), "id")).unwrap()
}

fn put(server: &Server, file: &str, content: impl AsRef<[u8]>) {
    write(&server.path("config"), file, content);
}

fn admin_json(server: &Server, order: &str) -> Value {
    serde_json::from_str(&server.try_admin(&format!("--json {order}")).1).unwrap()
}

#[test]
fn a_file_adds_one_level_and_keeps_the_tables() {
    let server = Server::start();
    let (mut ada, _) = server.named("Ada");
    ada.win("first-lesson");
    let before = ids(&mut ada, "layouts").len();
    put(&server, "layouts/mine.txt", FIVE);
    eventually(|| ids(&mut ada, "layouts").len() != before);
    assert_eq!(ids(&mut ada, "layouts").len(), before + 1);
    assert_eq!(column(&ada.ok("top all"), "name"), json!(["Ada"]));
    // The change was live before the admin asked, and is reported all the same, once.
    let report = server.admin("reload");
    assert_has(&report, "added: mine (layouts/mine.txt)");
    assert_has(&report, &format!("On offer: {} ({before} built in, 1 from", before + 1));
    assert_has(&server.admin("reload"), "0 added, 0 changed, 0 removed");
}

#[test]
fn a_file_with_a_built_in_id_or_position_takes_its_place() {
    let server = Server::start();
    let mut player = server.program();
    let before = ids(&mut player, "layouts");
    put(&server, "layouts/hughes.txt", FIVE);
    put(&server, "layouts/classic.txt", CLASSIC);
    server.admin("reload");
    assert_eq!(ids(&mut player, "layouts lessons").len(), 15);
    std::fs::remove_file(server.path("config/layouts/classic.txt")).unwrap();
    server.admin("reload");
    put(&server, "layouts/ours.txt", CLASSIC);
    // A pack that includes a main level leaves it where it is.
    put(&server, "packs/basics/first.txt", "CDB74E000");
    assert_has(&server.admin("reload"), "removed: built-in classic (replaced by ours,");
    let after = ids(&mut player, "layouts");
    assert_eq!(after.len(), before.len() + 1);
    assert!(after.contains(&"first-lesson".into()) && !after.contains(&"classic".into()));
    assert_eq!(player.ok("play hughes")["game"]["optimal"]["moves"], 1);
    assert_eq!(player.ok("play classic")["game"]["layout"], "ours");
    assert_eq!(server.program().ok("board")["game"]["layout"], "ours");

    fs::remove_file(server.path("config/layouts/ours.txt")).unwrap();
    server.admin("reload");
    assert_eq!(player.ok("play classic")["game"]["layout"], "classic");
}

#[test]
fn the_main_manifest_orders_hides_and_drops_the_built_in_levels() {
    let manifest =
        "order = ['mine.txt', 'classic']\nhide = ['Hughes', 'cars', 'courtyards/pagoda', 'nope']";
    let server =
        Server::with(&[("config/layouts/pack.toml", manifest), ("config/layouts/mine.txt", FIVE)]);
    let mut player = server.program();
    assert_eq!(ids(&mut player, "layouts pictures")[..3], ["mine", "classic", "first-lesson"]);
    assert_eq!(player.ok("play 2")["game"]["layout"], "classic");
    let all = ids(&mut player, "layouts");
    assert!(all.contains(&"courtyards/rockery".into()));
    assert!(
        !all.iter().any(|id| id == "hughes" || id.starts_with("cars/") || id.ends_with("/pagoda"))
    );
    assert_has(&server.admin("status"), "hide lists 'nope', which is no level or pack");

    put(&server, "layouts/pack.toml", "hide = ['classic']");
    server.admin("reload");
    assert_eq!(player.refused("play classic"), "no_such_layout");
    put(&server, "layouts/pack.toml", "shipped = false");
    assert_has(&server.admin("reload"), "On offer: 1 (0 built in");
    assert_eq!(server.program().ok("board")["game"]["layout"], "mine");
    // A slip in the manifest does not bring them back.
    put(&server, "layouts/pack.toml", "shipped = no");
    assert_has(&server.try_admin("reload").1, "refused: layouts/pack.toml:1:");
    assert_eq!(ids(&mut player, "layouts"), ["mine"]);
}

#[test]
fn a_folder_in_layouts_is_a_pack_and_adds_to_one_of_its_name() {
    let server = Server::with(&[
        ("config/layouts/Week 1/pack.toml", "name = 'Homework'\norder = 'file'"),
        ("config/layouts/Week 1/set.csv", &format!("{THIRTEEN}\n{SEVEN}")),
        ("config/layouts/cars/mine.txt", "ooBoAABooooooCCo"),
        ("config/packs/courtyards/only.txt", FIVE),
    ]);
    let mut player = server.program();
    assert_eq!(ids(&mut player, "layouts homework"), ["week-1/set-1", "week-1/set-2"]);
    assert_eq!(ids(&mut player, "layouts 挪车").len(), 41);
    assert_eq!(ids(&mut player, "layouts courtyards"), ["courtyards/only"]);
}

#[test]
fn the_admin_is_told_of_each_refused_or_passed_over_file_with_the_faults_last() {
    let server = Server::start();
    for (file, content) in [
        ("layouts/good.txt", FIVE),
        ("layouts/short.txt", "BAAC\nBAAC\nDEE\nDGHF\nI..J"),
        ("layouts/sheet.csv", "B,A,A,C"),
        ("layouts/bare", SEVEN),
        ("layouts/#1.txt", SEVEN),
        ("pack.toml", "shipped = false"),
        ("beside.txt", SEVEN),
        ("packs/loose.txt", SEVEN),
        ("packs/own/board.md", SEVEN),
        // These look like no layout.
        ("layouts/README.txt", "Our boards."),
        ("layouts/todo", "Make a harder one."),
        ("layouts/good.txt~", SEVEN),
        ("notes.txt", "The class is at four."),
    ] {
        put(&server, file, content);
    }
    let (code, report) = server.try_admin("reload");
    assert_eq!((code, report.lines().count()), (1, 11), "{report}");
    assert!(report.lines().last().unwrap().starts_with("refused: layouts/short.txt:3:1: row 3"));
    assert_has(&server.admin("status"), "refused: layouts/short.txt:3:1");
    let status = admin_json(&server, "status");
    let passed_over = status["passed_over"].as_array().unwrap().iter();
    let files: Vec<_> =
        passed_over.map(|line| line.as_str().unwrap().split(':').next().unwrap()).collect();
    assert_eq!(
        files,
        [
            "beside.txt",
            "layouts/#1.txt",
            "layouts/bare",
            "layouts/sheet.csv",
            "pack.toml",
            "packs/loose.txt",
            "packs/own/board.md"
        ]
    );

    put(&server, "layouts/short.txt", THIRTEEN);
    put(&server, "layouts/good.txt", SEVEN);
    let report = admin_json(&server, "reload");
    assert_eq!([&report["added"], &report["changed"]], [&json!(["short"]), &json!(["good"])]);
    assert_eq!(admin_json(&server, "status")["refused"], json!([]));
}

#[test]
fn the_printed_legend_and_a_declared_encoding_load_what_was_refused() {
    let server = Server::start();
    let french =
        encoding_rs::WINDOWS_1252.encode("Théâtre des ânes\n3113\n3113\n4224\n4224\n4004").0;
    put(&server, "layouts/theatre.txt", french);
    let (_, report) = server.try_admin("reload");
    assert_has(
        &report,
        "line 1 is not UTF-8 text. Save the file as UTF-8, or declare its encoding",
    );

    put(&server, "layouts/pack.toml", "encoding = 'windows-1252'");
    let (_, report) = server.try_admin("reload");
    let line = report.lines().find(|line| line.contains("wide=2, tall=3, single=4")).unwrap();
    put(&server, "layouts/pack.toml", format!("encoding = 'windows-1252'\n{line}"));
    // Neither key touches the built-in levels.
    assert_has(&server.admin("reload"), "1 added, 0 changed, 0 removed");
    let mut player = server.program();
    let row = player.ok("layouts new")["rows"][0].clone();
    assert_eq!([&row["name"], &row["optimal"]["moves"]], [&json!("Théâtre des ânes"), &json!(44)]);

    let length = |flags: &[&str]| {
        let mut solve = klotski(server.folder.path());
        let output =
            solve.args(["solve", "--json", "config/layouts/theatre.txt"]).args(flags).output();
        serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["length"].clone()
    };
    assert_eq!(length(&[]), 44);
    fs::remove_file(server.path("config/layouts/pack.toml")).unwrap();
    assert_eq!(length(&["--encoding", "latin1"]), Value::Null);
    assert_eq!(length(&["--encoding", "latin1", "--legend", "wide=2, tall=3, single=4"]), 44);
}

#[test]
fn the_greeting_is_in_the_players_language() {
    let server = Server::start();
    let greeting = |hello| {
        server.admin("reload");
        server.player().say(hello)
    };
    assert_has(&greeting("你好"), "每个成绩都会与最优解比较");
    assert!(klotski(server.folder.path()).arg("init").output().unwrap().status.success());
    put(&server, "motd.txt", "Exam at four.");
    assert_has(&greeting("你好"), "Exam at four.");
    put(&server, "motd_zh.txt", "四点考试。");
    assert_has(&greeting("你好"), "四点考试。");
    assert_has(&Client::connect(server.address).until("\n> "), "Exam at four.");
    put(&server, "motd_zh.txt", encoding_rs::GBK.encode("五点考试。").0);
    assert_has(&server.try_admin("reload").1, "motd_zh.txt: line 1 is not UTF-8 text");
    assert_has(&server.player().say("你好"), "四点考试。");
}

#[test]
fn init_adds_one_example_and_with_levels_a_deleted_file_removes_its_level() {
    let built_in = ids(&mut Server::start().program(), "layouts").len();
    let folder = TempDir::new().unwrap();
    let init = |flags: &[&str], folder: &std::path::Path| {
        text(&klotski(folder).arg("init").args(flags).output().unwrap().stdout)
    };
    write(folder.path(), "config/motd.txt", "mine");
    assert_has(&init(&[], folder.path()), "Wrote 3 files to config, and kept 1");
    assert_eq!(fs::read_to_string(folder.path().join("config/motd.txt")).unwrap(), "mine");
    let server = Server::within(folder);
    let mut player = server.program();
    assert_eq!(ids(&mut player, "layouts").len(), built_in + 1);

    // Each key that the example shows as a comment is right as it stands.
    let example = fs::read_to_string(server.path("config/layouts/example.toml")).unwrap();
    let is_key = |rest: &&str| !rest.starts_with(' ');
    let lines: Vec<_> =
        example.lines().map(|line| line.strip_prefix('#').filter(is_key).unwrap_or(line)).collect();
    put(&server, "layouts/example.toml", lines.join("\n"));
    assert_has(&server.admin("reload"), "changed: example");

    init(&["--levels"], server.folder.path());
    assert_has(&server.admin("reload"), "0 added, 0 changed, 0 removed. On offer:");
    fs::remove_file(server.path("config/layouts/classic.toml")).unwrap();
    fs::remove_dir_all(server.path("config/packs/cars")).unwrap();
    assert_has(&server.admin("reload"), "41 removed");
    assert_eq!(player.refused("play classic"), "no_such_layout");
}

#[test]
fn boards_wait_for_a_broken_manifest_that_says_how_they_are_written() {
    let server = Server::with(&[
        ("config/packs/p/pack.toml", "legend = 'goal=A'\nname = My pack"),
        ("config/packs/p/a.txt", "AA.B../C..B.D/CRRB.D/C....D/..EFF./..E..."),
    ]);
    let mut player = server.program();
    assert_eq!(player.refused("play p/a"), "no_such_layout");
    assert_has(&server.admin("status"), "a.txt: it waits until the pack.toml beside it is mended");
    put(&server, "packs/p/pack.toml", "legend = 'goal=A'");
    server.admin("reload");
    assert_eq!(player.ok("play p/a")["game"]["optimal"]["moves"], 2);
}

#[test]
fn a_pack_called_new_does_not_hide_the_other_new_levels() {
    let server = Server::with(&[("config/layouts/new/a.txt", SEVEN)]);
    put(&server, "layouts/mine.txt", FIVE);
    server.admin("reload");
    assert_eq!(ids(&mut server.program(), "layouts new"), ["mine", "new/a"]);
}
