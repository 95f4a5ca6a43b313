//! Whether two entries are the same but for numbers within the tolerance.

use nom::Parser;
use nom::number::complete::recognize_float;

use super::keys::{NumberTolerance, OutputFormat};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Likeness {
    Same,
    /// Only numbers differ; the largest difference beyond the tolerance.
    NumbersOff(f64),
    Other,
}

pub fn likeness(
    approved: &str,
    new: &str,
    format: OutputFormat,
    tolerance: NumberTolerance,
) -> Likeness {
    if approved == new {
        return Likeness::Same;
    }
    let is_exact = tolerance == NumberTolerance::default();
    let numbers = match format {
        OutputFormat::Json => json_numbers(approved, new),
        OutputFormat::Csv | OutputFormat::Text => numbers_in_words(approved, new, is_exact),
    };
    let Some(numbers) = numbers else {
        return Likeness::Other;
    };
    let beyond = numbers
        .into_iter()
        .filter_map(|(approved, new)| excess(approved, new, tolerance));
    match beyond.reduce(f64::max) {
        Some(largest) => Likeness::NumbersOff(largest),
        // With no tolerance, text is compared as it is spelled.
        None if format == OutputFormat::Text && is_exact => Likeness::Other,
        None => Likeness::Same,
    }
}

type Pairs<'a> = Vec<(&'a str, &'a str)>;

/// Strings in JSON are compared exactly, digits and all.
fn json_numbers<'a>(approved: &'a str, new: &'a str) -> Option<Pairs<'a>> {
    let split = |entry: &'a str| {
        entry
            .rsplit_once(": ")
            .filter(|(_, value)| value.parse::<f64>().is_ok())
    };
    let (approved, new) = (split(approved)?, split(new)?);
    (approved.0 == new.0).then(|| vec![(approved.1, new.1)])
}

/// The numbers that differ, if nothing else does. Columns that are padded may shift.
fn numbers_in_words<'a>(approved: &'a str, new: &'a str, is_exact: bool) -> Option<Pairs<'a>> {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let is_indented_alike = indent(approved) == indent(new);
    let (approved, new) = (words(approved), words(new));
    // Indentation may be structure, as in YAML, unless it pads a number.
    let starts_with_number = || {
        new.first()
            .and_then(|word| parts(word))
            .is_some_and(|parts| parts.0.is_empty())
    };
    if !is_indented_alike && !starts_with_number() {
        return None;
    }
    if approved.len() != new.len() {
        return None;
    }
    let pair = |(approved, new): (&'a str, &'a str)| {
        let ((name, old, unit), (other_name, new, other_unit)) = (parts(approved)?, parts(new)?);
        // `X1.5` is a coordinate, but `G1`, `layer7` and `v1.10` are names.
        let is_measured = |number: &str| number.contains(['.', '-']);
        let is_coordinate =
            !is_exact && name.len() == 1 && name != "v" && (is_measured(old) || is_measured(new));
        let is_amount = name.is_empty() || is_coordinate;
        (is_amount && (name, unit) == (other_name, other_unit)).then_some((old, new))
    };
    let differing = approved
        .into_iter()
        .zip(new)
        .filter(|(approved, new)| approved != new);
    let pairs: Pairs = differing.map(pair).collect::<Option<_>>()?;
    (!is_exact || !pairs.is_empty()).then_some(pairs)
}

/// Words and the marks between them, less the spaces. `1,200` may be one number, so it is one word.
fn words(text: &str) -> Vec<&str> {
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

/// Letters, a number, and a unit. Dates, versions and hashes do not fit this.
fn parts(word: &str) -> Option<(&str, &str, &str)> {
    let rest = word.trim_start_matches(char::is_alphabetic);
    let (unit, number) = recognize_float::<_, ()>.parse(rest).ok()?;
    let is_unit = unit
        .trim_end_matches('.')
        .chars()
        .all(|c| c.is_alphabetic() || "%°/".contains(c));
    is_unit.then_some((&word[..word.len() - rest.len()], number, unit))
}

/// The difference, if it is beyond the tolerance.
fn excess(approved: &str, new: &str, tolerance: NumberTolerance) -> Option<f64> {
    let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
    let value = |text: &str| text.parse::<f64>().unwrap_or(f64::NAN);
    let (old, now) = (value(approved), value(new));
    let limit = tolerance.absolute.max(tolerance.relative * old.abs());
    let (difference, rounding) = match (approved.parse::<i128>(), new.parse::<i128>()) {
        // An f64 cannot tell long whole numbers apart.
        (Ok(old), Ok(now)) => (old.abs_diff(now) as f64, 0.0),
        _ if limit == 0.0 && is_whole(approved) && is_whole(new) => (f64::INFINITY, 0.0),
        // So that 1.01 is within 0.01 of 1.
        _ => (
            (old - now).abs(),
            (old.abs() * 2.0 * f64::EPSILON).min(limit * 1e-6),
        ),
    };
    let within = limit.is_finite() && difference <= limit + rounding;
    (!within).then_some(difference)
}
