//! A bounded queue for each address, in front of a bounded number of solver threads.
//!
//! Only the head of each queue waits for a thread, so addresses take turns however much one asks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::{Semaphore, oneshot};
use tokio_util::sync::CancellationToken;

use super::{Asker, Unavailable};
use crate::solver::Budget;
use crate::sync::{detached, lock};

/// It takes this many addresses to fill a lane.
const FULL_QUEUES: usize = 4;

pub struct Lane {
    /// For jobs that are running or waiting.
    places: Semaphore,
    queues: Mutex<HashMap<Asker, Weak<Queue>>>,
    workers: Arc<Semaphore>,
    threads: usize,
    places_each: usize,
    bytes: usize,
    time: Duration,
}

struct Queue {
    places: Semaphore,
    /// For the jobs at its head.
    turns: Semaphore,
}

impl Lane {
    pub fn new(threads: usize, queue: usize, bytes: usize, time: Duration) -> Self {
        Self {
            places: Semaphore::new(FULL_QUEUES * (threads + queue)),
            queues: Mutex::default(),
            workers: Arc::new(Semaphore::new(threads)),
            threads,
            places_each: threads + queue,
            bytes,
            time,
        }
    }

    /// Runs `job` on a thread of its own. Dropping the future stops it.
    pub async fn run<T: Send + 'static>(
        &self,
        asker: Asker,
        job: impl FnOnce(&Budget) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let _place = self.places.try_acquire().map_err(|_| Unavailable::Busy)?;
        let queue = self.queue_of(asker);
        let _own_place = queue.places.try_acquire().map_err(|_| Unavailable::Busy)?;
        let (queue, workers) = (Arc::clone(&queue), Arc::clone(&self.workers));
        let (budget, time) = (Budget::bytes(self.bytes), self.time);
        detached(async move {
            let _turn = queue.turns.acquire().await.map_err(|_| Unavailable::Busy)?;
            let worker = workers.acquire_owned().await.map_err(|_| Unavailable::Busy)?;
            let abandoned = CancellationToken::new();
            let _stop = abandoned.clone().drop_guard();
            let budget = budget.within(time).observed(move |_| !abandoned.is_cancelled());
            let (done, result) = oneshot::channel();
            let work = move || {
                yield_to_players();
                let _ = done.send(job(&budget));
                drop(worker);
            };
            let thread = std::thread::Builder::new().name("solver".into());
            thread.spawn(work).map_err(|_| Unavailable::Busy)?;
            result.await.map_err(|_| Unavailable::TooHard)
        })
        .await
    }

    fn queue_of(&self, asker: Asker) -> Arc<Queue> {
        let mut queues = lock(&self.queues);
        queues.get(&asker).and_then(Weak::upgrade).unwrap_or_else(|| {
            let (places, turns) = (Semaphore::new(self.places_each), Semaphore::new(self.threads));
            let queue = Arc::new(Queue { places, turns });
            queues.retain(|_, queue| queue.strong_count() > 0);
            queues.insert(asker, Arc::downgrade(&queue));
            queue
        })
    }
}

/// Lowers this thread's priority, which cannot be undone: hence no thread from tokio's pool.
fn yield_to_players() {
    #[cfg(target_os = "linux")]
    {
        const NICENESS: i32 = 10;
        let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), NICENESS);
    }
}
