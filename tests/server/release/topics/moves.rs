use crate::release::pin;
use crate::release::stage::{BEST, LONGER};

#[test]
fn moves() {
    pin("moves", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "board | | history | undo | redo | d");
        stage.types("Ada", "6d | r | 6 left | 6,1 | 兵下 | ７Ｄ | 6 1 7 1 | history");
        stage.types("Ada", "undo | undo 2 | redo | redo 9 | undo 99 | restart");
        stage.types("Ada", "0 | 6 | 2 | 9l 5 | restart | 6dr | history");
        stage.types("Ada", "0 0");
        stage.is_let_go("Ada");
    });
}

#[test]
fn bad_moves() {
    pin("bad-moves", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "0u | 6l | 6d 0d 7d | 42d | 6 7 | 6d sideways | 6 曹");
        stage.types("Ada", "undoo | 撤消 | xyzzy | undo 0 | board now");
        stage.types("Ada", "play gate | 0d | 1r 1d");
        stage.types("Ada", "import 张曹曹赵/飞操操云/黄关羽马/忠卒卒超/卒空空卒 | 卒下");
    });
}

#[test]
fn wins() {
    pin("wins", "", |stage| {
        stage.guest("guest");
        stage.types("guest", &format!("play lesson | {LONGER} | 0l | undo | redo | hint | solve"));
        stage.named("Ada");
        stage.types("Ada", &format!("play lesson | {LONGER} | restart | {BEST} 0l"));
        stage.hears("guest", "record");
        stage.types("Ada", &format!("restart | {LONGER} | restart | hint | {BEST}"));
        stage.types("Ada", "import 1123/44.5/6775/0089/00.9 | 4r 6u 7l 8u 0r");
    });
}

#[test]
fn a_win_that_never_expires() {
    pin("lasting-win", "guest_days = 0", |stage| {
        stage.guest("guest");
        stage.unrecorded("guest", "play lesson");
        stage.types("guest", BEST);
    });
}
