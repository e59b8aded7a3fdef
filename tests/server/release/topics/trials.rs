use crate::harness::solution;
use crate::release::pin;
use crate::release::stage::{BEST, Stage};

/// Solves `who`'s board in the fewest moves.
fn finish(stage: &mut Stage, who: &str) {
    let reply = stage.unrecorded(who, "export grid");
    let mut words = reply.split(|c: char| c == '"' || c.is_whitespace());
    let moves = solution(words.find(|word| word.contains('/')).unwrap(), "moves");
    stage.sends(who, "the shortest way", moves);
}

#[test]
fn puzzles_and_sprints() {
    pin("puzzles", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "top puzzle | top sprint | bot on | resume");
        stage.hides_numbers = true;
        stage.types("Ada", "puzzle | puzzle | hint | play classic");
        finish(stage, "Ada");
        stage.types("Ada", "name Ada | puzzle | leave | 0d | top puzzle | sprint | next");
        finish(stage, "Ada");
        stage.types("Ada", "leave");
        stage.hears("Ada", "sprint_over");
        stage.types("Ada", "top sprint | top sprint all");
        stage.confirms("Ada", "bot on");
        stage.types("Ada", "top puzzle bots | stats");
        stage.admin("bot-off Ada");
        stage.hears("Ada", "bot_off");
    });
}

#[test]
fn challenges() {
    pin("challenges", "", |stage| {
        stage.named("Ada");
        stage.named("Bo");
        stage.types("Ada", "accept | challenge Ada | challenge Nobody | rematch");
        stage.hides_numbers = true;
        stage.types("Ada", "challenge Bo");
        finish(stage, "Ada");
        stage.hears("Bo", "challenge");
        stage.unrecorded("Bo", "accept");
        stage.types("Bo", "leave");
        stage.hears("Ada", "challenge_over");
        stage.hears("Bo", "challenge_over");
        stage.types("Ada", "rematch | leave");
        stage.hides_numbers = false;
        stage.types("Ada", "stats Bo");
    });
}

#[test]
fn moderation() {
    pin("moderation", "", |stage| {
        stage.named("Ada");
        stage.named("Bo");
        stage.types("Bo", "report Ada Rude in chat | report Ada | report Bo Me");
        stage.admin("rename Ada Eve");
        stage.hears("Ada", "renamed");
    });
}

#[test]
fn coming_back() {
    pin("coming-back", "", |stage| {
        let login = stage.named("Ada");
        stage.named("Bo");
        stage.types("Bo", "tell Ada Hello | tell Ada");
        stage.hears("Ada", "tell");
        stage.types(
            "Ada",
            "share | 6d | next | skip | previous | resume | hint piece | daily 2001-01-01",
        );
        stage.quits("Ada");
        for number in 1..=6 {
            stage.guest("guest");
            stage.types("guest", &format!("tell Ada Number {number}"));
        }
        stage.guest("Ada");
        stage.types("Ada", &format!("{login} | news | inbox Bo | news chat | cost | cost solve"));
        stage.unrecorded("guest", &format!("play lesson | {BEST}"));
        stage.quits("guest");
    });
}
