//! What a program computes with.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::name::Name;
use crate::base::problem::{Problem, Result};
use crate::base::text::{printable, shortened};
use crate::toolpath::compare::hash_of;
use crate::toolpath::posture::{AxisValues, NO_AXES};

/// A longer account of what is unknown is cut short, and ends in a hash of the whole.
const MAX_UNKNOWN_CHARACTERS: usize = 160;
/// In a record that was unknown before some of its fields were set, what stands for the others.
pub const REST: Name = Name::of("…");

#[derive(Debug, Clone)]
pub enum Value {
    Number(f64),
    /// KRL's INT, which is divided without a remainder.
    Whole(f64),
    Bool(bool),
    Text(Arc<str>),
    /// A word of the language's own: `fine`, `#BASE`.
    Symbol(Name),
    List(Arc<[Value]>),
    Record(Arc<Vec<(Name, Value)>>),
    Point(Arc<Point>),
    /// Only the controller has it. It is told by how it comes about: `R[1] + 5`.
    Unknown(Arc<str>),
}

/// A pose or a set of joint values, in a language's own units. A program may hold a great many.
#[derive(Debug, Clone)]
pub struct Point {
    pub values: AxisValues,
    pub is_joint: bool,
    pub external: AxisValues,
    pub configuration: Name,
    /// The numbers of the work frame and the tool that it was taught with.
    pub frames: [Option<u32>; 2],
}

impl Point {
    /// A pose, with nothing else known of it.
    #[inline]
    pub fn new(values: AxisValues, configuration: Name) -> Self {
        Self {
            values,
            is_joint: false,
            external: NO_AXES,
            configuration,
            frames: [None; 2],
        }
    }
}

impl Value {
    pub fn unknown(how: impl Display) -> Self {
        let how = how.to_string();
        Self::Unknown(match how.chars().count() > MAX_UNKNOWN_CHARACTERS {
            true => {
                let hash = hash_of(how.to_uppercase());
                format!("{} {hash:x}", shortened(&how, MAX_UNKNOWN_CHARACTERS / 2)).into()
            }
            false => how.into(),
        })
    }

    pub const fn symbol(word: &'static str) -> Self {
        Self::Symbol(Name::of(word))
    }

