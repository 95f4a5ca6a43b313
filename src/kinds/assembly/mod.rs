//! `assembly` cases: several models of a modular robot, and what they must agree on.

mod agreement;
mod audit;
mod bodies;
mod caveats;
mod checks;
mod clearance;
mod comparison;
mod coverage;
mod difference;
mod figure;
mod frames;
mod golden;
pub mod keys;
mod labels;
mod landmarks;
mod library;
mod load;
mod log;
mod model;
mod names;
mod parting;
mod poses;
mod recorded;
mod replay;
mod rules;
mod swept;
mod tally;
mod validation;
mod volumes;
mod wording;

use self::keys::Assembly;
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw};
use crate::sources::Sources;

impl Kind for Assembly {
    type Setup = ();
    type Output = Vec<golden::Row>;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        self.validate_models(key)?;
        self.validate_checks(&key.key("checks"))?;
        self.validate_capsules()?;
        self.validate_bodies()?;
        self.validate_rules()
    }

    fn check_names(&self) -> Vec<&'static str> {
        let keys = &self.checks;
        those_set([
            ("frame_position", keys.frame_position.is_some()),
            ("frame_orientation", keys.frame_orientation.is_some()),
            ("clearance", keys.clearance.is_some()),
            ("swept_clearance", keys.swept_clearance.is_some()),
            ("clearance_agreement", keys.clearance_agreement.is_some()),
            ("rules", !self.rules.is_empty()),
            ("coverage", keys.coverage),
            ("labels", self.labels.is_some()),
            ("expect", !self.expect.is_empty()),
            ("enclosure", keys.enclosure.is_some()),
            ("joint_limits", keys.joint_limits),
            ("limit_agreement", keys.limit_agreement),
            ("inertia", keys.inertia),
            ("srdf", keys.srdf().is_some()),
        ])
    }

    fn set_up(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    fn examine(
        &self,
        _: &(),
        sources: &mut Sources,
        draw: Draw,
    ) -> Result<Examination<Vec<golden::Row>>> {
        let loaded = match load::load(self, sources) {
            Ok(loaded) => loaded,
            Err(problem) => return frames_from_golden(self, sources).ok_or(problem),
        };
        let (mut findings, rows) = checks::run(self, &loaded, draw)?;
        findings.warnings.extend(loaded.warning);
        let (golden, output) = golden::write(rows)?;
        Ok(Examination {
            findings,
            golden,
            output,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Vec<golden::Row>> {
        golden::read(golden)
    }

    fn summarize(&self, _: &(), output: &Vec<golden::Row>) -> Result<Vec<String>> {
        Ok(golden::summarize(output))
    }

    fn compare(
        &self,
        _: &(),
        [approved, new]: [&Vec<golden::Row>; 2],
        _: &mut Sources,
        _: Draw,
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        Ok(golden::compare(approved, new, self.tolerance()))
    }
}

/// At a review that lacks a command. To align bases takes the models' joints.
fn frames_from_golden(
    case: &Assembly,
    sources: &mut Sources,
) -> Option<Examination<Vec<golden::Row>>> {
    let lack = sources.refused().filter(|_| !case.align_bases)?.clone();
    let golden = sources.golden_under_review()?.clone();
    let output = golden::read(&golden).ok().filter(|it| !it.is_empty())?;
    let findings = checks::frames_alone(case, &replay::variants(case, &output).ok()?).ok()?;
    let mut others = case.check_names();
    others.retain(|check| !replay::FRAME_CHECKS.contains(check));
    sources.forgo(lack, &others);
    Some(Examination {
        findings,
        golden,
        output,
    })
}
