//! Sharing a piece of work among the threads that a budget allows.

use std::panic::resume_unwind;

/// Fewer items than this are not worth starting a thread for.
pub const WORTH_A_THREAD: usize = 256;

/// Does each of `jobs`, on a thread of its own if `is_parallel`. The results are in the same order.
pub fn each<T: Send, R: Send>(
    jobs: impl Iterator<Item = T>,
    is_parallel: bool,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    if !is_parallel {
        return jobs.map(work).collect();
    }
    let (jobs, work) = (jobs.collect::<Vec<_>>(), &work);
    let mut results: Vec<_> = jobs.iter().map(|_| None).collect();
    let errands = jobs.into_iter().zip(&mut results);
    run(errands
        .map(|(job, result)| Box::new(move || *result = Some(work(job))) as Errand)
        .collect());
    results.into_iter().flatten().collect()
}

/// Boxed, so that starting a thread is not compiled anew for each kind of job on each size of board.
type Errand<'a> = Box<dyn FnOnce() + Send + 'a>;

/// The last runs on this thread.
fn run(mut errands: Vec<Errand>) {
    let Some(own) = errands.pop() else { return };
    std::thread::scope(|scope| {
        let others: Vec<_> = errands.into_iter().map(|errand| scope.spawn(errand)).collect();
        own();
        for other in others {
            other.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}

/// What `work` makes of each thread's share of `items`, in their order.
pub fn shared<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&[T]) -> R + Sync,
) -> Vec<R> {
    each(items.chunks(items.len().div_ceil(threads).max(WORTH_A_THREAD)), threads > 1, work)
}
