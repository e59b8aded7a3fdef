//! Lays out the screen.

use std::time::{Duration, Instant};

use super::cells::{BAR, Buffer, PLAIN, Rect};
use super::{FullScreen, Hold, Key, Overlay, log, overlay_rows};

use crate::session::Status;
use crate::view::page::{clip, tr};
use crate::view::phrases;

/// A larger window is used only in part, which bounds the cost of a frame.
const LARGEST: (u16, u16) = (160, 60);
const SIDE_WIDTH: u16 = 32;

impl FullScreen {
    /// Appends the changes to `out`, and says when the screen will next change by itself.
    pub fn draw(
        &mut self,
        out: &mut String,
        (columns, rows): (u16, u16),
        status: Status,
        now: Instant,
    ) -> Option<Duration> {
        // A client that does not know its size reports zero.
        let side = |given: u16, usual: u16, largest: u16| {
            if given == 0 { usual } else { given.min(largest) }
        };
        let area = Rect::new(0, 0, side(columns, 80, LARGEST.0), side(rows, 24, LARGEST.1));
        let next_step = match &mut self.overlay {
            Some(Overlay::Playback(playback)) => playback.advance(now),
            Some(Overlay::Panel { lines, first, .. }) => {
                *first = lines.len().saturating_sub(overlay_rows(area.height)).min(*first);
                None
            }
            _ => None,
        };
        // A panel may hold something to copy.
        let wants_mouse = !matches!(self.overlay, Some(Overlay::Panel { .. }));
        if std::mem::replace(&mut self.has_mouse, wants_mouse) != wants_mouse {
            out.push_str(if wants_mouse { "\x1b[?1000h" } else { "\x1b[?1000l" });
        }
        let mut buffer = Buffer::blank(area, self.voice.charset);
        self.draw_game(&mut buffer, &status);
        self.draw_overlay(&mut buffer);
        if self.editor.is_open {
            self.draw_editor(&mut buffer)
        } else {
            buffer.fill(area.height - 1, &self.key_guide(area.height), BAR)
        }
        self.shown.update(out, &buffer);
        let next_second = status
            .time
            .filter(|_| !self.is_borrowed && !self.game.is_solved)
            .map(|time| Duration::from_millis(1001 - u64::from(time.subsec_millis())));
        let race_second =
            status.race_left.map(|left| Duration::from_millis(1 + u64::from(left.subsec_millis())));
        next_step.into_iter().chain(race_second.or(next_second)).min()
    }

    fn draw_game(&mut self, buffer: &mut Buffer, status: &Status) {
        let area = buffer.area;
        let (level, position, picked) = match &self.overlay {
            Some(Overlay::Playback(playback)) => {
                (&playback.level, &playback.position, playback.moving())
            }
            _ => (&self.game.level, &self.game.position, self.picked),
        };
        let layout = level.layout();
        buffer.fill(0, &format!(" {}", phrases::level(self.voice, level)), BAR);
        buffer.put(
            area.width.saturating_sub(self.voice.charset.width(status.name.as_str()) as u16 + 1),
            0,
            status.name.as_str(),
            BAR,
        );
        let log_top = area.height.saturating_sub(log::ROWS as u16 + 1);
        let room = Rect::new(
            1,
            1,
            area.width.saturating_sub(SIDE_WIDTH + 3).max(area.width / 2),
            log_top.saturating_sub(1),
        );
        let focus = picked.or_else(|| layout.goal_cells().next().map(|(_, piece)| piece));
        self.viewport.fit(
            room,
            layout,
            focus.map(|piece| position.anchor(piece)).unwrap_or_default(),
        );
        self.viewport.draw(buffer, layout, position, picked, self.voice);
        let left = self.viewport.right() + 2;
        let side = self.lines(|page| {
            page.width = usize::from(area.width.saturating_sub(left + 1)).max(8);
            self.side_panel(page, status);
        });
        for (row, line) in (2..log_top).zip(&side) {
            buffer.put(
                left,
                row,
                &clip(line, area.width.saturating_sub(left).into(), self.voice.charset),
                PLAIN,
            );
        }
        for (row, line) in (log_top..).zip(self.log.shown()) {
            buffer.put(0, row, line, PLAIN);
        }
    }

