//! The last layers of a sweep, divided into shards by where the heavy pieces stand.
//!
//! Most moves are by light pieces, and so stay within a shard. A shard is small enough to be searched in cache,
//! together with its share of the heuristic's table, and threads can search different shards with no lock.

use super::outbox::Outbox;
use crate::solver::bits::Bits;
use crate::solver::slots::{Slide, SlotId};

/// The number of shards grows by this factor whenever they hold too much.
const SPLIT: usize = 4;
const MOST_SHARDS: usize = 1 << 14;
/// A shard that has more than this share of a layer would leave threads idle.
const LARGEST_SHARE: usize = 16;

/// The bytes that a block costs beyond its contents: its place in a list that has room to grow, and the allocator's
/// header.
pub const BLOCK_OVERHEAD: usize = 64;

/// A position that has been generated for the next layer, and may be a duplicate.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Candidate<const KEY: usize> {
    pub key: Bits<KEY>,
    pub last: LastMove,
}

/// The move by which a position was reached. One whose slot numbers do not fit is dropped, which only costs time.
#[derive(Clone, Copy)]
pub struct LastMove([u16; 2]);

impl LastMove {
    /// No move ends where it began.
    pub const NONE: Self = Self([0; 2]);

    pub fn new(Slide { from, to }: Slide) -> Self {
        if u16::try_from(from | to).is_ok() { Self([from as u16, to as u16]) } else { Self::NONE }
    }

    pub fn slide(self) -> Option<Slide> {
        let [from, to] = self.0.map(SlotId::from);
        (from != to).then_some(Slide { from, to })
    }
}

pub type Keys<const KEY: usize> = Box<[Bits<KEY>]>;

#[derive(Default)]
pub struct Shard<const KEY: usize> {
    /// The keys of the last two layers that were expanded, the older first. A position's neighbours lie in its own
    /// layer and the two beside it, so no duplicate is older.
    pub recent: [Keys<KEY>; 2],
    /// The candidates for the coming layer, in blocks.
    pub inbox: Vec<Vec<Candidate<KEY>>>,
}

/// Decides which shard a key belongs to.
#[derive(Clone, Copy)]
pub struct Sharding<const KEY: usize> {
    /// The bits of a key that say where the heavy pieces are.
    heavy: Bits<KEY>,
    pub count: usize,
}

pub struct Frontier<const KEY: usize> {
    pub sharding: Sharding<KEY>,
    pub shards: Vec<Shard<KEY>>,
    /// Masks for ever more kinds of piece, from last to first. The next is taken when one shard grows too large.
    finer: Vec<Bits<KEY>>,
    /// How many candidates a shard should have on average.
    usual_size: usize,
}

impl<const KEY: usize> Shard<KEY> {
    pub fn candidates(&self) -> usize {
        self.inbox.iter().map(Vec::len).sum()
    }

    /// Makes `layer` the newer of the recent ones, and returns the one that this displaces.
    pub fn shift(&mut self, layer: Keys<KEY>) -> Keys<KEY> {
        self.recent.swap(0, 1);
        std::mem::replace(&mut self.recent[1], layer)
    }

    pub fn bytes(&self) -> usize {
        let keys = self.recent.iter().map(|keys| size_of_val(&**keys));
        let inbox = self
            .inbox
            .iter()
            .map(|list| list.capacity() * size_of::<Candidate<KEY>>() + BLOCK_OVERHEAD);
        size_of::<Self>() + keys.chain(inbox).sum::<usize>()
    }
}

impl<const KEY: usize> Sharding<KEY> {
    #[inline(always)]
    pub fn of(self, key: Bits<KEY>) -> usize {
        (key & self.heavy).other_hash() as usize & (self.count - 1)
    }
}

impl<const KEY: usize> Frontier<KEY> {
    /// Starts with one shard, whose only candidate is `root`. `masks` cover ever more kinds of piece.
    pub fn new(root: Candidate<KEY>, masks: &[Bits<KEY>], usual_size: usize) -> Self {
        let mut finer: Vec<_> = masks.iter().rev().copied().collect();
        let sharding = Sharding { heavy: finer.pop().unwrap_or(Bits::ZERO), count: 1 };
        let shards = vec![Shard { inbox: vec![vec![root]], ..Shard::default() }];
        Self { sharding, shards, finer, usual_size }
    }

    /// Divides the keys afresh, if the shards have grown large or uneven.
    pub fn balance(&mut self) {
        let total: usize = self.shards.iter().map(Shard::candidates).sum();
        loop {
            let largest = self.shards.iter().map(Shard::candidates).max().unwrap_or(0);
            let Sharding { heavy, count } = self.sharding;
            let is_uneven = largest > 4 * self.usual_size
                && largest > (total / LARGEST_SHARE).min(256 * self.usual_size);
            if count < MOST_SHARDS
                && (total > count * self.usual_size || (is_uneven && count < SPLIT * LARGEST_SHARE))
            {
                self.divide(Sharding { heavy, count: count * SPLIT });
            } else if let Some(heavy) = self.finer.pop_if(|_| is_uneven) {
                self.divide(Sharding { heavy, count });
            } else {
                return;
            }
        }
    }

    fn divide(&mut self, sharding: Sharding<KEY>) {
        let mut old = std::mem::take(&mut self.shards);
        let [older, newer] = [0, 1].map(|age| {
            let keys =
                old.iter_mut().map(|shard| std::mem::take(&mut shard.recent[age]).into_vec());
            distribute(keys.collect(), sharding)
        });
        let shard = |(older, newer): (Vec<_>, Vec<_>)| Shard {
            recent: [older.into(), newer.into()],
            inbox: Vec::new(),
        };
        self.shards = older.into_iter().zip(newer).map(shard).collect();
        self.sharding = sharding;
        let mut outbox = Outbox::new(self.usual_size);
        for candidate in old.into_iter().flat_map(|shard| shard.inbox).flatten() {
            outbox.push(sharding.of(candidate.key), candidate);
        }
        outbox.deliver(&mut self.shards);
    }
}

/// Moves the keys of `lists` into a list for each shard.
fn distribute<const KEY: usize>(
    lists: Vec<Vec<Bits<KEY>>>,
    sharding: Sharding<KEY>,
) -> Vec<Vec<Bits<KEY>>> {
    let mut counts = vec![0; sharding.count];
    for &key in lists.iter().flatten() {
        counts[sharding.of(key)] += 1;
    }
    let mut by_shard: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
    for key in lists.into_iter().flatten() {
        by_shard[sharding.of(key)].push(key);
    }
    by_shard
}
