//! Positions as packed keys, and their neighbours, on a board of any size.
//!
//! A key lists the filled slots of each kind in ascending order, or as one bit a slot where that
//! is shorter. Either way, swapping two pieces of a kind gives the same key.

use super::bits::{Bits, ones};
use super::slots::{Kind, Slide, SlotId, Slots};
use crate::puzzle::{MAX_PIECES, Metric};

/// Evaluates `$body` with `$space` bound to the narrowest [`Space`] that holds `$slots`.
macro_rules! sized {
    ($slots:expr, |$space:ident| $body:expr) => {
        // The last holds any layout: 32x32 cells, and 128 pieces at no more than two to a word.
        $crate::solver::space::sized!($slots, $space, $body, (1, 1) (1, 2) (2, 2) (2, 3) (6, 8); (16, 64))
    };
    ($slots:expr, $space:ident, $body:expr, $(($board:literal, $key:literal))*; ($widest:literal, $longest:literal)) => {{
        use $crate::solver::space::{Packing, Space};
        let packing = Packing::new(&$slots);
        $(if $slots.area <= 64 * $board && packing.bits <= 64 * $key {
            let $space: Space<$board, $key> = Space::new(&$slots, packing);
            $body
        } else)* {
            let $space: Space<$widest, $longest> = Space::new(&$slots, packing);
            $body
        }
    }};
}
pub(super) use sized;

/// No slot at all.
pub const NO_SLOT: SlotId = SlotId::MAX;

/// Where one kind sits in a key.
#[derive(Clone, Copy)]
struct Field {
    first_slot: SlotId,
    /// The kind's pieces are `first_piece..end_piece` in a list of filled slots.
    first_piece: usize,
    end_piece: usize,
    /// Whether there is one bit for each slot, rather than one number for each piece.
    is_mask: bool,
    /// As many ones as the mask, or one number, has bits.
    ones: u64,
}

/// The arrangement of a key, in which no value crosses from one word to the next.
pub struct Packing {
    fields: Vec<Field>,
    /// For each piece, the bit at which its number or its kind's mask begins.
    offsets: Vec<usize>,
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

/// A slot as the search needs it.
struct Place<const BOARD: usize> {
    cover: Bits<BOARD>,
    /// The cells that some step from here would enter.
    halo: Bits<BOARD>,
    /// For each direction, the cells that a step enters, and the slot it reaches.
    enters: [Bits<BOARD>; 4],
    neighbours: [SlotId; 4],
    mirror: SlotId,
    kind: u32,
}

/// A position one slide away.
#[derive(Clone, Copy)]
pub struct Neighbour<const KEY: usize> {
    /// The lesser of its key and its mirror image's.
    pub key: Bits<KEY>,
    /// The slot of `key` that holds the piece which moved.
    pub moved: SlotId,
    pub slide: Slide,
}

/// Buffers that [`Space::expand`] reuses.
pub struct Scratch {
    filled: [SlotId; MAX_PIECES],
    mirrored: [SlotId; MAX_PIECES],
    /// One piece's flood: the slots in the order reached, and whether each slot was.
    flood: Vec<SlotId>,
    reached: Vec<bool>,
}

pub struct Space<const BOARD: usize, const KEY: usize> {
    packing: Packing,
    places: Vec<Place<BOARD>>,
    floor: Bits<BOARD>,
    folds: bool,
    /// A key is solved when these bits of it have these values.
    goal: Option<(Bits<KEY>, Bits<KEY>)>,
}

impl<const BOARD: usize, const KEY: usize> Space<BOARD, KEY> {
    pub fn new(slots: &Slots, packing: Packing) -> Self {
        let covers: Vec<_> = slots.slots.iter().map(|slot| Bits::of(slots.cover(slot))).collect();
        let places = slots.slots.iter().zip(&covers).enumerate().map(|(id, (slot, &cover))| {
            let entered = |next: SlotId| (covers[next as usize] | cover) ^ cover;
            Place {
                cover,
                halo: slot
                    .neighbours
                    .into_iter()
                    .flatten()
                    .map(entered)
                    .fold(Bits::ZERO, |a, b| a | b),
                // A piece's own cells are never empty, which bars the directions that lead nowhere.
                enters: slot.neighbours.map(|next| next.map_or(cover, entered)),
                neighbours: slot.neighbours.map(|next| next.unwrap_or(id as SlotId)),
                mirror: slots.mirrors.as_ref().map_or(NO_SLOT, |mirrors| mirrors[id]),
                kind: slot.kind as u32,
            }
        });
        let goal = slots.goals.as_ref().map(|goals| {
            let (mut mask, mut value) = (Bits::ZERO, Bits::ZERO);
            for &goal in goals {
                let field = &packing.fields[slots.slot(goal).kind];
                mask.flip(packing.offsets[field.first_piece], field.ones);
                value.flip(packing.offsets[field.first_piece], field.code(goal));
            }
            (mask, value)
        });
        Self {
            places: places.collect(),
            packing,
            floor: Bits::of(0..slots.area),
            folds: slots.mirrors.is_some(),
            goal,
        }
    }

