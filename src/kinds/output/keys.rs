//! The keys of an `output` case.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::tolerance::Tolerance;
use super::values::expected::Expected;
use crate::base::yaml::{At, OneOrMore, Text};
use crate::case::source::Source;

pub type Reference = Source<OutputRules>;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Output {
    /// The output under test.
    pub of: Source,
    /// By default the file's extension decides, or else its content.
    pub format: Option<OutputFormat>,
    /// What the output must equal. Adds the check `reference`. It may have its own `tolerance` and `ignore`.
    pub reference: Option<Reference>,
    #[serde(default)]
    #[schemars(!default)]
    pub checks: OutputChecks,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub rules: OutputRules,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct OutputRules {
    /// How far each number may be from the other. A single number is `absolute`.
    pub tolerance: Option<Tolerance>,
    /// What does not count: patterns for lines of text, paths of JSON fields, names of CSV columns.
    pub ignore: Option<OneOrMore<At<Text>>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct OutputChecks {
    /// What must be there: by path in JSON, by column in CSV, by a regular expression's group in text.
    pub values: Option<At<BTreeMap<String, At<Expected>>>>,
    /// Runs the command and its stages this often; the results must compare equal.
    pub repeatable: Option<At<u32>>,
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

impl Output {
    pub fn tolerance(&self) -> &Tolerance {
        self.rules.tolerance.as_ref().unwrap_or(Tolerance::EXACT)
    }

    pub fn ignore(&self) -> &[At<Text>] {
        self.rules.ignore.as_deref().unwrap_or_default()
    }
}
