use sqlx::{Connection, SqliteConnection};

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
        stage.types("Ada", "save 21 | save 20");
    });
}

#[test]
fn a_locked_database() {
    pin("storage", "", |stage| {
        stage.named("Ada");
        stage.unrecorded("Ada", "play lesson | saves");
        let url = format!("sqlite:{}", stage.server.path("data/klotski.db").display());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut lock = runtime.block_on(SqliteConnection::connect(&url)).unwrap();
        runtime.block_on(sqlx::query("BEGIN IMMEDIATE").execute(&mut lock)).unwrap();
        stage.remark("the database is locked");
        stage.types("Ada", &format!("{BEST} | save"));
    });
}
