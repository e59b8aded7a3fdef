//! What is shown beside a daily that is still open: how long is left.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::clock::{Now, Timestamp};
use crate::model::{Daily, LevelKind};
use crate::render::json::{self, Json};
use crate::render::{Note, Page, Scene, phrases, say};
use crate::session::Playthrough;

#[derive(Debug)]
struct DailyScene {
    /// Whether the game is the player's attempt, and is unfinished.
    is_attempt: bool,
    /// When the daily's day ends.
    turn: Timestamp,
    now: Timestamp,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    /// The game is on a daily that is still open. Its day ends at `turns_at`, and an unfinished `attempt` is ranked
    /// until `closes_at`. Both are Unix times in milliseconds.
    Daily { attempt: bool, turns_at: i64, closes_at: i64 },
}

/// Returns the scene of `play`, if it is on an open daily.
pub fn scene(play: &Playthrough, now: Now) -> Option<Arc<dyn Scene>> {
    let daily = play.level.kind.daily().filter(|daily| daily.is_open(now))?;
    Some(Arc::new(DailyScene {
        is_attempt: play.level.kind == LevelKind::Daily(daily) && !play.game().is_solved(),
        turn: now.zone.end_of(daily.day),
        now: now.wall,
    }))
}

impl DailyScene {
    fn is_overtime(&self) -> bool {
        self.turn <= self.now
    }

    fn left(&self) -> Duration {
        let end = if self.is_overtime() { self.turn + Daily::OVERTIME } else { self.turn };
        end.since(self.now)
    }
}

impl Note for DailyScene {
    fn text(&self, page: &mut Page<'_>) {
        let left = phrases::clock(self.left());
        match (self.is_attempt, self.is_overtime()) {
            (true, false) => say!(
                page,
                "One attempt, and every move counts. {left} left.",
                "只有一次机会，每步都算。剩余 {left}。"
            ),
            (true, true) => say!(
                page,
                "The day has turned. You have {left} to finish.",
                "已是新的一天，请在 {left} 内完成。"
            ),
            (false, false) => {
                say!(page, "The next daily comes in {left}.", "下一题将在 {left} 后到来。")
            }
            (false, true) => say!(
                page,
                "This daily's solutions open in {left}.",
                "本题的解法将在 {left} 后公开。"
            ),
        }
    }

    fn json(&self) -> Json {
        let closes_at = (self.turn + Daily::OVERTIME).0;
        json::raw(&SceneJson::Daily { attempt: self.is_attempt, turns_at: self.turn.0, closes_at })
    }
}

impl Scene for DailyScene {
    fn countdown(&self) -> Option<Duration> {
        Some(self.left())
    }
}
