//! Stages are checked against a plain search that knows nothing of slots.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::*;
use crate::formats;
use crate::puzzle::{Cell, Layout, PieceId};
use crate::solver::{Budget, Length, generate};

/// Names a position without telling apart the pieces that are alike.
type Arrangement = Vec<(Vec<Cell>, Option<Cell>)>;

fn arrangement(layout: &Layout, position: &Position) -> Arrangement {
    let place = |(id, piece): (PieceId, &crate::puzzle::Piece)| {
        (piece.shape.at(position.anchor(id)).collect(), piece.goal)
    };
    let mut places: Vec<_> = layout.pieces().map(place).collect();
    places.sort_unstable();
    places
}

/// Returns the fewest moves to `targets`, and every position that has them after so many.
fn nearest(layout: &Layout, from: &Position, targets: &[Target]) -> (u32, Vec<Position>) {
    let (mut layer, mut seen) = (vec![from.clone()], HashSet::from([arrangement(layout, from)]));
    for moves in 0.. {
        let has_targets =
            |position: &&Position| targets.iter().all(|target| target.is_met(position));
        let ends: Vec<_> = layer.iter().filter(has_targets).cloned().collect();
        if !ends.is_empty() {
            return (moves, ends);
        }
        assert!(!layer.is_empty());
        for position in
            std::mem::take(&mut layer).iter().filter(|position| !position.is_solved(layout))
        {
            for (_, steps) in layout.pieces().flat_map(|(id, _)| position.routes(layout, id)) {
                let mut next = position.clone();
                steps.iter().for_each(|&step| next.slide(layout, step));
                if seen.insert(arrangement(layout, &next)) {
                    layer.push(next);
                }
            }
        }
    }
    unreachable!()
}

/// Returns the most moves that a player can need who takes some shortest way to each stage.
fn worst_game(
    table: &DistanceTable,
    from: &Position,
    known: &mut HashMap<Arrangement, u32>,
) -> u32 {
    let (layout, key) = (&table.layout, arrangement(&table.layout, from));
    if let Some(&moves) = known.get(&key) {
        return moves;
    }
    let Some(stage) = table.stages(from).next() else {
        assert!(from.is_solved(layout));
        return 0;
    };
    let (moves, ends) = nearest(layout, from, &stage.targets);
    assert!((1..=2).contains(&stage.targets.len()) && (1..=LONGEST_STAGE).contains(&moves));
    assert_eq!(moves, stage.moves);
    assert!(ends.iter().all(|end| table.distance(end) < table.distance(from)));
    let worst = moves + ends.iter().map(|end| worst_game(table, end, known)).max().unwrap();
    known.insert(key, worst);
    worst
}

/// Returns the worst game as a multiple of the optimum, unless the layout is too large for a quick table.
fn worst_ratio(layout: Layout, bytes: usize) -> Option<f64> {
    let layout = Arc::new(layout);
    let table = DistanceTable::build(Arc::clone(&layout), &Budget::bytes(bytes)).ok()?;
    let worst = worst_game(&table, layout.start(), &mut HashMap::new());
    Some(f64::from(worst) / f64::from(table.distance(layout.start()).unwrap()))
}

fn shipped(folder: &str) -> impl Iterator<Item = (String, Layout)> {
    let files =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("config").join(folder).read_dir().unwrap();
    files.map(|file| file.unwrap().path()).filter(|path| !path.ends_with("pack.toml")).map(|path| {
        let layout = formats::read(&std::fs::read_to_string(&path).unwrap()).unwrap().layout;
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), layout)
    })
}

#[test]
fn any_shortest_way_to_each_stage_of_a_shipped_layout_is_within_15_percent() {
    for folder in ["layouts", "packs/lessons", "packs/cars", "packs/courtyards"] {
        let mut ratios = Vec::new();
        for (name, layout) in shipped(folder) {
            let is_small = layout.cells().count() <= 20;
            match worst_ratio(layout, 64 << 20) {
                Some(ratio) => {
                    assert!(ratio <= 1.15, "{name}: {ratio}");
                    ratios.push(ratio);
                }
                None => assert!(!is_small, "{name} has no table"),
            }
        }
        let (worst, mean) = (
            ratios.iter().copied().fold(0.0, f64::max),
            ratios.iter().sum::<f64>() / ratios.len() as f64,
        );
        println!("{folder}: {} layouts, mean {mean:.3}, worst {worst:.3}", ratios.len());
    }
}

#[test]
fn the_same_holds_on_random_layouts() {
    for seed in 0..40 {
        let layout =
            generate(Length::nearest(3 + 2 * seed), seed.into(), &Budget::bytes(64 << 20)).unwrap();
        assert!(worst_ratio(layout, 64 << 20).unwrap() <= 1.15, "{seed}");
    }
}
