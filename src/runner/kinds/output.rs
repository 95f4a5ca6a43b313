use super::{Examination, Kind};
use crate::case::output::Output;
use crate::input::Input;
use crate::problem::Result;
use crate::runner::sources::{Placeholders, Sources};
use crate::verify::findings::{Difference, Draw, Findings};

impl Kind for Output {
    fn examine(&self, sources: &mut Sources, _: Draw) -> Result<Examination> {
        let output = sources.output(&self.of, "txt", &Placeholders::new())?.input;
        Ok(Examination {
            findings: Findings::default(),
            summary: self.summarize(&output, sources)?,
            output: Some(output),
        })
    }

    fn summarize(&self, golden: &Input, _: &mut Sources) -> Result<Vec<String>> {
        let text = golden.read_text("an output", 256)?;
        Ok(text.lines().take(60).map(str::to_owned).collect())
    }

    fn compare(
        &self,
        approved: &Input,
        new: &Input,
        _: &mut Sources,
        _: Draw,
    ) -> Result<Option<Difference>> {
        let same = approved.read_text("an output", 256)? == new.read_text("an output", 256)?;
        Ok((!same).then(|| Difference {
            headline: "the text differs".to_owned(),
            ..Difference::default()
        }))
    }
}
