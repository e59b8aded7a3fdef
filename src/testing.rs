//! Helpers for the unit tests.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::formats;
use crate::puzzle::Layout;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(81),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn layout(text: &str) -> Arc<Layout> {
    Arc::new(formats::read(text).unwrap_or_else(|error| panic!("{text}: {error}")).layout)
}

#[cfg(feature = "server")]
pub fn steps(layout: &Layout, moves: &str) -> Vec<crate::puzzle::Step> {
    use formats::notation;

    match notation::read(moves, layout, &[], notation::Focus::default()) {
        Ok(notation::Typed::Steps { steps, .. }) => steps,
        other => panic!("{moves}: {other:?}"),
    }
}

/// Generates small, crowded boards with odd shapes, walls, gates, axes and one or two goal pieces.
pub fn any_layout() -> impl Strategy<Value = Arc<Layout>> {
    layouts_within(4, 3)
}

/// Works like [`any_layout`], with sides of up to `side` cells (4 or 5) and up to `holes` empty
/// cells.
pub fn layouts_within(side: usize, holes: usize) -> impl Strategy<Value = Arc<Layout>> {
    let rolls = prop::collection::vec(0..100_usize, side * side);
    (2..=side, 2..=side, 1..=holes, rolls.clone(), rolls).prop_filter_map(
        "not a layout",
        |(width, height, holes, rolls, picks)| {
            let size = width * height;
            let mut cells = Vec::new();
            for (index, &roll) in rolls[..size].iter().enumerate() {
                let is_hole = picks[..holes].iter().any(|pick| pick % size == index);
                let joined = |other: Option<usize>| {
                    other.map(|other| cells[other]).filter(char::is_ascii_alphabetic)
                };
                let neighbour = match roll {
                    ..25 => joined(index.checked_sub(width)),
                    25..50 => joined((index % width > 0).then(|| index - 1)),
                    _ => None,
                };
                cells.push(match roll {
                    _ if is_hole => '.',
                    96.. => '#',
                    92.. => '-',
                    _ => neighbour.unwrap_or((b'A' + index as u8) as char),
                });
            }
            let mut goal = vec!['.'; size];
            for pick in picks[4..].chunks(2).take(1 + picks[3] % 4 / 3) {
                let symbol = Some(cells[pick[0] % size]).filter(char::is_ascii_alphabetic)?;
                let shift =
                    (pick[1] % size) as isize - cells.iter().position(|&c| c == symbol)? as isize;
                for index in (0..size).filter(|&index| cells[index] == symbol) {
                    *goal.get_mut(index.checked_add_signed(shift)?)? = symbol;
                }
            }
            let draw = |cells: &[char]| {
                cells.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("/")
            };
            let bound = |axis: usize| {
                let is_bound = |symbol: &char| {
                    picks[15] < 40
                        && symbol.is_ascii_alphabetic()
                        && picks[*symbol as usize - 65] % 4 == axis
                };
                cells.iter().copied().filter(is_bound).collect::<String>()
            };
            let (grid, goal) = (draw(&cells), draw(&goal));
            formats::read(&format!(
                "{grid} goal: {goal} horizontal: {} vertical: {}",
                bound(0),
                bound(1)
            ))
            .ok()
            .map(|document| Arc::new(document.layout))
        },
    )
}
