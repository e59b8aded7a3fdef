//! A server, its players, and the transcript of what passes between them.
//!
//! In a transcript, `> [WHO] LINE` heads a reply, `< [WHO] EVENT` an event, and `= ` a remark.

use std::collections::HashMap;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;

use super::player::{Kind, Player};
use super::{Variant, mask, words};
use crate::harness::*;

/// Not the shipped set, which may grow.
const LAYOUTS: [(&str, &str); 4] = [
    ("classic", "name = 'Classic'\nname_zh = '横刀立马'\ngrid = '1003/1003/4225/4675/8..9'"),
    ("lesson", "name = 'First Lesson'\nname_zh = '初出茅庐'\ngrid = '1223/4553/677./0089/00.9'"),
    ("exam", "grid = '1123/44.5/6775/0089/00.9'\nhints = false"),
    ("gate", "grid = 'AB../#.-#/#..#'\ngoal = '..../..../..A.'"),
];

/// The shortest way through `lesson`, and one that takes five moves more.
pub const BEST: &str = "9u 8dr 0r";
pub const LONGER: &str = "8d 9u 8u 9d 8d 9u 8r 0r";

pub struct Stage {
    pub server: Server,
    pub variant: Variant,
    pub transcript: String,
    /// For boards whose very length is dealt by chance.
    pub hides_numbers: bool,
    players: HashMap<String, Player>,
}

impl Stage {
    pub fn new(variant: Variant, settings: &str) -> Self {
        let folder = tempfile::TempDir::new().unwrap();
        let config = folder.path().join("config");
        // Whether a game is too fast for a hand must not depend on how busy the machine is.
        let pace = if settings.contains("[fair_play]") {
            ""
        } else {
            "\n[fair_play]\nfastest_move_ms = 0"
        };
        write(&config, "server.toml", format!("lang = '{}'\n{settings}{pace}", variant.lang));
        write(&config, "motd.txt", "A message of the day.");
        write(folder.path(), OWN_LEVELS_ONLY.0, OWN_LEVELS_ONLY.1);
        for (id, layout) in LAYOUTS {
            write(&config, &format!("layouts/{id}.toml"), layout);
        }
        let server = Server::within(folder);
        Self {
            server,
            variant,
            transcript: String::new(),
            hides_numbers: false,
            players: HashMap::new(),
        }
    }

    /// It is sure to be offered only after a reload or a restart.
    pub fn add_layout(&self, id: &str, layout: &str) {
        write(&self.server.path("config/layouts"), &format!("{id}.toml"), layout);
    }

    pub fn player(&mut self, who: &str) -> &mut Player {
        self.players.get_mut(who).unwrap_or_else(|| panic!("{who} is not connected"))
    }

    /// Connects a guest, and gives the greeting.
    pub fn guest(&mut self, who: &str) -> String {
        self.seat(who, Client::connect(self.server.address))
    }

    /// Puts a new connection in the variant's mode, and gives the greeting.
    pub fn seat(&mut self, who: &str, client: Client) -> String {
        let mut player = Player::new(client);
        if self.variant.is_json {
            player.send("mode json");
        }
        let greeting = player.take(Kind::Reply);
        if self.variant.is_json {
            player.is_json = true;
            player.take(Kind::Reply);
        }
        self.players.insert(who.to_owned(), player);
        greeting
    }

    /// Connects a player who takes the name `who`, and gives the line that logs in to it.
    pub fn named(&mut self, who: &str) -> String {
        self.guest(who);
        format!("login {who} {}", mask::key_in(&self.unrecorded(who, &format!("name {who}"))))
    }

    /// Types the lines of `script`, which has `|` between them, and gives the last reply.
    pub fn unrecorded(&mut self, who: &str, script: &str) -> String {
        script.split('|').fold(String::new(), |_, line| self.exchange(who, line.trim()).1)
    }

