//! The solver's view of a layout: kinds of interchangeable pieces, and the slots they can stand in.

use std::cmp::Reverse;
use std::ops::Range;

use crate::puzzle::{
    Axis, Cell, Direction, Layout, MAX_SIDE, Piece, PieceId, Position, Shape, Tile,
};

/// One kind of piece at one anchor, as an index into [`Slots::slots`].
pub type SlotId = u32;

/// One piece going from one slot to another, by any clear route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slide {
    pub from: SlotId,
    pub to: SlotId,
}

/// A set of interchangeable pieces: they have one shape and, if bound to an axis, share a lane.
/// Each goal piece is a kind of its own.
#[derive(Clone)]
pub struct Kind {
    shape: Shape,
    pub has_axis: bool,
    pub members: Vec<PieceId>,
    /// The kind's slots, in the reading order of their anchors.
    pub slots: Range<SlotId>,
}

#[derive(Clone)]
pub struct Slot {
    pub kind: usize,
    pub anchor: Cell,
    /// The slot one step away in each of [`Direction::ALL`], where the floor allows.
    pub neighbours: [Option<SlotId>; 4],
}

impl Slot {
    pub fn beside(&self) -> impl Iterator<Item = SlotId> + use<> {
        self.neighbours.into_iter().flatten()
    }
}

#[derive(Clone)]
pub struct Slots {
    pub kinds: Vec<Kind>,
    pub slots: Vec<Slot>,
    /// The slots that must all be filled, or `None` if the floor keeps a goal piece from its goal.
    pub goals: Option<Vec<SlotId>>,
    /// Each slot's mirror image, if mirroring keeps the distance to the goal.
    pub mirrors: Option<Vec<SlotId>>,
    /// How many cells are not walls.
    pub area: usize,
    /// Each cell's bit number, which counts only the cells that are not walls.
    bits: Vec<usize>,
    width: u8,
}

impl Slots {
    pub fn new(layout: &Layout) -> Self {
        let mut area = 0;
        let bits = layout.cells().map(|cell| {
            let bit = area;
            area += usize::from(layout.tile(cell) != Some(Tile::Wall));
            bit
        });
        let bits: Vec<_> = bits.collect();
        let mut slots = Self {
            kinds: Vec::with_capacity(4),
            slots: Vec::with_capacity(4 * area),
            goals: None,
            mirrors: None,
            area,
            bits,
            width: layout.width(),
        };
        let likeness = |(id, piece): (PieceId, &Piece)| {
            let Cell { row, col } = layout.start().anchor(id);
            (
                piece.goal,
                piece.axis.map(|axis| (axis, if axis == Axis::Horizontal { row } else { col })),
            )
        };
        let mut placed = 0_u128;
        for own @ (id, piece) in layout.pieces() {
            if placed >> id.index() & 1 == 0 {
                let alike = layout.pieces().skip(id.index());
                let alike = alike.filter(|&other| {
                    likeness(other) == likeness(own) && other.1.shape == piece.shape
                });
                let members: Vec<_> = alike.map(|(id, _)| id).collect();
                placed |= members.iter().map(|id| 1 << id.index()).sum::<u128>();
                slots.add_kind(layout, piece, members);
            }
        }
        let goal =
            |kind: &Kind| layout.piece(kind.members[0]).goal.map(|goal| slots.find(kind, goal));
        slots.goals = slots.kinds.iter().filter_map(goal).collect();
        slots.mirrors = slots.find_mirrors();
        slots
    }

    /// Adds the slots that `members` could reach on an otherwise empty floor.
    fn add_kind(&mut self, layout: &Layout, piece: &Piece, members: Vec<PieceId>) {
        const BARRED: u16 = u16::MAX;
        const UNREACHED: u16 = BARRED - 1;
        let fits = |anchor: Cell| {
            piece
                .shape
                .at(anchor)
                .all(|cell| layout.tile(cell).is_some_and(|tile| piece.may_cover(tile)))
        };
        // A border of barred cells lets a neighbour be found by adding an offset.
        let stride = usize::from(self.width) + 1;
        let index = |cell: Cell| (usize::from(cell.row) + 1) * stride + usize::from(cell.col);
        let mut ids = [BARRED; (MAX_SIDE + 2) * (MAX_SIDE + 1)];
        for anchor in layout.cells().filter(|&anchor| fits(anchor)) {
            ids[index(anchor)] = UNREACHED;
        }
        let mut offsets = [stride.wrapping_neg(), stride, usize::MAX, 1];
        for (offset, direction) in offsets.iter_mut().zip(Direction::ALL) {
            *offset *= usize::from(piece.may_go(direction));
        }
        let mut pending = Vec::with_capacity(4 * self.area);
        pending.extend(members.iter().map(|&id| index(layout.start().anchor(id))));
        while let Some(at) = pending.pop() {
            if ids[at] == UNREACHED {
                ids[at] = 0;
                pending.extend(offsets.iter().map(|&offset| at.wrapping_add(offset)));
            }
        }
        let (kind, first) = (self.kinds.len(), self.slots.len() as SlotId);
        let reached = layout.cells().filter(|&anchor| ids[index(anchor)] == 0);
        self.slots.extend(reached.map(|anchor| Slot { kind, anchor, neighbours: [None; 4] }));
        for (slot, number) in self.slots[first as usize..].iter().zip(0..) {
            ids[index(slot.anchor)] = number;
        }
        for slot in &mut self.slots[first as usize..] {
            for (neighbour, offset) in slot.neighbours.iter_mut().zip(offsets) {
                let number = ids[index(slot.anchor).wrapping_add(offset)];
                *neighbour =
                    (offset != 0 && number < UNREACHED).then(|| first + SlotId::from(number));
            }
        }
        self.kinds.push(Kind {
            shape: piece.shape.clone(),
            has_axis: piece.axis.is_some(),
            members,
            slots: first..self.slots.len() as SlotId,
        });
    }

