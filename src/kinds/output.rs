//! The glue for `output` cases.

use super::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::case::output::{Output, OutputFormat};
use crate::findings::{Difference, Draw};
use crate::sources::{Placeholders, Sources};
use crate::verify::output::{Content, compare};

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
