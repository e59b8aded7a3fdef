//! Lists a position's moves, but for those that the sweep also makes in another order.
//!
//! Two moves whose routes share no cell can be made in either order. So every move has a rank, and one that is
//! independent of the move before it is made only if its rank is not lower. That loses no position. Take the move
//! of highest rank among those that end a shortest path to it. If that were left out, the move before it could be
//! made last instead, and would have a higher rank still.

use std::ops::Range;

use crate::puzzle::Metric;
use crate::solver::bits::ones;
use crate::solver::slots::{Slide, SlotId, Slots};
use crate::solver::space::Space;

/// Some of one kind's slots, as a bit for each.
type SlotSet = u64;

/// What is known of one slot. Its sets are of its own kind's slots.
struct Place {
    kind: usize,
    /// The kind's first slot.
    first: SlotId,
    /// The slots that are one step away.
    beside: SlotSet,
    /// A move ranks first by the weight of its kind, where the heaviest is lowest, as its moves cost the most to
    /// follow.
    kind_rank: usize,
    /// The destinations that rank lower than this one, within the kind. Mirror images rank alike.
    lower: SlotSet,
}

pub struct MoveOrder {
    metric: Metric,
    places: Vec<Place>,
    /// A row for each kind, with the kind's slots that each slot of any kind overlaps.
    overlaps: Vec<SlotSet>,
}

/// The slots that the last move passed through. It has no more than a kind has.
struct Route {
    slots: [SlotId; 64],
    length: usize,
}

fn set_of(slots: Range<SlotId>, has: impl Fn(SlotId) -> bool) -> SlotSet {
    slots.rev().fold(0, |set, slot| set << 1 | SlotSet::from(has(slot)))
}

impl MoveOrder {
    /// Returns `None` if some kind has more slots than a set holds.
    pub fn new<const BOARD: usize, const KEY: usize>(
        slots: &Slots,
        space: &Space<BOARD, KEY>,
        metric: Metric,
    ) -> Option<Self> {
        if slots.kinds.iter().any(|kind| kind.slots.len() > SlotSet::BITS as usize) {
            return None;
        }
        let (all, by_weight) = (0..slots.slots.len() as SlotId, slots.kinds_by_weight());
        let rank = |slot: SlotId| {
            slots.mirrors.as_ref().map_or(slot, |mirrors| slot.min(mirrors[slot as usize]))
        };
        let place = |id: SlotId| {
            let slot = slots.slot(id);
            let own = &slots.kinds[slot.kind].slots;
            Place {
                kind: slot.kind,
                first: own.start,
                beside: slot.beside().map(|next| 1 << (next - own.start)).sum(),
                kind_rank: by_weight.iter().take_while(|&&kind| kind != slot.kind).count(),
                lower: set_of(own.clone(), |other| rank(other) < rank(id)),
            }
        };
        let overlaps = slots.kinds.iter().flat_map(|kind| {
            all.clone().map(|slot| {
                set_of(kind.slots.clone(), |own| !(space.cover(own) & space.cover(slot)).is_zero())
            })
        });
        Some(Self { metric, overlaps: overlaps.collect(), places: all.map(place).collect() })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.places.as_slice()) + size_of_val(self.overlaps.as_slice())
    }

    /// Calls `visit` with each move that is worth making after `last`, by the pieces in `movers`.
    #[inline(always)]
    pub fn slides(
        &self,
        filled: &[SlotId],
        movers: impl Iterator<Item = SlotId>,
        last: Option<Slide>,
        mut visit: impl FnMut(Slide),
    ) {
        let mut route = Route { slots: [0; 64], length: 0 };
        for from in movers {
            let place = &self.places[from as usize];
            let free = !self.overlapped(from, filled);
            let mut destinations = self.flood(from, free);
            if let Some(last) = last {
                let before = &self.places[last.to as usize];
                let lower = if place.kind == before.kind {
                    before.lower
                } else {
                    SlotSet::from(place.kind_rank < before.kind_rank).wrapping_neg()
                };
                if destinations & lower != 0 && from != last.to {
                    if route.length == 0 {
                        self.find_route(filled, last, &mut route);
                    }
                    let crossing = self.overlapped(from, &route.slots[..route.length]);
                    let independent = if destinations & crossing == 0 {
                        destinations
                    } else {
                        self.flood(from, free & !crossing)
                    };
                    destinations &= !(independent & lower);
                }
            }
            for to in ones(destinations) {
                visit(Slide { from, to: place.first + to as SlotId });
            }
        }
    }

    /// Returns the slots of the kind of `own` that overlap any of `slots` but `own` itself.
    #[inline(always)]
    fn overlapped(&self, own: SlotId, slots: &[SlotId]) -> SlotSet {
        let row = &self.overlaps[self.places[own as usize].kind * self.places.len()..];
        slots.iter().fold(0, |set, &slot| {
            set | row[slot as usize] & SlotSet::from(slot != own).wrapping_neg()
        })
    }

    /// Returns the other slots that a piece in `from` can get to through `free` ones.
    #[inline(always)]
    fn flood(&self, from: SlotId, free: SlotSet) -> SlotSet {
        let Place { first, beside, .. } = self.places[from as usize];
        let (places, free) = (&self.places[first as usize..], free & !(1 << (from - first)));
        let mut reached = beside & free;
        let mut pending = if self.metric == Metric::Moves { reached } else { 0 };
        while pending != 0 {
            let new = places[pending.trailing_zeros() as usize].beside & free & !reached;
            reached |= new;
            pending = pending & (pending - 1) | new;
        }
        reached
    }

    /// Finds a shortest route for a move that has just been made.
    fn find_route(&self, filled: &[SlotId], Slide { from, to }: Slide, route: &mut Route) {
        let first = self.places[to as usize].first;
        let (places, mut free) = (&self.places[first as usize..], !self.overlapped(to, filled));
        // The slots at each distance from where the move began.
        let (mut rings, mut count, mut ring) = ([0; 64], 0, 1 << (from - first));
        while ring >> (to - first) & 1 == 0 {
            (rings[count], free) = (ring, free & !ring);
            count += 1;
            ring = ones(ring).fold(0, |next, slot| next | places[slot].beside) & free;
        }
        route.slots[0] = to;
        for (index, ring) in rings[..count].iter().rev().enumerate() {
            let nearer = self.places[route.slots[index] as usize].beside & ring;
            route.slots[index + 1] = first + nearer.trailing_zeros();
        }
        route.length = count + 1;
    }
}
