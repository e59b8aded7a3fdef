//! Switches a telnet client between sending lines and sending single keys.

use std::io;
use std::time::Duration;

use tokio::time::Instant;

use super::client_io::{ClientIo, Stream};
use super::frame::Frame;
use super::refusal::ScreenError;
use super::telnet::{self, KEY_OPTIONS};

/// How long to wait for an answer. Every telnet client answers within a round trip, and nc never does.
const PATIENCE: Duration = Duration::from_millis(1500);

impl<S: Stream> ClientIo<S> {
    /// Asks the client to send single keys. Any other input that arrives meanwhile is kept for later.
    pub async fn take_keys(&mut self) -> io::Result<Result<(), ScreenError>> {
        self.frames.decoder_mut().telnet.is_negotiating = true;
        self.send(&telnet::PROBE).await?;
        let mut frame = self.frame_before(Instant::now() + PATIENCE).await?;
        if !matches!(frame, Some(Frame::Negotiated(_) | Frame::Size(..) | Frame::Answer(_))) {
            self.frames.decoder_mut().telnet.is_negotiating = false;
            self.unread = frame.map(Box::new);
            return Ok(Err(ScreenError::NoSingleKeys));
        }

        self.send(&telnet::TAKE_KEYS).await?;
        self.frames.decoder_mut().read_keys();
        let deadline = Instant::now() + PATIENCE;
        let (mut unanswered, mut declined) = (KEY_OPTIONS.to_vec(), Vec::new());
        loop {
            match frame {
                Some(Frame::Negotiated(verdict)) if unanswered.contains(&verdict.option) => {
                    unanswered.retain(|&option| option != verdict.option);
                    if verdict.declines_keys() {
                        declined.push(verdict.option);
                        self.frames.decoder_mut().read_lines();
                    }
                }
                Some(Frame::Negotiated(_)) => {}
                Some(Frame::Size(columns, rows)) => self.size = (columns, rows),
                Some(Frame::Answer(bytes)) => self.send(&bytes).await?,
                // Silence, or a key, is taken for a yes.
                other => {
                    self.unread = other.map(Box::new);
                    break;
                }
            }
            if unanswered.is_empty() {
                break;
            }
            frame = self.frame_before(deadline).await?;
        }
        if declined.is_empty() {
            return Ok(Ok(()));
        }
        self.return_keys(&declined).await?;
        Ok(Err(ScreenError::KeysDeclined))
    }

    /// Switches the client back to line editing.
    pub async fn return_keys(&mut self, declined: &[u8]) -> io::Result<()> {
        self.frames.decoder_mut().read_lines();
        self.frames.decoder_mut().telnet.is_negotiating = false;
        self.send(&telnet::return_keys(declined)).await
    }
}
