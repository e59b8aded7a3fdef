//! Sorts candidates by their shards.

use super::frontier::{BLOCK_OVERHEAD, Candidate, Shard};

/// Candidates on their way to their shards, in blocks of one size. Lists that grew would leave the allocator with
/// gaps that nothing fits.
pub struct Outbox<const KEY: usize> {
    block_length: usize,
    /// The block that is being filled for each shard.
    open: Vec<Vec<Candidate<KEY>>>,
    full: Vec<(usize, Vec<Candidate<KEY>>)>,
    blocks: usize,
}

impl<const KEY: usize> Outbox<KEY> {
    /// Makes an outbox for shards that usually have `shard_size` candidates.
    pub fn new(shard_size: usize) -> Self {
        Self {
            block_length: (shard_size / 16).max(4),
            open: Vec::new(),
            full: Vec::new(),
            blocks: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        let block = self.block_length * size_of::<Candidate<KEY>>() + BLOCK_OVERHEAD;
        self.blocks * block + size_of_val(self.open.as_slice())
    }

    #[inline(always)]
    pub fn push(&mut self, shard: usize, candidate: Candidate<KEY>) {
        if self.open.get(shard).is_none_or(|block| block.len() == block.capacity()) {
            self.open_block(shard);
        }
        self.open[shard].push(candidate);
    }

    #[cold]
    fn open_block(&mut self, shard: usize) {
        self.open.resize_with(self.open.len().max(shard + 1), Vec::new);
        let full = std::mem::replace(&mut self.open[shard], Vec::with_capacity(self.block_length));
        self.full.extend((!full.is_empty()).then_some((shard, full)));
        self.blocks += 1;
    }

    /// Moves every candidate to its shard's inbox.
    pub fn deliver(&mut self, shards: &mut [Shard<KEY>]) {
        let open = self.open.drain(..).enumerate().filter(|(_, block)| !block.is_empty());
        for (shard, block) in std::mem::take(&mut self.full).into_iter().chain(open) {
            shards[shard].inbox.push(block);
        }
        self.blocks = 0;
    }
}
