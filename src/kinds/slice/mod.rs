//! `slice` cases: G-code from a slicer, what it must be, and what counts as a change of it.

mod allowed_commands;
mod checks;
pub mod difference;
mod drawing;
mod fills_mesh;
mod follows_mesh;
pub mod keys;
mod layers;
mod machine;
mod material;
mod part;
mod places;
mod printed;
mod reference;
mod repeatable;
mod setup;
mod summary;
#[cfg(test)]
mod tests;
mod tracing;
mod validation;
mod worst;

use self::checks::Inputs;
use self::difference::Comparison;
use self::drawing::sections;
use self::keys::Slice;
use self::setup::{Setup, placeholders};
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
        let mut names = those_set([
            ("reference", self.reference.is_some()),
            ("layer_count", keys.layer_count.is_some()),
            ("layer_height", keys.layer_height.is_some()),
        ]);
        names.extend(those_set(keys.machine.asked()));
        names.extend(keys.of_material());
        names.extend(those_set([
            ("allowed_commands", keys.allowed_commands.is_some()),
            ("repeatable", keys.repeatable.is_some()),
        ]));
        names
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
        let of_material = self.checks.of_material();
        let lacks_mesh = (self.parts().iter()).any(|(stl, _)| sources.forgoes(stl, &of_material));
        let (with, part) = match of_material.is_empty() {
            _ if lacks_mesh => (Placeholders::new(), None),
            true => (
                placeholders(self, sources)?,
                setup.part_to_draw(self, sources, draw),
            ),
            false => (placeholders(self, sources)?, setup.part(self, sources)?),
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
        let mut findings = checks::run(self, &setup.rules, &inputs, draw)?;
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
