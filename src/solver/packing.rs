//! How a position is packed into a key.
//!
//! A key lists the filled slots of each kind in ascending order, or as one bit a slot where that
//! is shorter. Either way, swapping two pieces of a kind gives the same key.

use super::slots::{Kind, SlotId, Slots};

/// Where one kind sits in a key.
#[derive(Clone, Copy)]
pub struct Field {
    pub first_slot: SlotId,
    /// The kind's pieces are `first_piece..end_piece` in a list of filled slots.
    pub first_piece: usize,
    pub end_piece: usize,
    /// Whether there is one bit for each slot, rather than one number for each piece.
    pub is_mask: bool,
    /// A mask as wide as the kind's bit set, or as one of its numbers.
    pub ones: u64,
}

/// The arrangement of a key, in which no value crosses from one word to the next.
pub struct Packing {
    pub fields: Vec<Field>,
    /// The bit at which each piece's number, or its kind's mask, begins.
    pub offsets: Vec<usize>,
    pub bits: usize,
}

impl Packing {
    pub fn new(slots: &Slots) -> Self {
        let mut fields = Vec::new();
        let mut offsets = Vec::new();
        let mut used = Vec::new();
        let mut allot = |width: usize| {
            let word = used.iter().position(|bits| bits + width <= 64).unwrap_or_else(|| {
                used.push(0);
                used.len() - 1
            });
            used[word] += width;
            word * 64 + used[word] - width
        };
        for Kind { members, slots, .. } in &slots.kinds {
            let number_width = (slots.len().next_power_of_two().ilog2() as usize).max(1);
            let is_mask = slots.len() <= (number_width * members.len()).min(64);
            let width = if is_mask { slots.len() } else { number_width };
            let first_piece = offsets.len();
            if is_mask {
                offsets.resize(first_piece + members.len(), allot(width));
            } else {
                offsets.extend(members.iter().map(|_| allot(width)));
            }
            let ones = u64::MAX >> (64 - width);
            fields.push(Field {
                first_slot: slots.start,
                first_piece,
                end_piece: offsets.len(),
                is_mask,
                ones,
            });
        }
        Self { fields, offsets, bits: used.len() * 64 }
    }
}

impl Field {
    /// Returns the bits that a piece in `slot` sets.
    #[inline]
    pub fn code(&self, slot: SlotId) -> u64 {
        let number = u64::from(slot - self.first_slot);
        if self.is_mask { 1 << number } else { number }
    }
}
