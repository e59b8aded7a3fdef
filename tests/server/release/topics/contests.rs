use crate::release::pin;
use crate::release::stage::{BEST, LONGER};

#[test]
fn contests() {
    pin("contests", "", |stage| {
        stage.named("Ada");
        stage.types("Ada", "contest | contest nothing");
        stage.unrecorded("Ada", "quiet on | play lesson | 9u");
        // The time left runs on.
        stage.hides_numbers = true;
        stage.admin("contest open quiz --layouts lesson,classic --minutes 40");
        stage.hears("Ada", "contest_open");
        stage.types("Ada", &format!("board | 8dr 0r | contest | play quiz | hint | {LONGER}"));
        stage.types("Ada", &format!("play lesson | {BEST} | replay Ada lesson | top contest"));
        stage.admin("contest extend quiz --minutes 5");
        stage.hears("Ada", "contest_extended");
        stage.admin("contest close quiz");
        stage.hears("Ada", "contest_over");
        stage.admin("contest open later --fresh 5 --minutes 40 --starts 30m");
        stage.hears("Ada", "contest_announced");
        stage.types("Ada", "contest | play later/1");
        stage.admin("contest close later");
        stage.hears("Ada", "contest_called_off");
    });
}
