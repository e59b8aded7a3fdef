//! What the pages draw: a board, charts and a QR code.

use askama::Template;
use qrcodegen::{QrCode, QrCodeEcc};

use crate::leaderboard::Histogram;
use crate::puzzle::{Cell, Layout, Tile};

/// How many colours the style sheet has for goal pieces.
const GOAL_COLOURS: usize = 6;

/// A drawing of a layout's starting position.
#[derive(Template)]
#[template(path = "sketch.html")]
pub struct Sketch {
    /// The width in hundredths of a cell, which is also the unit of `height`.
    width: u32,
    height: u32,
    /// A CSS class and an SVG path for each kind of shape.
    shapes: Vec<(String, String)>,
}

impl Sketch {
    pub fn new(layout: &Layout) -> Self {
        let square = |Cell { row, col }: Cell, inset: u32, [across, down]: [u32; 2]| {
            let (x, y) = (u32::from(col) * 100 + inset, u32::from(row) * 100 + inset);
            let [width, height] = [across, down].map(|cells| cells * 100 - 2 * inset);
            format!("M{x} {y}h{width}v{height}h-{width}z")
        };
        let tiles = |tile| {
            let cells = layout.cells().filter(|&cell| layout.tile(cell) == Some(tile));
            cells.map(|cell| square(cell, 0, [1, 1])).collect()
        };
        let occupant = |row: u8, col: u8| layout.start().occupant(layout, Cell::new(row, col));
        let goal_pieces = layout.pieces_by_number().filter(|(_, piece)| piece.goal.is_some());
        let goal_pieces: Vec<_> = goal_pieces.map(|(id, _)| id).collect();
        let colour = |id| Some(goal_pieces.iter().position(|&other| other == id)? % GOAL_COLOURS);
        let mut plain = String::new();
        let [mut blocks, mut spots] = [const { [const { String::new() }; GOAL_COLOURS] }; 2];
        for cell @ Cell { row, col } in layout.cells() {
            let Some(id) = occupant(row, col) else { continue };
            let path = colour(id).map_or(&mut plain, |colour| &mut blocks[colour]);
            // Draw every block of up to 2x2 that starts here and lies within the piece. The overlaps
            // join them up.
            for [across, down] in [[1, 1], [2, 1], [1, 2], [2, 2]] {
                let mut part = (0..down).flat_map(|row| (0..across).map(move |col| (row, col)));
                if part.all(|(below, beside)| occupant(row + below, col + beside) == Some(id)) {
                    *path += &square(cell, 14, [across.into(), down.into()]);
                }
            }
        }
        for (cell, id) in layout.goal_cells() {
            // A mark on top of a piece looks like a fault, but several goals cannot be told apart without.
            if goal_pieces.len() > 1 || occupant(cell.row, cell.col).is_none() {
                spots[colour(id).unwrap_or_default()] += &square(cell, 32, [1, 1]);
            }
        }
        let floor = [("wall", tiles(Tile::Wall)), ("gate", tiles(Tile::Gate)), ("block", plain)];
        let mut shapes = Vec::from(floor.map(|(class, path)| (class.to_owned(), path)));
        for (class, paths) in [("block starred", blocks), ("spot", spots)] {
            shapes.extend(
                (0..).zip(paths).map(|(colour, path)| (format!("{class} goal{colour}"), path)),
            );
        }
        shapes.retain(|(_, path)| !path.is_empty());
        Self {
            width: u32::from(layout.width()) * 100,
            height: u32::from(layout.height()) * 100,
            shapes,
        }
    }
}

/// A bar chart of the results on one level.
#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    caption: String,
    bars: Vec<Bar>,
}

struct Bar {
    /// The lowest count in the bar.
    from: u32,
    /// The rest of the bar's range, such as `–90`, or nothing if it holds a single count.
    to: String,
    results: usize,
    height: usize,
}

impl Chart {
    const HEIGHT: usize = 70;

    /// Returns the chart of a histogram, or `None` if it has no bars.
    pub fn new(histogram: &Histogram, caption: String) -> Option<Self> {
        let tallest = histogram.ranges().map(|(.., results)| results).max()?.max(1);
        let bar = |(least, most, results): (u32, Option<u32>, usize)| Bar {
            from: least,
            to: match most {
                Some(most) if most == least => String::new(),
                Some(most) => format!("–{most}"),
                None => "+".to_owned(),
            },
            results,
            height: (results * Self::HEIGHT).div_ceil(tallest),
        };
        Some(Self { caption, bars: histogram.ranges().map(bar).collect() })
    }
}

/// A line chart of a rating, from game to game.
#[derive(Template)]
#[template(path = "trend.html")]
pub struct Trend {
    caption: String,
    /// The line, as an SVG path.
    line: String,
    /// The ratings that are marked on the axis, each with its height.
    marks: [(i64, i64); 3],
    /// Where the line ends.
    last: (usize, i64),
}

impl Trend {
    const LEFT: usize = 32;
    const WIDTH: usize = 320;
    const BOTTOM: i64 = 100;
    const HEIGHT: i64 = 90;

    /// Returns the chart of `ratings`, or `None` if there are fewer than two.
    pub fn new(ratings: &[i64], caption: String) -> Option<Self> {
        let steps = ratings.len().checked_sub(1).filter(|&steps| steps > 0)?;
        let low = ratings.iter().min()?.div_euclid(100) * 100;
        let high = (ratings.iter().max()?.div_euclid(100) + 1) * 100;
        let height = |rating| Self::BOTTOM - (rating - low) * Self::HEIGHT / (high - low);
        let point = |(index, &rating)| (Self::LEFT + index * Self::WIDTH / steps, height(rating));
        let points: Vec<(usize, i64)> = ratings.iter().enumerate().map(point).collect();
        let line: Vec<_> = points.iter().map(|(x, y)| format!("{x} {y}")).collect();
        Some(Self {
            caption,
            line: format!("M{}", line.join("L")),
            marks: [low, low.midpoint(high), high].map(|rating| (rating, height(rating))),
            last: points[steps],
        })
    }
}

/// Returns the side length of a QR code for `text` and the SVG path of its dark modules, if `text` fits.
pub fn qr_code(text: &str) -> Option<(i32, String)> {
    let code = QrCode::encode_text(text, QrCodeEcc::Low).ok()?;
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark = modules.filter(|&(x, y)| code.get_module(x, y));
    Some((code.size(), dark.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect()))
}
