//! Checks that an ambiguous board is read correctly, or refused with a declaration that resolves
//! it.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::formats::collection::{self, Contents};
use crate::formats::{Convention, Fault, manifest};
use crate::puzzle::{Counts, Layout, Metric};
use crate::solver::{self, Budget};
use crate::testing::{self, layout};

const CARS: &str = "AA.B../C..B.D/CRRB.D/C....D/..EFF./..E...";

fn moves(layout: &Layout) -> Option<u32> {
    let report = solver::solve(layout, layout.start(), Metric::Moves, &Budget::bytes(64 << 20));
    report.outcome.way().map(|way| Counts::of(way).moves)
}

/// Reads `text` as a file, and checks that it is taken for one board.
fn read_file(text: &str, convention: &Convention) -> Result<Layout, Fault> {
    match collection::read(text, convention) {
        Contents::One(one) => one.map(|read| read.layout).map_err(|error| error.fault),
        Contents::Several(boards) => panic!("{text} is cut into {boards:?}"),
    }
}

/// Returns the puzzle that `text` reads as and true, or else each puzzle that its refusal offers
/// and false.
fn puzzles(text: &str, expects_grid: bool) -> (Vec<Layout>, bool) {
    let ambiguity = match read_file(text, &Convention { expects_grid, ..Convention::default() }) {
        Ok(layout) => return (vec![layout], true),
        Err(Fault::Ambiguity(ambiguity)) => ambiguity,
        Err(other) => panic!("{text}: {other}"),
    };
    let select = |(line, (_, shown)): (&str, &(Selector, String))| {
        let convention = Convention { expects_grid, ..manifest::read(line).unwrap().convention };
        let chosen =
            read_file(text, &convention).unwrap_or_else(|fault| panic!("{text}, {line}: {fault}"));
        assert_eq!(chosen.fingerprint(), layout(shown).fingerprint(), "{text}, {line}");
        chosen
    };
    (ambiguity.to_string().lines().skip(1).zip(&ambiguity.readings).map(select).collect(), false)
}

/// Reads `text` on one line and on several, each as in a pack and as in `layouts`.
fn everywhere(text: &str) -> impl Iterator<Item = (Vec<Layout>, bool)> {
    let texts = [text.to_owned(), text.replace('/', "\n") + "\n"];
    texts.into_iter().flat_map(|text| [false, true].map(|is_main| puzzles(&text, is_main)))
}

#[test]
fn boards_as_other_collections_write_them_are_read_rightly() {
    for (text, wanted) in [
        (CARS, 7),
        (&CARS.replace('R', "r"), 7),
        (&CARS.replace('R', "X").replace('.', "-"), 7),
        (&CARS.replace('R', "x").to_lowercase(), 7),
        (&CARS.replace('.', "0"), 7),
        (
            "-1,-1,1,-1,-1,-1/-1,-1,1,-1,-1,2/0,0,1,-1,-1,2/-1,-1,-1,-1,-1,2/-1,3,3,-1,-1,-1/-1,-1,-1,-1,-1,-1",
            4,
        ),
        ("1 ooBoAABooooooCCo 10", 3),
        ("oooooooBooAABooooooooooxx", 2),
        (&format!("{0}ooBooooAABoooo{0}ooooooo", "o".repeat(14)), 2),
        (&format!("{0}ooBoooooAABooooo{0}{0}", "o".repeat(16)), 2),
        ("2113/2113/4667/4788/7007", 83),
        ("BAAC/BAAC/D<>F/DGHF/I..J", 81),
        ("BAAC/BAAC/D[]F/DGHF/I..J", 81),
        ("^11^/V11V/^<>^/V22V/2..2", 81),
        ("2552/2552/2332/2112/1..1", 81),
        (&format!("{0}..B....../AAB....../{0}.........", "........./".repeat(3)), 2),
        ("#####/#.a*#/#cdb#/#####", 7),
        (".ab#/  c#/ d*#", 2),
    ] {
        for (puzzles, is_read) in everywhere(text) {
            assert!(is_read, "{text}");
            assert_eq!(moves(&puzzles[0]), Some(wanted), "{text}");
        }
    }
}

