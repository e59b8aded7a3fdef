//! The actor that owns players and results, and the handle by which sessions reach it.

mod accounts;
mod actor;
mod book;
mod key;
mod name;
mod ranking;
mod ratings;
mod results;
mod standings;

pub use accounts::Account;
pub use actor::Actor;
pub use key::LoginKey;
pub use name::{MAX_NAME_WIDTH, Name, NameError, NameKey};
pub use results::{PAGE_ROWS, Placing, Row, Table, Win};
pub use standings::{Points, Score, Stats};

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use crate::clock::Timestamp;
use crate::store::{Journal, Store, StoreError};
use actor::Request;
use book::Book;

/// Each session has at most one request out, so a full mailbox only makes the next one wait.
const MAILBOX: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LeaderboardError {
    #[error("too many writes are waiting for the disk")]
    Backlog,
    #[error("the server is stopping")]
    Stopped,
    #[error("the name is taken")]
    NameTaken,
}

pub struct Census {
    pub players: usize,
    pub results: usize,
    pub waiting_writes: usize,
    pub is_storage_failing: bool,
}

/// A change that has been made, and whether it is on disk yet.
#[derive(Debug)]
pub struct Stored<T> {
    pub value: T,
    pub is_durable: bool,
}

impl<T> Stored<T> {
    pub fn if_durable(self) -> Option<T> {
        self.is_durable.then_some(self.value)
    }
}

#[derive(Clone)]
pub struct Leaderboard {
    requests: mpsc::Sender<Request>,
}

impl Leaderboard {
    pub async fn load(
        store: &Store,
        journal: Journal,
        guest_lifetime: Option<Duration>,
    ) -> Result<(Self, Actor), StoreError> {
        let (sender, requests) = mpsc::channel(MAILBOX);
        let mut actor = Actor { book: Book::load(store).await?, journal, requests, guest_lifetime };
        actor.expire_guests(Timestamp::now());
        Ok((Self { requests: sender }, actor))
    }

    pub async fn census(&self) -> Result<Census, LeaderboardError> {
        self.call(|Actor { book, journal, .. }| Census {
            players: book.players.len(),
            results: book.rankings.values().map(ranking::Ranking::len).sum(),
            waiting_writes: journal.waiting(),
            is_storage_failing: journal.is_failing(),
        })
        .await
    }

    async fn call<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut Actor) -> T + Send + 'static,
    ) -> Result<T, LeaderboardError> {
        let (reply, answer) = oneshot::channel();
        let request = Box::new(move |actor: &mut Actor| drop(reply.send(request(actor))));
        self.requests.send(request).await.map_err(|_| LeaderboardError::Stopped)?;
        answer.await.map_err(|_| LeaderboardError::Stopped)
    }

    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Book) -> T + Send + 'static,
    ) -> Result<T, LeaderboardError> {
        self.call(|actor: &mut Actor| read(&actor.book)).await
    }

    /// Makes a change, then waits for the disk outside the actor.
    async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Book) -> Result<T, LeaderboardError> + Send + 'static,
    ) -> Result<Stored<T>, LeaderboardError> {
        let (outcome, receipt) = self
            .call(|actor: &mut Actor| actor.change(change))
            .await?
            .ok_or(LeaderboardError::Backlog)?;
        Ok(Stored { value: outcome?, is_durable: receipt.landed().await })
    }
}
