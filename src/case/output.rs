//! `output` cases: any text, JSON or CSV, as a plain golden.

use schemars::JsonSchema;
use serde::Deserialize;

use super::source::Source;
use crate::problem::{KeyPath, Result};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Output {
    /// The output under test.
    pub of: Source,
}

impl Output {
    pub fn validate(&self, _: &KeyPath) -> Result<()> {
        Ok(())
    }
}
