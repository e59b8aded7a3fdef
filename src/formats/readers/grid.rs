//! Our own grid, which has a symbol for each piece.
//!
//! Nearly any text can be cut into rows of symbols. So this reader also decides whether a fault is
//! a typo in a grid, or shows that the text is in an unknown format.

use super::{Claim, Input, courses, names};
use crate::formats::ambiguity::{AmbiguityKind, Selector};
use crate::formats::legend::Role;
use crate::formats::lines::{Char, Line};
use crate::formats::picture::Picture;
use crate::formats::reading::Reading;
use crate::formats::{Fault, Format, ReadError, json, sheet};
use crate::puzzle::LayoutError;

pub fn claim(input: &Input<'_>) -> Option<Claim> {
    let declared = &input.convention.legend;
    let picture = match input.picture() {
        Ok(picture) => picture,
        Err(error) if error.fault == Fault::Indents => {
            return Some(Claim::Failed(blanks_as_cells(input).unwrap_or_else(|| error.clone())));
        }
        Err(error) => return failure(input, error.clone()),
    };
    let is_declared = input.convention.format.is_some();
    if !picture.is_bare()
        && !is_declared
        && let Some(read) = courses::arrows_beside_a_goal(picture, declared)
    {
        return Some(Claim::Certain(read));
    }
    match declared.read(picture) {
        Ok(document) => {
            let is_open = !is_declared && !declared.gives_shapes_to(picture);
            let names =
                if is_open { names::readings(input, picture, &document) } else { Vec::new() };
            let plain = Reading { selector: Selector::Format(Format::Grid), document };
            Some(if names.is_empty() {
                Claim::Possible(vec![plain])
            } else {
                Claim::Certain(AmbiguityKind::Pieces.resolve(names)?)
            })
        }
        Err(error) if is_split(&error) => match courses::shapes_by_any_symbol(picture, declared) {
            readings if readings.is_empty() => failure(input, error),
            readings => Some(Claim::Failed(AmbiguityKind::Pieces.ask(readings))),
        },
        Err(error) => failure(input, error),
    }
}

fn is_split(error: &ReadError) -> bool {
    matches!(error.fault, Fault::Layout { error: LayoutError::Split(_), .. })
}

/// Returns a refusal that offers to read the blanks around uneven rows as walls, or as empty cells.
fn blanks_as_cells(input: &Input<'_>) -> Option<ReadError> {
    let read = |role| {
        let legend = input.convention.legend.clone().with(role, "");
        let read = Picture::cut(input.lines.clone(), &legend).and_then(|cut| legend.read(&cut));
        Reading::by_legend(legend, read)
    };
    let readings: Vec<_> = [Role::Wall, Role::Empty].into_iter().filter_map(read).collect();
    (!readings.is_empty()).then(|| AmbiguityKind::Indents.ask(readings))
}

/// Claims `error` as a fault in a grid, unless the input is clearly not meant as one.
fn failure(input: &Input<'_>, error: ReadError) -> Option<Claim> {
    let is_foreign = is_markup(input.text)
        || lists_corners(&input.lines)
        || lists_pieces(&input.lines)
        || is_prose(&input.lines)
        || match (&error.fault, input.picture()) {
            (Fault::OneLine(_), _) => input.lines.iter().any(is_punctuated),
            (Fault::Ragged { .. }, _) => has_lines_that_are_no_rows(&input.lines),
            (Fault::Symbol(symbol), _) => symbol.as_str().matches(char::is_alphabetic).count() > 3,
            (_, Ok(picture)) if is_split(&error) => has_many_split_pieces(picture),
            _ => false,
        };
    (!is_foreign || input.convention.format.is_some()).then_some(Claim::Failed(error))
}

fn is_markup(text: &str) -> bool {
    let count = |signs: &[char]| text.matches(signs).count();
    let has_tags = ["</", "<?", "/>", "\">"].iter().any(|tag| text.contains(tag))
        && count(&['<']) == count(&['>']);
    has_tags || count(&['(', '{', '=']) >= 3 || json::is_json(text)
}

