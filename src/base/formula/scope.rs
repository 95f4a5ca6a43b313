//! What the names and units in a formula mean.

use std::f64::consts::{PI, TAU};

use super::Expr;
use crate::base::problem::{Problem, Result};
use crate::base::units::Units;

pub(super) const CONSTANTS: [(&str, f64); 3] = [("pi", PI), ("π", PI), ("tau", TAU)];

#[derive(Debug, Clone)]
pub struct Scope {
    names: Vec<(String, Expr)>,
    pub(super) units: Units,
}

impl Scope {
    /// A number with a unit, such as `90 deg`, is converted to `units`: by default mm and radians.
    /// A bare number stays as it is, and trigonometry is always in radians.
    pub fn new(units: Units) -> Self {
        let names = CONSTANTS.map(|(name, value)| (name.to_owned(), Expr::Number(value)));
        let names = names.into();
        Self { names, units }
    }

    pub(super) fn without_names(units: Units) -> Self {
        let names = Vec::new();
        Self { names, units }
    }

    /// `meaning` is copied to each use, so it should be a number or a slot. The first meaning of a
    /// name stands.
    pub fn define(&mut self, name: &str, meaning: Expr) {
        self.names.push((name.to_owned(), meaning));
    }

    pub fn defines(&self, name: &str) -> bool {
        self.names.iter().any(|known| known.0 == name)
    }

    pub(super) fn meaning(&self, name: &str) -> Result<Expr> {
        let unknown = || Problem::unknown("name", name, self.names.iter().map(|known| &known.0));
        let found = self.names.iter().find(|known| known.0 == name);
        found.map(|known| known.1.clone()).ok_or_else(unknown)
    }
}
