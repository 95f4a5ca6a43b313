//! `slice` cases: a toolpath from a slicer or a post-processor, what it must be, and what counts as a change of it.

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
mod rules;
mod setup;
mod space;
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
use crate::base::bundle;
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw};
use crate::sources::lack::Lack;
use crate::sources::{Placeholders, Sources};
use crate::toolpath::job::Job;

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
        let extension = self.gcode.options.extension();

        let output = sources.output(&self.gcode, extension, &with)?.input;
        let mut inputs = Inputs {
            output: self.gcode.job("output", &output)?,
            part,
            reference: None,
            runs: Vec::new(),
        };
        if let Some(source) = &self.reference
            && !sources.forgoes(source, &["reference"])
        {
            let keys = &source.options.rest;
            let fixture = sources.fixture(source, keys.extension(), &with)?;
            let job = inputs
                .reference
                .insert(source.job_by(keys, "reference", &fixture.input)?);
            if job.format().is_program() {
                sources.pin_beside(source, &fixture, &job.notes()?.other_files())?;
            }
        }
        if let Some(count) = &self.checks.repeatable
            && !sources.forgo(Lack::FurtherRuns, &["repeatable"])
        {
            inputs.runs.push(inputs.output.named("run 1"));
            for run in 2..=count.value {
                let input = sources.output_again(&self.gcode, extension, &with)?;
                inputs
                    .runs
                    .push(self.gcode.job(&format!("run {run}"), &input)?);
            }
        }
        let mut findings = checks::run(self, &setup.rules, &inputs, draw)?;
        findings.lines_of = Some(output.name().to_owned());
        Ok(Examination {
            findings,
            golden: bundle::packed(&output, &inputs.output.notes()?.other_files())?,
            output: inputs.output,
        })
    }

    fn read(&self, _: &Setup, golden: &Input) -> Result<Job> {
        self.gcode.job("golden", golden)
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
        if let Comparison::Same(same) = &comparison {
            passed_over.extend_from_slice(&same.not_verified);
        }
        Ok(comparison.difference().map(|found| found.difference))
    }
}
