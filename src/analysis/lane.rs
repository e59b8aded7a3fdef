//! A bounded queue for each address, in front of a bounded number of solver threads.
//!
//! An address has only as many jobs waiting for a thread as there are threads, so addresses take
//! turns however much one asks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::{Semaphore, oneshot};
use tokio_util::sync::CancellationToken;

use super::{Asker, Unavailable};
use crate::solver::Budget;
use crate::sync::{detached, lock};

pub struct Lane {
    queues: Mutex<HashMap<Asker, Weak<Queue>>>,
    workers: Arc<Semaphore>,
    threads: usize,
    /// The most jobs that one address may have, running or waiting, and the most addresses that may have
    /// any.
    places: usize,
    bytes: usize,
    pub time: Duration,
}

struct Queue {
    places: Semaphore,
    /// Limits the jobs that may hold or wait for a thread.
    head: Semaphore,
}

impl Lane {
    pub fn new(threads: usize, queue: usize, bytes: usize, time: Duration) -> Self {
        Self {
            queues: Mutex::default(),
            workers: Arc::new(Semaphore::new(threads)),
            threads,
            places: threads + queue,
            bytes,
            time,
        }
    }

    /// Runs `job` on a thread of its own. Dropping the future stops it.
    pub async fn run<T: Send + 'static>(
        &self,
        asker: Asker,
        job: impl FnOnce(Budget) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let queue = self.queue_of(asker).ok_or(Unavailable::Busy)?;
        let _place = queue.places.try_acquire().map_err(|_| Unavailable::Busy)?;
        let (queue, workers) = (Arc::clone(&queue), Arc::clone(&self.workers));
        let (budget, time) = (Budget::bytes(self.bytes), self.time);
        detached(async move {
            let _head = queue.head.acquire().await.map_err(|_| Unavailable::Busy)?;
            let worker = workers.acquire_owned().await.map_err(|_| Unavailable::Busy)?;
            let abandoned = CancellationToken::new();
            let _stop = abandoned.clone().drop_guard();
            let budget = budget.within(time).observed(move |_| !abandoned.is_cancelled());
            let (done, result) = oneshot::channel();
            let work = move || {
                yield_to_players();
                let _ = done.send(job(budget));
                drop(worker);
            };
            let thread = std::thread::Builder::new().name("solver".into());
            thread.spawn(work).map_err(|_| Unavailable::Busy)?;
            result.await.map_err(|_| Unavailable::TooHard)
        })
        .await
    }

    /// Returns the queue of `asker`, or `None` if too many other addresses are waiting.
    fn queue_of(&self, asker: Asker) -> Option<Arc<Queue>> {
        let mut queues = lock(&self.queues);
        queues.get(&asker).and_then(Weak::upgrade).or_else(|| {
            let is_in_use = |queue: Arc<Queue>| queue.places.available_permits() < self.places;
            queues.retain(|_, queue| queue.upgrade().is_some_and(is_in_use));
            (queues.len() < self.places).then(|| {
                let (places, head) = (Semaphore::new(self.places), Semaphore::new(self.threads));
                let queue = Arc::new(Queue { places, head });
                queues.insert(asker, Arc::downgrade(&queue));
                queue
            })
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
