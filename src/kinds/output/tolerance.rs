//! How far numbers may differ: everywhere, and at the places that `at` names.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Problem, Result};
use crate::base::units::{Dimension, Quantity, Units};
use crate::base::yaml::{At, NonNegative, Text};

/// So that a place's index fits a byte, with one left for the rest.
const MAX_PLACES: usize = 255;

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Tolerance {
    Scalar(NonNegative<f64>),
    Map(Box<At<Tolerances>>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Tolerances {
    /// Tolerances in place of these: by path in JSON, by column in CSV, by regular expression in text.
    at: Option<BTreeMap<String, At<OfPlace>>>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    elsewhere: NumberTolerance,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum OfPlace {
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
    pub fn of(absolute: f64) -> Self {
        Self {
            absolute: Some(NonNegative(absolute)),
            relative: None,
        }
    }

    pub fn absolute(self) -> f64 {
        self.absolute.map_or(0.0, NonNegative::get)
    }

    pub fn relative(self) -> f64 {
        self.relative.map_or(0.0, NonNegative::get)
    }

    /// What it allows the number 1, by which two are ranked.
    pub fn width(self) -> f64 {
        self.absolute().max(self.relative())
    }

    pub fn is_exact(self) -> bool {
        self.absolute() == 0.0 && self.relative() == 0.0
    }
}

impl Tolerance {
    pub const EXACT: &Self = &Self::Scalar(NonNegative(0.0));

    pub fn elsewhere(&self) -> NumberTolerance {
        match self {
            Self::Scalar(absolute) => NumberTolerance::of(absolute.get()),
            Self::Map(keys) => keys.elsewhere,
        }
    }

    /// Those of `at`.
    pub fn places(&self) -> Vec<(&str, At<NumberTolerance>)> {
        let Self::Map(keys) = self else {
            return Vec::new();
        };
        let own = |At { value, key, units }: &At<OfPlace>| At {
            value: match *value {
                OfPlace::Scalar(absolute) => NumberTolerance::of(absolute.get()),
                OfPlace::Map(tolerance) => tolerance,
            },
            key: key.clone(),
            units: *units,
        };
        keys.at
            .iter()
            .flatten()
            .map(|(place, it)| (place.as_str(), own(it)))
            .collect()
    }

    pub fn is_exact(&self) -> bool {
        self.elsewhere().is_exact() && self.places().iter().all(|it| it.1.is_exact())
    }

    pub fn validate(&self) -> Result<()> {
        let (Self::Map(keys), places) = (self, self.places()) else {
            return Ok(());
        };
        if places.len() > MAX_PLACES {
            return Err(keys.problem(format!(
                "`at` has more than {MAX_PLACES} entries, which is the limit"
            )));
        }
        let own = places.iter().map(|it| (it.1.value, &it.1.key));
        match [(keys.elsewhere, &keys.key)]
            .into_iter()
            .chain(own)
            .find(|it| it.0.relative() >= 1.0)
        {
            Some((_, key)) => Err(Problem::new(
                "a relative tolerance of 100% or more lets any number drop to zero",
            )
            .help("for one percent write `1%` or `0.01`")
            .at_key(&key.key("relative"))),
            None => Ok(()),
        }
    }
}
