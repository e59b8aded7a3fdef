//! A plain breadth-first search over pictures of the board. It shares no code with the solver,
//! which is tested and benchmarked against it.

use std::collections::{HashSet, VecDeque};

struct Puzzle {
    width: usize,
    floor: Vec<u8>,
    goal: Vec<u8>,
    bound: [String; 2],
    /// For each symbol, one that is the same for all interchangeable pieces.
    kind: [u8; 256],
}

fn is_piece(symbol: u8) -> bool {
    !b".#-".contains(&symbol)
}

/// The fewest moves or steps, if there is a solution. `grid` and `goal` are ASCII rows joined by `/`.
/// `bound` has the symbols that go only left and right, and those that go only up and down.
pub fn fewest(grid: &str, goal: &str, bound: [String; 2], in_moves: bool) -> Option<u32> {
    let cells = |picture: &str| picture.bytes().filter(|&byte| byte != b'/').collect::<Vec<u8>>();
    let (written, goal, width) = (cells(grid), cells(goal), grid.find('/').unwrap_or(grid.len()));
    let shape = |symbol: u8| {
        let covered: Vec<_> = (0..written.len()).filter(|&cell| written[cell] == symbol).collect();
        let offset = |cell: &usize| {
            (cell / width - covered[0] / width, (cell % width).wrapping_sub(covered[0] % width))
        };
        (
            covered.iter().map(offset).collect::<Vec<_>>(),
            goal.contains(&symbol).then_some(symbol),
            bound.each_ref().map(|symbols| symbols.contains(char::from(symbol))),
        )
    };
    let mut kind = [b'.'; 256];
    for &symbol in written.iter().filter(|&&symbol| is_piece(symbol)) {
        kind[symbol as usize] = *written
            .iter()
            .find(|&&other| is_piece(other) && shape(other) == shape(symbol))
            .unwrap();
    }
    let start: Vec<_> =
        written.iter().map(|&symbol| if is_piece(symbol) { symbol } else { b'.' }).collect();
    let puzzle = Puzzle { width, floor: written.clone(), goal: goal.clone(), bound, kind };

    let mut seen = HashSet::from([puzzle.key(&start)]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        if puzzle
            .goal
            .iter()
            .zip(&board)
            .all(|(&wanted, &found)| !is_piece(wanted) || wanted == found)
        {
            return Some(distance);
        }
        let fresh = puzzle
            .neighbours(&board, in_moves)
            .into_iter()
            .filter(|next| seen.insert(puzzle.key(next)));
        queue.extend(fresh.map(|next| (next, distance + 1)));
    }
    None
}

impl Puzzle {
    /// Equal shapes tile an area in only one way, so the kinds alone tell positions apart.
    fn key(&self, board: &[u8]) -> Vec<u8> {
        board.iter().map(|&symbol| self.kind[symbol as usize]).collect()
    }

    fn neighbours(&self, board: &[u8], in_moves: bool) -> Vec<Vec<u8>> {
        let mut found = Vec::new();
        let firsts = (0..board.len())
            .filter(|&cell| is_piece(board[cell]) && !board[..cell].contains(&board[cell]));
        for piece in firsts.map(|cell| board[cell]) {
            let first = found.len();
            found.extend(self.steps(board, piece));
            let mut next = first;
            while in_moves && next < found.len() {
                let further: Vec<_> = self
                    .steps(&found[next], piece)
                    .filter(|after| after != board && !found[first..].contains(after))
                    .collect();
                found.extend(further);
                next += 1;
            }
        }
        found
    }

    fn steps(&self, board: &[u8], piece: u8) -> impl Iterator<Item = Vec<u8>> {
        [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().filter_map(move |(down, right)| {
            if self.bound[usize::from(down == 0)].contains(char::from(piece)) {
                return None;
            }
            let target = |cell: usize| {
                let col = (cell % self.width)
                    .checked_add_signed(right)
                    .filter(|&col| col < self.width)?;
                let to = (cell / self.width).checked_add_signed(down)? * self.width + col;
                let is_floor = *self.floor.get(to)? != b'#'
                    && (self.floor[to] != b'-' || self.goal.contains(&piece));
                (is_floor && (board[to] == b'.' || board[to] == piece)).then_some(to)
            };
            let targets: Vec<_> = (0..board.len())
                .filter(|&cell| board[cell] == piece)
                .map(target)
                .collect::<Option<_>>()?;
            let mut after: Vec<_> =
                board.iter().map(|&symbol| if symbol == piece { b'.' } else { symbol }).collect();
            targets.into_iter().for_each(|to| after[to] = piece);
            Some(after)
        })
    }
}
