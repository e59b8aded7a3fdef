//! What a full screen shows all the time, and line mode only when asked.

use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::catalog::Level;
use crate::clock::Timestamp;
use crate::leaderboard::{Name, Table};
use crate::lobby::GameView;
use crate::puzzle::Metric;
use crate::store::Best;

pub struct Status {
    pub name: Name,
    /// Since the first step, if there has been one.
    pub time: Option<Duration>,
    pub race_left: Option<Duration>,
}

impl Session {
    pub fn set_full_screen(&mut self, is_full_screen: bool) {
        self.is_full_screen = is_full_screen;
    }

    pub fn is_over_ssh(&self) -> bool {
        self.is_over_ssh
    }

    pub fn game(&self) -> GameView {
        self.view_of(&self.play.game)
    }

    pub fn motd(&self) -> Arc<[String]> {
        Arc::clone(&self.services.catalog.snapshot().motd)
    }

    pub fn status(&self, now: Timestamp) -> Status {
        Status {
            name: self.account.name.clone(),
            race_left: self.race_left(),
            time: self.play.began.map(|_| self.play.time(now)),
        }
    }

    pub async fn best_results(&self, level: &Level) -> Option<Table<Best>> {
        self.services.leaderboard.top(level.board()?, Metric::Moves, 1, self.account.id).await.ok()
    }
}
