//! The public items, as another crate sees them. Each has an example too.

use std::time::Duration;

use klotski_server::{Direction, Game, Layout, MoveError, Outcome, Solver, Step, Style};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DIRECTIONS: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "name = '横刀立马'\r\ngrid = 'BAAC/BAAC/DEEF/DGHF/I..J'\r\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [text.as_bytes().to_vec(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let [Ok(layout)] = &Layout::read_all(&file)[..] else { panic!("{file:?}") };
        assert_eq!(layout.fingerprint(), Layout::classic().fingerprint());
    }
    assert_eq!(format!("\u{feff}{text}").parse::<Layout>().unwrap().pieces().count(), 10);
}

#[test]
fn a_solution_of_another_layout_is_only_refused() {
    let cars = Layout::generate(Style::Cars, 8, 3).unwrap();
    let outcome = Solver::new().solve(&Game::new(&cars));
    let mut small = Game::new(&"12./... goal: .../..1".parse().unwrap());
    assert_eq!(outcome.solution().unwrap().moves(), 8);
    assert!(small.play(&outcome.solution().unwrap().to_string()).is_err());
    assert_eq!(small.steps().len(), 0);
    small.play("1drr").unwrap();
    assert_eq!(small.step(Step::new(2, Direction::Left)), Err(MoveError::Solved));
    assert!(matches!(Solver::new().solve(&small), Outcome::Optimal(rest) if rest.moves() == 0));
}

#[test]
fn no_budget_is_too_odd() {
    let game = Game::new(&Layout::classic());
    let most = Solver::new().memory(usize::MAX).threads(usize::MAX).timeout(Duration::MAX);
    assert!(matches!(most.solve(&game), Outcome::Optimal(solution) if solution.moves() == 81));
    let least = Solver::new().memory(0).threads(0);
    assert!(matches!(least.solve(&game), Outcome::Unknown { at_least: 1..=81, .. }));
}

#[test]
fn the_items_can_cross_threads() {
    fn shared<T: Send + Sync + 'static>(item: T) -> T {
        std::thread::spawn(|| item).join().unwrap()
    }
    let game = shared(Game::new(&shared(Layout::classic())));
    assert!(shared(shared(Solver::new()).solve(&game)).solution().is_some());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(81), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_game_takes_just_its_legal_steps_and_always_reads_back(
        steps in prop::collection::vec((0..12_u8, 0..4_usize), 0..200),
        (row, column) in any::<(usize, usize)>(),
    ) {
        let mut game = Game::new(&Layout::classic());
        for step in steps.into_iter().map(|(piece, way)| Step::new(piece, DIRECTIONS[way])) {
            let is_legal = game.legal_steps().contains(&step);
            prop_assert_eq!(game.step(step).is_ok(), is_legal);
        }
        let copy = Game::new(&game.to_string().parse().unwrap());
        for (row, column) in [(row, column), (row % 7, column % 6)] {
            prop_assert_eq!(copy.piece_at(row, column), game.piece_at(row, column));
        }
    }
}

#[test]
fn a_collection_may_be_larger_than_a_layout_file() {
    let boards = Layout::read_all("1A9BF0C00\n".repeat(7000).as_bytes());
    assert_eq!(boards.iter().flatten().count(), 7000);
}

#[test]
fn a_layout_files_grid_may_be_a_code() {
    let [keyed, bare] =
        ["grid = '1A9BF0C00'", "1A9BF0C00"].map(|text| text.parse::<Layout>().unwrap());
    assert_eq!(keyed.to_string(), bare.to_string());
}
