//! The board as line mode draws it, copied from a terminal with whatever stood around it.

use std::collections::HashMap;

use unicode_width::UnicodeWidthChar;

use super::{Claim, Input};
use crate::formats::picture::Picture;
use crate::formats::{Document, Fault, ReadError};
use crate::puzzle::{Axis, Cell, Direction, GOAL_BRACKETS, Layout, MAX_SIDE, Shape, Tile};

/// How the lines below a board say that it has gates, in each language.
const GATE_KEYS: [&str; 3] = ["~ is a gate", "~ 是门", "~ 是門"];

/// How the heading of the goal's picture begins, in each language.
const GOAL_HEADINGS: [&str; 2] = ["Goal", "目"];

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let is_top = |line: &&str| {
        line.trim().starts_with("+--") && line.trim().chars().all(|c| "+-".contains(c))
    };
    let lines = input.text.split(['\n', '/']).skip_while(|line| !is_top(line));
    let lines = lines.map(str::trim).take_while(|line| line.starts_with(['+', '|']));
    // A wide character stands in two columns.
    let columns = |line: &str| {
        line.chars().flat_map(|c| std::iter::repeat_n(c, c.width().unwrap_or(1))).collect()
    };
    let rows: Vec<Vec<char>> = lines.take(2 * MAX_SIDE + 1).map(columns).collect();
    let inner = rows.first()?.len() - 1;
    let is_pitch = |&pitch: &usize| {
        let is_in_place = |(column, &c): (usize, &char)| !"|+".contains(c) || column % pitch == 0;
        inner.is_multiple_of(pitch)
            && inner / pitch <= MAX_SIDE
            && rows.iter().all(|row| row.iter().take(inner).enumerate().all(is_in_place))
    };
    let pitch = [6, 4, 3].into_iter().find(is_pitch)?;
    let is_whole = rows.len() >= 3
        && rows.len() % 2 == 1
        && rows.last()?.first() == Some(&'+')
        && rows.iter().all(|row| row.len() > inner);
    let drawing =
        Drawing { height: (rows.len() / 2) as u8, width: (inner / pitch) as u8, rows, pitch };
    Some(Claim::Certain(if is_whole {
        let mentions_gates = GATE_KEYS.iter().any(|key| input.text.contains(key));
        drawing.document().and_then(|document| {
            match may_hide_a_gate(&document.layout, mentions_gates) {
                true => Err(Fault::HiddenGate.into()),
                false => Ok(document),
            }
        })
    } else {
        Err(Fault::PartOfScreen.into())
    }))
}

/// Returns whether a goal piece may be standing on a gate: none is drawn though the screen mentions
/// them, or the piece is next to one that is drawn.
fn may_hide_a_gate(layout: &Layout, mentions_gates: bool) -> bool {
    let gates: Vec<_> =
        layout.cells().filter(|&cell| layout.tile(cell) == Some(Tile::Gate)).collect();
    let is_under_a_goal_piece = |cell: Cell| {
        layout.start().occupant(layout, cell).is_some_and(|id| layout.piece(id).goal.is_some())
    };
    let mut beside = gates.iter().flat_map(|gate| Direction::ALL.map(|way| gate.toward(way)));
    (mentions_gates && gates.is_empty()) || beside.any(is_under_a_goal_piece)
}

struct Drawing {
    rows: Vec<Vec<char>>,
    pitch: usize,
    height: u8,
    width: u8,
}

/// What is written on a piece.
struct PieceLabel {
    number: String,
    axis: Option<Axis>,
    is_goal: bool,
    cells: Vec<Cell>,
}

