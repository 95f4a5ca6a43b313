//! What a case needs both to check its output and to compare it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::keys::Slice;
use super::part::Stl;
use crate::base::input::Input;
use crate::base::problem::Result;
use crate::findings::Draw;
use crate::mesh::{Part, stl};
use crate::sources::{Placeholders, Resolved, Sources};
use crate::toolpath::compare::rules::Rules;
use crate::toolpath::job::Job;
use crate::toolpath::read::Language;

pub struct Setup {
    pub rules: Rules,
    /// Of the output.
    language: Arc<dyn Language>,
    /// Loaded on first use, since a review must do without it.
    part: OnceCell<Result<Part>>,
}

impl Setup {
    pub fn new(keys: &Slice) -> Result<Self> {
        Ok(Self {
            rules: keys.rules()?,
            language: keys.gcode.options.resolve()?,
            part: OnceCell::new(),
        })
    }

    pub fn job(&self, name: &str, output: &Input) -> Job {
        Job::new(name, output, self.language.clone())
    }

    /// `None` if the case has no `stl`.
    pub fn part(&self, keys: &Slice, sources: &mut Sources) -> Result<Option<&Part>> {
        let Some(source) = &keys.stl else {
            return Ok(None);
        };
        let part = self.part.get_or_init(|| {
            let input = stl_file(source, sources)?.input;
            let mesh = stl::read(&input, source.options.mm_per_unit()?)?;
            let placement = keys.placement.as_ref().map(|given| given.value.into());
            Ok(Part::new(mesh, placement.unwrap_or_default()))
        });
        part.as_ref().map(Some).map_err(Clone::clone)
    }

    /// A picture is no reason to refuse a model that only the slicer has to read.
    pub fn part_to_draw(&self, keys: &Slice, sources: &mut Sources, draw: Draw) -> Option<&Part> {
        match draw {
            Draw::Figures => self.part(keys, sources).ok()?,
            Draw::Nothing => None,
        }
    }
}

pub fn stl_file(source: &Stl, sources: &mut Sources) -> Result<Resolved> {
    sources.fixture(source, "stl", &Placeholders::new())
}
