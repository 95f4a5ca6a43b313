//! What each kind of case provides.

use std::fmt::Debug;

use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw, Findings};
use crate::sources::Sources;

/// Implemented by a kind's keys.
///
/// All of this also runs at review, on a machine that may lack the program under test. So `examine`
/// leaves out the checks that [`Sources::forgoes`], and the others resolve only the fixtures that
/// they cannot do without.
pub trait Kind: Debug + Send + Sync {
    /// The fixtures that more than one of these functions need, such as a robot.
    type Setup;
    /// An output or a golden, once it is read.
    type Output;

    /// Refuses what the types of the keys cannot. `key` is the kind's own.
    fn validate(&self, key: &KeyPath) -> Result<()>;

    /// The checks that `examine` would run, for a review that cannot.
    fn check_names(&self) -> Vec<&'static str>;

    fn set_up(&self, sources: &mut Sources) -> Result<Self::Setup>;

    /// Resolves the other sources, and checks the output.
    fn examine(
        &self,
        setup: &Self::Setup,
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Self::Output>>;

    fn read(&self, setup: &Self::Setup, golden: &Input) -> Result<Self::Output>;

    /// Lines for the snapshot.
    fn summarize(&self, setup: &Self::Setup, output: &Self::Output) -> Result<Vec<String>>;

    /// How the second differs from the first; `None` within the case's tolerance. What differs and
    /// does not count goes into `passed_over`.
    fn compare(
        &self,
        setup: &Self::Setup,
        outputs: [&Self::Output; 2],
        sources: &mut Sources,
        draw: Draw,
        passed_over: &mut Vec<String>,
    ) -> Result<Option<Difference>>;
}

/// The names that are marked `true`, for [`Kind::check_names`].
pub fn those_set<const N: usize>(checks: [(&'static str, bool); N]) -> Vec<&'static str> {
    let set = checks.into_iter().filter(|(_, is_set)| *is_set);
    set.map(|(name, _)| name).collect()
}

pub struct Examination<Output> {
    pub findings: Findings,
    /// The bytes that become the golden.
    pub golden: Input,
    /// What [`Kind::read`] gives for `golden`.
    pub output: Output,
}
