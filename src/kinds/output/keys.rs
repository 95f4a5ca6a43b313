//! The keys of an `output` case.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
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

impl OutputFormat {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Csv => "csv",
        }
    }

    /// What one entry is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "line",
            Self::Json => "value",
            Self::Csv => "row",
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum WrittenTolerance {
    Scalar(NonNegative<f64>),
    Map(NumberTolerance),
}

/// A number passes if it is within either.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct NumberTolerance {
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

impl NumberTolerance {
    pub fn absolute(self) -> f64 {
        self.absolute.map_or(0.0, NonNegative::get)
    }

    pub fn relative(self) -> f64 {
        self.relative.map_or(0.0, NonNegative::get)
    }

    pub fn is_exact(self) -> bool {
        self.absolute() == 0.0 && self.relative() == 0.0
    }
}

impl Output {
    pub fn tolerance(&self) -> NumberTolerance {
        match self.tolerance {
            None => NumberTolerance::default(),
            Some(WrittenTolerance::Scalar(absolute)) => NumberTolerance {
                absolute: Some(absolute),
                relative: None,
            },
            Some(WrittenTolerance::Map(tolerance)) => tolerance,
        }
    }
}
