//! The clock that tests move by hand.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::calendar::Zone;
use crate::clock::{Clock, DAY, Now, Sleep, Timestamp};

pub const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);

/// A clock that stands at noon on 2024-10-04 until it is advanced.
pub struct TestClock {
    began: Instant,
    elapsed: watch::Sender<Duration>,
    /// How far the date has been set back.
    pub setback: Mutex<Duration>,
    /// The zone of the server that was last started on this clock.
    pub zone: Mutex<Zone>,
    /// Makes the next reading panic, in whichever task takes it.
    pub is_broken: AtomicBool,
}

impl TestClock {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            began: Instant::now(),
            elapsed: watch::Sender::default(),
            setback: Mutex::default(),
            zone: Mutex::default(),
            is_broken: false.into(),
        })
    }

    pub fn advance(&self, time: Duration) {
        self.elapsed.send_modify(|elapsed| *elapsed += time);
    }

    /// Returns the number of timers that wait on this clock.
    pub fn sleepers(&self) -> usize {
        self.elapsed.receiver_count()
    }
}

impl Clock for TestClock {
    fn now(&self) -> Now {
        assert!(!self.is_broken.swap(false, Ordering::SeqCst), "a panic that the test asked for");
        let elapsed = *self.elapsed.borrow();
        Now {
            wall: Timestamp(0) + DAY * 20_000 + HOUR * 12 + elapsed - *self.setback.lock().unwrap(),
            steady: self.began + elapsed,
            zone: *self.zone.lock().unwrap(),
        }
    }

    fn sleep_until(&self, deadline: Instant) -> Sleep {
        let (mut elapsed, wanted) = (self.elapsed.subscribe(), deadline - self.began);
        Box::pin(async move { _ = elapsed.wait_for(|&elapsed| elapsed >= wanted).await.is_ok() })
    }
}
