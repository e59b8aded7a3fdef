//! The solver's view of a layout: kinds of interchangeable pieces, and the slots they can stand in.

use std::ops::Range;

use crate::puzzle::{Cell, Direction, Layout, Piece, PieceId, Position, Shape, Step, Tile};

/// One kind of piece at one anchor, as an index into [`Slots::slots`].
pub type SlotId = u32;

/// One piece going from one slot to another, by any way that is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slide {
    pub from: SlotId,
    pub to: SlotId,
}

/// Pieces of one shape and axis. Each goal piece is a kind of its own.
#[derive(Clone)]
pub struct Kind {
    shape: Shape,
    pub members: Vec<PieceId>,
    /// In reading order.
    pub slots: Range<SlotId>,
}

#[derive(Clone)]
pub struct Slot {
    pub kind: usize,
    pub anchor: Cell,
    /// The slot one step away in each of [`Direction::ALL`], where the floor allows.
    pub neighbours: [Option<SlotId>; 4],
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
    /// Each cell's place among those.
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
            kinds: Vec::new(),
            slots: Vec::new(),
            goals: None,
            mirrors: None,
            area,
            bits,
            width: layout.width(),
        };
        let alike =
            |a: &Piece, b: &Piece| a.shape == b.shape && a.goal == b.goal && a.axis == b.axis;
        for (id, piece) in layout.pieces() {
            if !slots.kinds.iter().any(|kind| kind.members.contains(&id)) {
                let members =
                    layout.pieces().filter(|(_, other)| alike(piece, other)).map(|(id, _)| id);
                slots.add_kind(layout, piece, members.collect());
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
        let fits = |anchor: Cell| {
            piece
                .shape
                .at(anchor)
                .all(|cell| layout.tile(cell).is_some_and(|tile| piece.may_cover(tile)))
        };
        let mut ids = vec![None; self.bits.len()];
        let mut pending: Vec<_> = members.iter().map(|&id| layout.start().anchor(id)).collect();
        while let Some(anchor) = pending.pop() {
            if let Some(index) =
                layout.index(anchor).filter(|&index| ids[index].is_none() && fits(anchor))
            {
                ids[index] = Some(0);
                let ways = Direction::ALL.into_iter().filter(|&way| piece.may_go(way));
                pending.extend(ways.map(|way| anchor.toward(way)));
            }
        }
        let first = self.slots.len() as SlotId;
        for (id, next) in ids.iter_mut().flatten().zip(first..) {
            *id = next;
        }
        let id_at = |anchor: Cell| ids[layout.index(anchor)?];
        let kind = self.kinds.len();
        self.slots.extend(layout.cells().filter(|&anchor| id_at(anchor).is_some()).map(|anchor| {
            Slot {
                kind,
                anchor,
                neighbours: Direction::ALL
                    .map(|way| id_at(anchor.toward(way)).filter(|_| piece.may_go(way))),
            }
        }));
        self.kinds.push(Kind {
            shape: piece.shape.clone(),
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

    pub fn slot(&self, id: SlotId) -> &Slot {
        &self.slots[id as usize]
    }

    pub fn cells(&self, slot: &Slot) -> impl Iterator<Item = Cell> {
        self.kinds[slot.kind].shape.at(slot.anchor)
    }

    /// The cells that a piece in `slot` covers, as bit numbers below [`Self::area`].
    pub fn cover(&self, slot: &Slot) -> impl Iterator<Item = usize> {
        let width = usize::from(self.width);
        self.cells(slot)
            .map(move |cell| self.bits[usize::from(cell.row) * width + usize::from(cell.col)])
    }

    /// The slot of a piece of another layout, if its shape has a kind here.
    pub fn slot_of(&self, shape: &Shape, anchor: Cell) -> Option<SlotId> {
        self.find(self.kinds.iter().find(|kind| kind.shape == *shape)?, anchor)
    }

    /// The slots filled in `position`, in ascending order.
    pub fn locate(&self, position: &Position) -> Vec<SlotId> {
        let mut filled = Vec::new();
        for kind in &self.kinds {
            filled
                .extend(kind.members.iter().filter_map(|&id| self.find(kind, position.anchor(id))));
        }
        filled.sort_unstable();
        filled
    }

    /// The inverse of [`Self::locate`], up to which piece of a kind stands where.
    pub fn position(&self, layout: &Layout, filled: &[SlotId]) -> Option<Position> {
        let mut anchors = vec![Cell::default(); filled.len()];
        for (piece, &slot) in self.kinds.iter().flat_map(|kind| &kind.members).zip(filled) {
            anchors[piece.index()] = self.slot(slot).anchor;
        }
        Position::new(layout, anchors).ok()
    }

    /// Spells out `slides` as the steps of real pieces, each by its shortest way.
    pub fn steps(&self, layout: &Layout, from: &Position, slides: &[Slide]) -> Vec<Step> {
        let mut position = from.clone();
        let mut steps = Vec::with_capacity(slides.len() * 2);
        // Breadth-first: each slot reached, with the entry it was reached from and the direction.
        let mut reached = Vec::new();
        for slide in slides {
            let start = self.slot(slide.from);
            let Kind { shape, members, .. } = &self.kinds[start.kind];
            let Some(&piece) = members.iter().find(|&&id| position.anchor(id) == start.anchor)
            else {
                unreachable!("a slide starts from a filled slot");
            };
            let is_clear = |slot: SlotId| {
                shape
                    .at(self.slot(slot).anchor)
                    .all(|cell| position.occupant(layout, cell).is_none_or(|id| id == piece))
            };
            reached.clear();
            reached.push((slide.from, 0, Direction::Up));
            let mut entry = 0;
            while reached[entry].0 != slide.to {
                for (next, direction) in
                    self.slot(reached[entry].0).neighbours.into_iter().zip(Direction::ALL)
                {
                    if let Some(next) = next
                        .filter(|&next| is_clear(next) && reached.iter().all(|seen| seen.0 != next))
                    {
                        reached.push((next, entry, direction));
                    }
                }
                entry += 1;
            }
            let first = steps.len();
            while entry != 0 {
                steps.push(Step { piece, direction: reached[entry].2 });
                entry = reached[entry].1;
            }
            steps[first..].reverse();
            for &step in steps[first..].iter() {
                position.slide(layout, step);
            }
        }
        steps
    }
}
