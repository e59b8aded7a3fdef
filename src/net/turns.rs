//! Shares the processor out among addresses, whatever their connections spend it on.
//!
//! The connections of one address are polled one at a time and in order. Each poll is a *turn*, and
//! is timed. An address that is over its share waits before its next turn, so it slows only itself.
//!
//! That leaves the single long turn, which would hold up whoever is next on its thread. An address
//! that has had one takes its turns *aside* for a while, on a thread that the runtime has let go of.

use std::future::poll_fn;
use std::pin::Pin;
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
use crate::throttle::{Meter, Rate};

/// A hundred times a move.
const LONG_TURN: Duration = Duration::from_millis(2);
/// A long turn keeps its address aside for this many times its length, so such turns can hold a
/// runtime thread for a thousandth of the time at most.
const SENTENCE: u32 = 1000;

/// What the turns of all addresses share.
pub struct Processor {
    /// Threads for turns that are taken aside.
    aside: Semaphore,
    /// After this nobody waits, as every game has to be stored.
    shutdown: CancellationToken,
}

impl Processor {
    pub fn new(shutdown: CancellationToken) -> Arc<Self> {
        let threads = Handle::current().metrics().num_workers().max(2);
        Arc::new(Self { aside: Semaphore::new(threads), shutdown })
    }
}

/// The turns of one address.
pub struct Turns {
    processor: Arc<Processor>,
    /// Held for the length of a turn. It counts microseconds.
    spent: tokio::sync::Mutex<Meter>,
    aside_until: Mutex<Instant>,
}

impl Turns {
    pub fn new(processor: Arc<Processor>) -> Arc<Self> {
        Arc::new(Self { processor, spent: Default::default(), aside_until: Instant::now().into() })
    }

    /// Runs `work` in turns, while there is a `rate` for it.
    pub async fn run(
        &self,
        mut work: Pin<Box<impl Future<Output = ()>>>,
        mut rate: impl FnMut() -> Option<Rate>,
    ) {
        loop {
            let polled = match rate() {
                Some(rate) => self.take(work.as_mut(), rate).await,
                None => once(|context| work.as_mut().poll(context)).await,
            };
            if polled.is_ready() {
                return;
            }
            woken().await;
        }
    }

    async fn take(&self, mut work: Pin<&mut impl Future<Output = ()>>, rate: Rate) -> Poll<()> {
        let mut spent = self.spent.lock().await;
        let now = Instant::now();
        let wait = spent.spend(rate, 0, now);
        if !wait.is_zero() {
            Box::pin(self.processor.shutdown.run_until_cancelled(sleep(wait))).await;
        }
        let mut turn = |context: &mut Context<'_>| timed(|| work.as_mut().poll(context));
        let (polled, time) = if self.is_aside(now) {
            let _thread = self.processor.aside.acquire().await;
            once(|context| aside(|| turn(context))).await
        } else {
            once(turn).await
        };
        spent.spend(rate, time.as_micros().try_into().unwrap_or(u32::MAX), now + wait);
        if time > LONG_TURN {
            self.stand_aside(time);
        }
        polled
    }

    /// Has the next turn taken aside, as it is likely to be long.
    pub async fn expect_long_turn(&self) {
        self.stand_aside(LONG_TURN);
        tokio::task::yield_now().await;
    }

    fn stand_aside(&self, turn: Duration) {
        let mut until = lock(&self.aside_until);
        *until = (Instant::now() + turn * SENTENCE).max(*until);
    }

    fn is_aside(&self, now: Instant) -> bool {
        now < *lock(&self.aside_until)
    }

    /// Whether nothing is owed, so that the address may be forgotten.
    pub fn are_settled(&self, now: Instant) -> bool {
        !self.is_aside(now) && self.spent.try_lock().is_ok_and(|spent| spent.debt(now).is_zero())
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

/// By this thread's own clock, so that nobody pays for the time that other programs took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let read = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let began = read();
    (work(), read().saturating_sub(began))
}

/// Hands this thread's other tasks to a new one first. That lifts tokio's budget for a poll, without
/// which endless input would be read for ever; `block_on` sets it again.
fn aside<T>(work: impl FnOnce() -> T) -> T {
    block_in_place(|| Handle::current().block_on(async { work() }))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use futures::future::join_all;

    use super::*;

    const QUARTER: Rate = Rate { interval: Duration::from_micros(4), burst: 0 };

    fn spin(time: Duration) {
        let mut spun = Duration::ZERO;
        while spun < time {
            spun += timed(|| (0..1000).for_each(|count| _ = std::hint::black_box(count))).1;
        }
    }

    fn address() -> Arc<Turns> {
        Turns::new(Processor::new(CancellationToken::new()))
    }

    fn connect(
        turns: &Arc<Turns>,
        work: impl Future<Output = ()> + Send + 'static,
    ) -> tokio::task::JoinHandle<()> {
        let turns = Arc::clone(turns);
        tokio::spawn(async move { turns.run(Box::pin(work), || Some(QUARTER)).await })
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn the_connections_of_an_address_have_one_share_between_them() {
        let (turns, began) = (address(), Instant::now());
        let work = |_| connect(&turns, async { spin(Duration::from_millis(1)) });
        assert!(join_all((0..21).map(work)).await.iter().all(Result::is_ok));
        // A lower bound, which a slow machine cannot break.
        assert!(began.elapsed() >= Duration::from_millis(80));
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn after_a_long_turn_the_next_holds_up_nobody() {
        let turns = address();
        connect(&turns, async { spin(10 * LONG_TURN) }).await.unwrap();
        // This turn ends only once the runtime's one thread has run another task.
        let endless = connect(&turns, async {
            let (sender, receiver) = std::sync::mpsc::channel();
            tokio::spawn(async move { sender.send(()) });
            receiver.recv_timeout(Duration::from_secs(30)).unwrap();
        });
        endless.await.unwrap();
        assert!(!turns.are_settled(Instant::now()));
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn endless_input_cannot_make_a_turn_aside_endless() {
        let (turns, is_heard) = (address(), Arc::new(AtomicBool::new(false)));
        turns.stand_aside(Duration::from_secs(1));
        let (has_begun, begun) = tokio::sync::oneshot::channel();
        let is_over = Arc::clone(&is_heard);
        let flood = connect(&turns, async move {
            has_begun.send(()).unwrap();
            let began = Instant::now();
            while !is_over.load(Ordering::SeqCst) {
                assert!(began.elapsed() < Duration::from_secs(30));
                tokio::task::coop::consume_budget().await;
            }
        });
        begun.await.unwrap();
        connect(&turns, async move { is_heard.store(true, Ordering::SeqCst) });
        flood.await.unwrap();
    }
}
