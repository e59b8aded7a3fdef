//! Recovers the path that a search took, from the layers that it stored.

use super::bits::Bits;
use super::slots::{Slide, SlotId};
use super::space::{Neighbour, Space};
use crate::puzzle::Metric;

impl<const BOARD: usize, const KEY: usize> Space<BOARD, KEY> {
    /// Finds a key in `layer` that is one slide from `key`. Scanning for it means that no position
    /// needs to store its parent.
    pub fn parent_among<'a>(
        &self,
        key: Bits<KEY>,
        metric: Metric,
        mut layer: impl Iterator<Item = &'a Bits<KEY>>,
    ) -> Option<Bits<KEY>> {
        let mut wanted: Vec<_> =
            self.neighbours(key, metric, &mut self.scratch()).iter().map(|next| next.key).collect();
        wanted.sort_unstable();
        let sieve_bit = |key: Bits<KEY>| 1_u64 << (key.hash() >> 58);
        let sieve = wanted.iter().fold(0, |sieve, &key| sieve | sieve_bit(key));
        layer
            .find(|&&key| sieve & sieve_bit(key) != 0 && wanted.binary_search(&key).is_ok())
            .copied()
    }

    /// Returns the slides from `start` through each key of `key_path`. A key may be that of a
    /// mirror image.
    pub fn follow(
        &self,
        start: &[SlotId],
        metric: Metric,
        key_path: impl Iterator<Item = Bits<KEY>>,
    ) -> Vec<Slide> {
        let (mut filled, mut scratch) = (start.to_vec(), self.scratch());
        let slides = key_path.map(|key| {
            let neighbours = self.neighbours(self.pack(&filled), metric, &mut scratch);
            let Some(Neighbour { slide, .. }) = neighbours.into_iter().find(|next| next.key == key)
            else {
                unreachable!("each key of the trail is a neighbour of the one before");
            };
            slide.apply(&mut filled);
            slide
        });
        slides.collect()
    }
}
