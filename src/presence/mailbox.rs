//! The queue of mail for one connection. Posting never blocks, and the queue is bounded.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};

use super::mail::{Dismissal, Mail};
use crate::sync::lock;

#[derive(Debug, Default)]
pub struct Mailbox(Mutex<Contents>);

#[derive(Debug, Default)]
struct Contents {
    queue: VecDeque<Arc<Mail>>,
    dismissal: Option<Dismissal>,
    reader: Option<Waker>,
}

impl Mailbox {
    /// A reader this far behind loses its oldest mail that is not vital.
    pub const CAPACITY: usize = 64;

    pub fn post(&self, mail: Arc<Mail>) {
        let mut contents = lock(&self.0);
        contents.queue.retain(|older| !older.is_superseded_by(&mail));
        if contents.queue.len() >= Self::CAPACITY {
            let expendable = contents.queue.iter().position(|older| !older.is_vital()).unwrap_or(0);
            contents.queue.remove(expendable);
        }
        contents.queue.push_back(mail);
        wake(contents);
    }

    /// Tells the connection to close. The first reason stands.
    pub fn dismiss(&self, reason: Dismissal) {
        let mut contents = lock(&self.0);
        contents.dismissal.get_or_insert(reason);
        wake(contents);
    }

    /// Returns whether the admin has sent the player away.
    pub fn is_expelled(&self) -> bool {
        matches!(lock(&self.0).dismissal, Some(Dismissal::Kicked | Dismissal::Banned(_)))
    }

    pub fn is_dismissed(&self) -> bool {
        lock(&self.0).dismissal.is_some()
    }

    /// Waits for a dismissal, in the reader's task.
    pub async fn dismissed(&self) {
        poll_fn(|context| {
            let mut contents = lock(&self.0);
            if contents.dismissal.is_some() { Poll::Ready(()) } else { contents.wait(context) }
        })
        .await;
    }

    /// Polls for the next mail, which only one task may do. A dismissal comes before anything queued.
    pub fn poll_next(&self, context: &Context<'_>) -> Poll<Arc<Mail>> {
        let mut contents = lock(&self.0);
        let dismissal = contents.dismissal.map(|reason| Arc::new(Mail::Dismissed(reason)));
        match dismissal.or_else(|| contents.queue.pop_front()) {
            Some(mail) => Poll::Ready(mail),
            None => contents.wait(context),
        }
    }
}

impl Contents {
    fn wait<T>(&mut self, context: &Context<'_>) -> Poll<T> {
        if !self.reader.as_ref().is_some_and(|reader| reader.will_wake(context.waker())) {
            self.reader = Some(context.waker().clone());
        }
        Poll::Pending
    }
}

fn wake(mut contents: MutexGuard<'_, Contents>) {
    if let Some(reader) = contents.reader.take() {
        drop(contents);
        reader.wake();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::race::RaceEvent;
    use crate::modes::race::record::RaceId;

    #[test]
    fn a_slow_reader_gets_the_newest_and_a_bounded_backlog() {
        let mailbox = Mailbox::default();
        for count in 0..1000 {
            mailbox.post(Arc::new(RaceEvent::Countdown(count).into()));
            mailbox.post(Arc::new(RaceEvent::Progress(RaceId(1), Vec::new()).into()));
        }
        let next = || match mailbox.poll_next(&Context::from_waker(Waker::noop())) {
            Poll::Ready(mail) => Some(format!("{mail:?}")),
            Poll::Pending => None,
        };
        let queue: Vec<_> = std::iter::from_fn(next).collect();
        assert_eq!(
            (queue.len(), &queue[Mailbox::CAPACITY - 2..]),
            (
                Mailbox::CAPACITY,
                &[
                    "Notice(Mode(Race(Countdown(999))))".to_owned(),
                    "Notice(Mode(Race(Progress(RaceId(1), []))))".to_owned()
                ][..]
            )
        );
        assert_eq!(queue.iter().filter(|mail| mail.contains("Progress")).count(), 1);
    }
}
