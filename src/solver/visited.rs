//! The keys that a search has visited, in order, with a hash table over the recent ones.
//!
//! Slides can be taken back, so a position's neighbours lie at most one layer behind it. The hash
//! table forgets older layers whenever it is rebuilt, which keeps it small enough to stay in cache.

use super::Exhausted;
use super::bits::Bits;

/// How many keys are looked up together, so that their cache misses overlap.
pub const BATCH: usize = 128;
const FEWEST_BUCKETS: usize = 1 << 10;
/// Keeps a few bits of each entry free for the hash.
const MOST_BUCKETS: usize = 1 << 30;

/// A list that has outgrown this leaps to `MAPPED_BYTES`, a size that the allocator gives pages of its own. Those
/// cost nothing until they are used, and the list is never copied again, which would need its memory twice over.
const SMALL_BYTES: usize = 1 << 20;
const MAPPED_BYTES: usize = 32 << 20;

pub struct Visited<const KEY: usize> {
    keys: Vec<Bits<KEY>>,
    /// The hash table, by open addressing. An entry is 0 if free. Otherwise its bits in
    /// `index_mask` are one more than the key's index counted from `first_indexed`, and the rest
    /// are bits of the hash.
    buckets: Vec<u32>,
    index_mask: u32,
    first_indexed: usize,
}

impl<const KEY: usize> Visited<KEY> {
    pub fn new() -> Self {
        Self { keys: Vec::new(), buckets: Vec::new(), index_mask: 0, first_indexed: 0 }
    }

    pub fn keys(&self) -> &[Bits<KEY>] {
        &self.keys
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.keys.as_slice()) + size_of_val(self.buckets.as_slice())
    }

    /// Makes room for `more` keys within `limit` bytes. Keys before `oldest` may be forgotten.
    pub fn reserve(&mut self, more: usize, oldest: usize, limit: usize) -> Result<(), Exhausted> {
        let count = self.keys.len() + more;
        let spare = limit.checked_sub(count * size_of::<Bits<KEY>>()).ok_or(Exhausted::Memory)?;
        let affordable = (spare / size_of::<u32>()).min(MOST_BUCKETS);
        if count > self.keys.capacity() {
            let leap =
                if self.bytes() < SMALL_BYTES { 0 } else { MAPPED_BYTES / size_of::<Bits<KEY>>() };
            let growth = (count / 2).max(leap).min(spare / size_of::<Bits<KEY>>());
            self.keys.try_reserve_exact(more + growth).map_err(|_| Exhausted::Memory)?;
        }
        if (count - self.first_indexed) * 4 <= self.buckets.len() * 3
            && self.buckets.len() <= affordable
        {
            return Ok(());
        }
        // While the table fits in cache, slack buys short probes and rare rebuilds for little
        // memory.
        let live = count - oldest;
        let wanted = (live * 8).min(1 << 17).max(live * 5 / 2).max(FEWEST_BUCKETS);
        let size = wanted.min(affordable / 8 * 7);
        if size < live * 3 / 2 {
            return Err(Exhausted::Memory);
        }
        self.rebuild(size, oldest)
    }

    fn rebuild(&mut self, size: usize, oldest: usize) -> Result<(), Exhausted> {
        self.buckets.clear();
        self.buckets.shrink_to(size);
        self.buckets.try_reserve_exact(size).map_err(|_| Exhausted::Memory)?;
        self.buckets.resize(size, 0);
        self.index_mask = size.next_power_of_two() as u32 - 1;
        self.first_indexed = oldest;
        for (key, index) in self.keys[oldest..].iter().zip(1..) {
            let (mut bucket, tag) = self.home(*key);
            while self.buckets[bucket] != 0 {
                bucket = self.after(bucket);
            }
            self.buckets[bucket] = tag | index;
        }
        Ok(())
    }

    /// Returns the first bucket to try for `key`, and the hash bits that its entry carries.
    #[inline]
    fn home(&self, key: Bits<KEY>) -> (usize, u32) {
        let hash = key.hash();
        let bucket = ((hash >> 32) * self.buckets.len() as u64) >> 32;
        (bucket as usize, hash as u32 & !self.index_mask)
    }

    #[inline]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// Returns the index of `key`, or as `Err` the free bucket for it and its hash bits.
    #[inline]
    fn probe(&self, key: Bits<KEY>) -> Result<usize, (usize, u32)> {
        let (mut bucket, tag) = self.home(key);
        loop {
            let entry = self.buckets[bucket];
            if entry == 0 {
                return Err((bucket, tag));
            }
            let index = self.first_indexed + (entry & self.index_mask) as usize - 1;
            if entry & !self.index_mask == tag && self.keys[index] == key {
                return Ok(index);
            }
            bucket = self.after(bucket);
        }
    }

    /// Reads the buckets of `keys` back to back, so that their cache misses overlap.
    #[inline]
    pub fn warm(&self, keys: impl Iterator<Item = Bits<KEY>>) {
        const CACHED_BUCKETS: usize = 1 << 17;
        if self.buckets.len() > CACHED_BUCKETS {
            std::hint::black_box(
                keys.fold(0, |any: u32, key| any | self.buckets[self.home(key).0]),
            );
        }
    }

    pub fn find(&self, key: Bits<KEY>) -> Option<usize> {
        self.probe(key).ok()
    }

    /// Adds `key`, for which room must have been reserved. Returns whether it was new.
    #[inline]
    pub fn insert(&mut self, key: Bits<KEY>) -> bool {
        let Err((bucket, tag)) = self.probe(key) else {
            return false;
        };
        self.keys.push(key);
        self.buckets[bucket] = tag | (self.keys.len() - self.first_indexed) as u32;
        true
    }

    /// Adds `keys`, for which room must have been reserved.
    pub fn insert_all(&mut self, keys: &[Bits<KEY>]) {
        for batch in keys.chunks(BATCH) {
            self.warm(batch.iter().copied());
            for &key in batch {
                self.insert(key);
            }
        }
    }

    /// Returns the keys on the path from key 0, which is left out, to the key at `end`. `parents`
    /// has the index of each key's parent.
    pub fn path_to(&self, parents: &[u32], end: u32) -> impl Iterator<Item = Bits<KEY>> {
        let indices = std::iter::successors(Some(end), |&index| Some(parents[index as usize]));
        let indices: Vec<_> = indices.take_while(|&index| index != 0).collect();
        indices.into_iter().rev().map(|index| self.keys[index as usize])
    }

    /// Drops every key, and keeps the memory.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.buckets.clear();
        self.first_indexed = 0;
    }

    pub fn shrink_to_fit(&mut self) {
        self.keys.shrink_to_fit();
    }
}