    fn find(&self, kind: &Kind, anchor: Cell) -> Option<SlotId> {
        let slots = &self.slots[kind.slots.start as usize..kind.slots.end as usize];
        let offset = slots.binary_search_by_key(&anchor, |slot| slot.anchor).ok()?;
        Some(kind.slots.start + offset as SlotId)
    }

    fn find_mirrors(&self) -> Option<Vec<SlotId>> {
        let mut mirrors = Vec::with_capacity(self.slots.len());
        for kind in &self.kinds {
            let (_, cols) = kind.shape.is_symmetric().then(|| kind.shape.extent())?;
            for Cell { row, col } in kind.slots.clone().map(|id| self.slot(id).anchor) {
                mirrors.push(self.find(kind, Cell::new(row, self.width - cols - col))?);
            }
        }
        self.goals.iter().flatten().all(|&goal| mirrors[goal as usize] == goal).then_some(mirrors)
    }

    /// Returns the same slots with only the pieces of `kinds`, and without merging mirror images.
    pub fn keeping(&self, kinds: &[usize]) -> Self {
        let mut kept = Self { mirrors: None, ..self.clone() };
        for (_, kind) in
            kept.kinds.iter_mut().enumerate().filter(|(index, _)| !kinds.contains(index))
        {
            kind.members.clear();
        }
        kept
    }

    pub fn has_goal(&self, kind: usize) -> bool {
        self.goals.iter().flatten().any(|&goal| self.slot(goal).kind == kind)
    }

    /// Returns the kinds of the goal pieces, then the others from largest to smallest. Ties are
    /// broken by properties that turning or mirroring the board preserves, so that it gets the same
    /// tables.
    pub fn kinds_by_weight(&self) -> Vec<usize> {
        let mut kinds: Vec<_> = (0..self.kinds.len()).collect();
        kinds.sort_by_key(|&kind| {
            let Kind { shape, members, slots, .. } = &self.kinds[kind];
            (Reverse((self.has_goal(kind), shape.area(), members.len())), slots.len())
        });
        kinds
    }

    pub fn slot(&self, id: SlotId) -> &Slot {
        &self.slots[id as usize]
    }

    pub fn cells(&self, slot: &Slot) -> impl Iterator<Item = Cell> {
        self.kinds[slot.kind].shape.at(slot.anchor)
    }

    /// Returns the cells that a piece in `slot` covers, as bit numbers below [`Self::area`].
    pub fn cover(&self, slot: &Slot) -> impl Iterator<Item = usize> {
        let width = usize::from(self.width);
        self.cells(slot)
            .map(move |cell| self.bits[usize::from(cell.row) * width + usize::from(cell.col)])
    }

    /// Returns each cell that is not a wall, with its bit number.
    pub fn floor(&self) -> impl Iterator<Item = (Cell, usize)> {
        let (width, nexts) =
            (usize::from(self.width), self.bits.iter().skip(1).chain([&self.area]));
        let cells = self.bits.iter().zip(nexts).enumerate().filter(|(_, (bit, next))| bit != next);
        cells.map(move |(index, (&bit, _))| {
            (Cell::new((index / width) as u8, (index % width) as u8), bit)
        })
    }

    /// Returns the slot for `shape` at `anchor`, if some kind has that shape and can stand there.
    #[cfg(feature = "server")]
    pub fn slot_of(&self, shape: &Shape, anchor: Cell) -> Option<SlotId> {
        self.find(self.kinds.iter().find(|kind| kind.shape == *shape)?, anchor)
    }

    /// Returns the slot in which `piece` stands at `anchor`, if it can stand there.
    #[cfg(feature = "server")]
    pub fn slot_for(&self, piece: PieceId, anchor: Cell) -> Option<SlotId> {
        self.find(self.kinds.iter().find(|kind| kind.members.contains(&piece))?, anchor)
    }

    /// Returns each piece, with its slot in `position`.
    pub fn standing(&self, position: &Position) -> impl Iterator<Item = (PieceId, SlotId)> {
        self.kinds.iter().flat_map(move |kind| {
            kind.members
                .iter()
                .filter_map(move |&id| Some((id, self.find(kind, position.anchor(id))?)))
        })
    }

    /// Returns the slots filled in `position`, in ascending order.
    pub fn locate(&self, position: &Position) -> Vec<SlotId> {
        let mut filled: Vec<_> = self.standing(position).map(|(_, slot)| slot).collect();
        filled.sort_unstable();
        filled
    }

    /// Converts filled slots to a position. This is the inverse of [`Self::locate`], except that
    /// pieces of one kind may be swapped.
    pub fn position(&self, layout: &Layout, filled: &[SlotId]) -> Option<Position> {
        let mut anchors = vec![Cell::default(); filled.len()];
        for (piece, &slot) in self.kinds.iter().flat_map(|kind| &kind.members).zip(filled) {
            anchors[piece.index()] = self.slot(slot).anchor;
        }
        Position::new(layout, anchors).ok()
    }
}

impl Slide {
    /// Updates an ascending list of filled slots.
    pub fn apply(self, filled: &mut [SlotId]) {
        for slot in filled.iter_mut().filter(|slot| **slot == self.from) {
            *slot = self.to;
        }
        filled.sort_unstable();
    }
}
