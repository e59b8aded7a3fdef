//! Chooses the boards of puzzles and sprints, so that a player does not meet one twice.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom as _;
use rand::{Rng, RngExt as _, SeedableRng as _};

use super::{Card, Deck, Pick};
use crate::solver::Length;
use crate::solver::group_table::GroupTable;

const SHORTEST_PUZZLE: u32 = 3;

/// A short puzzle's greatest length is drawn from here, so that even the hardest differ in length.
const SHORT_LIMITS: RangeInclusive<u32> = 20..=30;

/// One puzzle in this many may be long.
const LONG_EVERY: u32 = 3;

/// What a move of length counts against a board, beside the logarithm of its miss in hardness. So of two boards that
/// are equally hard, the one with more to get wrong at each move is dealt.
const COST_A_MOVE: f32 = 0.01;

/// The random cost that is added to each board, so that players of one rating get different ones.
const SCATTER: f32 = 0.15;

/// Identifies a board of the deck together with its mirror image. Keys are stored, so reordering the deck would let
/// players meet a board again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardKey(pub i64);

pub(super) struct Board {
    table: u8,
    moves: u8,
    /// Whether the natural first move is wrong.
    is_deceptive: bool,
    index: u32,
    log_hardness: f32,
}

impl Board {
    fn key(&self) -> BoardKey {
        BoardKey(i64::from(self.table) << 32 | i64::from(self.index))
    }
}

/// What a player's next puzzle should be like.
pub struct PuzzleOrder {
    pub hardness: f32,
    /// How many puzzles the player has been dealt.
    pub dealt: u32,
    /// The boards of the latest of them.
    pub seen: HashSet<BoardKey>,
}

/// Lists the boards in `tables`, by length and then by hardness.
pub(super) fn survey(tables: &[GroupTable]) -> Vec<Board> {
    let mut boards = Vec::new();
    for (number, table) in (0..).zip(tables) {
        boards.extend(table.survey(Deck::LONGEST_USUAL).into_iter().map(
            |(index, hardness, is_deceptive)| Board {
                table: number,
                moves: table.optimum(index).moves as u8,
                is_deceptive,
                index,
                log_hardness: hardness.max(1.0).ln(),
            },
        ));
    }
    boards.sort_by(|a, b| a.moves.cmp(&b.moves).then(a.log_hardness.total_cmp(&b.log_hardness)));
    boards.shrink_to_fit();
    boards
}

impl Deck {
    /// Deals an unseen board whose natural first move is wrong, and which is near the hardness that is ordered.
    pub fn deal_puzzle(&self, order: &PuzzleOrder, random: &mut impl Rng) -> (BoardKey, Card) {
        let may_be_long = order.dealt % LONG_EVERY == LONG_EVERY - 1;
        let longest =
            if may_be_long { Self::LONGEST_USUAL } else { random.random_range(SHORT_LIMITS) };
        let (boards, wanted) =
            (self.of_lengths(SHORTEST_PUZZLE..=longest), order.hardness.max(1.0).ln());
        let (mut chosen, mut least) = (&boards[0], f32::INFINITY);
        for board in boards.iter().filter(|board| board.is_deceptive) {
            let miss = (board.log_hardness - wanted).abs();
            let cost =
                miss + COST_A_MOVE * f32::from(board.moves) + SCATTER * random.random::<f32>();
            if cost < least && !order.seen.contains(&board.key()) {
                (chosen, least) = (board, cost);
            }
        }
        (chosen.key(), self.card(chosen, random))
    }

