//! The solver as a service: bounded lanes of threads, and a cache of distance tables.
//!
//! Every job is first tried with a small budget, in a lane that depends on whose layout it is.
//! Only what fails there joins the slow lane, so hard positions never hold up easy ones.

mod cache;
mod lane;
mod review;

pub use review::{Detour, Review};

use std::collections::HashMap;
use std::num::NonZeroU16;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, WeakShared};
use serde::Deserialize;

use crate::puzzle::{Fingerprint, Game, Layout, Metric, Move, Position, Step};
use crate::solver::{self, Budget, DistanceTable, Exhausted, Length, Outcome};
use crate::sync::lock;
use cache::{Cache, Known};
use lane::Lane;

const MIB: usize = 1 << 20;
/// Enough for the table of any traditional layout, and spent in about a tenth of a second.
pub const QUICK_BYTES: usize = 4 * MIB;

/// The `[solver]` table of `server.toml`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolverSettings {
    threads: NonZeroU16,
    queue: u16,
    seconds: NonZeroU16,
    memory_mib: NonZeroU16,
    cache_mib: u16,
    layout_seconds: NonZeroU16,
    layout_memory_mib: NonZeroU16,
}

impl Default for SolverSettings {
    fn default() -> Self {
        let positive = |value: u16| NonZeroU16::new(value).unwrap_or(NonZeroU16::MIN);
        Self {
            threads: positive(1),
            queue: 16,
            seconds: positive(10),
            memory_mib: positive(128),
            cache_mib: 128,
            layout_seconds: positive(60),
            layout_memory_mib: positive(512),
        }
    }
}

