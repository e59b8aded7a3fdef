use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::solver::{Card, Deck, PuzzleOrder};

const NOW: Timestamp = Timestamp(0);

#[test]
fn closer_solves_and_harder_boards_give_more() {
    let new = PuzzleRating::newcomer(NOW);
    let after = |board, moves| new.after(Difficulty(board), 10, moves, NOW).shown();
    let by_moves = [Some(10), Some(11), Some(20), Some(5000), None].map(|moves| after(1500, moves));
    assert!(by_moves[..4].is_sorted_by(|a, b| a > b) && by_moves[3] >= by_moves[4], "{by_moves:?}");
    assert!(by_moves[0] > 1500 && by_moves[2] < 1500);
    assert!(after(1700, Some(12)) > after(1300, Some(12)));
    assert!(after(1700, None) > after(1300, None));
}

#[test]
fn a_veteran_still_moves() {
    let draw = |own: PuzzleRating, _| own.after(Difficulty(1500), 8, Some(12), NOW);
    let veteran = (0..500).fold(PuzzleRating::newcomer(NOW), draw);
    let gain = |at| veteran.after(Difficulty(1500), 8, Some(8), at).shown() - veteran.shown();
    assert!((10..20).contains(&gain(NOW)) && gain(NOW + DAY * 365) > 150);
}

/// Simulates a player who makes a best move, or with probability `error` a random one. Returns their
/// move count, or `None` if ten times the optimum was not enough.
fn play(
    Card { layout, optimum, .. }: &Card,
    error: f64,
    random: &mut Xoshiro256PlusPlus,
) -> Option<u32> {
    let (mut position, mut left) = (layout.start().clone(), optimum.moves);
    for moves in 1..=10 * optimum.moves {
        let routes = layout.pieces().flat_map(|(id, _)| position.routes(layout, id));
        let after = |(_, steps): (_, Vec<_>)| {
            let mut next = position.clone();
            steps.into_iter().for_each(|step| next.slide(layout, step));
            (Deck::get().distance(layout, &next).unwrap(), next)
        };
        let mut choices: Vec<_> = routes.map(after).collect();
        if !random.random_bool(error) {
            choices.retain(|(distance, _)| *distance < left);
        }
        (left, position) = choices.choose(random).unwrap().clone();
        if left == 0 {
            return Some(moves);
        }
    }
    None
}

/// Run with `--nocapture` for the figures in the docs.
#[test]
fn thirty_puzzles_put_players_in_order() {
    const PLAYERS: usize = 21;
    let correlation = |seed| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut rate = |error| {
            let mut order = PuzzleOrder { hardness: 0.0, dealt: 0, seen: Default::default() };
            (0..30).fold(PuzzleRating::newcomer(NOW), |own, _| {
                order.hardness = own.next_difficulty(&mut random).hardness();
                let (key, card) = Deck::get().deal_puzzle(&order, &mut random);
                order.seen.insert(key);
                order.dealt += 1;
                let moves = play(&card, error, &mut random);
                own.after(Difficulty::of(card.hardness), card.optimum.moves, moves, NOW)
            })
        };
        let ratings: Vec<_> = (0..PLAYERS).map(|nth| rate(nth as f64 * 0.025).shown()).collect();
        let rank = |own: &i64| ratings.iter().filter(|other| *other > own).count();
        let misses = ratings.iter().enumerate().map(|(nth, own)| nth.abs_diff(rank(own)).pow(2));
        let spearman = 1.0 - 6.0 * misses.sum::<usize>() as f64 / (PLAYERS.pow(3) - PLAYERS) as f64;
        println!("{spearman:.3} {ratings:?}");
        spearman
    };
    let correlations: Vec<_> = (0..5).map(correlation).collect();
    assert!(correlations.iter().all(|&spearman| spearman >= 0.9), "{correlations:?}");
}
