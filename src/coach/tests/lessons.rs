//! Every shortest solution of a lesson uses the technique that the lesson teaches.

use std::sync::Arc;

use crate::formats;
use crate::harness::*;
use crate::puzzle::{Cell, Layout, PieceId, Position};
use crate::solver::{Budget, DistanceTable};

const CAO_CAO: (u8, u8) = (2, 2);
const SOLDIER: (u8, u8) = (1, 1);
const TALL: (u8, u8) = (2, 1);
const WIDE: (u8, u8) = (1, 2);

/// One move of a solution.
#[derive(Clone)]
struct Play {
    piece: PieceId,
    size: (u8, u8),
    from: Vec<Cell>,
    to: Vec<Cell>,
    /// The empty cells before the move, and after it.
    gaps: [Vec<Cell>; 2],
}

impl Play {
    /// Returns how many rows down and columns right the piece has gone.
    fn shift(&self) -> (i32, i32) {
        (
            i32::from(self.to[0].row) - i32::from(self.from[0].row),
            i32::from(self.to[0].col) - i32::from(self.from[0].col),
        )
    }

    fn turns(&self) -> bool {
        self.shift().0 != 0 && self.shift().1 != 0
    }

    fn follows(&self, earlier: &Self) -> bool {
        self.to.iter().any(|cell| earlier.from.contains(cell))
    }

    fn leaves_gaps_together(&self) -> bool {
        touch(self.gaps[1][0], self.gaps[1][1])
    }
}

fn touch(a: Cell, b: Cell) -> bool {
    a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 1
}

/// Returns whether two moves take two soldiers from side by side to side by side, and if so whether they turn.
fn as_a_pair(moves: &[Play]) -> Option<bool> {
    let [a, b] = [&moves[0], &moves[1]];
    let is_pair =
        [a.size, b.size] == [SOLDIER; 2] && touch(a.from[0], b.from[0]) && touch(a.to[0], b.to[0]);
    is_pair.then(|| (a.from[0].row == b.from[0].row) != (a.to[0].row == b.to[0].row))
}

/// Returns whether a wide piece moves up into the cells that two soldiers have just left.
fn passes_soldiers(moves: &[Play]) -> bool {
    let [a, b, wide] = [&moves[0], &moves[1], &moves[2]];
    [a.size, b.size, wide.size] == [SOLDIER, SOLDIER, WIDE]
        && wide.shift().0 < 0
        && wide.follows(a)
        && wide.follows(b)
}

fn is_a_chain(moves: &[Play]) -> bool {
    moves.windows(2).all(|pair| pair[1].follows(&pair[0]))
}

type Claim = fn(&[Play]) -> bool;

const CLAIMS: [(&str, Claim); 13] = [
    // This comes before the rule about corners, so it must not need that.
    ("clear-the-way", |way| {
        way[1].size == CAO_CAO && is_a_chain(way) && !way.iter().any(Play::turns)
    }),
    ("round-a-corner", |way| way.iter().any(Play::turns)),
    ("join-the-gaps", |way| {
        !touch(way[0].gaps[0][0], way[0].gaps[0][1])
            && !way[0].leaves_gaps_together()
            && way[1].leaves_gaps_together()
            && way[2].size == CAO_CAO
    }),
    ("work-backwards", |way| way.len() == 4 && is_a_chain(way)),
    ("single-file", |way| {
        way.windows(2).any(|pair| {
            as_a_pair(pair) == Some(false) && pair.iter().all(|one| one.shift() == (-2, 0))
        })
    }),
    ("soldiers-turn", |way| {
        way.windows(2).any(|pair| as_a_pair(pair) == Some(true) && pair[0].turns())
    }),
    ("gaps-together", |way| way[0].size == CAO_CAO && way.iter().all(Play::leaves_gaps_together)),
    ("step-aside", |way| {
        way.iter().filter(|one| one.size == TALL && one.shift().1 != 0).count() >= 2
    }),
    ("turn-the-ring", |way| {
        let is_round = |ring: &[Play]| {
            [(0, 1), (1, 0), (0, -1), (-1, 0)]
                .iter()
                .all(|&shift| ring.iter().any(|one| one.shift() == shift))
        };
        way.windows(4).any(|ring| {
            is_a_chain(ring) && is_round(ring) && ring.iter().all(|one| one.size != CAO_CAO)
        })
    }),
    ("wide-piece", |way| way.windows(3).any(passes_soldiers)),
    ("there-and-back", |way| {
        (0..way.len()).any(|index| {
            way[index + 1..]
                .iter()
                .any(|later| later.piece == way[index].piece && later.to == way[index].from)
        })
    }),
    ("step-back", |way| way.iter().any(|one| one.size == CAO_CAO && one.shift().0 < 0)),
    ("past-guan-yu", |way| {
        let [guan, cao] = [WIDE, CAO_CAO]
            .map(|size| way.iter().filter(|one| one.size == size).collect::<Vec<_>>());
        let was_below = guan[0].from[0].row > cao[0].from[3].row;
        let is_above = guan[guan.len() - 1].to[0].row < cao[cao.len() - 1].to[0].row;
        was_below && is_above && cao[0].shift().1 != 0 && way.windows(3).any(passes_soldiers)
    }),
];

