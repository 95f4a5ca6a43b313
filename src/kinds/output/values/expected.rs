//! What a value must be, and how one falls short of it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, shortened};
use crate::base::yaml::{Literal, NonNegative};
use crate::kinds::output::json::tree::{Tree, Type};
use crate::kinds::output::numbers::Pair;
use crate::kinds::output::tolerance::NumberTolerance;

const MAX_SHOWN_CHARACTERS: usize = 60;

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, rename = "ExpectedValue")]
pub enum Expected {
    #[schemars(skip)]
    Null(Literal),
    /// Exactly this. In quotes it is text.
    Scalar(Literal),
    /// A list of just these.
    List(Vec<Expected>),
    Map(Bounds),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Bounds {
    /// Of a number, or of all in a list or an object.
    min: Option<f64>,
    max: Option<f64>,
    equals: Option<Box<Expected>>,
    /// How far a number may be from that of `equals`.
    within: Option<NonNegative<f64>>,
    /// How many values the path matches, as `layers[]` does the items of a list.
    count: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Found<'a> {
    Node(&'a Tree, usize),
    /// A cell, or a part of a line.
    Word(&'a str),
}

pub struct Fault {
    /// The JSON node at fault, which may lie below the one that was judged.
    pub node: Option<usize>,
    pub found: String,
    /// Follows `found`.
    pub wanted: String,
    /// Infinite for what has no measure.
    pub excess: f64,
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|it: &f64| it.is_finite())
}

fn is_flag(text: &str) -> bool {
    ["true", "false"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(text))
}

impl Expected {
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::Map(bounds) => bounds.count,
            _ => None,
        }
    }

    pub fn validate(&self) -> Result<()> {
        let inner = |it: &Self| match it.count() {
            Some(_) => Err(Problem::new("`count` belongs right below the path")),
            None => it.validate(),
        };
        let mistake = |message, help| Err(Problem::new(message).help(help));
        match self {
            Self::Scalar(Literal::NumberOrFlag(text))
                if !is_flag(text) && number(text).is_none() =>
            {
                mistake(
                    "this is not a plain decimal number",
                    "if it is text, put it in quotes",
                )
            }
            Self::Null(_) | Self::Scalar(_) => Ok(()),
            Self::List(items) => items.iter().try_for_each(inner),
            Self::Map(Bounds {
                equals: None,
                within: Some(_),
                ..
            }) => mistake(
                "`within` needs `equals`",
                "write `{equals: 2.5, within: 0.01}`",
            ),
            Self::Map(Bounds {
                min: None,
                max: None,
                equals: None,
                count: None,
                ..
            }) => mistake(
                "this asserts nothing",
                "give it `min`, `max`, `equals` or `count`",
            ),
            Self::Map(Bounds { count: Some(0), .. }) => mistake(
                "`count: 0` would hold for a misspelt path too",
                "for an empty list, write `[]` as its value",
            ),
            Self::Map(Bounds {
                min: Some(min),
                max: Some(max),
                ..
            }) if min > max => mistake("`min` is above `max`", "swap them"),
            Self::Map(bounds) => bounds.equals.as_deref().map_or(Ok(()), inner),
        }
    }

    /// The worst.
    pub fn fault_in(&self, found: Found, within: f64) -> Option<Fault> {
        match self {
            Self::Null(literal) | Self::Scalar(literal) => found.unlike(literal, within),
            Self::List(expected) => match found {
                Found::Node(tree, list)
                    if tree.type_of(list) == Type::List
                        && tree.children(list).count() == expected.len() =>
                {
                    let items = expected.iter().zip(tree.children(list));
                    worst(
                        items.filter_map(|(it, item)| it.fault_in(Found::Node(tree, item), within)),
                    )
                }
                _ => Some(found.fault(
                    format!("not a list of {}", counted(expected.len(), "item")),
                    f64::INFINITY,
                )),
            },
            Self::Map(bounds) => {
                let within = bounds.within.map_or(within, NonNegative::get);
                let unequal = bounds
                    .equals
                    .as_ref()
                    .and_then(|it| it.fault_in(found, within));
                worst(unequal.into_iter().chain(bounds.fault_in(found)))
            }
        }
    }
}

