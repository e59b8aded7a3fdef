//! The positions that a search has seen in its last few layers.

use std::hint::select_unpredictable;

/// The entries of the smallest ring, which is enough for a short solve.
const SMALLEST: usize = 256;
/// The hash buckets for each entry of the ring: enough to keep chains short, and few enough to stay in cache.
const BUCKETS_PER_ENTRY: usize = 2;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    /// The number of the previous entry in the same bucket.
    earlier: u32,
}

/// A chained hash set whose entries are numbered as they come, and kept in a ring. Old entries are forgotten by
/// ending each chain at a number, so nothing is ever cleared and the set stays in cache.
pub struct Seen {
    /// The number of the latest entry in each bucket.
    heads: Vec<u32>,
    ring: Vec<Entry>,
    /// The number of the oldest entry that must be remembered. It is never 0, which ends a chain.
    oldest: u32,
    next: u32,
}

impl Seen {
    pub fn new() -> Self {
        Self::with_capacity(SMALLEST)
    }

    fn with_capacity(entries: usize) -> Self {
        let (heads, ring) = (vec![0; entries * BUCKETS_PER_ENTRY], vec![Entry::default(); entries]);
        Self { heads, ring, oldest: 1, next: 1 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.heads.as_slice()) + size_of_val(self.ring.as_slice())
    }

    /// Lets all but the last `count` keys be forgotten.
    pub fn keep_last(&mut self, count: usize) {
        self.oldest = self.next - count as u32;
    }

    /// Makes room for `more` keys.
    #[inline]
    pub fn reserve(&mut self, more: usize) {
        let wanted = (self.next - self.oldest) as usize + more + 1;
        if wanted > self.ring.len() {
            self.grow(wanted);
        }
    }

    #[cold]
    fn grow(&mut self, entries: usize) {
        let old = std::mem::replace(self, Self::with_capacity((2 * entries).next_power_of_two()));
        for number in old.oldest..old.next {
            self.insert(&[old.ring[number as usize % old.ring.len()].key]);
        }
    }

    /// Adds up to 64 keys, for which there must be room, from last to first. Returns a bit for each that was new.
    #[inline(always)]
    pub fn insert(&mut self, keys: &[u64]) -> u64 {
        let (heads, ring) = (self.heads.as_mut_slice(), self.ring.as_mut_slice());
        let (mask, shift) = (ring.len() - 1, 64 - heads.len().trailing_zeros());
        let (forgotten, mut next, mut unseen) = (i64::from(self.oldest - 1), self.next, 0);
        for &key in keys.iter().rev() {
            let head = &mut heads[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize];
            // An entry that has been written over holds another key that was seen, so it does no harm.
            let (mut number, mut entry) = (*head, ring[*head as usize & mask]);
            // This tests at once that the chain goes on and that the key differs, which leaves one branch that is
            // seldom taken. Keys are under 2^63.
            while (forgotten - i64::from(number.min(entry.earlier))) & -((entry.key ^ key) as i64)
                < 0
            {
                number = entry.earlier;
                entry = ring[number as usize & mask];
            }
            let is_new = entry.key != key;
            ring[next as usize & mask] = Entry { key, earlier: *head };
            *head = select_unpredictable(is_new, next, *head);
            next += u32::from(is_new);
            unseen = unseen << 1 | u64::from(is_new);
        }
        self.next = next;
        unseen
    }
}
