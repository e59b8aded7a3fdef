//! A fixed number of bits: a set of cells, or a packed position.

use std::ops::{BitAnd, BitOr, BitXor};

#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord)]
pub struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const ZERO: Self = Self([0; WORDS]);

    pub fn of(bits: impl Iterator<Item = usize>) -> Self {
        let mut set = Self::ZERO;
        for bit in bits {
            set.0[bit / 64] |= 1 << (bit % 64);
        }
        set
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        self ^ (self & other)
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Returns the bits from `offset` to the end of its word.
    #[inline]
    pub fn read(&self, offset: usize) -> u64 {
        self.0[offset / 64 % WORDS] >> (offset % 64)
    }

    /// Flips the bits of `value` at `offset`, which must all lie within one word.
    #[inline]
    pub fn flip(&mut self, offset: usize, value: u64) {
        // Touching every word keeps a short key in registers.
        for (index, word) in self.0.iter_mut().enumerate() {
            *word ^= if WORDS == 1 || index == offset / 64 { value << (offset % 64) } else { 0 };
        }
    }

    /// Returns a hash whose upper half is well mixed.
    #[inline]
    pub fn hash(self) -> u64 {
        const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
        let folded = self.0.iter().fold(0, |hash, word| {
            let product = u128::from(hash ^ word) * GOLDEN_RATIO;
            product as u64 ^ (product >> 64) as u64
        });
        folded.wrapping_mul(GOLDEN_RATIO as u64)
    }

    /// Returns a second hash, for sharding and sampling keys. Keys chosen by [`Self::hash`] would
    /// crowd into one part of a hash table.
    #[inline]
    pub fn other_hash(self) -> u32 {
        (self.hash().wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
    }
}

impl<const WORDS: usize> PartialEq for Bits<WORDS> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_zero()
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl<const WORDS: usize> $operator for Bits<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for (word, other) in self.0.iter_mut().zip(other.0) {
                    *word = word.$method(other);
                }
                self
            }
        }
    )*};
}

word_by_word!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

/// Returns the indices of the set bits of `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