    /// Panels rise from the bottom, so that a short one leaves the board in sight.
    fn draw_overlay(&self, buffer: &mut Buffer) {
        let room = overlay_rows(buffer.area.height);
        let (heading, lines, chosen): (_, Vec<_>, _) = match &self.overlay {
            Some(Overlay::Panel { lines, first, .. }) => (
                "-".repeat(buffer.area.width.into()),
                lines.iter().skip(*first).take(room).map(String::as_str).collect(),
                None,
            ),
            Some(Overlay::Picker { heading, rows, chosen }) => {
                let first = chosen.saturating_sub(room / 2).min(rows.len().saturating_sub(room));
                (
                    format!("  {heading}"),
                    rows.iter().skip(first).take(room).map(|(_, line)| line.as_str()).collect(),
                    Some(chosen - first),
                )
            }
            _ => return,
        };
        let top = buffer.area.height.saturating_sub(lines.len() as u16 + 2);
        buffer.fill(top, &heading, PLAIN.bold());
        for (index, (row, line)) in (top + 1..).zip(lines).enumerate() {
            let (mark, style) = chosen.map_or(("", PLAIN), |chosen| {
                if chosen == index { ("> ", BAR) } else { ("  ", PLAIN) }
            });
            buffer.fill(row, &format!("{mark}{line}"), style);
        }
    }

    /// The line scrolls to keep the cursor in sight.
    fn draw_editor(&self, buffer: &mut Buffer) {
        let (row, width) = (buffer.area.height - 1, usize::from(buffer.area.width));
        let (before, after) = self.editor.chars.split_at(self.editor.cursor);
        let before: String = before[before.len().saturating_sub(width)..].iter().collect();
        let mut tails = before.char_indices().map(|(offset, _)| &before[offset..]);
        let before =
            tails.find(|tail| self.voice.charset.width(tail) + 4 <= width).unwrap_or_default();
        let rest: String = after.iter().take(width).collect();
        buffer.fill(row, &format!(":{before}{rest}"), PLAIN);
        buffer.put(
            1 + self.voice.charset.width(before) as u16,
            row,
            &after.first().unwrap_or(&' ').to_string(),
            BAR,
        );
    }

    fn key_guide(&self, height: u16) -> String {
        let lang = self.voice.lang;
        if let Some(key) = self.doubted {
            return match key {
                Key::Char('q') => tr!(
                    lang,
                    " Leave in the middle of this game? Press q again.",
                    " 本局还没下完，确定退出请再按一次 q。"
                ),
                Key::Char('i') => tr!(
                    lang,
                    " With a hint, this game is not ranked. Press i again to have one.",
                    " 用了提示，本局就不计入排行。确定请再按一次 i。"
                ),
                Key::Char(key) => tr!(
                    lang,
                    " That gives up this game. Press {key} again to go on.",
                    " 这会放弃本局，确定请再按一次 {key}。"
                ),
                _ => tr!(
                    lang,
                    " That gives up this game. Press Enter again to go on.",
                    " 这会放弃本局，确定请再按一次回车。"
                ),
            };
        }
        match self.overlay {
            Some(Overlay::Panel { hold: Hold::Sliding, .. }) => tr!(
                lang,
                " Enter close   n next   t top   R restart   : command",
                " 回车 关闭   n 下一关   t 排行   R 重来   : 命令"
            ),
            Some(Overlay::Panel { ref lines, .. }) if lines.len() <= overlay_rows(height) => {
                tr!(lang, " Enter close", " 回车 关闭")
            }
            Some(Overlay::Panel { .. }) => {
                tr!(lang, " Enter close   arrows scroll", " 回车 关闭   方向键 滚动")
            }
            Some(Overlay::Picker { .. }) => tr!(
                lang,
                " arrows choose   Enter play   q close",
                " 方向键 选择   回车 开始   q 关闭"
            ),
            Some(Overlay::Playback(_)) => tr!(
                lang,
                " Space pause   left, right step   q close",
                " 空格 暂停   左右键 单步   q 关闭"
            ),
            None if self.is_borrowed => tr!(
                lang,
                " Esc back to your game   c chat   : command   q quit",
                " Esc 回到自己的对局   c 聊天   : 命令   q 退出"
            ),
            None => tr!(
                lang,
                " u undo  r redo  i hint  p layouts  n next  c chat  : command  ? help  q quit",
                " u 撤销  r 重做  i 提示  p 选关  n 下一关  c 聊天  : 命令  ? 帮助  q 退出"
            ),
        }
    }
}
