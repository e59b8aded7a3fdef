use std::time::SystemTime;

use crate::release::pin;
use crate::release::stage::{BEST, LONGER};

#[test]
fn layouts() {
    pin("layouts", "", |stage| {
        stage.guest("Ada");
        stage.types(
            "Ada",
            "layouts | play First Lesson | play 横刀立马 | play clasic | play zzzzzz",
        );
        stage.types("Ada", "play | play 1A9BF0C00 | play 1AAAAFFFF | random 12 | random 139");
    });
}

#[test]
fn next() {
    pin("next", "", |stage| {
        stage.named("Ada");
        stage.types("Ada", "next | 1rr 0rdrd | next");
        stage.unrecorded("Ada", &format!("{LONGER} | play exam | 4r 6u 7l 8u 0r"));
        stage.types("Ada", "next | layouts");
        stage.unrecorded("Ada", &crate::harness::solution("classic", "moves"));
        stage.types("Ada", "next");
    });
}

#[test]
fn pages() {
    pin("layout-pages", "", |stage| {
        for length in 1..=17 {
            let cells = ".".repeat(length);
            let layout = format!("grid = 'A{cells}/.{cells}'\ngoal = '{cells}A/.{cells}'");
            stage.add_layout(&format!("lane-{length:02}"), &layout);
        }
        stage.server.restart();
        stage.guest("Ada");
        stage.types("Ada", "layouts | layouts 2 | layouts page 9 | layouts 0");
    });
}

#[test]
fn daily() {
    pin("daily", "", |stage| {
        let today = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / (24 * 60 * 60);
        for day in [today, today + 1] {
            stage.server.sql(&format!(
                "INSERT INTO dailies VALUES ({day}, 'daily', '1123/4553/677./0089/00.9')"
            ));
        }
        stage.server.restart();
        stage.named("Ada");
        stage.named("Bo");
        stage.types("Bo", "watch Ada");
        stage.types("Ada", "top daily | daily | hint");
        stage.hears("Bo", "watch_ended");
        stage.types("Bo", "watch Ada | who");
        stage.types(
            "Ada",
            &format!("9u | save | load | play daily | restart | {BEST} | top | stats"),
        );
        stage.types("Bo", "top daily steps | replay Ada daily");
        stage.types("Ada", "share | review | review 1 | daily");
    });
}

#[test]
fn transfer() {
    pin("transfer", "", |stage| {
        stage.guest("Ada");
        stage.unrecorded("Ada", "6d 9l 5d | undo");
        stage.types("Ada", "export | export txt | export grid | export code | export pdf");
        let save =
            r#"{"version":1,"layout":"1003/1003/4225/4675/8..9","history":"13d19l","redo":"11d"}"#;
        stage.types(
            "Ada",
            &format!("import {save} | redo | import {} | {}", &save[..13], &save[13..]),
        );
        stage.types("Ada", r"import BAAC/BAAC/\ | DEEF/DGHF/I..J | import | BAAC | history");
        stage.types("Ada", "import | BAAC | BAAC | DEEF | DGHF | I..J |");
        stage.types("Ada", "import A.B/... goal: B.A/... | export code | export txt");
        stage.types("Ada", "import ..../..../..../.AA./.AA. | import AB. goal: ..A");
        stage.unrecorded("Ada", &format!("play classic | {}", "6d 7d 6u 7u ".repeat(80)));
        stage.types("Ada", "export json");
    });
}

#[test]
fn bad_layouts() {
    const FAULTS: &[&str] = &[
        "# just a comment",
        r#"{"version":1,"layout":7}"#,
        r#"{"version":99,"layout":"1003/1003/4225/4675/8..9"}"#,
        "BAACXYZ",
        "BAAC/BAAC/DEE/DGHF/I..J",
        "1A9BF0C01",
        "B A A C/B A A C/D E E F/D G H F/I . . JJJ",
        "BAAC/BAAC/DEEF/DGHF/I..\u{301}",
        "A./.. goal: A",
        "A./.. goal: ../.Z",
        "nowhere at: 0 0 1/1 0 0",
        "classic at: 0 0 1/1 0",
        "classic at: 0 0 1/0 0 1",
        "classic at: 0 0 1/1 0 0",
        "0 0 1/1 0 1/2 2 1/3 0 3/4 2 0/5 2 3/6 3 1/7 3 2/8 4 0/9 4 3",
        "0 0 1/1 0 0/2 2 1/3 0 3/4 2 0/5 2 3/6 3 1/7 3 2/8 4 0/9 9 9",
        r#"{"Chessmen":{"0":{"StartPoint":[0,1],"GridNums":3,"Direction":0}}}"#,
        r#"{"Array":[["兵"]],"Chessmen":{"0":{"Code":"曹","StartPoint":[0,0],"GridNums":4,"Direction":0}}}"#,
        r#"{"version":1,"layout":"1003/1003/4225/4675/8..9","labels":"1 1"}"#,
        r#"{"version":1,"layout":"1003/1003/4225/4675/8..9","history":"what"}"#,
        r#"{"version":1,"layout":"1003/1003/4225/4675/8..9","history":"13u"}"#,
        "A................................/.................................",
        "BAAC/BAAC/DEEF/DGHF/B..J",
        "AB../CD..",
        "AABB/AABB/..../....",
        "AA./AA./...",
        "A./.. goal: ../..",
        "AA/.. goal: .A/.A",
        "A./.# goal: ../.A",
        "AB/CD goal: ../.A",
        "1130/1130/2244/4422/4444",
        "X02H/O31V/B24H/P50V/D20H",
    ];
    pin("bad-layouts", "", |stage| {
        stage.guest("Ada");
        for layout in FAULTS {
            stage.types("Ada", &format!("import {layout}"));
        }
        let pieces: Vec<_> = ('一'..).skip(1).take(150).collect();
        let rows: Vec<String> = pieces.chunks(15).map(|row| row.iter().collect()).collect();
        let goal = format!("{}{}", ".".repeat(14), pieces[0]) + &"/...............".repeat(9);
        let crowded = format!("import {}", rows.join("/"));
        stage.sends("Ada", "an import whose first row reads as a title", &crowded);
        stage.sends("Ada", "an import of 150 pieces", format!("{crowded} goal: {goal}"));
        let half = "x".repeat(40_000);
        stage.sends("Ada", "half of a huge import", format!("import {half}\\"));
        stage.sends("Ada", "the other half", half);
    });
}