impl SolverSettings {
    /// The memory and time allowed for each optimum of a layout file.
    pub fn layout_allowance(&self) -> (usize, Duration) {
        (
            usize::from(self.layout_memory_mib.get()) * MIB,
            Duration::from_secs(self.layout_seconds.get().into()),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unavailable {
    /// The queue is full.
    Busy,
    /// The budget ran out.
    TooHard,
    /// There is no way to the goal.
    Unsolvable,
}

/// Who chose a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Server,
    Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Effort {
    Quick,
    Full,
}

/// A layout as this service needs to know it.
#[derive(Clone, Debug)]
pub struct Subject {
    pub layout: Arc<Layout>,
    pub fingerprint: Fingerprint,
    pub source: Source,
}

/// The start of a shortest solution.
#[derive(Debug)]
pub struct Advice {
    pub path: Vec<Step>,
    /// The fewest moves from the position asked about.
    pub remaining: u32,
}

type Build = BoxFuture<'static, Result<Arc<DistanceTable>, Unavailable>>;

#[derive(Clone)]
pub struct Analysis(Arc<Inner>);

struct Inner {
    server_lane: Lane,
    player_lane: Lane,
    slow_lane: Lane,
    layout_lane: Lane,
    cache: Mutex<Cache>,
    /// Held weakly, so that a build stops when its last waiter leaves.
    builds: Mutex<HashMap<(Fingerprint, Source, Effort), WeakShared<Build>>>,
}

impl Analysis {
    pub fn new(settings: &SolverSettings) -> Self {
        /// Quick jobs are soon done, so many more of them may wait.
        const QUICK_QUEUE_FACTOR: usize = 4;
        let (threads, queue) = (usize::from(settings.threads.get()), usize::from(settings.queue));
        let time = Duration::from_secs(settings.seconds.get().into());
        let bytes = usize::from(settings.memory_mib.get()) * MIB;
        let quick_lane = || Lane::new(threads, queue * QUICK_QUEUE_FACTOR, QUICK_BYTES, time);
        let (layout_bytes, layout_time) = settings.layout_allowance();
        Self(Arc::new(Inner {
            server_lane: quick_lane(),
            player_lane: quick_lane(),
            slow_lane: Lane::new(threads, queue, bytes, time),
            layout_lane: Lane::new(1, 1, layout_bytes, layout_time),
            cache: Mutex::new(Cache::new(usize::from(settings.cache_mib) * MIB)),
            builds: Mutex::default(),
        }))
    }

    fn lane(&self, source: Source, effort: Effort) -> &Lane {
        match (effort, source) {
            (Effort::Full, _) => &self.0.slow_lane,
            (Effort::Quick, Source::Server) => &self.0.server_lane,
            (Effort::Quick, Source::Player) => &self.0.player_lane,
        }
    }

    /// Up to `moves` best moves from where `game` stands.
    pub async fn advise(
        &self,
        subject: &Subject,
        game: &Game,
        moves: usize,
    ) -> Result<Advice, Unavailable> {
        for effort in [Effort::Quick, Effort::Full] {
            match self.table_within(subject, effort).await {
                Ok(table) => {
                    let remaining =
                        table.distance(game.position()).ok_or(Unavailable::Unsolvable)?;
                    return Ok(Advice {
                        path: table.best_moves(game.position(), game.last_piece(), moves),
                        remaining,
                    });
                }
                Err(Unavailable::TooHard) => {}
                Err(other) => return Err(other),
            }
            // Too many positions for a table, but the goal may be near.
            match search(self.lane(subject.source, effort), subject, game.position(), Metric::Moves)
                .await
            {
                Ok(path) => {
                    let remaining = Move::split(&path).count() as u32;
                    return Ok(Advice {
                        path: Move::split(&path)
                            .take(moves)
                            .flat_map(Move::steps)
                            .copied()
                            .collect(),
                        remaining,
                    });
                }
                Err(Unavailable::TooHard) => {}
                Err(other) => return Err(other),
            }
        }
        Err(Unavailable::TooHard)
    }

    pub async fn review(&self, subject: &Subject, game: &Game) -> Result<Review, Unavailable> {
        let table = match self.table_within(subject, Effort::Quick).await {
            Err(Unavailable::TooHard) => self.table_within(subject, Effort::Full).await,
            quick => quick,
        }?;
        let game = game.clone();
        self.lane(subject.source, Effort::Quick)
            .run(move |_| Review::of(&game, &table))
            .await?
            .ok_or(Unavailable::Unsolvable)
    }

    /// A shortest solution from the start, if one is to be had while a player waits.
    pub async fn appraise(
        &self,
        subject: &Subject,
        metric: Metric,
    ) -> Result<Vec<Step>, Unavailable> {
        const PATIENCE: Duration = Duration::from_millis(1500);
        let within = |effort: Effort| {
            search(self.lane(subject.source, effort), subject, subject.layout.start(), metric)
        };
        match within(Effort::Quick).await {
            Err(Unavailable::TooHard) => tokio::time::timeout(PATIENCE, within(Effort::Full))
                .await
                .unwrap_or(Err(Unavailable::TooHard)),
            answer => answer,
        }
    }

    pub async fn deal(&self, length: Length, source: Source) -> Result<Layout, Unavailable> {
        let dealt = self
            .lane(source, Effort::Quick)
            .run(move |budget: &Budget| solver::generate(length, rand::random(), budget));
        dealt.await?.map_err(|_| Unavailable::TooHard)
    }

    /// A shortest solution of a layout file, with the larger budget that those have.
    pub async fn solve_level(
        &self,
        subject: &Subject,
        metric: Metric,
    ) -> Result<Vec<Step>, Unavailable> {
        search(&self.0.layout_lane, subject, subject.layout.start(), metric).await
    }

    async fn table_within(
        &self,
        subject: &Subject,
        effort: Effort,
    ) -> Result<Arc<DistanceTable>, Unavailable> {
        let build = {
            // Held while the cache is read, so that a build cannot finish unseen in between.
            let mut builds = lock(&self.0.builds);
            match lock(&self.0.cache).get(subject.fingerprint) {
                Some(Known::Table(table)) => return Ok(table),
                Some(Known::Beyond(tried)) if tried >= effort => return Err(Unavailable::TooHard),
                _ => {}
            }
            let key = (subject.fingerprint, subject.source, effort);
            builds.retain(|_, build| build.upgrade().is_some_and(|build| build.peek().is_none()));
            builds.get(&key).and_then(WeakShared::upgrade).unwrap_or_else(|| {
                let build = self.clone().build(subject.clone(), effort).boxed().shared();
                builds.extend(build.downgrade().map(|weak| (key, weak)));
                build
            })
        };
        build.await
    }

    async fn build(
        self,
        subject: Subject,
        effort: Effort,
    ) -> Result<Arc<DistanceTable>, Unavailable> {
        let Subject { layout, fingerprint, source } = subject;
        let built = self
            .lane(source, effort)
            .run(|budget: &Budget| DistanceTable::build(layout, budget).map(Arc::new))
            .await?;
        // Running out of time in a quick lane says more about the machine than about the layout.
        if !matches!((&built, effort), (Err(Exhausted::Time), Effort::Quick)) {
            lock(&self.0.cache).insert(
                fingerprint,
                source,
                built.clone().map_or(Known::Beyond(effort), Known::Table),
            );
        }
        built.map_err(|_| Unavailable::TooHard)
    }
}

async fn search(
    lane: &Lane,
    subject: &Subject,
    from: &Position,
    metric: Metric,
) -> Result<Vec<Step>, Unavailable> {
    let (layout, from) = (Arc::clone(&subject.layout), from.clone());
    lane.run(move |budget: &Budget| shortest(&layout, &from, metric, budget)).await?
}

/// This blocks.
pub fn shortest(
    layout: &Layout,
    from: &Position,
    metric: Metric,
    budget: &Budget,
) -> Result<Vec<Step>, Unavailable> {
    match solver::solve(layout, from, metric, budget).outcome {
        Outcome::Solved(path) => Ok(path),
        Outcome::Unsolvable => Err(Unavailable::Unsolvable),
        Outcome::Unknown { .. } => Err(Unavailable::TooHard),
    }
}

#[cfg(test)]
mod tests;
