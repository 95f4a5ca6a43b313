//! Parameters and bracketed expressions, as RS274NGC defines them. Angles are in degrees.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till1};
use nom::character::complete::{alpha1, char};
use nom::combinator::{cut, opt, peek};
use nom::sequence::{delimited, terminated};

use super::scan::{Parsed, blanks, number, refuse};
use super::word::{Parameter, Value};
use crate::base::problem::{Problem, Result};

/// For `EQ` and `NE`, as in LinuxCNC.
const EQUAL_WITHIN: f64 = 1e-6;
/// How near a parameter's number must be to a whole one, as in LinuxCNC.
const WHOLE_WITHIN: f64 = 1e-4;
const MAX_DEPTH: usize = 64;
const MAX_PARAMETERS: usize = 100_000;
/// From here on, a number stands for the state of the machine on Fanuc controls.
const FIRST_SYSTEM_PARAMETER: u32 = 1000;

/// `None` where only the machine knows.
type Known = Option<f64>;

#[derive(Debug, Default)]
pub struct Parameters {
    values: HashMap<Parameter, Known>,
    taken_as_zero: RefCell<BTreeSet<u32>>,
}

type Operation = fn(f64, f64) -> f64;

/// Each with its precedence. All group from the left.
const OPERATORS: [(&str, u8, Operation); 15] = [
    ("**", 5, f64::powf),
    ("*", 4, |a, b| a * b),
    ("/", 4, |a, b| a / b),
    ("MOD", 4, f64::rem_euclid),
    ("+", 3, |a, b| a + b),
    ("-", 3, |a, b| a - b),
    ("EQ", 2, |a, b| f64::from((a - b).abs() < EQUAL_WITHIN)),
    ("NE", 2, |a, b| f64::from((a - b).abs() >= EQUAL_WITHIN)),
    ("GE", 2, |a, b| f64::from(a >= b)),
    ("GT", 2, |a, b| f64::from(a > b)),
    ("LE", 2, |a, b| f64::from(a <= b)),
    ("LT", 2, |a, b| f64::from(a < b)),
    ("AND", 1, |a, b| f64::from(a != 0.0 && b != 0.0)),
    ("OR", 1, |a, b| f64::from(a != 0.0 || b != 0.0)),
    ("XOR", 1, |a, b| f64::from((a != 0.0) != (b != 0.0))),
];

fn function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name.to_ascii_uppercase().as_str() {
        "ABS" => f64::abs,
        "ACOS" => |x| x.acos().to_degrees(),
        "ASIN" => |x| x.asin().to_degrees(),
        "ATAN" => |x| x.atan().to_degrees(),
        "COS" => |x| x.to_radians().cos(),
        "EXP" => f64::exp,
        "FIX" => f64::floor,
        "FUP" => f64::ceil,
        "LN" => f64::ln,
        "ROUND" => f64::round,
        "SIN" => |x| x.to_radians().sin(),
        "SQRT" => f64::sqrt,
        "TAN" => |x| x.to_radians().tan(),
        _ => return None,
    })
}

impl Parameters {
    pub fn set(&mut self, parameter: Parameter, value: Option<f64>) -> Result<()> {
        self.values.insert(parameter, value);
        if self.values.len() > MAX_PARAMETERS {
            return Err(Problem::new(format!(
                "more than {MAX_PARAMETERS} parameters, which is the limit"
            )));
        }
        Ok(())
    }

    /// The numbers of the parameters that were read before they were set.
    pub fn taken_as_zero(&self) -> Vec<u32> {
        self.taken_as_zero.borrow().iter().copied().collect()
    }

    fn get(&self, parameter: &Parameter) -> Known {
        match (self.values.get(parameter), parameter) {
            (Some(value), _) => *value,
            (None, &Parameter::Numbered(number @ ..FIRST_SYSTEM_PARAMETER)) => {
                self.taken_as_zero.borrow_mut().insert(number);
                Some(0.0)
            }
            (None, _) => None,
        }
    }

