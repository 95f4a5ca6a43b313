//! Sources at a review, where no command runs. A kind leaves out the checks that would need one.

use std::path::Path;

use super::Sources;
use super::lack::{Lack, Review};
use crate::base::input::Input;
use crate::case::source::Source;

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
