//! A browser that has been pointed at the game port.

use std::ops::ControlFlow;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{Instant, timeout, timeout_at};

use super::codec::Frame;
use super::connection::Connection;
use super::link::Stream;
use crate::throttle::Rate;
use crate::view::{self, Output};

/// A browser shows nothing that follows a greeting. Its request comes on the heels of its
/// connection, however far away it is, and no player notices this long a wait.
const FIRST_WORD: Duration = Duration::from_millis(30);
/// How many connections are given that wait. A crowd that is arriving is not held up.
pub const WAITS: Rate = Rate { interval: Duration::from_millis(250), burst: 20 };
const HEADERS: Duration = Duration::from_secs(1);
const METHODS: [&str; 10] =
    ["GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH", "PRI"];

/// The first line of an HTTP request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    wants_body: bool,
}

impl Request {
    /// No command begins with a method, so the rest, which may be cut short, hardly matters.
    pub fn beginning(line: &[u8]) -> Option<Self> {
        let mut words = line.split(|&byte| byte == b' ');
        let (method, target) = (words.next()?, words.next()?);
        let is_method = METHODS.iter().any(|known| known.as_bytes() == method);
        let is_http =
            target.starts_with(b"/") || words.next().is_some_and(|last| last.starts_with(b"HTTP/"));
        (is_method && is_http).then_some(Self { wants_body: method != b"HEAD" })
    }
}

impl<S: Stream> Connection<S> {
    /// Takes back the greeting if a request comes first. Anything else is kept for its turn.
    pub async fn look_for_a_browser(&mut self) {
        if let Ok(Some(Ok(frame))) = timeout(FIRST_WORD, self.link.frames.next()).await {
            if let Frame::Request(_) = frame {
                self.link.output = Output::default();
            }
            self.link.unread = Some(Box::new(frame));
        }
    }

    /// Says how to play, and ends the conversation, so that no page can have its visitors' browsers
    /// send commands.
    pub(super) async fn answer_browser(&mut self, request: Request) -> ControlFlow<()> {
        let (deadline, mut authority) = (Instant::now() + HEADERS, None);
        while authority.is_none()
            && let Ok(Some(Ok(Frame::Line(header)))) =
                timeout_at(deadline, self.link.frames.next()).await
            && let Some((name, value)) = header.split_once(':')
        {
            authority = name.eq_ignore_ascii_case("host").then(|| value.trim().to_owned());
        }
        let (host, port) = authority.as_deref().and_then(host_and_port).unwrap_or(("HOST", "PORT"));
        let body = view::for_a_browser(host, port);
        self.link.output.fresh_line();
        self.link.output.pending += &format!(
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n\
             X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
            body.len(),
            if request.wants_body { &body } else { "" },
        );
        ControlFlow::Break(())
    }
}

/// They are shown as part of a command, so nothing but a plain name or address will do.
fn host_and_port(authority: &str) -> Option<(&str, &str)> {
    let (host, port) = authority.rsplit_once(':')?;
    let host = host.trim_matches(['[', ']']);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-:".contains(c);
    let is_sound =
        (1..256).contains(&host.len()) && host.chars().all(is_plain) && !host.starts_with('-');
    (is_sound && port.parse::<u16>().is_ok()).then_some((host, port))
}