    pub fn numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::List(numbers.into_iter().map(Self::Number).collect())
    }

    pub fn record(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Self {
        let fields = fields.into_iter().map(|(name, it)| (Name::of(name), it));
        Self::Record(Arc::new(fields.collect()))
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Whole(number) => Some(*number),
            _ => None,
        }
    }

    #[inline]
    pub fn number(&self, what: &str) -> Result<f64> {
        self.as_number()
            .ok_or_else(|| self.will_not_do(what, "a number"))
    }

    #[inline]
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// A list of just so many numbers.
    #[inline]
    pub fn array<const N: usize>(&self, what: &str) -> Result<[f64; N]> {
        let items: &[Value; N] = (self.items().try_into())
            .map_err(|_| self.will_not_do(what, &format!("a list of {N} numbers")))?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number(what)?;
        }
        Ok(numbers)
    }

    /// `None` if it is no record, or has no such field.
    #[inline]
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Self::Record(fields) = self else {
            return None;
        };
        fields.iter().find(|it| it.0.is(name)).map(|it| &it.1)
    }

    /// What was unknown stays so in all other fields.
    pub fn set_field(&mut self, name: &Name, value: Value) {
        if !matches!(self, Self::Record(_)) {
            *self = Self::Record(Arc::new(vec![(REST, self.clone())]));
        }
        if let Self::Record(fields) = self {
            let fields = Arc::make_mut(fields);
            match fields.iter_mut().find(|it| it.0 == *name) {
                Some(field) => field.1 = value,
                None => fields.push((name.clone(), value)),
            }
        }
    }

    /// As in KRL, where assigning a record sets only the fields that it has.
    pub fn updated_by(mut self, later: Value) -> Value {
        match (&self, &later) {
            (Self::Record(_) | Self::Unknown(_), Self::Record(fields))
                if later.field(&REST).is_none() =>
            {
                fields
                    .iter()
                    .for_each(|(name, it)| self.set_field(name, it.clone()));
                self
            }
            _ => later,
        }
    }

    pub fn is_symbol(&self, word: &str) -> bool {
        matches!(self, Self::Symbol(name) if name.is(word))
    }

    /// The first part of it that is not known.
    pub fn first_unknown(&self) -> Option<&str> {
        match self {
            Self::Unknown(how) => Some(how),
            Self::List(items) => items.iter().find_map(Self::first_unknown),
            Self::Record(fields) => fields.iter().find_map(|it| it.1.first_unknown()),
            _ => None,
        }
    }

    /// Takes one from `room` for each of its parts, and more the deeper they lie. False if that runs out.
    pub fn fits(&self, room: &mut usize, weight: usize) -> bool {
        let Some(left) = room.checked_sub(weight) else {
            return false;
        };
        *room = left;
        match self {
            Self::List(items) => items.iter().all(|it| it.fits(room, 2 * weight)),
            Self::Record(fields) => fields.iter().all(|it| it.1.fits(room, 2 * weight)),
            _ => true,
        }
    }

    /// It stands for `what`, which must be `needed`.
    #[cold]
    pub fn will_not_do(&self, what: &str, needed: &str) -> Problem {
        let shown = |text: &str| printable(&shortened(text, 80));
        match self.first_unknown() {
            Some(how) => {
                Problem::new(format!("{what} rests on `{}`, which the program does not give", shown(how)))
                    .help("give a pose that the controller holds under `frames`, and a number under `values`; a file that declares it must be beside the program")
            }
            None => Problem::new(format!("{what} is `{}`, not {needed}", shown(&self.to_string()))),
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        use Value::*;
        match (self, other) {
            (Number(a) | Whole(a), Number(b) | Whole(b)) => a == b,
            (Bool(a), Bool(b)) => a == b,
            (Symbol(a), Symbol(b)) => a == b,
            (Text(a), Text(b)) | (Unknown(a), Unknown(b)) => Arc::ptr_eq(a, b) || a == b,
            (List(a), List(b)) => Arc::ptr_eq(a, b) || a == b,
            (Record(a), Record(b)) => Arc::ptr_eq(a, b) || a == b,
            (Point(a), Point(b)) => Arc::ptr_eq(a, b) || self.to_string() == other.to_string(),
            _ => false,
        }
    }
}

/// Items with `between` them.
pub fn joined<I: IntoIterator<Item: Display> + Clone>(items: I, between: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(place, it)| write!(f, "{}{it}", if place == 0 { "" } else { between }))
    })
}

/// One spelling for each value, however a file has it.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Fifteen digits, so that 0.1 + 0.2 reads as 0.3.
        let tidy = |number: &f64| match number.fract() == 0.0 {
            true => number + 0.0,
            false => format!("{number:.14e}").parse().unwrap_or(*number),
        };
        match self {
            Self::Number(number) | Self::Whole(number) => tidy(number).fmt(f),
            Self::Bool(flag) => f.write_str(if *flag { "TRUE" } else { "FALSE" }),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Symbol(name) => name.fmt(f),
            Self::List(items) => write!(f, "[{}]", joined(items.iter(), ", ")),
            Self::Record(fields) => {
                let fields = fields.iter().map(|(name, it)| format!("{name} {it}"));
                write!(f, "{{{}}}", joined(fields, ", "))
            }
            Self::Point(point) if point.values.iter().all(|it| it.is_nan()) => {
                point.configuration.fmt(f)
            }
            Self::Point(point) => {
                let all = point
                    .values
                    .iter()
                    .chain(point.external.iter().filter(|it| !it.is_nan()));
                write!(
                    f,
                    "[{}]{}",
                    joined(all.map(tidy), ", "),
                    point.configuration
                )
            }
            Self::Unknown(how) => how.fmt(f),
        }
    }
}
