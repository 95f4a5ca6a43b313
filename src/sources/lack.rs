//! What a review goes without, since it runs no command.

use std::fmt;

use crate::base::problem::KeyPath;

/// What a check needs, and a review does not have.
#[derive(Debug, Clone, PartialEq)]
pub enum Lack {
    /// The result of the command at this key.
    Command(KeyPath),
    FurtherRuns,
    /// The case keeps no golden.
    Output,
}

#[derive(Default)]
pub(super) struct Review {
    pub forgone: Vec<(&'static str, Lack)>,
    /// What was asked for all the same, and refused.
    pub refused: Option<Lack>,
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(key) => write!(f, "a command makes `{key}`"),
            Self::FurtherRuns => f.write_str("it runs the command again"),
            Self::Output => f.write_str("`golden: false` keeps no output"),
        }
    }
}
