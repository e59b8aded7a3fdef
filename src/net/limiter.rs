//! Slows a connection that sends too much, and notices one that sends nothing.
//!
//! One timer serves both. It is moved only when it would otherwise fire too late, so a line costs no
//! timer work, and an idle player is not woken until their time is up.

use std::net::IpAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, Sleep, sleep};

use crate::session::Limits;
use crate::throttle::{Rate, RateLimiter};

pub struct InputLimiter {
    limits: watch::Receiver<Limits>,
    address: IpAddr,
    /// The rate limits on lines and on steps.
    rate_limiters: [Option<(Rate, RateLimiter)>; 2],
    idle: Option<Duration>,
    /// When the next line may be read. Idle time counts from here.
    ready_at: Instant,
    is_paused: bool,
    timer: Pin<Box<Sleep>>,
}

impl InputLimiter {
    pub fn new(mut limits: watch::Receiver<Limits>, address: IpAddr) -> Self {
        limits.mark_changed();
        let mut limiter = Self {
            limits,
            address,
            rate_limiters: [None; 2],
            idle: None,
            ready_at: Instant::now(),
            is_paused: false,
            timer: Box::pin(sleep(Duration::MAX)),
        };
        limiter.follow_limits();
        limiter
    }

    /// Resets the limiter if the server's limits have changed.
    pub fn follow_limits(&mut self) {
        if self.limits.has_changed().unwrap_or(false) {
            let limits = self.limits.borrow_and_update();
            let is_paced = !limits.trusts(self.address);
            self.rate_limiters = limits
                .pace()
                .map(|rate| rate.filter(|_| is_paced).zip(Some(RateLimiter::default())));
            self.idle = limits.idle();
            self.ready_at = self.ready_at.min(Instant::now());
            self.is_paused = false;
            self.timer.as_mut().reset(self.ready_at + self.idle.unwrap_or_default());
        }
    }

    /// Returns how many bytes may wait for the client, if there is a limit.
    pub fn most_output(&self) -> Option<usize> {
        Some(usize::from(self.limits.borrow().output_kib) * 1024).filter(|&bytes| bytes > 0)
    }

    /// Counts what has just been done. Any excess makes the next line wait.
    pub fn charge(&mut self, lines: u32, steps: u32) {
        let now = Instant::now();
        let waits =
            self.rate_limiters.iter_mut().zip([lines, steps]).filter_map(|(meter, count)| {
                meter.as_mut().map(|(rate, meter)| meter.spend(*rate, count, now.into_std()))
            });
        let wait = waits.max().unwrap_or_default();
        self.ready_at = now + wait;
        self.is_paused = !wait.is_zero();
        if self.is_paused {
            self.timer.as_mut().reset(self.ready_at);
        }
    }

    /// Returns `Ready` once the next line may be read.
    pub fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if self.is_paused {
            ready!(self.timer.as_mut().poll(context));
            self.is_paused = false;
        }
        Poll::Ready(())
    }

    /// Returns `Ready` once no line has come for too long.
    pub fn poll_idle(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let Some(deadline) = self.idle.filter(|_| !self.is_paused).map(|idle| self.ready_at + idle)
        else {
            return Poll::Pending;
        };
        loop {
            ready!(self.timer.as_mut().poll(context));
            if self.timer.deadline() >= deadline {
                return Poll::Ready(());
            }
            self.timer.as_mut().reset(deadline);
        }
    }
}
