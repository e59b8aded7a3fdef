//! The cars that stand between the goal car and its goal. Each of them must move, which gives a lower bound, and
//! moving each aside once is often a solution, which gives an upper bound.

use super::{Lanes, Node, offset_of};

/// The way that a board's only goal car has to go.
pub(super) struct Exit<'a> {
    lanes: &'a Lanes,
    car: usize,
    /// The cells that the car must still enter, from each offset.
    ways: [u64; 16],
    /// The other cars that can stand on those cells.
    crossing: Vec<usize>,
}

impl<'a> Exit<'a> {
    /// Returns `None` if several cars have goals.
    pub fn of(lanes: &'a Lanes) -> Option<Self> {
        let (mask, goal) = lanes.goal;
        let car = (mask.count_ones() == 4).then(|| mask.trailing_zeros() as usize / 4)?;
        let (positions, end) = (&lanes.positions[car], offset_of(goal, car));
        let ways = std::array::from_fn(|offset| {
            let passed = &positions[offset.min(end)..=offset.max(end)];
            passed.iter().fold(0, |way, position| way | position.cover) & !positions[offset].cover
        });
        let crosses = positions.iter().fold(0, |cars, position| cars | position.crosses);
        let crossing = (0..lanes.positions.len())
            .filter(|&other| other != car && crosses >> (2 * other) & 1 == 1);
        Some(Self { lanes, car, ways, crossing: crossing.collect() })
    }

    fn way(&self, node: &Node) -> u64 {
        self.ways[offset_of(node.key, self.car)]
    }

    fn blockers(&self, node: &Node) -> impl Iterator<Item = usize> {
        let is_in_the_way = |&car: &usize| {
            self.lanes.positions[car][offset_of(node.key, car)].cover & self.way(node) != 0
        };
        self.crossing.iter().copied().filter(is_in_the_way)
    }

    /// Returns a lower bound on the moves from `node`, which is not solved.
    pub fn fewest_moves(&self, node: &Node) -> u32 {
        self.blockers(node).count() as u32 + 1
    }

    /// Moves each blocker aside and then the goal car, and passes the key after each move to `visit`. Returns
    /// whether every blocker had room, in which case the solution takes [`Self::fewest_moves`].
    pub fn drive_out(&self, node: &Node, mut visit: impl FnMut(u64)) -> bool {
        let (way, mut key, mut taken) = (self.way(node), node.key, node.taken);
        for car in self.blockers(node) {
            let (positions, start) = (&self.lanes.positions[car], offset_of(key, car));
            let aside = |direction: usize| {
                let (mut offset, mut taken) = (start, taken);
                while positions[offset].cover & way != 0 {
                    if positions[offset].enters[direction] & taken != 0 {
                        return None;
                    }
                    taken ^= positions[offset].cover;
                    offset = offset + 2 * direction - 1;
                    taken |= positions[offset].cover;
                }
                Some((offset, taken))
            };
            let Some(moved) = aside(0).or_else(|| aside(1)) else { return false };
            key ^= ((start ^ moved.0) as u64) << (4 * car);
            taken = moved.1;
            visit(key);
        }
        visit(key & !self.lanes.goal.0 | self.lanes.goal.1);
        true
    }
}