    /// `#1 = …`. Fanuc needs no brackets around the right side.
    pub(super) fn assignment<'a>(&self, input: &'a str) -> Parsed<'a, (Parameter, Value<'a>)> {
        let (rest, parameter) = self.parameter(input, 0)?;
        let Some(parameter) = parameter else {
            return refuse(
                input,
                Problem::new("only the machine knows which parameter this sets"),
            );
        };
        let (start, _) = char('=')(blanks(rest))?;
        let (rest, known) = self.expression(start, 0, 0)?;
        Ok((rest, (parameter, value(known, start, rest))))
    }

    /// A word's value that is not a plain number.
    pub(super) fn operand_value<'a>(&self, input: &'a str) -> Parsed<'a, Value<'a>> {
        let (rest, known) = self.operand(input, 0)?;
        Ok((rest, value(known, input, rest)))
    }

    fn expression<'a>(&self, input: &'a str, weakest: u8, depth: usize) -> Parsed<'a, Known> {
        let (mut input, mut left) = self.operand(input, depth)?;
        loop {
            let operator = OPERATORS.map(|(name, precedence, apply)| {
                tag_no_case(name).map(move |_| (precedence, apply))
            });
            let (rest, found) = opt(alt(operator)).parse(blanks(input))?;
            let Some((precedence, apply)) = found.filter(|(precedence, _)| *precedence >= weakest)
            else {
                return Ok((input, left));
            };
            let (rest, right) =
                cut(|rest| self.expression(rest, precedence + 1, depth + 1)).parse(rest)?;
            (_, left) = finite(
                blanks(input),
                left.zip(right).map(|(left, right)| apply(left, right)),
            )?;
            input = rest;
        }
    }

    fn operand<'a>(&self, input: &'a str, depth: usize) -> Parsed<'a, Known> {
        let input = blanks(input);
        if depth > MAX_DEPTH {
            let message = format!("nested more than {MAX_DEPTH} deep, the limit for an expression");
            return refuse(input, Problem::new(message));
        }
        match input.as_bytes().first() {
            Some(b'[') => {
                let (rest, known) =
                    cut(|rest| self.expression(rest, 0, depth + 1)).parse(&input[1..])?;
                cut(char(']')).map(|_| known).parse(blanks(rest))
            }
            Some(b'#') => {
                let (rest, parameter) = cut(|input| self.parameter(input, depth)).parse(input)?;
                Ok((rest, parameter.and_then(|parameter| self.get(&parameter))))
            }
            Some(b'+') => self.operand(&input[1..], depth + 1),
            Some(b'-') => {
                let (rest, known) = self.operand(&input[1..], depth + 1)?;
                Ok((rest, known.map(|value| -value)))
            }
            _ => alt((number.map(Some), |input| self.call(input, depth))).parse(input),
        }
    }

    fn call<'a>(&self, input: &'a str, depth: usize) -> Parsed<'a, Known> {
        let (rest, (name, apply)) = terminated(alpha1, |rest| peek(char('[')).parse(blanks(rest)))
            .map_opt(|name| Some((name, function(name)?)))
            .parse(input)?;
        let (rest, argument) = self.operand(rest, depth + 1)?;
        if name.eq_ignore_ascii_case("ATAN")
            && let Some(divisor) = blanks(rest).strip_prefix('/')
            && blanks(divisor).starts_with('[')
        {
            let (rest, x) = self.operand(divisor, depth + 1)?;
            return Ok((rest, argument.zip(x).map(|(y, x)| y.atan2(x).to_degrees())));
        }
        let (_, known) = finite(input, argument.map(apply))?;
        Ok((rest, known))
    }

    fn parameter<'a>(&self, input: &'a str, depth: usize) -> Parsed<'a, Option<Parameter>> {
        let (rest, _) = char('#')(input)?;
        let name = delimited(
            char('<'),
            take_till1(|character| character == '>'),
            char('>'),
        );
        if let (rest, Some(name)) = opt(name).parse(blanks(rest))? {
            return Ok((
                rest,
                Some(Parameter::Named(name.replace(' ', "").to_lowercase())),
            ));
        }
        match self.operand(rest, depth + 1)? {
            (_, Some(number)) if number < 0.0 || (number - number.round()).abs() > WHOLE_WITHIN => {
                refuse(
                    input,
                    Problem::new(format!("there is no parameter number {number}")),
                )
            }
            (rest, number) => Ok((
                rest,
                number.map(|number| Parameter::Numbered(number.round() as u32)),
            )),
        }
    }
}

fn value<'a>(known: Known, start: &'a str, rest: &str) -> Value<'a> {
    known.map_or(
        Value::Unknown(start[..start.len() - rest.len()].trim()),
        Value::Number,
    )
}

fn finite(at: &str, known: Known) -> Parsed<'_, Known> {
    if known.is_some_and(|value| !value.is_finite()) {
        let problem = Problem::new("the expression has no value");
        return refuse(
            at,
            problem.help("look for a division by zero, or a function outside its range"),
        );
    }
    Ok((at, known))
}
