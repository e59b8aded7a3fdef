//! `klotski generate`, which prints a layout file of new boards.

mod names;

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::bail;
use clap::error::ErrorKind;
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::catalog::built_in;
use crate::formats::{self, layout_file};
use crate::library::{GenerateError, Style};
use crate::puzzle::{Family, Layout};
use crate::solver::{Budget, DistanceTable};
use names::Namer;

/// This many boards fill about a quarter of the largest file that the server reads.
const MAX_COUNT: i64 = 10_000;
/// How many repeats in a row show that there are no more boards of the kind and length.
const MAX_REPEATS: usize = 200;
/// The most boards that are tried to find one of the wanted hardness.
const MAX_TRIES: usize = 40;
/// A board is hard enough, and not too hard, within this fraction of the wanted hardness.
const TOLERANCE: f32 = 0.1;
/// The length of the first board that is tried, for each bit of the wanted hardness.
const MOVES_A_BIT: f32 = 0.65;
/// Room for the positions of any generated board, which the hardness is worked out from.
const TABLE_BYTES: usize = 64 << 20;

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).multiple(true)))]
pub struct Arguments {
    /// How many different boards to make. They go in one file, from short to long
    #[arg(long, value_name = "N", group = "what", value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    count: Option<u32>,
    /// The optimum: up to 138 on the traditional board, 40 with cars and 60 with walls
    #[arg(long, value_name = "N", group = "what")]
    moves: Option<u32>,
    /// The hardness to aim at, in the bits that `check` shows: 4 for a first lesson, 138 for the classic
    #[arg(long, value_name = "BITS", group = "what", value_parser = hardness)]
    hardness: Option<f32>,
    /// The sort of board
    #[arg(long, value_enum, default_value = "traditional")]
    kind: Kind,
    /// A random seed. The same seed gives the same file [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Four by five, with one 2x2
    Traditional,
    /// Six by six, with pieces that slide only lengthwise
    Cars,
    /// A larger board, with walls and odd shapes
    Walls,
}

impl Kind {
    fn style(self) -> Style {
        match self {
            Self::Traditional => Style::Traditional,
            Self::Cars => Style::Cars,
            Self::Walls => Style::Walls,
        }
    }

    /// Returns the lengths that a set of boards is spread over, if neither length nor hardness is given.
    fn usual_lengths(self) -> RangeInclusive<u32> {
        match self {
            Self::Traditional => 10..=60,
            Self::Cars | Self::Walls => 5..=20,
        }
    }

    /// Returns the greatest length that is quick to generate. Longer boards can take minutes each.
    fn longest_quick(self) -> u32 {
        match self {
            Self::Traditional => 130,
            Self::Cars => 25,
            Self::Walls => 35,
        }
    }
}

fn hardness(written: &str) -> Result<f32, &'static str> {
    let bits = written.parse().ok().filter(|bits| (1.0..=1000.0).contains(bits));
    bits.ok_or("give a number from 1 to 1000, as `klotski check` shows for a layout")
}

struct Board {
    layout: Arc<Layout>,
    moves: u32,
    /// The board's hardness, which is worked out only if one was asked for.
    hardness: Option<f32>,
}

struct Generator {
    kind: Kind,
    /// The seed of the next board. The first is the one that was given.
    seed: u64,
    random: Xoshiro256PlusPlus,
    /// The boards that may not be made again, even mirrored: the built-in ones, and those made so far.
    taken: HashSet<Family>,
    /// The longest board that is tried for a hardness.
    longest: u32,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let &Arguments { count, moves, hardness, kind, seed } = arguments;
    let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
    let random = Xoshiro256PlusPlus::seed_from_u64(seed);
    // Without --count a built-in board may come, as each in the shipped packs was made that way.
    let taken = if count.is_some() { built_in_families() } else { HashSet::new() };
    let mut generator = Generator { kind, seed, random, taken, longest: kind.longest_quick() };

    let (wanted, mut boards) = (count.unwrap_or(1), Vec::new());
    for index in 0..wanted {
        let spread = || {
            let (fewest, most) = kind.usual_lengths().into_inner();
            fewest + (most - fewest + 1) * (2 * index + 1) / (2 * wanted)
        };
        let board = match hardness {
            Some(bits) => generator.near(bits, moves),
            None => generator.fresh(moves.unwrap_or_else(spread)),
        };
        if let Err(error @ GenerateError::Length { .. }) = &board {
            clap::Error::raw(ErrorKind::InvalidValue, format!("{error}\n")).exit();
        }
        let Some(board) = board? else {
            bail!(
                "only {index} different boards like that were found; ask for fewer, or for another length"
            );
        };
        generator.taken.insert(board.layout.family());
        boards.push(board);
    }
    boards.sort_by_key(|board| board.moves);

