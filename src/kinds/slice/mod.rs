//! `slice` cases: G-code from a slicer, what it must be, and what counts as a change of it.

mod allowed_commands;
mod checks;
pub mod difference;
mod drawing;
mod envelope;
mod follows_mesh;
pub mod keys;
mod layers;
mod part;
mod places;
mod reference;
mod repeatable;
mod setup;
mod summary;
#[cfg(test)]
mod tests;
mod tracing;
mod validation;

use self::checks::Inputs;
use self::difference::Comparison;
use self::drawing::sections;
use self::keys::Slice;
use self::setup::{Setup, stl_file};
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw};
use crate::sources::lack::Lack;
use crate::sources::{Placeholders, Sources};
use crate::toolpath::job::Job;

const EXTENSION: &str = "gcode";

impl Kind for Slice {
    type Setup = Setup;
    type Output = Job;

    fn validate(&self, _: &KeyPath) -> Result<()> {
        validation::validate(self)
    }

    fn check_names(&self) -> Vec<&'static str> {
        let keys = &self.checks;
        those_set([
            ("reference", self.reference.is_some()),
            ("layer_count", keys.layer_count.is_some()),
            ("layer_height", keys.layer_height.is_some()),
            ("envelope", keys.envelope.is_some()),
            ("follows_mesh", keys.follows_mesh.is_some()),
            ("allowed_commands", keys.allowed_commands.is_some()),
            ("repeatable", keys.repeatable.is_some()),
        ])
    }

    fn set_up(&self, _: &mut Sources) -> Result<Setup> {
        Setup::new(self)
    }

    fn examine(
        &self,
        setup: &Setup,
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Job>> {
        let mut with = Placeholders::new();
        let stl = self.stl.as_ref();
        let stl = stl.filter(|stl| !sources.forgoes(stl, &["follows_mesh"]));
        if let Some(stl) = stl {
            with.insert("stl".to_owned(), stl_file(stl, sources)?.path);
        }
        let part = match self.checks.follows_mesh {
            _ if stl.is_none() => None,
            Some(_) => setup.part(self, sources)?,
            None => setup.part_to_draw(self, sources, draw),
        };
        let golden = sources.output(&self.gcode, EXTENSION, &with)?.input;
        let mut inputs = Inputs {
            output: setup.job("output", &golden),
            part,
            reference: None,
            runs: Vec::new(),
        };
        if let Some(source) = &self.reference
            && !sources.forgoes(source, &["reference"])
        {
            let input = sources.fixture(source, EXTENSION, &with)?.input;
            inputs.reference = Some(Job::new("reference", &input, source.options.resolve()?));
        }
        if let Some(count) = &self.checks.repeatable
            && !sources.forgo(Lack::FurtherRuns, &["repeatable"])
        {
            inputs.runs.push(inputs.output.named("run 1"));
            for run in 2..=count.value {
                let input = sources.output(&self.gcode, EXTENSION, &with)?.input;
                inputs.runs.push(setup.job(&format!("run {run}"), &input));
            }
        }
        let mut findings = checks::run(&self.checks, &setup.rules, &inputs, draw)?;
        findings.lines_of = Some(golden.name().to_owned());
        Ok(Examination {
            findings,
            golden,
            output: inputs.output,
        })
    }

    fn read(&self, setup: &Setup, golden: &Input) -> Result<Job> {
        Ok(setup.job("golden", golden))
    }

    fn summarize(&self, _: &Setup, output: &Job) -> Result<Vec<String>> {
        Ok(summary::summarize(&*output.profile()?))
    }

    fn compare(
        &self,
        setup: &Setup,
        [approved, new]: [&Job; 2],
        sources: &mut Sources,
        draw: Draw,
        passed_over: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        let jobs = [&approved.named("approved"), &new.named("new")];
        let sections = setup.part_to_draw(self, sources, draw).map(sections);
        let comparison = difference::compare(jobs, &setup.rules, draw, sections.as_deref())?;
        if let Comparison::Same(agreement) = &comparison {
            passed_over.extend(difference::passed_over(agreement));
        }
        Ok(comparison.difference().map(|found| found.difference))
    }
}
