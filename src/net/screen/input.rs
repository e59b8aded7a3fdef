//! What each key does.

use super::paint::Shown;
use super::{FullScreen, Hold, Overlay, overlay_rows};
use crate::formats::notation;
use crate::net::key::Key;
use crate::puzzle::{Direction, PieceId, Step};
use crate::render::{Page, cells, tr};
use crate::text;

fn direction(key: Key) -> Option<Direction> {
    match key {
        Key::Arrow(direction) => Some(direction),
        Key::Char(c) => ["wk", "sj", "ah", "dl"]
            .iter()
            .position(|keys| keys.contains(c.to_ascii_lowercase()))
            .map(|index| Direction::ALL[index]),
        _ => None,
    }
}

/// Returns how many rows `key` moves down a list.
fn stride(key: Key) -> Option<isize> {
    const PAGE: isize = 10;
    Some(match (key, direction(key)) {
        (_, Some(Direction::Up)) => -1,
        (_, Some(Direction::Down)) => 1,
        (Key::PageUp, _) | (_, Some(Direction::Left)) => -PAGE,
        (Key::PageDown, _) | (_, Some(Direction::Right)) => PAGE,
        (Key::Home, _) => isize::MIN,
        (Key::End, _) => isize::MAX,
        _ => return None,
    })
}

fn command(line: &str) -> Option<String> {
    Some(line.to_owned())
}

impl FullScreen {
    /// Handles a key, and returns the command line that it stands for, if any.
    pub fn press(&mut self, key: Key) -> Option<String> {
        if let (grip, Key::Release(column, row)) = (self.grip.take(), key) {
            return self.release(grip?, column, row);
        }
        let key_to_confirm = self.key_to_confirm.take();
        if key == Key::Control('l') {
            self.shown = Shown::default();
            return None;
        }
        if matches!(key, Key::Pasted(_)) && !self.editor.is_open {
            self.overlay = None;
            self.editor.open("");
        }
        if self.editor.is_open && !(key == Key::Control('d') && self.editor.chars.is_empty()) {
            return self.editor.press(key);
        }
        let key = if let Key::Char(c) = key { Key::Char(text::narrow(c)) } else { key };
        let room = overlay_rows(self.shown.area.height);
        let must_ask = key_to_confirm != Some(key) && self.is_costly(key);
        let list = match &mut self.overlay {
            Some(Overlay::Panel { lines, first, .. }) if lines.len() > room => {
                Some((first, lines.len() - room))
            }
            Some(Overlay::Picker { rows, chosen, .. }) => {
                Some((chosen, rows.len().saturating_sub(1)))
            }
            _ => None,
        };
        if let Some(((index, last), stride)) = list.zip(stride(key)) {
            *index = index.saturating_add_signed(stride).min(last);
            return None;
        }
        match (&mut self.overlay, direction(key), key) {
            (_, _, Key::Control('c' | 'd')) => return command("quit"),
            (Some(Overlay::Panel { hold: Hold::Sliding, .. }), Some(_), _)
            | (Some(Overlay::Panel { .. }), _, Key::Click(..)) => {}
            (Some(Overlay::Picker { .. }), _, Key::Enter) if must_ask => {
                self.key_to_confirm = Some(key)
            }
            (Some(Overlay::Picker { rows, chosen, .. }), _, Key::Enter) => {
                let line = rows.get(*chosen).map(|(command, _)| command.clone());
                self.overlay = None;
                return line;
            }
            (Some(Overlay::Playback(playback)), Some(direction), _) => {
                playback.is_paused = true;
                match direction {
                    Direction::Right | Direction::Down => playback.step_forward(),
                    Direction::Left | Direction::Up => playback.step_back(),
                }
            }
            (Some(Overlay::Playback(playback)), _, Key::Char(' ')) => {
                playback.is_paused = !playback.is_paused
            }
            (Some(_), _, Key::Char('q' | ' ') | Key::Enter | Key::Escape)
            | (Some(_), Some(_), _) => self.overlay = None,
            (_, _, Key::Char(_)) if must_ask => {
                self.overlay = None;
                self.key_to_confirm = Some(key);
            }
            _ => {
                self.overlay = None;
                return self.press_on_board(key);
            }
        }
        None
    }

    /// Returns whether `key` would end the player's game or make it unranked. Most such keys lie beside
    /// those that slide.
    fn is_costly(&self, key: Key) -> bool {
        if matches!(key, Key::Char('i' | 'o')) && self.at_risk.is_out_of_hints {
            return true;
        }
        self.at_risk.is_precious
            && match key {
                Key::Char('q' | 'R') => true,
                Key::Char('n') | Key::Enter => !self.game.level.kind.is_dealt(),
                Key::Char('i' | 'o') => self.at_risk.is_ranked,
                _ => false,
            }
    }

