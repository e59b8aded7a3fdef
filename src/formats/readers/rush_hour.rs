//! Rush Hour: a square board of cars that slide only lengthwise. The goal car is in the exit row,
//! and must reach the right edge.
//!
//! fogleman/rush writes `o` or `.` for an empty cell, `x` for a wall and `A` for the goal car.
//! Other collections use other symbols, so the shapes decide which symbols are cars.

use std::ops::RangeInclusive;

use super::{Claim, Input};
use crate::formats::ambiguity::AmbiguityKind;
use crate::formats::legend::{Legend, Role};
use crate::formats::picture::Picture;
use crate::formats::reading::Reading;
use crate::formats::{Document, Fault, Format, ReadError};
use crate::puzzle::{Cell, Shape};
use crate::text::Plain;

/// The side lengths of boards written on one line. A board written in rows may be larger.
const SIDES: RangeInclusive<usize> = 4..=8;
const USUAL_SIDE: usize = 6;
/// The number of cells of the smallest board.
pub const FEWEST_CELLS: usize = *SIDES.start() * *SIDES.start();
/// Symbols that no collection gives to any car but the goal car.
const ONLY_FOR_THE_GOAL: [&str; 2] = ["X", "*"];
/// Symbols that some collections give to the goal car, and others to any car.
const OFTEN_THE_GOAL: [&str; 6] = ["A", "R", "a", "r", "0", "1"];
/// Symbols that are empty cells in some collections, and a car in others.
const EMPTY_OR_CAR: [&str; 3] = ["o", "0", "O"];
const WALL_OR_CAR: &str = "x";

struct Car<'a> {
    symbol: &'a str,
    /// The car's row if it is horizontal, and `None` if it is vertical.
    row: Option<u8>,
}

/// A picture in which every symbol is a car, a wall or an empty cell.
struct Board<'a> {
    picture: &'a Picture,
    empty: Vec<&'a str>,
    /// The cars, including an `x` that has a car's shape but may be adjacent walls.
    cars: Vec<Car<'a>>,
}

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let one_line = on_one_line(input);
    let (picture, declared) =
        (one_line.as_ref().or_else(|| input.bare_picture())?, &input.convention.legend);
    let (height, width) = picture.size();
    let has_declared_goal = picture.symbols().any(|(_, symbol)| declared.is_goal(symbol));
    let is_square = height == width && width >= *SIDES.start();
    if !(is_square || has_declared_goal) || declared.gives_shapes_to(picture) {
        return None;
    }
    let board = Board::new(picture, declared)?;
    // Blank rows and columns at the edges have been cut off, which only the usual size rules out.
    if board.empty.contains(&"") && (height, width) != (USUAL_SIDE, USUAL_SIDE) {
        return Some(Claim::Certain(Err(Fault::BlanksAmongCars.into())));
    }
    let (goals, is_sure) = if has_declared_goal {
        (board.declared_goals(declared), true)
    } else {
        board.possible_goals(input.convention.format == Some(Format::RushHour))
    };
    let kind = match goals[..] {
        [_] if is_sure => AmbiguityKind::Walls,
        [_] => AmbiguityKind::ExitRow,
        _ => AmbiguityKind::GoalCar,
    };
    let (mut readings, mut fault) = (Vec::new(), None);
    for goal in goals {
        for legend in board.legends(declared, goal) {
            match board.read(&legend, goal) {
                Err(error) => fault = fault.or(Some(error)),
                read => readings.extend(Reading::by_legend(legend, read)),
            }
        }
    }
    let reading = match readings.is_empty() {
        true => Err(fault.unwrap_or(Fault::NoGoalCar(board.exit_row() + 1).into())),
        false if is_sure => kind.resolve(readings)?,
        false => Err(kind.ask(readings)),
    };
    Some(Claim::Certain(reading))
}

impl<'a> Board<'a> {
    /// Sorts the symbols into cars, walls and empty cells. Returns `None` if some piece is not a
    /// car.
    fn new(picture: &'a Picture, declared: &Legend) -> Option<Self> {
        let mut symbols = picture.alphabet();
        symbols.retain(|&symbol| symbol != "#" && declared.role(symbol) != Some(Role::Wall));
        let is_surely_empty = |symbol: &&str| {
            *symbol == "-"
                || picture.means_empty(symbol) && *symbol != "0"
                || declared.role(symbol) == Some(Role::Empty)
        };
        let mut empty: Vec<_> = symbols.iter().copied().filter(is_surely_empty).collect();
        let mut spare = EMPTY_OR_CAR.into_iter().filter(|symbol| symbols.contains(symbol));
        let shapeless = spare.clone().find(|symbol| Car::of(picture, symbol).is_none());
        let has_small_letters = symbols.iter().copied().any(is_small_letter);
        if empty.is_empty() {
            empty.extend(shapeless.or_else(|| spare.next()));
        } else if shapeless == Some("o") && !has_small_letters {
            empty.push("o");
        }
        let mut cars = Vec::new();
        for symbol in symbols.into_iter().filter(|symbol| !empty.contains(symbol)) {
            match Car::of(picture, symbol) {
                Some(car) => cars.push(car),
                None if symbol == WALL_OR_CAR => {}
                None => return None,
            }
        }
        (!cars.is_empty()).then_some(Self { picture, empty, cars })
    }

