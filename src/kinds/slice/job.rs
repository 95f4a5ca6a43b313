//! One G-code file, and how to read it.

use std::sync::{Arc, OnceLock};

use crate::base::input::Input;
use crate::base::parallel;
use crate::base::problem::{Problem, Result};
use crate::toolpath::profile::Profile;
use crate::toolpath::read::gcode::{Options, Reader};
use crate::toolpath::step::Step;
use crate::toolpath::stream::Steps;

#[derive(Debug, Clone)]
pub struct Job {
    /// What messages call it: `approved`, `new`, `reference`, or a file's name.
    pub name: String,
    pub input: Input,
    pub options: Options,
    warnings: Arc<OnceLock<Vec<String>>>,
}

impl Job {
    pub fn new(name: &str, input: &Input, options: &Options) -> Self {
        Self {
            name: name.to_owned(),
            input: input.clone(),
            options: options.clone(),
            warnings: Arc::default(),
        }
    }

    pub fn quoted(&self) -> String {
        format!("`{}`", self.name)
    }

    /// Ends in an error if there is no move, since two such jobs would agree about nothing.
    pub fn steps(&self) -> Result<Steps> {
        let mut reader = Reader::open(&self.input, &self.options)?;
        let (mut if_motionless, warnings) = (Some(self.no_moves()), self.warnings.clone());
        Ok(Box::new(std::iter::from_fn(move || {
            let step = reader.next();
            match &step {
                Some(Ok(step)) if if_motionless.is_none() || !goes_somewhere(step) => {}
                Some(_) => if_motionless = None,
                None => {
                    warnings.get_or_init(|| reader.warnings());
                    return if_motionless.take().map(Err);
                }
            }
            step
        })))
    }

    /// Shows every step to `observe`. Gives the reader too, which by then knows the whole file.
    pub fn read(&self, mut observe: impl FnMut(&Step)) -> Result<(Profile, Reader)> {
        let mut reader = Reader::open(&self.input, &self.options)?;
        let (mut profile, mut has_moved) = (Profile::default(), false);
        reader.observe_all(|step| {
            profile.add(step);
            observe(step);
            has_moved = has_moved || goes_somewhere(step);
        })?;
        self.warnings.get_or_init(|| reader.warnings());
        match has_moved {
            true => Ok((profile, reader)),
            false => Err(self.no_moves()),
        }
    }

    pub fn profile(&self) -> Result<Profile> {
        Ok(self.read(|_| {})?.0)
    }

    /// The reader's, each with the job's name, once the file has been read to its end.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let warnings = self.warnings.get().into_iter().flatten();
        warnings.map(|warning| format!("{}: {warning}", self.name))
    }

    fn no_moves(&self) -> Problem {
        Problem::new("holds no moves")
            .in_file(self.input.name())
            .help("check that the slicer finished, and that this is the file it wrote")
    }
}

fn goes_somewhere(step: &Step) -> bool {
    matches!(step, Step::Move(step) if step.length_mm() > 0.0 || step.rotary_deg != [0.0; 3])
}

pub fn steps_of(jobs: [&Job; 2]) -> Result<[Steps; 2]> {
    Ok([jobs[0].steps()?, jobs[1].steps()?])
}

/// Does the same `work` for both jobs at once.
pub fn for_both<T: Send>(work: impl Fn(usize) -> Result<T> + Sync) -> Result<[T; 2]> {
    let (before, after) = parallel::both(|| work(0), || work(1));
    Ok([before?, after?])
}
