use crate::release::pin;
use crate::release::stage::BEST;

#[test]
fn chat() {
    pin("chat", "", |stage| {
        for who in ["Ada", "Bo", "小明"] {
            stage.named(who);
        }
        stage.types("Ada", &format!("say Hello, 世界 | say {} | say", "on and on ".repeat(12)));
        stage.hears("Bo", "chat chat");
        stage.hears("小明", "chat chat");
        stage.sends("Ada", "say, and 201 letters", format!("say {}", "x".repeat(201)));

        // The announcement is the next thing heard, so nothing came before it.
        stage.types("Bo", "ignore Ada | ignore Nobody");
        stage.types("小明", "quiet");
        stage.types("Ada", "say Anyone?");
        stage.admin("announce Back in five minutes");
        for who in ["Ada", "Bo", "小明"] {
            stage.hears(who, "announcement");
        }
        stage.types("Bo", "unignore Ada");
        stage.types("小明", "quiet off | quiet please");
        stage.types("Ada", "say Again");
        stage.hears("Bo", "chat");
        stage.hears("小明", "chat");

        stage.admin("mute Ada");
        stage.types("Ada", "say Hello? | race 2");
    });
}

#[test]
fn chat_that_is_too_fast() {
    pin("fast-chat", "", |stage| {
        stage.named("Ada");
        // A slow machine earns more turns, so the number that get through is not pinned.
        let said = stage.types("Ada", "say Hi");
        let refusal =
            (0..100).map(|_| stage.unrecorded("Ada", "say Hi")).find(|next| *next != said);
        stage.record("> [Ada] (the same, until it is refused)", &refusal.unwrap(), false);
    });
}

#[test]
fn watching() {
    pin("watching", "", |stage| {
        stage.named("Ada");
        stage.named("Bo");
        stage.types("Bo", "watch Nobody | watch Bo | watch Ada");
        for line in ["6d", "play lesson"] {
            stage.unrecorded("Ada", line);
            stage.hears("Bo", "watch");
        }
        stage.types("Bo", "unwatch");
        stage.unrecorded("Ada", BEST);
        stage.guest("guest");
        stage.types("Bo", "who | who 9 | watch Ada");
        stage.types("Ada", "private");
        stage.hears("Bo", "watch_ended");
        stage.types("Bo", "watch Ada");
        stage.types("Ada", "private off");
        stage.types("Bo", "watch Ada");
        stage.quits("Ada");
        stage.hears("Bo", "watch_ended");
    });
}

#[test]
fn pages_of_players() {
    pin("who-pages", "", |stage| {
        (1..=20).for_each(|number| drop(stage.guest(&number.to_string())));
        stage.named("Ada");
        stage.types("Ada", "who | who 2");
    });
}