#[test]
fn a_board_in_doubt_is_refused_and_one_of_the_printed_lines_gives_the_right_puzzle() {
    for (text, wanted) in [
        ("6 6 rush/aabdff/..bd../hh.d../....jj/....../ii....", 2),
        (&CARS.replace('R', "Q"), 7),
        (&CARS.replace('R', "r").replace('F', "x").to_lowercase(), 7),
        ("1130/1130/2244/4422/4444", 32),
        ("1130/1130/4444/2222/4444", 26),
        ("3113/3113/4224/4224/4004", 44),
        ("3110/3110/4444/2222/2222", 66),
        ("VBBV/VBBV/VHHV/VSSV/S..S", 81),
        ("5 4/.11./.11./..../.<>./.00.", 24),
        ("父娘娘母/父娘娘母/猫番頭犬/兄丁鳥姉/兄空空姉", 70),
        ("张曹操马/飞曹操超/黄魏延姜/忠卒卒维/卒..卒", 81),
        (".AA./.AA./.<>./..../.... goal: ..../..../..../.AA./.AA.", 2),
        ("abbc/#..#/#  #/#**#", 1),
        (" AB./.C./goal:/ .../A..", 2),
    ] {
        for (puzzles, is_read) in everywhere(text) {
            assert!(!is_read, "{text}");
            assert!(puzzles.iter().any(|puzzle| moves(puzzle) == Some(wanted)), "{text}");
        }
    }
}

#[test]
fn a_car_outside_the_exit_row_is_the_goal_only_if_declared() {
    let (puzzles, is_read) = puzzles("AA.B../...B../....../....../..CC../......", false);
    assert_eq!((is_read, moves(&puzzles[0])), (false, Some(2)));
    let nameless = read_file("KK.B../...B../....../....../..CC../......", &Convention::default());
    assert_eq!(nameless.unwrap_err(), Fault::NoGoalCar(3));
    let declared = Convention { format: Some(Format::RushHour), ..Convention::default() };
    assert_eq!(moves(&read_file(&CARS.replace('R', "Q"), &declared).unwrap()), Some(7));
}

#[test]
fn cars_among_blanks_are_not_cropped_to_a_smaller_board() {
    let text = "BB  C \n    C \nAA D  \nE  D  \nE  FF \n      ";
    assert_eq!(read_file(text, &Convention::default()).unwrap_err(), Fault::BlanksAmongCars);
}

#[test]
fn a_grid_with_a_faint_rival_is_a_grid_where_one_is_expected() {
    for text in [
        "1220/1220/1100/0000/0000",
        "2113/2113/4556/4776/8800",
        "张曹操马/飞曹操超/黄魏延赵/忠..云/卒..卒",
    ] {
        let ((rivals, is_read), (grid, is_grid)) = (puzzles(text, false), puzzles(text, true));
        assert_eq!((is_read, is_grid), (false, true), "{text}");
        assert_eq!(rivals[0].fingerprint(), grid[0].fingerprint());
    }
}

#[test]
fn a_form_that_is_not_read_is_refused_as_such() {
    for text in [
        "X02H/O31V/B24H/P50V/D20H",
        "car,orientation,row,col,length/X,H,2,0,2/A,V,1,3,3",
        "6x5:w7md1aew2d5d1aefewa2e2few6,4,2,7",
        "6 6/3/AA.B../...B.C/.PPB.CK/.....C/....../......",
        "3/AA.B../...B.C/.PPB.C/.....C/....../......",
        "This file explains the boards/that we made in class,/one by one",
    ] {
        for text in [text.to_owned(), text.replace('/', "\n")] {
            let fault = read_file(&text, &Convention::default()).unwrap_err();
            assert_eq!(fault, Fault::UnknownFormat, "{text}");
        }
    }
}

/// Fills cells with pieces of `sizes` in turn, and leaves out one that has no room. Each cell gets
/// the index of its piece.
fn scatter(
    cells: &mut [Option<usize>],
    width: usize,
    sizes: &[(usize, usize)],
    picks: &[usize],
) -> Vec<(usize, usize)> {
    let mut placed = Vec::new();
    for (&(rows, cols), pick) in sizes.iter().zip(picks) {
        let cover =
            |at: usize| (0..rows * cols).map(move |cell| at + cell / cols * width + cell % cols);
        let is_free = |&at: &usize| {
            at % width + cols <= width && cover(at).all(|cell| cells.get(cell) == Some(&None))
        };
        let free: Vec<_> = (0..cells.len()).filter(is_free).collect();
        if !free.is_empty() {
            cover(free[pick % free.len()]).for_each(|cell| cells[cell] = Some(placed.len()));
            placed.push((rows, cols));
        }
    }
    placed
}

fn draw(cells: &[Option<usize>], width: usize, symbol: impl Fn(Option<usize>) -> char) -> String {
    let row = |row: &[Option<usize>]| row.iter().map(|&cell| symbol(cell)).collect::<String>();
    cells.chunks(width).map(row).collect::<Vec<_>>().join("/")
}

fn letter(piece: Option<usize>) -> char {
    piece.map_or('.', |piece| char::from(b'A' + piece as u8))
}

