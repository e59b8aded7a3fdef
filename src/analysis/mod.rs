//! The solver as a service: bounded lanes of threads, and a cache of distance tables.
//!
//! A player's job is first tried with a small budget, in a lane that depends on whose layout it is.
//! Only what fails there joins the slow lane, so hard positions never hold up easy ones.

mod cache;
mod lane;
mod plan;
mod review;

pub use plan::{Advice, Plan};
pub use review::{Detour, Review, StagePlayed};

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZeroU16;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::{BoxFuture, WeakShared};
use serde::{Deserialize, Serialize};

use crate::memory;
use crate::puzzle::{Counts, Fingerprint, Game, Layout, Metric, Position, Step};
use crate::solver::{self, Budget, DistanceTable, Exhausted, Group, Length, Outcome};
use crate::sync::lock;
use crate::throttle::Network;
use cache::{Cache, Known};
use lane::Lane;

const MIB: usize = 1 << 20;
/// Enough for the table of any traditional layout, and spent in about a tenth of a second.
pub const QUICK_BYTES: usize = 4 * MIB;

/// How long a player waits for the shortest solution, once some solution has been found.
const HINT_PATIENCE: Duration = Duration::from_secs(3);
/// The time that a search still gets if all of its patience was spent in the queue.
const LEAST_PATIENCE: Duration = Duration::from_millis(300);
/// The most moves left in a plan for which a quick search is tried. From further away it would seldom
/// reach the goal.
const NEAR: u32 = 16;

