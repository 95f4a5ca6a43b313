//! The smallest parsers, and how any parser fails.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};

use crate::base::problem::Problem;

/// Why parsing stopped, and at which remainder of the line.
#[derive(Debug)]
pub struct Stop<'a> {
    pub rest: &'a str,
    pub cause: Option<Problem>,
}

pub type Parsed<'a, T> = nom::IResult<&'a str, T, Stop<'a>>;

impl<'a> nom::error::ParseError<&'a str> for Stop<'a> {
    fn from_error_kind(rest: &'a str, _: nom::error::ErrorKind) -> Self {
        Self { rest, cause: None }
    }

    fn append(_: &str, _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }
}

pub fn refuse<'a, T>(rest: &'a str, cause: Problem) -> Parsed<'a, T> {
    Err(nom::Err::Failure(Stop {
        rest,
        cause: Some(cause),
    }))
}

/// Besides the usual: a non-breaking space, and the Ctrl-Z that ends a DOS file.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{1a}'
}

pub fn blanks(input: &str) -> &str {
    input.trim_start_matches(is_blank)
}

/// A decimal number. It has no exponent: `X1E5` is two words.
pub fn number(input: &str) -> Parsed<'_, f64> {
    // Not `digit0`: at the end of a `str`, nom 8.0 has `recognize` lose what it matched.
    let whole = recognize((digit1, opt((char('.'), opt(digit1)))));
    let digits = alt((whole, recognize((char('.'), digit1))));
    let (rest, (sign, _, digits)) =
        (opt(one_of("+-")), take_while(is_blank), digits).parse(input)?;
    match digits.parse::<f64>() {
        Ok(size) if size.is_finite() => Ok((rest, if sign == Some('-') { -size } else { size })),
        _ => refuse(input, Problem::new("the number is too large")),
    }
}
