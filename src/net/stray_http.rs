//! Answers a browser that has been pointed at the game port.

use std::net::IpAddr;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{Instant, timeout};

use super::client_io::Stream;
use super::connection::Connection;
use super::frame::{Frame, HttpRequest};
use super::output::{self, Output};
use crate::throttle::{AddressLimiter, Rate};

/// How long the greeting is held back, as a browser shows nothing that follows one. A request arrives
/// right behind its connection, however far away the browser is, and no player notices this long a wait.
const FIRST_WORD: Duration = Duration::from_millis(30);
/// The rate limit on waits that end with no input, so that a crowd from one address is not held up.
const VAIN_WAITS: Rate = Rate { interval: Duration::from_millis(500), burst: 8 };
const HEADERS: Duration = Duration::from_secs(1);

/// Returns the limiter that applies `VAIN_WAITS` to each address.
pub fn wait_limiter() -> Arc<AddressLimiter> {
    let wait_limiter = AddressLimiter::default();
    wait_limiter.set_rate(Some(VAIN_WAITS));
    Arc::new(wait_limiter)
}

impl<S: Stream> Connection<S> {
    /// Waits briefly for an HTTP request, and drops the greeting if one comes. The frame is kept for
    /// later.
    pub async fn look_for_a_browser(&mut self, address: IpAddr, wait_limiter: Arc<AddressLimiter>) {
        let now = Instant::now().into_std();
        if !wait_limiter.has_room(address, now) {
            return;
        }
        match timeout(FIRST_WORD, self.client.frames.next()).await {
            Ok(Some(Ok(frame))) => {
                if let Frame::Request(_) = frame {
                    self.client.output = Output::default();
                }
                self.client.unread = Some(Box::new(frame));
            }
            // The conversation will find it closed too.
            Ok(_) => {}
            Err(_) => wait_limiter.spend(address, 1, now),
        }
    }

    /// Explains how to play, and ends the conversation, so that no page can have its visitors' browsers
    /// send commands.
    pub(super) async fn answer_browser(&mut self, request: HttpRequest) -> ControlFlow<()> {
        let (deadline, mut authority) = (Instant::now() + HEADERS, None);
        while authority.is_none()
            && let Ok(Some(Frame::Line(header))) = self.client.frame_before(deadline).await
            && let Some((name, value)) = header.split_once(':')
        {
            authority = name.eq_ignore_ascii_case("host").then(|| value.trim().to_owned());
        }
        let (host, port) = authority.as_deref().and_then(host_and_port).unwrap_or(("HOST", "PORT"));
        let body = output::for_a_browser(host, port);
        self.client.output.fresh_line();
        self.client.output.pending += &head("200 OK", "", &body);
        if request.wants_body {
            self.client.output.pending += &body;
        }
        ControlFlow::Break(())
    }
}

/// Returns the head of a plain-text HTTP response that closes the connection. Each of the further
/// `headers` ends in CR LF.
pub(super) fn head(status: &str, headers: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\n{headers}Content-Type: text/plain; charset=utf-8\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len(),
    )
}

/// Splits a `Host` header. The parts are shown in a shell command, so anything but a plain name or
/// address gives `None`.
pub(super) fn host_and_port(authority: &str) -> Option<(&str, &str)> {
    let (host, port) = authority
        .rsplit_once(':')
        .filter(|_| !authority.ends_with(']'))
        .unwrap_or((authority, "80"));
    let host = host.trim_matches(['[', ']']);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-:".contains(c);
    let is_sound =
        (1..256).contains(&host.len()) && host.chars().all(is_plain) && !host.starts_with('-');
    (is_sound && port.parse::<u16>().is_ok()).then_some((host, port))
}
