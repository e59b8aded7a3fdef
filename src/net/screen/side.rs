//! The panel beside the board: the counts, the clock, any scene and the top results.

use super::{FullScreen, Overlay};
use crate::leaderboard::Row;
use crate::model::Best;
use crate::puzzle::Metric;
use crate::render::{Page, board, phrases, say, tables, tr};
use crate::session::Status;

/// A narrower panel keeps to fewer words.
const ROOMY: usize = 26;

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
        let counts = self.voice.metrics().iter().map(|&metric| self.count(metric, page.width));
        page.table("<><", &counts.chain([self.clock(status)]).collect::<Vec<_>>());
        page.end_line();
        if let Some(guidance) = self.game.guidance().filter(|_| !self.game.is_solved) {
            return guidance.reminder(page);
        }
        if let Some(scene) = &status.scene
            && !self.is_borrowed
            && !scene.side_panel(page)
        {
            return;
        }
        if self.game.counts.moves < 5 && !(self.is_borrowed || self.game.is_solved) {
            board::goal(page, self.game.level.layout());
            if page.width < ROOMY {
                return say!(page, "Drag a piece, or use the arrows.", "拖动棋子，或用方向键。");
            }
            say!(
                page,
                "Pick a piece by number, Tab or a click. Slide it with the arrow keys, or drag it.",
                "用数字、Tab 或鼠标选棋子，再用方向键移动，也可以直接拖动。"
            );
            page.end_line();
        }
        self.results(page);
    }

    fn count(&self, metric: Metric, width: usize) -> Vec<String> {
        let (lang, count) = (self.voice.lang, self.game.counts[metric]);
        if width < ROOMY {
            let optimum = phrases::par_figure(self.game.level.optimum.par(metric));
            return vec![phrases::metric(lang, metric).to_owned(), format!("{count}/{optimum}")];
        }
        let optimum = phrases::par(lang, self.game.level.optimum.par(metric));
        vec![phrases::metric(lang, metric).to_owned(), format!("{count:>5}"), optimum]
    }

    fn clock(&self, status: &Status) -> Vec<String> {
        let (lang, game) = (self.voice.lang, &self.game);
        if let Some(left) = status.time_left {
            return vec![tr!(lang, "time", "剩余"), phrases::clock(left), tr!(lang, "left", "")];
        }
        let time = (!self.is_borrowed).then(|| status.time.unwrap_or_default());
        let state = match (game.is_solved, game.is_assisted, game.level.kind) {
            (true, ..) => tr!(lang, "SOLVED!", "胜利！"),
            (_, true, _) => tr!(lang, "assisted", "已求助"),
            _ if game.is_practice() => {
                tr!(lang, "practice", "练习")
            }
            _ => String::new(),
        };
        vec![tr!(lang, "time", "用时"), time.map_or_else(|| "-".to_owned(), phrases::clock), state]
    }

    fn results(&self, page: &mut Page<'_>) {
        let Some(Some(table)) = &self.results else { return };
        if table.rows.is_empty() {
            return say!(page, "Nobody has solved this one yet.", "这一关还没有人通关。");
        }
        let line = |row: &Row<Best>| {
            let sign = format!("{}{}", if row.is_program { "*" } else { "" }, row.rank);
            tables::side_row(page, sign, row.name.as_str(), row.entry.counts.moves)
        };
        let rows: Vec<_> = table.rows.iter().map(line).collect();
        say!(page, "Top results", "排行榜");
        page.table("><>", &rows);
    }
}