impl Bounds {
    fn fault_in(&self, found: Found) -> Option<Fault> {
        let of_one = |found: Found| match (
            found.number().and_then(|it| number(&it)),
            self.min,
            self.max,
        ) {
            (None, ..) => Some(found.fault("not a number".to_owned(), f64::INFINITY)),
            (Some(value), Some(min), _) if value < min => {
                Some(found.fault(format!("below {min}"), min - value))
            }
            (Some(value), _, Some(max)) if value > max => {
                Some(found.fault(format!("above {max}"), value - max))
            }
            _ => None,
        };
        self.min.or(self.max)?;
        let Found::Node(tree, node) = found else {
            return of_one(found);
        };
        let leaves = tree.span(node).filter(|&it| tree.span(it).len() == 1);
        worst(leaves.filter_map(|it| of_one(Found::Node(tree, it))))
    }
}

/// The first of those that are as bad.
fn worst(faults: impl Iterator<Item = Fault>) -> Option<Fault> {
    faults.reduce(|worst, it| if it.excess > worst.excess { it } else { worst })
}

impl Found<'_> {
    /// As it is spelled.
    fn number(self) -> Option<String> {
        match self {
            Self::Node(tree, node) => {
                (tree.type_of(node) == Type::Number).then(|| tree.value(node).into())
            }
            Self::Word(word) => number(word).map(|_| word.to_owned()),
        }
    }

    fn unlike(self, expected: &Literal, within: f64) -> Option<Fault> {
        let (kind, spelling) = match expected {
            Literal::Null => (Type::Null, "null".to_owned()),
            Literal::Text(text) => (
                Type::String,
                serde_json::Value::from(text.as_str()).to_string(),
            ),
            Literal::NumberOrFlag(text) if is_flag(text) => (Type::Boolean, text.to_lowercase()),
            Literal::NumberOrFlag(text) => (Type::Number, text.clone()),
        };
        let mut wanted = format!("not {}", shortened(&spelling, MAX_SHOWN_CHARACTERS));
        if let Some(new) = self.number().filter(|_| kind == Type::Number) {
            let excess = Pair {
                approved: &spelling,
                new: &new,
            }
            .excess(NumberTolerance::of(within))?;
            wanted.extend((within > 0.0).then(|| format!(" to within {within}")));
            return Some(self.fault(wanted, excess));
        }
        let is_alike = match (self, expected) {
            (Self::Node(tree, node), _) => {
                let value = tree.value(node);
                if tree.type_of(node) != kind
                    && value.trim_matches('"') == spelling.trim_matches('"')
                {
                    wanted += ": one is text and the other is not";
                }
                tree.type_of(node) == kind && value == spelling
            }
            (Self::Word(word), Literal::Null) => word.is_empty(),
            (Self::Word(word), Literal::Text(text)) => word == text,
            (Self::Word(word), Literal::NumberOrFlag(text)) => word.eq_ignore_ascii_case(text),
        };
        (!is_alike).then(|| self.fault(wanted, f64::INFINITY))
    }

    fn fault(self, wanted: String, excess: f64) -> Fault {
        let (mut found, mut node) = (String::new(), None);
        match self {
            Self::Node(tree, own) => {
                tree.write(*node.insert(own), 4 * MAX_SHOWN_CHARACTERS + 4, &mut found)
            }
            Self::Word(word) if number(word).is_some() => found += word,
            Self::Word(word) => found = serde_json::Value::from(word).to_string(),
        }
        Fault {
            node,
            found: shortened(&found, MAX_SHOWN_CHARACTERS),
            wanted,
            excess,
        }
    }
}