fn shortest_solutions(layout: &Layout, table: &DistanceTable, from: &Position) -> Vec<Vec<Play>> {
    if from.is_solved(layout) {
        return vec![Vec::new()];
    }
    let mut solutions = Vec::new();
    for steps in table.all_best_moves(from) {
        let (piece, mut after) = (steps[0].piece, from.clone());
        steps.iter().for_each(|&step| after.slide(layout, step));
        let shape = &layout.piece(piece).shape;
        let first = Play {
            piece,
            size: shape.extent(),
            from: shape.at(from.anchor(piece)).collect(),
            to: shape.at(after.anchor(piece)).collect(),
            gaps: [from, &after].map(|position| {
                layout.cells().filter(|&cell| position.occupant(layout, cell).is_none()).collect()
            }),
        };
        solutions.extend(
            shortest_solutions(layout, table, &after)
                .into_iter()
                .map(|rest| [vec![first.clone()], rest].concat()),
        );
    }
    solutions
}

#[test]
fn every_shortest_solution_of_a_lesson_uses_its_technique() {
    for (id, claim) in CLAIMS {
        let path = format!("{}/config/packs/lessons/{id}.toml", env!("CARGO_MANIFEST_DIR"));
        let layout =
            Arc::new(formats::read(&std::fs::read_to_string(path).unwrap()).unwrap().layout);
        let table = DistanceTable::build(Arc::clone(&layout), &Budget::bytes(1 << 24)).unwrap();
        let solutions = shortest_solutions(&layout, &table, layout.start());
        assert!(!solutions.is_empty() && solutions.iter().all(|way| claim(way)), "{id}");
    }
}

#[test]
fn the_course_ends_with_the_classic_in_stages_and_then_unaided() {
    let server = Harness::start("");
    let (mut ada, login) = server.named("Ada");
    assert_eq!(ada.ok("news")["next_lesson"], Value::Null);
    let mut game = ada.ok("tutorial")["game"].clone();
    for (id, _) in CLAIMS {
        assert_eq!(game["layout"], format!("lessons/{id}"));
        ada.finish();
        game = ada.ok("next")["game"].clone();
    }
    assert_eq!(
        (&game["layout"], &game["optimal"]["moves"]),
        (&json!("lessons/classic-in-stages"), &json!(81))
    );
    assert_eq!(ada.ok(&login)["next_lesson"], game["layout"]);
    ada.ok("plan");
    assert_eq!(ada.finish()["result"]["levels_solved"], 14);
    assert_eq!(ada.ok("next")["game"]["layout"], "lessons/classic-unaided");
    let before = ada.ok("stats")["stats"]["points"].as_f64().unwrap();
    assert_eq!(ada.finish()["result"]["levels_solved"], 15);
    assert_eq!(ada.ok("stats")["stats"]["points"], before + 100.0);
}