    /// As [`Self::unrecorded`], but into the transcript.
    pub fn types(&mut self, who: &str, script: &str) -> String {
        script.split('|').fold(String::new(), |_, line| {
            let (typed, reply) = self.exchange(who, line.trim());
            self.record(&format!("> [{who}] {typed}"), &reply, line.contains("random "));
            reply
        })
    }

    /// Types a line that a person is asked to confirm, and a program is not.
    pub fn confirms(&mut self, who: &str, line: &str) -> String {
        let reply = self.types(who, line);
        if self.variant.is_json { reply } else { self.types(who, "yes") }
    }

    /// For a line that is too long to show, or that varies.
    pub fn sends(&mut self, who: &str, description: &str, line: impl AsRef<[u8]>) {
        self.player(who).client.send([line.as_ref(), b"\r\n"].concat());
        let reply = self.player(who).take(Kind::Reply);
        self.record(&format!("> [{who}] ({description})"), &reply, false);
    }

    /// Gives the line as typed in the variant's language, and its reply.
    fn exchange(&mut self, who: &str, line: &str) -> (String, String) {
        let typed = if self.variant.lang == "zh" { words::in_chinese(line) } else { line.into() };
        let player = self.player(who);
        player.send(&typed);
        match line.split_once(' ') {
            Some(("mode", mode @ ("json" | "text"))) => player.is_json = mode == "json",
            Some(("charset", name @ ("gbk" | "big5"))) => {
                player.encoding = Encoding::for_label(name.as_bytes()).unwrap()
            }
            Some(("charset", _)) => player.encoding = UTF_8,
            _ => {}
        }
        let reply = player.take(Kind::Reply);
        // Saves and equal results are listed by the millisecond, so no two lines may share one.
        std::thread::sleep(Duration::from_millis(1));
        (typed, reply)
    }

    /// Records `who`'s next events, which must be those named in `events`, with spaces between.
    pub fn hears(&mut self, who: &str, events: &str) {
        for name in events.split(' ') {
            let event = self.player(who).take(match name {
                "working" => Kind::Working,
                "race_progress" => Kind::Progress,
                _ => Kind::Event,
            });
            if self.variant.is_json {
                assert_has(&event, &format!(r#""event":"{name}""#));
            }
            self.record(&format!("< [{who}] {name}"), &event, false);
        }
    }

    /// Waits for the server to hang up on `who`, and records any events that came before.
    pub fn is_let_go(&mut self, who: &str) {
        for event in self.players.remove(who).unwrap().last_events() {
            self.record(&format!("< [{who}] before the close"), &event, false);
        }
        self.remark(&format!("{who} is disconnected"));
    }

    pub fn quits(&mut self, who: &str) {
        self.types(who, "quit");
        self.is_let_go(who);
    }

    pub fn admin(&mut self, order: &str) {
        self.server.admin(order);
        self.remark(&format!("admin {order}"));
    }

    pub fn remark(&mut self, remark: &str) {
        self.transcript += &format!("= {remark}\n\n");
    }

    pub fn record(&mut self, heading: &str, output: &str, is_random: bool) {
        assert_eq!(output.matches('\n').count(), output.matches("\r\n").count(), "{output:?}");
        let body = match serde_json::from_str::<Value>(output) {
            Ok(object) if self.hides_numbers => mask::dealt_object(object),
            Err(_) if self.hides_numbers => mask::dealt_text(&visible(output)),
            Ok(object) => mask::object(object, is_random),
            Err(_) => mask::screen(&visible(output), is_random),
        };
        self.transcript += &format!("{}\n{body}\n", mask::text(heading.trim_end()));
    }
}

/// Spells out control characters and the prompt, which a snapshot file would lose.
fn visible(output: &str) -> String {
    let spell = |c: char| match c {
        '\n' => c.to_string(),
        _ if c.is_control() => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    output.replace("\r\n> ", "\n[prompt]\n").replace("\r\n", "\n").chars().map(spell).collect()
}
