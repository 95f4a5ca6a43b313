//! A robot's language, as the rest of goldpath knows any.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::dialect::Dialect;
use super::options::Options;
use super::run::Machine;
use crate::base::bundle;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::toolpath::line::Line;
use crate::toolpath::read::lines::Lines;
use crate::toolpath::read::{Format, Language, Layered, Reader, SourceLine};

pub struct Program<D>(Arc<Options>, PhantomData<fn() -> D>);

impl<D> Program<D> {
    pub fn new(options: Arc<Options>) -> Self {
        Self(options, PhantomData)
    }
}

impl<D: Dialect> Language for Program<D> {
    fn format(&self) -> Format {
        D::HABITS.format
    }

    fn open(&self, input: &Input) -> Result<Box<dyn Reader>> {
        let input = bundle::unpacked(input)?;
        Ok(Box::new(Layered::new(
            &input,
            Machine::<D>::open(&input, self.0.clone())?,
        )))
    }

    fn lines_around(&self, input: &Input, line: u64, radius: u64) -> Result<Vec<SourceLine>> {
        let Line::Of { file, number } = Line::from(line) else {
            return Ok(Vec::new());
        };
        let mut own = Some(bundle::unpacked(input)?);
        if file > 0 {
            let mut reader = self.open(input)?;
            reader.observe_all(|_| {})?;
            own = reader.notes().called_files.into_iter().nth(file - 1);
        }
        let lines = own
            .map(|it| Lines::of_text(&it)?.around(number, radius))
            .transpose()?;
        let numbered = |(number, text)| SourceLine {
            number: Line::Of { file, number }.packed(),
            text,
        };
        Ok(lines.into_iter().flatten().map(numbered).collect())
    }
}

impl<D: Dialect> fmt::Debug for Program<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(D::HABITS.format.name())
    }
}
