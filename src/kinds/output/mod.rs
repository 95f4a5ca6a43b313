//! `output` cases: any text, JSON or CSV, as a plain golden.

pub mod compare;
pub mod content;
mod csv;
mod json;
pub mod keys;
mod numbers;
#[cfg(test)]
mod tests;

use self::compare::compare;
use self::content::Content;
use self::keys::{Output, OutputFormat};
use super::kind::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::findings::{Difference, Draw};
use crate::sources::{Placeholders, Sources};

impl Kind for Output {
    type Setup = ();
    type Output = Content;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        self.validate_keys(key)
    }

    fn set_up(&self, _: &mut Sources) -> Result<()> {
        Ok(())
    }

    fn examine(&self, _: &(), sources: &mut Sources, _: Draw) -> Result<Examination<Content>> {
        let extension = match self.format {
            Some(OutputFormat::Json) => "json",
            Some(OutputFormat::Csv) => "csv",
            Some(OutputFormat::Text) | None => "txt",
        };
        let output = sources
            .output(&self.of, extension, &Placeholders::new())?
            .input;
        let content = Content::read(&output, self)?;
        Ok(Examination {
            findings: content.findings(self),
            golden: output,
            output: content,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Content> {
        Content::read(golden, self)
    }

    fn summarize(&self, _: &(), output: &Content) -> Result<Vec<String>> {
        Ok(output.summary())
    }

    fn compare(
        &self,
        _: &(),
        [approved, new]: [&Content; 2],
        _: &mut Sources,
        _: Draw,
    ) -> Result<Option<Difference>> {
        Ok(compare(approved, new, self.tolerance()))
    }
}
