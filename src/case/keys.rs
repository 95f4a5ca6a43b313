//! The keys at the top of a case.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::problem::{KeyPath, Result};
use crate::base::yaml::{At, OneOrMore, Text};

/// A goldpath case: one kind, and what all kinds share.
#[derive(Deserialize, JsonSchema)]
pub struct CaseKeys<Kinds> {
    /// What the case is for, in Markdown. The only key that can change without approval.
    pub description: Option<Text>,
    /// What the case does not show, in Markdown, for its verification record.
    pub limitations: Option<Text>,
    /// For `--tag`.
    pub tags: Option<OneOrMore<Text>>,
    /// How the fixtures were made: program, version, settings, by whom. Shown at review.
    pub provenance: Option<Text>,
    /// Programs that the case needs. If one is missing the case is skipped, and `--ci` fails.
    pub requires: Option<OneOrMore<Text>>,
    /// The checks that must fail, for a known bug or as proof that a check can fail.
    pub expect_failure: Option<OneOrMore<At<String>>>,
    /// `false` if the output may vary: then only checks, settings and fixtures count.
    pub golden: Option<bool>,
    #[serde(rename = "$rest")]
    #[schemars(flatten)]
    pub kinds: Kinds,
}

/// One optional key for each kind of case.
pub trait KindKeys: DeserializeOwned + JsonSchema {
    /// What stands under any one of them.
    type Keys;

    const NAMES: &[&str];

    fn given(self) -> Vec<(&'static str, Self::Keys)>;

    fn validate(keys: &Self::Keys, key: &KeyPath) -> Result<()>;
}
