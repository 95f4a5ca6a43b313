//! The keys of an `output` case.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::units::{Dimension, Quantity, Units};
use crate::base::yaml::{At, NonNegative, OneOrMore, Text};
use crate::case::source::Source;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Output {
    /// The output under test.
    pub of: Source,
    /// By default the file's extension decides, or else its content.
    pub format: Option<OutputFormat>,
    /// How far each number may be from the approved one. A single number is `absolute`.
    tolerance: Option<WrittenTolerance>,
    /// What does not count: patterns for lines of text, paths of JSON fields, names of CSV columns.
    #[serde(default)]
    #[schemars(!default)]
    pub ignore: OneOrMore<At<Text>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutputFormat {
    Text,
    /// JSON or JSON Lines.
    Json,
    /// Separated by commas, semicolons or tabs.
    Csv,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum WrittenTolerance {
    Scalar(NonNegative<f64>),
    Map(ToleranceKeys),
}

/// A number passes if it is within either.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
struct ToleranceKeys {
    absolute: Option<NonNegative<f64>>,
    /// Of the approved number: `0.001` or `0.1%`.
    relative: Option<NonNegative<Fraction>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Text")]
#[schemars(with = "Text", inline)]
struct Fraction(f64);

impl TryFrom<Text> for Fraction {
    type Error = Problem;

    fn try_from(text: Text) -> Result<Self> {
        match Quantity::parse(&text)? {
            Quantity { number, unit: None } => Ok(Self(number)),
            percent => percent
                .resolve(Dimension::Ratio, Units::default())
                .map(Self),
        }
    }
}

impl From<Fraction> for f64 {
    fn from(fraction: Fraction) -> Self {
        fraction.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct NumberTolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Output {
    pub fn validate_keys(&self, key: &KeyPath) -> Result<()> {
        if self.tolerance().relative >= 1.0 {
            return Err(Problem::new(
                "a relative tolerance of 100% or more lets any number drop to zero",
            )
            .help("for one percent write `1%` or `0.01`")
            .at_key(&key.key("tolerance").key("relative")));
        }
        Ok(())
    }

    pub fn tolerance(&self) -> NumberTolerance {
        let (absolute, relative) = match &self.tolerance {
            None => (None, None),
            Some(WrittenTolerance::Scalar(absolute)) => (Some(*absolute), None),
            Some(WrittenTolerance::Map(keys)) => (keys.absolute, keys.relative),
        };
        NumberTolerance {
            absolute: absolute.map_or(0.0, NonNegative::get),
            relative: relative.map_or(0.0, NonNegative::get),
        }
    }
}