/// Returns the words of `line`, or its characters if it is one word.
fn fields(line: &Line) -> Vec<String> {
    let text = line.text();
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || ",;|".contains(c)).map(String::from).collect();
    match &words[..] {
        [solid] => solid.chars().map(String::from).collect(),
        _ => words.into_iter().filter(|word| !word.is_empty()).collect(),
    }
}

/// Returns whether there are more lines than a board has rows, each of a few small numbers.
fn lists_corners(lines: &[Line]) -> bool {
    let numbers = |line: &&Line| {
        let text = line.text();
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        (4..=5).contains(&words.len())
            && words[1..].iter().all(|word| word.parse::<u8>().is_ok_and(|at| at <= 6))
    };
    lines.iter().filter(numbers).count() >= 8
}

/// Returns whether the lines are records of pieces, as in `X,H,2,0`: some columns all letters, and
/// two or more all numbers. The first line may be a heading.
fn lists_pieces(lines: &[Line]) -> bool {
    let kinds = |line: &Line| -> Option<Vec<bool>> {
        let is_number = |field: String| match field.parse::<u8>() {
            Ok(_) => Some(true),
            Err(_) => field.chars().all(char::is_alphabetic).then_some(false),
        };
        fields(line).into_iter().map(is_number).collect()
    };
    let records = if lines.len() > 2 { &lines[1..] } else { lines };
    let [first, rest @ ..] = records else { return false };
    kinds(first).is_some_and(|wanted| {
        let numbers = wanted.iter().filter(|&&is_number| is_number).count();
        (2..wanted.len()).contains(&numbers)
            && !rest.is_empty()
            && rest.iter().all(|line| kinds(line).as_ref() == Some(&wanted))
    })
}

/// Returns whether `line` has punctuation that a row of cells would not.
fn is_punctuated(line: &Line) -> bool {
    let is_cell =
        |c: char| c.is_alphanumeric() || sheet::is_empty_char(c) || " \t,;|#-*<>^".contains(c);
    !line.text().chars().all(is_cell)
}

/// Returns whether most lines have three words or more, of which some are longer than others.
fn is_prose(lines: &[Line]) -> bool {
    let is_sentence = |line: &&Line| {
        let words = line.words().filter(|word| word.iter().any(|c| c.value.is_alphabetic()));
        let lengths: Vec<_> = words.map(<[Char]>::len).filter(|&length| length > 1).collect();
        lengths.len() > 2 && lengths.iter().any(|&length| length != lengths[0])
    };
    lines.iter().filter(is_sentence).count() * 2 > lines.len()
}

/// Returns whether the lines differ in length by more than a typo or two could explain.
fn has_lines_that_are_no_rows(lines: &[Line]) -> bool {
    let is_numbers = |row: &Vec<String>| row.iter().all(|field| field.parse::<i32>().is_ok());
    let rows = lines.iter().take_while(|line| !line.text().contains(':'));
    let mut rows: Vec<_> = rows.map(fields).collect();
    // A first line of two numbers gives the size, which a grid may have.
    if rows.first().is_some_and(|row| row.len() == 2 && is_numbers(row)) {
        rows.remove(0);
    }
    let width = sheet::usual_length(rows.iter().map(Vec::len));
    let odd: Vec<_> = rows.iter().filter(|row| row.len() != width).collect();
    let far_off: Vec<_> = odd.iter().filter(|row| row.len().abs_diff(width) > 1).collect();
    let has_counts = far_off.iter().any(|row| is_numbers(row)) && !rows.iter().all(is_numbers);
    has_counts || far_off.len() > 2 || (!far_off.is_empty() && odd.len() * 2 >= rows.len())
}

/// Returns whether so many symbols are in separate places that they cannot stand for pieces.
fn has_many_split_pieces(picture: &Picture) -> bool {
    let is_piece = |symbol: &&str| !picture.means_empty(symbol) && !"#-卒兵".contains(symbol);
    let pieces = picture.alphabet().into_iter().filter(is_piece);
    pieces.filter(|symbol| !picture.is_one_piece(symbol)).count() > 2
}