impl Drawing {
    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |col| Cell::new(row, col)))
    }

    /// Returns a cell's row of text, between its sides.
    fn inside(&self, Cell { row, col }: Cell) -> &[char] {
        &self.rows[2 * usize::from(row) + 1][usize::from(col) * self.pitch + 1..][..self.pitch - 1]
    }

    /// Returns the cells that can be reached from `cell` without crossing a drawn line.
    fn region(&self, cell: Cell) -> Vec<Cell> {
        let (mut region, mut next) = (vec![cell], 0);
        while let Some(&cell) = region.get(next) {
            for other in Direction::ALL.map(|way| cell.toward(way)) {
                if other.row < self.height && other.col < self.width && !region.contains(&other) {
                    let Cell { row, col } = cell.max(other);
                    let (row, column) = (2 * usize::from(row), usize::from(col) * self.pitch);
                    let is_parted = if cell.row == other.row {
                        self.rows[row + 1][column] == '|'
                    } else {
                        self.rows[row][column + 1] == '-'
                    };
                    region.extend((!is_parted).then_some(other));
                }
            }
            next += 1;
        }
        region.sort_unstable();
        region
    }

    fn labels(&self) -> Vec<PieceLabel> {
        let mut labels = Vec::new();
        for (index, row) in self.rows[1..self.rows.len() - 1].iter().enumerate() {
            let row = &row[..=usize::from(self.width) * self.pitch];
            let starts = (1..row.len() - 1)
                .filter(|&at| row[at].is_ascii_digit() && !row[at - 1].is_ascii_digit());
            for start in starts {
                let number: String =
                    row[start..].iter().take_while(|c| c.is_ascii_digit()).collect();
                let after = &row[start + number.len()..];
                let axis = Axis::BOTH.into_iter().find(|axis| {
                    let [before, end] = axis.arrows();
                    row[start - 1] == before && after.iter().find(|&&c| c != '*') == Some(&end)
                });
                let cells =
                    self.region(Cell::new((index / 2) as u8, ((start - 1) / self.pitch) as u8));
                labels.push(PieceLabel {
                    number,
                    axis,
                    is_goal: matches!(after.first(), Some('*' | '曹')),
                    cells,
                });
            }
        }
        labels
    }

    fn document(&self) -> Result<Document, ReadError> {
        let labels = self.labels();
        let numbers: HashMap<_, _> = labels
            .iter()
            .flat_map(|own| own.cells.iter().map(|&cell| (cell, &own.number)))
            .collect();
        let mut picture =
            Picture::drawn((self.height, self.width), |cell| match numbers.get(&cell) {
                Some(&number) => number.clone(),
                None if self.inside(cell).contains(&'#') => "#".to_owned(),
                None if self.inside(cell).contains(&'~') => "-".to_owned(),
                None => ".".to_owned(),
            });
        picture.axes.named =
            labels.iter().filter_map(|own| Some((own.number.clone(), own.axis?))).collect();
        let has_exit = self.rows[self.rows.len() - 1]
            .iter()
            .take(usize::from(self.width) * self.pitch)
            .any(|c| c.is_alphabetic());
        let mut goal_owners = self.goal_picture();
        let goals = if has_exit { vec![self.exit()] } else { self.bracketed_goals() };
        for cells in goals {
            let alike =
                || labels.iter().filter(|own| Shape::of(&own.cells).0 == Shape::of(&cells).0);
            let is_starred = alike().any(|own| own.is_goal);
            let mut owners = alike().filter(|own| own.is_goal == is_starred);
            let owner =
                owners.next().filter(|_| owners.next().is_none()).ok_or(Fault::GoalUnclear)?;
            goal_owners.extend(cells.iter().map(|&cell| (cell, owner.number.clone())));
        }
        picture.set_goal(|cell| goal_owners.get(&cell).cloned());
        picture.document()
    }

    /// Returns the number on each cell of the goal, if that is drawn beside the board.
    fn goal_picture(&self) -> HashMap<Cell, String> {
        let beside = |row: usize| {
            String::from_iter(&self.rows[row][usize::from(self.width) * self.pitch + 1..])
        };
        let mut owners = HashMap::new();
        if GOAL_HEADINGS.iter().any(|heading| beside(1).trim_start().starts_with(heading)) {
            for row in 0..self.height {
                let line = beside(usize::from(row) + 2);
                let symbols = (0..self.width)
                    .zip(line.split_whitespace())
                    .filter(|&(_, symbol)| symbol != ".");
                owners
                    .extend(symbols.map(|(col, number)| (Cell::new(row, col), number.to_owned())));
            }
        }
        owners
    }

    fn exit(&self) -> Vec<Cell> {
        let anchor = Cell::new(self.height.saturating_sub(2), (self.width / 2).saturating_sub(1));
        Shape::rectangle(2, 2).at(anchor).collect()
    }

    /// Returns the cells of each goal, found by their brackets. A label may hide the bracket on one
    /// side of a cell.
    fn bracketed_goals(&self) -> Vec<Vec<Cell>> {
        let goal = |[left, right]: [u8; 2]| {
            let has_bracket = |&cell: &Cell| {
                self.inside(cell).first() == Some(&left.into())
                    || self.inside(cell).last() == Some(&right.into())
            };
            self.cells().filter(has_bracket).collect::<Vec<_>>()
        };
        GOAL_BRACKETS.into_iter().map(goal).take_while(|cells| !cells.is_empty()).collect()
    }
}
