use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::formats::{self, grid, notation};
use crate::puzzle::Cell;
use crate::puzzle::{Direction, Shape};
use crate::testing::{self, layout};

fn played(grid: &str, moves: &str) -> Game {
    let mut game = Game::new(layout(grid));
    for step in testing::steps(&game.layout.clone(), moves) {
        game.step(step).unwrap();
    }
    game
}

fn history(game: &Game) -> String {
    notation::write(&game.layout, game.path())
}

const CLASSIC: &str = "1003/1003/4225/4675/8..9";
const ROOMY: &str = "00../00../..../.1../...2";

#[test]
fn a_move_may_turn_corners() {
    let game = played(CLASSIC, "6d r");
    assert_eq!(grid::write(&game.layout, game.position()), "1003/1003/4225/4.75/8.69");
    assert_eq!(game.counts(), Counts { moves: 1, steps: 2 });
}

#[test]
fn returning_to_a_cell_of_the_move_erases_the_loop() {
    assert_eq!(history(&played(ROOMY, "1r urdl")), "1r");
    assert_eq!(played(ROOMY, "1r l").counts(), Counts { moves: 0, steps: 0 });
    // Piece 1's move is erased, so piece 2 continues its own move.
    let game = played(ROOMY, "2u 1d u 2u");
    assert_eq!((history(&game).as_str(), game.counts().moves), ("2uu", 1));
    // A cell held in an earlier move does not count.
    assert_eq!(played(ROOMY, "1r 2u 1l").counts().moves, 3);
}

#[test]
fn a_new_step_forgets_what_could_be_redone() {
    let mut game = played(ROOMY, "1rr 2l");
    assert!(game.undo() && game.undo() && !game.undo() && game.redo());
    assert_eq!(history(&game), "1rr");
    game.step(testing::steps(&game.layout.clone(), "1u")[0]).unwrap();
    assert!(!game.redo());
    assert_eq!(game.counts(), Counts { moves: 1, steps: 3 });
}

#[test]
fn a_solved_game_is_final() {
    let mut game = played("..../..../.00./.00./1...", "1u d 0d");
    assert!(game.is_solved() && !game.undo());
    assert_eq!(game.step(testing::steps(&game.layout.clone(), "1u")[0]), Err(StepError::Solved));
}

#[test]
fn a_path_has_a_limit() {
    let mut game = Game::new(layout(ROOMY));
    let cycle = testing::steps(&game.layout.clone(), "1u 2u 1d 2d");
    let refused = cycle.iter().cycle().find_map(|&step| game.step(step).err());
    assert_eq!((refused, game.path().len()), (Some(StepError::TooLong), MAX_STEPS));
}

#[test]
fn each_obstacle_is_named() {
    let layout = layout("#-./.10/... goal: .0./.../...");
    let obstacle = |moves| layout.start().obstacle(&layout, testing::steps(&layout, moves)[0]);
    assert_eq!(obstacle("1u"), Some(Obstacle::Gate));
    assert_eq!(obstacle("1r"), layout.numbered(0).map(Obstacle::Piece));
    assert_eq!(obstacle("0r"), Some(Obstacle::Edge));
    let mut game = played("#-./.10/... goal: .../.../0..", "0ul");
    assert_eq!(
        game.step(testing::steps(&layout, "0l")[0]),
        Err(StepError::Blocked(Obstacle::Wall))
    );
}

#[test]
fn every_shape_stops_at_every_edge() {
    for picture in
        ["A", "AA", "A/A", "AA/AA", "AAA", "A./AA", ".A/AA", "AAA/.A.", "A.A/AAA", "AAA/A.A/AAA"]
    {
        let cells: Vec<_> = (0..)
            .zip(picture.split('/'))
            .flat_map(|(row, line)| {
                (0..)
                    .zip(line.chars())
                    .filter(|&(_, c)| c == 'A')
                    .map(move |(col, _)| Cell::new(row, col))
            })
            .collect();
        let shape = Shape::of(&cells).0;
        let (rows, cols) = shape.extent();
        let draw = |anchor| {
            let line =
                |row| {
                    (0..5)
                        .map(|col| {
                            if shape.at(anchor).any(|c| c == Cell::new(row, col)) {
                                'A'
                            } else {
                                '.'
                            }
                        })
                        .collect::<String>()
                };
            (0..5).map(line).collect::<Vec<_>>().join("/")
        };
        for anchor in
            (0..=5 - rows).flat_map(|row| (0..=5 - cols).map(move |col| Cell::new(row, col)))
        {
            let layout =
                formats::read(&format!("{} goal: {}", draw(anchor), draw(Cell::new(1, 1))))
                    .unwrap()
                    .layout;
            let at_edge =
                [anchor.row == 0, anchor.row + rows == 5, anchor.col == 0, anchor.col + cols == 5];
            for (direction, at_edge) in Direction::ALL.into_iter().zip(at_edge) {
                let mut position = layout.start().clone();
                let outcome =
                    position.step(&layout, Step { piece: layout.numbered(0).unwrap(), direction });
                assert_eq!(
                    outcome,
                    if at_edge { Err(Obstacle::Edge) } else { Ok(()) },
                    "{picture} {anchor} {direction:?}"
                );
                let expected =
                    draw(if at_edge { anchor } else { anchor.toward(direction) }).replace('A', "0");
                assert_eq!(grid::rows(&layout, &position).join("/"), expected);
            }
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(200))]

    #[test]
    fn pieces_never_overlap_and_undo_restores(layout in testing::any_layout(), tries in prop::collection::vec((0..16_usize, 0..4_usize), 0..150)) {
        let ids: Vec<_> = layout.pieces().map(|(id, _)| id).collect();
        let mut game = Game::new(layout.clone());
        for (piece, direction) in tries {
            let before = game.clone();
            if game.step(Step { piece: ids[piece % ids.len()], direction: Direction::ALL[direction] }).is_err() {
                prop_assert_eq!((game.position(), game.path()), (before.position(), before.path()));
            } else if game.counts().moves > before.counts().moves && !game.is_solved() {
                let mut undone = game.clone();
                prop_assert!(undone.undo());
                prop_assert_eq!((undone.position(), undone.counts()), (before.position(), before.counts()));
            }
            let mut covered = HashSet::new();
            for (id, piece) in layout.pieces() {
                for cell in piece.shape.at(game.position().anchor(id)) {
                    prop_assert!(covered.insert(cell) && piece.may_cover(layout.tile(cell).unwrap()));
                    prop_assert_eq!(game.position().occupant(&layout, cell), Some(id));
                }
            }
            prop_assert_eq!(game.counts(), Counts::of(game.path()));
        }
        let end = game.clone();
        while game.undo() {}
        prop_assert_eq!(game.position(), if end.is_solved() { end.position() } else { layout.start() });
        while game.redo() {}
        prop_assert_eq!((game.position(), game.path()), (end.position(), end.path()));
    }
}
