use crate::release::pin;
use crate::release::stage::{BEST, LONGER};

#[test]
fn scores() {
    pin("scores", "", |stage| {
        stage.named("Ada");
        stage.types(
            "Ada",
            "top | top time | top all time | top all | top race | stats | replay Ada | replay",
        );
        stage.unrecorded("Ada", &format!("play gate | 1rr 0rdrd | play lesson | {BEST}"));
        for who in ["小明", "guest"] {
            stage.guest(who);
            stage.unrecorded(who, &format!("play lesson | {LONGER}"));
        }
        stage.unrecorded("小明", "name 小明");
        stage.types("Ada", "top | top lesson steps | top all | stats | stats 小明 | replay Ada");
        stage.types("guest", "top 初出茅庐 格数 | top 总榜 | stats | replay Ada lesson | restart");
        stage.types(
            "Ada",
            "top nowhere | top page | stats Nobody | replay Nobody | replay Ada lesson time",
        );
        stage.unrecorded("Ada", "play 1A9BF0C00");
        stage.types("Ada", "top");
    });
}

#[test]
fn pages() {
    pin("score-pages", "", |stage| {
        for number in 1..=12 {
            let who = format!("P{number:02}");
            stage.named(&who);
            let moves = if number % 3 == 1 { BEST } else { LONGER };
            stage.unrecorded(&who, &format!("play lesson | {moves}"));
        }
        stage.types("P12", "top | top lesson page 2 | top 9 | top all | top all 2");
    });
}

#[test]
fn programs_and_times() {
    pin("programs", "[fair_play]\nfastest_move_ms = 60000", |stage| {
        stage.named("Ada");
        stage.types(
            "Ada",
            &format!("play lesson | {BEST} | restart | {LONGER} | top | top all | top time"),
        );
    });
}

#[test]
fn a_faster_time() {
    pin("time-record", "", |stage| {
        stage.named("Ada");
        stage.named("Bo");
        for (name, pause) in [("Ada", 3000), ("Bo", 20)] {
            stage.unrecorded(name, "play lesson");
            stage.unrecorded(name, "9u");
            std::thread::sleep(std::time::Duration::from_millis(pause));
            stage.unrecorded(name, "8dr 0r");
        }
        stage.hears("Ada", "time_record");
    });
}
