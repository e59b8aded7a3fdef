//! What the codec makes of the bytes from a client.

use super::key::Key;
use super::telnet::Verdict;

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Line(String),
    /// A line has passed the length limit. This comes once, at that moment, and the rest of the line is
    /// dropped.
    TooLong,
    Garbled,
    /// A line of nothing but arrow keys.
    Arrows,
    /// Bytes that the telnet protocol needs sent back.
    Answer([u8; 3]),
    /// Ctrl-D.
    Leave,
    /// The first line is HTTP.
    Request(HttpRequest),
    Negotiated(Verdict),
    AreYouThere,
    /// The window's columns and rows.
    Size(u16, u16),
    Key(Key),
    /// The input ends in an Escape, which only time can tell from the start of another key.
    Unsure,
}

const METHODS: [&str; 10] =
    ["GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH", "PRI"];

/// The first line of an HTTP request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HttpRequest {
    pub wants_body: bool,
}

impl HttpRequest {
    /// Recognises an HTTP request line. A truncated one has lost its version, so a known method and a
    /// path are enough: no command begins with a method.
    pub fn beginning(line: &[u8]) -> Option<Self> {
        let mut words = line.split(|&byte| byte == b' ');
        let (method, target) = (words.next()?, words.next()?);
        let is_known = METHODS.iter().any(|known| known.as_bytes() == method);
        let has_version = words.next().is_some_and(|last| last.starts_with(b"HTTP/"));
        let is_http = (is_known && target.starts_with(b"/"))
            || (has_version && method.iter().all(u8::is_ascii_uppercase));
        is_http.then_some(Self { wants_body: method != b"HEAD" })
    }
}
