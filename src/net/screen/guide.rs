//! The bottom row: what the keys do just now.

use super::cells::{BAR, Buffer};
use super::{FullScreen, Hold, Overlay, overlay_rows};
use crate::net::key::Key;
use crate::render::{tr, wrap};

impl FullScreen {
    pub(super) fn draw_guide(&self, buffer: &mut Buffer) {
        let (width, charset) = (usize::from(buffer.area.width), self.voice.charset);
        let text = match self.key_to_confirm {
            Some(key) => self.question(key),
            None => {
                let guide = self.guide(buffer.area.height);
                let mut keys: Vec<_> = guide.split('|').collect();
                // The keys for help and for quitting are last, and are never dropped.
                while keys.len() > 2 && charset.width(&keys.join("  ")) + 2 > width {
                    keys.remove(keys.len().saturating_sub(4));
                }
                keys.join("  ")
            }
        };
        let lines: Vec<_> = wrap(&text, width.saturating_sub(2).max(2), charset).collect();
        for (row, line) in (0..buffer.area.height).rev().zip(lines.iter().rev()) {
            buffer.fill(row, &format!(" {line}"), BAR);
        }
    }

    fn question(&self, key: Key) -> String {
        let lang = self.voice.lang;
        match key {
            Key::Char('q') => tr!(
                lang,
                "Leave in the middle of this game? Press q again.",
                "本局还没下完，确定退出请再按一次 q。"
            ),
            Key::Char(key @ ('i' | 'o')) if self.at_risk.is_out_of_hints => tr!(
                lang,
                "This help unranks the layout for 24 hours. Press {key} again to have it.",
                "这次求助会让本关 24 小时内不计入排行。确定请再按一次 {key}。"
            ),
            Key::Char(key @ ('i' | 'o')) => tr!(
                lang,
                "With help, this game is not ranked. Press {key} again to have it.",
                "求助之后，本局就不计入排行。确定请再按一次 {key}。"
            ),
            Key::Char(key) => tr!(
                lang,
                "That stops this game. Press {key} again to go on.",
                "这会中断本局，确定请再按一次 {key}。"
            ),
            _ => tr!(
                lang,
                "That stops this game. Press Enter again to go on.",
                "这会中断本局，确定请再按一次回车。"
            ),
        }
    }

    /// Returns the key guide's text, with `|` between the keys.
    fn guide(&self, height: u16) -> String {
        let lang = self.voice.lang;
        match self.overlay {
            Some(Overlay::Panel { hold: Hold::Sliding, .. }) => tr!(
                lang,
                "R restart|t top|: command|n next|Enter close",
                "R 重来|t 排行|: 命令|n 下一关|回车 关闭"
            ),
            Some(Overlay::Panel { ref lines, .. }) if lines.len() <= overlay_rows(height) => {
                tr!(lang, "Enter close", "回车 关闭")
            }
            Some(Overlay::Panel { .. }) => {
                tr!(lang, "Enter close|arrows scroll", "回车 关闭|方向键 滚动")
            }
            Some(Overlay::Picker { .. }) => {
                tr!(lang, "arrows choose|Enter play|q close", "方向键 选择|回车 开始|q 关闭")
            }
            Some(Overlay::Playback(_)) => {
                tr!(lang, "Space pause|arrows step|q close", "空格 暂停|左右键 单步|q 关闭")
            }
            None if self.is_borrowed => tr!(
                lang,
                "c chat|: command|Esc back to your game|q quit",
                "c 聊天|: 命令|Esc 回到自己的对局|q 退出"
            ),
            None if self.game.level.kind.is_dealt() => tr!(
                lang,
                "u undo|r redo|n next|c chat|: command|? help|q quit",
                "u 撤销|r 重做|n 下一题|c 聊天|: 命令|? 帮助|q 退出"
            ),
            None => tr!(
                lang,
                "u undo|r redo|o plan|i hint|p layouts|n next|c chat|: command|? help|q quit",
                "u 撤销|r 重做|o 思路|i 提示|p 选关|n 下一关|c 聊天|: 命令|? 帮助|q 退出"
            ),
        }
    }
}
