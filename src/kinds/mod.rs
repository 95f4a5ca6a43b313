//! For each kind of case, the glue between its sources and its module in `verify`.

pub mod assembly;
pub mod fk;
pub mod ik;
pub mod output;
pub mod slice;

use super::sources::Sources;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::case::Spec;
use crate::findings::{Difference, Draw, Findings};

pub trait Kind {
    /// Resolves every source, and checks the output.
    fn examine(&self, sources: &mut Sources, draw: Draw) -> Result<Examination>;

    /// What [`Kind::examine`] said of `golden` when it was the output.
    ///
    /// This and [`Kind::compare`] run at review, on a machine that may lack the program under
    /// test, so they resolve only the fixtures that they cannot do without.
    fn summarize(&self, golden: &Input, sources: &mut Sources) -> Result<Vec<String>>;

    /// How `new` differs from `approved`; `None` within the case's tolerance.
    fn compare(
        &self,
        approved: &Input,
        new: &Input,
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Option<Difference>>;
}

pub struct Examination {
    pub findings: Findings,
    /// The output under test, if the case has one. It becomes the golden.
    pub output: Option<Input>,
    /// Lines for the snapshot about `output`.
    pub summary: Vec<String>,
}

pub fn of(spec: &Spec) -> &dyn Kind {
    match spec {
        Spec::Slice(spec) => spec.as_ref(),
        Spec::Fk(spec) => spec.as_ref(),
        Spec::Ik(spec) => spec.as_ref(),
        Spec::Assembly(spec) => spec.as_ref(),
        Spec::Output(spec) => spec.as_ref(),
    }
}
