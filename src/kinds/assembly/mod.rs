//! `assembly` cases: several models of a modular robot, and what they must agree on.

mod agreement;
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
mod library;
mod load;
mod log;
mod model;
mod names;
mod parting;
mod poses;
mod recorded;
mod rules;
mod swept;
mod tally;
mod wording;

use self::keys::Assembly;
use super::kind::{Examination, Kind};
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
        self.validate_rules()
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
        let loaded = load::load(self, sources)?;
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