    /// Deals the board at place `turn` in an order of all the boards of `length`, which `seed` decides. The half that
    /// is nearest the median in hardness comes first, so that players' boards are comparable.
    pub fn deal_in_turn(
        &self,
        length: Length,
        seed: u64,
        turn: u32,
        random: &mut impl Rng,
    ) -> Card {
        let moves = length.get().min(Self::LONGEST_USUAL);
        let mut boards: Vec<_> = self.of_lengths(moves..=moves).iter().collect();
        let (count, mut order) =
            (boards.len(), Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from(moves)));
        boards.rotate_left(count / 4);
        let (middle, rest) = boards.split_at_mut(count / 2);
        middle.shuffle(&mut order);
        rest.shuffle(&mut order);
        self.card(boards[turn as usize % count], random)
    }

    fn of_lengths(&self, moves: RangeInclusive<u32>) -> &[Board] {
        let shorter_than =
            |moves| self.boards.partition_point(|board| u32::from(board.moves) < moves);
        &self.boards[shorter_than(*moves.start())..shorter_than(moves.end() + 1)]
    }

    fn card(&self, board: &Board, random: &mut impl Rng) -> Card {
        let table = &self.usual[usize::from(board.table)];
        Pick { table, index: board.index, hardness: board.log_hardness.exp() }.card(random)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::code;
    use crate::solver::hardness::Graph as _;

    #[test]
    fn a_thousand_puzzles_differ_and_most_are_short_at_any_rating() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for hardness in [1.0, 16.0, 50.0, 1000.0] {
            let mut order = PuzzleOrder { hardness, dealt: 0, seen: HashSet::new() };
            let (mut families, mut lengths) = (HashSet::new(), Vec::new());
            while order.dealt < 1000 {
                let (key, card) = Deck::get().deal_puzzle(&order, &mut random);
                assert!(families.insert(card.layout.family()), "{hardness}");
                lengths.push(card.optimum.moves);
                order.seen.insert(key);
                order.dealt += 1;
            }
            let is_mostly_short =
                |run: &[u32]| run.iter().filter(|&&moves| moves <= 30).count() >= 2;
            assert!(lengths.windows(3).all(is_mostly_short), "{hardness}");
        }
    }

    #[test]
    fn where_the_big_piece_can_advance_in_a_puzzle_that_is_wrong() {
        let (deck, mut random, mut lures) = (Deck::get(), Xoshiro256PlusPlus::seed_from_u64(2), 0);
        for board in deck.boards.iter().filter(|board| board.is_deceptive).step_by(40) {
            let Card { layout, optimum, hardness, .. } = deck.card(board, &mut random);
            assert!(
                (hardness - deck.usual[usize::from(board.table)].hardness(board.index).max(1.0))
                    .abs()
                    < 0.01
            );
            let (big, _) = layout.pieces().find(|(_, piece)| piece.goal.is_some()).unwrap();
            let (start, from) = (layout.start(), layout.start().anchor(big));
            for (_, steps) in
                start.routes(&layout, big).into_iter().filter(|(to, _)| to.row > from.row)
            {
                let mut after = start.clone();
                steps.into_iter().for_each(|step| after.slide(&layout, step));
                assert!(deck.distance(&layout, &after).unwrap() >= optimum.moves);
                lures += 1;
            }
        }
        assert!(lures > 0);
    }

    #[test]
    fn sprints_use_every_board_of_a_length_before_any_comes_again() {
        let (deck, mut random) = (Deck::get(), Xoshiro256PlusPlus::seed_from_u64(3));
        assert!((3..=45).all(|moves| deck.of_lengths(moves..=moves).len() > 1000));
        let count = deck.of_lengths(15..=15).len();
        let mut deal = |seed, turn| {
            deck.deal_in_turn(Length::nearest(15), seed, turn, &mut random).layout.family()
        };
        assert_eq!(
            (0..count as u32).map(|turn| deal(7, turn)).collect::<HashSet<_>>().len(),
            count
        );
        assert_ne!(deal(7, 0), deal(8, 0));
    }

    #[test]
    fn a_stored_key_keeps_its_board() {
        let deck = Deck::get();
        let board =
            deck.boards.iter().find(|board| board.key() == BoardKey(1 << 32 | 5000)).unwrap();
        let layout = deck.usual[usize::from(board.table)].layout(board.index).unwrap();
        assert_eq!(code::write(&layout, layout.start()).unwrap(), "CFBACE300");
    }
}
