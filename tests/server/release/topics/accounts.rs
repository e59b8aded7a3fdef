use crate::release::stage::BEST;
use crate::release::{mask, pin, tunnel};

#[test]
fn names() {
    pin("names", "", |stage| {
        stage.named("Bo");
        stage.guest("Ada");
        stage.types("Ada", "key | name | name B0 | name admin | name guest-1 | name A d a");
        stage.types("Ada", "name abcdefghijklmnopqrstu | name \u{410}da");
        stage.types("Ada", "name Ada | key");
        stage.confirms("Ada", "name 小明");
        stage.types("Ada", "forget me | history | yes | forget you | forget me | yes");
        stage.types("Ada", "who | stats 小明");
    });
}

#[test]
fn logins() {
    pin("logins", "", |stage| {
        let login = stage.named("Ada");
        stage.unrecorded("Ada", "6d 9l");
        stage.guest("second");
        stage.types("second", &format!("login Ada | login Ada wrong | login Nobody key | {login}"));
        stage.is_let_go("Ada");
        stage.types("second", &login);
        stage.quits("second");

        stage.guest("third");
        stage.unrecorded("third", &format!("play lesson | {BEST} | restart | 9u"));
        stage.confirms("third", &login);
        stage.types("third", "top lesson | saves | resume");
        stage.unrecorded("third", "8dr 0r");
        stage.quits("third");

        stage.guest("fourth");
        stage.types("fourth", &login);
        stage.admin("ban Ada");
        stage.is_let_go("fourth");
        stage.guest("fifth");
        stage.types("fifth", &login);
    });
}

#[test]
fn logouts() {
    pin("logouts", "", |stage| {
        stage.named("Ada");
        stage.types("Ada", "logout | logout | 6d | logout");
    });
}

#[test]
fn ssh_keys() {
    pin("ssh", tunnel::SSH_ON, |stage| {
        stage.seat("Ada", tunnel::connect(&stage.server, 1));
        let named = stage.types("Ada", "keys | name Ada");
        stage.quits("Ada");
        stage.seat("laptop", tunnel::connect(&stage.server, 2));
        stage.types("laptop", &format!("login Ada {}", mask::key_in(&named)));
        stage.quits("laptop");
        let greeting = stage.seat("Ada", tunnel::connect(&stage.server, 1));
        stage.record("< [Ada] greeting", &greeting, false);
        stage.types("Ada", "who");
        stage.confirms("Ada", "logout");
    });
}
