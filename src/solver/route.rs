//! Converts between the solver's slides and the single steps of the game.

use super::slots::{Slide, SlotId, Slots};
use crate::puzzle::{Direction, Position, Step};

/// Plays a path slide by slide, finding the steps of each.
pub struct Router<'a> {
    slots: &'a Slots,
    /// Whether each cell is covered by a piece.
    taken: Vec<bool>,
    /// The breadth-first queue: each slot reached, with its parent's index and the direction taken.
    reached: Vec<(SlotId, usize, Direction)>,
    route: Vec<(Direction, SlotId)>,
}

impl<'a> Router<'a> {
    pub fn new(slots: &'a Slots, start: &[SlotId]) -> Self {
        let mut router =
            Self { slots, taken: vec![false; slots.area], reached: Vec::new(), route: Vec::new() };
        for &slot in start {
            router.toggle(slot);
        }
        router
    }

    fn toggle(&mut self, slot: SlotId) {
        for cell in self.slots.cover(self.slots.slot(slot)) {
            self.taken[cell] ^= true;
        }
    }

    /// Plays a slide, which must be legal. Returns its fewest steps, each with the slot that it
    /// reaches.
    pub fn make(&mut self, Slide { from, to }: Slide) -> &[(Direction, SlotId)] {
        self.toggle(from);
        let Self { slots, taken, reached, route } = self;
        reached.clear();
        reached.push((from, 0, Direction::Up));
        let mut entry = 0;
        while reached[entry].0 != to {
            for (next, direction) in
                slots.slot(reached[entry].0).neighbours.into_iter().zip(Direction::ALL)
            {
                if let Some(next) = next
                    && !slots.cover(slots.slot(next)).any(|cell| taken[cell])
                    && reached.iter().all(|seen| seen.0 != next)
                {
                    reached.push((next, entry, direction));
                }
            }
            entry += 1;
        }
        route.clear();
        while entry != 0 {
            let (slot, earlier, direction) = reached[entry];
            route.push((direction, slot));
            entry = earlier;
        }
        route.reverse();
        self.toggle(to);
        &self.route
    }
}

impl Slots {
    /// Spells out `slides` as the steps of real pieces.
    pub fn steps(&self, from: &Position, slides: &[Slide]) -> Vec<Step> {
        let (pieces, mut standing): (Vec<_>, Vec<_>) = self.standing(from).unzip();
        let (mut router, mut steps) =
            (Router::new(self, &standing), Vec::with_capacity(slides.len() * 2));
        for &slide in slides {
            let Some(mover) = standing.iter().position(|&slot| slot == slide.from) else {
                unreachable!("a slide starts from a filled slot");
            };
            standing[mover] = slide.to;
            steps.extend(
                router
                    .make(slide)
                    .iter()
                    .map(|&(direction, _)| Step { piece: pieces[mover], direction }),
            );
        }
        steps
    }

    /// Converts `steps` to slides, one for each move. This is the inverse of [`Self::steps`].
    pub fn slides(&self, from: &Position, steps: &[Step]) -> Option<Vec<Slide>> {
        let (mut standing, mut slides): (Vec<_>, _) = (self.standing(from).collect(), Vec::new());
        for steps in steps.chunk_by(|a, b| a.piece == b.piece) {
            let (_, slot) = standing.iter_mut().find(|(piece, _)| *piece == steps[0].piece)?;
            let from = *slot;
            for step in steps {
                *slot = self.slot(*slot).neighbours[step.direction as usize]?;
            }
            slides.extend((from != *slot).then_some(Slide { from, to: *slot }));
        }
        Some(slides)
    }

    /// Splits `slides`, which are played from `start`, into slides of one step each.
    pub fn single_steps(&self, start: &[SlotId], slides: &[Slide]) -> Vec<Slide> {
        let (mut router, mut steps) = (Router::new(self, start), Vec::new());
        for &slide in slides {
            let mut at = slide.from;
            let route = router.make(slide).iter();
            steps.extend(route.map(|&(_, to)| Slide { from: std::mem::replace(&mut at, to), to }));
        }
        steps
    }
}