/// The `[solver]` table of `server.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        // On a small machine, the three together stay within half of its memory.
        let fitted = |mib: u16, share: usize| {
            mib.min((memory::limit() / share / MIB).try_into().unwrap_or(u16::MAX))
        };
        Self {
            threads: positive(1),
            queue: 16,
            seconds: positive(10),
            memory_mib: positive(fitted(128, 8)),
            cache_mib: fitted(128, 8),
            layout_seconds: positive(60),
            layout_memory_mib: positive(fitted(512, 4)),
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
    /// The budget ran out for a review, which would be no easier nearer the goal.
    TooLargeToReview,
    /// The position has no solution.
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

/// A request for a solution from one position.
pub struct Search {
    pub from: Position,
    pub metric: Metric,
    /// A solution to improve on.
    pub known: Option<Arc<[Step]>>,
    /// The time after which any solution will do, counting the wait in the queue.
    pub patience: Duration,
}

type BuildKey = (Fingerprint, Source, Effort, Asker);
type Built = Result<Arc<DistanceTable>, Unavailable>;
type Build = BoxFuture<'static, Built>;

/// The address that a job is for. `None` is the server itself.
type Asker = Option<Network>;

/// A handle to the solver service. It is cheap to clone.
#[derive(Clone)]
pub struct Analysis {
    inner: Arc<Inner>,
    asker: Asker,
}

struct Inner {
    server_lane: Lane,
    player_lane: Lane,
    slow_lane: Lane,
    layout_lane: Lane,
    cache: Mutex<Cache>,
    /// The tables being built. They are held weakly, so that a build stops when its last waiter leaves.
    /// Addresses share only finished tables, or one would wait in another's queue.
    builds: Mutex<HashMap<BuildKey, WeakShared<Build>>>,
}

impl Analysis {
    pub fn new(settings: &SolverSettings) -> Self {
        /// Quick jobs are soon done, so by default a whole school may ask at once.
        const QUICK_QUEUE_FACTOR: usize = 64;
        let (threads, queue) = (usize::from(settings.threads.get()), usize::from(settings.queue));
        let time = Duration::from_secs(settings.seconds.get().into());
        let bytes = usize::from(settings.memory_mib.get()) * MIB;
        let quick_lane = || Lane::new(threads, queue * QUICK_QUEUE_FACTOR, QUICK_BYTES, time);
        let (layout_bytes, layout_time) = settings.layout_allowance();
        let inner = Arc::new(Inner {
            server_lane: quick_lane(),
            player_lane: quick_lane(),
            slow_lane: Lane::new(threads, queue, bytes, time),
            // One thread goes through new layouts quickly, while the other has a hard one.
            layout_lane: Lane::new(2, 1, layout_bytes, layout_time),
            cache: Mutex::new(Cache::new(usize::from(settings.cache_mib) * MIB)),
            builds: Mutex::default(),
        });
        Self { inner, asker: None }
    }

    /// A handle whose jobs wait in the queues of `address`.
    pub fn for_address(&self, address: IpAddr) -> Self {
        Self { inner: Arc::clone(&self.inner), asker: Some(address.into()) }
    }

    fn lane(&self, source: Source, effort: Effort) -> &Lane {
        match (effort, source) {
            (Effort::Full, _) => &self.inner.slow_lane,
            (Effort::Quick, Source::Server) => &self.inner.server_lane,
            (Effort::Quick, Source::Player) => &self.inner.player_lane,
        }
    }

    /// Returns up to `moves` good moves from where `game` stands: the best, if those can be found.
    ///
    /// Where there is no table, this follows the best of `plans` that the game stands on. Failing that it
    /// also returns a new plan, for the caller to keep.
    pub async fn advise(
        &self,
        subject: &Subject,
        game: &Game,
        moves: usize,
        plans: &[&Plan],
    ) -> Result<(Advice, Option<Plan>), Unavailable> {
        let from_table = |table: Arc<DistanceTable>| {
            let remaining = table.distance(game.position()).ok_or(Unavailable::Unsolvable)?;
            let path = table.best_moves(game.position(), game.last_piece(), moves);
            Ok((Advice { path, remaining, is_proved: true }, None))
        };
        let from_search = |outcome: Outcome| {
            let is_proved = matches!(outcome, Outcome::Solved(_));
            let plan = Plan::after(game, way_of(&outcome)?, is_proved);
            Ok((plan.advice(game, moves).ok_or(Unavailable::TooHard)?, Some(plan)))
        };
        if let Some(table) = unless_too_hard(self.table_within(subject, Effort::Quick).await)? {
            return from_table(table);
        } else if let Some(Ok(table)) = self.known(subject.fingerprint, Effort::Full) {
            return from_table(table);
        }
        let planned = plans.iter().filter_map(|plan| plan.advice(game, moves));
        let planned = planned.min_by_key(|advice| (advice.remaining, !advice.is_proved));
        if planned.as_ref().is_none_or(|advice| !advice.is_proved && advice.remaining <= NEAR) {
            // There are too many positions for a table, but the goal may be near.
            match self.search_quickly(subject, game.position(), Metric::Moves).await? {
                Outcome::Unknown { .. } => {}
                outcome => return from_search(outcome),
            }
        }
        if let Some(advice) = planned {
            return Ok((advice, None));
        }
        // A table costs more than proving an optimum, so it is tried only where one has been proved.
        if plans.iter().any(|plan| plan.is_proved)
            && let Some(table) = unless_too_hard(self.table_within(subject, Effort::Full).await)?
        {
            return from_table(table);
        }
        let ways = plans.iter().map(|plan| plan.way_for(game));
        let known = ways.min_by_key(|way| Counts::of(way).moves).map(Arc::from);
        let search = Search {
            from: game.position().clone(),
            metric: Metric::Moves,
            known,
            patience: HINT_PATIENCE,
        };
        from_search(self.search(&self.inner.slow_lane, subject, search).await?)
    }

    async fn table(&self, subject: &Subject) -> Built {
        match self.table_within(subject, Effort::Quick).await {
            Err(Unavailable::TooHard) => self.table_within(subject, Effort::Full).await,
            quick => quick,
        }
    }

    /// Builds the layout's distance table for [`Self::cached_distance`], if that is quick.
    pub async fn prepare(&self, subject: &Subject) {
        let _ = self.table_within(subject, Effort::Quick).await;
    }

    pub async fn group(&self, subject: &Subject) -> Result<Group, Unavailable> {
        let table = self.table(subject).await?;
        let effort = if table.bytes() > QUICK_BYTES { Effort::Full } else { Effort::Quick };
        self.lane(subject.source, effort).run(self.asker, move |_| table.group()).await
    }

    /// Runs a short `job` on the layout's distance table, which is built if need be.
    pub async fn with_table<T: Send + 'static>(
        &self,
        subject: &Subject,
        job: impl FnOnce(&DistanceTable) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let table = self.table(subject).await?;
        self.lane(subject.source, Effort::Quick).run(self.asker, move |_| job(&table)).await
    }

    /// Returns the fewest moves from `position`, if the layout's table is in the cache.
    pub fn cached_distance(&self, subject: &Subject, position: &Position) -> Option<u32> {
        self.known(subject.fingerprint, Effort::Quick)?.ok()?.distance(position)
    }

    pub async fn review(&self, subject: &Subject, game: &Game) -> Result<Review, Unavailable> {
        let game = game.clone();
        let review = self.with_table(subject, move |table| Review::of(&game, table)).await;
        unless_too_hard(review)?
            .ok_or(Unavailable::TooLargeToReview)?
            .ok_or(Unavailable::Unsolvable)
    }

    /// Searches from the start position for as long as a player can be kept waiting.
    pub async fn appraise(
        &self,
        subject: &Subject,
        metric: Metric,
    ) -> Result<Outcome, Unavailable> {
        const PATIENCE: Duration = Duration::from_millis(1300);
        /// Extra time for the queue, and for a search that has found no solution yet.
        const GRACE: Duration = Duration::from_millis(200);
        let from = subject.layout.start().clone();
        match self.search_quickly(subject, &from, metric).await? {
            Outcome::Unknown { .. } => {
                let search = Search { from, metric, known: None, patience: PATIENCE };
                let search = self.search(&self.inner.slow_lane, subject, search);
                tokio::time::timeout(PATIENCE + GRACE, search)
                    .await
                    .unwrap_or(Err(Unavailable::TooHard))
            }
            outcome => Ok(outcome),
        }
    }

    /// Generates a practice board.
    pub async fn deal(&self, length: Length) -> Result<Layout, Unavailable> {
        let dealt = self.lane(Source::Player, Effort::Quick).run(self.asker, move |budget| {
            solver::generate_practice(length, rand::random(), &budget)
        });
        dealt.await?.map_err(|_| Unavailable::TooHard)
    }

    /// Searches with the larger budget that layout files have.
    pub async fn solve_level(
        &self,
        subject: &Subject,
        search: Search,
    ) -> Result<Outcome, Unavailable> {
        self.search(&self.inner.layout_lane, subject, search).await
    }

    /// Returns the time limit of [`Self::solve_level`].
    pub fn layout_time(&self) -> Duration {
        self.inner.layout_lane.time
    }

    /// Runs a short `job` on layout files, at the solver's low priority.
    pub async fn for_layouts<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        self.inner.layout_lane.run(self.asker, |_| job()).await
    }

    async fn table_within(&self, subject: &Subject, effort: Effort) -> Built {
        let build = {
            // The lock is held while the cache is read, so that a build cannot finish unseen in between.
            let mut builds = lock(&self.inner.builds);
            if let Some(known) = self.known(subject.fingerprint, effort) {
                return known;
            }
            let key = (subject.fingerprint, subject.source, effort, self.asker);
            builds.retain(|_, build| build.upgrade().is_some_and(|build| build.peek().is_none()));
            builds.get(&key).and_then(WeakShared::upgrade).unwrap_or_else(|| {
                let build = self.clone().build(subject.clone(), effort).boxed().shared();
                builds.extend(build.downgrade().map(|weak| (key, weak)));
                build
            })
        };
        build.await
    }

    /// Returns the cached table, or the cached failure to build one within `effort`.
    fn known(&self, layout: Fingerprint, effort: Effort) -> Option<Built> {
        match lock(&self.inner.cache).get(layout)? {
            Known::Table(table) => Some(Ok(table)),
            Known::Beyond(tried) => (tried >= effort).then_some(Err(Unavailable::TooHard)),
        }
    }

    async fn build(self, subject: Subject, effort: Effort) -> Built {
        let (Subject { layout, fingerprint, source }, analysis) = (subject, self.clone());
        let job = move |budget: Budget| {
            // Another address may have had it built meanwhile.
            analysis.known(fingerprint, effort).unwrap_or_else(|| {
                let built = DistanceTable::build(layout, &budget).map(Arc::new);
                let is_conclusive = match built {
                    Err(Exhausted::Cancelled) => false,
                    // A timeout in a quick lane says more about the machine than about the layout.
                    Err(Exhausted::Time) => effort == Effort::Full,
                    Ok(_) | Err(Exhausted::Memory) => true,
                };
                if is_conclusive {
                    let known = built.clone().map_or(Known::Beyond(effort), Known::Table);
                    lock(&analysis.inner.cache).insert(fingerprint, source, known);
                }
                built.map_err(|_| Unavailable::TooHard)
            })
        };
        self.lane(source, effort).run(self.asker, job).await?
    }

    async fn search_quickly(
        &self,
        subject: &Subject,
        from: &Position,
        metric: Metric,
    ) -> Result<Outcome, Unavailable> {
        let (layout, from) = (Arc::clone(&subject.layout), from.clone());
        let job = move |budget: Budget| {
            solver::solve_breadth_first(&layout, &from, metric, &budget).outcome
        };
        self.lane(subject.source, Effort::Quick).run(self.asker, job).await
    }

    async fn search(
        &self,
        lane: &Lane,
        subject: &Subject,
        search: Search,
    ) -> Result<Outcome, Unavailable> {
        let (layout, Search { from, metric, known, patience }) =
            (Arc::clone(&subject.layout), search);
        let asked = Instant::now();
        let job = move |budget: Budget| {
            let budget =
                budget.settling_after(patience.saturating_sub(asked.elapsed()).max(LEAST_PATIENCE));
            solver::improve(&layout, &from, metric, known.as_deref(), &budget).outcome
        };
        lane.run(self.asker, job).await
    }
}

fn way_of(outcome: &Outcome) -> Result<&[Step], Unavailable> {
    let why_not = if *outcome == Outcome::Unsolvable {
        Unavailable::Unsolvable
    } else {
        Unavailable::TooHard
    };
    outcome.way().ok_or(why_not)
}

fn unless_too_hard<T>(answer: Result<T, Unavailable>) -> Result<Option<T>, Unavailable> {
    match answer {
        Err(Unavailable::TooHard) => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests;
