//! Tables for a user's program to read.

use std::fmt::Write;

use crate::base::units::{Dimension, Units};

/// Comma-separated text with every digit.
pub struct Csv(pub String);

impl Csv {
    pub fn new<S: AsRef<str>>(header: &[S]) -> Self {
        let name = |name: &S| match name.as_ref() {
            name if name.contains([',', '"', '\n']) => format!("\"{}\"", name.replace('"', "\"\"")),
            name => name.to_owned(),
        };
        Self(header.iter().map(name).collect::<Vec<_>>().join(",") + "\n")
    }

    pub fn row(&mut self, values: impl IntoIterator<Item = f64>) {
        for value in values {
            // Adding zero drops the sign of a negative zero.
            let _ = write!(self.0, "{},", value + 0.0);
        }
        self.0.pop();
        self.0.push('\n');
    }
}

/// How many mm or radians one of `units` is. With none, a program gets mm and radians.
pub fn size_of(units: Units, dimension: Dimension) -> f64 {
    units.unit_for(dimension).map_or(1.0, |unit| unit.factor)
}
