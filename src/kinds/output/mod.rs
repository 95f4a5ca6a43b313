//! `output` cases: any text, JSON or CSV, as a plain golden.

pub mod compare;
mod content;
mod csv;
mod explanation;
mod json;
pub mod keys;
mod limits;
mod lines;
mod numbers;
pub mod read;
mod rows;
mod tally;
#[cfg(test)]
mod tests;
mod text;

use self::compare::compare;
use self::content::Content;
use self::keys::{Output, OutputFormat};
use self::read::read;
use super::kind::{Examination, Kind};
use crate::base::input::Input;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::text::counted;
use crate::findings::{Difference, Draw, Findings};
use crate::sources::{Placeholders, Sources};

impl Kind for Output {
    type Setup = ();
    type Output = Content;

    fn validate(&self, key: &KeyPath) -> Result<()> {
        if self.tolerance().relative() >= 1.0 {
            return Err(Problem::new(
                "a relative tolerance of 100% or more lets any number drop to zero",
            )
            .help("for one percent write `1%` or `0.01`")
            .at_key(&key.key("tolerance").key("relative")));
        }
        Ok(())
    }

    fn check_names(&self) -> Vec<&'static str> {
        Vec::new()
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
        let content = read(&output, self)?;
        Ok(Examination {
            findings: Findings {
                lines_of: Some(output.name().to_owned()),
                ..findings(&content, self)
            },
            golden: output,
            output: content,
        })
    }

    fn read(&self, _: &(), golden: &Input) -> Result<Content> {
        read(golden, self)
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
        _: &mut Vec<String>,
    ) -> Result<Option<Difference>> {
        Ok(compare(approved, new, self.tolerance()))
    }
}

fn findings(content: &Content, case: &Output) -> Findings {
    let mut findings = Findings::default();
    findings
        .detected
        .push(("format".to_owned(), content.format.name().to_owned()));
    let unchecked = "whether the output is right: an `output` case only shows that it is the same";
    findings.not_verified.push(unchecked.to_owned());
    let meaning = match content.format {
        OutputFormat::Text => "in text it is a regular expression for lines",
        OutputFormat::Json => {
            "in JSON it is a path from the top, and `**.NAME` matches at any depth"
        }
        OutputFormat::Csv => "in CSV it is a column's name, or a regular expression for rows",
    };
    for (item, &count) in case.ignore.iter().zip(&content.ignored) {
        let item: &str = item;
        match count {
            0 => findings
                .warnings
                .push(format!("`{item}` in `ignore` matches nothing; {meaning}")),
            _ => findings
                .not_verified
                .push(format!("`{item}`, ignored in {}", counted(count, "place"))),
        }
    }
    findings
}
