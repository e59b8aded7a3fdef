//! Brick files: a number a cell, where 1 is wall, 0 empty, 2 the goal piece and -1 a gate that it
//! must cover.

use super::{Claim, Input};
use crate::formats::Fault;
use crate::puzzle::Cell;

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let picture = input.bare_picture()?;
    let (height, width) = picture.size();
    let is_edge = |Cell { row, col }| {
        row == 0 || col == 0 || usize::from(row) + 1 == height || usize::from(col) + 1 == width
    };
    let fits = |(cell, symbol): (Cell, &str)| match symbol.parse::<i16>() {
        Ok(number) => !is_edge(cell) || matches!(number, -1 | 1),
        Err(_) => false,
    };
    let (gates, piece) = (picture.cells_of("-1"), picture.cells_of("2"));
    if !picture.symbols().all(fits) || gates.is_empty() || piece.is_empty() {
        return None;
    }
    let respelt = picture.respelt(|_, symbol| match symbol {
        "1" => "#".to_owned(),
        "0" => ".".to_owned(),
        "-1" => "-".to_owned(),
        // The prefix stops the number from becoming the piece's label.
        number => format!("b{number}"),
    });
    let is_goal = |cells: &[Cell]| gates.iter().all(|gate| cells.contains(gate));
    let with_goal = respelt.with_goal_where("b2", is_goal).ok_or(Fault::GoalUnclear.into());
    Some(Claim::Certain(with_goal.and_then(|picture| picture.document())))
}
