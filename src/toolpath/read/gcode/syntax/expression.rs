//! Parameters and bracketed expressions, as RS274NGC defines them. Angles are in degrees.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till1};
use nom::character::complete::{alpha1, char};
use nom::combinator::{cut, opt, peek};
use nom::sequence::{delimited, terminated};

use super::scan::{Parsed, Stop, blanks, number, refuse};
use super::word::{Parameter, Value};
use crate::base::problem::{Problem, Result};

/// For `EQ`, `NE`, `GE` and `LE`, as in LinuxCNC 2.9.
const EQUAL_WITHIN: f64 = 1e-6;
/// How near a parameter's number must be to a whole one, as in LinuxCNC.
const WHOLE_WITHIN: f64 = 1e-4;
const MAX_DEPTH: usize = 64;
const MAX_PARAMETERS: usize = 100_000;
/// From here on, a number stands for the state of the machine on Fanuc controls.
const FIRST_SYSTEM_PARAMETER: u32 = 1000;

/// Up to here, numbers are a subroutine's arguments.
const LAST_ARGUMENT: u32 = 30;

/// `None` where only the machine knows.
type Known = Option<f64>;

#[derive(Debug, Default)]
pub struct Parameters {
    values: HashMap<Parameter, Known>,
    /// The parameters of the running subroutine or, outside any, of the program.
    locals: HashMap<Parameter, Known>,
    taken_as_zero: RefCell<BTreeSet<u32>>,
    /// Those of them that outlast a program, since they were last taken.
    unset_reads: RefCell<BTreeSet<u32>>,
}

/// What a subroutine does not share with its caller.
pub struct Locals {
    values: HashMap<Parameter, Known>,
    shares_numbers: bool,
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
    ("GE", 2, |a, b| f64::from(a > b - EQUAL_WITHIN)),
    ("GT", 2, |a, b| f64::from(a > b)),
    ("LE", 2, |a, b| f64::from(a < b + EQUAL_WITHIN)),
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

impl Parameter {
    pub fn is_local(&self) -> bool {
        match self {
            Self::Numbered(number) => *number <= LAST_ARGUMENT,
            Self::Named(name) => !name.starts_with('_'),
        }
    }

    /// Setting it may set an offset.
    pub fn is_system(&self) -> bool {
        matches!(self, Self::Numbered(FIRST_SYSTEM_PARAMETER..))
    }
}

impl Parameters {
    pub fn set(&mut self, parameter: Parameter, value: Option<f64>) -> Result<()> {
        let scope = match parameter.is_local() {
            true => &mut self.locals,
            false => &mut self.values,
        };
        scope.insert(parameter, value);
        if scope.len() > MAX_PARAMETERS {
            return Err(Problem::new(format!(
                "more than {MAX_PARAMETERS} parameters, which is the limit"
            )));
        }
        Ok(())
    }

    /// Starts a subroutine, and gives its caller's parameters. With no `arguments`, as under M98,
    /// it shares the numbered ones.
    pub fn enter(&mut self, arguments: Option<&[Known]>) -> Locals {
        let values = std::mem::take(&mut self.locals);
        for number in 1..=LAST_ARGUMENT {
            let parameter = Parameter::Numbered(number);
            let value = match arguments {
                Some(given) => Some(*given.get(number as usize - 1).unwrap_or(&Some(0.0))),
                None => values.get(&parameter).copied(),
            };
            self.locals.extend(value.map(|value| (parameter, value)));
        }
        let shares_numbers = arguments.is_none();
        Locals {
            values,
            shares_numbers,
        }
    }

    pub fn leave(&mut self, callers: Locals) {
        let own = std::mem::replace(&mut self.locals, callers.values).into_iter();
        let is_shared =
            |it: &Parameter| callers.shares_numbers && matches!(it, Parameter::Numbered(_));
        self.locals
            .extend(own.filter(|(parameter, _)| is_shared(parameter)));
    }

    /// The values in brackets that make up `text`, as after an O word. `None` if it is anything else.
    pub fn bracketed(&self, text: &str) -> Result<Option<Vec<Known>>> {
        let (mut rest, mut values) = (blanks(text), Vec::new());
        while rest.starts_with('[') && values.len() < LAST_ARGUMENT as usize {
            match self.operand(rest, 0) {
                Ok((after, value)) => {
                    rest = blanks(after);
                    values.push(value);
                }
                Err(nom::Err::Failure(Stop {
                    cause: Some(cause), ..
                })) => return Err(cause),
                Err(_) => return Ok(None),
            }
        }
        Ok(rest.is_empty().then_some(values))
    }

    /// The numbers of the parameters that were read before they were set.
    pub fn taken_as_zero(&self) -> Vec<u32> {
        self.taken_as_zero.borrow().iter().copied().collect()
    }

    pub fn has_unset_reads(&self) -> bool {
        !self.unset_reads.borrow().is_empty()
    }

    pub fn take_unset_reads(&mut self) -> BTreeSet<u32> {
        self.unset_reads.take()
    }

    fn lookup(&self, parameter: &Parameter) -> Option<&Known> {
        self.locals
            .get(parameter)
            .or_else(|| self.values.get(parameter))
    }

    fn get(&self, parameter: &Parameter) -> Known {
        match (self.lookup(parameter), parameter) {
            (Some(value), _) => *value,
            (None, &Parameter::Numbered(number @ ..FIRST_SYSTEM_PARAMETER)) => {
                self.taken_as_zero.borrow_mut().insert(number);
                self.unset_reads
                    .borrow_mut()
                    .extend((!parameter.is_local()).then_some(number));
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
            _ if input
                .get(..7)
                .is_some_and(|it| it.eq_ignore_ascii_case("EXISTS[")) =>
            {
                let rest = &input[7..];
                let (rest, parameter) =
                    cut(|rest| self.parameter(blanks(rest), depth)).parse(rest)?;
                let (rest, _) = cut(char(']')).parse(blanks(rest))?;
                // A global one may be the machine's.
                let exists = parameter.and_then(|it| match self.lookup(&it) {
                    Some(_) => Some(1.0),
                    None => it.is_local().then_some(0.0),
                });
                Ok((rest, exists))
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
