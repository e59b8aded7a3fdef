//! Generates boards of cars, or with walls and odd shapes, by hill climbing.
//!
//! A climb starts from a solved board, and repeatedly adds, removes or replaces a piece. A change
//! is kept if the hardest reachable position is then about as far from the goal, or further.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Budget, DistanceTable};
use crate::puzzle::{Axis, Cell, Draft, DraftPiece, Layout, Shape, Tile};

/// Limits a board to some twenty thousand positions, so that a hint on it is instant.
const TABLE_BYTES: usize = 1 << 20;
/// How many changes in a row may gain nothing before a climb is abandoned.
const PATIENCE: usize = 2500;
const CLIMBS: usize = 200;
/// The chance of keeping a change that loses one move, which lets a climb leave a local maximum.
const DOWNHILL_CHANCE: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Cars,
    Walls,
}

/// Generates a layout whose optimum is `moves`. Returns `None` if every climb falls short.
pub fn climb(style: Style, moves: u32, seed: u64) -> Option<Layout> {
    let random = &mut Random::seed_from_u64(seed);
    let layout =
        (0..CLIMBS).find_map(|_| Candidate::first(style, random)?.climb(style, moves, random))?;
    let mut draft = layout.draft(layout.start());
    draft.pieces.sort_by_key(|piece| piece.goal.is_empty());
    for (number, piece) in (0..).zip(&mut draft.pieces) {
        piece.label.number = number;
    }
    Layout::new(draft).ok()
}

impl Style {
    /// Returns the most moves that may be asked for. Near that limit, a climb can take minutes.
    pub fn longest(self) -> u32 {
        match self {
            Self::Cars => 40,
            Self::Walls => 60,
        }
    }

    /// Returns a random floor with only the goal piece on it, at its goal.
    fn solved_board(self, random: &mut Random) -> Option<Draft> {
        let (height, width, shape) = match self {
            Self::Cars => (6, 6, Shape::rectangle(1, 2)),
            Self::Walls => {
                let &(height, width) = [(5, 5), (6, 5), (5, 6), (6, 6)].choose(random)?;
                (height, width, random_shape(&["xx/xx", "xx/xx", "xx/x.", "xxx/.x."], random)?)
            }
        };
        let (rows, cols) = shape.extent();
        let anchor = match self {
            Self::Cars => Cell::new(2, width - cols),
            Self::Walls => Cell::new(height - rows, random.random_range(0..=width - cols)),
        };
        let cells: Vec<_> = shape.at(anchor).collect();
        let piece = DraftPiece { goal: cells.clone(), ..self.piece(cells) };
        let floor = vec![Tile::Open; usize::from(height * width)];
        let mut draft = Draft { width: width.into(), floor, pieces: vec![piece] };
        if self == Self::Walls {
            // Walls come in mirrored pairs, which look designed. A larger board gets more of them,
            // to keep it searchable.
            for _ in 0..(height * width - 15) / 7 {
                let wall = *free_anchors(&draft, &Shape::rectangle(1, 1)).choose(random)?;
                for cell in [wall, Cell::new(wall.row, width - 1 - wall.col)] {
                    if !draft.pieces[0].cells.contains(&cell) {
                        draft.floor[usize::from(cell.row * width + cell.col)] = Tile::Wall;
                    }
                }
            }
        }
        Some(draft)
    }

    fn piece(self, cells: Vec<Cell>) -> DraftPiece {
        let axis = Axis::along(&Shape::of(&cells).0).filter(|_| self == Self::Cars);
        DraftPiece { cells, axis, ..DraftPiece::default() }
    }

    fn add_piece(self, draft: &mut Draft, random: &mut Random) -> Option<()> {
        let pictures: &[&str] = match self {
            Self::Cars => &["xx", "xx", "xx", "xxx"],
            Self::Walls => &["x", "xx", "xx", "xx", "xx/x.", "xx/x.", "xxx", "xxx/.x.", "xxx/x.."],
        };
        let shape = random_shape(pictures, random)?;
        let cells = shape.at(*free_anchors(draft, &shape).choose(random)?).collect();
        draft.pieces.push(self.piece(cells));
        Some(())
    }

    /// Returns how many cells are left empty on the board that a climb starts from.
    fn empty_cells(self) -> usize {
        match self {
            Self::Cars => 14,
            Self::Walls => 6,
        }
    }
}

/// Returns the shape of one of `pictures`, chosen, turned and mirrored at random.
fn random_shape(pictures: &[&str], random: &mut Random) -> Option<Shape> {
    let [is_mirrored, is_flipped, is_turned] = [(); 3].map(|()| random.random());
    let mut cells = Vec::new();
    for (row, line) in (0..).zip(pictures.choose(random)?.split('/')) {
        for (col, _) in (0..).zip(line.chars()).filter(|&(_, c)| c == 'x') {
            let (row, col) =
                (if is_flipped { 3 - row } else { row }, if is_mirrored { 3 - col } else { col });
            cells.push(if is_turned { Cell::new(col, row) } else { Cell::new(row, col) });
        }
    }
    Some(Shape::of(&cells).0)
}

