//! What is waiting to be told to one connection. Posting never blocks, and the box is bounded.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};

use super::{Dismissal, Event};
use crate::sync::lock;

/// A reader this far behind loses its oldest events.
pub(super) const CAPACITY: usize = 64;

#[derive(Debug, Default)]
pub struct Mailbox(Mutex<Contents>);

#[derive(Debug, Default)]
struct Contents {
    events: VecDeque<Arc<Event>>,
    dismissal: Option<Dismissal>,
    reader: Option<Waker>,
}

impl Mailbox {
    pub fn post(&self, event: Arc<Event>) {
        let mut contents = lock(&self.0);
        contents.events.retain(|older| !older.is_superseded_by(&event));
        if contents.events.len() >= CAPACITY {
            let expendable =
                contents.events.iter().position(|older| !older.is_vital()).unwrap_or(0);
            contents.events.remove(expendable);
        }
        contents.events.push_back(event);
        wake(contents);
    }

    /// Tells the connection to close. The first reason stands.
    pub fn dismiss(&self, reason: Dismissal) {
        let mut contents = lock(&self.0);
        contents.dismissal.get_or_insert(reason);
        wake(contents);
    }

    pub fn is_dismissed(&self) -> bool {
        lock(&self.0).dismissal.is_some()
    }

    /// The next event, for the one reader. A dismissal goes before all else.
    pub fn poll_next(&self, context: &Context<'_>) -> Poll<Arc<Event>> {
        let mut contents = lock(&self.0);
        let dismissal = contents.dismissal.map(|reason| Arc::new(Event::Dismissed(reason)));
        if let Some(event) = dismissal.or_else(|| contents.events.pop_front()) {
            return Poll::Ready(event);
        }
        if !contents.reader.as_ref().is_some_and(|reader| reader.will_wake(context.waker())) {
            contents.reader = Some(context.waker().clone());
        }
        Poll::Pending
    }
}

fn wake(mut contents: MutexGuard<'_, Contents>) {
    let reader = contents.reader.take();
    drop(contents);
    reader.into_iter().for_each(Waker::wake);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_reader_gets_the_newest_and_a_bounded_backlog() {
        let mailbox = Mailbox::default();
        for count in 0..1000 {
            mailbox.post(Event::Countdown(count).into());
            mailbox.post(Event::RaceProgress(Vec::new()).into());
        }
        let next = || match mailbox.poll_next(&Context::from_waker(Waker::noop())) {
            Poll::Ready(event) => Some(format!("{event:?}")),
            Poll::Pending => None,
        };
        let events: Vec<_> = std::iter::from_fn(next).collect();
        assert_eq!(
            (events.len(), &events[CAPACITY - 2..]),
            (CAPACITY, &["Countdown(999)".to_owned(), "RaceProgress([])".to_owned()][..])
        );
        assert_eq!(events.iter().filter(|event| event.starts_with("RaceProgress")).count(), 1);
    }
}
