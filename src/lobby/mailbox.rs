//! What is waiting to be told to one connection. Posting never blocks, and the box is bounded.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use super::{Dismissal, Event};
use crate::sync::lock;

/// A reader this far behind loses its oldest events.
const CAPACITY: usize = 64;

#[derive(Default)]
pub struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    events: VecDeque<Event>,
    dismissal: Option<Dismissal>,
    reader: Option<Waker>,
}

impl Mailbox {
    pub fn post(&self, event: Event) {
        let mut contents = lock(&self.0);
        match event {
            Event::Dismissed(reason) => drop(contents.dismissal.get_or_insert(reason)),
            event => {
                if contents.events.len() == CAPACITY {
                    contents.events.pop_front();
                }
                contents.events.push_back(event);
            }
        }
        let reader: Option<Waker> = contents.reader.take();
        drop(contents);
        reader.into_iter().for_each(Waker::wake);
    }

    /// Why the connection must close, once it must.
    pub fn dismissal(&self) -> Option<Dismissal> {
        lock(&self.0).dismissal
    }

    /// The next event, for the one reader. A dismissal comes last, and then for ever.
    pub fn poll_next(&self, context: &Context<'_>) -> Poll<Event> {
        let mut contents = lock(&self.0);
        if let Some(event) =
            contents.events.pop_front().or(contents.dismissal.map(Event::Dismissed))
        {
            return Poll::Ready(event);
        }
        contents.events.shrink_to(1);
        if !contents.reader.as_ref().is_some_and(|reader| reader.will_wake(context.waker())) {
            contents.reader = Some(context.waker().clone());
        }
        Poll::Pending
    }
}
