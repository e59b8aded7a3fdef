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

/// Two layouts with far too many positions to search, though a person can solve them.
fn add_vast_layouts(stage: &mut Stage) {
    for (id, top) in [("vast", "BCDEFGHI"), ("wide", "BCDEFGH.")] {
        let grid = "......../JKLMNOPQ/......../RSTUVWXY/......../########/Aabcdef./#......#";
        let goal = "......../".repeat(7) + ".......A/........";
        stage.add_layout(id, &format!("grid = '{top}/{grid}'\ngoal = '{goal}'"));
    }
    stage.server.restart();
}

#[test]
fn too_hard() {
    pin("too-hard", "[solver]\nmemory_mib = 1\nlayout_memory_mib = 1", |stage| {
        add_vast_layouts(stage);
        stage.named("Ada");
        stage.types("Ada", "play vast | hint | 25d 26d 27d 28d 29d 30d 0rrrrrrr");
        stage.types("Ada", "top | layouts | who | stats");
    });
}

#[test]
fn busy() {
    let settings = "[solver]\nqueue = 0\nseconds = 600\nmemory_mib = 1024\nlayout_memory_mib = 1";
    pin("busy", settings, |stage| {
        add_vast_layouts(stage);
        for (who, line) in [("Ada", "play vast"), ("Bo", "play wide")] {
            stage.guest(who);
            stage.unrecorded(who, line);
        }
        stage.player("Ada").send("hint");
        stage.hears("Ada", "working");
        stage.types("Bo", "hint");
    });
}
