use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;
use crate::catalog::built_in;
use crate::formats;
use crate::model::Grade;
use crate::puzzle::Metric;
use crate::solver::{DistanceTable, Outcome, solve};

fn budget() -> Budget {
    Budget::bytes(64 << 20)
}

fn group(layout: &Layout) -> Group {
    DistanceTable::build(Arc::new(layout.clone()), &budget()).unwrap().group()
}

#[track_caller]
fn check(Card { layout, optimum, .. }: &Card) {
    for metric in Metric::BOTH {
        let Outcome::Solved(path) = solve(layout, layout.start(), metric, &budget()).outcome else {
            panic!("unsolved")
        };
        assert_eq!(Counts::of(&path)[metric], optimum[metric]);
    }
    assert_eq!(Deck::get().distance(layout, layout.start()), Some(optimum.moves));
}

#[test]
fn every_length_is_dealt_with_its_true_optima() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for moves in 1..=Length::MAX {
        let card = Deck::get().deal(Length::nearest(moves), &mut random);
        assert_eq!(card.optimum.moves, moves);
        check(&card);
        if moves % 20 == 1 {
            let table = DistanceTable::build(Arc::new(card.layout.clone()), &budget()).unwrap();
            assert_eq!(card.group, table.group());
            assert!((card.hardness - table.hardness().unwrap()).abs() < 0.01);
        }
    }
    for (day, moves) in (0..3).flat_map(|day| {
        Grade::BOTH.into_iter().flat_map(Grade::moves).map(move |moves| (day, moves))
    }) {
        assert_eq!(
            Deck::get().deal_daily(day, Length::nearest(moves), &mut random).optimum.moves,
            moves
        );
    }
    for hardness in [0.0, 16.0, 1e9] {
        let order = PuzzleOrder { hardness, dealt: 2, seen: Default::default() };
        check(&Deck::get().deal_puzzle(&order, &mut random).1);
    }
}

#[test]
fn boards_of_one_length_differ_in_hardness() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let all: Vec<_> =
        (0..200).map(|_| pick(&Deck::get().usual, 12, &mut random).hardness).collect();
    let (least, most) =
        all.iter().fold((f32::MAX, 0.0_f32), |(a, b), &one| (a.min(one), b.max(one)));
    assert!(most > 1.8 * least, "{least} to {most}");
}

#[test]
fn no_shipped_level_and_no_random_board_is_within_reach_of_a_dealt_one() {
    let files = built_in::levels().filter(|(name, _)| name.folder.pack.is_none());
    let shipped =
        files.map(|(_, file)| formats::read(str::from_utf8(file).unwrap()).unwrap().layout);
    let random = (1..60)
        .map(|moves| generate_practice(Length::nearest(moves), moves.into(), &budget()).unwrap());
    let deck = Deck::get();
    for layout in shipped.chain(random).filter(|layout| layout.is_traditional()) {
        assert!(deck.groups_in(&layout).iter().all(|&group| group == deck.deepest[0].group));
    }
}

#[test]
fn a_group_is_the_same_however_its_board_is_dressed() {
    let layout = |text: &str| formats::read(text).unwrap().layout;
    let classic = layout("BAAC/BAAC/DEEF/DGHF/I..J");
    for disguise in [
        "BAAC/BAAC/DEEF/D.HF/IG.J",
        "I..J/DGHF/DEEF/BAAC/BAAC goal: .AA./.AA./..../..../....",
        "BBDDI/AAEG./AAEH./CCFFJ goal: ...../...AA/...AA/.....",
        "BAAC/BAAC/DEEF/DGHF/I..J goal: G.../..../..../..../....",
        "######/#BAAC#/#BAAC#/#DEEF#/#DGHF#/#I..J#/###### goal: ....../....../....../....../..AA../..AA../......",
    ] {
        assert_eq!(group(&layout(disguise)), group(&classic), "{disguise}");
    }
    assert_ne!(group(&layout("BAAC/BAAC/DEFG/DEHG/I..J")), group(&classic));
    // Groups are stored in the database, so this value must never change.
    assert_eq!(group(&classic), Group(118_308_887_637_481));
}

#[test]
fn a_dealt_board_is_found_inside_another() {
    let found = |text: &str| Deck::get().groups_in(&formats::read(text).unwrap().layout);
    assert_eq!(found("BAAC/BAAC/DEEF/DGHF/I..J"), []);
    let groups = found(".123/44.3/5677/0089/008A");
    assert_eq!(groups, [Deck::get().usual[0].group]);
    for disguise in [
        "ZZZZ/.123/44.3/5677/0089/008A",
        "008A/0089/5677/44.3/.123 goal: .00./.00./..../..../....",
        ".4500/14600/2.788/3379A goal: ...../...00/...00/.....",
        ".123#Y/44.3#./5677-#/0089##/008A## goal: ....../....../....../.00.../.00...",
    ] {
        assert_eq!(found(disguise), groups, "{disguise}");
    }
}
