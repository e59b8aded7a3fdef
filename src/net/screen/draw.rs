//! Lays out the screen.

use std::time::{Duration, Instant};

use super::cells::{BAR, Buffer, PLAIN, Rect};
use super::{FullScreen, Overlay, overlay_rows};
use crate::render::{clip, phrases, wrap};
use crate::session::Status;

/// A larger window is used only in part, which bounds the cost of a frame.
const LARGEST: (u16, u16) = (160, 60);
const SIDE_WIDTH: u16 = 32;

impl FullScreen {
    /// Appends the changes to `out`, and returns how long until the screen next changes by itself.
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
        // A panel may hold text to copy, which mouse reporting would prevent.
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
            self.draw_guide(&mut buffer)
        }
        self.shown.update(out, &buffer);
        let next_second = status
            .time
            .filter(|_| !self.is_borrowed && !self.game.is_solved)
            .map(|time| Duration::from_millis(1001 - u64::from(time.subsec_millis())));
        let next_countdown = status
            .time_left
            .or_else(|| status.scene?.countdown())
            .map(|left| Duration::from_millis(1 + u64::from(left.subsec_millis())));
        next_step.into_iter().chain(next_countdown.or(next_second)).min()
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
        let (charset, title) = (self.voice.charset, phrases::level(self.voice, level));
        let name_left = area.width.saturating_sub(charset.width(status.name.as_str()) as u16 + 1);
        buffer.fill(
            0,
            &format!(" {}", clip(&title, name_left.saturating_sub(2).into(), charset)),
            BAR,
        );
        buffer.put(name_left, 0, status.name.as_str(), BAR);
        let log_top = area.height.saturating_sub(self.log_rows() as u16 + 1);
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
        let guidance =
            self.game.guidance().filter(|_| !matches!(self.overlay, Some(Overlay::Playback(_))));
        let marks = guidance.map(|guidance| guidance.marks()).unwrap_or_default();
        self.viewport.draw(buffer, layout, position, picked, &marks, self.voice);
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
        // The lines are wrapped again, as they may have been written for a wider window.
        let lines: Vec<_> = self
            .log
            .shown()
            .iter()
            .flat_map(|line| wrap(line, area.width.max(2).into(), charset))
            .collect();
        for (row, line) in (log_top..).zip(&lines[lines.len().saturating_sub(self.log_rows())..]) {
            buffer.put(0, row, line, PLAIN);
        }
    }

    /// Draws any panel or picker. It rises from the bottom, so that a short one leaves the board in
    /// sight.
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

    /// Draws the `:` line, scrolled to keep the cursor in sight.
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
}
