//! Sources at a review, where no command runs. A kind leaves out the checks that would need one.

use std::fmt;
use std::path::Path;

use super::Sources;
use crate::base::input::Input;
use crate::base::problem::KeyPath;
use crate::case::source::Source;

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
    forgone: Vec<(&'static str, Lack)>,
    /// What was asked for all the same, and refused.
    refused: Option<Lack>,
}

impl<'a> Sources<'a> {
    /// Outputs are the files here, unless [`Self::replaying`] puts a golden in their place.
    pub fn for_review(root: &'a Path) -> Self {
        Self {
            review: Some(Review::default()),
            ..Self::new(root, None)
        }
    }

    /// Whether to leave out `checks`, which need the fixture `source`.
    pub fn forgoes<O>(&mut self, source: &Source<O>, checks: &[&'static str]) -> bool {
        source.is_command() && self.forgo(Lack::Command(source.key.clone()), checks)
    }

    /// Whether to leave out `checks` for `lack`, as only a review does.
    pub fn forgo(&mut self, lack: Lack, checks: &[&'static str]) -> bool {
        let Some(review) = &mut self.review else {
            return false;
        };
        let with_lack = checks.iter().map(|&check| (check, lack.clone()));
        review.forgone.extend(with_lack);
        true
    }

    /// Why `check` was left out, if it was.
    pub fn lack_of(&self, check: &str) -> Option<&Lack> {
        let mut forgone = self.review.iter().flat_map(|it| &it.forgone);
        forgone.find(|it| it.0 == check).map(|it| &it.1)
    }

    /// Why a source was refused, if that was for want of a command.
    pub fn refused(&self) -> Option<&Lack> {
        self.review.as_ref()?.refused.as_ref()
    }

    /// For a kind whose golden is no output's own bytes, and that takes from it what it needs.
    pub fn golden_under_review(&self) -> Option<&Input> {
        self.review.as_ref()?;
        self.replay.as_ref()?.as_ref().ok()
    }

    pub(super) fn refuse(&mut self, lack: Lack) {
        if let Some(review) = &mut self.review {
            review.refused = Some(lack);
        }
    }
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
