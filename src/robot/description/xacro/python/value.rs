//! Python's values: their truth, their equality and their spelling.

use std::rc::Rc;

use super::syntax::Lambda;
use crate::base::problem::{Problem, Result};
use crate::robot::description::xacro::scope::Scope;
use crate::robot::description::xacro::{fault, unsupported};

/// Below this an `f64` holds every whole number, so arithmetic on them is exact.
const WHOLE_LIMIT: f64 = (1_u64 << 53) as f64;
const SMALLEST_SIZE: usize = 8;

#[derive(Clone)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    Sequence(Kind, Rc<Collection<Value>>),
    Dict(Rc<Collection<(Value, Value)>>),
    Lambda(Rc<Lambda>, Scope),
    /// A function or a module.
    Builtin(&'static str),
    /// A rare form of YAML scalar. It is refused only when it is used.
    Unread,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    List,
    Tuple,
    /// A range, or the keys, values or items of a dict: only to be gone through.
    View,
}

pub struct Collection<T> {
    pub entries: Vec<T>,
    /// Kept, since shared parts would make counting take exponential time.
    size: usize,
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Value {
    pub fn sequence(kind: Kind, entries: Vec<Self>) -> Self {
        let size = entries
            .iter()
            .map(Self::size)
            .fold(SMALLEST_SIZE, usize::saturating_add);
        Self::Sequence(kind, Rc::new(Collection { entries, size }))
    }

    /// A repeated key keeps its first place and its last value.
    pub fn dict(pairs: Vec<(Self, Self)>) -> Result<Self> {
        let mut entries: Vec<(Self, Self)> = Vec::new();
        for (key, value) in pairs {
            match key.position_among(entries.iter().map(|entry| &entry.0))? {
                Some(index) => entries[index].1 = value,
                None => entries.push((key, value)),
            }
        }
        let sizes = entries
            .iter()
            .flat_map(|(key, value)| [key.size(), value.size()]);
        let size = sizes.fold(SMALLEST_SIZE, usize::saturating_add);
        Ok(Self::Dict(Rc::new(Collection { entries, size })))
    }

    /// `number` has no fraction.
    pub fn whole(number: f64) -> Result<Self> {
        match number.abs() < WHOLE_LIMIT {
            true => Ok(Self::Int(number as i64)),
            false => Err(unsupported("a whole number of 2**53 or more")),
        }
    }

    /// About its length as a text.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len().max(SMALLEST_SIZE),
            Self::Sequence(_, items) => items.size,
            Self::Dict(dict) => dict.size,
            _ => SMALLEST_SIZE,
        }
    }

    /// How much must be gone through to find one item.
    pub fn breadth(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Dict(dict) => dict.entries.len(),
            _ => 0,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "a whole number",
            Self::Float(_) => "a float",
            Self::Text(_) => "a text",
            Self::Sequence(Kind::List, _) => "a list",
            Self::Sequence(Kind::Tuple, _) => "a tuple",
            Self::Sequence(Kind::View, _) => "a range or a view of a dict",
            Self::Dict(_) => "a dict",
            Self::Lambda(..) | Self::Builtin(_) => "a function",
            Self::Unread => "a YAML date or number that is not plain decimal",
        }
    }

    pub fn unfit(&self, purpose: &str) -> Problem {
        unsupported(format!("{} {purpose}", self.kind()))
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(*number),
            other => other.integer().map(|number| number as f64),
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Bool(truth) => Some(i64::from(*truth)),
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// Python's `float`.
    pub fn float(&self) -> Result<f64> {
        match self {
            Self::Text(text) => text
                .trim()
                .parse()
                .map_err(|_| fault(format!("`{text}` is not a number"))),
            other => other.number().ok_or_else(|| other.unfit("as a number")),
        }
    }

    /// What xacro makes of a value that it stores: a text that spells a number or a boolean becomes one,
    /// and one in single quotes loses them.
    pub fn retyped(self) -> Result<Self> {
        let Self::Text(text) = &self else {
            return Ok(self);
        };
        if let Some(inside) = text
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''))
        {
            return Ok(inside.into());
        }
        Ok(match (&**text, self.float()) {
            (_, Ok(number)) if spells_integer(text) => Self::whole(number)?,
            (_, Ok(number)) => Self::Float(number),
            ("true" | "True", _) => Self::Bool(true),
            ("false" | "False", _) => Self::Bool(false),
            _ => self,
        })
    }

    pub fn is_true(&self) -> Result<bool> {
        Ok(match self {
            Self::None => false,
            Self::Text(text) => !text.is_empty(),
            Self::Sequence(_, items) => !items.entries.is_empty(),
            Self::Dict(dict) => !dict.entries.is_empty(),
            other => {
                other
                    .number()
                    .ok_or_else(|| other.unfit("as a condition"))?
                    != 0.0
            }
        })
    }

    /// What a `for` would go through.
    pub fn items(&self) -> Result<Vec<Self>> {
        Ok(match self {
            Self::Text(text) => text.split_inclusive(|_| true).map(Self::from).collect(),
            Self::Sequence(_, items) => items.entries.clone(),
            Self::Dict(dict) => dict.entries.iter().map(|entry| entry.0.clone()).collect(),
            other => return Err(other.unfit("as a list")),
        })
    }

    pub fn position_among<'a>(
        &self,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Option<usize>> {
        for (index, other) in others.into_iter().enumerate() {
            if self.equals_as_item(other)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Inside a collection Python first asks whether the two are one object, which shows with NaN.
    fn equals_as_item(&self, other: &Self) -> Result<bool> {
        match self.number().is_some_and(f64::is_nan) {
            true => Err(unsupported("comparing NaN in a list")),
            false => self.equals(other),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool> {
        for side in [self, other] {
            if matches!(
                side,
                Self::Sequence(Kind::View, _) | Self::Lambda(..) | Self::Builtin(_) | Self::Unread
            ) {
                return Err(side.unfit("in a comparison"));
            }
        }
        Ok(match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Sequence(kind, a), Self::Sequence(other_kind, b)) => {
                let mut same = kind == other_kind && a.entries.len() == b.entries.len();
                for (a, b) in a.entries.iter().zip(&b.entries) {
                    same = same && a.equals_as_item(b)?;
                }
                same
            }
            (Self::Dict(a), Self::Dict(b)) if a.entries.len() != b.entries.len() => false,
            (Self::Dict(a), Self::Dict(_)) => {
                a.entries.is_empty() || return Err(self.unfit("in a comparison"))
            }
            (a, b) => a.number().is_some() && a.number() == b.number(),
        })
    }

    /// Python's `str`.
    pub fn text(&self) -> Result<Rc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            other => Ok(other.repr()?.into()),
        }
    }

    fn repr(&self) -> Result<String> {
        let listed = |items: &[Self]| {
            items
                .iter()
                .map(Self::repr)
                .collect::<Result<Vec<_>>>()
                .map(|it| it.join(", "))
        };
        Ok(match self {
            Self::None => "None".to_owned(),
            Self::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
            Self::Int(number) => number.to_string(),
            Self::Float(number) => spell_float(*number),
            Self::Text(text)
                if text
                    .chars()
                    .all(|c| matches!(c, ' '..='~') && c != '\'' && c != '\\') =>
            {
                format!("'{text}'")
            }
            Self::Text(_) => return Err(unsupported("printing a list of texts that need escapes")),
            Self::Sequence(Kind::List, items) => format!("[{}]", listed(&items.entries)?),
            Self::Sequence(Kind::Tuple, items) if items.entries.len() == 1 => {
                format!("({},)", listed(&items.entries)?)
            }
            Self::Sequence(Kind::Tuple, items) => format!("({})", listed(&items.entries)?),
            Self::Dict(dict) => {
                let entry =
                    |(key, value): &(Self, Self)| Ok(format!("{}: {}", key.repr()?, value.repr()?));
                let entries = dict.entries.iter().map(entry).collect::<Result<Vec<_>>>()?;
                format!("{{{}}}", entries.join(", "))
            }
            other => return Err(other.unfit("as a text")),
        })
    }
}

pub fn spells_integer(text: &str) -> bool {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Rust's `{:?}` has Python's digits, and turns to an exponent at the same sizes.
fn spell_float(number: f64) -> String {
    let text = format!("{number:?}").to_lowercase();
    let Some((digits, exponent)) = text.split_once('e') else {
        return text;
    };
    match exponent.strip_prefix('-') {
        Some(exponent) => format!("{digits}e-{exponent:0>2}"),
        None => format!("{digits}e+{exponent:0>2}"),
    }
}
