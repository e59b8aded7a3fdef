//! One connection, whose replies and events are kept apart so that their order does not matter.

use std::collections::VecDeque;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;

use crate::harness::Client;

/// Text has no event names, so the two events that come by the clock are known by their words.
const WORKING: [&str; 2] = ["Still working...\r\n", "仍在处理，请稍候...\r\n"];
const PROGRESS: [&str; 2] = ["* Moves: ", "* 步数："];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Reply,
    Working,
    Progress,
    /// Any other event.
    Event,
}

pub struct Player {
    pub client: Client,
    pub is_json: bool,
    pub encoding: &'static Encoding,
    unread: VecDeque<(Kind, String)>,
}

impl Player {
    pub fn new(client: Client) -> Self {
        Self { client, is_json: false, encoding: UTF_8, unread: VecDeque::new() }
    }

    pub fn send(&mut self, line: &str) {
        self.client.send(self.encoding.encode(&format!("{line}\r\n")).0);
    }

    /// The oldest output of this kind that has not been taken yet.
    pub fn take(&mut self, wanted: Kind) -> String {
        loop {
            if let Some(index) = self.unread.iter().position(|(kind, _)| *kind == wanted) {
                return self.unread.remove(index).unwrap().1;
            }
            let next = self.read().expect("the server hung up");
            self.unread.push_back(next);
        }
    }

    /// Waits for the server to hang up, and gives the events that were never taken.
    pub fn last_events(mut self) -> Vec<String> {
        while let Some(next) = self.read() {
            self.unread.push_back(next);
        }
        let events = self.unread.into_iter().filter(|(kind, _)| *kind == Kind::Event);
        events.map(|(_, event)| event).collect()
    }

    fn read(&mut self) -> Option<(Kind, String)> {
        if self.is_json { self.read_json() } else { self.read_text() }
    }

    fn read_json(&mut self) -> Option<(Kind, String)> {
        let line = self.read_until(&["}\r\n"])?;
        let object: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line:?}"));
        let kind = match object["event"].as_str() {
            None => Kind::Reply,
            Some("working") => Kind::Working,
            Some("race_progress") => Kind::Progress,
            Some(_) => Kind::Event,
        };
        Some((kind, line))
    }

    /// An event begins by leaving the prompt's line, which a reply does not.
    fn read_text(&mut self) -> Option<(Kind, String)> {
        let text = self.read_until(&["\n> ", WORKING[0], WORKING[1]])?;
        let words = text.strip_prefix("\r\n").unwrap_or(&text);
        let kind = if WORKING.contains(&words) {
            Kind::Working
        } else if words == text {
            Kind::Reply
        } else if PROGRESS.iter().any(|start| words.starts_with(start)) {
            Kind::Progress
        } else {
            Kind::Event
        };
        Some((kind, words.to_owned()))
    }

    /// Up to one of `ends`, or to the close. Bytes that are not text are written as escapes.
    fn read_until(&mut self, ends: &[&str]) -> Option<String> {
        let mut bytes = Vec::new();
        for byte in self.client.stream.by_ref().bytes() {
            bytes.push(byte.unwrap());
            if ends.iter().any(|end| bytes.ends_with(end.as_bytes())) {
                break;
            }
        }
        let text = if self.encoding == UTF_8 {
            let chunks = bytes.utf8_chunks();
            chunks
                .map(|part| format!("{}{}", part.valid(), part.invalid().escape_ascii()))
                .collect()
        } else {
            self.encoding.decode(&bytes).0.into_owned()
        };
        (!bytes.is_empty()).then_some(text)
    }
}
