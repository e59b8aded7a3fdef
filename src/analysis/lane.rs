//! A bounded queue in front of a bounded number of solver threads.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Semaphore, oneshot};
use tokio_util::sync::CancellationToken;

use super::Unavailable;
use crate::solver::Budget;

pub struct Lane {
    /// Jobs running or waiting.
    places: Semaphore,
    workers: Arc<Semaphore>,
    bytes: usize,
    time: Duration,
}

impl Lane {
    pub fn new(workers: usize, queue: usize, bytes: usize, time: Duration) -> Self {
        Self {
            places: Semaphore::new(workers + queue),
            workers: Arc::new(Semaphore::new(workers)),
            bytes,
            time,
        }
    }

    /// Runs `job` on a thread of its own. Dropping the future stops it.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Budget) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let _place = self.places.try_acquire().map_err(|_| Unavailable::Busy)?;
        let worker =
            Arc::clone(&self.workers).acquire_owned().await.map_err(|_| Unavailable::Busy)?;
        let abandoned = CancellationToken::new();
        let _stop = abandoned.clone().drop_guard();
        let budget = Budget::bytes(self.bytes)
            .within(self.time)
            .observed(move |_| !abandoned.is_cancelled());
        let (done, result) = oneshot::channel();
        let work = move || {
            yield_to_players();
            let _ = done.send(job(&budget));
            drop(worker);
        };
        std::thread::Builder::new()
            .name("solver".into())
            .spawn(work)
            .map_err(|_| Unavailable::Busy)?;
        result.await.map_err(|_| Unavailable::TooHard)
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
