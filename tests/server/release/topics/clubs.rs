use crate::release::mask::{code_in, key_in};
use crate::release::pin;
use crate::release::stage::BEST;

#[test]
fn a_class() {
    pin("clubs", "", |stage| {
        stage.named("Teacher");
        stage.named("Bo");
        stage.types("Teacher", "club | club help | club new");
        let code = code_in(&stage.types("Teacher", "club new 7B")).to_owned();
        stage.types(
            "Bo",
            &format!("club join nonsense | club join {code} | club add Al | club say hi | club"),
        );
        let key = key_in(&stage.types("Teacher", "club add Ada Bo")).to_owned();
        stage.guest("Ada");
        stage.unrecorded("Ada", &format!("login Ada {key}"));
        stage.types("Ada", "name Eve");
        stage.types("Teacher", "club key Bo | club chat on");
        stage.types("Ada", "say hello");
        stage.hears("Teacher", "chat");
        stage.hears("Bo", "chat");
        stage.unrecorded("Ada", &format!("play lesson | {BEST}"));
        stage.types(
            "Teacher",
            "club | top lesson club | club contest hw --layouts nowhere --minutes 5",
        );
        stage.types("Teacher", "club game Ada | club remove Bo");
        stage.hears("Bo", "club");
        stage.confirms("Teacher", "club close");
    });
}