/// Returns the anchors at which `shape` covers only empty floor.
fn free_anchors(draft: &Draft, shape: &Shape) -> Vec<Cell> {
    let (width, height) = (draft.width as u8, (draft.floor.len() / draft.width) as u8);
    let is_free = |cell: Cell| {
        cell.row < height
            && cell.col < width
            && draft.floor[usize::from(cell.row * width + cell.col)] == Tile::Open
            && draft.pieces.iter().all(|piece| !piece.cells.contains(&cell))
    };
    let anchors = (0..height).flat_map(|row| (0..width).map(move |col| Cell::new(row, col)));
    anchors.filter(|&anchor| shape.at(anchor).all(is_free)).collect()
}

/// A board, with the distance to the goal of every position that it can reach.
struct Candidate {
    layout: Arc<Layout>,
    table: DistanceTable,
    depth: u32,
}

impl Candidate {
    fn new(draft: Draft) -> Option<Self> {
        let layout = Arc::new(Layout::new(draft).ok()?);
        let table = DistanceTable::build(Arc::clone(&layout), &Budget::bytes(TABLE_BYTES)).ok()?;
        Some(Self { depth: table.depth()?, layout, table })
    }

    fn first(style: Style, random: &mut Random) -> Option<Self> {
        let mut draft = style.solved_board(random)?;
        while free_anchors(&draft, &Shape::rectangle(1, 1)).len() > style.empty_cells() {
            let _ = style.add_piece(&mut draft, random);
            if random.random_ratio(1, 200) {
                return None;
            }
        }
        Self::new(draft)
    }

    fn climb(mut self, style: Style, moves: u32, random: &mut Random) -> Option<Layout> {
        let (mut best, mut stalled) = (self.depth, 0);
        while self.depth < moves && stalled < PATIENCE {
            stalled += 1;
            let Some(next) = self.changed(style, random) else { continue };
            if random
                .random_bool(DOWNHILL_CHANCE.powi(self.depth.saturating_sub(next.depth) as i32))
            {
                self = next;
            }
            if self.depth > best {
                (best, stalled) = (self.depth, 0);
            }
        }
        let start = self.table.position_at(moves, random)?;
        Some(pruned(self.layout.starting_at(&start).ok()?, moves))
    }

    fn changed(&self, style: Style, random: &mut Random) -> Option<Self> {
        let position = self.table.position_at(random.random_range(0..=self.depth), random)?;
        let mut draft = self.layout.draft(&position);
        let &(drops, adds) = [(0, 1), (1, 0), (1, 1), (1, 1), (2, 2), (1, 2)].choose(random)?;
        for _ in 0..drops {
            let index = random.random_range(..draft.pieces.len());
            draft.pieces.swap_remove(index).goal.is_empty().then_some(())?;
        }
        for _ in 0..adds {
            style.add_piece(&mut draft, random)?;
        }
        Self::new(draft)
    }
}

/// Removes the pieces of `layout` that make no difference to its optimum.
fn pruned(mut layout: Layout, moves: u32) -> Layout {
    for index in (0..layout.pieces().count()).rev() {
        let mut draft = layout.draft(layout.start());
        draft.pieces.remove(index);
        if let Some(lighter) = Candidate::new(draft)
            && lighter.table.distance(lighter.layout.start()) == Some(moves)
        {
            layout = Layout::clone(&lighter.layout);
        }
    }
    layout
}

#[cfg(all(test, feature = "server"))]
mod tests {
    use super::*;
    use crate::formats::{self, layout_file};
    use crate::puzzle::{Counts, Metric};
    use crate::solver::{Outcome, solve};

    #[test]
    fn what_is_written_has_the_optimum_that_was_asked_for() {
        for (style, moves) in
            [Style::Cars, Style::Walls].into_iter().flat_map(|style| [(style, 1), (style, 12)])
        {
            let written = layout_file::write(&climb(style, moves, 7).unwrap());
            assert_eq!(written, layout_file::write(&climb(style, moves, 7).unwrap()));
            let layout = formats::read(&written).unwrap().layout;
            let report = solve(&layout, layout.start(), Metric::Moves, &Budget::bytes(1 << 24));
            let Outcome::Solved(path) = report.outcome else { panic!("{written}") };
            assert_eq!(Counts::of(&path).moves, moves, "{written}");
            assert_eq!(layout.has_axes(), style == Style::Cars, "{written}");
            assert_eq!(written.contains('#'), style == Style::Walls, "{written}");
        }
    }
}