/// Checks that `text` is read as `original`, or refused with that among the readings.
#[track_caller]
fn assert_same_or_offered(text: &str, original: &Layout) -> bool {
    let mut is_always_read = true;
    for (puzzles, is_read) in [false, true].map(|is_main| puzzles(text, is_main)) {
        let is_among = puzzles.iter().any(|one| one.fingerprint() == original.fingerprint());
        assert!(is_among, "{text}");
        is_always_read &= is_read;
    }
    is_always_read
}

proptest! {
    #![proptest_config(testing::seeded(150))]

    #[test]
    fn no_shape_mapping_gives_another_puzzle(
        dominoes in prop::collection::vec(prop::sample::select(&[(1, 2), (2, 1)][..]), 3..=6),
        picks in prop::collection::vec(0..1000_usize, 15),
        empty_cells in prop::sample::select(&[2, 2, 3, 4][..]),
    ) {
        let singles = vec![(1, 1); 16 - empty_cells - 2 * dominoes.len()];
        let (mut cells, sizes) = ([None; 20], [vec![(2, 2)], dominoes, singles].concat());
        prop_assume!(scatter(&mut cells, 4, &sizes, &picks) == sizes);
        let original = crate::formats::read(&draw(&cells, 4, letter));
        prop_assume!(original.is_ok());
        let original = original.unwrap().layout;

        let digits = (1234..=4321).map(|number: u32| number.to_string());
        for mapping in digits.filter(|digits| "1234".chars().all(|digit| digits.contains(digit))) {
            let shape = |piece: usize| [(2, 2), (1, 2), (2, 1), (1, 1)].iter().position(|&size| size == sizes[piece]);
            let digit = |piece: Option<usize>| piece.and_then(shape).map_or('0', |shape| mapping.as_bytes()[shape].into());
            let text = draw(&cells, 4, digit);
            assert_same_or_offered(&text, &original);
            // Dots for empty cells make this a grid wherever a grid is expected.
            let (offered, _) = puzzles(&text.replace('0', "."), false);
            prop_assert!(offered.iter().any(|one| one.fingerprint() == original.fingerprint()), "{text}");
        }
        let course = |piece: Option<usize>| match piece {
            None => '0',
            Some(piece) if sizes[piece] == (1, 1) => '7',
            Some(piece) => b"1234568"[piece].into(),
        };
        // Two sevens that touch are a domino wherever a grid is expected.
        let has_two_sevens = sizes.iter().filter(|&&size| size == (1, 1)).count() == 2;
        for expects_grid in [false, !has_two_sevens] {
            let (offered, _) = puzzles(&draw(&cells, 4, course), expects_grid);
            prop_assert!(offered.iter().any(|one| one.fingerprint() == original.fingerprint()));
        }
    }

    #[test]
    fn no_letter_for_the_goal_car_gives_another_puzzle(
        side in 4..=8_usize,
        sizes in prop::collection::vec(prop::sample::select(&[(1, 2), (2, 1), (1, 3), (3, 1)][..]), 1..12),
        picks in prop::collection::vec(0..1000_usize, 13),
        is_small in any::<bool>(),
    ) {
        let (mut cells, exit_row) = (vec![None; side * side], (side - 1) / 2);
        let (start, goal) = (exit_row * side + picks[12] % (side - 2), sizes.len());
        cells[start..start + 2].fill(Some(goal));
        scatter(&mut cells, side, &sizes, &picks);
        // No other car may lie along the exit row, as in every published collection.
        let row = &cells[exit_row * side..][..side];
        prop_assume!(row.windows(2).all(|pair| pair[0] != pair[1] || [None, Some(goal)].contains(&pair[0])));
        let mut target = vec![None; side * side];
        target[(exit_row + 1) * side - 2..][..2].fill(Some(goal));
        let keys = format!("grid = '{}'\ngoal = '{}'\ncars = true", draw(&cells, side, letter), draw(&target, side, letter));
        let original = crate::formats::read(&keys);
        prop_assume!(original.is_ok());
        let original = original.unwrap().layout;

        let mut read = HashSet::new();
        for symbol in ('A'..='Z').chain('a'..='z') {
            let others: Vec<_> = if is_small { 'a'..='z' } else { 'A'..='Z' }.filter(|&other| other != symbol).collect();
            let written = |piece: Option<usize>| piece.map_or('.', |piece| if piece == goal { symbol } else { others[piece] });
            let text = draw(&cells, side, written);
            if assert_same_or_offered(&text, &original) && assert_same_or_offered(&text.replace('/', ""), &original) {
                read.insert(symbol);
            }
        }
        prop_assert!("AXRr".chars().all(|usual| read.contains(&usual)), "{keys}");
    }
}
