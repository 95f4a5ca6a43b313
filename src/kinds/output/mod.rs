//! `output` cases: any text, JSON or CSV, as a golden, against a reference, or by its values.

mod allowance;
pub mod checks;
pub mod compare;
mod content;
mod csv;
mod explanation;
mod json;
pub mod keys;
mod limits;
mod lines;
mod numbers;
mod places;
pub mod read;
mod rows;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod tolerance;
mod values;

use self::checks::Inputs;
use self::compare::compare;
use self::content::Content;
use self::keys::{Output, OutputFormat};
use self::read::Reader;
use super::kind::{Examination, Kind, those_set};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Result};
use crate::case::comparisons::{validate_reference, validate_runs};
use crate::findings::{Difference, Draw};
use crate::sources::lack::Lack;
use crate::sources::{Placeholders, Sources};

impl Kind for Output {
    type Setup = ();
    type Output = Content;

    fn validate(&self, _: &KeyPath) -> Result<()> {
        let of_reference = self.reference.iter().flat_map(|it| &it.options.tolerance);
        of_reference
            .chain([self.tolerance()])
            .try_for_each(|it| it.validate())?;
        validate_reference(self.reference.as_ref(), &self.of)?;
        if let Some(values) = &self.checks.values {
            if values.is_empty() {
                return Err(values
                    .problem("`values` asserts nothing")
                    .help("write `values: {totalLayers: 5}`"));
            }
            for expected in values.values() {
                expected.validate().map_err(|it| it.at_key(&expected.key))?;
            }
        }
        validate_runs(self.checks.repeatable.as_ref(), &self.of, "of")
    }

    fn check_names(&self) -> Vec<&'static str> {
        those_set([
            ("reference", self.reference.is_some()),
            ("values", self.checks.values.is_some()),
            ("repeatable", self.checks.repeatable.is_some()),
        ])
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
        let with = &Placeholders::new();

        let output = sources.output(&self.of, extension, with)?.input;
        let content = Reader::of(self).read(&output)?;
        let mut inputs = Inputs {
            output: &output,
            content: &content,
            reference: None,
            repeats: Vec::new(),
        };
        if let Some(source) = &self.reference
            && !sources.forgoes(source, &["reference"])
        {
            inputs.reference = Some(sources.fixture(source, extension, with)?.input);
        }
        if let Some(runs) = &self.checks.repeatable
            && !sources.forgo(Lack::FurtherRuns, &["repeatable"])
        {
            let repeats = (1..runs.value).map(|_| sources.output_again(&self.of, extension, with));
            inputs.repeats = repeats.collect::<Result<_>>()?;
        }
        Ok(Examination {
            findings: checks::run(self, &inputs)?,
            golden: output,
            output: content,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Content> {
        Reader::of(self).read(golden)
    }

    fn summarize(&self, _: &(), output: &Content) -> Result<Vec<String>> {
        Ok(output.summary())
    }

    fn compare(
        &self,
        _: &(),
        outputs: [&Content; 2],
        _: &mut Sources,
        _: Draw,
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        compare(outputs, "approved", self.tolerance())
    }
}