    fn press_on_board(&mut self, key: Key) -> Option<String> {
        let digits = self.digits.take();
        if let Some(direction) = direction(key) {
            return if self.is_borrowed { command("unwatch") } else { self.slide(direction) };
        }
        let layout = self.game.level.layout();
        match key {
            Key::Char(digit @ '0'..='9') => {
                let digit = digit.to_digit(10)?;
                let longer = digits
                    .map(|digits| digits * 10 + digit)
                    .filter(|&number| number > 9 && layout.numbered(number).is_some());
                self.digits = longer.or(Some(digit));
                self.picked = layout.numbered(longer.unwrap_or(digit)).or(self.picked);
            }
            Key::Tab | Key::BackTab => self.cycle(key == Key::Tab),
            Key::Click(column, row) => return self.click(column, row),
            Key::Char(':' | '/') => self.editor.open(""),
            Key::Char('c') => self.editor.open(&tr!(self.voice.lang, "say ", "说 ")),
            Key::Char('?') => self.open_panel(&self.lines(key_help), Hold::Nothing),
            Key::Char('m') => {
                self.open_panel(&self.log.remembered(), Hold::Nothing);
                if let Some(Overlay::Panel { lines, first, .. }) = &mut self.overlay {
                    *first = lines.len();
                }
            }
            Key::Char('u') | Key::Backspace => return command("undo"),
            Key::Char('r') => return command("redo"),
            Key::Char('R') => return command("restart"),
            Key::Char('i') => return command("hint"),
            Key::Char('o') => return command("plan"),
            Key::Char('p') => return command("layouts"),
            Key::Char('n') => {
                return command(
                    self.game.level.kind.rules().map_or("next", |rules| rules.next_command),
                );
            }
            Key::Char('t') => return command("top"),
            Key::Escape if self.is_borrowed => return command("unwatch"),
            Key::Char('q') => return command("quit"),
            _ => {}
        }
        None
    }

    /// Picks the next piece that can move, by number.
    fn cycle(&mut self, is_forward: bool) {
        let layout = self.game.level.layout();
        let number = |id: PieceId| layout.piece(id).label.number;
        let current = self.picked.map_or(u8::MAX, number);
        let distance = |id: &PieceId| {
            if is_forward {
                number(*id).wrapping_sub(current)
            } else {
                current.wrapping_sub(number(*id))
            }
            .wrapping_sub(1)
        };
        let movable = layout
            .pieces()
            .map(|(id, _)| id)
            .filter(|&id| self.game.position.openings(layout, id).next().is_some());
        self.picked = movable.min_by_key(distance);
    }

    /// Returns the line that slides the picked piece. If only one piece can go that way, it is picked
    /// first.
    fn slide(&mut self, direction: Direction) -> Option<String> {
        let layout = self.game.level.layout();
        let can_go = |piece: &PieceId| {
            self.game.position.obstacle(layout, Step { piece: *piece, direction }).is_none()
        };
        let able: Vec<_> = layout.pieces().map(|(id, _)| id).filter(can_go).collect();
        if let [only] = able[..] {
            self.picked = Some(only);
        }
        let Some(piece) = self.picked else {
            // Nothing is picked yet, so show one of the candidates rather than guess.
            self.picked = able.first().copied();
            return None;
        };
        Some(notation::write(layout, &[Step { piece, direction }]))
    }
}

/// Writes what each key does.
fn key_help(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    let rows = [
        tr!(lang, "number, Tab, click|pick a piece", "数字、Tab、鼠标|选棋子"),
        tr!(
            lang,
            "arrows, WASD, hjkl|slide it, or else the only piece that can go that way",
            "方向键、WASD、hjkl|移动；它走不了而只有另一枚能走时，就走那一枚"
        ),
        tr!(lang, "drag, or click an empty cell|slide it there", "拖动，或点击空格|把棋子移过去"),
        tr!(lang, "u, r, R|undo, redo, restart", "u、r、R|撤销、重做、重来"),
        tr!(
            lang,
            "o, i|plan, hint (the game is then not ranked)",
            "o、i|思路、提示 (本局将不计入排行)"
        ),
        tr!(
            lang,
            "p, n, t|choose a layout, go to the next, see the top results",
            "p、n、t|选关、下一关、排行榜"
        ),
        tr!(lang, "c, m|chat, see earlier messages", "c、m|聊天、查看之前的消息"),
        tr!(
            lang,
            ":|any command, such as :name Ada, :race, :solve or :help",
            ":|输入任意命令，如 :起名 小明、:比赛、:求解、:帮助"
        ),
        tr!(lang, "Ctrl-L, q|redraw, quit", "Ctrl-L、q|重绘、退出"),
    ];
    page.table("<<", &rows.map(|row| cells(&row)));
}