    pub fn scratch(&self) -> Scratch {
        Scratch {
            filled: [0; MAX_PIECES],
            mirrored: [0; MAX_PIECES],
            flood: Vec::new(),
            reached: vec![false; self.places.len()],
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.places.as_slice())
    }

    pub fn can_reach_goal(&self) -> bool {
        self.goal.is_some()
    }

    #[inline]
    pub fn is_solved(&self, key: Bits<KEY>) -> bool {
        self.goal.is_some_and(|(mask, value)| key & mask == value)
    }

    /// The key of the position whose filled slots are `filled`, in ascending order.
    #[inline]
    pub fn pack(&self, filled: &[SlotId]) -> Bits<KEY> {
        let mut key = Bits::ZERO;
        for (&slot, &offset) in filled.iter().zip(&self.packing.offsets) {
            key.flip(offset, self.field(slot).code(slot));
        }
        key
    }

    /// The key under which `filled` and its mirror image are both stored.
    pub fn canonical(&self, filled: &[SlotId]) -> Bits<KEY> {
        let key = self.pack(filled);
        if self.folds { key.min(self.pack_mirror(filled, &mut [0; MAX_PIECES])) } else { key }
    }

    #[inline]
    fn pack_mirror(&self, filled: &[SlotId], mirrored: &mut [SlotId; MAX_PIECES]) -> Bits<KEY> {
        let mut key = Bits::ZERO;
        for field in &self.packing.fields {
            for (piece, &slot) in
                filled.iter().enumerate().take(field.end_piece).skip(field.first_piece)
            {
                let mirror = self.places[slot as usize].mirror;
                let mut place = piece;
                // A mask needs no order. Numbers are nearly in order already: only rows reverse.
                while !field.is_mask && place > field.first_piece && mirrored[place - 1] > mirror {
                    mirrored[place] = mirrored[place - 1];
                    place -= 1;
                }
                mirrored[place] = mirror;
            }
            let pieces = field.first_piece..field.end_piece;
            for (&offset, &slot) in
                self.packing.offsets[pieces.clone()].iter().zip(&mirrored[pieces])
            {
                key.flip(offset, field.code(slot));
            }
        }
        key
    }

