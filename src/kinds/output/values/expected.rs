//! What a value must be, and how one falls short of it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::text::{counted, shortened};
use crate::base::yaml::{Literal, NonNegative};
use crate::kinds::output::json::tree::{Tree, Type, quoted};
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
    /// How many values the path matches; or, if it has no wildcard and leads to a list, how many items that has.
    count: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Found<'a> {
    Node(&'a Tree, usize),
    /// A cell, or a part of a line.
    Word(&'a str),
    /// A cell in which `1.10` is not `1.1`.
    Name(&'a str),
}

pub struct Fault {
    /// The JSON node at fault, which may lie below the one that was judged.
    pub node: Option<usize>,
    pub found: String,
    /// Follows `found`.
    pub wanted: String,
    excess: Option<f64>,
}

/// An entry, and in CSV a column.
type Place = (usize, Option<usize>);

#[derive(Default)]
pub struct Faults {
    /// What is being judged.
    pub place: Place,
    pub count: usize,
    /// The number that is farthest off, and the first that has no measure. Neither may hide the other.
    pub worst: [Option<(Fault, Place)>; 2],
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
            Self::Map(Bounds {
                min: Some(min),
                max: Some(max),
                ..
            }) if min > max => mistake("`min` is above `max`", "swap them"),
            Self::Map(bounds) => bounds.equals.as_deref().map_or(Ok(()), inner),
        }
    }

    /// Adds one for each value that is wrong, in a list too.
    pub fn add_faults(&self, found: Found, within: f64, faults: &mut Faults) {
        match (self, found) {
            (Self::Null(literal) | Self::Scalar(literal), _) => {
                faults.extend(found.unlike(literal, within))
            }
            (Self::List(expected), Found::Node(tree, list))
                if tree.type_of(list) == Type::List
                    && tree.children(list).count() == expected.len() =>
            {
                for (expected, item) in expected.iter().zip(tree.children(list)) {
                    expected.add_faults(Found::Node(tree, item), within, faults);
                }
            }
            (Self::List(expected), _) => faults.extend([found.fault(
                format!("not a list of {}", counted(expected.len(), "item")),
                None,
            )]),
            (Self::Map(bounds), _) => {
                let within = bounds.within.map_or(within, NonNegative::get);
                bounds
                    .equals
                    .iter()
                    .for_each(|it| it.add_faults(found, within, faults));
                match found {
                    Found::Node(tree, node) => {
                        let leaves = tree.span(node).filter(|&it| tree.span(it).len() == 1);
                        faults
                            .extend(leaves.filter_map(|it| bounds.fault_in(Found::Node(tree, it))));
                    }
                    _ => faults.extend(bounds.fault_in(found)),
                }
            }
        }
    }
}

impl Bounds {
    fn fault_in(&self, found: Found) -> Option<Fault> {
        self.min.or(self.max)?;
        match (
            found.number().and_then(|it| number(&it)),
            self.min,
            self.max,
        ) {
            (None, ..) => Some(found.fault("not a number".to_owned(), None)),
            (Some(value), Some(min), _) if value < min => {
                Some(found.fault(format!("below {min}"), Some(min - value)))
            }
            (Some(value), _, Some(max)) if value > max => {
                Some(found.fault(format!("above {max}"), Some(value - max)))
            }
            _ => None,
        }
    }
}

impl Extend<Fault> for Faults {
    fn extend<All: IntoIterator<Item = Fault>>(&mut self, faults: All) {
        for fault in faults {
            self.count += 1;
            let kept = &mut self.worst[usize::from(fault.excess.is_none())];
            if kept.as_ref().is_none_or(|it| fault.excess > it.0.excess) {
                *kept = Some((fault, self.place));
            }
        }
    }
}

impl Found<'_> {
    /// As it is spelled.
    fn number(self) -> Option<String> {
        match self {
            Self::Node(tree, node) => {
                (tree.type_of(node) == Type::Number).then(|| tree.value(node).into())
            }
            Self::Word(word) | Self::Name(word) => number(word).map(|_| word.to_owned()),
        }
    }

    fn unlike(self, expected: &Literal, within: f64) -> Option<Fault> {
        let (kind, spelling) = match expected {
            Literal::Null => (Type::Null, "null".to_owned()),
            Literal::Text(text) => (Type::String, quoted(text)),
            Literal::NumberOrFlag(text) if is_flag(text) => (Type::Boolean, text.to_lowercase()),
            Literal::NumberOrFlag(text) => (Type::Number, text.clone()),
        };
        let mut wanted = format!("not {}", shortened(&spelling, MAX_SHOWN_CHARACTERS));
        if let Some(new) = self
            .number()
            .filter(|_| kind == Type::Number && !matches!(self, Self::Name(_)))
        {
            let excess = Pair {
                approved: &spelling,
                new: &new,
            }
            .excess(NumberTolerance::of(within))?;
            wanted.extend((within > 0.0).then(|| format!(" to within {within}")));
            return Some(self.fault(wanted, Some(excess)));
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
            (Self::Word(word) | Self::Name(word), Literal::Null) => word.is_empty(),
            (Self::Word(word) | Self::Name(word), Literal::Text(text)) => word == text,
            (Self::Word(word) | Self::Name(word), Literal::NumberOrFlag(text)) => {
                word.eq_ignore_ascii_case(text)
            }
        };
        (!is_alike).then(|| self.fault(wanted, None))
    }

    pub fn fault(self, wanted: String, excess: Option<f64>) -> Fault {
        let (mut found, mut node) = (String::new(), None);
        match self {
            Self::Node(tree, own) => {
                tree.write(*node.insert(own), 4 * MAX_SHOWN_CHARACTERS + 4, &mut found)
            }
            Self::Word(word) | Self::Name(word) if number(word).is_some() => found += word,
            Self::Word(word) | Self::Name(word) => found = quoted(word),
        }
        Fault {
            node,
            found: shortened(&found, MAX_SHOWN_CHARACTERS),
            wanted,
            excess,
        }
    }
}
