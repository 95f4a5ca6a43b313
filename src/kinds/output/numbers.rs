//! Whether two entries are the same but for numbers within the tolerance.

use nom::Parser;
use nom::number::complete::recognize_float;

use super::tolerance::NumberTolerance;

/// The allowance for rounding never widens a tolerance by more than this share of it.
const MAX_ROUNDING_SHARE: f64 = 1e-6;

/// What letters before a number make of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Letters {
    MakeNames,
    /// `X1.5` is a coordinate, but `G1`, `layer7` and `v1.10` are names.
    BeforeDecimals,
    BeforeAnyAmount,
}

/// Where `part`, a slice of `text`, starts in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}

/// A number, as each entry spells it.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub approved: &'a str,
    pub new: &'a str,
}

/// The numbers that differ, if nothing else does. Columns that are padded may shift.
pub fn numbers_in_words<'a>(
    approved: &'a str,
    new: &'a str,
    letters: impl Fn(&str) -> Letters,
) -> Option<Vec<Pair<'a>>> {
    if !is_indented_alike(approved, new) {
        return None;
    }
    let (approved, new) = (words(approved), words(new));
    if approved.len() != new.len() {
        return None;
    }
    let differing = approved.into_iter().zip(new).filter(|(a, b)| a != b);
    differing
        .map(|(approved, new)| Pair::of_words(approved, new, letters(approved)))
        .collect()
}

/// Indentation may be structure, as in YAML, unless it pads a number.
pub fn is_indented_alike(approved: &str, new: &str) -> bool {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let starts_with_number = || {
        let first = words(new).first().and_then(|word| NumberWord::parse(word));
        first.is_some_and(|word| word.name.is_empty())
    };
    indent(approved) == indent(new) || starts_with_number()
}

/// The amount that a word may be, such as 1.5 for `X1.5mm`.
pub fn amount(word: &str) -> Option<f64> {
    let word = NumberWord::parse(word).filter(|it| it.name.len() <= 1)?;
    word.number.parse().ok()
}

/// `007` is a name, or the digits after a decimal comma. It is not `7`, though it may be near `008`.
fn keeps_padding(a: &str, b: &str) -> bool {
    let is_whole = |text: &str| text.bytes().all(|it| it.is_ascii_digit());
    let is_padded = |text: &str| is_whole(text) && text.len() > 1 && text.starts_with('0');
    !(is_padded(a) || is_padded(b)) || (is_whole(a) && is_whole(b) && a.len() == b.len())
}

/// Words and the marks between them, less the spaces. `1,200` may be one number, so it is one word.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split_whitespace() {
        let mut start = 0;
        for (at, mark) in run.match_indices(|c| ",;:=()[]{}<>|\"'".contains(c)) {
            let (before, after) = (&run[start..at], &run[at + 1..]);
            let is_digit_group = mark == ","
                && after.bytes().take_while(u8::is_ascii_digit).count() == 3
                && before.ends_with(|c: char| c.is_ascii_digit())
                && !before
                    .trim_end_matches(|c: char| c.is_ascii_digit())
                    .ends_with('.');
            if !is_digit_group {
                words.extend([before, mark]);
                start = at + 1;
            }
        }
        words.push(&run[start..]);
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Such as `X1.5mm`. Dates, versions and hashes do not fit this.
struct NumberWord<'a> {
    name: &'a str,
    number: &'a str,
    unit: &'a str,
}

impl<'a> NumberWord<'a> {
    fn parse(word: &'a str) -> Option<Self> {
        let rest = word.trim_start_matches(char::is_alphabetic);
        let (unit, number) = recognize_float::<_, ()>.parse(rest).ok()?;
        let is_unit = unit
            .trim_end_matches('.')
            .chars()
            .all(|c| c.is_alphabetic() || "%°/".contains(c));
        let name = &word[..word.len() - rest.len()];
        is_unit.then_some(Self { name, number, unit })
    }
}

impl<'a> Pair<'a> {
    /// If the words are amounts of one thing.
    pub fn of_words(approved: &'a str, new: &'a str, letters: Letters) -> Option<Self> {
        let (approved, new) = (NumberWord::parse(approved)?, NumberWord::parse(new)?);
        let name = approved.name;
        let is_measured = |number: &str| number.contains(['.', '-']);
        let is_coordinate = letters == Letters::BeforeAnyAmount
            || letters == Letters::BeforeDecimals
                && name.len() == 1
                && name != "v"
                && (is_measured(approved.number) || is_measured(new.number));
        let is_amount = (name.is_empty() || is_coordinate)
            && (!name.is_empty() || keeps_padding(approved.number, new.number));
        (is_amount && name == new.name && approved.unit == new.unit).then_some(Self {
            approved: approved.number,
            new: new.number,
        })
    }

    /// The difference, if it is beyond the tolerance.
    pub fn excess(self, tolerance: NumberTolerance) -> Option<f64> {
        let Self { approved, new } = self;
        let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
        let value = |text: &str| text.parse::<f64>().unwrap_or(f64::NAN);
        let (old, now) = (value(approved), value(new));
        let limit = tolerance.absolute().max(tolerance.relative() * old.abs());
        let (difference, rounding) = match (approved.parse::<i128>(), new.parse::<i128>()) {
            // An f64 cannot tell long whole numbers apart.
            (Ok(old), Ok(now)) => (old.abs_diff(now) as f64, 0.0),
            _ if limit == 0.0 && is_whole(approved) && is_whole(new) => (f64::INFINITY, 0.0),
            // So that 1.01 is within 0.01 of 1.
            _ => (
                (old - now).abs(),
                (old.abs() * 2.0 * f64::EPSILON).min(limit * MAX_ROUNDING_SHARE),
            ),
        };
        let within = limit.is_finite() && difference <= limit + rounding;
        (!within).then_some(difference)
    }
}
