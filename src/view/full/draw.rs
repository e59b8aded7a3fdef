//! Lays out the screen, and sends the cells that have changed.

use std::fmt::Write;
use std::time::Duration;

use ratatui_core::buffer::{Buffer, Cell};
use ratatui_core::layout::Rect;
use ratatui_core::style::{Color, Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::blocks::put;
use super::{Film, FullScreen, LOG_ROWS, Overlay};
use crate::catalog::Kind;
use crate::clock::Timestamp;
use crate::puzzle::{Counts, Metric, PieceId};
use crate::session::{Lang, Status};
use crate::view::page::{Page, clip, say, tr};
use crate::view::{board, events, phrases};

/// A larger window is used only in part, which bounds a player's memory.
const LARGEST: (u16, u16) = (160, 60);
const SIDE_WIDTH: u16 = 32;
const FILM_STEP: Duration = Duration::from_millis(300);
const PLAIN: Style = Style::new();
const BAR: Style = Style::new().reversed();

impl FullScreen {
    /// Appends the changes to `out`, and says when the screen will next change by itself.
    pub fn draw(
        &mut self,
        out: &mut String,
        (columns, rows): (u16, u16),
        status: Status,
        now: Timestamp,
    ) -> Option<Duration> {
        // A client that does not know its size reports zero.
        let side = |given: u16, usual: u16, largest: u16| {
            if given == 0 { usual } else { given.min(largest) }
        };
        let area: Rect = Rect::new(0, 0, side(columns, 80, LARGEST.0), side(rows, 24, LARGEST.1));
        let next_step: Option<Duration> = if let Some(Overlay::Film(film)) = &mut self.overlay {
            film.advance(now)
        } else {
            None
        };
        let mut buffer: Buffer = Buffer::empty(area);
        self.draw_game(&mut buffer, &status);
        self.draw_overlay(&mut buffer);
        self.draw_bottom_line(&mut buffer, status.lang);
        if self.shown.area != area {
            out.push_str("\x1b[0m\x1b[2J");
            self.shown = Buffer::empty(area);
        }
        send_changes(out, &self.shown, &buffer);
        self.shown = buffer;
        let next_second = status
            .time
            .filter(|_| !self.is_borrowed && !self.game.is_solved)
            .map(|time| Duration::from_millis(1001 - u64::from(time.subsec_millis())));
        next_step.into_iter().chain(next_second).min()
    }

    fn draw_game(&mut self, buffer: &mut Buffer, status: &Status) {
        let (area, lang) = (buffer.area, status.lang);
        let (level, position, picked): (_, _, Option<PieceId>) = match &self.overlay {
            Some(Overlay::Film(film)) => (
                &film.level,
                &film.position,
                film.path.get(film.played.saturating_sub(1)).map(|step| step.piece),
            ),
            _ => (&self.game.level, &self.game.position, self.picked),
        };
        let layout = level.layout();
        bar(buffer, 0, &format!(" {}", phrases::level(lang, level)));
        put(
            buffer,
            area.width.saturating_sub(status.name.as_str().width() as u16 + 1),
            0,
            status.name.as_str(),
            BAR,
        );
        let log_top: u16 = area.height.saturating_sub(LOG_ROWS as u16 + 1);
        let room: Rect = Rect::new(
            1,
            1,
            area.width.saturating_sub(SIDE_WIDTH + 3).max(area.width / 2),
            log_top.saturating_sub(1),
        );
        let focus: Option<PieceId> =
            picked.or_else(|| layout.goal_cells().next().map(|(_, piece)| piece));
        self.viewport.fit(
            room,
            layout,
            focus.map(|piece| position.anchor(piece)).unwrap_or_default(),
        );
        self.viewport.draw(buffer, layout, position, picked, lang);
        let left: u16 = self.viewport.right() + 2;
        let side: Vec<String> = self.lines(lang, |page| {
            page.width = usize::from(area.width.saturating_sub(left + 1)).max(8);
            self.side_panel(page, status);
        });
        for (row, line) in (2..log_top).zip(&side) {
            put(buffer, left, row, &clip(line, area.width.saturating_sub(left).into()), PLAIN);
        }
        for (row, line) in (log_top..).zip(&self.log) {
            put(buffer, 0, row, line, PLAIN);
        }
    }

    fn side_panel(&self, page: &mut Page<'_>, status: &Status) {
        let lang: Lang = page.lang;
        if let Some(Overlay::Film(film)) = &self.overlay {
            let (played, all) =
                (Counts::of(&film.path[..film.played]).moves, Counts::of(&film.path).moves);
            say!(page, "Move {played} of {all}", "第 {played} 步，共 {all} 步");
            return if film.is_paused {
                say!(page, "Paused", "已暂停")
            };
        }
        let count = |metric: Metric| {
            let optimum: Option<u32> = self.game.level.optimum.counts()[metric];
            let optimum: String = optimum.map_or_else(
                || tr!(lang, "optimum unknown", "最优解未知"),
                |optimum| tr!(lang, "optimal {optimum}", "最优 {optimum}"),
            );
            vec![
                phrases::metric(lang, metric).to_owned(),
                format!("{:>5}", self.game.counts[metric]),
                optimum,
            ]
        };
        let state: String = match (self.game.is_solved, self.game.is_assisted, self.game.level.kind)
        {
            (true, ..) => tr!(lang, "SOLVED!", "胜利！"),
            (_, true, _) => tr!(lang, "assisted", "已求助"),
            (.., Kind::Practice) => tr!(lang, "practice", "练习"),
            _ => String::new(),
        };
        let time: String = if self.is_borrowed {
            "-".to_owned()
        } else {
            phrases::clock(status.time.unwrap_or_default())
        };
        page.table(
            "<><",
            &[
                count(Metric::Moves),
                count(Metric::Steps),
                vec![tr!(lang, "time", "用时"), time, state],
            ],
        );
        page.end_line();
        if self.game.counts.moves == 0 {
            board::goal(page, self.game.level.layout());
            say!(
                page,
                "Pick a piece by number, Tab or a click. Slide it with the arrow keys.",
                "用数字、Tab 或鼠标选棋子，再用方向键移动。"
            );
            page.end_line();
        }
        let (heading, rows): (String, Vec<Vec<String>>) = match self.results.iter().flatten().next()
        {
            Some(table) => (
                tr!(lang, "Top results", "排行榜"),
                table
                    .rows
                    .iter()
                    .map(|row| {
                        vec![
                            row.rank.to_string(),
                            clip(row.name.as_str(), 18),
                            row.entry.counts.moves.to_string(),
                        ]
                    })
                    .collect(),
            ),
            None => (
                tr!(lang, "Race", "比赛进度"),
                self.race
                    .iter()
                    .map(|row| {
                        vec![
                            row.finish
                                .map_or_else(|| "-".to_owned(), |(place, _)| place.to_string()),
                            clip(&events::racer(lang, row), 18),
                            row.moves.to_string(),
                        ]
                    })
                    .collect(),
            ),
        };
        if !rows.is_empty() {
            page.line(&heading);
            page.table("><>", &rows);
        }
    }

    /// Panels rise from the bottom, so that a short one leaves the board in sight.
    fn draw_overlay(&self, buffer: &mut Buffer) {
        let room: usize = usize::from(buffer.area.height).saturating_sub(3);
        let (heading, lines, chosen): (String, Vec<&str>, Option<usize>) = match &self.overlay {
            Some(Overlay::Panel { lines, first }) => (
                "-".repeat(buffer.area.width.into()),
                lines.iter().skip(*first).take(room).map(String::as_str).collect(),
                None,
            ),
            Some(Overlay::Picker { heading, rows, chosen }) => {
                let first: usize =
                    chosen.saturating_sub(room / 2).min(rows.len().saturating_sub(room));
                (
                    format!("  {heading}"),
                    rows.iter().skip(first).take(room).map(|(_, line)| line.as_str()).collect(),
                    Some(chosen - first),
                )
            }
            _ => return,
        };
        let top: u16 = buffer.area.height.saturating_sub(lines.len() as u16 + 2);
        fill(buffer, top, &heading, PLAIN.bold());
        for (index, (row, line)) in (top + 1..).zip(lines).enumerate() {
            let (mark, style) = chosen.map_or(("", PLAIN), |chosen| {
                if chosen == index { ("> ", BAR) } else { ("  ", PLAIN) }
            });
            fill(buffer, row, &format!("{mark}{line}"), style);
        }
    }

    fn draw_bottom_line(&self, buffer: &mut Buffer, lang: Lang) {
        let row: u16 = buffer.area.height - 1;
        if self.editor.is_open {
            let (before, after) = self.editor.chars.split_at(self.editor.cursor);
            let before: String = before
                [before.len().saturating_sub(usize::from(buffer.area.width))..]
                .iter()
                .collect();
            let fits = before
                .char_indices()
                .map(|(offset, _)| &before[offset..])
                .find(|tail| tail.width() + 4 <= buffer.area.width.into());
            let before: String = format!(":{}", fits.unwrap_or_default());
            fill(
                buffer,
                row,
                &format!(
                    "{before}{}",
                    after.iter().take(buffer.area.width.into()).collect::<String>()
                ),
                PLAIN,
            );
            return put(
                buffer,
                before.width() as u16,
                row,
                &after.first().unwrap_or(&' ').to_string(),
                BAR,
            );
        }
        let keys: String = match self.overlay {
            Some(Overlay::Panel { .. }) => {
                tr!(lang, " Enter close   arrows scroll", " 回车 关闭   方向键 滚动")
            }
            Some(Overlay::Picker { .. }) => tr!(
                lang,
                " arrows choose   Enter play   q close",
                " 方向键 选择   回车 开始   q 关闭"
            ),
            Some(Overlay::Film(_)) => tr!(
                lang,
                " Space pause   left, right step   q close",
                " 空格 暂停   左右键 单步   q 关闭"
            ),
            None => tr!(
                lang,
                " u undo  r redo  i hint  p layouts  n next  c chat  : command  ? help  q quit",
                " u 撤销  r 重做  i 提示  p 选关  n 下一关  c 聊天  : 命令  ? 帮助  q 退出"
            ),
        };
        bar(buffer, row, &keys);
    }
}

impl Film {
    /// Takes a step if one is due, and says when the next is.
    fn advance(&mut self, now: Timestamp) -> Option<Duration> {
        if self.is_paused || self.played == self.path.len() {
            return None;
        }
        let waited: Duration = now.since(*self.stepped.get_or_insert(now));
        if waited < FILM_STEP {
            return Some(FILM_STEP - waited);
        }
        self.step(true);
        self.stepped = Some(now);
        Some(FILM_STEP)
    }
}

fn fill(buffer: &mut Buffer, row: u16, text: &str, style: Style) {
    put(buffer, 0, row, &format!("{text}{}", " ".repeat(buffer.area.width.into())), style);
}

fn bar(buffer: &mut Buffer, row: u16, text: &str) {
    fill(buffer, row, text, BAR);
}

fn send_changes(out: &mut String, shown: &Buffer, wanted: &Buffer) {
    let look = |cell: &Cell| (cell.fg, cell.bg, cell.modifier);
    let (mut cursor, mut current) = (None, None);
    for (column, row, cell) in shown.diff(wanted) {
        if cursor != Some((column, row)) {
            let _ = write!(out, "\x1b[{};{}H", row + 1, column + 1);
        }
        if current.replace(look(cell)) != Some(look(cell)) {
            out.push_str("\x1b[0");
            for (modifier, code) in [(Modifier::BOLD, ";1"), (Modifier::REVERSED, ";7")] {
                out.push_str(if cell.modifier.contains(modifier) { code } else { "" });
            }
            for (color, code) in [(cell.fg, 38), (cell.bg, 48)] {
                if let Color::Indexed(index) = color {
                    let _ = write!(out, ";{code};5;{index}");
                }
            }
            out.push('m');
        }
        out.push_str(cell.symbol());
        cursor = Some((column + cell.symbol().width() as u16, row));
    }
}
