use crate::release::pin;
use crate::release::stage::BEST;

#[test]
fn saves() {
    pin("saves", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "save | load | saves");
        stage.unrecorded("Ada", "name Ada | 6d 9l");
        stage.types("Ada", "saves | load | save | save | save a/b | load other");
        stage.unrecorded("Ada", "play lesson | 9u | hint");
        stage.types("Ada", "save 开局 | saves | load | undo | load 开局");
        for slot in 3..=20 {
            stage.unrecorded("Ada", &format!("save {slot}"));
        }
        stage.types("Ada", "save 21 | save 20 | saves delete 20 | saves delete 20");
    });
}

#[test]
fn games() {
    pin("games", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "games");
        stage.unrecorded(
            "Ada",
            &format!("6d | restart | 7d 8r | play lesson | hint | {BEST} | play gate"),
        );
        stage.types("Ada", "games | layouts | review lesson | resume classic");
        stage.types("Ada", "review classic | resume lesson | resume game 1 | @00000000.1 undo");
    });
}

#[test]
fn a_locked_database() {
    pin("storage", "", |stage| {
        stage.named("Ada");
        stage.unrecorded("Ada", "play lesson | saves");
        let _lock = stage.server.lock_database();
        stage.remark("the database is locked");
        stage.types("Ada", &format!("{BEST} | save"));
    });
}
