//! `slice` cases: G-code from a slicer, what it must be, and what counts as a change of it.

mod allowed_commands;
pub mod checks;
pub mod difference;
pub mod drawing;
mod envelope;
pub mod follows_mesh;
pub mod job;
pub mod keys;
pub mod layers;
mod part;
mod places;
mod repeatable;
pub mod summary;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use self::checks::{Checks, examine};
use self::difference::compare;
use self::follows_mesh::sections;
use self::job::Job;
use self::keys::Slice;
use self::layers::LayerHeight;
use self::part::{FollowsMesh, Stl};
use self::summary::summarize;
use super::kind::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::case::gcode::Gcode;
use crate::findings::{Difference, Draw};
use crate::mesh::{Part, stl};
use crate::sources::{Placeholders, Sources};
use crate::toolpath::profile::Profile;

const EXTENSION: &str = "gcode";

/// A job is streamed, so only its totals are kept.
pub struct Toolpath {
    input: Input,
    profile: OnceCell<Profile>,
}

impl Kind for Slice {
    type Setup = ();
    type Output = Toolpath;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        self.validate_keys(key)
    }

    fn set_up(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    fn examine(&self, _: &(), sources: &mut Sources, draw: Draw) -> Result<Examination<Toolpath>> {
        let mut with = Placeholders::new();
        let mut part = None;
        if let Some(stl) = &self.stl {
            let resolved = sources.fixture(stl, "stl", &with)?;
            with.insert("stl".to_owned(), resolved.path);
            part = match (&self.checks.follows_mesh, draw) {
                (Some(_), _) => Some(place(self, stl, &resolved.input)?),
                // A picture is no reason to refuse a model that only the slicer has to read.
                (None, Draw::Figures) => place(self, stl, &resolved.input).ok(),
                (None, Draw::Nothing) => None,
            };
        }
        let sections = part.as_ref().map(sections);
        let output = sources.output(&self.gcode, EXTENSION, &with)?.input;
        let mut checks = checks_of(self)?;
        checks.sections = sections.as_ref().map(|sections| sections as _);
        checks.follows_mesh = part
            .as_ref()
            .zip(self.checks.follows_mesh.as_deref().map(oracle_options));
        if let Some(reference) = &self.reference {
            let input = sources.fixture(reference, EXTENSION, &with)?.input;
            checks.reference = Some(job("reference", &input, reference)?);
        }
        for run in 1..=self.checks.repeatable.as_ref().map_or(0, |runs| runs.value) {
            let input = match run {
                1 => output.clone(),
                _ => sources.output(&self.gcode, EXTENSION, &with)?.input,
            };
            checks
                .runs
                .push(job(&format!("run {run}"), &input, &self.gcode)?);
        }
        let (findings, profile) = examine(&job("output", &output, &self.gcode)?, &checks, draw)?;
        Ok(Examination {
            findings,
            golden: output.clone(),
            output: Toolpath {
                input: output,
                profile: profile.into(),
            },
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Toolpath> {
        Ok(Toolpath {
            input: golden.clone(),
            profile: OnceCell::new(),
        })
    }

    fn summarize(&self, _: &(), output: &Toolpath) -> Result<Vec<String>> {
        Ok(match output.profile.get() {
            Some(profile) => summarize(profile),
            None => {
                let profile = job("golden", &output.input, &self.gcode)?.profile()?;
                summarize(output.profile.get_or_init(|| profile))
            }
        })
    }

    fn compare(
        &self,
        _: &(),
        [approved, new]: [&Toolpath; 2],
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Option<Difference>> {
        let approved = job("approved", &approved.input, &self.gcode)?;
        let new = job("new", &new.input, &self.gcode)?;
        let part = self
            .stl
            .as_ref()
            .filter(|_| draw == Draw::Figures)
            .and_then(|stl| {
                let resolved = sources.fixture(stl, "stl", &Placeholders::new()).ok()?;
                place(self, stl, &resolved.input).ok()
            });
        let sections = part.as_ref().map(sections);
        let sections = sections.as_ref().map(|sections| sections as _);
        let comparison = compare([&approved, &new], &self.rules()?, draw, sections)?;
        Ok(comparison.difference().map(|found| found.difference))
    }
}

fn job(name: &str, input: &Input, source: &Gcode) -> Result<Job> {
    Ok(Job::new(name, input, &source.options.resolve()?))
}

fn place(case: &Slice, source: &Stl, input: &Input) -> Result<Part> {
    let mesh = stl::read(input, source.options.mm_per_unit()?)?;
    let placement = case.placement.as_ref().map(|given| given.value.into());
    Ok(Part::new(mesh, placement.unwrap_or_default()))
}

fn oracle_options(given: &FollowsMesh) -> follows_mesh::Options {
    follows_mesh::Options {
        bead_width: given.bead_width.0,
        within: given.within_mm(),
        seam_gap: given.seam_gap_mm(),
        first_layer_bead_width: given.first_layer_bead_width.map(f64::from),
        first_layer_height: given.first_layer_height.map(f64::from),
        max_layer_height: given.max_layer_height.map(f64::from),
        unnamed_support: given.unnamed_support,
    }
}

/// Those that need no other source.
fn checks_of<'a>(case: &Slice) -> Result<Checks<'a>> {
    let (rules, given) = (case.rules()?, &case.checks);
    let heights = given.layer_height.as_ref().map(|given| given.heights());
    Ok(Checks {
        layer_count: given.layer_count.as_ref().map(|count| count.value),
        layer_height: heights.map(|heights| LayerHeight {
            height_mm: heights.height.0,
            first_mm: heights.first.map(f64::from),
            within_mm: heights
                .within
                .map_or(rules.tolerance.position_mm, |it| it.get()),
        }),
        envelope: given.envelope.as_ref().map(|envelope| envelope.bounds()),
        allowed_commands: given.allowed_commands()?,
        rules,
        ..Checks::default()
    })
}