    let (mut out, mut namer) = (io::BufWriter::new(io::stdout()), Namer::default());
    writeln!(out, "# {} --seed {seed}", arguments.command())?;
    for board in &boards {
        if count.is_some() {
            let bits =
                board.hardness.map(|bits| format!(", hardness {bits:.1}")).unwrap_or_default();
            writeln!(out, "\n{}  # optimum {}{bits}", layout_file::HEADER, board.moves)?;
        }
        let [name, name_zh] = namer.name(generator.random.random());
        let keys = layout_file::write(&board.layout);
        write!(out, "name = \"{name}\"\nname_zh = \"{name_zh}\"\n{keys}")?;
    }
    out.flush()?;
    if let Some(bits) = hardness {
        report_misses(&boards, bits);
    }
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    /// Returns the command line that gives these arguments, without the seed.
    fn command(&self) -> String {
        let kind = self.kind.to_possible_value().filter(|_| self.kind != Kind::Traditional);
        let flags = [
            kind.map(|kind| format!(" --kind {}", kind.get_name())),
            self.count.map(|count| format!(" --count {count}")),
            self.moves.map(|moves| format!(" --moves {moves}")),
            self.hardness.map(|bits| format!(" --hardness {bits}")),
        ];
        format!("klotski generate{}", flags.into_iter().flatten().collect::<String>())
    }
}

impl Generator {
    /// Makes a board of exactly `moves` that is not taken, unless there seems to be none left.
    fn fresh(&mut self, moves: u32) -> Result<Option<Board>, GenerateError> {
        for _ in 0..MAX_REPEATS {
            let seed = std::mem::replace(&mut self.seed, self.random.random());
            let layout = crate::Layout::generate(self.kind.style(), moves, seed)?.0;
            if !self.taken.contains(&layout.family()) {
                return Ok(Some(Board { layout, moves, hardness: None }));
            }
        }
        Ok(None)
    }

    /// Makes boards until one is close to `bits` of hardness, and returns the closest. Unless `moves`
    /// fixes their length, each is made longer or shorter by how far the last one missed.
    fn near(&mut self, bits: f32, moves: Option<u32>) -> Result<Option<Board>, GenerateError> {
        let (mut length, mut best) = (bits * MOVES_A_BIT, None::<Board>);
        for _ in 0..MAX_TRIES {
            length = length.min(self.longest as f32).max(2.0);
            let Some(board) = self.fresh(moves.unwrap_or(length.round() as u32))? else {
                if moves.is_some() {
                    break;
                }
                // Long boards are few, and these are used up.
                self.longest = (length.round() as u32).saturating_sub(1);
                continue;
            };
            let table =
                DistanceTable::build(Arc::clone(&board.layout), &Budget::bytes(TABLE_BYTES));
            let Some(found) = table.ok().and_then(|table| table.hardness()) else { continue };
            length *= (bits / found.max(1.0)).sqrt();
            let board = Board { hardness: Some(found), ..board };
            if best.as_ref().is_none_or(|best| board.miss(bits) < best.miss(bits)) {
                best = Some(board);
            }
            if best.as_ref().is_some_and(|best| best.miss(bits) <= TOLERANCE) {
                break;
            }
        }
        Ok(best)
    }
}

impl Board {
    /// Returns how far the board's hardness is from `bits`, as a fraction of `bits`.
    fn miss(&self, bits: f32) -> f32 {
        self.hardness.map_or(f32::INFINITY, |own| (own - bits).abs() / bits)
    }
}

fn report_misses(boards: &[Board], bits: f32) {
    let missed: Vec<_> = boards.iter().filter(|board| board.miss(bits) > TOLERANCE).collect();
    let furthest = missed.iter().max_by(|a, b| a.miss(bits).total_cmp(&b.miss(bits)));
    if let Some(found) = furthest.and_then(|board| board.hardness) {
        eprintln!(
            "warning: {} of the boards are more than a tenth from hardness {bits}, the furthest at \
             {found:.1}. Boards of this kind and length seldom come nearer",
            missed.len()
        );
    }
}

fn built_in_families() -> HashSet<Family> {
    let texts = built_in::levels().flat_map(|(_, bytes)| str::from_utf8(bytes));
    texts.flat_map(formats::read).map(|document| document.layout.family()).collect()
}
