//! Makes a solution shorter.

use super::Exhausted;
use super::bits::Bits;
use super::route::Router;
use super::slots::{Slide, SlotId, Slots};
use super::space::{Flood, NO_SLOT, Space};
use super::threads::map_chunks;
use super::tracker::Tracker;
use super::visited::Visited;
use crate::puzzle::Metric;

/// How many positions of a small board are expanded between checks of the budget.
const POSITIONS_A_ROUND: usize = 4096;

/// One piece going to one slot, from wherever that piece has got to.
#[derive(Clone, Copy)]
struct Move<const BOARD: usize> {
    piece: usize,
    slide: Slide,
    /// The cells of a route that the slide has taken.
    route: Bits<BOARD>,
}

/// Tries leaving out each move, with the later moves that it made possible, and keeps the result if
/// it still solves the puzzle. That removes moves that had nothing to do with the goal.
pub fn drop_needless<const BOARD: usize, const KEY: usize>(
    slots: &Slots,
    space: &Space<BOARD, KEY>,
    start: &[SlotId],
    path: &mut Vec<Slide>,
    tracker: &Tracker<'_>,
) -> Result<(), Exhausted> {
    let (mut router, mut standing) = (Router::new(slots, start), start.to_vec());
    let moves = path.iter().filter_map(|&slide| {
        let piece = standing.iter().position(|&slot| slot == slide.from)?;
        standing[piece] = slide.to;
        let route = router
            .make(slide)
            .iter()
            .fold(Bits::ZERO, |route, &(_, slot)| route | space.cover(slot));
        Some(Move { piece, slide, route })
    });
    let mut moves: Vec<_> = moves.collect();
    let (mut flood, mut before, mut kept) = (space.scratch().flood, start.to_vec(), 0);
    let mut outcome = Ok(());
    while kept < moves.len() && outcome.is_ok() {
        if let Some(possible) = play(slots, space, before.clone(), &moves[kept + 1..], &mut flood) {
            moves.splice(kept.., possible);
        } else {
            before[moves[kept].piece] = moves[kept].slide.to;
            kept += 1;
        }
        outcome = tracker.tick(moves.len());
    }
    let mut standing = start.to_vec();
    let slide = |Move { piece, slide: Slide { to, .. }, .. }| Slide {
        from: std::mem::replace(&mut standing[piece], to),
        to,
    };
    *path = moves.into_iter().map(slide).collect();
    outcome
}

/// Plays `moves`, skipping any that is blocked. Returns those played, if they solve the puzzle.
fn play<const BOARD: usize, const KEY: usize>(
    slots: &Slots,
    space: &Space<BOARD, KEY>,
    mut standing: Vec<SlotId>,
    moves: &[Move<BOARD>],
    flood: &mut Flood,
) -> Option<Vec<Move<BOARD>>> {
    let (mut empty, mut made) = (space.empty(&standing), Vec::with_capacity(moves.len()));
    for &next in moves {
        let (from, to) = (standing[next.piece], next.slide.to);
        let free = empty | space.cover(from);
        let mut can = from == next.slide.from && next.route.without(free).is_zero();
        if !can && space.cover(to).without(free).is_zero() {
            space.reach(from, empty, Metric::Moves, flood, |slot| can |= slot == to);
        }
        if can {
            empty = free ^ space.cover(to);
            standing[next.piece] = to;
            made.push(next);
        } else if from != to && slots.has_goal(slots.slot(from).kind) {
            // A blocked goal piece hardly ever catches up, and finding out would be most of the
            // work.
            return None;
        }
    }
    slots.goals.iter().flatten().all(|goal| standing.contains(goal)).then_some(made)
}

/// Returns the shortest solution that stays within the `size` positions nearest to `path`.
pub fn cut_corners<const BOARD: usize, const KEY: usize>(
    space: &Space<BOARD, KEY>,
    start: &[SlotId],
    path: &[Slide],
    metric: Metric,
    size: usize,
    tracker: &Tracker<'_>,
) -> Result<Vec<Slide>, Exhausted> {
    // Each position also needs a parent and an entry in a queue that has room to grow.
    let size = size.min(tracker.bytes() / (size_of::<Bits<KEY>>() + size_of::<[u32; 10]>()));
    let bytes = tracker.bytes() - size * size_of::<[u32; 5]>();
    let (mut near, mut filled, mut scratch) =
        (Visited::<KEY>::new(), start.to_vec(), space.scratch());
    near.reserve(path.len() + 1, 0, bytes)?;
    near.insert(space.canonical(start));
    for slide in path {
        slide.apply(&mut filled);
        near.insert(space.canonical(&filled));
    }
    let (mut keys, mut next) = (Vec::<Bits<KEY>>::new(), 0);
    while next < near.keys().len() && near.keys().len() < size {
        keys.clear();
        space
            .expand(near.keys()[next], metric, NO_SLOT, &mut scratch, |child| keys.push(child.key));
        near.reserve(keys.len(), 0, bytes)?;
        for &key in &keys {
            near.insert(key);
        }
        next += 1;
        tracker.tick(keys.len())?;
    }
    tracker.spend(near.keys().len())?;

    const UNREACHED: u32 = u32::MAX;
    let (mut parents, mut queue, mut next) =
        (vec![UNREACHED; near.keys().len()], vec![(0, NO_SLOT)], 0);
    parents[0] = 0;
    while next < queue.len() {
        let round = &queue[next..queue.len().min(next + POSITIONS_A_ROUND / (BOARD * KEY) + 1)];
        next += round.len();
        if let Some(&(end, _)) =
            round.iter().find(|&&(index, _)| space.is_solved(near.keys()[index as usize]))
        {
            return Ok(space.follow(start, metric, near.path_to(&parents, end)));
        }
        let found = map_chunks(round, tracker.budget.threads, |round| {
            let (mut scratch, mut found) = (space.scratch(), Vec::new());
            for &(index, rests) in round {
                space.expand(near.keys()[index as usize], metric, rests, &mut scratch, |child| {
                    let new = near.find(child.key).filter(|&new| parents[new] == UNREACHED);
                    found.extend(new.map(|new| (index, new, child.moved)));
                });
            }
            found
        });
        for (parent, index, moved) in found.into_iter().flatten() {
            if parents[index] == UNREACHED {
                parents[index] = parent;
                queue.push((index as u32, if metric == Metric::Moves { moved } else { NO_SLOT }));
            }
        }
        tracker.spend(0)?;
    }
    Ok(path.to_vec())
}
