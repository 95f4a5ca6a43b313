//! Whether two entries are the same but for numbers within the tolerance.

use nom::Parser;
use nom::number::complete::recognize_float;

use crate::case::output::{NumberTolerance, OutputFormat};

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
    let numbers = match format {
        OutputFormat::Json => json_numbers(approved, new),
        OutputFormat::Csv | OutputFormat::Text => numbers_in_words(approved, new),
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
        None if format == OutputFormat::Text && tolerance == NumberTolerance::default() => {
            Likeness::Other
        }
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
fn numbers_in_words<'a>(approved: &'a str, new: &'a str) -> Option<Pairs<'a>> {
    let (approved, new) = (words(approved), words(new));
    if approved.len() != new.len() {
        return None;
    }
    let pair = |(approved, new): (&'a str, &'a str)| {
        let ((name, old, unit), (other_name, new, other_unit)) = (parts(approved)?, parts(new)?);
        // `X1.5` is a coordinate, but `G1` and `layer7` are names.
        let is_amount = name.is_empty() || old.contains('.') || new.contains('.');
        (is_amount && (name, unit) == (other_name, other_unit)).then_some((old, new))
    };
    let differing = approved
        .into_iter()
        .zip(new)
        .filter(|(approved, new)| approved != new);
    differing
        .map(pair)
        .collect::<Option<Pairs>>()
        .filter(|pairs| !pairs.is_empty())
}

/// Words and the marks between them, less the spaces.
fn words(text: &str) -> Vec<&str> {
    let is_mark = |c: char| ",;:=()[]{}<>|\"'".contains(c);
    let mut words = Vec::new();
    for piece in text
        .split_whitespace()
        .flat_map(|word| word.split_inclusive(is_mark))
    {
        let word = piece.strip_suffix(is_mark).unwrap_or(piece);
        words.extend(
            [word, &piece[word.len()..]]
                .into_iter()
                .filter(|part| !part.is_empty()),
        );
    }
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
