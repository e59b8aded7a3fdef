//! Sharing a piece of work among the threads that a budget allows.

use std::panic::resume_unwind;

/// Fewer items than this are not worth starting a thread for.
pub const WORTH_A_THREAD: usize = 64;

/// Runs `work` on each of `jobs`, each on its own thread if `is_parallel`. The results keep their
/// order.
pub fn map_jobs<T: Send, R: Send>(
    jobs: impl Iterator<Item = T>,
    is_parallel: bool,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    if !is_parallel {
        return jobs.map(work).collect();
    }
    let (jobs, work) = (jobs.collect::<Vec<_>>(), &work);
    let mut results: Vec<_> = jobs.iter().map(|_| None).collect();
    let tasks = jobs.into_iter().zip(&mut results);
    run(tasks.map(|(job, result)| Box::new(move || *result = Some(work(job))) as Task).collect());
    results.into_iter().flatten().collect()
}

/// A boxed job, so that thread spawning is not compiled again for each kind of job and size of
/// board.
type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs `tasks` in parallel, the last of them on this thread.
fn run(mut tasks: Vec<Task>) {
    let Some(own) = tasks.pop() else { return };
    std::thread::scope(|scope| {
        let others: Vec<_> = tasks.into_iter().map(|task| scope.spawn(task)).collect();
        own();
        for other in others {
            other.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}

/// Splits `items` into a chunk for each thread, and returns the result of `work` on each, in order.
pub fn map_chunks<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&[T]) -> R + Sync,
) -> Vec<R> {
    let threads = threads.min(items.len() / WORTH_A_THREAD).max(1);
    map_jobs(items.chunks(items.len().div_ceil(threads).max(1)), threads > 1, work)
}