    #[inline(always)]
    pub fn unpack<'a>(&self, key: Bits<KEY>, filled: &'a mut [SlotId; MAX_PIECES]) -> &'a [SlotId] {
        for field in &self.packing.fields {
            let pieces = &mut filled[field.first_piece..field.end_piece];
            let offsets = &self.packing.offsets[field.first_piece..field.end_piece];
            if field.is_mask {
                for (slot, bit) in pieces.iter_mut().zip(ones(key.read(offsets[0]) & field.ones)) {
                    *slot = field.first_slot + bit as SlotId;
                }
            } else {
                for (slot, &offset) in pieces.iter_mut().zip(offsets) {
                    *slot = field.first_slot + (key.read(offset) & field.ones) as SlotId;
                }
            }
        }
        &filled[..self.packing.offsets.len()]
    }

    #[inline]
    fn field(&self, slot: SlotId) -> &Field {
        &self.packing.fields[self.places[slot as usize].kind as usize]
    }

    /// `key`, whose filled slots are `filled`, after `slide`.
    #[inline(always)]
    fn slid(&self, mut key: Bits<KEY>, filled: &[SlotId], Slide { from, to }: Slide) -> Bits<KEY> {
        let field = self.field(from);
        let offsets = &self.packing.offsets;
        let mut piece = field.first_piece;
        if field.is_mask || field.end_piece == piece + 1 {
            key.flip(offsets[piece], field.code(from) ^ field.code(to));
            return key;
        }
        while filled[piece] != from {
            piece += 1;
        }
        // Shift the numbers between the two slots along, to keep them in order.
        loop {
            let next = if piece > field.first_piece && to < from && filled[piece - 1] > to {
                piece - 1
            } else if piece + 1 < field.end_piece && to > from && filled[piece + 1] < to {
                piece + 1
            } else {
                key.flip(offsets[piece], field.code(filled[piece]) ^ field.code(to));
                return key;
            };
            key.flip(offsets[piece], field.code(filled[piece]) ^ field.code(filled[next]));
            piece = next;
        }
    }

    /// Calls `visit` with each position one move or step from `key`, not moving the piece in `skip`.
    #[inline]
    pub fn expand(
        &self,
        key: Bits<KEY>,
        metric: Metric,
        skip: SlotId,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Neighbour<KEY>),
    ) {
        let Scratch { filled, mirrored, flood, reached } = scratch;
        let filled = self.unpack(key, filled);
        let empty =
            filled.iter().fold(self.floor, |empty, &slot| empty ^ self.places[slot as usize].cover);
        let mirror_key = if self.folds { self.pack_mirror(filled, mirrored) } else { key };
        let mut emit = |slide: Slide| {
            let mut neighbour =
                Neighbour { key: self.slid(key, filled, slide), moved: slide.to, slide };
            if self.folds {
                let [from, to] =
                    [slide.from, slide.to].map(|slot| self.places[slot as usize].mirror);
                let image = self.slid(mirror_key, mirrored, Slide { from, to });
                neighbour.moved = if image < neighbour.key { to } else { slide.to };
                neighbour.key = neighbour.key.min(image);
            }
            visit(neighbour);
        };
        // Gathering the likely pieces into a word first spares a hard-to-predict branch for each.
        for pieces in filled.chunks(64) {
            let beside_empty = pieces.iter().rev().fold(0, |beside, &slot| {
                beside << 1
                    | u64::from(
                        !(self.places[slot as usize].halo & empty).is_zero() & (slot != skip),
                    )
            });
            for from in ones(beside_empty).map(|piece| pieces[piece]) {
                let place = &self.places[from as usize];
                let first_steps = place.open_directions(empty);
                if first_steps == 0 {
                    continue;
                }
                if metric == Metric::Steps {
                    for direction in ones(first_steps) {
                        emit(Slide { from, to: place.neighbours[direction] });
                    }
                    continue;
                }
                let free = empty | place.cover;
                flood.clear();
                flood.push(from);
                flood.extend(ones(first_steps).map(|direction| place.neighbours[direction]));
                for &slot in &*flood {
                    reached[slot as usize] = true;
                }
                let mut entry = 1;
                while let Some(&to) = flood.get(entry) {
                    emit(Slide { from, to });
                    let place = &self.places[to as usize];
                    let unreached = place.neighbours.iter().rev().fold(0, |unreached, &next| {
                        unreached << 1 | u64::from(!reached[next as usize])
                    });
                    for direction in ones(place.open_directions(free) & unreached) {
                        reached[place.neighbours[direction] as usize] = true;
                        flood.push(place.neighbours[direction]);
                    }
                    entry += 1;
                }
                for &slot in &*flood {
                    reached[slot as usize] = false;
                }
            }
        }
    }
}

impl Field {
    /// The bits that a piece in `slot` sets.
    #[inline]
    fn code(&self, slot: SlotId) -> u64 {
        let number = u64::from(slot - self.first_slot);
        if self.is_mask { 1 << number } else { number }
    }
}

impl<const BOARD: usize> Place<BOARD> {
    /// One bit for each direction in which a step enters only `free` cells.
    #[inline]
    fn open_directions(&self, free: Bits<BOARD>) -> u64 {
        self.enters
            .iter()
            .rev()
            .fold(0, |open, &cells| open << 1 | u64::from(cells & free == cells))
    }
}
