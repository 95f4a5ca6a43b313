//! What is said of a key or a value that does not fit its type.

use std::fmt::Display;

use serde::de;

use super::node::Node;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::text::shortened;

pub const UNITS: &str = "units";
const UNIT_KEYS: [&str; 4] = ["length", "angle", "time", "speed"];

impl de::Error for Problem {
    /// A problem that went through `Display`, as in `try_from`, gets its help back.
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        match message.split_once("\nhelp: ") {
            Some((message, help)) => Self::new(message).help(help),
            None => Self::new(message),
        }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("the key `{field}` is missing")).help(format!("add `{field}:` here"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new(format!("`{field}` is given twice, under two names")).help("keep one of them")
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("value", variant, expected)
    }
}

pub fn mismatch(node: &Node, key: &KeyPath, wanted: &str) -> Problem {
    let found = match node {
        Node::Null => {
            return Problem::new(format!("`{key}` has no value"))
                .help(format!("give it {wanted}, or remove it"));
        }
        Node::Scalar(text, _) => format!("`{}`", shortened(text, 60)),
        Node::List(_) => "a list".to_owned(),
        Node::Map(entries) => match entries.as_slice() {
            [(name, Node::Null)] => {
                return Problem::new(format!("expected {wanted}, found a mapping"))
                    .help(format!("a placeholder needs quotes: \"{{{name}}}\""));
            }
            _ => "a mapping".to_owned(),
        },
    };
    let problem = Problem::new(format!("expected {wanted}, found {found}"));
    match node {
        Node::Scalar(..) if wanted == "a list" => problem.help("write it as `[a, b, …]`"),
        _ => problem,
    }
}

/// A `units` that no field reads must hold nothing but units.
pub fn check_units(node: &Node, parent: &KeyPath) -> Result<()> {
    let key = parent.key(UNITS);
    let Node::Map(entries) = node else {
        return Err(Problem::new("`units` needs a mapping")
            .help("write it as `units: {length: mm, angle: deg}`")
            .at_key(&key));
    };
    match entries.iter().find(|e| !UNIT_KEYS.contains(&e.0.as_str())) {
        Some((name, _)) => Err(Problem::unknown("key", name, UNIT_KEYS).at_key(&key.key(name))),
        None => Ok(()),
    }
}

pub fn unknown_key<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    match name.split_once(':') {
        Some((key, value)) => Problem::new(format!("unknown key `{name}`"))
            .help(format!("put a space after the colon: `{key}: {value}`")),
        None if name.starts_with(|c: char| c.is_ascii_digit()) => {
            Problem::new(format!("unknown key `{name}`"))
                .help("if this is the end of a number, write a decimal point, not a comma")
        }
        None => Problem::unknown("key", name, known.chain([UNITS])),
    }
}
