//! How hard a position is, judged from the search graph. It is a model, not fitted to people's
//! play.

use std::collections::HashMap;
use std::hash::Hash;

use super::slots::{SlotId, Slots};
use crate::puzzle::Layout;

/// The bits of hardness added when a best move takes a goal piece away from its goal.
const RETREAT: f32 = 2.0;

/// Positions whose distances to the goal are all known.
pub(super) trait Graph {
    type Node: Copy + Eq + Hash;

    fn moves_left(&self, node: Self::Node) -> u32;
    /// Returns the position that each legal move leads to.
    fn neighbours(&self, node: Self::Node) -> Vec<Self::Node>;
    fn cells_left(&self, node: Self::Node) -> u32;

    /// Returns the positions that the best moves from `node` lead to, and the bits of hardness in choosing one. That
    /// is log2(moves / best moves), so a position with no wrong move adds nothing.
    fn choice(&self, node: Self::Node) -> (Vec<Self::Node>, f32) {
        let mut best = self.neighbours(node);
        // One move only takes back the move before, and tempts nobody.
        let choices = best.len() as f32 - 1.0;
        best.retain(|&next| self.moves_left(next) < self.moves_left(node));
        let (count, cells) = (best.len() as f32, self.cells_left(node));
        let retreats = best.iter().filter(|&&next| self.cells_left(next) > cells).count();
        (best, (choices.max(count) / count).log2() + RETREAT * retreats as f32 / count)
    }

    /// Returns the hardness in bits: the sum of the choices along a shortest solution, averaged over those.
    fn hardness(&self, start: Self::Node) -> f32 {
        // Go a layer at a time, with the probability that a solution passes through each position.
        let (mut layer, mut bits) = (vec![(start, 1.0)], 0.0);
        for _ in 0..self.moves_left(start) {
            let (mut next_layer, mut indices) = (Vec::new(), HashMap::new());
            for (node, chance) in layer {
                let (best, own_bits) = self.choice(node);
                bits += chance * own_bits;
                for &next in &best {
                    let index = *indices.entry(next).or_insert_with(|| {
                        next_layer.push((next, 0.0));
                        next_layer.len() - 1
                    });
                    next_layer[index].1 += chance / best.len() as f32;
                }
            }
            layer = next_layer;
        }
        bits
    }
}

/// Returns the total Manhattan distance of the goal pieces from their goals.
pub(super) fn cells_left(
    layout: &Layout,
    slots: &Slots,
    filled: impl Iterator<Item = SlotId>,
) -> u32 {
    let distance = |slot| {
        let slot = slots.slot(slot);
        let goal = layout.piece(slots.kinds[slot.kind].members[0]).goal?;
        Some(u32::from(goal.row.abs_diff(slot.anchor.row) + goal.col.abs_diff(slot.anchor.col)))
    };
    filled.filter_map(distance).sum()
}
