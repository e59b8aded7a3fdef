//! What stands beside the board: the counts, the clock, and the race or the top results.

use super::{FullScreen, Overlay};
use crate::leaderboard::Row;
use crate::lobby::RacerRow;
use crate::model::{Best, LevelKind};
use crate::puzzle::Metric;
use crate::session::Status;
use crate::view::page::{Page, clip, say, tr};
use crate::view::phrases;
use crate::view::text::{board, events};

const NAME_WIDTH: usize = 18;

impl FullScreen {
    pub(super) fn side_panel(&self, page: &mut Page<'_>, status: &Status) {
        if let Some(Overlay::Playback(playback)) = &self.overlay {
            let [played, all] = playback.progress();
            say!(page, "Move {played} of {all}", "第 {played} 步，共 {all} 步");
            if playback.is_paused {
                say!(page, "Paused", "已暂停");
            }
            return;
        }
        let [moves, steps] = Metric::BOTH.map(|metric| self.count(metric));
        page.table("<><", &[moves, steps, self.clock(status)]);
        page.end_line();
        if !(self.stakes.is_precious || self.is_borrowed || self.game.is_solved) {
            board::goal(page, self.game.level.layout());
            say!(
                page,
                "Pick a piece by number, Tab or a click. Slide it with the arrow keys.",
                "用数字、Tab 或鼠标选棋子，再用方向键移动。"
            );
            page.end_line();
        }
        self.ranking(page);
    }

    fn count(&self, metric: Metric) -> Vec<String> {
        let lang = self.voice.lang;
        let optimum = match self.game.level.optimum.counts()[metric] {
            Some(optimum) => tr!(lang, "optimal {optimum}", "最优 {optimum}"),
            None => tr!(lang, "optimum unknown", "最优解未知"),
        };
        vec![
            phrases::metric(lang, metric).to_owned(),
            format!("{:>5}", self.game.counts[metric]),
            optimum,
        ]
    }

    fn clock(&self, status: &Status) -> Vec<String> {
        let (lang, game) = (self.voice.lang, &self.game);
        if let Some(left) = status.race_left {
            return vec![tr!(lang, "time", "剩余"), phrases::clock(left), tr!(lang, "left", "")];
        }
        let time = (!self.is_borrowed).then(|| status.time.unwrap_or_default());
        let state = match (game.is_solved, game.is_assisted, game.level.kind) {
            (true, ..) => tr!(lang, "SOLVED!", "胜利！"),
            (_, true, _) => tr!(lang, "assisted", "已求助"),
            (.., kind) if !game.is_ranked && kind != LevelKind::Race => {
                tr!(lang, "practice", "练习")
            }
            _ => String::new(),
        };
        vec![tr!(lang, "time", "用时"), time.map_or_else(|| "-".to_owned(), phrases::clock), state]
    }

    fn ranking(&self, page: &mut Page<'_>) {
        let lang = self.voice.lang;
        let line = |rank: Option<usize>, name: &str, moves: u32| {
            let rank = rank.map_or_else(|| "-".to_owned(), |rank| rank.to_string());
            vec![rank, clip(name, NAME_WIDTH, self.voice.charset), moves.to_string()]
        };
        let result =
            |row: &Row<Best>| line(Some(row.rank), row.name.as_str(), row.entry.counts.moves);
        let racer = |row: &RacerRow| {
            line(row.finish.map(|(place, _)| place), &events::racer(lang, row), row.moves)
        };
        let (heading, rows): (_, Vec<_>) = match &self.results {
            Some(Some(table)) => {
                (tr!(lang, "Top results", "排行榜"), table.rows.iter().map(result).collect())
            }
            _ => {
                (tr!(lang, "Moves in the race", "比赛步数"), self.race.iter().map(racer).collect())
            }
        };
        if !rows.is_empty() {
            page.line(&heading);
            page.table("><>", &rows);
        } else if matches!(self.results, Some(Some(_))) {
            say!(page, "Nobody has solved this one yet.", "这一关还没有人通关。");
        }
    }
}
