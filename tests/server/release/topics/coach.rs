use crate::harness::eventually;
use crate::release::pin;
use crate::release::stage::{BEST, LONGER, Stage};

#[test]
fn hints() {
    pin("hints", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "play lesson | hint | 9u 8d | hint | undo | hint | restart | 7r | hint");
        stage.types("Ada", "restart | play lesson | solve | solve show | solve it");
        stage.types("Ada", "play classic | solve | play exam | hint | solve | review");
        stage.types("Ada", "import A../.B. goal: .../..A | hint");
    });
}

#[test]
fn reviews() {
    pin("reviews", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", &format!("play lesson | review | {LONGER} | review"));
        stage.types("Ada", "review 0 | review 2 | review 5 | review 99 | review x");
        stage.types("Ada", &format!("restart | {BEST} | review | review 3"));
        stage.types("Ada", "play classic | 6d 7d 6u 7u | review | review 4 | review 0");
    });
}

/// Two layouts with far too many positions to search. Anyone can see that `vast` is easy and that `wide`
/// has no solution. The solver cannot see that, and is at work on `wide` before `vast` is added.
fn add_vast_layouts(stage: &Stage) {
    for (id, top, bottom) in [("wide", "BCDEFGH.", "########"), ("vast", "BCDEFGHI", "#......#")] {
        let grid = "......../JKLMNOPQ/......../RSTUVWXY/......../########/Aabcdef.";
        let goal = "......../".repeat(7) + ".......A/........";
        stage.add_layout(id, &format!("grid = '{top}/{grid}/{bottom}'\ngoal = '{goal}'"));
        stage.server.admin("reload");
        eventually(|| stage.server.log().contains("solver started layout=wide"));
    }
}

/// The background solver never gets past `wide`.
const STUCK: &str = "[solver]\nmemory_mib = 1\nlayout_seconds = 6000\nlayout_memory_mib = 2048";
const SEVEN_MOVES: &str = "25d 26d 27d 28d 29d 30d 0rrrrrrr";

#[test]
fn too_hard() {
    pin("too-hard", STUCK, |stage| {
        add_vast_layouts(stage);
        stage.named("Ada");
        stage.types("Ada", "play vast");
        stage.unrecorded("Ada", "play wide");
        stage.types("Ada", "hint");
        stage.unrecorded("Ada", "play vast");
        stage.types("Ada", &format!("{SEVEN_MOVES} | top | layouts | who | stats"));
    });
}

#[test]
fn best_known() {
    pin("best-known", STUCK, |stage| {
        add_vast_layouts(stage);
        stage.named("Ada");
        stage.unrecorded("Ada", &format!("play vast | 1d 2d {SEVEN_MOVES}"));
        stage.named("Bo");
        stage.types("Bo", &format!("play vast | 1d {SEVEN_MOVES}"));
        stage.hears("Ada", "record best_known");
        stage.types("Ada", "top | restart | hint | solve");
    });
}

#[test]
fn busy() {
    let settings = "[solver]\nqueue = 0\nseconds = 600\nmemory_mib = 1024\nlayout_memory_mib = 1";
    pin("busy", settings, |stage| {
        // Players of one layout would share a table's build, and then vie for the slow lane.
        let grid = "BCDEFG../......../JKLMNOPQ/......../RSTUVWXY/......../########/Aabcdef.";
        let goal = "......../".repeat(7) + ".......A";
        stage.add_layout("other", &format!("grid = '{grid}'\ngoal = '{goal}'"));
        add_vast_layouts(stage);
        for (who, line) in [("Ada", "play wide"), ("Bo", "play other")] {
            stage.guest(who);
            stage.unrecorded(who, line);
        }
        stage.player("Ada").send("hint");
        stage.hears("Ada", "working");
        stage.types("Bo", "hint");
    });
}

#[test]
fn teaching() {
    pin("teaching", "", |stage| {
        stage.named("Ada");
        stage.types(
            "Ada",
            "stuck | drill | help all | play lesson | plan | hint | why | 9u 8dr | plan | 0r",
        );
        stage.types("Ada", "restart | 8d 9u 8u 9d 8d 9u 8r 0r | why | review page 2");
        stage.types(
            "Ada",
            "retry | 7r | retry | 9u | next | retry 2 | steps | steps off | tutorial",
        );
    });
}