    /// Returns the middle row, or the upper of the two in the middle.
    fn exit_row(&self) -> u8 {
        (self.picture.size().0.saturating_sub(1) / 2) as u8
    }

    /// Returns whether the cars are written in small letters, so that an `x` may well be one of
    /// them.
    fn has_small_letters(&self) -> bool {
        self.cars.iter().any(|car| is_small_letter(car.symbol))
    }

    /// Returns the cars that the legend calls the goal. If any of them is in the exit row, only
    /// those are.
    fn declared_goals(&self, declared: &Legend) -> Vec<&Car<'a>> {
        let mut goals: Vec<_> =
            self.cars.iter().filter(|car| declared.is_goal(car.symbol)).collect();
        if goals.iter().any(|car| car.row == Some(self.exit_row())) {
            goals.retain(|car| car.row == Some(self.exit_row()));
        }
        goals
    }

    /// Returns the cars that may be the goal car, and whether the board leaves no doubt about it.
    ///
    /// A car outside the exit row is never taken, but its symbol may cast doubt on the one that is
    /// in it. An admin who has declared the format has vouched for the exit row.
    fn possible_goals(&self, is_declared: bool) -> (Vec<&Car<'a>>, bool) {
        let rank = |car: &Car<'_>| match car.symbol {
            symbol if ONLY_FOR_THE_GOAL.contains(&symbol) => 2,
            symbol if OFTEN_THE_GOAL.contains(&symbol) => 1,
            WALL_OR_CAR => u8::from(self.has_small_letters()),
            _ => 0,
        };
        let (mut inside, mut outside): (Vec<_>, Vec<_>) =
            self.cars.iter().partition(|car| car.row == Some(self.exit_row()));
        let best = inside.iter().map(|car| rank(car)).max();
        inside.retain(|car| Some(rank(car)) == best);
        outside.retain(|car| match rank(car) {
            0 => false,
            1 => car.row.is_some() && best.is_none_or(|best| best == 0 && !is_declared),
            _ => best < Some(2),
        });
        let is_sure = outside.is_empty();
        ([inside, outside].into_iter().flatten().collect(), is_sure)
    }

    /// Returns the legends that make `goal` the goal car: two if an `x` may be a car or walls, else
    /// one.
    fn legends(&self, declared: &Legend, goal: &Car<'_>) -> Vec<Legend> {
        let legend = declared.clone().with(Role::Goal, goal.symbol);
        let is_open = self.cars.iter().any(|car| car.symbol == WALL_OR_CAR)
            && self.has_small_letters()
            && goal.symbol != WALL_OR_CAR
            && declared.symbols(Role::Wall).next().is_none();
        if is_open {
            [WALL_OR_CAR, "#"].map(|wall| legend.clone().with(Role::Wall, wall)).into()
        } else {
            vec![legend]
        }
    }

    fn read(&self, legend: &Legend, goal: &Car<'_>) -> Result<Document, ReadError> {
        let misfit = || Fault::LegendGoal(Plain::quote(goal.symbol));
        let row = goal.row.ok_or_else(misfit)?;
        let has_other_walls = legend.symbols(Role::Wall).next().is_some();
        let is_car = |symbol: &str| {
            self.cars.iter().any(|car| car.symbol == symbol)
                && (symbol != WALL_OR_CAR || symbol == goal.symbol || has_other_walls)
                && legend.role(symbol) != Some(Role::Wall)
        };
        let mut cars = self.picture.respelt(|_, symbol| match symbol {
            _ if self.empty.contains(&symbol) => ".".to_owned(),
            _ if is_car(symbol) => symbol.to_owned(),
            _ => "#".to_owned(),
        });
        cars.axes.are_lengthwise = true;
        let exit = Cell::new(row, self.picture.size().1 as u8 - 1);
        cars.with_goal_where(goal.symbol, |cells| cells.contains(&exit))
            .ok_or(Fault::GoalUnclear)?
            .document()
    }
}

impl<'a> Car<'a> {
    /// Returns `None` unless the cells of `symbol` form one straight line of two or more.
    fn of(picture: &Picture, symbol: &'a str) -> Option<Self> {
        let (shape, corner) = Shape::of(&picture.cells_of(symbol));
        let (rows, cols) = shape.extent();
        (rows.min(cols) == 1 && rows != cols && shape.is_rectangle(rows, cols))
            .then_some(Self { symbol, row: (rows == 1).then_some(corner.row) })
    }
}

/// Returns whether `symbol` is a small letter other than the two that fogleman/rush uses beside
/// capitals.
fn is_small_letter(symbol: &str) -> bool {
    symbol.starts_with(|c: char| c.is_ascii_lowercase()) && !["o", WALL_OR_CAR].contains(&symbol)
}

/// Parses a whole board written as one word. fogleman/rush's database puts numbers before and after
/// it.
fn on_one_line(input: &Input<'_>) -> Option<Picture> {
    let (line, titles) = input.lines.split_last().filter(|(_, titles)| titles.len() <= 1)?;
    let mut words = line.words().filter(|word| !word.iter().all(|c| c.value.is_ascii_digit()));
    let board = words.next().filter(|_| words.next().is_none())?;
    let side = SIDES.into_iter().find(|side| side * side == board.len())?;
    // A line above that is just as long is the first of two rows, and no title.
    let is_row = titles.first().is_some_and(|title| title.trimmed().len() == board.len());
    (!is_row).then(|| Picture::of_chars(board.chunks(side), titles.first()))
}
