//! Deals fresh traditional boards in microseconds, from groups of positions reserved for that.
//!
//! Hints are refused on a practice board from which a board in competition can be reached. So no
//! built-in level and no `random` board lies in these groups, and the daily boards have groups of
//! their own.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::generate::{generate_among, mirrored};
use super::group_table::GroupTable;
use super::hardness::Graph;
use super::{Budget, Exhausted, Group, Length};
use crate::formats::code;
use crate::puzzle::{Cell, Counts, Layout, Piece, Position, Shape, Window};

mod fresh;

pub use fresh::{BoardKey, PuzzleOrder};

/// The groups of the daily boards, each 55 moves deep. They are used in rotation, so that most past
/// dailies cannot be reached from today's.
const DAILIES: [&str; 3] = ["1C36AFF00", "1C36DDF00", "0FF51CD00"];
const USUAL: [&str; 4] = ["0F582FF00", "5BEFEB000", "8FFF5C340", "007E95000"];
/// The only group that has every length. It holds built-in levels, so only the longest races use
/// it.
const DEEPEST: [&str; 1] = ["4FEA13400"];
/// How many boards are drawn in order to choose one by its hardness.
const CANDIDATES: usize = 9;

static DECK: LazyLock<Deck> = LazyLock::new(|| {
    let tables = |codes: &[&str]| {
        let table = |code: &&str| GroupTable::new(code::read(code).ok()?);
        codes.iter().map(|code| table(code).expect("the deck's codes are traditional")).collect()
    };
    let usual: Vec<_> = tables(&USUAL);
    Deck {
        dailies: tables(&DAILIES),
        boards: fresh::survey(&usual),
        usual,
        deepest: tables(&DEEPEST),
    }
});

pub struct Deck {
    dailies: Vec<GroupTable>,
    usual: Vec<GroupTable>,
    deepest: Vec<GroupTable>,
    /// The boards of the usual groups, by length and then by hardness.
    boards: Vec<fresh::Board>,
}

/// A dealt board, with its optimum, group and hardness.
pub struct Card {
    pub layout: Layout,
    pub optimum: Counts,
    pub group: Group,
    /// The hardness in bits, as [`Graph::hardness`] defines it.
    pub hardness: f32,
}

#[derive(Clone, Copy)]
struct Pick<'a> {
    table: &'a GroupTable,
    index: u32,
    hardness: f32,
}

impl Deck {
    /// The longest optimum, in moves, of which there are plenty of boards.
    pub const LONGEST_USUAL: u32 = 60;

    /// Returns the shared deck. The first call builds it, which is too slow for a runtime thread.
    pub fn get() -> &'static Self {
        &DECK
    }

    /// Deals a board of median hardness for its length, so that boards of one length are
    /// comparable.
    pub fn deal(&self, length: Length, random: &mut impl Rng) -> Card {
        let is_usual = self.usual.iter().any(|table| !table.of_length(length.get()).is_empty());
        deal_median(if is_usual { &self.usual } else { &self.deepest }, length.get(), random)
    }

    /// Deals a board from the group for the day numbered `day`. `length` must be at most 55 moves.
    pub fn deal_daily(&self, day: i64, length: Length, random: &mut impl Rng) -> Card {
        let turn = day.rem_euclid(self.dailies.len() as i64) as usize;
        deal_median(&self.dailies[turn..=turn], length.get(), random)
    }

    /// Returns the fewest moves from `position` to the goal, if the position is in the deck.
    pub fn distance(&self, layout: &Layout, position: &Position) -> Option<u32> {
        let pieces = || layout.pieces().map(|(id, piece)| (&piece.shape, position.anchor(id)));
        self.tables().find_map(|table| Some(table.optimum(table.find(pieces())?).moves))
    }

    /// Returns the groups of the deck's boards that are embedded in `layout`, in any orientation.
    pub fn groups_in(&self, layout: &Layout) -> Vec<Group> {
        let mut groups = Vec::new();
        for window in
            Window::all(layout, (5, 4)).filter(|window| window.inventory(layout).floor == 20)
        {
            for is_flipped in [false, true] {
                let upright = |Cell { row, col }| {
                    let (row, col) = if window.extent == (5, 4) { (row, col) } else { (col, row) };
                    Cell::new(if is_flipped { 4_u8.saturating_sub(row) } else { row }, col)
                };
                let piece = |(anchor, piece): (Cell, &Piece)| {
                    Shape::of(&piece.shape.at(anchor).map(upright).collect::<Vec<_>>())
                };
                let pieces: Vec<_> = window.pieces(layout).map(piece).collect();
                let holds = |table: &&GroupTable| {
                    table.find(pieces.iter().map(|(shape, anchor)| (shape, *anchor))).is_some()
                };
                groups.extend(
                    self.tables()
                        .find(holds)
                        .map(|table| table.group)
                        .filter(|group| !groups.contains(group)),
                );
            }
        }
        groups
    }

    pub fn has(&self, group: Group) -> bool {
        self.tables().any(|table| table.group == group)
    }

    fn tables(&self) -> impl Iterator<Item = &GroupTable> {
        self.usual.iter().chain(&self.dailies).chain(&self.deepest)
    }
}

/// Generates a layout from which no board of the [`Deck`] can be reached, except its very longest.
pub fn generate_practice(length: Length, seed: u64, budget: &Budget) -> Result<Layout, Exhausted> {
    generate_among(length, seed, budget, |layout| !is_reserved(layout))
}

/// Returns whether `layout` has the same mix of pieces as a reserved group.
fn is_reserved(layout: &Layout) -> bool {
    static MIXES: LazyLock<Vec<[usize; 2]>> = LazyLock::new(|| {
        let layouts = DAILIES.iter().chain(&USUAL).flat_map(|code| code::read(code));
        layouts.map(|layout| dominoes(&layout)).collect()
    });
    MIXES.contains(&dominoes(layout))
}

/// Counts the wide dominoes and the tall ones.
fn dominoes(layout: &Layout) -> [usize; 2] {
    let count = |size| layout.pieces().filter(|(_, piece)| piece.shape.extent() == size).count();
    [(1, 2), (2, 1)].map(count)
}

fn deal_median(tables: &[GroupTable], moves: u32, random: &mut impl Rng) -> Card {
    let mut picks: Vec<_> = (0..CANDIDATES).map(|_| pick(tables, moves, random)).collect();
    picks.sort_by(|a, b| a.hardness.total_cmp(&b.hardness));
    picks[CANDIDATES / 2].card(random)
}

/// Picks uniformly among the boards whose optimum is `moves`.
fn pick<'a>(tables: &'a [GroupTable], moves: u32, random: &mut impl Rng) -> Pick<'a> {
    let table = tables.choose_weighted(random, |table| table.of_length(moves).len());
    let table = table.expect("the deck has every length that is asked of it");
    let indices = table.of_length(moves);
    let index = indices[random.random_range(..indices.len())];
    Pick { table, index, hardness: table.hardness(index) }
}

impl Pick<'_> {
    fn card(self, random: &mut impl Rng) -> Card {
        let Self { table, index, hardness } = self;
        let layout = table.layout(index).expect("a traditional position has a code");
        Card {
            layout: if random.random() { mirrored(&layout).unwrap_or(layout) } else { layout },
            optimum: table.optimum(index),
            group: table.group,
            hardness,
        }
    }
}

#[cfg(test)]
mod tests;
