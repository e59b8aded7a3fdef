//! Turns a raw terminal's bytes into keys.

use super::frame::Frame;
use super::key::Key;
use super::telnet::{BACKSPACE, DELETE, ESCAPE};
use crate::charset::Charset;
use crate::puzzle::Direction::{Down, Left, Right, Up};

/// Longer than any key or mouse report.
const LONGEST_SEQUENCE: usize = 24;

#[derive(Default)]
pub struct Keyboard {
    /// An escape sequence, or a character, that is not yet whole.
    pending: Vec<u8>,
    /// Whether the input is inside a bracketed paste.
    is_pasting: bool,
    /// A byte that cut short the sequence before it, and must be fed in again.
    pub unread: Option<u8>,
}

impl Keyboard {
    pub fn feed(&mut self, byte: u8, charset: Charset) -> Option<Frame> {
        let cut_short = match self.pending.as_slice() {
            [ESCAPE] if !b"[O".contains(&byte) => Some(Frame::Key(Key::Escape)),
            [0x80..=0xff, ..]
                if byte.is_ascii()
                    && charset.decode([&self.pending[..], &[byte]].concat()).is_none() =>
            {
                Some(Frame::Garbled)
            }
            _ => None,
        };
        if cut_short.is_some() {
            self.pending.clear();
            self.unread = Some(byte);
            return cut_short;
        }
        // A control key is never part of something longer.
        if byte < b' ' {
            self.pending.clear();
        }
        self.pending.push(byte);
        let key = match self.pending.as_slice() {
            [ESCAPE] | [ESCAPE, b'[' | b'O'] | [ESCAPE, b'[', b'['] => return None,
            // The Linux console's F1 to F5, which end as the arrows do.
            [ESCAPE, b'[', b'[', _] => None,
            // The older form of mouse report, whose three bytes would otherwise be keys.
            [ESCAPE, b'[', b'M', report @ ..] => match *report {
                [button @ (b' ' | b'#'), column, row] => {
                    let [column, row] = [column, row].map(|at| u16::from(at).saturating_sub(33));
                    Some(if button == b' ' {
                        Key::Click(column, row)
                    } else {
                        Key::Release(column, row)
                    })
                }
                [_, _, _] => None,
                _ => return None,
            },
            [ESCAPE, b'[', b'2', b'0', mark @ (b'0' | b'1'), b'~'] => {
                self.is_pasting = *mark == b'0';
                None
            }
            sequence @ [ESCAPE, b'[' | b'O', .., b' '..=b'?']
                if sequence.len() < LONGEST_SEQUENCE =>
            {
                return None;
            }
            [ESCAPE, b'[' | b'O', sequence @ ..] => escaped(sequence),
            &[ascii @ ..0x80] => plain(ascii),
            bytes => match charset.decode(bytes.to_vec()) {
                Some(text) => text.chars().next().map(Key::Char),
                None if bytes.len() < 4 => return None,
                None => {
                    self.pending.clear();
                    return Some(Frame::Garbled);
                }
            },
        };
        self.pending.clear();
        key.map(|key| Frame::Key(if self.is_pasting { self.pasted(key) } else { key }))
    }

    /// Converts a key inside a paste. Any key that is not text ends the paste, in case its end marker was
    /// lost.
    fn pasted(&mut self, key: Key) -> Key {
        match key {
            Key::Char(c) => Key::Pasted(c),
            Key::Tab => Key::Pasted(' '),
            Key::Enter => Key::Pasted('\n'),
            other => {
                self.is_pasting = false;
                other
            }
        }
    }

    /// Returns whether the input ends in an Escape that may be the key itself, or the start of a
    /// sequence.
    pub fn is_unsure(&self) -> bool {
        self.pending == [ESCAPE]
    }

    /// Returns a pending Escape as a key, once nothing has followed it in time.
    pub fn settle(&mut self) -> Option<Key> {
        self.is_unsure().then(|| self.pending.clear()).map(|()| Key::Escape)
    }
}

fn plain(byte: u8) -> Option<Key> {
    Some(match byte {
        b'\r' | b'\n' => Key::Enter,
        b'\t' => Key::Tab,
        BACKSPACE | DELETE => Key::Backspace,
        1..=26 => Key::Control(char::from(b'a' + byte - 1)),
        ..b' ' => return None,
        _ => Key::Char(byte.into()),
    })
}

fn escaped(sequence: &[u8]) -> Option<Key> {
    Some(match sequence {
        [b'<', report @ .., end @ (b'M' | b'm')] => {
            let mut numbers = std::str::from_utf8(report)
                .ok()?
                .split(';')
                .map(|number| number.parse::<u16>().ok());
            match (numbers.next()??, numbers.next()??, numbers.next()??) {
                (0, column, row) if *end == b'M' => {
                    Key::Click(column.checked_sub(1)?, row.checked_sub(1)?)
                }
                (0, column, row) => Key::Release(column.checked_sub(1)?, row.checked_sub(1)?),
                _ => return None,
            }
        }
        [.., last @ b'A'..=b'D'] => Key::Arrow([Up, Down, Right, Left][usize::from(last - b'A')]),
        b"Z" => Key::BackTab,
        b"H" | b"1~" => Key::Home,
        b"F" | b"4~" => Key::End,
        b"5~" => Key::PageUp,
        b"6~" => Key::PageDown,
        b"3~" => Key::Delete,
        _ => return None,
    })
}
