use std::sync::Mutex;

use crate::harness::*;
use crate::release::stage::{BEST, Stage};
use crate::release::{pin, pin_text, tunnel};

const TRUSTED: &str = "[limits]\ntrusted = ['127.0.0.1']";

/// One crowd at a time, to stay within the usual limit of 1,024 open files.
static TURN: Mutex<()> = Mutex::new(());

#[test]
fn lines_and_games_that_are_too_long() {
    pin("lines", TRUSTED, |stage| {
        stage.guest("Ada");
        stage.sends("Ada", "70,000 letters", "x".repeat(70_000));
        stage.sends("Ada", "say, in GBK", b"say \xb2\xdc\xb2\xd9");
        stage.sends("Ada", "10,000 steps", "6d 7d 6u 7u ".repeat(2500));
        stage.types("Ada", "6d");
    });
}

#[test]
fn throttles() {
    pin("throttles", "[limits]\nnew_players_per_hour = 1\nwins_per_hour = 1", |stage| {
        stage.named("Ada");
        stage.unrecorded("Ada", &format!("play lesson | {BEST} | restart"));
        stage.types("Ada", BEST);
        stage.guest("Bo");
        stage.unrecorded("Bo", "play lesson");
        stage.types("Bo", &format!("name Bo | {BEST}"));
    });
}

#[test]
fn crowds() {
    pin("crowds", TRUSTED, |stage| {
        let _turn = TURN.lock();
        stage.named("Ada");
        stage.unrecorded("Ada", "race 1");
        let mut crowd: Vec<_> = (0..200).map(|_| stage.server.program()).collect();
        stage.guest("Bo");
        for watcher in &mut crowd {
            watcher.ok("watch Ada");
        }
        stage.types("Bo", "watch Ada");
        for racer in &mut crowd[..49] {
            racer.ok("join Ada");
        }
        stage.types("Bo", "join Ada");
    });
}

#[test]
fn too_many_races() {
    pin("many-races", TRUSTED, |stage| {
        let _turn = TURN.lock();
        let mut hosts: Vec<_> = (0..500).map(|_| stage.server.program()).collect();
        for host in &mut hosts {
            host.ok("quiet on");
        }
        for host in &mut hosts {
            host.ok("race 1");
        }
        stage.guest("Ada");
        stage.types("Ada", "race 1");
    });
}

#[test]
fn dismissals() {
    pin("dismissals", "", |stage| {
        for who in ["Ada", "Bo", "Cy"] {
            stage.named(who);
        }
        stage.remark("Ada presses Ctrl-D");
        stage.player("Ada").client.send("\x04");
        stage.is_let_go("Ada");
        stage.admin("kick Bo");
        stage.is_let_go("Bo");
        stage.remark("the server is stopped");
        stage.server.signal("TERM");
        stage.is_let_go("Cy");
    });
}

#[test]
fn are_you_there() {
    pin("are-you-there", "", |stage| {
        stage.guest("Ada");
        stage.remark("Ada's telnet sends Are You There");
        stage.player("Ada").client.send(b"\xff\xf6");
        stage.hears("Ada", "here");
    });
}

#[test]
fn idle() {
    pin("idle", "[limits]\nidle_minutes = 0.02", |stage| {
        stage.guest("Ada");
        stage.is_let_go("Ada");
    });
}

#[test]
fn flooded() {
    pin("flooded", tunnel::SSH_ON, |stage| {
        stage.seat("Ada", tunnel::connect(&stage.server, 1));
        stage.remark("Ada sends 800,000 bytes of commands");
        stage.player("Ada").client.send("history\n".repeat(100_000));
        stage.is_let_go("Ada");
    });
}

/// This comes before a client can ask for JSON.
fn is_turned_away(stage: &mut Stage) {
    let words = Client::connect(stage.server.address).rest();
    stage.record("< [newcomer] before the close", &words, false);
}

#[test]
fn a_full_server() {
    pin_text("full", "[limits]\nconnections = 1", |stage| {
        stage.guest("Ada");
        is_turned_away(stage);
    });
}

#[test]
fn a_crowded_or_banned_address() {
    pin_text("address", "[limits]\nconnections_per_ip = 1", |stage| {
        stage.guest("Ada");
        is_turned_away(stage);
        stage.admin("ban 127.0.0.1");
        stage.is_let_go("Ada");
        is_turned_away(stage);
    });
}
