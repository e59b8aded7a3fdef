//! What a test's player can do beyond sending lines: solve boards, and win.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::{Client, TestClock};
use crate::analysis::QUICK_BYTES;
use crate::formats::{self, notation};
use crate::puzzle::{Layout, Metric, Position};
use crate::solver::{self, Budget};

impl<S: Read + Write> Client<S> {
    /// Returns a shortest solution from the current position, found outside the server.
    pub fn solution(&mut self) -> String {
        let game = formats::read(&self.export("json")).unwrap().game.unwrap();
        solve(game.layout(), game.position(), Metric::Moves)
    }

    /// Returns the moves of [`Self::solution`], one by one.
    pub fn solution_moves(&mut self) -> Vec<String> {
        self.solution().split(' ').map(str::to_owned).collect()
    }

    /// Wins the current game, and returns the reply.
    #[track_caller]
    pub fn finish(&mut self) -> Value {
        let moves = self.solution();
        self.ok(&moves)
    }

    /// Wins the current game a move at a time, with `pause` before each, and returns the reply's `result`.
    #[track_caller]
    pub fn finish_by_hand(&mut self, clock: &TestClock, pause: Duration) -> Value {
        let mut reply = Value::Null;
        for one in self.solution_moves() {
            clock.advance(pause);
            reply = self.ok(&one);
        }
        reply["result"].clone()
    }

    /// Plays `layout` in the fewest moves, and returns the reply's `result`.
    #[track_caller]
    pub fn win(&mut self, layout: &str) -> Value {
        self.ok(&format!("play {layout}"));
        self.finish()["result"].clone()
    }

    /// Makes a move, and takes it back.
    #[track_caller]
    pub fn waver(&mut self) {
        let first = self.solution_moves().remove(0);
        self.ok(&first);
        self.ok("undo");
    }
}

/// Returns a shortest solution of one of the main levels.
pub fn solution(id: &str, metric: Metric) -> String {
    let path = format!("{}/config/layouts/{id}.toml", env!("CARGO_MANIFEST_DIR"));
    let layout = Arc::new(formats::read(&std::fs::read_to_string(path).unwrap()).unwrap().layout);
    solve(&layout, layout.start(), metric)
}

fn solve(layout: &Arc<Layout>, position: &Position, metric: Metric) -> String {
    let report = solver::solve(layout, position, metric, &Budget::bytes(QUICK_BYTES));
    notation::write(layout, report.outcome.way().unwrap())
}
