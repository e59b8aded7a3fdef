//! The CPU scheduler, which divides processor time among addresses.
//!
//! The connections of one address are polled one at a time and in order. Each poll is a *turn*, and is
//! timed. An address that is over its quota waits before its next turn, so it slows only itself.
//!
//! A single long turn would still hold up whatever is next on its thread. So an address that has had one
//! is polled on a blocking thread for a while. The connection that had it also moves to a second queue,
//! with a quota of its own, so that one pupil does not hold up a classroom.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::block_in_place;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::sync::lock;
use crate::throttle::{Rate, RateLimiter};

/// A turn is long beyond this. A move takes some twenty microseconds, and a frame a few hundred.
const LONG_TURN: Duration = Duration::from_millis(2);
/// A long turn is remembered for this many times its length, so such turns can hold a runtime thread
/// for a thousandth of the time at most.
const MEMORY: u32 = 1000;
/// A wait for a turn that is worth telling the admin of.
const NOTICEABLE: Duration = Duration::from_secs(2);

/// The most turns on blocking threads at once: enough that the system shares the cores out among them,
/// and well within tokio's blocking pool.
const MAX_BLOCKING_TURNS: usize = 64;

/// The scheduler's state that all addresses share.
pub struct Processor {
    blocking_turns: Semaphore,
    /// Ends all waits for quota at shutdown, as every game has to be stored.
    shutdown: CancellationToken,
}

impl Processor {
    pub fn new(shutdown: CancellationToken) -> Arc<Self> {
        Arc::new(Self { blocking_turns: Semaphore::new(MAX_BLOCKING_TURNS), shutdown })
    }
}

/// One address's quota of processor time.
pub struct CpuQuota {
    processor: Arc<Processor>,
    /// The queues for quick and for slow connections. Each lock is held for a turn, and its limiter
    /// counts microseconds.
    quick: tokio::sync::Mutex<RateLimiter>,
    slow: tokio::sync::Mutex<RateLimiter>,
    long_turns: LongTurns,
}

impl CpuQuota {
    pub fn new(processor: Arc<Processor>) -> Arc<Self> {
        let (quick, slow, long_turns) = Default::default();
        Arc::new(Self { processor, quick, slow, long_turns })
    }

    /// Returns whether the address has no debt and no recent long turn, so that it may be forgotten.
    pub fn is_settled(&self, now: Instant) -> bool {
        let is_paid = |queue: &tokio::sync::Mutex<RateLimiter>| {
            queue.try_lock().is_ok_and(|spent| spent.debt(now).is_zero())
        };
        !self.long_turns.are_recent(now) && is_paid(&self.quick) && is_paid(&self.slow)
    }
}

/// The time at which the long turns so far will be forgotten.
#[derive(Default)]
struct LongTurns(Mutex<Option<Instant>>);

impl LongTurns {
    fn note(&self, turn: Duration) {
        let mut until = lock(&self.0);
        *until = Some(Instant::now() + turn * MEMORY).max(*until);
    }

    fn are_recent(&self, now: Instant) -> bool {
        lock(&self.0).is_some_and(|until| now < until)
    }
}

/// Schedules the turns of one connection.
pub struct CpuScheduler {
    quota: Arc<CpuQuota>,
    long_turns: LongTurns,
    expects_long_turn: AtomicBool,
}

impl CpuScheduler {
    pub fn new(quota: Arc<CpuQuota>) -> Arc<Self> {
        Arc::new(Self { quota, long_turns: LongTurns::default(), expects_long_turn: false.into() })
    }

    /// Runs `work` to its end, limited to `rate` whenever that returns one. `note_delay` is called after each turn that
    /// had to wait long enough for a player to notice. Needs the multi-threaded runtime.
    pub async fn run(
        &self,
        mut work: Pin<Box<impl Future<Output = ()>>>,
        mut rate: impl FnMut() -> Option<Rate>,
        note_delay: impl Fn(),
    ) {
        loop {
            let polled = match rate() {
                Some(rate) => {
                    let asked = Instant::now();
                    // Boxed, so that an idle connection has no room for a turn.
                    let polled = Box::pin(self.take(work.as_mut(), rate)).await;
                    if asked.elapsed() > NOTICEABLE {
                        note_delay();
                    }
                    polled
                }
                None => once(|context| work.as_mut().poll(context)).await,
            };
            if polled.is_ready() {
                return;
            }
            // Nothing may be awaited between the poll and this, or it could swallow the wake-up.
            woken().await;
        }
    }

