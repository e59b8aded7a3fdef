//! The line codec. Unlike `LinesCodec` it survives bad UTF-8 and long lines, and speaks telnet.

use std::io;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

use super::frame::{Frame, HttpRequest};
use super::keyboard::Keyboard;
use super::telnet::{BACKSPACE, CTRL_C, CTRL_D, CTRL_U, DELETE, ESCAPE, IAC, Parsed, Telnet};
use crate::charset::Charset;

pub const MAX_LINE_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    /// An LF or NUL now belongs to the line that has just ended.
    AfterCr,
    Escape,
    /// The last two bytes were `ESC [`.
    Bracket,
    /// The bytes are part of an escape sequence such as an arrow key, up to its final byte.
    Sequence,
    Overflow,
    Leaving,
}

#[derive(Default)]
pub struct LineCodec {
    pub(super) telnet: Telnet,
    pub charset: Charset,
    /// The key decoder, while single keys are read instead of lines.
    keyboard: Option<Keyboard>,
    state: State,
    line: Vec<u8>,
    has_arrows: bool,
    /// Whether a line has been read. Only the first line may be an HTTP request.
    pub(super) has_had_a_line: bool,
}

impl LineCodec {
    pub fn read_keys(&mut self) {
        self.keyboard.get_or_insert_default();
    }

    pub fn read_lines(&mut self) {
        self.keyboard = None;
    }

    pub(super) fn keyboard(&mut self) -> Option<&mut Keyboard> {
        self.keyboard.as_mut()
    }

    fn feed(&mut self, byte: u8) -> Option<Frame> {
        match self.telnet.feed(byte)? {
            Parsed::Data(byte) => self.edit(byte),
            Parsed::Stray(byte) => self.edit(IAC).or_else(|| self.edit(byte)),
            Parsed::Answer(bytes) => Some(Frame::Answer(bytes)),
            Parsed::Negotiated(verdict) => Some(Frame::Negotiated(verdict)),
            Parsed::AreYouThere => Some(Frame::AreYouThere),
            Parsed::Size(columns, rows) => Some(Frame::Size(columns, rows)),
        }
    }

    fn edit(&mut self, byte: u8) -> Option<Frame> {
        let state = std::mem::take(&mut self.state);
        match (state, byte) {
            (State::AfterCr, b'\n' | 0) => {}
            _ if self.keyboard.is_some() => {
                self.state = if byte == b'\r' { State::AfterCr } else { State::Text };
                return self.keyboard.as_mut()?.feed(byte, self.charset);
            }
            (_, b'\r' | b'\n') => {
                self.state = if byte == b'\r' { State::AfterCr } else { State::Text };
                return (state != State::Overflow).then(|| self.take_line());
            }
            (State::Overflow, _) => self.state = State::Overflow,
            (_, CTRL_D) if self.line.is_empty() => return Some(Frame::Leave),
            (_, CTRL_D) => {
                self.state = State::Leaving;
                return Some(self.take_line());
            }
            (_, CTRL_C | CTRL_U) => self.line = Vec::new(),
            (_, ESCAPE) => self.state = State::Escape,
            (State::Escape, b'[') => self.state = State::Bracket,
            // The Linux console's F1 to F5 have a second bracket.
            (State::Escape, b'O')
            | (State::Bracket, b'[')
            | (State::Bracket | State::Sequence, b' '..=b'?') => self.state = State::Sequence,
            (State::Bracket | State::Sequence, b'@'..=b'~') => {
                self.has_arrows |= (b'A'..=b'D').contains(&byte)
            }
            (_, BACKSPACE | DELETE) => self.erase_character(),
            (_, ..b' ') if byte != b'\t' => {}
            _ if self.line.len() == MAX_LINE_BYTES => {
                self.state = State::Overflow;
                let line = std::mem::take(&mut self.line);
                return self.request(&line).or(Some(Frame::TooLong));
            }
            _ => self.line.push(byte),
        }
        None
    }

    fn erase_character(&mut self) {
        self.line.truncate(self.line.len().saturating_sub(self.charset.last_length(&self.line)));
    }

    fn request(&mut self, line: &[u8]) -> Option<Frame> {
        let is_first = !std::mem::replace(&mut self.has_had_a_line, true);
        is_first.then(|| HttpRequest::beginning(line)).flatten().map(Frame::Request)
    }

    fn take_line(&mut self) -> Frame {
        let line = std::mem::take(&mut self.line);
        if let Some(request) = self.request(&line) {
            return request;
        }
        if std::mem::take(&mut self.has_arrows) && line.is_empty() {
            return Frame::Arrows;
        }
        match self.charset.decode(line) {
            Some(line) => {
                Frame::Line(line.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(line))
            }
            None => Frame::Garbled,
        }
    }
}

impl Decoder for LineCodec {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        if self.state == State::Leaving {
            self.state = State::Text;
            return Ok(Some(Frame::Leave));
        }
        let unread = self.keyboard.as_mut().and_then(|keyboard| keyboard.unread.take());
        if let Some(frame) =
            unread.and_then(|byte| self.keyboard.as_mut()?.feed(byte, self.charset))
        {
            return Ok(Some(frame));
        }
        let found =
            input.iter().enumerate().find_map(|(index, &byte)| Some((index + 1, self.feed(byte)?)));
        let is_unsure = (unread.is_some() || !input.is_empty())
            && self.keyboard.as_ref().is_some_and(Keyboard::is_unsure);
        input.advance(found.as_ref().map_or(input.len(), |(used, _)| *used));
        Ok(found.map(|(_, frame)| frame).or(is_unsure.then_some(Frame::Unsure)))
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        Ok(self.decode(input)?.or_else(|| (!self.line.is_empty()).then(|| self.take_line())))
    }
}

#[cfg(test)]
mod tests;
