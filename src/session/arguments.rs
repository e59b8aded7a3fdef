//! Parsers for the text that follows a command word. Each returns `None` if the text does not fit.

use std::ops::RangeInclusive;

use crate::solver::Length;
use crate::text;

/// Returns the trimmed text, or `None` if it is empty.
pub fn given(rest: &str) -> Option<&str> {
    Some(rest.trim()).filter(|rest| !rest.is_empty())
}

/// Parses a whole number. A number that overflows becomes `usize::MAX`, meaning "all of them".
pub fn number(word: &str) -> Option<usize> {
    let digits = text::fold(word.trim());
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

/// Parses a positive number, which defaults to 1.
pub fn count(rest: &str) -> Option<usize> {
    given(rest).map_or(Some(1), number).filter(|&count| count > 0)
}

/// Returns the value in `choices` whose words include `rest`.
pub fn choice<T: Copy>(rest: &str, choices: &[(T, &[&str])]) -> Option<T> {
    let typed = text::keyword(rest.trim());
    choices.iter().find(|(_, words)| words.contains(&&*typed)).map(|&(value, _)| value)
}

/// Parses an optional flag: `true` for one of `words`, and `false` for empty text.
pub fn flag(rest: &str, words: &[&str]) -> Option<bool> {
    choice(rest, &[(false, &[""]), (true, words)])
}

/// Splits `rest` into a player's name and the text that follows it.
pub fn addressed(rest: &str) -> Option<(&str, &str)> {
    let (name, text) = rest.trim().split_once(char::is_whitespace)?;
    Some((name.trim_end_matches([':', '：', ',', '，']), text))
}

/// Parses the solution length of a board to deal: a number of moves, a difficulty, or nothing.
pub fn length(rest: &str) -> Option<Length> {
    match difficulty(rest).or_else(|| given(rest).is_none().then_some(10..=50)) {
        Some(band) => Some(Length::among(5.max(*band.start())..=100.min(*band.end()))),
        None => Length::new(number(rest)?.try_into().ok()?),
    }
}

/// Parses a difficulty such as `easy` into the range of optimal move counts that it covers.
pub fn difficulty(word: &str) -> Option<RangeInclusive<u32>> {
    let bands: [((u32, u32), &[&str]); 3] = [
        ((0, 20), &["easy", "简单"]),
        ((21, 50), &["medium", "中等"]),
        ((51, u32::MAX), &["hard", "困难"]),
    ];
    choice(word, &bands).map(|(fewest, most)| fewest..=most)
}

/// Parses `on` or `off`. Empty text is `Some(None)`, which means "toggle".
pub fn switch(rest: &str) -> Option<Option<bool>> {
    choice(rest, &[(None, &[""]), (Some(true), &["on", "开"]), (Some(false), &["off", "关"])])
}