    async fn take(&self, mut work: Pin<&mut impl Future<Output = ()>>, rate: Rate) -> Poll<()> {
        let CpuQuota { processor, quick, slow, long_turns } = &*self.quota;
        let is_slow = self.expects_long_turn.swap(false, Ordering::Relaxed)
            || self.long_turns.are_recent(Instant::now());
        let mut spent = if is_slow { slow } else { quick }.lock().await;
        let now = Instant::now();
        let wait = spent.wait(rate, now);
        if !wait.is_zero() {
            Box::pin(processor.shutdown.run_until_cancelled(sleep(wait))).await;
        }
        let mut turn = |context: &mut Context<'_>| timed(|| work.as_mut().poll(context));
        let (polled, time) = if is_slow || long_turns.are_recent(now) {
            let _thread = processor.blocking_turns.acquire().await;
            once(|context| run_blocking(|| turn(context))).await
        } else {
            once(turn).await
        };
        spent.spend(rate, time.as_micros().try_into().unwrap_or(u32::MAX), now + wait);
        if time > LONG_TURN {
            self.long_turns.note(time);
            long_turns.note(time);
        }
        polled
    }

    /// Ends this turn, and has the next treated as a long one.
    pub async fn expect_long_turn(&self) {
        self.expects_long_turn.store(true, Ordering::Relaxed);
        tokio::task::yield_now().await;
    }
}

/// Calls `poll` once, with this task's context.
fn once<T>(mut poll: impl FnMut(&mut Context<'_>) -> T) -> impl Future<Output = T> {
    poll_fn(move |context| Poll::Ready(poll(context)))
}

/// Waits for whoever already has this task's waker.
fn woken() -> impl Future<Output = ()> {
    let mut has_waited = false;
    poll_fn(
        move |_| {
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        },
    )
}

/// Runs `work` and returns its time by this thread's CPU clock, so that nobody pays for other programs'
/// time.
fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let read = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let began = read();
    (work(), read().saturating_sub(began))
}

/// Runs `work` after handing this thread's other tasks to a new thread. That lifts tokio's budget for a
/// poll, without which endless input would be read for ever; `block_on` sets it again.
fn run_blocking<T>(work: impl FnOnce() -> T) -> T {
    block_in_place(|| Handle::current().block_on(async { work() }))
}

#[cfg(test)]
mod tests {

    use futures::future::join_all;

    use super::*;

    const QUARTER: Rate = Rate { interval: Duration::from_micros(4), burst: 0 };

    fn spin(time: Duration) {
        let mut spun = Duration::ZERO;
        while spun < time {
            spun += timed(|| (0..1000).for_each(|count| _ = std::hint::black_box(count))).1;
        }
    }

    fn address() -> Arc<CpuQuota> {
        CpuQuota::new(Processor::new(CancellationToken::new()))
    }

    fn connect(
        quota: &Arc<CpuQuota>,
        work: impl Future<Output = ()> + Send + 'static,
    ) -> tokio::task::JoinHandle<()> {
        let scheduler = CpuScheduler::new(Arc::clone(quota));
        tokio::spawn(async move { scheduler.run(Box::pin(work), || Some(QUARTER), || {}).await })
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn the_connections_of_an_address_have_one_share_between_them() {
        let (quota, began) = (address(), Instant::now());
        let work = |_| connect(&quota, async { spin(Duration::from_millis(1)) });
        assert!(join_all((0..21).map(work)).await.iter().all(Result::is_ok));
        // This is a lower bound, which a slow machine cannot break.
        assert!(began.elapsed() >= Duration::from_millis(80));
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn after_a_long_turn_the_next_holds_up_nobody() {
        let quota = address();
        connect(&quota, async { spin(10 * LONG_TURN) }).await.unwrap();
        // This turn ends only once the runtime's one thread has run another task.
        let endless = connect(&quota, async {
            let (sender, receiver) = std::sync::mpsc::channel();
            tokio::spawn(async move { sender.send(()) });
            receiver.recv_timeout(Duration::from_secs(30)).unwrap();
        });
        endless.await.unwrap();
        assert!(!quota.is_settled(Instant::now()));
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_long_turn_holds_up_no_quick_one_at_its_own_address() {
        let quota = address();
        let (scheduler, (sender, receiver)) =
            (CpuScheduler::new(Arc::clone(&quota)), std::sync::mpsc::channel());
        let slow = Arc::clone(&scheduler);
        let work = Box::pin(async move {
            slow.expect_long_turn().await;
            connect(&quota, async move { sender.send(()).unwrap() });
            receiver.recv_timeout(Duration::from_secs(30)).unwrap();
        });
        tokio::spawn(async move { scheduler.run(work, || Some(QUARTER), || {}).await })
            .await
            .unwrap();
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn endless_input_cannot_make_a_blocking_turn_endless() {
        let (quota, is_heard) = (address(), Arc::new(AtomicBool::new(false)));
        quota.long_turns.note(Duration::from_secs(1));
        let (has_begun, begun) = tokio::sync::oneshot::channel();
        let is_over = Arc::clone(&is_heard);
        let flood = connect(&quota, async move {
            has_begun.send(()).unwrap();
            let began = Instant::now();
            while !is_over.load(Ordering::SeqCst) {
                assert!(began.elapsed() < Duration::from_secs(30));
                tokio::task::coop::consume_budget().await;
            }
        });
        begun.await.unwrap();
        connect(&quota, async move { is_heard.store(true, Ordering::SeqCst) });
        flood.await.unwrap();
    }
}
