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
use super::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::findings::{Difference, Draw};
use crate::sources::{Placeholders, Sources};

impl Kind for Output {
    fn examine(&self, sources: &mut Sources, _: Draw) -> Result<Examination> {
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
            summary: content.summary(),
            output: Some(output),
        })
    }

    fn summarize(&self, golden: &Input, _: &mut Sources) -> Result<Vec<String>> {
        Ok(Content::read(golden, self)?.summary())
    }

    fn compare(
        &self,
        approved: &Input,
        new: &Input,
        _: &mut Sources,
        _: Draw,
    ) -> Result<Option<Difference>> {
        let (approved, new) = (Content::read(approved, self)?, Content::read(new, self)?);
        Ok(compare(&approved, &new, self.tolerance()))
    }
}
